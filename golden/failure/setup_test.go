// Package failure_test breaks installs in every way that it can think of, and
// checks that Cursor still finds a whole install and the user all of their bytes.
package failure_test

import (
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/install"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/testkit/scenario"
)

func TestMain(m *testing.M) { scenario.Slow(m) }

const (
	usersHooks = "{\r\n\t// mine\r\n\t\"version\": 1,\r\n\t\"hooks\": {\"stop\": [{\"command\": \"echo mine\"}]}\r\n}\r\n"
	hookState  = "written by a hook"
)

// mode is a way to install.
type mode struct {
	name   string
	mode   record.Mode
	hooks  string
	bare   bool   // there is no .cursor at first
	folder string // what is swapped as a whole
	plugin string // the plugin's folder in it
}

var (
	project     = mode{name: "project", mode: record.ProjectMode, folder: "project/.cursor/fusengine", plugin: "plugins/guard"}
	bareProject = mode{name: "new project", mode: record.ProjectMode, bare: true, folder: project.folder, plugin: project.plugin}
	local       = mode{name: "local", mode: record.LocalMode, bare: true, folder: "home/.cursor/plugins/local/guard"}
	userHooks   = mode{name: "user hooks", mode: record.LocalMode, hooks: record.HooksUser, folder: local.folder}
	marketplace = mode{name: "marketplace", mode: record.MarketplaceMode, folder: "home/.cursor/hookproof/marketplaces/guard", plugin: "plugins/guard"}
)

// dotCursor returns the .cursor folder that the mode writes to.
func (m mode) dotCursor() string { return strings.Split(m.folder, "/")[0] + "/.cursor" }

// job is a command that is about to be run in a world.
type job struct {
	*scenario.World
	mode
	t      *testing.T
	action string // install, update, repair, uninstall, disable, enable, or like for install --like
	// old and fresh are the states before and after the command.
	old, fresh state
	saved      []tree.Entry
}

// setUp makes the state that the action starts from, with a source of some more files.
func setUp(t *testing.T, m mode, action string, files int) *job {
	j := &job{World: scenario.New(t), mode: m, t: t, action: "install"}
	j.publish("1.0.0", files)
	j.Write("project/main.go", "package main\n")
	if !m.bare {
		j.Write("project/.cursor/hooks.json", usersHooks)
		j.Write("project/.cursor/rules/mine.mdc", "my rule\n")
		j.Write("home/.cursor/hooks.json", usersHooks)
	}
	if action == "like" {
		j.Mkdir("model")
		j.Must("hookproof", "install", j.Path("source"), "--project", j.Path("model"))
	} else if action != "install" {
		j.Mkdir("home/.cursor") // or uninstall takes it away, and restore cannot give back the same folder
		j.Must("hookproof", j.args()...)
		if m != marketplace && !m.bare {
			j.Write(filepath.Join(m.folder, m.plugin, "state.txt"), hookState)
		}
	}
	if action == "enable" {
		j.action = "disable"
		j.Must("hookproof", j.args()...)
	}
	j.action = action
	switch {
	case action == "update":
		j.publish("2.0.0", files)
	case action == "repair" && m == marketplace:
		j.Remove(m.folder)
	case action == "repair":
		j.Remove(filepath.Join(m.folder, m.plugin, "guard.sh"))
		if !m.bare {
			j.Write(m.dotCursor()+"/hooks.json", usersHooks)
		}
	}
	j.old = j.now()
	j.save()
	return j
}

func (j *job) publish(version string, files int) {
	j.Write("source/.cursor-plugin/plugin.json", `{"name": "guard", "version": "`+version+`", "hooks": "hooks.json"}`)
	j.Write("source/hooks.json", `{"version": 1, "hooks": {"beforeShellExecution": [{"command": "./guard.sh `+version+`"}]}}`)
	j.Script("source/guard.sh", "#!/bin/sh\n# "+version+"\necho '{}'\n")
	j.Write("source/AGENTS.md", "Rules of "+version+"\n")
	for i := range files {
		j.Write(fmt.Sprintf("source/data/%d/%d.txt", i/10, i), version)
	}
}

// request and args spell the command for the Go API and for the program.
func (j *job) request() install.Request {
	req := install.Request{All: true, Mode: j.mode.mode, Profile: j.Path("home/.cursor")}
	if req.Mode == record.ProjectMode {
		req.Project = j.Project
	}
	if j.action == "install" || j.action == "update" {
		req.Source, req.Hooks = j.Path("source"), j.hooks
	}
	return req
}

func (j *job) args() []string {
	req := j.request()
	args := []string{j.action}
	if req.Source != "" {
		args = []string{"install", req.Source}
	} else if j.action == "uninstall" {
		args = append(args, "--all")
	} else if j.action == "like" {
		args = []string{"install", "--like", j.Path("model")}
	} else if j.action == "disable" || j.action == "enable" {
		args = append(args, "guard")
	}
	if req.Hooks != "" {
		args = append(args, "--hooks", req.Hooks)
	}
	if req.Project != "" {
		return append(args, "--project", req.Project)
	}
	return append(args, "--mode", string(req.Mode))
}

func (j *job) check(err error) {
	j.t.Helper()
	if err != nil {
		j.t.Fatal(err)
	}
}

func (j *job) scan() []tree.Entry {
	var all []tree.Entry
	for _, top := range []string{"home", "project"} {
		entries, err := tree.Scan(j.Path(top))
		j.check(err)
		all = append(all, tree.Under(top, entries)...)
	}
	return all
}

func (j *job) save() {
	j.saved = j.scan()
	for i, entry := range j.saved {
		var err error
		j.saved[i].Data, err = entry.Content()
		j.check(err)
	}
}

// restore brings back the old state. The profile's folder stays, since receipts are bound to it.
func (j *job) restore() {
	for _, entry := range slices.Backward(j.scan()) {
		if entry.Path != "home/.cursor" || j.old[entry.Path] == "" {
			j.check(os.Remove(j.Path(entry.Path)))
		}
	}
	for _, entry := range j.saved {
		if entry.Kind == tree.Dir {
			j.check(os.MkdirAll(j.Path(entry.Path), entry.Mode))
		} else {
			j.check(os.WriteFile(j.Path(entry.Path), entry.Data, entry.Mode))
		}
	}
}

// state describes the home and the project, by path.
type state map[string]string

// varying matches what differs between two equal installs: the token, and a new profile's identity.
var varying = regexp.MustCompile(`\b[0-9a-f]{16}\b|"identity": *"[^"]*"`)

func (j *job) now() state {
	now := state{}
	for _, entry := range j.scan() {
		data, err := entry.Content()
		j.check(err)
		switch {
		case strings.HasSuffix(entry.Path, ".json"):
			data = varying.ReplaceAll(data, nil)
		case strings.HasSuffix(entry.Path, ".git/index"): // holds times and inodes
			data = nil
		}
		if now[entry.Path] = fmt.Sprintf("%d %o %08x", entry.Kind, entry.Mode, crc32.ChecksumIEEE(data)); string(data) == hookState {
			now[entry.Path] = hookState
		}
	}
	return now
}

func (s state) below(name string) state {
	part := maps.Clone(s)
	maps.DeleteFunc(part, func(other, _ string) bool { return other != name && !strings.HasPrefix(other, name+"/") })
	return part
}

func (s state) diff(later state) string { return scenario.Snapshot(s).Diff(scenario.Snapshot(later)) }

func (j *job) expect(when string, want state) {
	j.t.Helper()
	if diff := want.diff(j.now()); diff != "" {
		j.t.Fatalf("%s, the tree is not as it should be:\n%s", when, diff)
	}
}

// transient matches what exists only during a transaction.
var transient = regexp.MustCompile(`/\.hookproof-(lock|journal|made)|/\.[a-z]+-(stage|backup)-\d+-\d+`)

// expectWhole checks what must hold at every instant. With gap, the folder may be between two renames.
func (j *job) expectWhole(when string, gap bool) {
	j.t.Helper()
	now := j.now()
	folder, oldFolder, freshFolder := now.below(j.folder), j.old.below(j.folder), j.fresh.below(j.folder)
	if !maps.Equal(folder, oldFolder) && !maps.Equal(folder, freshFolder) && (!gap || len(folder) > 0) {
		j.t.Fatalf("%s, %s is neither the old nor the new one:\n%s", when, j.folder, oldFolder.diff(folder))
	}
	for _, all := range []state{now, j.old, j.fresh} {
		for name := range all {
			if !strings.HasPrefix(name, j.folder) && !transient.MatchString(name) && now[name] != j.old[name] && now[name] != j.fresh[name] {
				j.t.Fatalf("%s, %s is neither the old nor the new one", when, name)
			}
		}
	}
	holdsState := func(s state) bool { return slices.Contains(slices.Collect(maps.Values(s)), hookState) }
	if holdsState(j.old) && !holdsState(now) {
		j.t.Fatalf("%s, the file that a hook wrote is nowhere", when)
	}
	for _, hooks := range []string{"project/.cursor/hooks.json", "home/.cursor/hooks.json"} {
		betweenRenames := gap && len(oldFolder) > 0 && len(freshFolder) > 0
		if now[hooks] != "" && j.Read(hooks) != usersHooks && len(folder) == 0 && !betweenRenames {
			j.t.Fatalf("%s, %s registers an install that is not there", when, hooks)
		}
	}
}

// eachJob runs a test for every action in the given modes.
func eachJob(t *testing.T, modes []mode, files int, test func(*job)) {
	further := map[mode][]string{project: {"like", "disable"}, local: {"enable"}, userHooks: {"disable"}}
	for _, m := range modes {
		for _, action := range append([]string{"install", "update", "repair", "uninstall"}, further[m]...) {
			if m == bareProject && (action == "update" || action == "repair") {
				continue // as in any project
			}
			t.Run(m.name+" "+action, func(t *testing.T) {
				t.Parallel()
				test(setUp(t, m, action, files))
			})
		}
	}
}
