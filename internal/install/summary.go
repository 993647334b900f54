package install

import (
	"cmp"
	"path/filepath"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	shell "github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/hookfile"
	"github.com/hookproof/hookproof/internal/install/source"
	"github.com/hookproof/hookproof/internal/plugin/behavior"
	"github.com/hookproof/hookproof/internal/plugin/inventory"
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
	Path         string       `json:"path"`
	Activation   Activation   `json:"activation,omitempty"` // of a portable package
	Change       Change       `json:"change,omitempty"`
	WasVersion   string       `json:"previousVersion,omitempty"`
	ChangedFiles []string     `json:"changedFiles,omitempty"`
	HookChanges  []HookChange `json:"hookChanges,omitempty"`
	behavior.Review
}

// Activation says how far a portable package has got in Cursor.
type Activation string

// The activations.
const (
	ManualActivation Activation = "manual_activation_required"
	Attested         Activation = "attested"
)

// Change is what happens to a plugin or a hook.
type Change string

// The changes. The last two are for hooks only.
const (
	Added           Change = "added"
	Removed         Change = "removed"
	Changed         Change = "updated"
	Same            Change = "unchanged"
	SettingsChanged Change = "settings-changed"
	ScriptChanged   Change = "script-changed"
)

// HookChange is a hook that runs from now on, runs other code, or runs no more.
type HookChange struct {
	Change   Change `json:"change,omitempty"`
	Event    string `json:"event"`
	Matcher  string `json:"matcher,omitempty"`
	Command  string `json:"command"`            // secrets masked
	Disabled bool   `json:"disabled,omitempty"` // the user has switched it off
}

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
	summaries, staying := summarize(a.current.Install, a.plan.Receipt).Plugins, map[string]bool{}
	for at, plugin := range a.goal.Plugins {
		summary, old, differing := &summaries[at], a.current.WasPlugin[plugin.Name], a.plan.Differing[plugin.Name]
		staying[plugin.Name] = true
		switch {
		case old == nil:
			summary.Change, summary.HookChanges = Added, a.compareHooks(plugin, nil)
		case len(differing) == 0:
			summary.Change = Same
		default:
			summary.Change, summary.WasVersion, summary.ChangedFiles = Changed, old.Version, differing
			installed, _ := inventory.ReadOriginal(summary.Path)
			summary.HookChanges = a.compareHooks(plugin, installed)
		}
	}
	for _, old := range a.current.Was.Plugins {
		if !staying[old.Name] {
			gone := PluginSummary{Plugin: old, Path: a.current.PluginRoot(old.Name), Change: Removed}
			summaries = append(summaries, gone)
		}
	}
	return summaries
}

// compareHooks lists how a plugin's hooks differ from those of its installed copy, which may be nil.
func (a attempt) compareHooks(plugin *source.Plugin, installed *inventory.Plugin) []HookChange {
	var before []hookfile.Hook
	if installed != nil {
		before = a.goal.Running(installed.Hooks())
	}
	// A hook is known by its event, matcher and command. Those that share all three pair up in order.
	unpaired := map[HookChange][]int{}
	for at, hook := range before {
		identity := describeHook(hook, "")
		unpaired[identity] = append(unpaired[identity], at)
	}
	paired := make([]bool, len(before))
	off := map[*jsondoc.Node]bool{}
	for at, hook := range record.Switches(plugin.Name, plugin.Hooks) {
		off[plugin.Hooks[at].Node] = a.goal.Options.IsOff(hook)
	}
	var changes []HookChange
	note := func(hook hookfile.Hook, change Change) {
		described := describeHook(hook, change).masked()
		described.Disabled = off[hook.Node]
		changes = append(changes, described)
	}
	for _, hook := range a.goal.Running(plugin.Hooks) {
		identity := describeHook(hook, "")
		if len(unpaired[identity]) == 0 {
			note(hook, Added)
			continue
		}
		at := unpaired[identity][0]
		unpaired[identity], paired[at] = unpaired[identity][1:], true
		if !before[at].Node.Equal(hook.Node) {
			note(hook, SettingsChanged)
		}
		if a.scriptChanges(plugin.Name, hook) {
			note(hook, ScriptChanged)
		}
	}
	for at, hook := range before {
		if !paired[at] {
			note(hook, Removed)
		}
	}
	return changes
}

func (a attempt) scriptChanges(plugin string, hook hookfile.Hook) bool {
	for _, run := range source.Resolve(a.current.PluginRoot(plugin), hook).Runs {
		name, err := filepath.Rel(a.current.Base, run.Script)
		name = filepath.ToSlash(name)
		if err == nil && !a.current.Before(name).Same(a.goal.Digests[name]) {
			return true
		}
	}
	return false
}

func (h HookChange) masked() HookChange {
	h.Command, h.Matcher = diag.Mask(h.Command), diag.Mask(h.Matcher)
	return h
}

func describeHook(hook hookfile.Hook, change Change) HookChange {
	text := cmp.Or(shell.WithArgs(shell.Linux, hook.Command, hook.Args), "prompt: "+hook.Node.Get("prompt").Str())
	return HookChange{Change: change, Event: cmp.Or(hook.Event, hook.Key.Text), Matcher: hook.Matcher, Command: text}
}
