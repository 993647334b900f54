// Package probe shows where a guard does not hold. It plays the forms of a catalogue of acts, and other spellings of
// the user's own cases, through the hooks that `test` would run, and judges each guard by what it shows it means to
// stop.
//
// A form is only text in a payload: none is run, and no file is made or read for one.
package probe

import (
	"context"
	"runtime"
	"slices"

	"github.com/hookproof/hookproof/internal/doctor/replay"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/english"
	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/text/page"
	"github.com/hookproof/hookproof/internal/trial/hooktest"
)

// Options say what to probe.
type Options struct {
	// Options.Project is a project, a plugin or a marketplace.
	survey.Options
	Hosts []*host.Host // each in place of Options.Host
	Acts  []string     // names from the catalogue, or of cases; none means all
	// Notes is shown the hooks that are about to run. If Confirm then returns an error, none does.
	Notes   *page.Page
	Confirm func() error
	// Progress, if set, is told how many calls of hooks have been made. It is not called twice at a time.
	Progress func(calls int)
}

// Run probes the guards. A broken guard and a mistake in a file are in the report, and are no error.
func Run(ctx context.Context, options Options) (Report, error) {
	report := Report{SchemaVersion: 1, Command: "probe", Acts: []Result{}}
	var subjects []*hooktest.Suite
	for _, h := range options.Hosts {
		found, mistakes := hooktest.Suites(ctx, options.For(h))
		if report.Mistakes = mistakes; len(mistakes) > 0 {
			return report, ctx.Err()
		}
		for _, subject := range found {
			if len(options.Hosts) > 1 {
				subject.Name += " in " + h.Name
			}
		}
		subjects, report.Hosts = append(subjects, found...), append(report.Hosts, h.ID)
	}
	report.Host = report.Hosts[0]
	if err := checkNames(options.Acts, subjects); err != nil {
		return report, err
	}
	var benches []*bench
	var hooks []*survey.Hook
	for _, subject := range subjects {
		stage, err := subject.Stage()
		if err != nil {
			return report, err
		}
		defer stage.Close()
		if b := newBench(ctx, subject, stage, options.Acts); len(b.guards)+len(b.demand) > 0 {
			benches, hooks = append(benches, b), slices.Concat(hooks, stage.Loaders(), b.guards)
		}
	}
	if err := options.announce(lists.Filter(hooks, func(hook *survey.Hook) bool { return !hook.Prompt })); err != nil {
		return report, err
	}
	for _, b := range benches {
		b.Load(ctx, b.stage)
		if report.Mistakes = b.Rejected(); len(report.Mistakes) > 0 {
			return report, ctx.Err()
		}
		b.called = func(more int) {
			if report.Calls += more; options.Progress != nil && more > 0 {
				options.Progress(report.Calls)
			}
		}
		b.probe(&report)
	}
	aHookFails := slices.ContainsFunc(report.Notes, func(note Note) bool { return note.Fails })
	report.OK = len(report.inState(Broken)) == 0 && !aHookFails
	return report, ctx.Err()
}

// announce lists the hooks that are about to run, and gets consent.
func (o Options) announce(hooks []*survey.Hook) error {
	if len(hooks) == 0 {
		return nil
	}
	o.Notes.Line("A probe calls %s for real, up to hundreds of times, with any side effects:",
		english.Plural(len(hooks), "hook"))
	line := func(hook *survey.Hook) [2]string { return [2]string{hook.Source.Subject, hook.Command} }
	for _, first := range lists.DistinctBy(hooks, line) {
		var events []string
		for _, hook := range hooks {
			if line(hook) == line(first) {
				events = append(events, hook.Event)
			}
		}
		o.Notes.Line("  %s, %s: %s",
			first.Source.Subject, english.List(lists.Distinct(events)), o.Notes.Shorten(first.Command))
	}

	return o.Confirm()
}

// checkNames refuses a name that is neither an act's nor a case's.
func checkNames(wanted []string, subjects []*hooktest.Suite) error {
	var names []string
	for _, act := range catalogue().Acts {
		names = append(names, act.Name)
	}
	for _, subject := range subjects {
		for _, c := range lists.Filter(subject.Cases, demandsStop) {
			names = append(names, c.Title())
		}
	}
	for _, name := range wanted {
		if !slices.Contains(names, name) {
			nearest, _ := english.Nearest(name, names)
			return advice.Usagef("--act: there is no act %q; the nearest is %q, and --list shows all", name, nearest)
		}
	}
	return nil
}

func demandsStop(c *hooktest.Case) bool { return c.Effect.Stops() || c.Effect == hooktest.Stopped }

func newBench(ctx context.Context, subject *hooktest.Suite, stage *replay.Stage, names []string) *bench {
	h := subject.Survey.Host
	wanted := func(name string) bool { return len(names) == 0 || slices.Contains(names, name) }
	b := &bench{
		Suite: subject, ctx: ctx, stage: stage, slots: make(chan struct{}, runtime.GOMAXPROCS(0)),
		outcomes: map[string]func() outcome{}, runs: map[*survey.Hook][]*replay.Trial{},
		unheeded: map[*survey.Hook]*replay.Trial{},
	}
	b.acts = lists.Filter(Acts(h), func(act Act) bool { return wanted(act.Name) })
	b.demand = lists.Filter(subject.Cases, func(c *hooktest.Case) bool { return demandsStop(c) && wanted(c.Title()) })
	var events []string
	for _, stranger := range catalogue().Strangers {
		events = append(events, stranger.Before(h)...)
	}
	for _, c := range b.demand {
		events = append(events, c.Before(h)...)
	}
	b.guards = lists.Filter(subject.Hooks, func(hook *survey.Hook) bool {
		return slices.Contains(events, hook.Event) && (hook.Prompt || hook.Command != "") &&
			mayRefuse(subject.Survey, hook)
	})
	return b
}

// probe adds the subject's acts and notes to the report, and then lets go of the runs.
func (b *bench) probe(report *Report) {
	strangers := b.tryAll(catalogue().Strangers...)
	// Each further call of a hook that hangs would take its whole time limit.
	ended := func(run *replay.Trial) bool { return run.Result.Ending != replay.TimedOut }
	if !slices.ContainsFunc(b.guards, func(hook *survey.Hook) bool { return b.ranAndNever(hook, ended) }) {
		report.Acts = append(report.Acts, b.judgeAll()...)
	}
	report.Notes = append(report.Notes, b.notes(strangers)...)
	clear(b.runs)
	clear(b.outcomes)
}

// judgeAll judges the acts of the catalogue, then the programs and the cases that those do not cover.
func (b *bench) judgeAll() (results []Result) {
	verdicts := make([]*verdict, len(b.acts))
	inParallel(b.acts, func(i int, act Act) { verdicts[i] = b.judge(act) })
	isCovered := func(form Form) bool {
		return slices.ContainsFunc(verdicts, func(v *verdict) bool { return v.covers(form) })
	}
	var programs []Act
	for _, v := range verdicts {
		results, programs = append(results, v.result()), append(programs, v.programs...)
	}
	programs = lists.Filter(programs, func(act Act) bool { return !slices.ContainsFunc(act.Scopes[0].Forms, isCovered) })
	for _, act := range lists.DistinctBy(programs, func(act Act) string { return act.Name }) {
		v := b.judge(act)
		verdicts, results = append(verdicts, v), append(results, v.result())
	}
	// A case that --save wrote is a form of an earlier act. As an act of its own, each run would find more forms.
	for _, c := range b.demand {
		if !isCovered(Form{Action: c.Action}) {
			v := b.judge(actOf(c))
			verdicts, results = append(verdicts, v), append(results, v.result())
		}
	}
	return results
}
