package doctor

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/doctor/check"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// A prover decides which repairs may be made. A check only proposes edits, of whatever kind. They are proven if
// nothing speaks against them (see fix_objection.go) and the doctor, run on the result, finds only faults that were
// there before and were not being repaired.
type prover struct {
	ctx        context.Context
	options    Options
	budget     int               // what is left for trials
	foreign    []*foreignCode    // nil until an edit of code needs it
	references map[string]string // nil until a file is to be renamed
}

// A trial is a draft that has proven the repairs of some findings.
type trial struct {
	result   *draft
	findings []diag.Finding
}

// One repair can uncover the next: an event's name, then its script's path, then that script's run bit.
const maxChain = 8

// Trials are paid for in bytes of code that must be followed again, and a flat amount for the rest of a survey.
// A plain run has to be quick, so it tries less than --fix, and promises only what it has tried.
const (
	surveyCost  = 16 << 10
	plainBudget = 8 * surveyCost
	fixBudget   = 1024 * surveyCost
)

// startProving returns a prover, and the draft of a place as it is on disk, of which there may be surveys already.
func startProving(ctx context.Context, place fixPlace, budget int, surveys ...*survey.Survey) (*prover, *draft) {
	p := &prover{ctx: ctx, options: place.options, budget: budget}
	// No repair depends on these.
	p.options.Omit = survey.Parts{Evidence: true, Drift: true}
	p.options.Skip = nil
	d := &draft{place: place, files: map[string]txn.File{}, moved: map[string]string{}, surveys: surveys}
	p.examine(d, nil)
	return p, d
}

// examine runs the doctor on a draft, which may come from an earlier one.
func (p *prover) examine(d, earlier *draft) {
	options := p.options.Options
	options.Drafts, d.texts = d.contents(), map[string]string{}
	// Of the surroundings, only rules are repaired, and only by a new name.
	options.Omit.Surroundings = earlier != nil && len(d.moved) == 0 && !slices.ContainsFunc(earlier.faults, moves)
	for _, options.OS = range p.options.systems()[len(d.surveys):] {
		if earlier != nil {
			options.Earlier = earlier.surveys[len(d.surveys)]
		}
		d.surveys = append(d.surveys, survey.Take(p.ctx, options))
	}
	for _, s := range d.surveys {
		maps.Copy(d.texts, s.Texts())
		for _, f := range check.Run(s, check.Experiments{}, p.options.ignores) {
			if !f.Verdict && (f.Severity > diag.Info || len(f.Edits) > 0) {
				d.faults = append(d.faults, f)
			}
		}
	}
}

func moves(f diag.Finding) bool { return len(f.Edits) > 0 && f.Edits[0].MoveTo != "" }

// sift tries each repair that a draft's findings offer. It tries many at once, and halves a group that fails.
func (p *prover) sift(d *draft) (trials []trial, skipped []Skip) {
	var offered []diag.Finding
	for _, f := range lists.Filter(d.faults, d.place.repairs) {
		if file, err := p.objection(d, f); err != nil {
			skipped = append(skipped, Skip{f.Code, file, err.Error(), f})
		} else {
			offered = append(offered, f)
		}
	}
	for groups := [][]diag.Finding{offered}; len(groups) > 0; groups = groups[1:] {
		group := groups[0]
		if len(group) == 0 {
			continue
		}
		switch proven, err := p.prove(d, group); {
		case err == nil:
			trials = append(trials, proven)
			groups = append(groups, slices.DeleteFunc(slices.Clone(group), proven.repaired))
		case len(group) == 1:
			skipped = append(skipped, Skip{group[0].Code, group[0].Edits[0].File, err.Error(), group[0]})
		default:
			groups = append(groups, group[:len(group)/2], group[len(group)/2:])
		}
	}
	return trials, skipped
}

func (t trial) repaired(f diag.Finding) bool {
	return slices.ContainsFunc(t.findings, func(taken diag.Finding) bool { return slices.Equal(taken.Edits, f.Edits) })
}

// mustEnd reports whether a fault may not outlast the trial: it is being repaired, or it is an error or a fault in
// the code of a hook that the trial wakes.
func (t trial) mustEnd(f diag.Finding) bool {
	wakesIt := func(taken diag.Finding) bool { return taken.Edits[0].Wakes && taken.Anchor == f.Anchor }
	return t.repaired(f) || (f.Severity == diag.Error || f.Hook != nil) && slices.ContainsFunc(t.findings, wakesIt)
}

// combine returns the draft after all of some trials if they hold together too, and otherwise after the first.
func (p *prover) combine(d *draft, trials []trial) *draft {
	if len(trials) > 1 {
		var findings []diag.Finding
		for _, t := range trials {
			findings = append(findings, t.findings...)
		}
		if all, err := p.prove(d, findings); err == nil {
			return all.result
		}
	}
	return trials[0].result
}

// prove makes the repairs of some findings, then those of the faults that they uncover, and says what is wrong
// with the result. It passes over a finding whose edits conflict with an earlier one's.
func (p *prover) prove(d *draft, findings []diag.Finding) (trial, error) {
	var t trial
	var known []knownFault
	for step := range maxChain {
		next, taken, made, err := d.with(findings)
		if err != nil {
			return t, err
		}
		if step == 0 {
			t.findings = taken
			known = lists.Map(slices.DeleteFunc(slices.Clone(d.faults), t.mustEnd), knownFaultOf)
		}
		for i := range known {
			known[i].move(made)
		}
		cost := d.costOf(made)
		if cost > p.budget {
			return t, errors.New("trying the repair would take too long")
		}
		p.budget -= cost
		p.examine(next, d)
		if gap := newlyUnread(d, next); gap != "" {
			return t, errors.New("the result cannot be judged: " + gap)
		}
		if d, findings = next, unknownFaults(next.faults, known); len(findings) == 0 {
			t.result = d
			return t, nil
		}
		for _, f := range findings {
			if _, err := p.objection(d, f); err != nil || !d.place.repairs(f) {
				return t, fmt.Errorf("after the repair there would be %s: %s", f.Code, f.Message)
			}
		}
	}
	return t, fmt.Errorf("the repair would not end %s", findings[0].Code)
}

// newlyUnread says why a hook's code, which was followed before a repair, is not followed after it.
// Its findings would be gone, whether mended or not.
func newlyUnread(before, after *draft) string {
	hooks := before.surveys[0].Hooks()
	for _, hook := range after.surveys[0].Hooks() {
		if hook.Script != nil && len(hook.Script.Exits) == 0 && len(hook.Script.Gaps) > 0 &&
			slices.ContainsFunc(hooks, func(was *survey.Hook) bool {
				return was.Command == hook.Command && was.Event == hook.Event && was.Script != nil && len(was.Script.Exits) > 0
			}) {
			return hook.Script.Gaps[len(hook.Script.Gaps)-1].Reason
		}
	}
	return ""
}

// A knownFault is one that was there before a repair, and may stay. Its wording may change with the repair,
// so it is known by its code and its place.
type knownFault struct {
	code, location string
	severity       diag.Severity
	from, to       int // the offsets between which it now starts
}

func knownFaultOf(f diag.Finding) knownFault {
	return knownFault{f.Code, tree.Location(f.File), f.Severity, f.Offset, f.Offset}
}

// move follows a fault through changes of its file. One within changed bytes may be anywhere in the new ones.
func (k *knownFault) move(made splices) {
	from, to := k.from, k.to
	for _, edit := range made[k.location] {
		if edit.Start < from {
			k.from += edit.Start - min(from, edit.End)
			if edit.End <= from {
				k.from += len(edit.Text)
			}
		}
		if edit.Start <= to {
			k.to += edit.Start - min(to, edit.End) + len(edit.Text)
		}
	}
}

// unknownFaults returns the faults that are left when each known one has been paired with at most one.
func unknownFaults(faults []diag.Finding, known []knownFault) (unknown []diag.Finding) {
	paired := make([]bool, len(known))
next:
	for _, f := range faults {
		location := tree.Location(f.File)
		for i, k := range known {
			if !paired[i] && k.from <= f.Offset && f.Offset <= k.to && k.code == f.Code && k.location == location &&
				f.Severity <= k.severity {
				paired[i] = true
				continue next
			}
		}
		unknown = append(unknown, f)
	}
	return unknown
}
