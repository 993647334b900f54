// Package logs reads what Cursor's own logs say of a workspace's hooks.
//
// The format is undocumented, so whatever is not understood is skipped, and
// doubt never counts against a hook. Files are streamed in constant memory. No
// payload leaves the package: the caller hands in its hooks and gets back counts and times,
// and of a refusal the hook's own words.
package logs

import (
	"cmp"
	"slices"
	"time"
)

// Channel is a kind of source of hooks, as the logs name it.
type Channel string

// The channels. The logs do not tell one kind of plugin, or of Claude Code file, from another.
const (
	Enterprise Channel = "enterprise"
	Team       Channel = "team"
	Project    Channel = "project"
	User       Channel = "user"
	Plugin     Channel = "plugin"
	Claude     Channel = "claude"
)

// Source is a file or plugin whose hooks are looked for.
type Source struct {
	Channel Channel
	Dir     string    // where its commands run
	Names   []string  // for a local plugin, what the plugins log may call it
	Changed time.Time // older evidence is about another definition, and is left out
	Hooks   []Hook
}

// Hook is one entry of a Source.
type Hook struct {
	Event   string
	Command string                    // empty for a hook that leaves no trace in the logs
	Matches func(subject string) bool // nil without a matcher

	FailClosed, Imported bool      // as in host.Answer
	ScriptChanged        time.Time // older runs do not tell how long it takes
}

// TeamHook is a hook that only the logs show, since it comes from Cursor's servers.
type TeamHook struct {
	Event, Command string
	Tally
}

// Query says which logs to read, and what to look for.
type Query struct {
	Places    []Place
	Workspace string // empty to accept every window
	Sources   []Source
	Now       time.Time // its zone is that of stamps which name none
}

// Place is a folder of launches, one launch, or one log file.
type Place struct {
	Path  string
	Whole bool // read every byte of its newest launches, and not only a recent part
}

// Report is what the logs showed.
type Report struct {
	Read       int      // hooks logs of this workspace
	Unnamed    int      // those of them that name no workspace, and so say nothing of a project's hooks
	Elsewhere  []string // some of the other workspaces that have logs
	Partial    bool     // older parts were left unread
	Unreadable []error

	Files   map[Channel]Load // the last word on each hooks file
	Plugins map[string]Load  // and on each local plugin
	Tallies [][]Tally        // by source and hook, as in the query
	Team    []TeamHook

	Requested map[string]time.Time // when each event was last requested

	Version string // of the newest payload
	Remote  bool
}

// LoadState is what became of a file or plugin.
type LoadState int

// The states of a Load.
const (
	Loaded LoadState = iota + 1
	Rejected
	Unparsed // "Failed to parse" with no reason, which Cursor also says of a project without a file
	Absent
)

// Load is one attempt by Cursor to load a file or plugin.
type Load struct {
	State  LoadState
	At     time.Time
	Reason string // of a rejection
}

// The bounds of a default run.
const (
	maxLaunches = 5        // with logs of this workspace
	fileBudget  = 8 << 20  // bytes from the end of one file
	totalBudget = 24 << 20 // and of all files
)

// Read answers a query. Logs that are absent or cannot be read give an empty report.
func Read(query Query) Report {
	r := &reading{Query: query, budget: totalBudget, paths: paths{}}
	r.report.Files, r.report.Plugins = map[Channel]Load{}, map[string]Load{}
	r.report.Requested = map[string]time.Time{}
	for _, source := range query.Sources {
		r.report.Tallies = append(r.report.Tallies, make([]Tally, len(source.Hooks)))
	}
	hooksLogs, pluginsLogs := r.find()
	loads := r.readPlugins(pluginsLogs)
	slices.SortStableFunc(hooksLogs, func(a, b logFile) int {
		return cmp.Or(cmp.Compare(b.launch, a.launch), b.written.Compare(a.written))
	})
	for _, file := range hooksLogs {
		r.readWindow(file, loads)
	}
	return r.report
}

// reading is the state of one Read.
type reading struct {
	Query
	report    Report
	budget    int64
	paths     paths
	versionAt time.Time
}

// NotBefore reports whether a log's stamp is as new as a change, at the stamp's own precision.
func NotBefore(stamp, change time.Time) bool {
	precision := time.Millisecond
	if stamp.Nanosecond() == 0 {
		precision = time.Second
	}
	return !stamp.IsZero() && !stamp.Before(change.Truncate(precision))
}

// keepNewest files a load under key, unless a later one is there.
func keepNewest[K comparable](loads map[K]Load, key K, load Load) {
	if !load.At.Before(loads[key].At) {
		loads[key] = load
	}
}
