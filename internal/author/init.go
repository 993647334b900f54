// Package author helps to write a hook: Init adds a script, its entry and its test cases to a project or a
// plugin, in one transaction that overwrites nothing.
package author

import (
	"bytes"
	"context"
	"path"
	"path/filepath"
	"slices"

	"github.com/hookproof/hookproof/internal/author/manual"
	"github.com/hookproof/hookproof/internal/author/starter"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/doctor/change"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/host/hosts"
	"github.com/hookproof/hookproof/internal/text/advice"
)

// Request asks for a new hook.
type Request struct {
	Event    host.Event   // of any host
	Hosts    []*host.Host // those to register it with, in the order of hosts.All
	Language starter.Language
	Dir      string // absolute: the project, or with Plugin the folder that is or holds the plugin
	Plugin   string // the plugin's name; empty for a hook of the project
	Profile  string
	OS       string // the system on which the command must run
	DryRun   bool
}

// Result is what Init did, or in a dry run would do. Its paths are absolute.
type Result struct {
	Root          string         `json:"root,omitempty"` // the project's or the plugin's folder
	Script        string         `json:"script,omitempty"`
	Purpose       string         `json:"-"`
	HooksFile     string         `json:"hooksFile,omitempty"`   // of the first registration
	Command       string         `json:"hookCommand,omitempty"` // likewise
	Registrations []Registration `json:"registrations"`
	Skipped       []string       `json:"skipped,omitempty"` // the IDs of the hosts that lack the event
	TestsFile     string         `json:"testsFile,omitempty"`
	Cases         int            `json:"cases"`   // how many were added
	Changes       []txn.Change   `json:"changes"` // below Request.Dir; only a dry run has their diffs
	Warnings      []string       `json:"warnings,omitempty"`

	Guards bool `json:"-"`
}

// Registration is how one host calls the script.
type Registration struct {
	Host      string   `json:"host"`
	HooksFile string   `json:"hooksFile"`
	Events    []string `json:"events"`
	Command   string   `json:"hookCommand"`
}

// FindEvent returns the event of any host that a name spells. If there is none, it suggests one of the given host.
func FindEvent(name string, suggested *host.Host) (host.Event, error) {
	for _, h := range hosts.All {
		if event, found := starter.Spelt(h, name); found {
			return event, nil
		}
	}
	return manual.Lookup(suggested, name)
}

// Init adds the hook. It refuses if another file has the script's name.
func Init(ctx context.Context, engine txn.Engine, request Request) (*Result, error) {
	if err := request.check(); err != nil {
		return nil, err
	}
	hook := starter.For(request.Event, request.Language, request.Hosts...)
	if len(hook.Entries) == 0 {
		problem := advice.Usagef("%s is an event of %s, and %s has none like it",
			request.Event.Name, request.Event.Host, request.Hosts[0])
		problem.Fix = "Pass --host " + request.Event.Host.ID + ", or run `hookproof events` for the others."
		return nil, problem
	}
	root, err := tree.Physical(request.Dir)
	if err != nil {
		return nil, advice.RefuseFor("", err)
	}
	target := txn.Project(root)
	writer, err := change.Begin(ctx, engine, request.Profile, request.DryRun, target)
	if err != nil {
		return nil, err
	}
	var latest *draft
	plan := func(state txn.State) (txn.Plan, error) {
		latest = &draft{Request: request, target: target, hook: hook}
		err := latest.addHook()
		return txn.Plan{Steps: latest.steps, Prune: state.Created}, advice.RefuseFor("", err)
	}
	// Planning first keeps a refusal from touching the folder, even for a lock.
	if _, err := plan(txn.State{}); err != nil {
		return nil, writer.End(err)
	}
	outcome, err := writer.Apply(ctx, target, plan, nil)
	if err != nil {
		return nil, writer.End(err)
	}
	for _, leftover := range outcome.Leftovers {
		engine.Say("could not remove %s", leftover)
	}
	latest.result.Changes = txn.Plan{Steps: latest.steps}.Describe()
	if !request.DryRun {
		for i := range latest.result.Changes {
			latest.result.Changes[i].Diff = ""
		}
	}
	return &latest.result, nil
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
	site
	target txn.Target
	hook   starter.Hook
	steps  []txn.Step
	result Result

	hasLauncher bool // the steps write it
}

func (d *draft) addHook() error {
	if err := d.findSite(); err != nil {
		return err
	}
	d.result.Root, d.result.Script = d.abs(d.root), d.abs(d.root, d.scripts, d.hook.File)
	d.result.TestsFile, d.result.Purpose, d.result.Guards = d.abs(d.testsFile), d.hook.Purpose, d.hook.Guards
	// The scripts come before their entries, so that no host calls one that is not there yet.
	if err := d.addScripts(); err != nil {
		return err
	}
	if err := d.edit(&d.steps, d.testsFile, d.withCases); err != nil {
		return err
	}
	for _, file := range d.hooksFiles {
		if err := d.register(file); err != nil {
			return err
		}
	}
	d.steps = append(d.steps, d.last...)
	d.result.HooksFile, d.result.Command = d.result.Registrations[0].HooksFile, d.result.Registrations[0].Command
	for _, h := range d.Hosts {
		if !d.serves(h) {
			d.result.Skipped = append(d.result.Skipped, h.ID)
		}
	}
	return nil
}

// serves reports whether the hook is to be registered with a host.
func (d *draft) serves(h *host.Host) bool { return len(d.hook.Entries[h]) > 0 }

// addScripts plans the script and its helper. If the user has edited one, it stays.
func (d *draft) addScripts() error {
	script := &txn.Content{Data: d.hook.Script}
	if d.Language == starter.Sh {
		script.Mode = 0o755
	}
	helper, folder := &txn.Content{Data: d.hook.Helper}, path.Join(d.root, d.scripts)
	if err := d.createOrKeep(path.Join(folder, d.hook.HelperFile), helper, starter.HelperMark); err != nil {
		return err
	}
	return d.createOrKeep(path.Join(folder, d.hook.File), script, starter.HelperName)
}

// createOrKeep is create, but a file that holds the mark counts as an edited copy of the content.
func (d *draft) createOrKeep(name string, content *txn.Content, mark string) error {
	present, err := d.target.Read(name)
	if err != nil || !bytes.Contains(present.Bytes(), []byte(mark)) {
		return d.create(name, content)
	}
	if !bytes.Equal(tree.LF(present.Bytes()), content.Data) {
		d.warn(name + " is not what init would write, and was left as it is.")
	}
	return nil
}

// register plans the entries in one host's file.
func (d *draft) register(file hooksFile) error {
	entries := d.hook.Entries[file.host]
	if len(entries) == 0 { // its hooks only move out of another host's way
		return d.create(file.path, &txn.Content{Data: file.start})
	}
	handler, err := d.handler(entries[0].Event)
	if err != nil {
		return err
	}
	added := Registration{Host: file.host.ID, HooksFile: d.abs(file.path), Command: handler.Get("command").Str()}
	for _, entry := range entries {
		added.Events = append(added.Events, entry.Event.Name)
	}
	err = d.edit(&d.steps, file.path, func(old []byte) ([]byte, error) {
		if file.start != nil {
			old = file.start
		}
		return d.withEntries(old, file.host, handler, &added)
	})
	d.result.Registrations = append(d.result.Registrations, added)
	return err
}

// abs returns a slash path below Dir, given in parts, as the user spelt Dir.
func (d *draft) abs(parts ...string) string { return filepath.Join(d.Dir, path.Join(parts...)) }

func (d *draft) warn(text string) {
	if !slices.Contains(d.result.Warnings, text) {
		d.result.Warnings = append(d.result.Warnings, text)
	}
}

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

// edit adds to some steps a change to a file, whose old content is nil if it is absent.
func (d *draft) edit(steps *[]txn.Step, name string, rewrite func(old []byte) ([]byte, error)) error {
	before, err := d.target.Read(name)
	if err != nil {
		return err
	}
	after, err := rewrite(before.Bytes())
	if err != nil {
		return err
	}
	*steps = append(*steps, txn.File{Path: name, Before: before, After: txn.ContentOf(after)})
	return nil
}
