package goal

import (
	"slices"

	"github.com/hookproof/hookproof/internal/hook/hookfile"
	"github.com/hookproof/hookproof/internal/hook/relocate"
	"github.com/hookproof/hookproof/internal/install/source"
	"github.com/hookproof/hookproof/internal/plugin/inventory"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
)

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
