package check

import (
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/host"
)

var (
	codeSilentBlocks = define(diag.Code{ID: "HP735", Name: "silence-blocks",
		Summary: "A script allows an action by printing nothing, and its entry has `failClosed`.",
		Explanation: "Under `failClosed`, no output counts as a failure, and so blocks. Print `{}` on each way that " +
			"lets the action go on."})
	codePasted = define(diag.Code{ID: "HP736", Name: "text-pasted-into-reply",
		Summary: "A script puts text between the quotes of its JSON reply without escaping it.",
		Explanation: "A double quote, a backslash or a line break in a command, a prompt or a file then makes the " +
			"reply invalid. That blocks on the events with `permission`, and elsewhere the reply is lost. Have `jq`, " +
			"`JSON.stringify` or `json.dumps` write it."})
)

func checkSilence(h scriptedHook) {
	if !h.hook.FailClosed || h.event.Judge(h.answer(0)).Effect != host.Blocked || h.mayPrintUnseen() {
		return
	}
	// Where the script does speak to allow, a silent way may be one that is never taken, unless the payload picks it.
	speaks := slices.ContainsFunc(h.Outputs, mayAllow)
	for _, exit := range slices.Backward(h.Exits) {
		silent := !slices.ContainsFunc(exit.May, mayAllow) &&
			!slices.ContainsFunc(exit.Must, func(output *script.Output) bool { return !output.Stderr })
		if exit.Code != 0 || exit.OnError || !silent || speaks && !exit.Chosen || h.PassedOn && len(h.Scripts) == 0 {
			continue
		}
		at := exit.Place
		if at.Inline() && len(h.Scripts) > 0 {
			at = script.Place{File: h.Scripts[len(h.Scripts)-1]}
		}
		h.reportSlip(host.Slip{Kind: host.Silent}, at, codeSilentBlocks.Warnf(
			"the script prints nothing when it allows, which %s takes for a failure, so the action is blocked",
			h.event.Host.Document.FailClosed).
			WithFix("print an empty reply before it ends: %s", printsNoOpinion.at(at)))
		return
	}
}

// mayPrintUnseen reports whether the hook may reply in a way that was not followed.
func (h scriptedHook) mayPrintUnseen() bool {
	if h.PrintsOnExit || slices.ContainsFunc(h.Gaps, func(gap script.Gap) bool { return !gap.Chosen }) {
		return true
	}
	// Beyond the shell, a dependency may do the printing. Then no refusal is seen either.
	return !slices.ContainsFunc(h.Outputs, mayAllow) && (h.Spells("allow") || !h.mayRefuse() &&
		slices.ContainsFunc(h.Scripts, func(file *script.File) bool { return languageOf(file) != command.Shell }))
}

// mayAllow reports whether an output may be what a script prints to let the action go on.
func mayAllow(output *script.Output) bool {
	return !output.Stderr && !output.OnError && !slices.ContainsFunc(output.Fields, func(f script.Field) bool {
		return !f.Varies && len(f.Values) > 0 && !slices.ContainsFunc(f.Values, func(value script.Literal) bool {
			return !host.Refuses(f.Name, valueOf(value))
		})
	})
}

// freeTexts names the fields of payloads in which quotes and line breaks are usual.
var freeTexts = strings.Fields("command tool_input.command prompt content tool_input.content output tool_output " +
	"result_json text task summary error_message")

func checkPasted(h scriptedHook) {
	spoilt := h.answer(0)
	spoilt.Text = "text"
	effect := h.event.Judge(spoilt).Effect
	for _, reply := range h.possibleReplies() {
		// Nothing changes for a reply that blocks anyway, or of which the event reads nothing.
		if effect == host.Blocked && reply.Effect == host.Blocked || effect != host.Blocked && len(reply.Reply) == 0 ||
			reply.output.OnError || h.blocksAnyway(reply.output) {
			continue
		}
		consequence := h.event.Host.Name + " drops it"
		if effect == host.Blocked {
			consequence = "that blocks the action"
		}
		for _, pasted := range reply.output.Pasted {
			var cause string
			switch {
			case pasted.Text == "\n":
				cause = "the line break in this string"
			case strings.HasSuffix(pasted.Text, ".md"), strings.HasSuffix(pasted.Text, ".mdc"):
				cause = "a line break or a double quote in " + pasted.Text
			case slices.Contains(freeTexts, pasted.Text) && h.event.HasField(pasted.Text):
				cause = "a double quote in the payload's " + pasted.Text
			default:
				continue
			}
			h.report(pasted.Place, codePasted.Warnf("%s makes this reply invalid JSON, and %s", cause, consequence).
				WithFix("have it escaped: %s", printsReply.at(pasted.Place, messageField(reply))))
			return
		}
	}
}

// messageField returns the name under which a reply has its text.
func messageField(reply possibleReply) string {
	for _, f := range reply.output.Fields {
		if host.IsMessage(f.Name) && !strings.Contains(f.Name, ".") {
			return f.Name
		}
	}
	return "message"
}
