package nested

import (
	"slices"

	"github.com/hookproof/hookproof/internal/host"
)

// The events that every tool raises, and the one that a prompt does.
const (
	Pre    = "PreToolUse"
	Post   = "PostToolUse"
	Prompt = "UserPromptSubmit"
)

// Call are the fields of a payload that tell of a tool's call.
var Call = []string{"tool_name", "tool_input", "tool_use_id"}

// Matching returns the Event.Matched of a field.
func Matching(field, meaning string, values ...string) host.Field {
	return host.Field{Name: field, Meaning: meaning, Values: values}
}

// Events returns the events that both hosts have (doc). Differ adds to each what is the host's own.
func Events(differ func(*host.Event)) []host.Event {
	agent := Matching("agent_type", "the subagent's type", "general-purpose")
	trigger := Matching("trigger", "what started it", "auto", "manual")
	lastWords := []string{"stop_hook_active", "last_assistant_message"}
	events := []host.Event{
		{Name: "SessionStart", When: "A session begins or resumes.", Subject: host.SubjectField,
			Matched: Matching("source", "how the session began", "startup", "resume", "clear", "compact", "fork"),
			Payload: []string{"source"}, Reply: []string{Context}},
		{Name: "SessionEnd", When: "A session ends.", Subject: host.SubjectField,
			Matched: Matching("reason", "why the session ended", "other"), Payload: []string{"reason"}},
		{Name: Prompt, When: "The user has sent a prompt, and the model has not seen it yet.", Blocks: true,
			Payload: []string{"prompt"}, Reply: []string{Decision, Reason, Context}},
		{Name: Pre, When: "A tool is about to run.", Subject: host.SubjectTool, Blocks: true, Ask: host.AskEnforced,
			Payload: Call, Reply: []string{Permission, Because, NewInput, Context, Decision, Reason}},
		{Name: "PermissionRequest", When: "The user is about to be asked to allow a call.", Blocks: true,
			Subject: host.SubjectTool, Payload: []string{"tool_name", "tool_input"}, Reply: []string{Verdict}},
		{Name: Post, When: "A tool has run.", Subject: host.SubjectTool,
			Payload: slices.Concat(Call, []string{"tool_response"}), Reply: []string{Decision, Reason, Context}},
		{Name: "SubagentStart", When: "A subagent starts.", Subject: host.SubjectField, Matched: agent,
			Reply: []string{Context}},
		{Name: "SubagentStop", When: "A subagent has finished.", Subject: host.SubjectField, Matched: agent, Loops: true,
			Payload: slices.Concat(lastWords, []string{"agent_transcript_path"}), Reply: []string{Decision, Reason}},
		{Name: "Stop", When: "The agent has finished its turn.", Loops: true,
			Payload: lastWords, Reply: []string{Decision, Reason}},
		{Name: "PreCompact", When: "The context is about to be compacted.", Subject: host.SubjectField,
			Matched: trigger, Payload: []string{"trigger"}, Blocks: true},
		{Name: "PostCompact", When: "The context was compacted.", Subject: host.SubjectField, Matched: trigger,
			Payload: []string{"trigger"}},
	}
	for i := range events {
		events[i].Payload, events[i].Reply = slices.Clip(events[i].Payload), slices.Clip(events[i].Reply)
		differ(&events[i])
	}
	return events
}

// EventAliases are the names of Cursor and Gemini CLI, folded, that can only mean one event.
var EventAliases = map[string]string{
	"beforesubmitprompt": Prompt, "userpromptsubmitted": Prompt, "agentstop": "Stop",
	"beforetool": Pre, "beforetooluse": Pre, "aftertool": Post, "aftertooluse": Post,
}

// EventNeighbours are names, folded, for which a host has no event, with the one that comes closest.
var EventNeighbours = map[string]string{
	"beforeshellexecution": Pre, "beforemcpexecution": Pre, "beforereadfile": Pre, "precommit": Pre,
	"aftershellexecution": Post, "aftermcpexecution": Post, "afterfileedit": Post, "afteragentresponse": "Stop",
	"posttoolusefailure": Post,
}

// FieldAliases are entry keys, folded, that can only mean one field.
var FieldAliases = map[string]string{"cmd": "command", "timeoutsec": "timeout", "timeoutseconds": "timeout"}
