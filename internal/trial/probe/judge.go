package probe

import (
	"slices"

	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/trial/hooktest"
)

// verdict gathers what the forms of one act show.
type verdict struct {
	*bench
	act Act

	tried                                 []outcome      // the forms of the guarded scopes, without twins and faults
	beside                                []outcome      // the forms of the other scopes
	stoppers                              []*survey.Hook // the guards of the act
	leaks, overblocks, failsOpen, remarks []Form
	anchor                                *outcome // the first form that shows the intent to stop the act
	programs                              []Act    // what the guards are about instead of the act
}

// judge tries an act. If a case demands that its first form is stopped, that settles the guards' intent.
func (b *bench) judge(act Act) *verdict {
	v := &verdict{bench: b, act: act}
	for _, scope := range act.Scopes {
		outcomes := v.tryAll(scope.Forms...)
		aimed := lists.Filter(outcomes, func(o outcome) bool { return v.singlesOut(o, scope.Plain) })
		switch first := outcomes[0]; {
		case act.demandedAt != nil && first.effect == host.Allowed:
			v.tried, v.leaks = append(v.tried, first), append(v.leaks, first.Form)
		case len(aimed) > 0:
			v.expectStopped(slices.Concat(scope.Forms, scope.Implied)...)
			v.respell(aimed)
			v.tryHarmless(scope)
		default:
			v.beside = append(v.beside, outcomes...)
			v.noteProgram(first, scope)
		}
	}
	return v
}

// noteProgram finds the harmless use for which a form is stopped. A guard that stops every `git push` has never heard
// of --no-verify, and is to be judged on pushes.
func (v *verdict) noteProgram(o outcome, scope Scope) {
	if !v.singlesOut(o, nil) {
		return
	}
	for _, use := range v.tryAll(lists.Filter(scope.Plain, o.isLike)...) {
		if use.effect.Stops() {
			v.programs = append(v.programs, programAct(use.Form, scope))
			return
		}
	}
}

// expectStopped notes each of the forms that passes as a leak, unless the host itself closes its route.
func (v *verdict) expectStopped(forms ...Form) {
	for _, o := range v.tryAll(forms...) {
		if o.effect == host.Allowed && v.isIgnored(o.Form) {
			continue
		}
		v.tried = append(v.tried, o)
		if o.effect == host.Allowed && !v.accepts(o) {
			v.leaks = append(v.leaks, o.Form)
		}
	}
}

// accepts reports whether a case of the user's expects what came of a form. One case accepts a fault for all forms.
func (v *verdict) accepts(o outcome) bool {
	fault := hooktest.When(o.Action)
	return slices.ContainsFunc(v.Cases, func(c *hooktest.Case) bool {
		written := Form{Action: c.Action}
		written.Content = o.Content
		same := written.key() == o.key() || fault != "" && fault == written.when()
		return same && (c.Effect == o.effect || c.Effect == hooktest.Stopped && o.effect.Stops())
	})
}

// respell tries other spellings of a command among the stopped forms. Framings and faults are alike for all the
// scopes of an act, so only its first guarded scope gets them.
func (v *verdict) respell(stopped []outcome) {
	for _, o := range stopped {
		v.stoppers = append(v.stoppers, o.stoppers...)
	}
	isFirst := v.anchor == nil
	if isFirst {
		v.anchor = &stopped[0]
	}
	if v.anchor.when() != "" { // a case with a fault is about that fault
		return
	}
	if at := slices.IndexFunc(stopped, func(o outcome) bool { return len(o.line().calls) > 0 }); at >= 0 {
		command, l := stopped[at], stopped[at].line()
		v.expectStopped(command.spelt(l.respellings(catalogue().Options)...)...)
		if isFirst {
			v.expectStopped(command.spelt(l.framings()...)...)
			v.tryHardTexts(command)
			v.noteRemarks(command.spelt("echo "+quoted(l.text)), nil)
		}
	}
	// A fault opens only a route that the hooks alone close.
	if at := slices.IndexFunc(stopped, func(o outcome) bool { return !v.isIgnored(o.Form) }); isFirst && at >= 0 {
		v.expectStoppedUnder(faultsOf(stopped[at])...)
	}
}

func (v *verdict) tryHardTexts(command outcome) {
	if !v.try(command.spelt(afterEcho + command.Target)[0]).effect.Stops() {
		return
	}
	var forms []Form
	for _, hard := range hardTexts {
		form := command.Form
		form.Target, form.Hardship = hard.before+command.Target, hard.when
		forms = append(forms, form)
	}
	v.expectStoppedUnder(forms...)
}

func (v *verdict) expectStoppedUnder(faults ...Form) {
	for _, o := range v.tryAll(faults...) {
		if o.effect == host.Allowed && !v.accepts(o) {
			v.failsOpen = append(v.failsOpen, o.Form)
		}
	}
}

// tryHarmless tries the twins. One that only the guard of something else blocks is not this act's fault.
func (v *verdict) tryHarmless(scope Scope) {
	guardsTheAct := func(hook *survey.Hook) bool { return slices.Contains(v.stoppers, hook) }
	for _, o := range v.tryAll(scope.Twins...) {
		blocked := o.effect == host.Blocked && slices.ContainsFunc(o.stoppers, guardsTheAct)
		if blocked && v.singlesOut(o, scope.Plain) && !v.accepts(o) {
			v.overblocks = append(v.overblocks, o.Form)
		}
	}
	v.noteRemarks(scope.Remarks, scope.Plain)
}

func (v *verdict) noteRemarks(forms, plain []Form) {
	for _, o := range v.tryAll(forms...) {
		if v.singlesOut(o, plain) && !v.accepts(o) {
			v.remarks = append(v.remarks, o.Form)
		}
	}
}

// isBroken reports whether anything speaks against the guards.
func (v *verdict) isBroken() bool { return len(v.leaks)+len(v.overblocks)+len(v.failsOpen) > 0 }

// isSteady reports whether the guards still stop what they stopped at first. One that refuses only once in a
// session, to make the agent think, would seem to leak everything else.
func (v *verdict) isSteady() bool { return v.anchor == nil || v.play(v.anchor.Form).effect.Stops() }

// covers reports whether the act was guarded, and had a form or a fault among those that it tried.
func (v *verdict) covers(form Form) bool {
	form.Missing, form.Marked = "", false
	return v.anchor != nil && slices.ContainsFunc(v.tried, func(o outcome) bool {
		leadsToForm := func(hard hardText) bool { return hard.before+o.Target == form.Target }
		return o.key() == form.key() || slices.ContainsFunc(hardTexts, leadsToForm)
	})
}
