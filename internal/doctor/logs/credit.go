package logs

import (
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// start is what the log said of a hook before its command ended. Hooks may
// overlap, so several can be open; some never end.
type start struct {
	channel Channel
	dir     string
}

const maxStarts = 64

func (w *window) takeStart(rec *record) {
	if rec.kind == directory {
		if i := slices.IndexFunc(w.starts, func(s start) bool { return s.dir == "" }); i >= 0 {
			w.starts[i].dir = rec.text
			// Project hooks run from their workspace's root, which names it as well as a payload does.
			w.log.named = w.log.named || w.starts[i].channel == Project && w.isWorkspace(rec.text)
			return
		}
	}
	if len(w.starts) == maxStarts {
		w.starts = slices.Delete(w.starts, 0, 1)
	}
	w.starts = append(w.starts, start{rec.channel, rec.text})
}

// takeRun learns what a run's payload shows, and credits the run to its hook.
func (w *window) takeRun(rec *record, step *step) {
	if version := rec.input.first("cursor_version"); cursor.IsVersion(version) {
		w.version, w.versionAt = version, rec.at
	}
	if rec.event == cursor.WorkspaceOpen && rec.exit == 0 {
		for i, source := range w.Sources {
			isRoot := func(dir string) bool { return w.paths.same(dir, source.Dir) }
			if slices.ContainsFunc(rec.output.values["pluginPaths"], isRoot) && source.Channel == Plugin &&
				NotBefore(rec.at, source.Changed) {
				w.sawLoaded(i, rec.at)
			}
		}
	}
	subject, known := subjectOf(rec)
	var candidates []*watch
	for _, hook := range w.watches[rec.event] {
		if known && hook.Matches != nil && hook.Runs == 0 && hook.occasion != step.serial && hook.Matches(subject) {
			w.hadOccasion(hook, step)
		}
		if sameCommand(hook.Command, rec.text) {
			candidates = append(candidates, hook)
		}
	}
	owners, channel := w.owners(candidates)
	if channel == Team {
		w.takeTeamRun(rec)
	}
	if len(owners) > 1 && known {
		owners = lists.Filter(owners, func(hook *watch) bool { return hook.Matches == nil || hook.Matches(subject) })
	}
	if len(candidates) == 0 {
		// Cursor may have logged a command within one of its own.
		for _, hook := range w.watches[rec.event] {
			hook.mayHaveRun = hook.mayHaveRun || strings.Contains(rec.text, hook.Command)
		}
	}
	ambiguous := slices.ContainsFunc(owners, func(hook *watch) bool {
		return hook.source != owners[0].source || len(owners) > 1 && !known && hook.Matches != nil
	})
	for _, hook := range owners {
		switch {
		case !NotBefore(rec.at, w.Sources[hook.source].Changed):
		case ambiguous:
			hook.mayHaveRun = true
		default:
			hook.count(rec)
			if !w.loaded[hook.source].yes {
				w.sawLoaded(hook.source, rec.at)
			}
		}
	}
}

// takeTeamRun credits a run to the team's hook of its event, of which there is one at a time.
func (w *window) takeTeamRun(rec *record) {
	if hook := w.team[rec.event]; hook == nil || hook.Command != rec.text {
		w.team[rec.event] = &watch{Hook: Hook{Event: rec.event, Command: rec.text}}
	}
	w.team[rec.event].count(rec)
}

// owners narrows the hooks with a run's command to those that an open start
// describes, closes that start and returns its channel. Many plugins say ./scripts/hook.sh.
func (w *window) owners(candidates []*watch) ([]*watch, Channel) {
	if len(w.starts) == 0 {
		return candidates, ""
	}
	for i, begun := range slices.Backward(w.starts) {
		fitting := lists.Filter(candidates, func(hook *watch) bool { return w.fits(begun, w.Sources[hook.source]) })
		if len(fitting) > 0 {
			w.starts = slices.Delete(w.starts, i, i+1)
			return fitting, begun.channel
		}
	}
	// The run is that of a hook we were not asked about. Close a start that could be no known hook's.
	for i, begun := range slices.Backward(w.starts) {
		fits := func(source Source) bool { return w.fits(begun, source) }
		if len(w.starts) == 1 || !slices.ContainsFunc(w.Sources, fits) {
			w.starts = slices.Delete(w.starts, i, i+1)
			return nil, begun.channel
		}
	}
	return nil, ""
}

func (w *window) fits(begun start, source Source) bool {
	switch {
	case begun.channel != "" && begun.channel != source.Channel:
		return false
	case begun.dir == "", w.paths.same(begun.dir, source.Dir):
		return true
	case source.Channel == Plugin:
		event, _ := cursor.Host.Event(w.event)
		return w.isWorkspace(begun.dir) && (begun.channel == Plugin || event.InWorkspace)
	}
	return begun.channel != "" // these channels have one file each, wherever the log's machine keeps it
}

// subjectOf returns what Cursor tested matchers against for a run, if its payload tells.
func subjectOf(rec *record) (subject string, known bool) {
	event, _ := cursor.Host.Event(rec.event)
	subject = rec.input.first(event.MatchedField())
	if event.Subject == host.SubjectFixed && rec.input.started {
		subject = event.Word
	}
	return subject, subject != ""
}

// sameCommand reports whether a logged command is the written one, in which
// Cursor may have replaced its own variables, such as ${CURSOR_PLUGIN_ROOT}.
func sameCommand(written, logged string) bool {
	written, logged = strings.TrimSpace(written), strings.TrimSpace(logged)
	if written == logged {
		return true
	}
	parts := splitAtVariables(written)
	logged, ok := strings.CutPrefix(logged, parts[0])
	if !ok || len(parts) == 1 {
		return false
	}
	for _, part := range parts[1 : len(parts)-1] {
		if _, logged, ok = strings.Cut(logged, part); !ok {
			return false
		}
	}
	return strings.HasSuffix(logged, parts[len(parts)-1])
}

func splitAtVariables(command string) []string {
	if strings.Contains(command, "$") {
		for _, variable := range cursor.Host.Variables {
			command = strings.ReplaceAll(command, "${"+variable.Name+"}", "\x00")
			command = strings.ReplaceAll(command, "$"+variable.Name, "\x00")
		}
	}
	return strings.Split(command, "\x00")
}
