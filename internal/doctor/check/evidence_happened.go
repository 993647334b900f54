package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/canary"
	"github.com/hookproof/hookproof/internal/doctor/logs"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/matcher"
	"github.com/hookproof/hookproof/internal/text/english"
)

var (
	codeRefused = define(diag.Code{ID: "HP507", Name: "hook-refused",
		Summary: "Cursor's logs show that the hook blocked an action, or had the user asked.",
		Explanation: "The state is `refused`. That is a guard's job, so it is a remark; it is a warning if the last " +
			"run blocked through a reply that Cursor cannot use. The hook's last message is shown without secrets, " +
			"and with `…` where it quotes the payload."})
	codeTimeAdded = define(diag.Code{ID: "HP508", Name: "time-added",
		Summary: "What hooks add to a prompt or to a tool call, going by Cursor's logs.",
		Explanation: "Each hook counts with the median of its newest runs since its script changed. The hooks of one " +
			"event are reported to run side by side, so the total takes the slowest of each event. Below a quarter " +
			"of a second, text shows this only with `--verbose`."})
	codeSlow = define(diag.Code{ID: "HP509", Name: "hook-slow",
		Summary: "A hook commonly adds over a second to every tool call.",
		Explanation: "It runs for every tool, every shell command or every file that is read, and most of its newest " +
			"runs, of at least three, took over a second. Give it a `matcher`, move slow work to `stop`, or start an " +
			"installed program in place of `npx`."})
)

// noticeable is the time from which text tells what hooks add.
const noticeable = 250 * time.Millisecond

// loggedHook is a hook that ran. The logs also show the hooks of a team, of which the survey has no entry.
type loggedHook struct {
	logs.Tally
	event            host.Event
	subject, command string
	entry            *survey.Hook // nil for a team's
}

func checkWhatHappened(p *Pass) {
	var hooks []loggedHook
	for _, hook := range p.Hooks() {
		if seen := p.Evidence.Hooks[hook]; seen.Runs > 0 && !canary.IsCommand(hook.Command) {
			hooks = append(hooks, loggedHook{seen, eventOf(hook), hook.Source.Subject, hook.Command, hook})
		}
	}
	for _, hook := range p.Evidence.Logs.Team {
		event, _ := p.Event(hook.Event)
		hooks = append(hooks, loggedHook{hook.Tally, event, "team hooks", hook.Command, nil})
	}
	slices.SortStableFunc(hooks, func(a, b loggedHook) int { return cmp.Compare(b.Usual(), a.Usual()) })
	for _, hook := range hooks {
		if hook.Blocked+hook.Asked > 0 {
			hook.report(p, refusals(p, hook))
		}
		if calls := hook.delays(); calls != "" && len(hook.Times) >= 3 && hook.Usual() > time.Second {
			f := codeSlow.Warnf("this hook adds about %s to every %s, going by %s in Cursor's logs",
				seconds(hook.Usual()), calls, english.Plural(len(hook.Times), "run"))
			hook.report(p, measured(f, "", hook.Usual()).WithFix("make it faster, or narrow it with a matcher"))
		}
	}
	reportTimeAdded(p, hooks, "a prompt", host.ActionPrompt)
	reportTimeAdded(p, hooks, "a tool call",
		host.ActionShell, host.ActionRead, host.ActionWrite, host.ActionDelete, host.ActionMCP)
}

// report records a finding about the hook, with the way to switch that off.
func (h loggedHook) report(p *Pass, f diag.Finding) {
	f.Fix = strings.TrimPrefix(f.Fix+"; "+toSwitchOff+p.switchOff(h.entry), "; ")
	if h.entry != nil {
		p.ReportHook(h.entry, nil, f)
		return
	}
	f.Message += " (" + h.command + ")"
	p.Report(survey.Origin{Subject: h.subject}, f)
}

func refusals(p *Pass, hook loggedHook) diag.Finding {
	last := hook.LastRefusal
	f := codeRefused.Infof("refused %d of %s on %s", hook.Blocked+hook.Asked, english.Plural(hook.Runs, "time"),
		hook.event.Name).WithState(diag.Refused)
	if hook.Asked > 0 {
		f.Message += fmt.Sprintf(" (%d by asking the user)", hook.Asked)
	}
	f.Effect, f.Message = string(last.Effect), f.Message+", last at "+p.localTime(last.At)

	unusable := ""
	switch {
	case last.Exit != 0 && last.Exit != host.ExitBlocks:
		f.Message += ": it failed with " + exitText(last.Exit) + " under failClosed" // HP504 warns
	case slices.Contains(last.Slips, host.Silent):
		unusable = "it printed no reply under failClosed"
	case slices.Contains(last.Slips, host.NotJSON):
		unusable = "its output was not JSON"
	case slices.Contains(last.Slips, host.BadValue) && len(hook.event.Permissions) > 0:
		unusable = "its reply had a value that Cursor does not accept"
	case last.Message != "":
		f.Message += `: "` + last.Message + `"`
	}
	if unusable != "" {
		f.Message += ": " + unusable
		if last.At.Equal(hook.LastRun) && !hook.Edited {
			f.Severity = diag.Warning
			f.Fix = "see the reply with " + p.doctorCommand("--run", "--trace", hook.event.Name)
		}
	}
	return f
}

// runsFor says whether the hook runs for an action of a kind.
func (h loggedHook) runsFor(kind string) matcher.Answer {
	chain := h.event.Host.Actions[kind]
	switch {
	case !slices.Contains(chain.Before, h.event.Name) && !slices.Contains(chain.After, h.event.Name):
		return matcher.No
	case h.entry == nil:
		return matcher.Yes
	case h.event.Subject != host.SubjectTool:
		chain.Tool = ""
	}
	answer, _ := h.entry.Fires(h.event, chain.Tool)
	return answer
}

// delays names the calls that all wait for the hook, if they make up much of an agent's work. Edits are left out:
// a formatter or a linter is expected to take its time.
func (h loggedHook) delays() string {
	shell, read := h.runsFor(host.ActionShell) == matcher.Yes, h.runsFor(host.ActionRead) == matcher.Yes
	switch {
	case shell && read && h.runsFor(host.ActionWrite) == matcher.Yes:
		return "tool call"
	case shell:
		return "shell command"
	case read:
		return "file that is read"
	}
	return ""
}

// reportTimeAdded tells the cost of the dearest of some kinds of action. The hooks come slowest first.
func reportTimeAdded(p *Pass, hooks []loggedHook, what string, kinds ...string) {
	var parts []string
	var most time.Duration
	totals, counted := map[string]time.Duration{}, map[[2]string]bool{}
	for _, hook := range hooks {
		involved := false
		for _, kind := range kinds {
			if len(hook.Times) == 0 || hook.runsFor(kind) == matcher.No {
				continue
			}
			if step := [2]string{kind, hook.event.Name}; !counted[step] {
				counted[step], totals[kind] = true, totals[kind]+hook.Usual()
			}
			involved, most = true, max(most, totals[kind])
		}
		if involved {
			parts = append(parts, fmt.Sprintf("%s %s in %s", seconds(hook.Usual()), hook.place(), hook.subject))
		}
	}
	if len(parts) == 0 {
		return
	}
	total := fmt.Sprintf("hooks usually add up to %s to %s: ", seconds(most), what)
	f := measured(codeTimeAdded.Infof("%s%s", total, strings.Join(parts, ", ")), "", most)
	f.Digest.OnlyVerbose = most < noticeable
	if len(parts) > english.Few {
		f.Digest.Brief = total + english.Some(parts, "hook", false)
	}
	p.Report(aboutLogs, f)
}

// place tells a hook from the others of its source: "preToolUse (line 4)".
func (h loggedHook) place() string {
	if h.entry == nil {
		return h.event.Name
	}
	return fmt.Sprintf("%s (line %d)", h.event.Name, h.entry.Entry().Line)
}

func seconds(d time.Duration) string {
	if d < time.Second {
		return milliseconds(d)
	}
	return fmt.Sprintf("%.1f s", d.Seconds())
}
