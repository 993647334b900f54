package install

import (
	"bytes"
	"path"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/install/goal"
	"github.com/hookproof/hookproof/internal/install/source"
	"github.com/hookproof/hookproof/internal/plugin/behavior"
	"github.com/hookproof/hookproof/internal/plugin/inventory"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// RuleReview is the rule that a project gets from a source's AGENTS.md.
type RuleReview struct {
	Change behavior.Change `json:"change,omitempty"`
	behavior.Rule
	Diff    string            `json:"diff,omitempty"`
	NoDiff  string            `json:"noDiff,omitempty"`
	Remarks []behavior.Remark `json:"remarks,omitempty"`
}

// review adds to the summaries how each plugin changes in what runs. Only an update is reviewed in full. A first
// install has nothing to compare with, so it gets diffs only if verbose, as do the files that do not run.
func (a *attempt) review(verbose bool) {
	isUpdate := a.Goal.Action == goal.Updating
	var differ *behavior.Differ
	if isUpdate && (verbose || !a.Current.State.Vacant()) {
		differ = &behavior.Differ{}
	}
	onDisk := a.Current.ByPlugin(a.Current.Entries)
	after := make([]*behavior.Plugin, len(a.Goal.Plugins))
	_ = tree.Parallel(len(after), func(at int) error {
		if plugin := a.Goal.Plugins[at]; a.plugins[at].Change != Same && plugin.Original != nil {
			after[at] = behavior.Read(plugin.Original, plugin.Files, a.Goal.Options.AllowEvents)
		}
		return nil
	})
	for at, plugin := range a.Goal.Plugins {
		summary := &a.plugins[at]
		if after[at] == nil {
			continue
		}
		update := behavior.Update{
			After: after[at], Differing: authorsNames(a.Differing[plugin.Name]),
			Hooks: a.Goal.Running(plugin.Hooks), Off: map[*jsondoc.Node]bool{},
			Differ: differ, AllFiles: verbose, Folder: path.Join(a.Current.BasePath, a.Current.PluginPath(plugin.Name)),
		}
		for at, hook := range record.Switches(plugin.Name, plugin.Hooks) {
			update.Off[plugin.Hooks[at].Node] = a.Goal.Options.IsOff(hook)
		}
		if summary.Change == behavior.Updated {
			update.Before = a.readInstalled(plugin.Name, onDisk[plugin.Name])
		}
		if summary.Review = update.Review(); !isUpdate {
			summary.Review = behavior.Review{HookChanges: summary.HookChanges}
		}
	}
	if isUpdate {
		a.rule = a.reviewRule(differ)
	}
}

// readInstalled returns what the installed copy of a plugin runs, or nil if that is not there to compare with.
func (a *attempt) readInstalled(name string, files []tree.Entry) *behavior.Plugin {
	installed, _ := inventory.ReadOriginal(a.Current.PluginRoot(name))
	if installed == nil && a.Goal.Action == goal.Updating {
		a.Warn("The installed copies are not all there, so what they lack is shown as new. "+
			"For a review of the changes alone, first run %s.", a.Current.Flags.Command("repair"))
	}
	if installed == nil {
		return nil
	}
	// What a hook has left beside itself is the user's, and no part of the plugin.
	files = lists.Filter(files, func(file tree.Entry) bool {
		return a.Current.Before(path.Join(a.Current.PluginPath(name), file.Path)) != record.Digest{}
	})
	return behavior.Read(installed, files, a.Current.Was.Options.AllowEvents)
}

// authorsNames returns sorted file names as they were before any was set aside.
func authorsNames(names []string) []string {
	return record.Union(lists.Map(names, behavior.AuthorsName))
}

func (a *attempt) reviewRule(differ *behavior.Differ) *RuleReview {
	was, name := a.Current.Was.Rule, a.Current.RuleFile
	present := tree.LF(a.Current.Rule.Content.Bytes())
	if a.Receipt.Rule == was || bytes.Equal(present, a.Goal.Rule) && a.Goal.Rule != nil {
		return nil
	}
	if a.Receipt.Rule == "" {
		return &RuleReview{Change: behavior.Removed, Rule: behavior.Rule{File: name}}
	}
	review := &RuleReview{}
	review.Rule, review.Remarks = behavior.ReadRule(name, a.Goal.Rule)
	before, after := new(tree.Text(name, present)), tree.Text(name, a.Goal.Rule)
	review.Change, review.Bytes = behavior.Updated, review.Bytes-int64(len(source.RuleHeader))
	if was == "" {
		review.Change, before = behavior.Added, nil
	}
	_, known := behavior.ReadRule(name, present)
	review.Remarks = behavior.NewRemarks(known, review.Remarks)
	review.Diff, review.NoDiff = differ.Diff(name, before, &after)
	return review
}
