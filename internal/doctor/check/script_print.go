package check

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/hook/script/guess"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/text/pattern"
)

var (
	codeTextBlocks = define(diag.Code{ID: "HP730", Name: "text-blocks",
		Summary: "A script prints text on an event where anything but JSON blocks the action.",
		Explanation: "On the events with `permission`, stdout must be one JSON object. Send progress to stderr, and " +
			"put a message into `user_message` or `agent_message`."})
	codeTextLost = define(diag.Code{ID: "HP731", Name: "text-is-lost",
		Summary: "A script prints text for the agent, and the host drops it.",
		Explanation: "Cursor reads only JSON: put the text into `additional_context`, or on `stop` into " +
			"`followup_message`. Claude Code and Codex add plain output to the context at the start of a session and on a " +
			"prompt; after a tool they need `additionalContext`. Text beside a reply spoils that reply too."})
	codeExitOne = define(diag.Code{ID: "HP732", Name: "exit-does-not-block",
		Summary: "A script means to block, and exits with a code that lets the action go on.",
		Explanation: "Only exit code 2 blocks. After any other but 0, Cursor and Codex drop the reply, a `deny` too, " +
			"and the action goes on unless the entry fails closed. After an action, and at the end of a turn, " +
			"not even 2 blocks in Cursor."})
	codeExitMute = define(diag.Code{ID: "HP733", Name: "exit-needs-stderr",
		Summary: "A script exits with 2 and prints nothing to stderr, so Codex does not block.",
		Explanation: "Codex takes the reason from stderr, and without one counts the hook as failed, whatever stands on " +
			"stdout. Exit code 2 with the reason on stderr blocks in Cursor and Claude Code too."})
)

func checkText(h scriptedHook) {
	answer := h.answer(0)
	answer.Text, answer.FailClosed = "text", false
	ruling := h.event.Judge(answer)
	lost := host.Slip{Kind: host.NotJSON} // as it is where the host takes text
	if len(ruling.Slips) > 0 {
		lost = ruling.Slips[0]
	}
	for _, output := range h.Outputs {
		isText := output.Form == script.Prose || output.Form == script.Document
		if !isText || output.Stderr || output.OnError || !h.reachesHost(output) {
			continue
		}
		var f diag.Finding
		switch {
		case ruling.Effect == host.Blocked:
			f = codeTextBlocks.Warnf("this text is not JSON, so %s blocks the action whenever it is printed", h.event.Name).
				WithFix("put it into a JSON reply, or print it to stderr: %s", printsToStderr.at(output.Place))
		case h.spoilsReply(output):
			lost.Kind = host.NotJSON
			f = codeTextLost.Warnf("with this text beside it the reply is not JSON, so %s drops the reply", h.event.Host).
				WithFix("print the text to stderr: %s", printsToStderr.at(output.Place))
		case lost.Fix != "" && h.isForTheAgent(output, lost):
			f = codeTextLost.Warnf("%s drops output that is not JSON, so this text never reaches the agent", h.event.Host).
				WithFix("%s", lost.Fix)
			if lost.Meant != "" && !h.event.Host.Document.Nested {
				f.Fix += ": " + printsReply.at(output.Place, lost.Meant)
			}
		default:
			continue
		}
		h.reportSlip(lost, output.Place, f)
		return
	}
}

// reachesHost reports whether the hook may exit with 0 after an output. Where it may also fail after it,
// a variable that is not followed may decide that, so the output must be certain.
func (h scriptedHook) reachesHost(output *script.Output) bool {
	// An option that is not followed, such as --self-test, may be what leads to the output.
	if h.HasModes && slices.ContainsFunc(h.Exits, func(exit script.Exit) bool {
		return exit.Code <= 0 && !exit.OnError && !slices.Contains(exit.Must, output)
	}) {
		return false
	}
	var may, must, fails bool
	for _, exit := range h.Exits {
		if exit.OnError || !slices.Contains(exit.May, output) {
			continue
		}
		may = may || exit.Code <= 0
		must = must || exit.Code <= 0 && slices.Contains(exit.Must, output)
		fails = fails || exit.Code > 0
	}
	return must || may && (!fails || !h.event.Blocks)
}

// isForTheAgent reports whether a text that the host drops was meant to reach the agent, and has no other way there.
func (h scriptedHook) isForTheAgent(output *script.Output, lost host.Slip) bool {
	reminds := guess.Reminds.Holds(output.Text)
	instructs := output.Form == script.Document || guess.AddressesReader.Holds(output.Text)
	switch {
	case lost.Meant == "": // the event cannot tell the agent anything
		return reminds && !h.servesClaude()
	case h.replies(lost.Meant, "hookSpecificOutput.additionalContext"):
		return false
	case lost.Foreign: // another host makes context of whatever is printed here
		return instructs || !tellsProgress(output.Text)
	}
	return instructs && !h.hook.Claude || reminds && !h.event.Loops
}

// tellsProgress reports whether text is a note on what the script itself is doing, which nobody will miss.
func tellsProgress(text string) bool {
	const short = 140
	return len(text) < short && !strings.Contains(text, "\n") && guess.TellsProgress.Holds(text)
}

// spoilsReply reports whether text always comes with a reply that the event would act on.
func (h scriptedHook) spoilsReply(text *script.Output) bool {
	for _, reply := range h.possibleReplies() {
		saysSomething := reply.Effect.Stops()
		for name, value := range host.Flatten(reply.Reply) {
			saysSomething = saysSomething || !host.Decides(name) && value != ""
		}
		if saysSomething && slices.ContainsFunc(h.Exits, func(exit script.Exit) bool {
			return exit.Code == 0 && slices.Contains(exit.Must, text) && slices.Contains(exit.May, reply.output)
		}) {
			return true
		}
	}
	return false
}

// replyStops reports whether the host stops the action for an output that is followed by an exit code.
func (h scriptedHook) replyStops(output *script.Output, exitCode int) bool {
	return refuses(output) &&
		slices.ContainsFunc(h.repliesOf(output, exitCode), func(reply possibleReply) bool { return reply.Effect.Stops() })
}

var anyWord = pattern.Lazy(`\pL\pL`)

// says reports whether a pattern matches the text of one of the outputs.
func says(outputs []*script.Output, pattern *regexp.Regexp) bool {
	return slices.ContainsFunc(outputs, func(output *script.Output) bool { return pattern.MatchString(output.Text) })
}

// onlyForwards reports whether the hook hands the payload on, as to a log or a server, and tests none of it.
func (h scriptedHook) onlyForwards() bool { return h.ReadsStdin && h.Escapes && !h.TestsPayload }

func checkExits(h scriptedHook) {
	for _, exit := range h.Exits {
		if exit.Code <= 0 || exit.OnError {
			continue
		}
		ruling := h.event.Judge(h.answer(exit.Code))
		own := h.ownOutputs(exit)
		switch {
		case len(ruling.Slips) > 0 && ruling.Slips[0].Kind == host.MuteBlock:
			if slip := ruling.Slips[0]; !ruling.Effect.Stops() && h.isMute(exit, own) {
				h.reportSlip(slip, exit.Place, codeExitMute.Warnf("this %s", slip.Cause).WithFix("%s", slip.Fix))
			}
		case len(ruling.Slips) > 0 && ruling.Slips[0].Kind == host.IdleBlock:
			h.reportIdleBlock(exit, own, ruling.Slips[0])
		case ruling.Effect != host.Allowed:
		case slices.ContainsFunc(own, func(output *script.Output) bool { return h.replyStops(output, exit.Code) }):
		case slices.ContainsFunc(own, refuses):
			h.reportExit(exit, codeExitOne.Warnf(
				"after exit code %d %s drops the reply and lets the action go on, so this guard never blocks here",
				exit.Code, h.event.Host).WithFix("exit with 0 after the reply; or %s", host.BlockEverywhere))
		case says(own, guess.SaysBlocked.Pattern()),
			len(h.event.Permissions) > 0 && !h.isGuard() && !h.onlyForwards() && says(own, anyWord()) &&
				!says(own, guess.GivesUp.Pattern()):
			h.reportExit(exit, codeExitOne.Warnf(
				"exit code %d lets the action go on, so this guard never blocks here", exit.Code).
				WithFix("%s", host.BlockEverywhere))
		}
	}
}

// ownOutputs returns what is printed on the way to an exit, and on no way to success.
// What is printed on every way, such as a banner, says nothing about this one.
func (h scriptedHook) ownOutputs(exit script.Exit) []*script.Output {
	return lists.Filter(exit.Must, func(output *script.Output) bool {
		return !slices.ContainsFunc(h.Exits, func(other script.Exit) bool {
			return other.Code == 0 && slices.Contains(other.Must, output)
		})
	})
}

// reportIdleBlock reports an exit that blocks, with a reason, on an event that has nothing to block.
// Own is what is printed on the way to it alone.
func (h scriptedHook) reportIdleBlock(exit script.Exit, own []*script.Output, slip host.Slip) {
	blocks := func(event host.Event, _ *script.Summary) bool { return event.Blocks }
	// A helper's exit may serve guards too, and Claude Code gives the code a meaning on more events.
	if !says(own, anyWord()) || says(own, guess.GivesUp.Pattern()) || h.servesClaude() || h.servesOtherEvent(blocks) ||
		h.inHelper(exit.Place) {
		return
	}
	fix := "register the script for an event that comes before the action"
	if i := slices.IndexFunc(h.event.Reply, host.IsMessage); i >= 0 {
		fix = "exit with 0, and reply: " + printsReply.at(exit.Place, h.event.Reply[i])
	}
	f := codeExitOne.Warnf("%s has nothing to block, so exit code %d stops nothing", h.event.Name, exit.Code)
	h.reportSlip(slip, exit.Place, f.WithFix("%s", fix))
}

// isMute reports whether nothing reaches stderr before an exit. Own is what is printed on the way to it alone.
func (h scriptedHook) isMute(exit script.Exit, own []*script.Output) bool {
	switch {
	case slices.ContainsFunc(exit.May, isStderr):
		return false
	case says(own, anyWord()), slices.ContainsFunc(own, refuses): // it gives its reason on stdout
		return true
	}
	// A program that has failed, a logger, or code that was not read may have said why.
	return len(h.Gaps) == 0 && !slices.ContainsFunc([]string{"warn", "warning", "error"}, h.Mentions) &&
		!slices.ContainsFunc(exit.May, func(output *script.Output) bool { return output.Form == script.UnknownForm })
}

// reportExit reports an exit whose code does not block, with the repair that makes it do so.
func (h scriptedHook) reportExit(exit script.Exit, f diag.Finding) {
	h.report(exit.Place, f.WithRepair("exit with %d", host.ExitBlocks).WithEdits(h.exitEdits(exit)...))
}
