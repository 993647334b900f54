package record

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/hook/hookfile"
	"github.com/hookproof/hookproof/internal/plugin/inventory"
	"github.com/hookproof/hookproof/internal/text/secret"
)

// Disabled names hooks that the user has switched off: all of a plugin, those of one event, or one hook.
type Disabled struct {
	Plugin string `json:"plugin"`
	Event  string `json:"event,omitempty"`
	// Number is the hook's place among those of its event, from 1. It is 0 while the plugin lacks the hook.
	Number int `json:"number,omitempty"`
	// Hook is the hook's Fingerprint, by which it is found again after an update.
	Hook    string `json:"hook,omitempty"`
	Command string `json:"command,omitempty"` // for the reader only; secrets are masked
}

// String spells the hooks as disable and enable take them.
func (d Disabled) String() string {
	switch {
	case d.Event == "":
		return d.Plugin
	case d.Number == 0:
		return d.Plugin + ":" + d.Event
	}
	return fmt.Sprintf("%s:%s:%d", d.Plugin, d.Event, d.Number)
}

// Describe says in words what is switched off.
func (d Disabled) Describe() string {
	switch {
	case d.Event == "":
		return "every hook of " + d.Plugin
	case d.Hook == "":
		return "every " + d.Event + " hook of " + d.Plugin
	case d.Number == 0:
		return "a " + d.Event + " hook that " + d.Plugin + " no longer has (" + d.Command + ")"
	}
	return d.String() + " (" + d.Command + ")"
}

// Covers reports whether all that other names is among these hooks.
func (d Disabled) Covers(other Disabled) bool {
	single := d.Number > 0 || d.Hook != ""
	return d.Plugin == other.Plugin && (d.Event == "" || d.Event == other.Event) &&
		(!single || (d.Number == other.Number && d.Number > 0))
}

// Switches returns, for each of a plugin's hooks, the record that would switch off that hook alone.
func Switches(plugin string, hooks []hookfile.Hook) []Disabled {
	switches, counts := make([]Disabled, len(hooks)), map[string]int{}
	for at, hook := range hooks {
		event := cmp.Or(hook.Event, hook.Key.Text)
		counts[event]++
		text := hook.Command + hook.Node.Get("prompt").Str()
		switches[at] = Disabled{
			Plugin: plugin, Event: event, Number: counts[event], Hook: fingerprint(hook), Command: secret.Mask(text),
		}
	}
	return switches
}

// fingerprint is a stored format. It changes with what a hook runs and when, and not with its timeout.
func fingerprint(hook hookfile.Hook) string {
	var text string
	for _, name := range []string{"matcher", "if", "command", "args", "prompt"} {
		if field := hook.Field(name); field != nil {
			text += jsondoc.Quote(name) + field.Canonical()
		}
	}
	return tree.Sum([]byte(text))[:16]
}

// IsOff reports whether the options switch off a hook, which is one of Switches.
func (o Options) IsOff(hook Disabled) bool {
	return slices.ContainsFunc(o.Disabled, func(d Disabled) bool { return d.Covers(hook) })
}

// DisabledHooks reads the installed plugins, and lists one by one the hooks that are switched off.
func (i *Install) DisabledHooks() []Disabled {
	var off []Disabled
	for _, plugin := range i.Plugins() {
		if slices.ContainsFunc(i.Receipt.Options.Disabled, Disabled{Plugin: plugin.Name}.Covers) {
			off = append(off, i.InstalledHooks(plugin.Name)...)
		}
	}
	return slices.DeleteFunc(off, func(hook Disabled) bool { return !i.Receipt.Options.IsOff(hook) })
}

// InstalledHooks returns the Switches of a plugin's installed copy, or none if that cannot be read.
func (i *Install) InstalledHooks(plugin string) []Disabled {
	installed, _ := inventory.ReadOriginal(i.PluginRoot(plugin))
	if installed == nil {
		return nil
	}
	return Switches(plugin, installed.Hooks())
}
