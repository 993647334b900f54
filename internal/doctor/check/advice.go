package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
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

const seeCursorsSchema = "; `hookproof schema hooks` prints the format"

// generalFix is the advice, by code, for a warning or an error whose check knows none that fits the case better.
var generalFix = map[string]string{
	codeNotRead.ID:          "make it readable, or move it out of the way",
	codeInvalidJSON.ID:      "correct the JSON at this place",
	codeUnreadable.ID:       "put a readable JSON file in its place",
	codeWrongShape.ID:       "correct the value" + seeCursorsSchema,
	codeDelivery.ID:         "repair that file first",
	codeHooksFileMissing.ID: `add the file, or correct "hooks" in the manifest`,
	codePackageRejected.ID:  "correct the package's plugin.json",
	codeServerBroken.ID:     "correct the server's entry",
	codeCanaryUnobserved.ID: "remove that cause, and run this again",

	codeCrashes.ID:       "run the command by hand with a payload on stdin, which `hookproof events EVENT` shows",
	codeHangs.ID:         `make it finish sooner, or raise "timeout", which counts seconds`,
	codeFloods.ID:        "send long output to a file",
	codeExitTwo.ID:       "exit with 2 only to block, and otherwise with 0",
	codeReplyIgnored.ID:  "leave that out; `hookproof events EVENT` shows what an event reads",
	codeReplyValue.ID:    "reply with a value that `hookproof events EVENT` lists",
	codeReplyNoPlugin.ID: "print the absolute path of a plugin's folder",
}

// whereToEdit completes advice on a line that an installer wrote. An edit there would
// make the next update refuse, or be lost in it. Advice that restores the copy needs no more.
func whereToEdit(about survey.Origin, f diag.Finding) string {
	switch {
	case f.Fix == "" || f.Line == 0 || f.Fix == restoreLink || strings.Contains(f.Fix, "hookproof "):
	case strings.Contains(f.Fix, toSwitchOff):
	case f.Install != "":
		return "; make any edit in the plugin's source and install it again, not in this copy"
	case about.Downloaded:
		return "; an update replaces this downloaded copy, so leave edits to the plugin's author"
	}
	return ""
}
