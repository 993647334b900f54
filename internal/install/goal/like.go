package goal

import (
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/install/source"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
)

// Like returns the goal of holding what the receipt of another project's install records. The files come
// from that project where they are as recorded, and else from its source at the recorded commit.
func Like(current, model record.Current, reader *source.Reader, request Request) (Goal, error) {
	original := start(Repairing, model, reader, Request{})
	if err := original.retain(model.Was.Plugins, func(string) bool { return true }); err != nil {
		return Goal{}, err
	}
	b := start(Updating, current, reader, request)
	if err := b.checkName(model.Was.Name, model.Target); err != nil {
		return Goal{}, err
	}
	b.goal.Name, b.goal.Registers, b.goal.Plugins = model.Was.Name, true, original.goal.Plugins
	b.goal.Options, b.known, b.goal.Warnings = original.goal.Options, original.known, original.goal.Warnings
	origin := model.Origin()
	if origin != (record.Source{}) {
		b.noteReplaced(origin)
	}
	b.recordSource(origin)
	if model.Was.Rule != "" && model.RuleIntact() {
		b.goal.Rule = tree.LF(model.Rule.Content.Data)
	} else if model.Was.Rule != "" {
		from, err := original.open()
		if err != nil {
			return Goal{}, err
		}
		if err := b.takeRule(from); err != nil {
			return Goal{}, advice.RefuseFor(advice.Unfit, err)
		}
	}
	if _, err := b.finish(); err != nil {
		return Goal{}, err
	}
	b.noteSwitches()
	return b.goal, nil
}

// noteSwitches names each hook that is off in the goal and was not in the install, or the reverse.
func (b *builder) noteSwitches() {
	for _, plugin := range b.goal.Plugins {
		installed := b.current.InstalledHooks(plugin.Name)
		taken := make([]bool, len(installed))
		for _, hook := range record.Switches(plugin.Name, plugin.Hooks) {
			before := hook // one that has changed goes by its place
			if at := claim(installed, taken, hook); at >= 0 {
				before = installed[at]
			}
			switch wasOff, isOff := b.current.Was.Options.IsOff(before), b.goal.Options.IsOff(hook); {
			case isOff && !wasOff:
				b.goal.Did(advice.Switch, "off %s, as in the other project.", hook.Describe())
			case wasOff && !isOff:
				b.goal.Did(advice.Switch, "on %s, as in the other project.", hook.Describe())
			}
		}
	}
}
