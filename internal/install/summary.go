package install

import (
	"cmp"
	"context"

	"github.com/hookproof/hookproof/internal/disk/profile"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/plugin/behavior"
	"github.com/hookproof/hookproof/internal/record"
)

// Summary names an install. It is part of every result and every listing.
type Summary struct {
	Mode      record.Mode       `json:"mode"`
	Name      string            `json:"name,omitempty"` // of the marketplace, or of the single plugin
	Namespace string            `json:"namespace,omitempty"`
	Path      string            `json:"path"` // the folder that holds it
	Hooks     string            `json:"hooks,omitempty"`
	Source    record.Source     `json:"source,omitzero"`
	Profile   *record.Binding   `json:"profile,omitempty"`
	Commit    string            `json:"stagedCommit,omitempty"`
	Plugins   []PluginSummary   `json:"plugins"`
	Disabled  []record.Disabled `json:"disabled,omitempty"`
}

// PluginSummary is one plugin and, in a result, what happened to it.
type PluginSummary struct {
	record.Plugin
	Path         string          `json:"path"`
	Activation   Activation      `json:"activation,omitempty"` // of a portable package
	Change       behavior.Change `json:"change,omitempty"`
	WasVersion   string          `json:"previousVersion,omitempty"`
	ChangedFiles []string        `json:"changedFiles,omitempty"`
	behavior.Review
}

// Activation says how far a portable package has got in Cursor.
type Activation string

// The activations.
const (
	ManualActivation Activation = "manual_activation_required"
	Attested         Activation = "attested"
)

// Same is the change of a plugin that stays as it is.
const Same behavior.Change = "unchanged"

func summarize(i *record.Install, receipt *record.Receipt) Summary {
	s := Summary{Mode: i.Mode, Name: i.Name, Path: i.Base, Plugins: []PluginSummary{}}
	if i.Committed {
		s.Name, s.Namespace = "", i.Name
	}
	if receipt == nil {
		return s
	}
	s.Name, s.Hooks, s.Source = cmp.Or(receipt.Name, s.Name), receipt.Options.Hooks, receipt.Source
	s.Profile, s.Commit, s.Disabled = receipt.Profile, receipt.Commit, receipt.Options.Disabled
	for _, plugin := range receipt.Plugins {
		summary := PluginSummary{Plugin: plugin, Path: i.PluginRoot(plugin.Name)}
		if plugin.Portable != nil && plugin.Portable.Attested {
			summary.Activation = Attested
		} else if plugin.Portable != nil {
			summary.Activation = ManualActivation
		}
		s.Plugins = append(s.Plugins, summary)
	}
	return s
}

// summarizePlugins says what happens to each plugin: first those of the goal, then those that go.
func (a attempt) summarizePlugins() []PluginSummary {
	summaries, staying := summarize(a.Current.Install, a.Receipt).Plugins, map[string]bool{}
	for at, plugin := range a.Goal.Plugins {
		summary, old, differing := &summaries[at], a.Current.WasPlugin[plugin.Name], a.Differing[plugin.Name]
		staying[plugin.Name] = true
		switch {
		case old == nil:
			summary.Change = behavior.Added
		case len(differing) == 0:
			summary.Change = Same
		default:
			summary.Change, summary.WasVersion, summary.ChangedFiles = behavior.Updated, old.Version, differing
		}
	}
	for _, old := range a.Current.Was.Plugins {
		if !staying[old.Name] {
			gone := PluginSummary{Plugin: old, Path: a.Current.PluginRoot(old.Name), Change: behavior.Removed}
			summaries = append(summaries, gone)
		}
	}
	return summaries
}

// Listing is one install as its receipt records it. Whether it works is for the doctor to say.
type Listing struct {
	Summary
	State   record.State `json:"state"`
	Problem string       `json:"problem,omitempty"`
}

// Overview is what List finds.
type Overview struct {
	Installs    []Listing `json:"installs"`
	Interrupted []string  `json:"interrupted,omitempty"` // the targets in which a change was cut short
	profile.Presence
}

// List reads the installs. It writes nothing.
func (in *Installer) List(ctx context.Context, request Request) (Overview, error) {
	found := Overview{Installs: []Listing{}, Presence: profile.Detect(in.OS, in.Home, in.Getenv)}
	_, err := in.do(ctx, request, func(c *command) ([]Result, error) {
		for _, target := range c.targets() {
			if txn.Inspect(target).Interrupted {
				found.Interrupted = append(found.Interrupted, target.Root)
			}
		}
		for _, s := range c.sites() {
			if s.State.Vacant() {
				continue
			}
			listing := Listing{Summary: summarize(s.Install, s.Receipt), State: s.State}
			listing.Source = cmp.Or(listing.Source, s.Origin())
			if s.Err != nil {
				listing.Problem = s.Err.Error()
			} else if err := s.CheckBinding(); err != nil {
				listing.Problem = err.Error() + "; if you moved it, run " +
					request.Commands.WholeProfile().Command("repair --rebind")
			}
			found.Installs = append(found.Installs, listing)
		}
		return nil, nil
	})
	return found, err
}
