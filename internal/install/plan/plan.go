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
	Current   record.Current
	Goal      goal.Goal
	Receipt   *record.Receipt     // the new one; nil if the install goes
	Conflicts []*advice.Problem   // the edits that it drops, after keeping a copy; only --force may go on with any
	Kept      string              // the folder, below the target, that gets copies; empty if none is needed
	Differing map[string][]string // by plugin, the files that change; "" stands for those outside the plugins
	Woken     []hookfile.Hook     // the user's own, which lay dormant for want of a version
	Verified  []string            // what the transaction checks while it stages
	advice.Notes

	// Files is all that the base is to hold of the goal's files and of those that are carried over.
	Files []tree.Entry
	// Dirty holds the plugins whose folders must be written; "" stands for all that lies outside them.
	Dirty map[string]bool

	kept map[string]tree.Entry // by path in the folder of copies
}

// Make plans the way to a goal. The steps that write the files and the receipt differ between a project,
// local plugins and a staged marketplace, and so come from place.
func Make(current record.Current, wanted goal.Goal, place func(*Plan) ([]txn.Step, error)) (Plan, error) {
	p := &Plan{Current: current, Goal: wanted, Dirty: map[string]bool{}, kept: map[string]tree.Entry{}}
	p.Add(wanted.Notes)
	p.compareFiles()
	p.beginReceipt()
	hooks, adds, err := p.planHooks()
	if err != nil {
		return Plan{}, err
	}
	rule, err := p.planRule()
	if err != nil {
		return Plan{}, err
	}
	p.reconcile()
	files, err := place(p)
	if err != nil {
		return Plan{}, err
	}
	// The order is safe to stop at any point: a hook is never registered while the files that it runs are not there.
	p.Steps = slices.Concat(p.planKept(), hooks, rule, files)
	if adds || (!wanted.Gone && len(hooks) == 0) {
		p.Steps = slices.Concat(p.planKept(), files, rule, hooks)
	}
	p.Prune = current.Was.Folders
	p.Done = slices.DeleteFunc(p.Done, func(step advice.Step) bool {
		return step.Plugin != "" && !p.Dirty[step.Plugin]
	})
	return *p, nil
}

// Refusal returns why the plan needs --force, or nil if it does not.
func (p *Plan) Refusal() error {
	var edits []string
	for _, conflict := range p.Conflicts {
		edits = append(edits, conflict.Cause)
	}
	switch edits = lists.Distinct(edits); len(edits) {
	case 0:
		return nil
	case 1:
		return p.Conflicts[0]
	}
	return advice.Refuse(advice.Collision, "going on would drop "+english.Plural(len(edits), "edit"),
		"Move them to the source"+orForce, edits...)
}

// compareFiles lists the files that the goal changes, adds or removes.
func (p *Plan) compareFiles() {
	current := p.Current
	names := slices.Concat(slices.Collect(maps.Keys(current.Recorded)), slices.Collect(maps.Keys(p.Goal.Digests)))
	if !current.Trusted() {
		names = slices.AppendSeq(names, maps.Keys(current.Unrecorded))
	}
	p.Differing = map[string][]string{}
	for _, name := range record.Union(names) {
		if !current.Before(name).Same(p.Goal.Digests[name]) {
			plugin := current.PluginOf(name)
			p.Differing[plugin] = append(p.Differing[plugin], strings.TrimPrefix(name, current.PluginPath(plugin)+"/"))
		}
	}
}

// beginReceipt starts the new receipt. Planning the entries and the rule completes it.
func (p *Plan) beginReceipt() {
	wanted, was := p.Goal, p.Current.Was
	if wanted.Gone {
		return
	}
	p.Receipt = &record.Receipt{
		Format: record.Format, Mode: p.Current.Mode, Name: wanted.Name, Options: wanted.Options, Source: wanted.Source,
		Entries: wanted.Entries, Files: record.FilesOf(wanted.Digests), Commit: wanted.Commit, Profile: wanted.Binding,
		HooksFile: was.HooksFile, Folders: was.Folders,
	}
	for _, plugin := range wanted.Plugins {
		entry, old := plugin.Plugin, p.Current.WasPlugin[plugin.Name]
		// The user's word holds for as long as the package stays the same.
		wasAttested := old != nil && old.Portable != nil && old.Portable.Attested
		if entry.Portable != nil && wasAttested && len(p.Differing[plugin.Name]) == 0 {
			entry.Portable = entry.Portable.WithAttestation()
		}
		p.Receipt.Plugins = append(p.Receipt.Plugins, entry)
	}
	p.Needs(p.Current.BasePath)
	p.Needs(p.Current.ReceiptFile)
}

// Needs records which of the folders above a path exist only because of our
// installs, so that the last one to use such a folder takes it away.
func (p *Plan) Needs(name string) {
	for _, dir := range tree.Parents(name) {
		// A managed root is no such folder: it goes as a whole.
		if p.Current.OurFolders[dir] && (dir != p.Current.BasePath || p.Current.Loose) {
			p.Receipt.Folders = record.Union(p.Receipt.Folders, []string{dir})
		}
	}
}

// EncodedReceipt returns the new receipt as it is to be stored, or nil. One that says the same, in an earlier
// format or with git's line ends, stays as it is: a repair must give nobody a change to commit.
func (p *Plan) EncodedReceipt() []byte {
	if p.Goal.Gone {
		return nil
	}
	same, stored := *p.Receipt, p.Current.StoredReceipt.Content.Bytes()
	same.Format = p.Current.Was.Format
	if bytes.Equal(tree.LF(stored), record.Encode(same)) {
		return stored
	}
	return record.Encode(p.Receipt)
}

// Store writes one of our own records, unless it already says the same. Nil data removes it.
func (p *Plan) Store(file record.File, data []byte) ([]txn.Step, error) {
	switch {
	case file.Err != nil:
		return nil, file.Err
	case file.Content != nil && data != nil && bytes.Equal(tree.LF(file.Content.Data), tree.LF(data)):
		return nil, nil
	case file.Content != nil && p.Current.State == record.Lost:
		p.keepFile(file)
	}
	return []txn.Step{txn.File{Path: file.Path, Before: file.Content, After: txn.ContentOf(data)}}, nil
}
