package check

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/hook/command"
)

var (
	codeShadowed = define(diag.Code{ID: "HP320", Name: "plugin-shadowed",
		Summary: "A marketplace plugin has the name of a local one, and hides it while enabled.",
		Explanation: "Edits to the local plugin then have no effect. Which marketplace plugins are enabled is kept " +
			"on Cursor's servers, so this cannot be told from disk. Uninstall the marketplace one in Cursor, or " +
			"rename the local one."})
	codeTwoChannels = define(diag.Code{ID: "HP321", Name: "plugin-loaded-twice",
		Summary: "One plugin reaches Cursor through two channels.",
		Explanation: "Its rules and skills may be loaded twice, perhaps in two versions. If both copies have hooks " +
			"for one event, the finding is AB7323 `duplicate` instead. Keep one."})
)

func checkChannels(p *Pass) {
	loaded := map[string][]*survey.Plugin{}
	for _, plugin := range p.Plugins {
		if plugin.Kind == survey.SourcePlugin || plugin.NotLoaded != "" {
			continue
		}
		for _, first := range loaded[plugin.Name] {
			switch {
			case first.Kind == survey.LocalPlugin && plugin.Kind == survey.CachedPlugin:
				p.Report(first.Origin,
					codeShadowed.Warnf("%s also has a plugin %s, which hides this one while it is enabled",
						plugin.Channel, plugin.Name).
						WithFix("uninstall that one in Cursor, or rename this one"))
			case shareEvent(first, plugin):
				p.Report(plugin.Origin, codeDelivery.Warnf("%s is also loaded from %s, so its hooks fire twice%s",
					plugin.Name, first.Root, ifEnabled(plugin)).
					WithState(diag.Duplicate).WithFix("uninstall one of the two"))
			default:
				p.Report(plugin.Origin,
					codeTwoChannels.Warnf("%s is also loaded from %s%s", plugin.Name, first.Root, ifEnabled(plugin)).
						WithFix("uninstall one of the two"))
			}
		}
		loaded[plugin.Name] = append(loaded[plugin.Name], plugin)
	}
}

func ifEnabled(plugin *survey.Plugin) string {
	if plugin.MayBeInactive {
		return " while this copy is enabled"
	}
	return ""
}

func shareEvent(a, b *survey.Plugin) bool {
	events := func(plugin *survey.Plugin) (names []string) {
		for _, source := range plugin.Sources {
			for _, hook := range source.Hooks {
				if hook.Event != "" && source.NotLoaded == "" {
					names = append(names, hook.Event)
				}
			}
		}
		return names
	}
	others := events(b)
	return slices.ContainsFunc(events(a), func(name string) bool { return slices.Contains(others, name) })
}

// pluginHook is the first hook that a source of a plugin has for an event.
type pluginHook struct {
	*survey.Hook
	root string // the command.PathKey of the plugin's folder
}

// pluginHooks picks those out of some hooks, by event. A plugin comes before one that lies within it.
func (p *Pass) pluginHooks(hooks []*survey.Hook) map[string][]pluginHook {
	byEvent := map[string][]pluginHook{}
	for _, hook := range hooks {
		root, listed := hook.Source.PluginRoot(), byEvent[hook.Event]
		if root == "" || len(listed) > 0 && listed[len(listed)-1].Source == hook.Source {
			continue
		}
		if hook.Source.Kind == survey.CachedPlugin {
			root = filepath.Dir(root) // any version of it
		}
		byEvent[hook.Event] = append(listed, pluginHook{hook, command.PathKey(p.TargetOS(), root)})
	}
	for _, listed := range byEvent {
		slices.SortStableFunc(listed, func(a, b pluginHook) int { return len(a.root) - len(b.root) })
	}
	return byEvent
}

// pointedInto returns the hook of a plugin that a user's hook runs in, runs or is given a part of; or nil.
// Of a plugin's source, only running a part counts.
func (p *Pass) pointedInto(hook *survey.Hook, plugins []pluginHook) *survey.Hook {
	for i, run := range hook.Probed.Runs {
		if run.InWorkspace {
			continue
		}
		scripts := []string{run.Script, hook.Probed.Facts[i].Script.Physical}
		for at, name := range slices.Concat(scripts, []string{run.Dir}, run.Args) {
			key := command.PathKey(p.TargetOS(), name)
			for _, other := range plugins {
				rest, below := strings.CutPrefix(key, other.root)
				holds := name != "" && below && (rest == "" || rest[0] == '/')
				counts := at < len(scripts) || other.Source.Kind != survey.SourcePlugin
				// A plugin that is developed in the home folder holds every user hook.
				if holds && counts && !command.Within(p.TargetOS(), other.root, hook.Source.Dir) {
					return other.Hook
				}
			}
		}
	}
	return nil
}
