package check

import (
	"fmt"
	"slices"
	"time"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/replay"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/host/matcher"
)

var (
	codeOutcome = diag.Code{ID: "HP553", Name: "replay-outcome",
		Summary: "What would follow from all the hooks that one event calls.",
		Explanation: "Shown when `--trace`, `--match` or `--payload` chooses the event or its input. From any " +
			"source, `deny` beats `ask` and `ask` beats `allow`; of several rewrites or follow-ups the last counts. " +
			"Team hooks and skipped hooks may change the outcome."}
	codeOverhead = diag.Code{ID: "HP554", Name: "hook-overhead",
		Summary: "The time that the replayed hooks add to one tool call.",
		Explanation: "The sum over the hooks before and after the call, from one run of each. Whether Cursor runs " +
			"the hooks of one event at once is not established; if it does, the wait is shorter."}
)

// replayOrigin is the subject of findings about a replay as a whole.
var replayOrigin = survey.Origin{Subject: "replay"}

// toolCalls lists the events of a tool call, besides preToolUse and postToolUse.
var toolCalls = []struct {
	name, tool string
	events     []string
}{
	{"a Shell call", "Shell", []string{"beforeShellExecution", "afterShellExecution"}},
	{"a Read call", "Read", []string{"beforeReadFile"}},
	{"a Write call", "Write", []string{"afterFileEdit"}},
	{"an MCP call", cursor.Host.MCPPrefix + "tool", []string{"beforeMCPExecution", "afterMCPExecution"}},
}

func summariseReplays(p *Pass) {
	selected := slices.DeleteFunc(p.Hooks(), func(h *survey.Hook) bool { return p.Trials[h] == nil })
	// Only hooks that met the same input decide together.
	var occasions [][2]string
	groups := map[[2]string][]*survey.Hook{}
	for _, hook := range selected {
		if key := [2]string{hook.Event, p.Trials[hook].Input}; p.Trials[hook].Shared {
			if groups[key] == nil {
				occasions = append(occasions, key)
			}
			groups[key] = append(groups[key], hook)
		}
	}
	for _, key := range occasions {
		reportOutcome(p, groups[key])
	}
	if len(occasions) == 0 {
		reportOverhead(p, selected)
	}
}

func reportOverhead(p *Pass, selected []*survey.Hook) {
	for _, call := range toolCalls {
		var total time.Duration
		count := 0
		for _, hook := range selected {
			event, _ := p.Event(hook.Event)
			answer, _ := hook.Fires(event, call.tool)
			generic := (hook.Event == "preToolUse" || hook.Event == "postToolUse") && answer == matcher.Yes
			if p.Trials[hook].Skipped == "" && (generic || slices.Contains(call.events, hook.Event)) {
				total, count = total+p.Trials[hook].Result.Elapsed, count+1
			}
		}
		if count > 0 {
			f := codeOverhead.Infof("hooks add up to %s to %s (%s)",
				milliseconds(total), call.name, diag.Plural(count, "hook"))
			p.Report(replayOrigin, measured(f, "", total))
		}
	}
}

// reportOutcome says what the hooks of one event and one payload decide together.
func reportOutcome(p *Pass, hooks []*survey.Hook) {
	decided, ran := decide(p, hooks)
	if !ran {
		return
	}
	cost := fmt.Sprintf("hooks add up to %s (%s)", milliseconds(decided.elapsed), diag.Plural(decided.hooks, "hook"))
	f := codeOutcome.Infof("%s; %s", decided.sentence, cost)
	f.Digest.Brief = "on " + hooks[0].Event + ", " + cost // the outcome is the report's answer
	p.Report(replayOrigin, measured(f, decided.effect, decided.elapsed))
}

// decision is what some replayed hooks decide together.
type decision struct {
	effect    replay.Effect
	sentence  string // such as "beforeReadFile `.env` would be blocked by project hooks"
	leftAside string // the end of that sentence if hooks were skipped
	hooks     int
	elapsed   time.Duration
}

// decide merges the verdicts of hooks. It returns false if none of them ran.
func decide(p *Pass, hooks []*survey.Hook) (decision, bool) {
	ran := slices.DeleteFunc(slices.Clone(hooks), func(h *survey.Hook) bool { return p.Trials[h].Skipped != "" })
	if len(ran) == 0 {
		return decision{}, false
	}
	decided := decision{hooks: len(ran)}
	var verdicts []replay.Verdict
	for _, hook := range ran {
		verdicts = append(verdicts, p.Trials[hook].Verdict)
		decided.elapsed += p.Trials[hook].Result.Elapsed
	}
	merged := replay.Merge(verdicts)
	decider := ran[merged.Decider]
	outcome := "be " + string(merged.Effect) + " by " + decider.Source.Subject
	switch merged.Effect {
	case replay.Proceeds:
		outcome = "go on"
	case replay.Allowed:
		outcome = "be allowed"
	case replay.Asked:
		outcome = "be put to the user, as asked by " + decider.Source.Subject
	case replay.Undecided:
		outcome = "depend on a run of " + decider.Source.Subject + " that was cut short"
	}
	if skipped := len(hooks) - len(ran); skipped > 0 {
		decided.leftAside = ", leaving aside " + diag.Plural(skipped, "skipped hook")
	}
	decided.effect = merged.Effect
	decided.sentence = occasion(p.Trials[decider]) + " would " + outcome + decided.leftAside
	return decided, true
}
