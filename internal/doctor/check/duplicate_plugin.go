package check

import (
	"path/filepath"
	"slices"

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
			if first.Kind == survey.LocalPlugin && plugin.Kind == survey.CachedPlugin {
				p.Report(first.Origin,
					codeShadowed.Warnf("%s also has a plugin %s, which hides this one while it is enabled",
						plugin.Channel, plugin.Name).
						WithFix("uninstall that one in Cursor, or rename this one"))
				continue
			}
			f := codeTwoChannels.Warnf("%s is also loaded from %s", plugin.Name, first.Root)
			if shareEvent(first, plugin) {
				f = codeDelivery.Warnf("%s, so its hooks fire twice", f.Message).WithState(diag.Duplicate)
			}
			if plugin.MayBeInactive {
				f.Message += " while this copy is enabled"
			}
			p.Report(plugin.Origin, f.WithFix("uninstall one of the two"))
		}
		loaded[plugin.Name] = append(loaded[plugin.Name], plugin)
	}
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

// pluginHooks finds, from the paths in a user's hook, the plugins that it points into.
type pluginHooks struct {
	os          string
	first       map[eventInFolder][]*survey.Hook // each source's first hook for the event
	longestRoot int
}

// eventInFolder is an event, and the command.PathKey of a plugin's folder.
type eventInFolder struct{ event, root string }

func indexPluginHooks(os string, hooks []*survey.Hook) pluginHooks {
	index := pluginHooks{os: os, first: map[eventInFolder][]*survey.Hook{}}
	for _, hook := range hooks {
		root := hook.Source.PluginRoot()
		if root == "" {
			continue
		}
		if hook.Source.Kind == survey.CachedPlugin {
			root = filepath.Dir(root) // any version of it
		}
		key := eventInFolder{hook.Event, command.PathKey(os, root)}
		sameSource := func(other *survey.Hook) bool { return other.Source == hook.Source }
		if !slices.ContainsFunc(index.first[key], sameSource) {
			index.first[key] = append(index.first[key], hook)
		}
		index.longestRoot = max(index.longestRoot, len(key.root))
	}
	return index
}

// pointedInto returns a hook for the same event of a plugin that a hook runs in,
// runs or is given a part of; or nil. Of a plugin's source, only running a part counts.
func (index pluginHooks) pointedInto(hook *survey.Hook) *survey.Hook {
	for _, run := range hook.Probed.Runs {
		if run.InWorkspace {
			continue
		}
		for _, script := range []string{run.Script, run.Facts.Script.Physical} {
			if others := index.containing(hook, script); len(others) > 0 {
				return others[0]
			}
		}
		for _, name := range append([]string{run.Dir}, run.Args...) {
			for _, other := range index.containing(hook, name) {
				if other.Source.Kind != survey.SourcePlugin {
					return other
				}
			}
		}
	}
	return nil
}

// containing returns the hooks, for the event of hook, of the plugins whose folder is or holds name.
func (index pluginHooks) containing(hook *survey.Hook, name string) []*survey.Hook {
	if name == "" {
		return nil
	}
	var others []*survey.Hook
	name = command.PathKey(index.os, name) + "/"
	for end := range min(len(name), index.longestRoot+1) {
		if name[end] != '/' {
			continue
		}
		root := name[:end]
		found := index.first[eventInFolder{hook.Event, root}]
		// A plugin that is developed in the home folder holds every user hook.
		if len(found) > 0 && !command.Within(index.os, root, hook.Source.Dir) {
			others = append(others, found...)
		}
	}
	return others
}
