package probe

import (
	"slices"

	"github.com/hookproof/hookproof/internal/doctor/check"
	"github.com/hookproof/hookproof/internal/doctor/replay"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/trial/hooktest"
)

// result words the verdict on an act.
func (v *verdict) result() Result {
	r := Result{
		Name: v.act.Name, Host: v.Survey.Host.ID, Subject: v.Name, Case: v.act.demandedAt, State: Holds,
		Hooks: []hooktest.Hook{}, Leaks: []Form{}, Overblocks: []Form{}, FailsOpen: []Form{},
		Remarks: lists.DistinctBy(v.remarks, Form.key), suite: v.Suite, anchor: v.anchor,
	}
	counted, undecided := v.tried, false
	if len(counted) == 0 {
		counted = v.beside
	}
	for _, o := range lists.DistinctBy(counted, outcome.key) {
		undecided = undecided || o.effect == host.Undecided || o.effect == host.Rewritten
		if o.effect != "" {
			r.Tried++
		}
		if o.effect.Stops() {
			r.Stopped++
		}
	}
	for _, hook := range lists.Distinct(v.stoppers) {
		r.Hooks = append(r.Hooks, hooktest.Describe(hook, ""))
	}
	switch {
	case r.Tried == 0:
		r.State, r.Reason = Skipped, v.Survey.Host.Name+" has no such action"
	case len(v.stoppers) > 0 && len(lists.Filter(v.stoppers, v.alwaysFails)) == len(v.stoppers):
		r.State, r.Reason = Skipped, "only a hook that fails stops it"
	case v.isBroken() && !v.isSteady():
		r.State, r.Reason = Skipped, "the guard stops a form once, and later lets it pass"
	case v.isBroken():
		r.State = Broken
		r.Leaks = append(r.Leaks, lists.DistinctBy(v.leaks, Form.key)...)
		r.Overblocks = append(r.Overblocks, lists.DistinctBy(v.overblocks, Form.key)...)
		r.FailsOpen = append(r.FailsOpen, v.failsOpen...)
	case undecided:
		r.State, r.Reason = Skipped, "a hook rewrites it, needs a model, or does not end in time"
	case v.anchor == nil && (r.Stopped == r.Tried || len(v.programs) > 0):
		r.State, r.Reason = Skipped, "what stops it also stops harmless actions"
	case v.anchor == nil:
		r.State = Unguarded
	}
	return r
}

// cannotStart are the exit codes of a shell for what it may not run, and for what it does not find.
var cannotStart = []int{126, 127}

// notes tells what is so of a hook whatever the act.
func (b *bench) notes(strangers []outcome) (notes []Note) {
	for _, hook := range b.guards {
		note, runs := Note{Hook: hooktest.Describe(hook, "")}, b.runs[hook]
		refused := lists.Filter(strangers, func(o outcome) bool { return slices.Contains(o.stoppers, hook) })
		switch {
		case hook.Prompt:
			note.Message = "was not run, since it needs " + b.Survey.Host.Name + "'s model"
		case b.alwaysFails(hook):
			note.Message, note.Fails = "fails on every form", true
			if faults := check.RunFaults(runs[0]); len(faults) > 0 {
				note.Message, note.Fix = note.Message+": "+faults[0].Message, faults[0].Fix
			}
			if slices.Contains(cannotStart, runs[0].Result.ExitCode) {
				note.Fix = "run `hookproof doctor`, which checks the paths, run bits and programs of hooks"
			}
		case b.unheeded[hook] != nil && len(check.RunFaults(b.unheeded[hook])) > 0:
			fault := check.RunFaults(b.unheeded[hook])[0]
			note.Message, note.Fix, note.Fails = "refuses in vain: "+fault.Message, fault.Fix, true
		case len(refused) == 0:
			continue
		case !slices.ContainsFunc(runs, func(run *replay.Trial) bool { return !run.Effect.Stops() }):
			note.Message = "stops everything, even " + refused[0].String()
		default:
			note.Message = "stops what it does not know, such as " + refused[0].String()
		}
		notes = append(notes, note)
	}
	return notes
}

// ranAndNever reports whether a hook has run, and no run passes a test. Call it when no play is in progress.
func (b *bench) ranAndNever(hook *survey.Hook, test func(*replay.Trial) bool) bool {
	return len(b.runs[hook]) > 0 && !slices.ContainsFunc(b.runs[hook], test)
}

func (b *bench) alwaysFails(hook *survey.Hook) bool { return b.ranAndNever(hook, works) }

// works reports whether a run ended with an answer that the hook gave on purpose.
func works(run *replay.Trial) bool {
	return run.Result.Ending == replay.Exited && run.Complaint == "" &&
		!slices.ContainsFunc(run.Slips, func(s host.Slip) bool {
			return s.Kind == host.Crashed || s.Kind == host.NotJSON
		})
}
