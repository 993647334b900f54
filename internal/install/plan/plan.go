// Package plan works out the steps from an install's current state to a goal. It
// reads no file and runs no program, so a test can give it any state as a value.
package plan

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/hook/hookfile"
	"github.com/hookproof/hookproof/internal/install/goal"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/english"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// Plan is the transaction that reaches a goal, and what the user must know about it.
type Plan struct {
	txn.Plan
	Receipt   *record.Receipt     // the new one; nil if the install goes
	Conflicts []Conflict          // unless there are none, only --force may go on
	Kept      string              // the folder, below the target, that gets copies; empty if none is needed
	Differing map[string][]string // by plugin, the files that change; "" stands for those outside the plugins
	Woken     []hookfile.Hook     // the user's own, which lay dormant for want of a version
	Verified  []string            // what the transaction checks while it stages
	advice.Notes
}

// Conflict is an edit that the plan drops, after keeping a copy.
type Conflict struct {
	What string // the file, and what happened to it
	Fix  string // what to do instead of --force, without a final stop
}

// Place is the part of planning that differs between a project, local plugins and a staged marketplace.
type Place interface {
	// Steps writes the draft's files and its receipt.
	Steps(*Draft) ([]txn.Step, error)
}

// Draft is a plan in the making.
type Draft struct {
	Plan
	Current record.Current
	Goal    goal.Goal
	// Files is all that the base is to hold of the goal's files and of those that are carried over.
	Files []tree.Entry
	// Dirty holds the plugins whose folders must be written; "" stands for all that lies outside them.
	Dirty map[string]bool

	kept map[string]tree.Entry // by path in the folder of copies
}

// Make plans the way to a goal.
func Make(current record.Current, wanted goal.Goal, place Place) (Plan, error) {
	d := &Draft{Current: current, Goal: wanted, Dirty: map[string]bool{}, kept: map[string]tree.Entry{}}
	d.Add(wanted.Notes)
	d.compareFiles()
	d.beginReceipt()
	hooks, adds, err := d.planHooks()
	if err != nil {
		return Plan{}, err
	}
	rule, err := d.planRule()
	if err != nil {
		return Plan{}, err
	}
	d.reconcile()
	files, err := place.Steps(d)
	if err != nil {
		return Plan{}, err
	}
	// The order is safe to stop at any point: a hook is never registered while the files that it runs are not there.
	d.Steps = slices.Concat(d.planKept(), hooks, rule, files)
	if adds || (!wanted.Gone && len(hooks) == 0) {
		d.Steps = slices.Concat(d.planKept(), files, rule, hooks)
	}
	d.Prune = current.Was.Folders
	d.Done = slices.DeleteFunc(d.Done, func(step advice.Step) bool {
		return step.Plugin != "" && !d.Dirty[step.Plugin]
	})
	return d.Plan, nil
}

// Refusal returns why the plan needs --force, or nil if it does not.
func (p Plan) Refusal() error {
	const orForce = ", or pass --force to keep a copy and go on."
	var edits []string
	for _, conflict := range p.Conflicts {
		edits = append(edits, conflict.What)
	}
	edits = lists.Distinct(edits)
	switch len(edits) {
	case 0:
		return nil
	case 1:
		return advice.Refuse(advice.Collision, edits[0], p.Conflicts[0].Fix+orForce)
	}
	return advice.Refuse(advice.Collision, "going on would drop "+english.Plural(len(edits), "edit"),
		"Move them to the source"+orForce, edits...)
}

// compareFiles lists the files that the goal changes, adds or removes.
func (d *Draft) compareFiles() {
	current := d.Current
	names := slices.Concat(slices.Collect(maps.Keys(current.Recorded)), slices.Collect(maps.Keys(d.Goal.Digests)))
	if !current.Trusted() {
		names = slices.AppendSeq(names, maps.Keys(current.Unrecorded))
	}
	d.Differing = map[string][]string{}
	for _, name := range record.Union(names) {
		if !current.Before(name).Same(d.Goal.Digests[name]) {
			plugin := current.PluginOf(name)
			d.Differing[plugin] = append(d.Differing[plugin], strings.TrimPrefix(name, current.PluginPath(plugin)+"/"))
		}
	}
}

// beginReceipt starts the new receipt. Planning the entries and the rule completes it.
func (d *Draft) beginReceipt() {
	wanted, was := d.Goal, d.Current.Was
	if wanted.Gone {
		return
	}
	d.Receipt = &record.Receipt{
		Format: record.Format, Mode: d.Current.Mode, Name: wanted.Name, Options: wanted.Options, Source: wanted.Source,
		Entries: wanted.Entries, Files: record.FilesOf(wanted.Digests), Commit: wanted.Commit, Profile: wanted.Binding,
		HooksFile: was.HooksFile, Folders: was.Folders,
	}
	for _, plugin := range wanted.Plugins {
		entry, old := plugin.Plugin, d.Current.WasPlugin[plugin.Name]
		// The user's word holds for as long as the package stays the same.
		wasAttested := old != nil && old.Portable != nil && old.Portable.Attested
		if entry.Portable != nil && wasAttested && len(d.Differing[plugin.Name]) == 0 {
			entry.Portable = entry.Portable.WithAttestation()
		}
		d.Receipt.Plugins = append(d.Receipt.Plugins, entry)
	}
	d.Needs(d.Current.BasePath)
	d.Needs(d.Current.ReceiptFile)
}

// Needs records which of the folders above a path exist only because of our
// installs, so that the last one to use such a folder takes it away.
func (d *Draft) Needs(name string) {
	for _, dir := range tree.Parents(name) {
		// A managed root is no such folder: it goes as a whole.
		if d.Current.OurFolders[dir] && (dir != d.Current.BasePath || d.Current.Loose) {
			d.Receipt.Folders = record.Union(d.Receipt.Folders, []string{dir})
		}
	}
}

// EncodedReceipt returns the new receipt as it is to be stored. One that says the same, in an earlier format
// or with git's line ends, stays as it is: a repair must give nobody a change to commit.
func (d *Draft) EncodedReceipt() ([]byte, error) {
	same, stored := *d.Receipt, d.Current.StoredReceipt.Content.Bytes()
	same.Format = d.Current.Was.Format
	if data, err := record.Encode(same); err != nil || bytes.Equal(tree.LF(stored), data) {
		return stored, err
	}
	return record.Encode(d.Receipt)
}

// Store writes one of our own records, unless it already says the same. Nil data removes it.
func (d *Draft) Store(file record.File, data []byte) ([]txn.Step, error) {
	switch {
	case file.Err != nil:
		return nil, file.Err
	case file.Content != nil && data != nil && bytes.Equal(tree.LF(file.Content.Data), tree.LF(data)):
		return nil, nil
	case file.Content != nil && d.Current.State == record.Lost:
		d.keepFile(file)
	}
	return []txn.Step{txn.File{Path: file.Path, Before: file.Content, After: txn.ContentOf(data)}}, nil
}
