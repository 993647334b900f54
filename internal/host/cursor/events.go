package cursor

import (
	"slices"
	"time"
)

// Subject is what an event's matcher is tested against.
type Subject int

// The subjects of matchers.
const (
	SubjectNone     Subject = iota // nothing is documented; a matcher has no known effect
	SubjectFixed                   // one constant word, Event.Word
	SubjectTool                    // the tool's name
	SubjectCommand                 // the shell command line
	SubjectSubagent                // the subagent's type
	SubjectUnknown                 // something, but it is not established what
)

// String names the subject as a message would.
func (s Subject) String() string {
	return [...]string{"nothing", "a fixed word", "the tool's name", "the command line",
		"the subagent's type", "an undocumented value"}[s]
}

// Ask is what an event makes of the reply "permission": "ask".
type Ask int

// The meanings of ask.
const (
	AskUnknown  Ask = iota // the event has no such value
	AskEnforced            // the user is asked
	AskIgnored             // it is accepted, and the action goes on
	AskDenies              // it counts as deny
)

// What Cursor takes where an entry says nothing.
const (
	DefaultTimeout   = 60 * time.Second // seen
	DefaultLoopLimit = 5                // hooks in Claude Code's shape have no limit
)

// Event is one step at which Cursor runs hooks. All events are documented, as of AsOf.
type Event struct {
	Name    string
	When    string // one sentence on when it fires
	Subject Subject
	Word    string // the only text a matcher ever meets, for SubjectFixed

	Payload []string // its own payload fields; Fields adds the common ones, and PayloadFields describes them

	Reply       []string // the reply fields that Cursor acts on; ReplyFields describes them
	Unenforced  []string // the reply fields that Cursor accepts and does not act on
	Permissions []string // the values of permission that do what they say; empty if there is no such field
	Ask         Ask

	Loops       bool // whether loop_limit applies
	InWorkspace bool // a plugin's hook runs from the workspace root, not from the plugin's
	MCP         bool // it is about a call to an MCP server
	LocalOnly   bool // cloud agents do not raise it
}

// SessionStart is the event whose reply can set variables for later hooks.
const SessionStart = "sessionStart"

// WorkspaceOpen is the event whose reply can name plugins to load.
const WorkspaceOpen = "workspaceOpen"

// Fields returns every field of the event's payload, the common ones first. Builds add fields, so a real
// payload may have more.
func (e Event) Fields() []string {
	fields := []string{"hook_event_name", "cursor_version", "workspace_roots", "user_email"}
	if e.Name != WorkspaceOpen {
		fields = append(fields, "conversation_id", "generation_id", "session_id", "model", "model_id", "model_params",
			"transcript_path", "parent_agent_id", "parent_tool_call_id")
	}
	return append(fields, e.Payload...)
}

// Blocks reports whether a hook can stop the action that the event announces.
func (e Event) Blocks() bool { return len(e.Permissions) > 0 || slices.Contains(e.Reply, "continue") }

// AcceptedPermissions returns the values of permission that are within the schema. Any other blocks the action.
func (e Event) AcceptedPermissions() []string {
	if e.Ask == AskUnknown {
		return e.Permissions
	}
	return allowDenyAsk
}

// MatcherSees says, for a reader, what the event's matchers are tested against.
func (e Event) MatcherSees() string {
	switch {
	case e.Subject == SubjectFixed:
		return "the word " + e.Word
	case e.MCP:
		return MCPPrefix + "<tool>, as other projects report; it is not documented"
	}
	return e.Subject.String()
}

// PluginHookDir returns the folder that a plugin's hook for an event runs from.
func PluginHookDir(event, pluginRoot, workspace string) string {
	if known, _ := LookupEvent(event); known.InWorkspace {
		return workspace
	}
	return pluginRoot
}

var (
	allowDeny    = []string{"allow", "deny"}
	allowDenyAsk = []string{"allow", "deny", "ask"}
	verdictReply = []string{"permission", "user_message", "agent_message"}
)

var events = []Event{
	{
		Name: WorkspaceOpen, When: "A workspace opens, apart from any conversation.",
		Reply: []string{"pluginPaths"}, LocalOnly: true,
	},
	{
		Name: SessionStart, When: "A new conversation begins.",
		Payload: []string{"is_background_agent", "composer_mode"},
		Reply:   []string{"env", "additional_context"}, Unenforced: []string{"continue", "user_message"},
		LocalOnly: true,
	},
	{
		Name: "sessionEnd", When: "A conversation ends.",
		Payload:   []string{"reason", "duration_ms", "is_background_agent", "final_status", "error_message"},
		LocalOnly: true,
	},
	{
		Name: "beforeSubmitPrompt", When: "The user has sent a prompt, and the model has not seen it yet.",
		Subject: SubjectFixed, Word: "UserPromptSubmit",
		Payload: []string{"prompt", "attachments"},
		Reply:   []string{"continue", "user_message", "additional_context"},
	},
	{
		Name: "preToolUse", When: "The agent is about to use any tool, the shell included.",
		Subject:     SubjectTool,
		Payload:     []string{"tool_name", "tool_input", "tool_use_id", "cwd", "agent_message"},
		Reply:       []string{"permission", "user_message", "agent_message", "updated_input"},
		Permissions: allowDeny, Ask: AskIgnored,
	},
	{
		Name: "postToolUse", When: "A tool has succeeded.",
		Subject: SubjectTool,
		Payload: []string{"tool_name", "tool_input", "tool_use_id", "cwd", "tool_output", "duration"},
		Reply:   []string{"additional_context", "updated_mcp_tool_output"},
	},
	{
		Name: "postToolUseFailure", When: "A tool has failed, timed out or been denied.",
		Subject: SubjectTool,
		Payload: []string{
			"tool_name", "tool_input", "tool_use_id", "cwd", "error_message", "failure_type", "duration",
			"is_interrupt",
		},
		Reply: []string{"additional_context"},
	},
	{
		Name: "beforeShellExecution", When: "The agent is about to run a shell command.",
		Subject: SubjectCommand,
		Payload: []string{"command", "cwd", "sandbox", "tool_use_id"},
		Reply:   verdictReply, Permissions: allowDenyAsk, Ask: AskEnforced,
	},
	{
		Name: "afterShellExecution", When: "A shell command has ended, with whatever exit code.",
		Subject: SubjectCommand,
		Payload: []string{"command", "output", "duration", "sandbox", "tool_use_id"},
	},
	{
		Name: "beforeMCPExecution", When: "The agent is about to call a tool of an MCP server.",
		Subject: SubjectUnknown, MCP: true, LocalOnly: true,
		Payload: []string{
			"tool_name", "tool_input", "mcp_server_name", "tool_use_id", "url", "mcp_server_url", "command",
		},
		Reply: verdictReply, Permissions: allowDenyAsk, Ask: AskEnforced,
	},
	{
		Name: "afterMCPExecution", When: "A tool of an MCP server has answered.",
		Subject: SubjectUnknown, MCP: true, LocalOnly: true,
		Payload: []string{
			"tool_name", "tool_input", "mcp_server_name", "mcp_server_url", "result_json", "duration", "tool_use_id",
		},
	},
	{
		Name: "beforeReadFile", When: "The agent is about to be given a file's content.",
		Subject: SubjectFixed, Word: "Read",
		Payload: []string{"file_path", "content", "attachments"},
		Reply:   []string{"permission", "user_message"}, Permissions: allowDeny,
	},
	{
		Name: "beforeTabFileRead", When: "Tab completion is about to be given a file's content.",
		Subject: SubjectFixed, Word: "TabRead", LocalOnly: true,
		Payload: []string{"file_path", "content"},
		Reply:   []string{"permission"}, Permissions: allowDeny,
	},
	{
		Name: "afterFileEdit", When: "The agent has changed a file.",
		Subject: SubjectFixed, Word: "Write",
		Payload: []string{"file_path", "edits"},
	},
	{
		Name: "afterTabFileEdit", When: "Tab completion has changed a file.",
		Subject: SubjectFixed, Word: "TabWrite", LocalOnly: true,
		Payload: []string{"file_path", "edits"},
	},
	{
		Name: "subagentStart", When: "The agent is about to start a subagent.",
		Subject: SubjectSubagent,
		Payload: []string{
			"subagent_id", "subagent_type", "task", "parent_conversation_id", "tool_call_id", "subagent_model",
			"is_parallel_worker", "git_branch",
		},
		Reply: []string{"permission", "user_message"}, Permissions: allowDeny, Ask: AskDenies,
	},
	{
		Name: "subagentStop", When: "A subagent has finished, failed or been aborted.",
		Subject: SubjectSubagent, Loops: true, InWorkspace: true,
		Payload: []string{
			"subagent_type", "status", "task", "description", "summary", "duration_ms", "message_count",
			"tool_call_count", "loop_count", "modified_files", "agent_transcript_path",
		},
		Reply: []string{"followup_message"},
	},
	{
		Name: "preCompact", When: "The conversation is about to be summarised to fit the context window.",
		Payload: []string{
			"trigger", "context_usage_percent", "context_tokens", "context_window_size", "message_count",
			"messages_to_compact", "is_first_compaction",
		},
		Reply: []string{"user_message"},
	},
	{
		Name: "afterAgentResponse", When: "The agent has completed a message.",
		Subject: SubjectFixed, Word: "AgentResponse",
		Payload: []string{"text"},
	},
	{
		Name: "afterAgentThought", When: "The agent has completed a block of thinking.",
		Subject: SubjectFixed, Word: "AgentThought",
		Payload: []string{"text", "duration_ms"},
	},
	{
		Name: "stop", When: "The agent has ended its turn.",
		Subject: SubjectFixed, Word: "Stop", Loops: true, InWorkspace: true,
		Payload: []string{"status", "loop_count"},
		Reply:   []string{"followup_message"},
	},
}

// Events returns every event.
func Events() []Event { return slices.Clone(events) }

// EventNames returns the name of every event.
func EventNames() []string {
	names := make([]string, len(events))
	for i, event := range events {
		names[i] = event.Name
	}
	return names
}

// LookupEvent finds an event by its exact name.
func LookupEvent(name string) (Event, bool) {
	for _, event := range events {
		if event.Name == name {
			return event, true
		}
	}
	return Event{}, false
}

// Tools lists the known tool names. The list is not closed, and each MCP tool is MCPPrefix and its name.
var Tools = []string{"Shell", "Read", "Write", "Grep", "Delete", "Task", "WebFetch", "WebSearch"}

// MCPPrefix starts the name of a tool that an MCP server provides.
const MCPPrefix = "MCP:"

// EntryFields lists the documented fields of a hook entry. There is no args, env or cwd.
var EntryFields = []string{"command", "type", "prompt", "model", "matcher", "timeout", "loop_limit", "failClosed"}

// ExitBlocks is the exit code with which a hook blocks the action.
const ExitBlocks = 2
