// Package nested holds what the replies of Claude Code and Codex share: a few fields at the top, and the event's own
// in the object hookSpecificOutput. An event's Reply names such a field by its path, as the constants here do.
package nested

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hookproof/hookproof/internal/host"
)

// The paths of the fields that the rules turn on.
const (
	Specific   = "hookSpecificOutput"
	EventName  = Specific + ".hookEventName"
	Permission = Specific + ".permissionDecision"
	Because    = Specific + ".permissionDecisionReason"
	NewInput   = Specific + ".updatedInput"
	Context    = Specific + ".additionalContext"
	Verdict    = Specific + ".decision" // of PermissionRequest
	Decision   = "decision"
	Reason     = "reason"
	Continue   = "continue"
	StopReason = "stopReason"
	Suppress   = "suppressOutput"
	ToUser     = "systemMessage"
)

// common are the fields that a reply to any event may have, so that Event.Reply need not name them.
var common = []string{Continue, StopReason, Suppress, ToUser}

// Fields describes the fields that both hosts have, for Host.ReplyFields.
var Fields = []host.Field{
	{Name: Permission, Type: host.Text, Values: []string{"allow", "deny", "ask", "defer"},
		Meaning: "Whether the call may go on."},
	{Name: Because, Type: host.Text, Meaning: "Why; the agent is told that of a deny."},
	{Name: NewInput, Type: host.Object, Meaning: "The tool's whole input, in place of the agent's."},
	{Name: Context, Type: host.Text, Meaning: "Text that is added to the agent's context."},
	{Name: Verdict, Type: host.Object, Meaning: "The answer in the user's place: behavior (allow or deny), and message."},
	{Name: Decision, Type: host.Text, Values: []string{"approve", "block"},
		Meaning: "With block, the hook objects; at the end of a turn, the agent goes on."},
	{Name: Reason, Type: host.Text, Meaning: "Why it blocks."},
	{Name: Continue, Type: host.Boolean, Meaning: "With false, the agent stops."},
	{Name: StopReason, Type: host.Text, Meaning: "What the user is told if the agent stops."},
	{Name: Suppress, Type: host.Boolean, Meaning: "Keeps the hook's output out of the transcript."},
	{Name: ToUser, Type: host.Text, Meaning: "A message to the user."},
	{Name: Specific, Type: host.Object, Meaning: "The event's own fields."},
	{Name: EventName, Type: host.Text, Meaning: "The name of the event; hookSpecificOutput must have it."},
}

// Reads reports whether an event acts on a field.
func Reads(e host.Event, path string) bool { return slices.Contains(e.Reply, path) }

// Refusal is a Host.Refusal.
func Refusal(e host.Event) string {
	switch {
	case Reads(e, Permission):
		return example(e, `"permissionDecision": "deny", "permissionDecisionReason": "…"`)
	case Reads(e, Verdict):
		return example(e, `"decision": {"behavior": "deny"}`)
	case !e.Blocks && !e.Loops:
		return ""
	case Reads(e, Decision), e.Sketched:
		return `{"decision": "block", "reason": "…"}`
	}
	return `{"continue": false}`
}

// example spells a reply that has the given members among the event's own fields.
func example(e host.Event, members string) string {
	return fmt.Sprintf(`{"%s": {"hookEventName": "%s", %s}}`, Specific, e.Name, members)
}

// MergeField is a Host.MergeField. It is host.Merge, also for the fields within hookSpecificOutput.
func MergeField(name string, earlier, later any) any {
	first, _ := earlier.(map[string]any)
	second, _ := later.(map[string]any)
	switch {
	case earlier == nil:
		return later
	case name == Specific && first != nil:
		merged := maps.Clone(first)
		for member, value := range second {
			merged[member] = MergeField(Specific+"."+member, first[member], value)
		}
		return merged
	case name == Verdict && first["behavior"] == "deny":
		return earlier
	}
	return host.Merge(name, earlier, later)
}

func textOf(value any) string {
	text, _ := value.(string)
	return text
}
