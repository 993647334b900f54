package check

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/hook/command"
)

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
