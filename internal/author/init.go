// Package author helps to write a hook: Init adds a script, its entry and its test cases to a project or a
// plugin, in one transaction that overwrites nothing.
package author

import (
	"bytes"
	"context"
	"path"
	"path/filepath"
	"strings"

	"github.com/hookproof/hookproof/internal/author/starter"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/doctor/change"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/launcher"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/text/advice"
)

// Request asks for a new hook.
type Request struct {
	Event    host.Event
	Language starter.Language
	Dir      string // absolute: the project, or with Plugin the folder that is or holds the plugin
	Plugin   string // the plugin's name; empty for a hook of the project
	Profile  string
	OS       string // the system on which the command must run
	DryRun   bool
}

// Result is what Init did, or in a dry run would do. Its paths are absolute.
type Result struct {
	Root      string       `json:"root,omitempty"` // the project's or the plugin's folder
	Script    string       `json:"script,omitempty"`
	Purpose   string       `json:"-"`
	HooksFile string       `json:"hooksFile,omitempty"`
	Command   string       `json:"hookCommand,omitempty"`
	TestsFile string       `json:"testsFile,omitempty"`
	Cases     int          `json:"cases"`   // how many were added
	Changes   []txn.Change `json:"changes"` // below Request.Dir; only a dry run has their diffs
	Warnings  []string     `json:"warnings,omitempty"`

	NotOnWindows bool `json:"-"` // the hook needs the launcher to run there
}

// Init adds the hook. It refuses if another file has the script's name.
func Init(ctx context.Context, engine txn.Engine, request Request) (Result, error) {
	if err := request.check(); err != nil {
		return Result{}, err
	}
	root, err := tree.Physical(request.Dir)
	if err != nil {
		return Result{}, advice.RefuseFor("", err)
	}
	target := txn.Project(root)
	writer, err := change.Begin(ctx, engine, request.Profile, request.DryRun, target)
	if err != nil {
		return Result{}, err
	}
	var latest *draft
	plan := func(state txn.State) (txn.Plan, error) {
		latest = &draft{Request: request, target: target}
		err := latest.addHook()
		return txn.Plan{Steps: latest.steps, Prune: state.Created}, advice.RefuseFor("", err)
	}
	// Planning first keeps a refusal from touching the folder, even for a lock.
	if _, err := plan(txn.State{}); err != nil {
		return Result{}, writer.End(err)
	}
	outcome, err := writer.Apply(ctx, target, plan, nil)
	if err != nil {
		return Result{}, writer.End(err)
	}
	for _, leftover := range outcome.Leftovers {
		engine.Say("could not remove %s", leftover)
	}
	latest.result.Changes = append([]txn.Change{}, txn.Plan{Steps: latest.steps}.Describe()...) // never null in JSON
	if !request.DryRun {
		for i := range latest.result.Changes {
			latest.result.Changes[i].Diff = ""
		}
	}
	return latest.result, nil
}

func (r Request) check() error {
	own := filepath.Join(r.Dir, cursor.Folder)
	switch {
	case !tree.IsFolder(r.Dir):
		return advice.Refuse("", r.Dir+" is not a folder", "Create it, or name another with --project.")
	case r.Plugin != "":
		return checkPluginName(r.Plugin)
	case own == r.Profile || tree.SameFile(own, r.Profile):
		return advice.Refuse("", r.Dir+" is no project: its "+cursor.Folder+" is your profile",
			"Run the command in a project's folder, or make a plugin with --plugin NAME.")
	}
	return nil
}

// draft is one attempt to plan the change, from the files as they are now.
type draft struct {
	Request
	target txn.Target
	steps  []txn.Step
	result Result
}

func (d *draft) addHook() error {
	where, err := d.findSite()
	if err != nil {
		return err
	}
	hook := starter.For(d.Event, d.Language)
	script := path.Join(where.scripts, hook.File)
	d.result.Root, d.result.Script, d.result.Purpose = d.abs(where.root), d.abs(where.root, script), hook.Purpose
	d.result.HooksFile, d.result.TestsFile = d.abs(where.hooksFile), d.abs(where.testsFile)
	d.result.Command = d.command(script)

	content := &txn.Content{Data: hook.Script}
	if d.Language == starter.Sh {
		content.Mode = 0o755
		if err := d.addLauncher(where); err != nil {
			return err
		}
	}
	// The script comes before its entry, so that Cursor never calls one that is not there yet.
	if err := d.create(path.Join(where.root, script), content); err != nil {
		return err
	}
	err = d.edit(where.testsFile, func(old []byte) ([]byte, error) { return d.withCases(old, hook.Tests) })
	if err != nil {
		return err
	}
	err = d.edit(where.hooksFile, func(old []byte) ([]byte, error) {
		if old == nil {
			old = where.inherited
		}
		return d.withEntry(old, hook.Timeout)
	})
	d.steps = append(d.steps, where.last...)
	return err
}

// addLauncher starts an sh script through the launcher if the other scripts have one.
// On Windows, which cannot run the script otherwise, it writes one.
func (d *draft) addLauncher(where site) error {
	file := path.Join(where.scripts, launcher.Name)
	present, err := d.target.Read(path.Join(where.root, file))
	isThere := err == nil && launcher.Recognise(present.Bytes())
	needsRoot := d.Plugin != "" && d.Event.InWorkspace
	switch {
	case needsRoot && d.OS != command.Windows:
		d.warn("This hook will not run on Windows, where a command cannot start with the quoted plugin root. " +
			"One made with --lang node runs everywhere.")
		return nil
	case needsRoot:
		d.warn("On Windows a command cannot start with a quote, so this one fails if the plugin's path has a space. " +
			"One made with --lang node runs everywhere.")
	case !isThere && d.OS != command.Windows:
		d.result.NotOnWindows = true
		return nil
	}
	d.result.Command = strings.Trim(d.spell(file), `"`) + " " + d.result.Command
	if isThere {
		return nil
	}
	d.warn("Git does not see run bits on Windows, and macOS and Linux need them. " +
		"Add the script and the launcher with `git add --chmod=+x`.")
	return d.create(path.Join(where.root, file), &txn.Content{Data: []byte(launcher.Script), Mode: 0o755})
}

// spell returns the word by which a command names a file, whose path starts at the project's or the plugin's root.
func (d *draft) spell(file string) string {
	switch {
	case d.Plugin != "" && d.Event.InWorkspace:
		return `"${CURSOR_PLUGIN_ROOT}/` + file + `"`
	case d.Plugin != "":
		return "./" + file
	}
	return file
}

// command returns the entry's command for a script.
func (d *draft) command(script string) string {
	script = d.spell(script)
	switch {
	case d.Language == starter.Node:
		return "node " + script
	case d.Language == starter.Python && d.OS == command.Windows:
		return "python " + script // there, python3 usually opens the Microsoft Store
	case d.Language == starter.Python:
		return "python3 " + script
	}
	return script
}

// abs returns a slash path below Dir, given in parts, as the user spelt Dir.
func (d *draft) abs(parts ...string) string { return filepath.Join(d.Dir, path.Join(parts...)) }

func (d *draft) warn(text string) { d.result.Warnings = append(d.result.Warnings, text) }

// create plans a new file. Anything else at its path, even a link that leads nowhere, is in the way.
// The very same content is not, so that running init again finishes a run that was killed: recovery
// leaves new scripts alone, since a journal may have come with someone else's project.
func (d *draft) create(name string, content *txn.Content) error {
	if present, err := d.target.Read(name); err == nil && bytes.Equal(present.Bytes(), content.Data) {
		return nil
	}
	if tree.Exists(d.abs(name)) {
		return advice.Refuse(advice.Collision, d.abs(name)+" already exists",
			"Edit that file, or move it away and run the command again.")
	}
	d.steps = append(d.steps, txn.File{Path: name, After: content})
	return nil
}

// edit plans a change to a file, whose old content is nil if it is absent.
func (d *draft) edit(name string, rewrite func(old []byte) ([]byte, error)) error {
	before, err := d.target.Read(name)
	if err != nil {
		return err
	}
	after, err := rewrite(before.Bytes())
	if err != nil {
		return err
	}
	d.steps = append(d.steps, txn.File{Path: name, Before: before, After: txn.ContentOf(after)})
	return nil
}
