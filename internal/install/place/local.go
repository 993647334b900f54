package place

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/install/goal"
	"github.com/hookproof/hookproof/internal/install/plan"
	"github.com/hookproof/hookproof/internal/install/source"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
)

// local puts each plugin into plugins/local, which Cursor loads without being told.
type local struct{ inProfile }

// Local returns the place of a profile's local plugins. Root is physical.
func Local(root string, setting Setting) Place {
	return local{inProfile{setting, root, record.LocalMode}}
}

func (p local) Observe(name string, state txn.State) (record.Current, error) {
	return p.observe(p, record.TracedInProfile(p.root, p.mode, name), record.AllInProfile(p.root), state)
}

// Complete decides on the plugin folders that are there already, and that the receipt does not list.
func (p local) Complete(current record.Current, wanted *goal.Goal) error {
	if wanted.Gone && current.State == record.Lost {
		claimLost(current, wanted)
		return nil
	}
	if err := p.complete(current, wanted); err != nil {
		return err
	}
	for _, plugin := range wanted.Plugins {
		root := current.PluginRoot(plugin.Name)
		if current.WasPlugin[plugin.Name] != nil || !tree.Exists(root) {
			continue
		}
		identical := isCopyOf(plugin, root)
		if current.State == record.Lost || (identical && wanted.Force) {
			wanted.Adopted = append(wanted.Adopted, plugin.Name)
			continue
		}
		fix := "Move it away, or leave the plugin out with --exclude " + plugin.Name + "."
		if identical {
			fix = "It holds the same files, so --force can take it over."
		}
		return advice.Refuse(advice.Collision, root+" exists, and hookproof has no record of installing it", fix)
	}
	return nil
}

// isCopyOf reports whether a folder holds every file of a plugin, so that replacing it loses nothing.
func isCopyOf(plugin *source.Plugin, dir string) bool {
	return !slices.ContainsFunc(plugin.Files, func(want tree.Entry) bool {
		found, err := tree.Stat(filepath.Join(dir, filepath.FromSlash(want.Path)), want.Path)
		return err != nil || found.Kind != want.Kind || found.Link != want.Link || !tree.SameContent(found, want)
	})
}

// claimLost takes the folders of an install whose receipt cannot say which
// they are, as far as names tell, and points out the others.
func claimLost(current record.Current, wanted *goal.Goal) {
	holders, likely := holdersOf(current), append(current.TaggedPlugins(), current.Name)
	folders, _ := os.ReadDir(current.Base)
	for _, folder := range folders {
		switch name := folder.Name(); {
		case slices.ContainsFunc(holders[name], func(other *record.Install) bool { return other.Loose }):
		case slices.Contains(likely, name):
			wanted.Adopted = append(wanted.Adopted, name)
		default:
			wanted.Warn("%s stays: without the receipt, hookproof cannot tell whether it installed it.",
				current.PluginRoot(name))
		}
	}
}

// Steps replaces the folder of each plugin that has changed.
func (p local) Steps(d *plan.Plan) ([]txn.Step, error) {
	current := d.Current
	for _, entry := range current.Entries {
		if entry.Path == current.PluginOf(entry.Path) && entry.Kind != tree.Dir {
			return nil, advice.Refuse(advice.Collision,
				current.PluginRoot(entry.Path)+" was replaced by a link or a file", "Move it away.")
		}
	}
	before, after := current.ByPlugin(current.Entries), current.ByPlugin(d.Files)
	changed := slices.Collect(maps.Keys(d.Dirty))
	for name := range before {
		if after[name] == nil {
			changed = append(changed, name)
		}
	}
	var steps []txn.Step
	for _, name := range record.Union(changed) {
		folder := path.Join(current.BasePath, name)
		steps = append(steps, txn.Tree{Path: folder, Before: before[name], After: after[name]})
		if !d.Goal.Gone {
			d.Needs(folder)
		}
	}
	return withReceipt(d, steps...)
}

func (local) NextStep(*plan.Plan, bool, []diag.Finding) string { return "" }
