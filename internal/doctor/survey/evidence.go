package survey

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/doctor/canary"
	"github.com/hookproof/hookproof/internal/doctor/logs"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/host/matcher"
)

// Evidence is what was observed of Cursor itself.
type Evidence struct {
	Sought bool        // logs were looked for
	Logs   logs.Report // without what it says of files and plugins that have changed since
	Hooks  map[*Hook]logs.Tally
	Builds []logs.Sighting

	Canaries []canary.Trace
}

// Channel returns the name that Cursor's logs have for the kind, or "" if the editor does not load it.
func (k Kind) Channel() logs.Channel {
	return [...]logs.Channel{
		Enterprise: logs.Enterprise, Project: logs.Project, User: logs.User,
		InstalledPlugin: logs.Plugin, LocalPlugin: logs.Plugin, CachedPlugin: logs.Plugin,
		ClaudeProject: logs.Claude, ClaudeUser: logs.Claude, ClaudePlugin: logs.Plugin,
	}[k]
}

// observe adds Cursor's logs and builds to Evidence, once the sources are read.
func (s *Survey) observe() {
	if s.Omit.Evidence || s.ProjectOnly && s.Logs == "" {
		return
	}
	machine := logs.Machine(s.places())
	if s.ProjectOnly {
		machine.Home = ""
	}
	s.Evidence.Sought = true
	places := machine.Places(s.Logs)
	if slices.ContainsFunc(places, func(p logs.Place) bool { return !modified(p.Path).IsZero() }) {
		s.readLogs(places)
	}
	s.Evidence.Builds = machine.Builds(s.Evidence.Logs)
}

func (s *Survey) readLogs(places []logs.Place) {
	query := logs.Query{Places: places, Workspace: s.Project, Now: s.Now}
	var asked []*Source
	for _, source := range s.Sources {
		if source.Kind.Channel() != "" {
			asked, query.Sources = append(asked, source), append(query.Sources, inQuery(source))
		}
	}
	report := logs.Read(query)
	s.Evidence.Hooks = map[*Hook]logs.Tally{}
	for i, source := range asked {
		if load := report.Files[source.Kind.Channel()]; !logs.NotBefore(load.At, query.Sources[i].Changed) {
			delete(report.Files, source.Kind.Channel())
		}
		for j, hook := range source.Hooks {
			s.Evidence.Hooks[hook] = report.Tallies[i][j]
		}
	}
	for name, load := range report.Plugins {
		if load.State != logs.Rejected || s.ProjectOnly || !filepath.IsLocal(name) {
			continue
		}
		info, err := os.Lstat(filepath.Join(s.Profile, cursor.LocalPlugins, name))
		if err == nil && !logs.NotBefore(load.At, info.ModTime()) {
			delete(report.Plugins, name)
		}
	}
	s.Evidence.Logs = report
}

func inQuery(source *Source) logs.Source {
	asked := logs.Source{Channel: source.Kind.Channel(), Dir: source.Dir, Changed: modified(source.File)}
	if source.Doc != nil {
		asked.Changed = modified(source.Doc.Path)
	}
	if plugin := source.Plugin; plugin != nil {
		if source.Kind == LocalPlugin {
			asked.Names = []string{filepath.Base(plugin.Root), plugin.Name}
		}
		// An install keeps the times of its source's files; only its folders are new.
		if source.Install != "" {
			installed := modified(filepath.Join(plugin.Root, path.Dir(layout.Manifest)))
			if installed.After(asked.Changed) {
				asked.Changed = installed
			}
		}
	}
	for _, hook := range source.Hooks {
		entry := logs.Hook{
			Event: hook.Event, Command: hook.Command, Matches: matchesOf(hook.Matcher),
			FailClosed: hook.FailClosed, Imported: hook.Claude,
		}
		for _, run := range hook.Probed.Runs {
			if changed := modified(run.Script); changed.After(entry.ScriptChanged) {
				entry.ScriptChanged = changed
			}
		}
		asked.Hooks = append(asked.Hooks, entry)
	}
	return asked
}

// matchesOf returns a test that is true only for a certain match, or nil if the pattern takes everything.
func matchesOf(pattern string) func(string) bool {
	if matcher.All(pattern) {
		return nil
	}
	compile := sync.OnceValues(func() (*matcher.Matcher, error) {
		return matcher.Compile(cursor.Host.Matchers, pattern)
	})
	return func(subject string) bool {
		compiled, err := compile()
		if err != nil {
			return false
		}
		found, _ := compiled.Test(subject)
		return found
	}
}

// modified returns a file's time, or the zero time if it has none.
func modified(name string) time.Time {
	info, err := os.Stat(name)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
