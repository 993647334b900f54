package check

import (
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/replay"
	"github.com/hookproof/hookproof/internal/host"
)

var (
	codeHangs = diag.Code{ID: "HP560", Name: "hook-hangs", Summary: "The replayed hook did not finish in time.",
		Explanation: "Cursor gives up at the hook's `timeout`, and the action goes on unless `failClosed` is set. " +
			"Without a `timeout` that is after 60 seconds. `--run` waits at most 5 minutes, and past that only " +
			"warns. The hook and all its children were ended."}
	codeCrashes = diag.Code{ID: "HP561", Name: "hook-crashes",
		Summary: "The replayed hook could not start, or exited with neither 0 nor 2.",
		Explanation: "Cursor ignores the reply of such a hook, and the action goes on unless `failClosed` is set. " +
			"Exit 1 does not block: exit with 2, or reply `{\"permission\": \"deny\"}`."}
	codeFloods = diag.Code{ID: "HP562", Name: "hook-floods", Summary: "The replayed hook printed more than 1 MiB.",
		Explanation: "Stdout is for one small JSON reply, and `--run` ends a hook that floods it. A flood on stderr " +
			"is cut off, and the hook runs on. Write bulk output to a file."}
	codeLingers = diag.Code{ID: "HP563", Name: "hook-lingers",
		Summary: "A child of the replayed hook kept its output open after the hook had exited.",
		Explanation: "A host that waits for the end of the output waits for that child. Start background work with " +
			"`>/dev/null 2>&1 &`. `--run` ended the child."}
	codeExitTwo = diag.Code{ID: "HP564", Name: "exit-two-misread",
		Summary: "The replayed hook exited with 2, which does not do what was meant.",
		Explanation: "Exit 2 blocks. `sh` and Python also exit with 2 when they cannot read or parse a script, so " +
			"such a hook blocks every action by accident. On an event that only reports what has happened, there is " +
			"nothing to block."}

	runFaultCodes = []diag.Code{codeHangs, codeCrashes, codeFloods, codeLingers, codeExitTwo}

	codeReplyNotJSON = diag.Code{ID: "HP570", Name: "reply-not-json",
		Summary: "The replayed hook's stdout is not one JSON object.",
		Explanation: "A banner or a log line spoils the reply. That blocks a permission event, and loses the reply " +
			"of any other. Send everything else to stderr."}
	codeReplyEmpty = diag.Code{ID: "HP571", Name: "reply-empty",
		Summary: "The replayed hook printed nothing where Cursor expects a reply.",
		Explanation: "Empty stdout blocks the action under `failClosed`, and on some builds a permission event " +
			"without it. Print `{}` for \"no opinion\"."}
	codeReplyIgnored = diag.Code{ID: "HP572", Name: "reply-field-ignored",
		Summary: "The reply has a field that its event does not read.",
		Explanation: "Each event reads its own few fields. Only `preToolUse` can rewrite a command, " +
			"`beforeSubmitPrompt` is stopped by `continue`, and no event after an action can deny it."}
	codeReplyValue = diag.Code{ID: "HP573", Name: "reply-bad-value",
		Summary: "A field of the reply has a value that its event does not document.",
		Explanation: "`permission` is `allow` or `deny`, and for shell and MCP calls also `ask`. On an event with " +
			"`permission`, a reply outside the schema blocks the action, whatever else it says."}
	codeReplyAsk = diag.Code{ID: "HP576", Name: "ask-not-enforced",
		Summary: "The reply is `ask`, on an event where Cursor does not ask the user.",
		Explanation: "Only `beforeShellExecution` and `beforeMCPExecution` put the question to the user. On " +
			"`preToolUse` the action goes on, and on `subagentStart` it is denied."}
	codeReplyClaude = diag.Code{ID: "HP574", Name: "reply-claude-shape",
		Summary: "The reply is in Claude Code's shape.",
		Explanation: "Cursor documents `hookSpecificOutput` and `decision` only for the `PreToolUse`, `Stop` and " +
			"`SubagentStop` hooks that it imports from Claude Code. Elsewhere, reply with the event's own fields; a " +
			"hook for both hosts can send both shapes."}
	codeReplyNoPlugin = diag.Code{ID: "HP575", Name: "plugin-path-invalid",
		Summary:     "An entry of `pluginPaths` is no plugin.",
		Explanation: "Each entry must be the absolute path of a folder that holds `.cursor-plugin/plugin.json`."}

	replyFaultCodes = []diag.Code{
		codeReplyNotJSON, codeReplyEmpty, codeReplyIgnored, codeReplyValue, codeReplyClaude, codeReplyNoPlugin,
		codeReplyAsk,
	}
)

// exitNotFound is how a shell reports a program that is not on PATH.
const exitNotFound = 127

// faultFinding words a fault of a run. It is false for one that does no harm on this event.
func faultFinding(event host.Event, trial *replay.Trial, fault replay.Fault) (diag.Finding, bool) {
	on, detail, then := occasion(trial), snippet(trial.Result, fault.Detail), consequence(trial)
	switch fault.Kind {
	case replay.CannotStart:
		return codeCrashes.Errorf("%s cannot be started: %s%s", on, detail, then), true
	case replay.Crashes:
		f := codeCrashes.Errorf("%s crashes with exit code %s%s%s", on, detail, stderrHint(trial.Result), then)
		if trial.Result.ExitCode == exitNotFound {
			f.Severity = diag.Warning
			f = f.WithFix(
				"install what is missing, or name it by its full path; Cursor's PATH may differ from this one")
		} else if event.Blocks && trial.Effect != replay.Blocked && len(trial.Result.Stdout) > 0 {
			f = f.WithFix("exit with 0 for the reply to be read, or with 2 to block")
		} else if event.Blocks && trial.Effect != replay.Blocked && trial.Result.ExitCode == 1 {
			f = f.WithFix("if it means to block, exit with 2; otherwise mend what its stderr names")
		}
		return f, true
	case replay.Hangs:
		limit, own := trial.Hook.Limit()
		if !own {
			return codeHangs.Warnf("%s hangs: the replay timed out after %g s%s",
				on, limit.Seconds(), stderrHint(trial.Result)).
				WithFix(`make it finish sooner; "timeout" counts seconds`), true
		}
		return codeHangs.Errorf("%s hangs: it timed out after %g s%s%s",
			on, limit.Seconds(), stderrHint(trial.Result), then), true
	case replay.Floods:
		if fault.Detail == "stderr" {
			return codeFloods.Warnf("%s floods stderr with more than 1 MiB of output", on), true
		}
		return codeFloods.Finding(errorIfBlocked(trial),
			"%s floods stdout with more than 1 MiB of output, and was ended%s", on, then), true
	case replay.Lingers:
		return codeLingers.Warnf("%s leaves a child that keeps its output open", on).
			WithFix("start background work with `>/dev/null 2>&1 &`"), true
	case replay.AccidentalBlock:
		return codeExitTwo.Warnf("%s exits with 2, apparently by accident (%s)%s", on, detail, then), true
	case replay.IdleBlock:
		return codeExitTwo.Warnf("%s exits with 2, but this event has nothing to block", on), true
	}
	return replyFinding(event, trial, fault)
}

func replyFinding(event host.Event, trial *replay.Trial, fault replay.Fault) (diag.Finding, bool) {
	on, detail, then := occasion(trial), snippet(trial.Result, fault.Detail), consequence(trial)
	reads := event.Name + " reads no reply"
	if len(event.Reply) > 0 {
		reads = event.Name + " reads only " + strings.Join(event.Reply, ", ")
	}
	switch fault.Kind {
	case replay.NotJSON:
		severity := errorIfBlocked(trial)
		if len(event.Reply) == 0 {
			severity, then = diag.Info, "; "+reads
		} else if trial.Effect != replay.Blocked {
			then = "; the reply is lost"
		}
		return codeReplyNotJSON.Finding(severity, "%s prints text that is not JSON, or not one object (%s)%s",
			on, detail, then).
			WithFix("print only the reply on stdout, and the rest on stderr"), true
	case replay.Empty:
		f := codeReplyEmpty.Finding(errorIfBlocked(trial),
			"%s prints nothing: an empty reply counts as a failure under failClosed%s", on, then)
		if !trial.Hook.FailClosed {
			f = codeReplyEmpty.Warnf("%s prints nothing, and some builds of Cursor block on an empty reply", on)
		}
		// Silence is the usual "no opinion" of a hook for Claude Code, so there it is only remarked on.
		if trial.Hook.Claude && !trial.Hook.FailClosed {
			f.Severity = diag.Info
		}
		return f.WithFix(`print {} for "no opinion"`), trial.Hook.FailClosed || len(event.Permissions) > 0
	case replay.IgnoredField:
		f := codeReplyIgnored.Warnf("%s replies with %s, which is ignored: %s", on, detail, reads)
		if strings.Contains(fault.Detail, ", ") {
			f = codeReplyIgnored.Warnf("%s replies with fields that are ignored (%s): %s", on, detail, reads)
		}
		switch {
		case fault.Hint != "":
			f = f.WithFix("write %s", fault.Hint)
		case fault.Detail == "updated_input":
			f = f.WithFix("move the hook to preToolUse, the only event that can rewrite a command")
		case fault.Detail == "permission" && slices.Contains(event.Reply, "continue"):
			f = f.WithFix(`reply {"continue": false} to stop the prompt`)
		}
		return f, true
	case replay.IdleField:
		return codeReplyIgnored.Infof("%s replies with %s, which is ignored and does no harm", on, detail), true
	case replay.BadValue:
		if trial.Effect != replay.Blocked {
			then = ""
		}
		return codeReplyValue.Finding(errorIfBlocked(trial), "%s replies %s, where Cursor expects %s%s",
			on, detail, fault.Hint, then), true
	case replay.AskIgnored:
		return codeReplyAsk.Warnf(`%s replies "ask", which this event does not enforce: the user is not asked`, on).
			WithFix(`reply "deny", or ask from beforeShellExecution or beforeMCPExecution`), true
	case replay.AskDenies:
		return codeReplyAsk.Warnf(`%s replies "ask", which on this event denies: the user is not asked`, on).
			WithFix(`reply "allow" or "deny"`), true
	case replay.ClaudeShape:
		return codeReplyClaude.Warnf(
			"%s replies in Claude Code's shape (%s), which is not documented for this hook: %s",
			on, detail, reads).WithFix("%s", ownReply(event)), true
	default:
		return codeReplyNoPlugin.Errorf("the pluginPaths entry %s is no plugin: %s", detail, fault.Hint), true
	}
}

// ownReply advises on the reply that takes the place of Claude Code's.
func ownReply(event host.Event) string {
	switch {
	case slices.Contains(event.Reply, "permission"):
		return `reply {"permission": "deny"} to block, and {"permission": "allow"} otherwise`
	case slices.Contains(event.Reply, "followup_message"):
		return `reply {"followup_message": "…"} to make the agent go on`
	case event.Blocks:
		return `reply {"continue": false} to block`
	}
	return "reply with the fields that `hookproof events " + event.Name + "` shows, at the top level"
}

func errorIfBlocked(trial *replay.Trial) diag.Severity {
	if trial.Effect == replay.Blocked {
		return diag.Error
	}
	return diag.Warning
}

// consequence says what a failed run means for the action.
func consequence(trial *replay.Trial) string {
	switch trial.Effect {
	case replay.Blocked:
		return "; the action would be blocked"
	case replay.Allowed:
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
	if errorLine != "" {
		last = errorLine
	}
	if last == "" {
		return ""
	}
	return " (stderr: " + snippet(result, last) + ")"
}
