package check

import (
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

// restartFirst opens the advice on a local plugin whose hooks do not arrive, which a reload may not cure.
func restartFirst(local bool) string {
	if local {
		return "if the plugin is new, quit Cursor and start it again; else "
	}
	return ""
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
