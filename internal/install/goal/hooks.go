package goal

import (
	"slices"

	"github.com/hookproof/hookproof/internal/hook/hookfile"
	"github.com/hookproof/hookproof/internal/hook/relocate"
	"github.com/hookproof/hookproof/internal/install/source"
	"github.com/hookproof/hookproof/internal/plugin/inventory"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// This file decides where a plugin's hooks go, and keeps disabled ones off while everything around them changes.

// placeHooks registers the hooks of a plugin that are on, in its manifest or as entries of the hooks file.
func (b *builder) placeHooks(plugin *source.Plugin) error {
	if !b.current.Trusted() { // the receipt is lost, but the installed copy still says what was off
		for _, hooks := range source.DisabledIn(b.current.PluginRoot(plugin.Name)) {
			if hooks.Plugin == plugin.Name && !slices.Contains(b.goal.Options.Disabled, hooks) {
				b.goal.Options.Disabled = append(b.goal.Options.Disabled, hooks)
			}
		}
	}
	b.anchorHooks(plugin)
	for at, hook := range b.followDisabled(plugin) {
		if !b.goal.Options.IsOff(hook) {
			plugin.On = append(plugin.On, plugin.Hooks[at])
		}
	}
	slices.SortFunc(b.goal.Options.Disabled, compareDisabled)
	off := lists.Filter(b.goal.Options.Disabled, record.Disabled{Plugin: plugin.Name}.Covers)
	switch {
	case len(plugin.Hooks) > 0 && b.goal.Options.Hooks != record.HooksManifest:
		b.moveHooks(plugin)
		return plugin.Declare(nil, off)
	case len(plugin.On) < len(plugin.Hooks):
		return plugin.Declare(plugin.On, off)
	}
	return nil
}

// followDisabled finds each disabled hook again among those that a plugin has now, and returns its Switches.
// If one was changed or removed, any new hook of its event may be its successor, and stays off too.
func (b *builder) followDisabled(plugin *source.Plugin) []record.Disabled {
	all := record.Switches(plugin.Name, plugin.Hooks)
	disabled := b.goal.Options.Disabled
	taken := make([]bool, len(all))
	// Identical hooks share a fingerprint, so those that have kept their place come first.
	var moved []int
	for at, d := range disabled {
		if d.Plugin != plugin.Name || d.Hook == "" {
			continue
		}
		if same := slices.Index(all, d); same >= 0 {
			taken[same] = true
		} else {
			moved = append(moved, at)
		}
	}
	var doubtful []string // events
	for _, at := range moved {
		was := disabled[at]
		disabled[at].Number = 0
		if found := claim(all, taken, was); found >= 0 {
			disabled[at] = all[found]
		} else if was.Number > 0 {
			doubtful = append(doubtful, was.Event)
			b.goal.Warn("The disabled hook %s was changed or removed.", was.Describe())
		}
	}
	if len(doubtful) > 0 {
		b.disableNew(plugin.Name, all, taken, doubtful)
	}
	b.noteEmptyEvents(plugin.Name, all)
	return all
}

// claim returns the index of the first hook that is like the given one and not yet taken, and takes it.
func claim(all []record.Disabled, taken []bool, like record.Disabled) int {
	for at, hook := range all {
		if !taken[at] && hook.Event == like.Event && hook.Hook == like.Hook {
			taken[at] = true
			return at
		}
	}
	return -1
}

// disableNew switches off those hooks of some events that the installed copy does not run as they are.
func (b *builder) disableNew(plugin string, all []record.Disabled, taken []bool, events []string) {
	for _, hook := range b.current.InstalledHooks(plugin) {
		if !b.current.Was.Options.IsOff(hook) {
			claim(all, taken, hook)
		}
	}
	for at, hook := range all {
		if !taken[at] && slices.Contains(events, hook.Event) {
			b.goal.Options.Disabled = append(b.goal.Options.Disabled, hook)
			b.goal.Warn("%s may have taken its place, so it stays off. %s switches it on.", hook.Describe(),
				b.current.Flags.Command("enable", hook.String()))
		}
	}
}

// noteEmptyEvents tells when an update takes the last hook from an event that is switched off.
func (b *builder) noteEmptyEvents(plugin string, all []record.Disabled) {
	for _, d := range b.goal.Options.Disabled {
		if d.Plugin == plugin && d.Event != "" && d.Hook == "" && !slices.ContainsFunc(all, d.Covers) &&
			slices.ContainsFunc(b.current.InstalledHooks(plugin), d.Covers) {
			b.goal.Warn("%s has no %s hook any more. The event stays switched off.", plugin, d.Event)
		}
	}
}

// anchorHooks mends the hooks that would look for a plugin's scripts in the workspace.
// A staged marketplace keeps the bytes of its source.
func (b *builder) anchorHooks(plugin *source.Plugin) {
	if b.current.Exact {
		return
	}
	before := record.Switches(plugin.Name, plugin.Hooks)
	for _, event := range plugin.AnchorHooks() {
		b.goal.Prepared(plugin.Name, advice.Put,
			"${CURSOR_PLUGIN_ROOT} before the script of %s's %s hook, which runs from the workspace.",
			plugin.Name, event)
	}
	// A hook that was switched off under its former text stays off.
	after := record.Switches(plugin.Name, plugin.Hooks)
	for at, off := range b.goal.Options.Disabled {
		if was := slices.Index(before, off); was >= 0 {
			b.goal.Options.Disabled[at] = after[was]
		}
	}
}

// protectGuards chooses --hooks project for a fresh project install with a failClosed hook.
// Left in its plugin, that hook would be skipped in silence wherever hookproof is not installed.
func (b *builder) protectGuards() {
	fresh := b.goal.Action == Updating && b.current.Committed && b.current.State.Vacant()
	if !fresh || b.request.Hooks != "" || b.goal.Options.Hooks != record.HooksManifest {
		return
	}
	failsClosed := func(hook hookfile.Hook) bool { return hook.FailClosed }
	guarded := slices.IndexFunc(b.goal.Plugins, func(plugin *source.Plugin) bool {
		return slices.ContainsFunc(b.goal.Running(plugin.Hooks), failsClosed)
	})
	if guarded < 0 || slices.ContainsFunc(b.goal.Plugins, b.losesByMoving) {
		return
	}
	b.goal.Options.Hooks = record.HooksProject
	b.goal.Did(advice.Set, "--hooks project, so that the failClosed hook of %s also guards a teammate without "+
		"hookproof. --hooks manifest keeps hooks in their plugins.", b.goal.Plugins[guarded].Name)
}

// losesByMoving reports whether moving a plugin's hooks would drop one, or hide a fault from the doctor.
func (b *builder) losesByMoving(plugin *source.Plugin) bool {
	isFaulty := func(document inventory.HooksSource) bool { return document.Problem != nil }
	if slices.ContainsFunc(plugin.Original.HooksSources(), isFaulty) {
		return true
	}
	// Cursor passes over the events that only Claude Code has, wherever they stand.
	hooks := slices.DeleteFunc(b.goal.withAllowedEvents(plugin.Hooks), func(hook hookfile.Hook) bool {
		return hook.Claude && hook.Event == ""
	})
	_, skipped, _ := relocate.Translate(hooks, b.destination(plugin))
	return len(skipped) > 0
}
