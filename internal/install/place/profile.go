package place

import (
	"cmp"
	"slices"

	"github.com/hookproof/hookproof/internal/disk/profile"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/install/goal"
	"github.com/hookproof/hookproof/internal/install/plan"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
)

// inProfile is what local plugins and staged marketplaces share: receipts that are bound to the profile.
type inProfile struct {
	Setting
	root string
	mode record.Mode
}

func (p inProfile) Target() txn.Target   { return txn.Profile(p.root) }
func (p inProfile) Flags() advice.Target { return p.Commands.InProfile(string(p.mode)) }
func (p inProfile) Check() error         { return nil }

func (p inProfile) Installs() []*record.Install {
	all := slices.DeleteFunc(record.AllInProfile(p.root), func(i *record.Install) bool { return i.Mode != p.mode })
	return append(all, record.OrphansInProfile(p.root, p.mode)...)
}

// complete binds a goal to the profile, and makes sure that its plugins would not fire twice there.
func (p inProfile) complete(current record.Current, wanted *goal.Goal) error {
	if wanted.Gone {
		return nil
	}
	identity, err := profile.Identify(p.root)
	if err != nil && !p.DryRun { // a dry run does not make the folder
		return err
	}
	wanted.Binding = &record.Binding{Path: p.root, Identity: identity}
	if !wanted.Registers {
		return nil
	}
	holders, all := holdersOf(current), append([]*record.Install{current.Install}, current.Neighbours...)
	for _, plugin := range wanted.Plugins {
		for _, other := range holders[plugin.Name] {
			remove := other.Narrow(p.Commands.InProfile(string(other.Mode)), all).Command("uninstall --plugin",
				plugin.Name)
			moved := wanted.Options.Hooks == record.HooksUser || other.Receipt.Options.Hooks == record.HooksUser
			if (moved && len(plugin.Hooks) > 0) || (other.Loose && current.Loose) {
				from := cmp.Or(other.Receipt.Source.String(), other.Name)
				return advice.Refuse(advice.Collision,
					"the plugin "+plugin.Name+" is already installed from "+from, "Run "+remove+" first.")
			}
			wanted.Warn("%s is also installed with --mode %s, and Cursor may load either copy. "+
				"Remove that one with %s.", plugin.Name, other.Mode, remove)
		}
	}
	return nil
}

// holdersOf returns the profile's other installs by the plugins that they hold.
func holdersOf(current record.Current) map[string][]*record.Install {
	holders := map[string][]*record.Install{}
	for _, other := range current.Neighbours {
		for _, plugin := range other.Plugins() {
			holders[plugin.Name] = append(holders[plugin.Name], other)
		}
	}
	return holders
}

// withReceipt appends the step that writes or removes the receipt.
func withReceipt(d *plan.Plan, steps ...txn.Step) ([]txn.Step, error) {
	receipt, err := d.Store(d.Current.StoredReceipt, d.EncodedReceipt())
	return append(steps, receipt...), err
}
