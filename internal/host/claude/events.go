package claude

import (
	"slices"
	"time"

	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/nested"
)

const own = nested.Specific + "."

var events = slices.Concat(nested.Events(differ), []host.Event{
	{Name: "PostToolUseFailure", When: "A tool has failed.", Subject: host.SubjectTool,
		Payload: slices.Concat(nested.Call, []string{"error", "is_interrupt", "duration_ms"}),
		Reply:   []string{nested.Decision, nested.Reason, nested.Context}},
	{Name: "PermissionDenied", When: "A call was denied without asking the user.", Subject: host.SubjectTool,
		Payload: slices.Concat(nested.Call, []string{"reason"}), Reply: []string{own + "retry"}},
	{Name: "Notification", When: "Claude Code notifies the user.", Subject: host.SubjectField,
		Matched: nested.Matching("notification_type", "the notification's type", "permission_prompt", "idle_prompt"),
		Payload: []string{"message", "title", "notification_type"}},

	sketch("Setup", "Claude Code starts with --init or --maintenance.", matches),
	sketch("UserPromptExpansion", "A slash command is about to become a prompt.", matches, blocks),
	sketch("PostToolBatch", "All calls of a batch have ended.", blocks),
	sketch("StopFailure", "A turn ends with an error.", matches),
	sketch("TaskCreated", "A task is about to be created.", blocks),
	sketch("TaskCompleted", "A task is about to be marked as done.", blocks),
	sketch("TeammateIdle", "An agent of a team is about to go idle.", blocks),
	sketch("InstructionsLoaded", "A file of instructions was loaded.", matches),
	sketch("ConfigChange", "A file of settings has changed.", matches, blocks),
	sketch("FileChanged", "A watched file has changed.", matches),
	sketch("CwdChanged", "The agent has changed its folder."),
	sketch("DirectoryAdded", "A folder was added to the session.", matches),
	sketch("WorktreeCreate", "A work tree is to be created.", blocks),
	sketch("WorktreeRemove", "A work tree is to be removed.", blocks),
	sketch("Elicitation", "An MCP server asks the user for input.", matches, blocks),
	sketch("ElicitationResult", "The user has answered an MCP server.", matches, blocks),
	sketch("PreModelSwitch", "The model is about to change.", matches, blocks),
	sketch("PostModelSwitch", "The model has changed.", matches),
	sketch("MessageDisplay", "A message is about to be shown."),
})

// sketch returns an event whose payload and reply are not described here.
func sketch(name, when string, traits ...func(*host.Event)) host.Event {
	event := host.Event{Name: name, When: when, Sketched: true}
	for _, trait := range traits {
		trait(&event)
	}
	return event
}

func matches(e *host.Event) { e.Subject = host.SubjectUnknown }
func blocks(e *host.Event)  { e.Blocks = true }

// differ adds what Claude Code has beyond Codex.
func differ(e *host.Event) {
	switch e.Name {
	case "SessionStart":
		e.Payload = append(e.Payload, "model")
		e.Reply = append(e.Reply, own+"initialUserMessage", own+"sessionTitle", own+"watchPaths", own+"reloadSkills")
	case "SessionEnd":
		e.Timeout = 1500 * time.Millisecond
		e.Matched.Values = []string{"other", "clear", "resume", "logout", "prompt_input_exit"}
	case nested.Prompt:
		e.Timeout, e.Reply = 30*time.Second, append(e.Reply, own+"sessionTitle")
	case "PermissionRequest":
		e.Payload = append(e.Payload, "permission_suggestions")
	case nested.Post:
		e.Payload = append(e.Payload, "duration_ms")
		e.Reply = append(e.Reply, own+"updatedToolOutput", own+"updatedMCPToolOutput")
	case "Stop", "SubagentStop":
		e.Reply = append(e.Reply, nested.Context)
	case "PreCompact":
		e.Payload, e.Reply = append(e.Payload, "custom_instructions"), []string{nested.Decision, nested.Reason}
	case "PostCompact":
		e.Payload = append(e.Payload, "compact_summary")
	}
}

var payloadFields = []host.Field{
	nested.Maybe("prompt_id", host.Text, "Identifies the prompt that is being answered."),
	nested.Maybe("effort", host.Object, "How hard the model is asked to think."),
	nested.Maybe("scratchpad_dir", host.Text, "The session's folder for temporary files."),
	nested.Maybe("permission_suggestions", host.List, "The rules that the user would be offered."),
	nested.Maybe("duration_ms", host.Number, "How long the tool took."),
	nested.Text("error", "What went wrong."),
	nested.Maybe("is_interrupt", host.Boolean, "The user has interrupted the tool."),
	nested.Maybe("custom_instructions", host.Text, "What the user wrote after /compact."),
	nested.Text("compact_summary", "The summary that replaces the context."),
	nested.Text("message", "The notification's text."),
	nested.Maybe("title", host.Text, "The notification's title."),
	nested.Text("notification_type", "The notification's type."),
}

var replyFields = []host.Field{
	nested.Text(own+"initialUserMessage", "The session's first prompt."),
	nested.Text(own+"sessionTitle", "The session's title."),
	{Name: own + "watchPaths", Type: host.List, Meaning: "Files for which FileChanged is raised."},
	{Name: own + "reloadSkills", Type: host.Boolean, Meaning: "Has the skills read again."},
	{Name: own + "updatedToolOutput", Type: host.Any, Meaning: "Replaces what the tool returned."},
	{Name: own + "updatedMCPToolOutput", Type: host.Any, Meaning: "The same, for the tools of MCP servers alone."},
	{Name: own + "retry", Type: host.Boolean, Meaning: "Tells the agent that it may try again."},
}

func sample(e host.Event, o host.Occasion) map[string]any {
	values := nested.Sample(e, o)
	values["tool_response"] = map[string]any{"stdout": "hello", "stderr": "", "interrupted": false}
	values["error"], values["message"] = "The tool failed.", "Claude is waiting for your input"
	values["duration_ms"], values["compact_summary"] = 120, "Said hello."
	if e.Subject == host.SubjectTool {
		values["reason"] = "The call was denied."
	}
	return values
}
