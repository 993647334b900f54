package check

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/hook/script/guess"
	"github.com/hookproof/hookproof/internal/host"
)

var (
	codeTextBlocks = diag.Code{ID: "HP730", Name: "text-blocks",
		Summary: "A script prints text on an event where anything but JSON blocks the action.",
		Explanation: "On the events with `permission`, stdout must be one JSON object. Send progress to stderr, and " +
			"put a message into `user_message` or `agent_message`."}
	codeTextLost = diag.Code{ID: "HP731", Name: "text-is-lost",
		Summary: "A script prints text for the agent, and Cursor drops it.",
		Explanation: "Claude Code adds a hook's plain output to the context. Cursor reads only JSON: put the text into " +
			"`additional_context`, or on `stop` into `followup_message`. Text beside a reply spoils that reply too."}
	codeExitOne = diag.Code{ID: "HP732", Name: "exit-does-not-block",
		Summary: "A script means to block, and exits with a code that lets the action go on.",
		Explanation: "Only exit code 2 blocks. After any other but 0, Cursor drops the reply, a `deny` too, unless the " +
			"entry has `failClosed`."}

	printCheck = Check{Codes: []diag.Code{codeTextBlocks, codeTextLost, codeExitOne}, Run: eachScript(func(h scriptedHook) {
		checkText(h)
		checkExits(h)
	})}
)

func checkText(h scriptedHook) {
	for _, output := range h.Outputs {
		isText := output.Form == script.Prose || output.Form == script.Document
		if !isText || output.Stderr || output.OnError || !h.reachesCursor(output) {
			continue
		}
		if f, wrong := h.judgeText(output); wrong {
			h.report(output.Place, f)
			return
		}
	}
}

// reachesCursor reports whether the hook may exit with 0 after an output. Where it may also fail after it,
// a variable that is not followed may decide that, so the output must be certain.
func (h scriptedHook) reachesCursor(output *script.Output) bool {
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

func (h scriptedHook) judgeText(output *script.Output) (diag.Finding, bool) {
	if len(h.event.Permissions) > 0 {
		return codeTextBlocks.Warnf("this text is not JSON, so %s blocks the action whenever it is printed", h.event.Name).
			WithFix("print it to stderr, or put it into a JSON reply"), true
	}
	if h.spoilsReply(output) {
		return codeTextLost.Warnf("with this text beside it the reply is not JSON, so Cursor drops both").
			WithFix("print the text to stderr"), true
	}
	field := "additional_context"
	if h.event.Loops {
		field = "followup_message"
	}
	if len(h.event.Reply) == 0 && !h.servesClaude() && guess.Reminds.Holds(output.Text) && h.followsATool() {
		return codeTextLost.Warnf("%s reads no output, so this reminder never reaches the agent", h.event.Name).
			WithFix(`register the script for postToolUse, and reply {"additional_context": "…"}`), true
	}
	// On these two, Claude Code makes context of whatever is printed.
	opensTurn := h.event.Name == "sessionStart" || h.event.Name == "beforeSubmitPrompt"
	meant := opensTurn && !tellsProgress(output.Text) ||
		(opensTurn || !h.hook.Claude) && (output.Form == script.Document || guess.AddressesReader.Holds(output.Text)) ||
		!h.event.Loops && guess.Reminds.Holds(output.Text)
	if !meant || !slices.Contains(h.event.Reply, field) || h.replies(field, "hookSpecificOutput.additionalContext") {
		return diag.Finding{}, false
	}
	return codeTextLost.Warnf("Cursor drops output that is not JSON, so this text never reaches the agent").
		WithFix(`reply {"%s": "…"}`, field), true
}

// followsATool reports whether postToolUse comes at the same moment as the hook's event.
func (h scriptedHook) followsATool() bool {
	return slices.Contains([]string{"afterFileEdit", "afterShellExecution", "afterMCPExecution"}, h.event.Name)
}

// tellsProgress reports whether text is a note on what the script itself is doing, which nobody will miss.
func tellsProgress(text string) bool {
	const short = 140
	return len(text) < short && !strings.Contains(text, "\n") && guess.TellsProgress.Holds(text)
}

// spoilsReply reports whether text always comes with a reply that the event would act on.
func (h scriptedHook) spoilsReply(text *script.Output) bool {
	return slices.ContainsFunc(h.Exits, func(exit script.Exit) bool {
		return exit.Code == 0 && slices.Contains(exit.Must, text) && slices.ContainsFunc(exit.May, func(o *script.Output) bool {
			return !o.Stderr && slices.ContainsFunc(o.Fields, func(f script.Field) bool {
				return slices.Contains(h.event.Reply, f.Name) && !isIdle(f)
			})
		})
	})
}

var anyWord = script.Pattern(`\pL\pL`)

// says reports whether a pattern matches the text of one of the outputs.
func says(outputs []*script.Output, pattern *regexp.Regexp) bool {
	return slices.ContainsFunc(outputs, func(output *script.Output) bool { return pattern.MatchString(output.Text) })
}

func checkExits(h scriptedHook) {
	if !h.event.Blocks || h.hook.FailClosed {
		return
	}
	for _, exit := range h.Exits {
		if exit.Code <= 0 || exit.Code == host.ExitBlocks || exit.OnError {
			continue
		}
		// What is printed on the way to every exit, such as a banner, says nothing about this one.
		own := slices.DeleteFunc(slices.Clone(exit.Must), func(output *script.Output) bool {
			return slices.ContainsFunc(h.Exits, func(other script.Exit) bool {
				return other.Code == 0 && slices.Contains(other.Must, output)
			})
		})
		switch {
		case slices.ContainsFunc(own, refuses):
			h.report(exit.Place, codeExitOne.Warnf(
				"after exit code %d Cursor drops the reply and lets the action go on, so this guard never blocks here",
				exit.Code).WithFix("exit with 0 after the reply, or with 2"))
		case says(own, guess.SaysBlocked.Pattern()),
			len(h.event.Permissions) > 0 && !h.isGuard() && says(own, anyWord()) &&
				!says(own, guess.GivesUp.Pattern()):
			h.report(exit.Place, codeExitOne.Warnf(
				"exit code %d lets the action go on, so this guard never blocks here", exit.Code).WithFix("exit with 2"))
		}
	}
}
