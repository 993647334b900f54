package check

import (
	"cmp"
	"slices"

	"github.com/hookproof/hookproof/internal/doctor/canary"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/record"
)

// moveAdvice says how to get a plugin's hooks past a build that does not deliver them.
func (p *Pass) moveAdvice(source *survey.Source) string {
	install := p.InstallAt(source.Install)
	switch {
	case install == nil:
		return "move the plugin's hooks into your own file: " + p.moveCommand(canary.Local, record.HooksUser) +
			" does that for plugins that hookproof installed, so replace this copy with " +
			p.Commands.ProfileFlags().Command("install SOURCE --hooks user")
	case source.Kind == survey.InstalledPlugin:
		return "move the plugin's hooks into the project's file: " + install.Flags.Command("repair --hooks project")
	}
	return "move the plugin's hooks into your own file: " + install.Flags.Command("repair --hooks user")
}

// moveCommand returns the command that sets where the hooks of all plugins of a channel are declared.
func (p *Pass) moveCommand(channel canary.Channel, to string) string {
	if channel == canary.Opened {
		return p.Commands.InProject().Command("repair --hooks", to)
	}
	return p.Commands.InProfile(string(record.LocalMode)).Command("repair --hooks", to)
}

// doctorCommand returns the command that examines the same project and profile, with other flags.
func (p *Pass) doctorCommand(flags ...string) string {
	return p.Commands.Doctor().Command(append([]string{"doctor"}, flags...)...)
}

const toSwitchOff = "to switch it off, "

// switchOff says how to stop a hook from running, which depends on who put it there. Nil stands for a team's hook.
func (p *Pass) switchOff(hook *survey.Hook) string {
	if hook == nil {
		return "ask an admin of your team, who sets it in Cursor's dashboard"
	}
	source := hook.Source
	install := p.InstallAt(cmp.Or(hook.Install, source.Install))
	switch {
	case install != nil && (hook.MovedFrom != "" || source.Plugin != nil):
		return "run " + install.Flags.Command("disable", switchOf(hook, install).String())
	case source.Remedy != "":
		return source.Remedy
	case source.Kind == survey.CachedPlugin:
		return "disable the plugin in Cursor, under Customize → Plugins"
	case source.Kind == survey.Enterprise:
		return "ask whoever manages this machine to remove the entry"
	case source.Kind.IsPlugin():
		return "remove this entry and reload the window"
	case source.Kind.IsClaude():
		return "remove this entry, which Claude Code then loses too"
	}
	return "remove this entry"
}

// switchOf names a hook of an install as `disable` takes it. The hooks that are off already keep their numbers.
func switchOf(hook *survey.Hook, install *survey.Install) record.Disabled {
	name := record.Disabled{Plugin: hook.MovedFrom, Event: hook.Event}
	if plugin := hook.Source.Plugin; plugin != nil {
		name.Plugin = plugin.Name
	}
	for _, other := range hook.Source.Hooks[:slices.Index(hook.Source.Hooks, hook)+1] {
		if other.Event == hook.Event && other.MovedFrom == hook.MovedFrom && other.Owner == hook.Owner {
			name.Number++
			for install.Recorded().IsOff(name) && name.Number <= len(hook.Source.Hooks)+len(install.Disabled) {
				name.Number++
			}
		}
	}
	return name
}
