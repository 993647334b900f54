package goal

import (
	"slices"

	"github.com/hookproof/hookproof/internal/install/source"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
)

// newPlugins returns the plugins that the request names and that the install lacks.
func (b *builder) newPlugins() []string {
	return slices.DeleteFunc(slices.Clone(b.request.Plugins), func(name string) bool {
		return b.current.WasPlugin[name] != nil
	})
}

// add returns the goal of holding further plugins, from the recorded commit. The others stay as they are.
func (b *builder) add() (Goal, error) {
	from, err := b.open()
	if err != nil {
		return Goal{}, err
	}
	if unknown := record.Without(b.newPlugins(), from.Names()); len(unknown) > 0 && from.Origin.Commit != "" {
		return Goal{}, advice.Refuse(advice.Unfit, from.Name+" has no plugin "+unknown[0]+" at the recorded commit",
			advice.DidYouMean(unknown[0], from.Names())+"Choose among those listed, or first update with "+
				b.current.Flags.Command("install")+".", from.Names()...)
	}
	if err := b.selectFrom(from); err != nil {
		return Goal{}, err
	}
	b.goal.Registers, b.goal.KeepRule = true, true
	staying := slices.DeleteFunc(slices.Clone(b.current.Was.Plugins), func(plugin record.Plugin) bool {
		return slices.Contains(b.goal.Options.Exclude, plugin.Name)
	})
	movesHooks := b.goal.Options.Hooks != b.current.Was.Options.Hooks
	if err := b.retain(staying, func(string) bool { return movesHooks }); err != nil {
		return Goal{}, err
	}
	if _, err := b.prepareFrom(from, b.newPlugins()); err != nil {
		return Goal{}, err
	}
	// In the source's order, which the next update would restore.
	places := map[string]int{}
	for at, name := range from.Names() {
		places[name] = at
	}
	slices.SortStableFunc(b.goal.Plugins, func(a, b *source.Plugin) int { return places[a.Name] - places[b.Name] })
	if b.request.Rule != nil {
		if err := b.takeRule(from); err != nil {
			return Goal{}, err
		}
	}
	return b.finish()
}
