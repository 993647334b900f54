package logs

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/host/cursor"
)

// stillRunning is how long a hook that was started may go unreported before that counts against it.
const stillRunning = 2 * time.Minute

// window follows one hooks log, which is the life of one window.
type window struct {
	*reading
	log     logFile
	foreign bool      // it turned out to be another workspace's
	readAll time.Time // in a log that was cut, the time from which nothing was left out

	watches map[string][]*watch // by event
	team    map[string]*watch   // likewise
	steps   map[string]*step
	event   string // the last one requested
	starts  []start
	loaded  []loadedSince // by source

	files     map[Channel]Load
	version   string
	versionAt time.Time
	remote    bool
}

type loadedSince struct {
	yes   bool
	at    time.Time
	steps []string // nil for all
}

// step is the progress of one event.
type step struct {
	serial      int // counts its requests
	at          time.Time
	pendingRuns int // runs announced since the last request and not yet seen
}

// watch is one hook's evidence in one window.
type watch struct {
	Hook
	Tally
	source, index int
	occasion      int       // the serial of the request that it last missed
	before        time.Time // LastMissed before that one
	mayHaveRun    bool      // a run may have been its own
	usualReply    string    // the last that let its action go on; most replies are the same, and need no judging
}

// readWindow adds the evidence of one hooks log to the report.
func (r *reading) readWindow(log logFile, plugins []pluginLoads) {
	file, part, cut := r.open(log, min(fileBudget, r.budget))
	if file == nil {
		return
	}
	defer file.Close()
	r.budget = max(r.budget-part.Size(), 0)
	r.report.Partial = r.report.Partial || cut

	w := r.newWindow(log, plugins)
	written := log.written
	if cut && !log.undated {
		written = time.Time{} // its recent part may begin within a long payload
	}
	err := parse(part, written, r.Now.Location(), cut, func(rec *record) bool {
		if w.readAll.IsZero() {
			w.readAll = rec.at
		}
		w.take(rec)
		return !w.foreign
	})
	if r.failed(err); err == nil && !w.foreign {
		w.merge(cut)
	}
}

func (r *reading) newWindow(log logFile, plugins []pluginLoads) *window {
	w := &window{
		reading: r, log: log, watches: map[string][]*watch{}, steps: map[string]*step{},
		loaded: make([]loadedSince, len(r.Sources)), files: map[Channel]Load{}, team: map[string]*watch{},
	}
	for _, name := range cursor.Host.EventNames() {
		w.steps[name] = &step{}
	}
	for s, source := range r.Sources {
		for i, hook := range source.Hooks {
			if hook.Command != "" {
				w.watches[hook.Event] = append(w.watches[hook.Event], &watch{Hook: hook, source: s, index: i})
			}
		}
	}
	for _, loads := range plugins {
		for source, at := range loads.since {
			if loads.scope == "" || tree.Within(loads.scope, log.path) {
				w.sawLoaded(source, at)
			}
		}
	}
	return w
}

func (w *window) sawLoaded(source int, at time.Time) {
	if state := &w.loaded[source]; !state.yes || at.Before(state.at) {
		*state = loadedSince{yes: true, at: at}
	}
}

func (w *window) take(rec *record) {
	if len(rec.roots) > 0 {
		w.remote = w.remote || strings.HasPrefix(rec.roots[0], remoteScheme)
		w.log.named = w.log.named || slices.ContainsFunc(rec.roots, w.isWorkspace)
		// The folders of a multi-root workspace come one to a line, but a payload lists them all.
		w.foreign = !w.log.named && w.Workspace != "" && rec.kind == ran
	}
	switch step := w.steps[cmp.Or(rec.event, w.event)]; {
	case rec.kind == fileLoad && rec.channel != "":
		w.takeLoad(rec)
	case rec.kind == executing, rec.kind == directory:
		w.takeStart(rec)
	case rec.kind == dropped:
		for _, hook := range w.watches[rec.event] {
			if w.Sources[hook.source].Channel == Claude && sameCommand(hook.Command, rec.text) {
				hook.mayHaveRun = true // its twin runs in its stead
			}
		}
	case step == nil:
		w.event = ""
	case rec.kind == requested:
		w.event, step.serial, step.at, step.pendingRuns = rec.event, step.serial+1, rec.at, 0
		w.takeRequest(rec, step)
	case rec.kind == found:
		w.event, step.pendingRuns = rec.event, rec.count
	case rec.kind == skipped:
		for _, hook := range w.watches[w.event] {
			hook.undoMiss(step)
		}
	case rec.kind == ran:
		rec.event, step.pendingRuns = cmp.Or(rec.event, w.event), step.pendingRuns-1
		w.takeRun(rec, step)
	}
}

func (w *window) takeLoad(rec *record) {
	load := rec.load
	load.At = rec.at
	// "Failed to parse" follows the line that gives the reason.
	last := w.files[rec.channel]
	if load.State != Unparsed || last.State != Rejected || rec.at.Sub(last.At) > time.Second {
		w.files[rec.channel] = load
	}
	for i, source := range w.Sources {
		if source.Channel == rec.channel && source.Channel != Plugin && source.Channel != Claude {
			if rec.undated {
				w.forget(i)
			}
			w.loaded[i] = loadedSince{
				yes: load.State == Loaded && NotBefore(rec.at, source.Changed), at: rec.at,
				steps: append([]string{}, rec.steps...),
			}
		}
	}
}

// forget drops the evidence on a source's hooks. Without stamps, a reload is the only sign that their file changed.
func (w *window) forget(source int) {
	for _, hooks := range w.watches {
		for _, hook := range hooks {
			if hook.source == source {
				hook.Tally, hook.mayHaveRun = Tally{}, false
			}
		}
	}
}

func (w *window) takeRequest(rec *record, step *step) {
	for _, hook := range w.watches[rec.event] {
		if NotBefore(rec.at, w.Sources[hook.source].Changed) {
			hook.Requests++
			if hook.Matches == nil {
				w.hadOccasion(hook, step)
			}
		}
	}
}

// hadOccasion notes that the step's last request was one for the hook, if that was loaded by then.
func (w *window) hadOccasion(hook *watch, step *step) {
	if hook.occasion != step.serial && w.isLoaded(hook) && NotBefore(step.at, w.loaded[hook.source].at) &&
		NotBefore(step.at, w.Sources[hook.source].Changed) {
		hook.occasion, hook.before, hook.LastMissed = step.serial, hook.LastMissed, step.at
		hook.Missed++
	}
}

func (w *window) isLoaded(hook *watch) bool {
	state := w.loaded[hook.source]
	return state.yes && (state.steps == nil || slices.Contains(state.steps, hook.Event))
}

// undoMiss takes back the occasion of the step's last request.
func (hook *watch) undoMiss(step *step) {
	if hook.Missed > 0 && hook.occasion == step.serial {
		hook.Missed, hook.LastMissed, hook.occasion = hook.Missed-1, hook.before, 0
	}
}

// merge adds the window's evidence to the report.
func (w *window) merge(cut bool) {
	report := &w.report
	report.Read++
	if !w.log.named && w.Workspace != "" {
		report.Unnamed++
	}
	report.Remote = report.Remote || w.remote && report.Read == 1
	if w.version != "" && !w.versionAt.Before(w.reading.versionAt) {
		report.Version, w.reading.versionAt = w.version, w.versionAt
	}
	for channel, load := range w.files {
		if channel != Project || w.log.named {
			keepNewest(report.Files, channel, load)
		}
	}
	for event, step := range w.steps {
		if step.at.After(report.Requested[event]) {
			report.Requested[event] = step.at
		}
	}
	for event, hooks := range w.watches {
		for _, hook := range hooks {
			source := w.Sources[hook.source]
			if !w.log.named && source.Channel == Project {
				continue
			}
			if step := w.steps[event]; step != nil && step.pendingRuns > 0 && w.Now.Sub(step.at).Abs() < stillRunning {
				hook.undoMiss(step)
			}
			hook.Loaded = w.isLoaded(hook)
			hook.Unread = cut && (w.readAll.IsZero() || NotBefore(w.readAll, source.Changed))
			if hook.Runs > 0 || hook.mayHaveRun || hook.Unread {
				hook.Missed, hook.LastMissed = 0, time.Time{}
			}
			report.Tallies[hook.source][hook.index].add(hook)
		}
	}
	for _, event := range slices.Sorted(maps.Keys(w.team)) {
		hook := w.team[event]
		i := slices.IndexFunc(report.Team, func(t TeamHook) bool {
			return t.Event == hook.Event && t.Command == hook.Command
		})
		if i < 0 {
			i, report.Team = len(report.Team), append(report.Team, TeamHook{Event: hook.Event, Command: hook.Command})
		}
		report.Team[i].add(hook)
	}
}
