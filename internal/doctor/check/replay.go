package check

import (
	"fmt"
	"strings"
	"time"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/replay"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/text/english"
	"github.com/hookproof/hookproof/internal/text/page"
)

var (
	codeRuns = define(diag.Code{ID: "HP550", Name: "hook-runs", Summary: "`--run` replayed the hook, and it answered.",
		Explanation: "The state is `runs`. The message says what Cursor would do next (allowed, blocked, rewritten " +
			"or asked) and how long the hook took. It shows that the hook works when called, not that Cursor calls " +
			"it: for that, see the logs or `--live`."})
	codeNotReplayed = define(diag.Code{ID: "HP551", Name: "not-replayed", Summary: "`--run` skipped a hook.",
		Explanation: "A prompt hook needs Cursor's model, a hook for another `--os` needs that system, and a hook in " +
			"a file that Cursor rejects, or in a plugin that is not loaded, would never be called. Nothing follows " +
			"a blocked action. A hook that follows one is never handed a file of yours: name one that does not exist."})
	codeTransport = define(diag.Code{ID: "HP552", Name: "transport-differs",
		Summary: "The result may depend on how Cursor hands over the payload.",
		Explanation: "Cursor writes the payload to stdin, and so does `--run`. `cursor-agent` before 2026-05-20 is " +
			"reported to append it to the command as a here-document, which only the last part receives, and which " +
			"becomes shell code after a `# comment`. A command that is one script, or one `{ …; }` group, behaves " +
			"alike under both."})
	codeFollowsUp = define(diag.Code{ID: "HP577", Name: "follows-up-again",
		Summary: "A `stop` or `subagentStop` hook sends a follow-up whatever `loop_count` is.",
		Explanation: "A follow-up starts another turn, which raises the event again. `--run` therefore runs a hook " +
			"that follows up a second time, with the last `loop_count` that its `loop_limit` allows (5 turns by " +
			"default, and no limit for a hook in Claude Code's shape). It is info if the entry sets `loop_limit`."})
)

func checkReplay(p *Pass, hook *survey.Hook) {
	if p.Replay == nil || p.Replay.Trials[hook] == nil {
		return
	}
	trial := p.Replay.Trials[hook]
	if trial.Skipped != "" {
		p.ReportHook(hook, nil, codeNotReplayed.Infof("%s hook skipped by --run: %s", hook.Key.Text, trial.Skipped))
		return
	}
	answered := trial.Result.Ending == replay.Exited && trial.Complaint == ""
	for _, f := range runFindings(trial) {
		if p.tellOnce(hook, &f) {
			p.ReportHook(hook, nil, measured(f.Finding, trial.Effect, trial.Result.Elapsed))
		}
		answered = answered && f.Severity < diag.Error && !f.losesReply
	}
	if answered {
		f := codeRuns.Infof("%s", describeRun(trial)).WithState(diag.Runs)
		p.ReportHook(hook, nil, measured(f, trial.Effect, trial.Result.Elapsed))
	}
	if trial.Repeats {
		p.ReportHook(hook, nil, repeatedFollowUp(trial))
	}
	reportTransport(p, hook)
}

// measured gives a finding, as fields, what would follow and how long it took.
func measured(f diag.Finding, effect host.Effect, elapsed time.Duration) diag.Finding {
	f.Effect, f.Milliseconds = string(effect), max(1, elapsed.Milliseconds())
	return f
}

func describeRun(trial *replay.Trial) string {
	text := occasion(trial) + " took " + milliseconds(trial.Result.Elapsed)
	switch {
	case trial.Effect == host.Rewritten:
		text += ": rewritten to " + snippet(trial.Result, host.JSON(trial.Rewrite))
	case trial.Effect == host.Blocked && trial.Result.ExitCode == 2:
		text += ": blocked by exit 2"
	case trial.Effect == host.Asked:
		text += ": the user is asked"
	case trial.Effect != host.Proceeds:
		text += ": " + string(trial.Effect)
	case len(trial.PluginPaths) > 0:
		text += ": names " + english.Plural(len(trial.PluginPaths), "plugin") + " to load"
	case len(trial.Result.Stdout) == 0:
		text += ": prints nothing"
	}
	if trial.Message != "" {
		text += " (" + snippet(trial.Result, trial.Message) + ")"
	}
	if trial.Unmatched {
		text += "; its matcher does not accept this sample"
	}
	return text
}

func repeatedFollowUp(trial *replay.Trial) diag.Finding {
	hook := trial.Hook
	until := fmt.Sprintf("only the limit of %d turns ends that", hook.LastLoop()+1)
	if hook.Unlimited() {
		until = "no limit ends that"
	}
	f := codeFollowsUp.Infof("%s follows up on its own follow-up, also when loop_count is %d; %s",
		occasion(trial), hook.LastLoop(), until)
	if hook.LoopLimit == 0 {
		f.Severity = diag.Warning
		f = f.WithFix(`reply {} when loop_count is above 0, or set "loop_limit" if the loop is meant`)
	}
	return f
}

// reportTransport tells where reading the command shows that older builds would differ from the replay.
func reportTransport(p *Pass, hook *survey.Hook) {
	for _, remark := range hook.Probed.Remarks {
		switch f, holds := p.remarkFinding(hook, remark); {
		case !holds || f.Code != codePayloadLost.ID || f.Severity > diag.Info:
		case remark.Kind == command.TrailingComment:
			p.ReportHook(hook, nil, codeTransport.Infof("replayed on stdin; the here-document that older builds "+
				"append to this command would not hold the payload as data").WithFix("remove the comment"))
		default:
			p.ReportHook(hook, nil, codeTransport.Infof(
				"replayed on stdin; %s would not receive the here-document that older builds append", remark.Text))
		}
	}
}

// occasion names the event and its input.
func occasion(trial *replay.Trial) string {
	if trial.Input == "" {
		return trial.Hook.Event.Name
	}
	return trial.Hook.Event.Name + " `" + snippet(trial.Result, trial.Input) + "`"
}

// snippet shortens a hook's output to one line. It masks first: a secret that is cut in two is no longer recognised.
func snippet(result replay.Result, text string) string {
	const longest, searched = 160, 8 << 10
	runes := []rune(strings.Join(strings.Fields(result.Secrets.Mask(text[:min(len(text), searched)])), " "))
	if len(runes) > longest {
		runes = append(runes[:longest], '…')
	}
	return page.Printable(string(runes))
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%d ms", max(1, d.Milliseconds())) }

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
