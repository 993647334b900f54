package check

import (
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
)

var (
	codeReplyMisnamed = diag.Code{ID: "HP720", Name: "reply-field-misnamed",
		Summary: "A script's reply has a field under a name that Cursor does not read.",
		Explanation: "Cursor reads `user_message`, not `userMessage`, and `continue` rather than `permission` on a " +
			"prompt. A script that also sends the right name is left alone. `--fix` corrects a name that differs only " +
			"in its spelling."}
	codeReplyUnread = diag.Code{ID: "HP721", Name: "reply-not-read",
		Summary: "A script replies with a field that only other events read.",
		Explanation: "Each event reads its own few fields, and some read none: nothing can be denied after an edit " +
			"or on `stop`. The finding names the events that would take the reply."}
	codeAskIgnored = diag.Code{ID: "HP722", Name: "reply-asks-in-vain",
		Summary: "A script replies `ask` on an event that does not ask.",
		Explanation: "Only `beforeShellExecution` and `beforeMCPExecution` ask the user. On `preToolUse` the action " +
			"goes on, and on `subagentStart` it is denied."}
	codePermissionValue = diag.Code{ID: "HP723", Name: "reply-value-invalid",
		Summary: "A script replies with a `permission` that is outside the event's schema.",
		Explanation: "Cursor blocks the action for such a reply, so `\"permission\": \"approve\"` does the opposite of " +
			"what it says."}

	replyCheck = Check{Codes: []diag.Code{codeReplyMisnamed, codeReplyUnread, codeAskIgnored, codePermissionValue},
		Run: eachScript(checkReplies)}
)

const claudeDecision = "hookSpecificOutput.permissionDecision"

func checkReplies(h scriptedHook) {
	for _, output := range h.Outputs {
		if output.Stderr || output.Form != script.Reply {
			continue
		}
		for _, f := range output.Fields {
			switch {
			case len(h.event.Permissions) > 0 && f.Name == "permission", h.decidesInClaudesWords(f):
				h.checkPermission(output, f)
			case len(h.event.Reply) == 0 && !h.servesClaude() && len(h.siblings()) == 0 && isClaudeMessage(f):
				h.report(h.inStartedScript(f.Place, output),
					codeReplyUnread.Warnf("%s reads no reply, so nobody gets this text", h.event.Name).
						WithFix("register the script for postToolUse, and reply with additional_context"))
				return
			case slices.Contains(h.event.Reply, f.Name), strings.Contains(f.Name, "."), h.isReadElsewhere(f):
			case h.checkName(output, f):
			case h.checkEvent(output, f):
				return // one finding tells that the script is on the wrong event
			}
		}
	}
}

// decidesInClaudesWords reports whether a field is Claude Code's permission, and the one that counts. On an entry of
// Cursor's shape it may not be read at all, but an ask is in vain either way.
func (h scriptedHook) decidesInClaudesWords(f script.Field) bool {
	return h.event.Name == "preToolUse" && f.Name == claudeDecision && (h.hook.Claude || !h.replies("permission"))
}

// isClaudeMessage reports whether a field holds a text under one of Claude Code's names.
func isClaudeMessage(f script.Field) bool {
	return (f.Name == "systemMessage" || f.Name == "hookSpecificOutput.additionalContext") && !isIdle(f)
}

// isReadElsewhere reports whether a field of a reply is there for another event that the script serves.
func (h scriptedHook) isReadElsewhere(f script.Field) bool {
	return h.servesOtherEvent(func(event host.Event, other *script.Summary) bool {
		return slices.Contains(event.Reply, f.Name) && slices.ContainsFunc(other.Outputs, func(output *script.Output) bool {
			return slices.ContainsFunc(output.Fields, func(same script.Field) bool { return same.Place == f.Place })
		})
	})
}

// inStartedScript returns a place if it lies in a script of this hook, and otherwise the statement that leads there.
// A shared helper is right for other events, so the fault is in its use.
func (h scriptedHook) inStartedScript(at script.Place, output *script.Output) script.Place {
	if at.Inline() || slices.Contains(h.Scripts, at.File) {
		return at
	}
	return output.Via
}

func (h scriptedHook) checkPermission(output *script.Output, f script.Field) {
	for _, value := range f.Values {
		accepted := slices.Contains(h.event.AcceptedPermissions(), value.Text)
		switch {
		case slices.Contains(h.event.Permissions, value.Text), value.Text == "", !accepted && f.Name == claudeDecision:
		case value.Text == "ask" && h.servesOtherEvent(func(event host.Event, _ *script.Summary) bool {
			return event.Ask == host.AskEnforced
		}):
		case accepted && h.blocksAnyway(output):
		case accepted:
			consequence := "the action goes on and nobody is asked"
			if h.event.Ask == host.AskDenies {
				consequence = "it counts as deny"
			}
			h.report(h.inStartedScript(value.Place, output),
				codeAskIgnored.Warnf("%s does not enforce ask, so %s", h.event.Name, consequence).
					WithFix("reply deny, or ask on beforeShellExecution or beforeMCPExecution"))
		default:
			h.report(h.inStartedScript(value.Place, output),
				codePermissionValue.Warnf("%q is no permission of %s, so this reply is invalid and blocks the action",
					value.Text, h.event.Name).WithFix("reply %s", orList(h.event.Permissions)))
		}
	}
}

// stops reports whether a field of a reply may say that the action must not go on.
func stops(f script.Field) bool {
	var words []string
	switch f.Name {
	case "permission", "decision", "action", "permissionDecision", claudeDecision:
		words = []string{"deny", "ask", "block"}
	case "continue", "allow", "allowed":
		words = []string{"false"}
	case "block", "blocked", "deny":
		words = []string{"true"}
	}
	return mayBe(f, words...)
}

func mayBe(f script.Field, texts ...string) bool {
	return slices.ContainsFunc(f.Values, func(value script.Literal) bool { return slices.Contains(texts, value.Text) })
}

// refuses reports whether an output is a reply that may say so.
func refuses(output *script.Output) bool {
	return !output.Stderr && slices.ContainsFunc(output.Fields, stops)
}

// replies reports whether some reply of the hook has one of the fields.
func (h scriptedHook) replies(names ...string) bool {
	return slices.ContainsFunc(h.Outputs, func(output *script.Output) bool { return !output.Stderr && has(output, names...) })
}

func has(output *script.Output, names ...string) bool {
	return slices.ContainsFunc(output.Fields, func(f script.Field) bool { return slices.Contains(names, f.Name) })
}

// isIdle reports whether a field says nothing that would be missed: it allows, or it is empty.
func isIdle(f script.Field) bool {
	if f.Name == "permission" || f.Name == "continue" {
		return !stops(f)
	}
	return !f.Varies && !slices.ContainsFunc(f.Values, func(value script.Literal) bool { return value.Text != "" })
}

// blocksAnyway reports whether each exit that may follow an output is the one that blocks.
func (h scriptedHook) blocksAnyway(output *script.Output) bool {
	return h.event.Blocks && !slices.ContainsFunc(h.Exits, func(exit script.Exit) bool {
		return exit.Code != host.ExitBlocks && slices.Contains(exit.May, output)
	})
}

// checkName reports a field that the event reads under another name, and says whether the field is of that kind.
func (h scriptedHook) checkName(output *script.Output, f script.Field) bool {
	meant, known := h.event.ReplyMeantBy(f.Name)
	if !known {
		return false
	}
	respelt, decides := host.SameName(meant, f.Name), meant == "permission" || meant == "continue"
	// Whether Cursor reads Claude Code's replies beyond those that it documents is not established.
	maybeRead := h.servesClaude() && !respelt || f.Name == "decision" && (h.event.Subject == host.SubjectTool || mayBe(f, "block")) ||
		h.replies("hookSpecificOutput") || f.Name == "reason" && has(output, "decision")
	switch {
	case maybeRead, output.Open, has(output, meant), isIdle(f):
	case decides && (!stops(f) || h.blocksAnyway(output) || slices.ContainsFunc(h.Outputs, func(o *script.Output) bool {
		return slices.ContainsFunc(o.Fields, func(right script.Field) bool { return right.Name == meant && stops(right) })
	})):
	case !decides && h.replies(meant):
	case !respelt && h.event.Loops && has(output, "decision"): // a remark on letting the agent stop is no follow-up
	case !decides && !respelt && (h.replies(messageFields...) || meant == "user_message" && !refuses(output)):
	case decides:
		h.report(h.inStartedScript(f.Place, output),
			codeReplyMisnamed.Warnf("%s reads %s, not %s, so this reply never blocks", h.event.Name, meant, f.Name).
				WithFix("reply %s", map[string]string{"permission": `"permission": "deny"`, "continue": `"continue": false`}[meant]))
	default:
		finding := codeReplyMisnamed.Warnf("%s reads %s, not %s, so %s", h.event.Name, meant, f.Name, lossOf(meant)).
			WithFix("write %s", meant)
		if respelt {
			finding.Edits = h.renameField(f.Name, meant)
		}
		h.report(f.Place, finding)
	}
	return true
}

var messageFields = []string{"user_message", "agent_message", "additional_context", "followup_message"}

// lossOf says what follows if a field of a reply is not read.
func lossOf(field string) string {
	switch {
	case host.SameName(field, "user_message"):
		return "the user never sees this message"
	case field == "permission" || field == "continue":
		return "this blocks nothing"
	case slices.ContainsFunc(messageFields, func(name string) bool { return host.SameName(name, field) }):
		return "the agent never gets this text"
	}
	return "it has no effect"
}

// checkEvent reports a field that only other events read, and says whether it did.
func (h scriptedHook) checkEvent(output *script.Output, f script.Field) bool {
	readers := cursor.Host.EventsReading(f.Name)
	decides := f.Name == "permission" || f.Name == "continue"
	// A message that is sent under several names arrives if the event reads one of them.
	arrives := slices.ContainsFunc(output.Fields, func(other script.Field) bool {
		meant, _ := h.event.ReplyMeantBy(other.Name)
		return slices.Contains(messageFields, meant) || other.Name == "hookSpecificOutput" || other.Name == "decision"
	})
	switch {
	case len(readers) == 0, isIdle(f), output.Open, arrives, f.Name == "continue" && (h.servesClaude() || h.event.Loops):
		return false
	case !decides && slices.ContainsFunc(h.event.Reply, func(name string) bool {
		return slices.Contains(messageFields, name) && h.replies(name) && !h.event.Blocks
	}):
		return false
	}
	reads := "no reply"
	if len(h.event.Reply) > 0 {
		reads = "no " + f.Name
	}
	fix := "register the script for " + orList(readers)
	if instead := h.fieldForSameReader(f.Name); instead != "" {
		fix = "reply with " + instead + ", or " + fix
	}
	h.report(h.inStartedScript(f.Place, output),
		codeReplyUnread.Warnf("%s reads %s, so %s", h.event.Name, reads, lossOf(f.Name)).WithFix("%s", fix))
	return true
}

// fieldForSameReader returns the field of this event's reply that carries a message to whom another was meant for:
// the user, or else the agent. It returns "" if there is none.
func (h scriptedHook) fieldForSameReader(name string) string {
	forUser := host.SameName(name, "user_message")
	for _, field := range h.event.Reply {
		if slices.Contains(messageFields, field) && (field == "user_message") == forUser {
			return field
		}
	}
	return ""
}
