package check

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/replay"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/matcher"
	"github.com/hookproof/hookproof/internal/text/english"
)

var (
	codeOutcome = define(diag.Code{ID: "HP553", Name: "replay-outcome",
		Summary: "What would follow from all the hooks that one action calls.",
		Explanation: "Shown when `--trace`, `--match` or `--payload` chooses the event or its input. From any " +
			"source, `deny` beats `ask` and `ask` beats `allow`; of several rewrites or follow-ups the last counts. " +
			"Team hooks and skipped hooks may change the outcome."})
	codeOverhead = define(diag.Code{ID: "HP554", Name: "hook-overhead",
		Summary: "The time that the replayed hooks add to one tool call.",
		Explanation: "The sum over the hooks before and after the call, from one run of each. Cursor is reported " +
			"to run the hooks of one event side by side, which makes the wait shorter."})
)

// replayOrigin is the subject of findings about a replay as a whole.
var replayOrigin = survey.Origin{Subject: "replay"}

func summariseReplays(p *Pass) {
	switch {
	case p.Replay == nil:
	case p.Replay.chosen != nil:
		reportOutcome(p, p.Replay.chosen)
	default:
		reportOverhead(p)
	}
}

func reportOverhead(p *Pass) {
	for _, kind := range []string{host.ActionShell, host.ActionRead, host.ActionWrite, host.ActionMCP} {
		tool := p.Host.ToolFor(kind, "tool", "")
		call := "a " + tool + " call"
		if kind == host.ActionMCP {
			call = "an MCP call"
		}
		var total time.Duration
		count := 0
		for hook, trial := range p.Replay.Trials {
			event := eventOf(hook)
			answer, _ := hook.Fires(event, tool)
			raised := slices.Contains(replay.Action{Kind: kind}.Events(p.Host), hook.Event)
			if raised && trial.Absence == replay.Ran && (event.Subject != host.SubjectTool || answer == matcher.Yes) {
				total, count = total+trial.Result.Elapsed, count+1
			}
		}
		if count > 0 {
			f := codeOverhead.Infof("hooks add up to %s to %s (%s)",
				milliseconds(total), call, english.Plural(count, "hook"))
			p.Report(replayOrigin, measured(f, "", total))
		}
	}
}

// reportOutcome says what the hooks of one action decide together.
func reportOutcome(p *Pass, play *replay.Play) {
	for _, left := range play.Left {
		p.Report(replayOrigin, codeOutcome.Infof("%s", left))
	}
	decided := decide(play.Trials)
	if decided.hooks == 0 {
		return
	}
	var events []string
	for _, run := range play.Runs() {
		events = append(events, run.Entry.Event)
	}
	cost := fmt.Sprintf("hooks add up to %s (%s)", milliseconds(decided.elapsed), english.Plural(decided.hooks, "hook"))
	f := codeOutcome.Infof("%s; %s", decided.sentence, cost)
	// The outcome is the report's answer.
	f.Digest.Brief = "on " + strings.Join(slices.Compact(events), ", ") + ", " + cost
	p.Report(replayOrigin, measured(f, decided.effect, decided.elapsed))
}

// decision is what some replayed hooks decide together.
type decision struct {
	effect    host.Effect
	sentence  string // such as "beforeReadFile `.env` would be blocked by project hooks"
	leftAside string // the end of that sentence if hooks were skipped
	hooks     int
	elapsed   time.Duration
}

// decide merges the verdicts of the hooks that ran. If none did, it has only leftAside.
func decide(trials []*replay.Trial) (decided decision) {
	skipped := 0
	for _, trial := range trials {
		switch trial.Absence {
		case replay.Ran:
			decided.hooks, decided.elapsed = decided.hooks+1, decided.elapsed+trial.Result.Elapsed
		case replay.Barred, replay.Unrunnable, replay.NoFile:
			skipped++
		}
	}
	if skipped > 0 {
		decided.leftAside = ", leaving aside " + english.Plural(skipped, "skipped hook")
	}
	if decided.hooks == 0 {
		return decided
	}
	all := replay.Play{Trials: trials}
	merged := all.Outcome()
	decider := merged.Decider
	outcome := "be " + string(merged.Effect) + " by " + decider.Entry.Source.Subject
	switch merged.Effect {
	case host.Proceeds:
		outcome = "go on"
	case host.Allowed:
		outcome = "be allowed"
		for _, run := range all.Runs() { // the last guard lets it through
			if run.Effect == host.Allowed {
				decider = run
			}
		}
	case host.Asked:
		outcome = "be put to the user, as asked by " + decider.Entry.Source.Subject
	case host.Undecided:
		outcome = "depend on a run of " + decider.Entry.Source.Subject + " that was cut short"
	}
	decided.effect = merged.Effect
	decided.sentence = occasion(decider) + " would " + outcome + decided.leftAside
	return decided
}
