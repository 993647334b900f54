package goal

import (
	"slices"

	"github.com/hookproof/hookproof/internal/install/source"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// Remove returns the goal of holding all but the named plugins, or with none named, nothing.
func Remove(current record.Current, reader *source.Reader, request Request) (Goal, error) {
	staying := lists.Filter(current.Was.Plugins, func(p record.Plugin) bool { return !request.Selects(p.Name) })
	going := lists.Filter(request.Plugins, func(name string) bool { return current.WasPlugin[name] != nil })
	// In a profile, a single plugin's install has that plugin's name.
	whole := len(request.Plugins) == 0 || (!current.Committed && slices.Contains(request.Plugins, current.Name))
	switch {
	case current.State == record.Remnant && len(current.Entries) == 0:
		return Goal{}, ErrNothingToDo
	case !current.Trusted() && !whole:
		return Goal{}, advice.Refuse("",
			"without a receipt that lists its files, "+current.Name+" can only be removed whole",
			"Remove all of it, or first run "+current.Flags.Command("repair SOURCE --force")+".")
	case len(staying) == 0:
		return Goal{Action: Removing, Force: request.Force, Gone: true}, nil
	}
	b := start(Removing, current, reader, request)
	b.goal.KeepRule = true
	b.goal.Options.Disabled = slices.DeleteFunc(b.goal.Options.Disabled, func(hooks record.Disabled) bool {
		return slices.Contains(going, hooks.Plugin)
	})
	if options := &b.goal.Options; len(options.Plugins) > 0 {
		options.Plugins = record.Without(options.Plugins, request.Plugins)
	} else {
		options.Exclude = record.Union(options.Exclude, going)
	}
	if err := b.retain(staying, func(string) bool { return false }); err != nil {
		return Goal{}, err
	}
	return b.finish()
}
