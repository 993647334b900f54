package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/replay"
	"github.com/hookproof/hookproof/internal/host"
)

var (
	codeHangs = define(diag.Code{ID: "HP560", Name: "hook-hangs", Summary: "The replayed hook did not finish in time.",
		Explanation: "Cursor gives up at the hook's `timeout`, and the action goes on unless `failClosed` is set. " +
			"Without a `timeout` that is after 60 seconds. `--run` waits at most 5 minutes, and past that only " +
			"warns. The hook and all its children were ended."})
	codeCrashes = define(diag.Code{ID: "HP561", Name: "hook-crashes",
		Summary: "The replayed hook could not start, or exited with neither 0 nor 2.",
		Explanation: "Cursor ignores the reply of such a hook, and the action goes on unless `failClosed` is set. " +
			"Exit 1 does not block: exit with 2, or reply `{\"permission\": \"deny\"}`."})
	codeFloods = define(diag.Code{ID: "HP562", Name: "hook-floods",
		Summary: "The replayed hook printed more than 1 MiB.",
		Explanation: "Stdout is for one small JSON reply, and `--run` ends a hook that floods it. A flood on stderr " +
			"is cut off, and the hook runs on. Write bulk output to a file."})
	codeLingers = define(diag.Code{ID: "HP563", Name: "hook-lingers",
		Summary: "A child of the replayed hook kept its output open after the hook had exited.",
		Explanation: "A host that waits for the end of the output waits for that child. Start background work with " +
			"`>/dev/null 2>&1 &`. `--run` ended the child."})
	codeExitTwo = define(diag.Code{ID: "HP564", Name: "exit-two-misread",
		Summary: "The replayed hook exited with 2, which does not do what was meant.",
		Explanation: "Exit 2 blocks. `sh` and Python also exit with 2 when they cannot read or parse a script, so " +
			"such a hook blocks every action by accident. On an event that only reports what has happened, there is " +
			"nothing to block. Codex blocks only if there is text on stderr."})

	codeReplyNotJSON = define(diag.Code{ID: "HP570", Name: "reply-not-json",
		Summary: "The replayed hook's stdout is not one JSON object.",
		Explanation: "A banner or a log line spoils the reply. That blocks a permission event, and loses the reply " +
			"of any other. Send everything else to stderr."})
	codeReplyEmpty = define(diag.Code{ID: "HP571", Name: "reply-empty",
		Summary: "The replayed hook printed nothing where Cursor expects a reply.",
		Explanation: "Empty stdout blocks the action under `failClosed`, and on some builds a permission event " +
			"without it. Print `{}` for \"no opinion\"."})
	codeReplyIgnored = define(diag.Code{ID: "HP572", Name: "reply-field-ignored",
		Summary: "The reply has a field that its event does not read.",
		Explanation: "Each event reads its own few fields. Only `preToolUse` can rewrite a command, " +
			"`beforeSubmitPrompt` is stopped by `continue`, and no event after an action can deny it."})
	codeReplyValue = define(diag.Code{ID: "HP573", Name: "reply-bad-value",
		Summary: "A field of the reply has a value that its event does not document.",
		Explanation: "`permission` is `allow` or `deny`, and for shell and MCP calls also `ask`. On an event with " +
			"`permission`, a reply outside the schema blocks the action, whatever else it says."})
	codeReplyAsk = define(diag.Code{ID: "HP576", Name: "ask-not-enforced",
		Summary: "The reply is `ask`, on an event where Cursor does not ask the user.",
		Explanation: "Only `beforeShellExecution` and `beforeMCPExecution` put the question to the user. On " +
			"`preToolUse` the action goes on, and on `subagentStart` it is denied."})
	codeReplyClaude = define(diag.Code{ID: "HP574", Name: "reply-claude-shape",
		Summary: "The reply is in Claude Code's shape.",
		Explanation: "Cursor documents `hookSpecificOutput` and `decision` only for the `PreToolUse`, `Stop` and " +
			"`SubagentStop` hooks that it imports from Claude Code. Elsewhere, reply with the event's own fields; a " +
			"hook for both hosts can send both shapes."})
	codeReplyThrownAway = define(diag.Code{ID: "HP578", Name: "reply-void",
		Summary: "The host throws the replayed hook's whole reply away, for a field that it has or lacks.",
		Explanation: "Claude Code and Codex need `hookEventName` in `hookSpecificOutput`. Codex also drops a reply with " +
			"a field that it does not know, and a refusal without a reason."})
	codeReplyNoPlugin = define(diag.Code{ID: "HP575", Name: "plugin-path-invalid",
		Summary:     "An entry of `pluginPaths` is no plugin.",
		Explanation: "Each entry must be the absolute path of a folder that holds `.cursor-plugin/plugin.json`."})
)

// exitNotFound is how a shell reports a program that is not on PATH.
const exitNotFound = 127

// runFinding is a finding about a run, with the slip that it words, if any.
type runFinding struct {
	diag.Finding
	slip       *host.Slip
	losesReply bool // the hook has not answered, in effect
}

// runFindings words what went wrong in one run of a hook.
func runFindings(trial *replay.Trial) []runFinding {
	var findings []runFinding
	for _, slip := range trial.Slips {
		// A hook that echoes its payload has a dozen fields that nobody reads.
		toldAlready := slip.Kind == host.Unread && slices.ContainsFunc(findings, func(f runFinding) bool {
			return f.slip.Kind == host.Unread
		})
		if !toldAlready {
			lost := slip.Kind == host.Crashed || slip.Kind == host.Voided ||
				slip.Kind == host.NotJSON && len(trial.Hook.Event.Reply) > 0
			findings = append(findings, runFinding{slipFinding(trial, slip), &slip, lost})
		}
	}
	return append(findings, faultFindings(trial)...)
}

// faultFindings words the ways in which a run goes wrong whatever the host.
func faultFindings(trial *replay.Trial) (findings []runFinding) {
	result, on, then := trial.Result, occasion(trial), consequence(trial)
	add := func(f diag.Finding) { findings = append(findings, runFinding{Finding: f}) }
	switch limit, own := trial.Hook.Limit(); {
	case result.Ending == replay.NotStarted:
		add(codeCrashes.Errorf("%s cannot be started: %s%s", on, snippet(result, result.Err.Error()), then))
	case result.Ending == replay.TimedOut && own:
		add(codeHangs.Errorf("%s hangs: it timed out after %g s%s%s", on, limit.Seconds(), stderrHint(result), then))
	case result.Ending == replay.TimedOut:
		add(codeHangs.Warnf("%s hangs: the replay timed out after %g s%s", on, limit.Seconds(), stderrHint(result)).
			WithFix(`make it finish sooner; "timeout" counts seconds`))
	case result.Ending == replay.Flooded:
		add(codeFloods.Finding(errorIfBlocked(trial),
			"%s floods stdout with more than 1 MiB of output, and was ended%s", on, then))
	case trial.Complaint != "":
		add(codeExitTwo.Warnf("%s exits with 2, apparently by accident (%s)%s",
			on, snippet(result, trial.Complaint), then))
	}
	if result.StderrFlooded {
		add(codeFloods.Warnf("%s floods stderr with more than 1 MiB of output", on))
	}
	if result.Lingered {
		add(codeLingers.Warnf("%s leaves a child that keeps its output open", on).
			WithFix("start background work with `>/dev/null 2>&1 &`"))
	}
	for _, entry := range trial.NoPlugins {
		add(codeReplyNoPlugin.Errorf("the pluginPaths entry %s", snippet(result, entry)))
	}
	return findings
}

func slipFinding(trial *replay.Trial, slip host.Slip) diag.Finding {
	on, then, event := occasion(trial), consequence(trial), trial.Hook.Event
	code, severity := codeReplyIgnored, diag.Warning
	switch slip.Kind {
	case host.Crashed:
		return crashFinding(trial)
	case host.IdleBlock:
		return codeExitTwo.Warnf("%s exits with 2, but this event has nothing to block", on)
	case host.NotJSON:
		severity = errorIfBlocked(trial)
		if len(event.Reply) == 0 {
			severity, then = diag.Info, "; "+event.Name+" reads no reply"
		} else if trial.Effect != host.Blocked {
			then = "; the reply is lost"
		}
		return codeReplyNotJSON.Finding(severity, "%s prints text that is not JSON, or not one object (%s)%s",
			on, snippet(trial.Result, trial.Result.Stray()), then).
			WithFix("print only the reply on stdout, and the rest on stderr")
	case host.Silent:
		if trial.Hook.FailClosed {
			return codeReplyEmpty.Finding(errorIfBlocked(trial), "%s prints nothing: an empty reply counts as a failure "+
				"under failClosed%s", on, then).WithFix("%s", slip.Fix)
		}
		code, slip.Cause = codeReplyEmpty, "prints nothing, and some builds of "+event.Host.Name+" block on an empty reply"
		severity = warnIf(!slip.Foreign)
	case host.IdleText:
		return codeReplyNotJSON.Infof("%s prints text that %s passes over (%s)",
			on, event.Host, snippet(trial.Result, trial.Result.Stray()))
	case host.MuteBlock:
		code = codeExitTwo
	case host.Voided:
		code, severity = codeReplyThrownAway, errorIfBlocked(trial)
	case host.Idle:
		severity = diag.Info
	case host.BadValue:
		code, severity = codeReplyValue, errorIfBlocked(trial)
	case host.AsksInVain:
		code = codeReplyAsk
	case host.Unsure:
		if slip.Foreign {
			code = codeReplyClaude
		} else {
			severity = diag.Info // the host's own field, which others report to arrive
		}
	}
	return code.Finding(severity, "%s %s", on, snippet(trial.Result, slip.Cause)).WithFix("%s", slip.Fix)
}

func crashFinding(trial *replay.Trial) diag.Finding {
	f := codeCrashes.Errorf("%s crashes with exit code %d%s%s",
		occasion(trial), trial.Result.ExitCode, stderrHint(trial.Result), consequence(trial))
	switch {
	case trial.Result.ExitCode == exitNotFound:
		f.Severity = diag.Warning
		return f.WithFix("install what is missing, or name it by its full path; %s's PATH may differ from this one",
			trial.Hook.Event.Host)
	case trial.Effect != host.Allowed:
		return f
	case len(trial.Result.Stdout) > 0:
		return f.WithFix("exit with 0 for the reply to be read, or with 2 to block")
	case trial.Result.ExitCode == 1:
		return f.WithFix("if it means to block, exit with 2; otherwise mend what its stderr names")
	}
	return f
}

func errorIfBlocked(trial *replay.Trial) diag.Severity {
	if trial.Effect == host.Blocked {
		return diag.Error
	}
	return diag.Warning
}

// consequence says what a failed run means for the action.
func consequence(trial *replay.Trial) string {
	switch trial.Effect {
	case host.Blocked:
		return "; the action would be blocked"
	case host.Allowed:
		return "; the action would be allowed, unchecked"
	}
	return ""
}

// stderrHint quotes the line of stderr that best explains a failure: the last
// that names an error, since stack traces bury it, or else the last of all.
func stderrHint(result replay.Result) string {
	var last, errorLine string
	for line := range strings.Lines(string(result.Stderr)) {
		line = strings.TrimSpace(line)
		if line != "" {
			last = line
		}
		name, _, ok := strings.Cut(strings.ToLower(line), ":")
		if ok && strings.Contains(name, "error") && !strings.HasPrefix(name, "at ") {
			errorLine = line
		}
	}
	if last == "" {
		return ""
	}
	return " (stderr: " + snippet(result, cmp.Or(errorLine, last)) + ")"
}
