package host

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/text/english"
)

// This file says what the author of a reply meant by a field, on whichever host, and what follows if it is not read.

// refusals has the folded names by which replies decide, each with the values that refuse.
var refusals = map[string][]any{
	"permission": {"deny", "ask", "block"}, "decision": {"deny", "ask", "block"}, "action": {"deny", "ask", "block"},
	"permissiondecision": {"deny", "ask", "block"},
	"continue":           {false}, "allow": {false}, "allowed": {false},
	"block": {true}, "blocked": {true}, "deny": {true},
}

// The folded names by which replies carry a message.
var (
	messagesToUser  = []string{"usermessage", "systemmessage", "reason", "permissiondecisionreason", "message"}
	messagesToAgent = []string{"agentmessage", "additionalcontext", "context", "followupmessage", "followup"}
)

// Leaf returns the name of a field without the object that holds it.
func Leaf(path string) string { return path[strings.LastIndexByte(path, '.')+1:] }

func leaf(path string) string { return fold(Leaf(path)) }

// Decides reports whether a field of a reply is meant to say if the action may go on.
func Decides(path string) bool { return refusals[leaf(path)] != nil }

// Refuses reports whether a field of a reply is meant to say that the action must not go on.
func Refuses(path string, value any) bool { return slices.Contains(refusals[leaf(path)], value) }

// IsMessage reports whether a field of a reply is meant to tell the user or the agent something.
func IsMessage(path string) bool {
	return tellsUser(path) || slices.Contains(messagesToAgent, leaf(path))
}

func tellsUser(path string) bool { return slices.Contains(messagesToUser, leaf(path)) }

// byStrictness puts last the value of a deciding field that prevails.
var byStrictness = []any{true, "approve", "allow", "ask", "defer", "deny", "block", false}

// Merge returns a field's value after a later reply: the strictest decision prevails, messages are joined,
// and otherwise the last counts.
func Merge(path string, earlier, later any) any {
	first, _ := earlier.(string)
	second, isText := later.(string)
	switch {
	case Decides(path) && slices.Index(byStrictness, earlier) > slices.Index(byStrictness, later):
		return earlier
	case IsMessage(path) && isText:
		return strings.Trim(first+"\n"+second, "\n")
	}
	return later
}

// Flatten returns the fields of a reply that are not null, and those of the objects directly in it, by their paths.
func Flatten(reply map[string]any) map[string]any {
	fields := map[string]any{}
	for name, value := range reply {
		members, _ := value.(map[string]any)
		for member, inner := range members {
			if inner != nil {
				fields[name+"."+member] = inner
			}
		}
		if value != nil {
			fields[name] = value
		}
	}
	return fields
}

// Holds reports whether a field of a reply may have a value.
func (f Field) Holds(value any) bool {
	switch value := value.(type) {
	case Unknown:
		return true
	case string:
		return f.Type == Any || f.Type == Text && (f.Values == nil || slices.Contains(f.Values, value))
	case bool:
		return f.Type == Any || f.Type == Boolean
	case map[string]any:
		return f.Type == Any || f.Type == Object
	case []any:
		return f.Type == Any || f.Type == List
	}
	return f.Type == Any || f.Type == Number
}

// JSON spells a value as JavaScript does, leaving <, > and & alone: guards search the raw text for them.
func JSON(value any) string {
	data, _ := jsondoc.Marshal(value, "") // values of payloads and replies always encode
	return string(data)
}

// NotRead explains a field that the event does not read. The fields are those of the whole reply, from Flatten.
func (e Event) NotRead(path string, fields map[string]any) Slip {
	meant, renamed := e.ReplyMeantBy(path)
	readers := e.Host.EventsReading(path)
	slip := Slip{Field: path, Meant: meant}
	switch {
	case e.isIdle(path, meant, fields):
		slip.Kind, slip.Cause = Idle, "ignores "+path+", which does no harm"
	case renamed && Decides(meant) && e.Refusal() != "":
		slip.Kind, slip.Fix = Misnamed, "reply "+e.Refusal()
		slip.Cause = fmt.Sprintf("reads %s, not %s, so this reply never blocks", meant, path)
	case renamed:
		slip.Kind, slip.Fix = Misnamed, "write "+meant
		slip.Cause = fmt.Sprintf("reads %s, not %s, so %s", meant, path, lossOf(meant))
	case len(readers) > 0 || Decides(path):
		return e.WrongEvent(path, readers)
	case len(e.Reply) == 0:
		slip.Kind, slip.Cause = Unread, "ignores "+path+": it reads no reply"
	default:
		slip.Kind, slip.Cause = Unread, "ignores "+path+": it reads only "+strings.Join(e.Reply, ", ")
	}
	return slip
}

// WrongEvent explains a field whose job only other events do.
func (e Event) WrongEvent(path string, readers []string) Slip {
	slip := Slip{Kind: WrongEvent, Field: path, Cause: "reads no " + path + ", so " + lossOf(path)}
	if len(e.Reply) == 0 {
		slip.Cause = "reads no reply, so " + lossOf(path)
	}
	if len(readers) == 0 {
		readers = e.Host.eventsThat(func(other Event) bool { return other.Blocks })
	}
	slip.Fix = "register the script for " + english.OrList(readers)
	for _, field := range e.Reply {
		sameReader := IsMessage(path) && tellsUser(field) == tellsUser(path)
		if IsMessage(field) && (sameReader || Decides(path) && e.Loops) {
			slip.Meant, slip.Fix = field, "reply with "+field+", or "+slip.Fix
			break
		}
	}
	return slip
}

// isIdle reports whether nothing is missed if a field is not read.
func (e Event) isIdle(path, meant string, fields map[string]any) bool {
	value := fields[path]
	switch {
	case value == "", fields[meant] != nil: // it says nothing, or the reply has the right name too
		return true
	case Decides(path):
		// At the end of a turn, "continue": false asks the agent to stop, which it does.
		return !Refuses(path, value) || e.Loops && leaf(path) == "continue"
	case !IsMessage(path) || leaf(path) == leaf(meant):
		return false
	case e.Loops && fields["decision"] != nil: // a remark on that decision is no follow-up
		return true
	}
	// A message that is sent under several names arrives if the event reads one of them.
	for other, text := range fields {
		read, _ := e.ReplyMeantBy(other)
		if other != path && text != "" && IsMessage(read) && (meant == "" || SameName(read, other)) {
			return true
		}
	}
	return false
}

// lossOf says what follows if a field is not read.
func lossOf(path string) string {
	switch {
	case Decides(path):
		return "this blocks nothing"
	case tellsUser(path):
		return "the user never sees this message"
	case IsMessage(path):
		return "the agent never gets this text"
	}
	return "it has no effect"
}

// Refusal returns the reply that blocks the event's action or, at the end of a turn, makes the agent go on.
// It is empty for other events.
func (e Event) Refusal() string { return e.Host.Refusal(e) }
