// Package place holds all that differs between the three places that plugins are
// installed in: a project, a profile's local plugins, and its staged marketplaces.
package place

import (
	"cmp"
	"slices"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/install/goal"
	"github.com/hookproof/hookproof/internal/install/plan"
	"github.com/hookproof/hookproof/internal/install/source"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
)

// Place is where the installs of one mode live.
type Place interface {
	// Target returns the folder that a transaction may change.
	Target() txn.Target
	// Flags returns what an advised command needs to mean this place.
	Flags() advice.Target
	// Check refuses a place that no transaction may begin in.
	Check() error
	// Installs lists what is here, also if only traces of it are.
	Installs() []*record.Install
	// Observe reads one install, which need not exist yet. It refuses what is not ours to change.
	Observe(name string, state txn.State) (record.Current, error)
	// Complete adds to a goal what this place has around the plugins.
	Complete(record.Current, *goal.Goal) error
	// Steps writes a plan's files and its receipt.
	Steps(*plan.Plan) ([]txn.Step, error)
	// NextStep returns what the user has to do here, if anything, once a plan stands and the gate has had its say.
	NextStep(done *plan.Plan, changed bool, findings []diag.Finding) string
}

// Setting is what the places need of the machine and of the command.
type Setting struct {
	*source.Reader
	Commands              advice.Commands
	Executable            string // the running program, which is or lies beside the native loader
	Force, Rebind, DryRun bool
	Removing              bool // the command is uninstall
}

// observe is the part of Place.Observe that all places share.
func (s Setting) observe(
	in Place, found *record.Install, all []*record.Install, state txn.State,
) (record.Current, error) {
	if err := cmp.Or(s.checkOwnership(found), s.CheckBinding(found)); err != nil {
		return record.Current{}, err
	}
	neighbours := slices.DeleteFunc(all, func(other *record.Install) bool { return other.Owner() == found.Owner() })
	current, err := record.Observe(found, in.Target(), neighbours, state.Created)
	current.Flags = found.Narrow(in.Flags(), neighbours)
	if s.Force && current.Trusted() && !found.Exact {
		current.Components = found.AddedComponents()
	}
	return current, err
}

// checkOwnership refuses to touch what is not ours, or is ours only by a guess.
func (s Setting) checkOwnership(found *record.Install) error {
	switch {
	case found.State == record.Newer:
		return advice.Refuse("", found.Err.Error(), "")
	case found.State == record.Foreign:
		return advice.Refuse(advice.Collision, found.BasePath+" exists and was not made by hookproof",
			"Move it away, or choose another --namespace.")
	case found.State == record.Lost && !s.Force:
		return advice.Refuse(advice.Collision,
			"the receipt of "+found.Name+" is lost, so hookproof cannot tell its files from yours",
			"Restore the receipt, or pass --force to keep a copy and go on without it.", found.Err.Error())
	case found.State == record.Unmarked && !s.Force:
		return advice.Refuse(advice.Collision,
			found.BasePath+" lacks the marker "+found.Namespace().Marker()+" that makes it ours",
			"If hookproof made this folder, pass --force; otherwise move it away.")
	}
	return nil
}

// CheckBinding refuses an install whose profile was moved, unless the user has accepted that.
func (s Setting) CheckBinding(found *record.Install) error {
	if err := found.CheckBinding(); err != nil && !s.Rebind {
		return advice.Refuse(advice.Collision, err.Error(),
			"If you moved or restored the profile yourself, run "+s.Commands.WholeProfile().Command("repair --rebind")+
				".")
	}
	return nil
}

// attributes keeps every checkout from converting line ends.
func attributes() tree.Entry { return tree.Text(".gitattributes", []byte("* -text\n")) }

// inventoryOf returns the marketplace.json that lists a goal's plugins, whose folders start with prefix.
func inventoryOf(wanted *goal.Goal, name, prefix string) []byte {
	var entries []*jsondoc.Node
	for _, plugin := range wanted.Plugins {
		entry := jsondoc.NewObject(jsondoc.TextMember("name", plugin.Name),
			jsondoc.TextMember("source", prefix+plugin.Name))
		if plugin.Description != "" {
			entry.Items = append(entry.Items, jsondoc.TextMember("description", plugin.Description))
		}
		entries = append(entries, entry)
	}
	return jsondoc.Format(jsondoc.NewObject(
		jsondoc.TextMember("name", name),
		jsondoc.Member("owner", jsondoc.NewObject(jsondoc.TextMember("name", wanted.Name))),
		jsondoc.Member("plugins", jsondoc.NewArray(entries...)),
	))
}
