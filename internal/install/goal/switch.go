package goal

import (
	"cmp"
	"slices"

	"github.com/hookproof/hookproof/internal/install/source"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// Switch returns the goal of having some hooks of one plugin off or on. The action is Disabling or Enabling.
func Switch(
	action Action, current record.Current, reader *source.Reader, hooks record.Disabled, request Request,
) (Goal, error) {
	switch {
	case current.Exact:
		return Goal{}, advice.Refuse("",
			"a staged marketplace is an exact copy of its source, so its hooks have no switch",
			"Switch the plugin off in Cursor, under Customize → Plugins, or install it with --mode local.")
	case !current.Trusted():
		return Goal{}, advice.Refuse("", "the install has no receipt that could record this",
			"First run "+current.Flags.Command("repair SOURCE --force")+".")
	}
	b := start(action, current, reader, request)
	b.goal.KeepRule = true
	isNamed := func(name string) bool { return name == hooks.Plugin }
	if err := b.retain(current.Was.Plugins, isNamed); err != nil {
		return Goal{}, err
	}
	plugin := lists.Find(b.goal.Plugins, func(p *source.Plugin) bool { return isNamed(p.Name) })
	b.anchorHooks(plugin)
	all := b.followDisabled(plugin)
	named := lists.Filter(all, hooks.Covers)
	isRecorded := slices.ContainsFunc(b.goal.Options.Disabled, hooks.Covers)
	if len(named) == 0 && (action == Disabling || !isRecorded) {
		return Goal{}, noSuchHook(hooks, all)
	}
	if hooks.Number > 0 {
		hooks = named[0]
	}
	if action == Disabling {
		b.disable(hooks)
	} else {
		b.enable(hooks, all)
	}
	return b.finish()
}

func noSuchHook(wanted record.Disabled, all []record.Disabled) error {
	if len(all) == 0 {
		return advice.Refuse("", wanted.Plugin+" has no hooks", "To be rid of its other parts, uninstall it.")
	}
	var listed, events []string
	for _, hook := range all {
		listed, events = append(listed, hook.Describe()), append(events, hook.Event)
	}
	fix := "Choose among those listed."
	if !slices.Contains(events, wanted.Event) {
		fix = advice.DidYouMean(wanted.Event, events) + fix
	}
	return advice.Refuse("", "there is no hook "+wanted.String(), fix, listed...)
}

func (b *builder) disable(hooks record.Disabled) {
	options := &b.goal.Options
	if options.IsOff(hooks) {
		return
	}
	options.Disabled = append(slices.DeleteFunc(options.Disabled, hooks.Covers), hooks)
	b.goal.Did(advice.Switch, "off %s. %s switches it on again.", hooks.Describe(),
		b.current.Flags.Command("enable", hooks.String()))
}

// enable switches hooks on. If more than these were off as a whole, the others stay off one by one.
func (b *builder) enable(hooks record.Disabled, all []record.Disabled) {
	before, options := b.goal.Options, &b.goal.Options
	options.Disabled = lists.Filter(options.Disabled, func(d record.Disabled) bool {
		return !hooks.Covers(d) && !d.Covers(hooks)
	})
	if len(options.Disabled) == len(before.Disabled) {
		return
	}
	b.goal.Did(advice.Switch, "on %s.", hooks.Describe())
	for _, hook := range all {
		if !before.IsOff(hook) || options.IsOff(hook) || hooks.Covers(hook) {
			continue
		}
		if hook.Event != hooks.Event {
			hook = record.Disabled{Plugin: hook.Plugin, Event: hook.Event}
		}
		options.Disabled = append(options.Disabled, hook)
		b.goal.Did(advice.Leave, "off %s.", hook.Describe())
	}
}

func compareDisabled(a, b record.Disabled) int {
	return cmp.Or(cmp.Compare(a.Plugin, b.Plugin), cmp.Compare(a.Event, b.Event), cmp.Compare(a.Number, b.Number),
		cmp.Compare(a.Hook, b.Hook))
}
