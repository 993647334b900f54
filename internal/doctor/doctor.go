// Package doctor examines a project and a profile: it takes the survey, tries the hooks if asked to,
// and has the checks judge the result. The doctor command and the installer's gate both call Run,
// so they cannot disagree. Only Fix and Options.Live write, and only Options.Replay runs hooks.
package doctor

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/doctor/check"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/text/advice"
)

// Options say what to examine and how to judge it.
type Options struct {
	survey.Options
	// Hosts are those that RunOnHosts and Fix serve, each in place of Host.
	Hosts []*host.Host
	// Systems, if set, are judged together in place of OS. That excludes Trace, Replay and Live.
	Systems []string
	Ignore  []string // codes or their names
	// Skip, if set, leaves out single findings as Ignore does whole codes.
	Skip    func(diag.Finding) bool
	Strict  bool   // a warning, too, makes the report not OK
	Version string // hookproof's own, for the report

	// Trace, if set, is an event whose hooks the report lists. A replay runs those, and the guards of its action.
	Trace string
	// Match is the tool, command line or file that the traced or replayed event is about.
	Match  string
	Replay *Replay // nil to run no hook
	Live   *Live   // nil to plant no canary
}

// Run examines a project and a profile. What is wrong with them is in the report, and is no error.
func Run(ctx context.Context, options Options) (diag.Report, error) {
	report, _, err := run(ctx, options)
	return report, err
}

func run(ctx context.Context, options Options) (diag.Report, *survey.Survey, error) {
	var tried check.Experiments
	var err error
	if options.Live != nil {
		if tried.Live, err = watch(ctx, options); err != nil {
			return diag.Report{}, nil, err
		}
		options.Now = options.Live.Now() // Cursor has written its logs meanwhile
	}
	var surveys []*survey.Survey
	for _, system := range options.systems() {
		where := options.Options
		where.OS = system
		surveys = append(surveys, survey.Take(ctx, where))
	}
	s := surveys[0]
	if err := ctx.Err(); err != nil {
		return diag.Report{}, nil, err
	}
	if options.Replay != nil {
		if tried.Replay, err = replayHooks(ctx, s, options); err != nil {
			return diag.Report{}, nil, err
		}
		s.InspectWrappers()
	}
	var findings []diag.Finding
	if len(options.Systems) > 0 {
		findings = check.RunOnSystems(surveys, options.ignores)
	} else {
		findings = check.Run(s, tried, options.ignores)
	}
	report := diag.NewReport(findings, options.Strict)
	err = keepProvenEdits(ctx, options, report.Findings, surveys...)
	if event, known := options.Event(options.Trace); known && err == nil {
		report.Trace = new(check.Trace(s, report.Findings, event, options.Match))
	}
	report.Host, report.Answer = s.Host.ID, check.Answer(tried, report.Trace)
	report.Hooks, report.Versions = check.Hooks(s), check.Versions(s, tried, options.Version)
	return report, s, err
}

// CheckTrace refuses an event to trace that the host does not have.
func (o Options) CheckTrace() error {
	event, known := o.Event(o.Trace)
	if known || o.Trace == "" {
		return nil
	}
	return advice.Usagef("--trace: %s has no event %q; the nearest is %s",
		event.Host, o.Trace, event.Host.NearestEvent(o.Trace))
}

// on returns the options for one of Hosts.
func (o Options) on(h *host.Host) Options {
	o.Options = o.For(h)
	return o
}

// systems returns the values of OS to take a survey for.
func (o Options) systems() []string {
	if len(o.Systems) == 0 {
		return []string{o.OS}
	}
	return o.Systems
}

// ignores reports whether Ignore or Skip leaves a finding out.
func (o Options) ignores(f diag.Finding) bool {
	return slices.ContainsFunc(o.Ignore, diag.Code{ID: f.Code, Name: f.Name}.Is) || o.Skip != nil && o.Skip(f)
}

// Codes returns every code that hookproof can report.
func Codes() diag.Registry { return check.Codes() }

// LookupCode finds a code by its ID or its name.
func LookupCode(key string) (diag.Code, error) {
	code, ok := Codes().Lookup(key)
	if !ok {
		return code, fmt.Errorf("no finding has the code or name %q; each finding shows its code, such as HP201", key)
	}
	return code, nil
}

// CodeIDs turns the values of a flag such as --ignore into IDs, and refuses one that names no code.
func CodeIDs(flag string, keys []string) (ids []string, err error) {
	for _, key := range keys {
		code, err := LookupCode(key)
		if err != nil {
			return nil, advice.Usagef("%s: %v", flag, err)
		}
		ids = append(ids, code.ID)
	}
	return ids, nil
}

// FindProject returns the nearest folder at or above dir that holds .cursor or
// .git; failing that, dir itself if it is a plugin's source or has another host's folder; and otherwise "".
// The home directory is never a project: its .cursor is the profile.
func FindProject(dir, home string) string {
	for _, candidate := range tree.Upward(dir) {
		if tree.SameFile(candidate, home) {
			break
		}
		if tree.IsFolder(filepath.Join(candidate, cursor.Folder)) || tree.Seen(filepath.Join(candidate, ".git")) {
			return candidate
		}
	}
	for _, sign := range []string{".cursor-plugin", ".claude-plugin", ".codex-plugin", ".claude", ".codex"} {
		if tree.IsFolder(filepath.Join(dir, sign)) && !tree.SameFile(dir, home) {
			return dir
		}
	}
	return ""
}
