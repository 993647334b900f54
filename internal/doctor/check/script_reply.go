package check

import (
	"slices"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/hook/script/guess"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/text/lists"
)

var (
	codeReplyMisnamed = define(diag.Code{ID: "HP720", Name: "reply-field-misnamed",
		Summary: "A script's reply has a field under a name, or at a level, that the host does not read.",
		Explanation: "Cursor reads `user_message`, not `userMessage`, and `continue` rather than `permission` on a " +
			"prompt. Claude Code and Codex read `permissionDecision` and `additionalContext` only inside " +
			"`hookSpecificOutput`. A script that also sends the right name is left alone. `--fix` corrects a name that differs only " +
			"in its spelling."})
	codeReplyUnread = define(diag.Code{ID: "HP721", Name: "reply-not-read",
		Summary: "A script replies with a field that only other events read.",
		Explanation: "Each event reads its own few fields, and some read none: nothing can be denied after an edit " +
			"or on `stop`. The finding names the events that would take the reply."})
	codeAskIgnored = define(diag.Code{ID: "HP722", Name: "reply-asks-in-vain",
		Summary: "A script replies `ask` on an event that does not ask.",
		Explanation: "In Cursor only `beforeShellExecution` and `beforeMCPExecution` ask the user: on `preToolUse` the " +
			"action goes on, and on `subagentStart` it is denied. Codex never asks, and the action goes on."})
	codePermissionValue = define(diag.Code{ID: "HP723", Name: "reply-value-invalid",
		Summary: "A script replies with a decision that is outside the event's schema.",
		Explanation: "Cursor blocks the action for such a reply, so `\"permission\": \"approve\"` does the opposite of " +
			"what it says. Claude Code and Codex throw the reply away, so `\"permissionDecision\": " +
			"\"block\"` blocks nothing."})
	codeReplyVoided = define(diag.Code{ID: "HP724", Name: "reply-thrown-away",
		Summary: "The host throws a script's whole reply away, for a field that it has or lacks.",
		Explanation: "Claude Code and Codex need `hookEventName` in `hookSpecificOutput`. Codex also drops a reply with " +
			"a field that it does not know, such as Cursor's `permission`, and a refusal without a reason. The action " +
			"then goes on. Exit code 2 with the reason on stderr blocks in all three."})

	codeClaudeReply = define(diag.Code{ID: "HP712", Name: "claude-reply-unsure",
		Summary: "A guard refuses only in Claude Code's words, where Cursor is not known to read them.",
		Explanation: "Cursor documents `hookSpecificOutput` for `PreToolUse`, and `\"decision\": \"block\"` for `Stop` " +
			"and `SubagentStop`, in hooks of Claude Code's shape. Whether it reads them anywhere " +
			"else is not established."})
)

// replyCodes has the code of each slip that reading can tell. The others need a run.
var replyCodes = map[host.SlipKind]diag.Code{
	host.Misnamed: codeReplyMisnamed, host.WrongEvent: codeReplyUnread, host.AsksInVain: codeAskIgnored,
	host.BadValue: codePermissionValue, host.Unsure: codeClaudeReply, host.Voided: codeReplyVoided,
}

// checkReplies has the host judge each reply that the script may print.
func checkReplies(h scriptedHook) {
	told := map[host.SlipKind]bool{}
	for _, reply := range h.possibleReplies() {
		for _, slip := range reply.Slips {
			code, readable := replyCodes[slip.Kind]
			// These two are about the script as a whole, so one finding tells them.
			once := slip.Kind == host.WrongEvent || slip.Kind == host.Unsure
			if !readable || once && told[slip.Kind] || h.excuses(reply, slip) {
				continue
			}
			told[slip.Kind] = true
			f := code.Warnf("%s %s", h.event.Name, slip.Cause).WithFix("%s", slip.Fix)
			at := reply.placeOf(slip)
			switch {
			case slip.Kind == host.Unsure:
				f.Severity = diag.Info
			case slip.Kind == host.Misnamed && (!host.Decides(slip.Field) || h.replyEdits(slip) != nil):
				f = f.WithRepair("write %s", slip.Meant).WithEdits(h.replyEdits(slip)...)
			case h.inHelper(at):
				at = reply.output.Via // a shared helper is right for other events, so the fault is in its use
			}
			h.reportSlip(slip, at, f)
		}
	}
}

// isRespelt reports whether a field differs from the right one only in its spelling, or in where it stands.
func isRespelt(slip host.Slip) bool {
	return host.SameName(host.Leaf(slip.Field), host.Leaf(slip.Meant))
}

// excuses reports whether the rest of the script makes a slip in one of its replies harmless, or uncertain.
func (h scriptedHook) excuses(reply possibleReply, slip host.Slip) bool {
	decides := host.Decides(slip.Field)
	switch {
	case decides && h.blocksAnyway(reply.output), h.isForOtherEvent(reply, slip), h.isForOtherHost(slip):
		return true
	case slip.Kind == host.BadValue:
		// Reading does not tell the type of a value, and an empty one is a variable that was not followed.
		text, _ := reply.fields[slip.Field].(string)
		return text == "" || !h.isOneOfAFew(slip.Field)
	case slip.Kind == host.Voided:
		// Reading joins the fields of several ways into one reply, so two of them need not meet.
		mayHaveIt := slip.Meant != "" && (reply.output.Open || reply.fields[slip.Meant] == "")
		return slip.Beside != "" || mayHaveIt || reply.fields[slip.Field] == "" ||
			refuses(reply.output) && h.blocksAnyway(reply.output)
	case slip.Kind == host.Unsure:
		return !host.Refuses(slip.Field, reply.fields[slip.Field]) || h.event.Refusal() == "" || h.refusesSurely()
	case slip.Kind == host.AsksInVain:
		return false
	case reply.output.Open: // it may have the right field too
		return true
	case decides:
		return h.refusesSurely()
	}
	return host.IsMessage(slip.Field) && !isRespelt(slip) && h.isMereRemark(reply, slip)
}

// isOneOfAFew reports whether the event lists all the values that a field of its reply may hold.
func (h scriptedHook) isOneOfAFew(path string) bool {
	return slices.ContainsFunc(h.event.ReplyFields(), func(f host.Field) bool { return f.Name == path && f.Values != nil })
}

// isForOtherEvent reports whether the script is registered for another event too, on which the field does its job.
func (h scriptedHook) isForOtherEvent(reply possibleReply, slip host.Slip) bool {
	field := reply.field(slip.Field)
	return h.servesOtherEvent(func(event host.Event, other *script.Summary) bool {
		reaches := slices.ContainsFunc(other.Outputs, func(output *script.Output) bool {
			return slices.ContainsFunc(output.Fields, func(f script.Field) bool { return f.Place == field.Place })
		})
		return reaches && !slices.ContainsFunc(event.Judge(reply.answer).Slips, func(there host.Slip) bool {
			// A field whose value is at fault there is still one of that event's.
			onlyItsValue := there.Kind != slip.Kind && (there.Kind == host.AsksInVain || there.Kind == host.BadValue)
			return there.Field == slip.Field && there.Kind != host.Unsure && !onlyItsValue
		})
	})
}

// isForOtherHost reports whether a field has another host's name, in a script that shows signs of serving several.
func (h scriptedHook) isForOtherHost(slip host.Slip) bool {
	switch {
	case host.Decides(slip.Field) && (slip.Kind == host.Misnamed || slip.Kind == host.BadValue) && h.refusesPerAgent():
		return true
	case !slip.Foreign || slip.Kind == host.Unsure:
		return false
	case slip.Kind == host.AsksInVain:
		return !h.hook.Claude && h.replies("permission")
	case slip.Kind == host.Voided: // the script may tell the hosts apart, and give this one a reply of its own
		return slices.ContainsFunc(h.possibleReplies(), func(other possibleReply) bool {
			return len(other.Slips) == 0 && len(other.Reply) > 0 && (other.Effect.Stops() || !h.isGuard())
		})
	case slip.Kind == host.Misnamed && (h.replies(slip.Meant) || h.pass.IsCursor() && h.replies("hookSpecificOutput")):
		return true
	}
	return h.servesClaude() && !isRespelt(slip)
}

// refusesPerAgent reports whether a guard names an agent whose hooks we do not check, and also has the way to block
// that is right for those which we do. Its other refusals are then taken to be for that agent.
func (h scriptedHook) refusesPerAgent() bool {
	return h.event.Blocks && h.exitsToBlock() && slices.ContainsFunc(h.Literals, guess.NamesUncheckedAgent.Holds)
}

// isMereRemark reports whether a lost message is not the script's point: another of its messages arrives,
// or it stands in a reply that allows, and that has something else to say.
func (h scriptedHook) isMereRemark(reply possibleReply, slip host.Slip) bool {
	messages := lists.Filter(h.event.Reply, host.IsMessage)
	if h.replies(messages...) {
		return true
	}
	if reply.Effect.Stops() && len(messages) == 0 {
		return true // the refusal works, and the event has no place for a reason
	}
	besideAnAllow := slip.Kind == host.Misnamed && len(h.event.Permissions) > 0 && !refuses(reply.output)
	return besideAnAllow && (len(reply.Reply) > 0 || h.isGuard())
}
