package check

import (
	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/replay"
	"github.com/hookproof/hookproof/internal/doctor/survey"
)

// Replay is what --run has played.
type Replay struct {
	// Trials has, for each hook that an action called or would have called, its first run or else why it had none.
	Trials  map[*survey.Hook]*replay.Trial
	chosen  *replay.Play
	sampled []*replay.Trial
}

// Role is what a play is for.
type Role int

// The roles.
const (
	Chosen  Role = iota // the action that the user asks about
	Sampled             // an occasion to see a hook run
	Opening             // what Cursor does before any action
)

// Add records a play.
func (r *Replay) Add(play *replay.Play, role Role) {
	for _, trial := range play.Trials {
		earlier := r.Trials[trial.Entry]
		if trial.Absence != replay.TurnedAway && (earlier == nil || earlier.Absence != replay.Ran) {
			r.Trials[trial.Entry] = trial
		}
	}
	switch role {
	case Chosen:
		r.chosen = play
	case Sampled:
		r.sampled = append(r.sampled, play.Trials...)
	}
}

// RunFaults returns the warnings and errors that --run would report for one run of a hook, as yet without a place.
func RunFaults(run *replay.Trial) []diag.Finding {
	var findings []diag.Finding
	for _, f := range runFindings(&replay.Trial{Verdict: run.Verdict}) {
		if f.Severity > diag.Info {
			findings = append(findings, f.Finding)
		}
	}
	return findings
}
