package cursor

import (
	"time"

	"github.com/hookproof/hookproof/internal/host"
)

// What Cursor takes where an entry says nothing.
const (
	DefaultTimeout   = 60 * time.Second // seen
	DefaultLoopLimit = 5                // hooks in Claude Code's shape have no limit
)

// SessionStart is the event whose reply can set variables for later hooks.
const SessionStart = "sessionStart"

// WorkspaceOpen is the event whose reply can name plugins to load.
const WorkspaceOpen = "workspaceOpen"

var (
	subagentType = host.Field{
		Name: "subagent_type", Meaning: "the subagent's type", Values: []string{"generalPurpose", "explore", "shell"},
	}

	allowDeny    = []string{"allow", "deny"}
	allowDenyAsk = []string{"allow", "deny", "ask"}
	verdictReply = []string{"permission", "user_message", "agent_message"}
)

// events are all documented, as of AsOf.
var events = []host.Event{
	{
		Name: WorkspaceOpen, When: "A workspace opens, apart from any conversation.",
		Reply: []string{"pluginPaths"}, LocalOnly: true, Sessionless: true,
	},
	{
		Name: SessionStart, When: "A new conversation begins.",
		Payload: []string{"is_background_agent", "composer_mode", "surface"},
		Reply:   []string{"env", "additional_context"}, Unenforced: []string{"continue", "user_message"},
		LocalOnly: true,
	},
	{
		Name: "sessionEnd", When: "A conversation ends.",
		Payload:   []string{"reason", "duration_ms", "is_background_agent", "final_status", "error_message"},
		Overrides: []host.Field{{Name: "error_message", Type: host.Text, Meaning: "What went wrong.", Optional: true}},
		LocalOnly: true,
	},
	{
		Name: "beforeSubmitPrompt", When: "The user has sent a prompt, and the model has not seen it yet.",
		Subject: host.SubjectFixed, Word: "UserPromptSubmit", Blocks: true,
		Payload: []string{"prompt", "attachments", "composer_mode"},
		Reply:   []string{"continue", "user_message", "additional_context"},
	},
	{
		Name: "preToolUse", When: "The agent is about to use any tool, the shell included.",
		Subject:     host.SubjectTool,
		Payload:     []string{"tool_name", "tool_input", "tool_use_id", "cwd", "agent_message"},
		Reply:       []string{"permission", "user_message", "agent_message", "updated_input"},
		Permissions: allowDeny, Blocks: true, Ask: host.AskIgnored,
	},
	{
		Name: "postToolUse", When: "A tool has succeeded.",
		Subject: host.SubjectTool,
		Payload: []string{"tool_name", "tool_input", "tool_use_id", "cwd", "tool_output", "duration"},
		Reply:   []string{"additional_context", "updated_mcp_tool_output"},
	},
	{
		Name: "postToolUseFailure", When: "A tool has failed, timed out or been denied.",
		Subject: host.SubjectTool,
		Payload: []string{
			"tool_name", "tool_input", "tool_use_id", "cwd", "error_message", "failure_type", "duration",
			"is_interrupt",
		},
		Reply: []string{"additional_context"},
	},
	{
		Name: "beforeShellExecution", When: "The agent is about to run a shell command.",
		Subject: host.SubjectCommand,
		Payload: []string{"command", "cwd", "sandbox", "tool_use_id"},
		Reply:   verdictReply, Permissions: allowDenyAsk, Blocks: true, Ask: host.AskEnforced,
	},
	{
		Name: "afterShellExecution", When: "A shell command has ended, with whatever exit code.",
		Subject: host.SubjectCommand,
		Payload: []string{"command", "output", "duration", "sandbox", "tool_use_id"},
	},
	{
		Name: "beforeMCPExecution", When: "The agent is about to call a tool of an MCP server.",
		Subject: host.SubjectUnknown, MCP: true, LocalOnly: true, Overrides: mcpFields,
		Payload: []string{
			"tool_name", "tool_input", "mcp_server_name", "tool_use_id", "url", "mcp_server_url", "command",
		},
		Reply: verdictReply, Permissions: allowDenyAsk, Blocks: true, Ask: host.AskEnforced,
	},
	{
		Name: "afterMCPExecution", When: "A tool of an MCP server has answered.",
		Subject: host.SubjectUnknown, MCP: true, LocalOnly: true, Overrides: mcpFields,
		Payload: []string{
			"tool_name", "tool_input", "mcp_server_name", "mcp_server_url", "result_json", "duration", "tool_use_id",
		},
	},
	{
		Name: "beforeReadFile", When: "The agent is about to be given a file's content.",
		Subject: host.SubjectFixed, Word: "Read",
		Payload: []string{"file_path", "content", "attachments"},
		Reply:   []string{"permission", "user_message"}, Permissions: allowDeny, Blocks: true,
	},
	{
		Name: "beforeTabFileRead", When: "Tab completion is about to be given a file's content.",
		Subject: host.SubjectFixed, Word: "TabRead", LocalOnly: true,
		Payload: []string{"file_path", "content"},
		Reply:   []string{"permission"}, Permissions: allowDeny, Blocks: true,
	},
	{
		Name: "afterFileEdit", When: "The agent has changed a file.",
		Subject: host.SubjectFixed, Word: "Write",
		Payload: []string{"file_path", "edits"},
	},
	{
		Name: "afterTabFileEdit", When: "Tab completion has changed a file.",
		Subject: host.SubjectFixed, Word: "TabWrite", LocalOnly: true,
		Payload: []string{"file_path", "edits"}, Overrides: []host.Field{tabEdits},
	},
	{
		Name: "subagentStart", When: "The agent is about to start a subagent.",
		Subject: host.SubjectField, Matched: subagentType,
		Payload: []string{
			"subagent_id", "subagent_type", "task", "parent_conversation_id", "tool_call_id", "subagent_model",
			"is_parallel_worker", "git_branch",
		},
		Reply: []string{"permission", "user_message"}, Permissions: allowDeny, Blocks: true, Ask: host.AskDenies,
	},
	{
		Name: "subagentStop", When: "A subagent has finished, failed or been aborted.",
		Subject: host.SubjectField, Matched: subagentType, Loops: true, InWorkspace: true,
		Payload: []string{
			"subagent_type", "status", "task", "description", "summary", "duration_ms", "message_count",
			"tool_call_count", "loop_count", "modified_files", "agent_transcript_path", "child_conversation_id",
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
		Subject: host.SubjectFixed, Word: "AgentResponse",
		Payload: []string{"text"},
	},
	{
		Name: "afterAgentThought", When: "The agent has completed a block of thinking.",
		Subject: host.SubjectFixed, Word: "AgentThought",
		Payload: []string{"text", "duration_ms"},
	},
	{
		Name: "stop", When: "The agent has ended its turn.",
		Subject: host.SubjectFixed, Word: "Stop", Loops: true, InWorkspace: true,
		Payload: []string{"status", "loop_count"},
		Reply:   []string{"followup_message"},
	},
}

// eventAliases are names, folded, that can only mean one event.
var eventAliases = map[string]string{
	"userpromptsubmit": "beforeSubmitPrompt", "userpromptsubmitted": "beforeSubmitPrompt",
	"beforepromptsubmit": "beforeSubmitPrompt",
	"beforetooluse":      "preToolUse", "aftertooluse": "postToolUse",
	"beforeshellcommand": "beforeShellExecution", "aftershellcommand": "afterShellExecution",
	"beforeshellexec": "beforeShellExecution", "aftershellexec": "afterShellExecution",
	"beforefileread": "beforeReadFile", "aftereditfile": "afterFileEdit",
	"beforecompact": "preCompact", "agentstop": "stop",
	"onsessionstart": "sessionStart", "onsessionend": "sessionEnd", "onstop": "stop",
}

// eventNeighbours are names, folded, for which Cursor has no event, with the one that comes closest.
var eventNeighbours = map[string]string{
	"beforefileedit": "preToolUse", "beforefilewrite": "preToolUse", "beforewritefile": "preToolUse",
	"beforeedit":     "preToolUse",
	"afterfilewrite": "afterFileEdit", "afterfilesave": "afterFileEdit",
	"onsave": "afterFileEdit", "afteredit": "afterFileEdit",
	"afterreadfile": "postToolUse", "afterfileread": "postToolUse", "permissionrequest": "preToolUse",
	"precommit": "beforeShellExecution", "beforecommit": "beforeShellExecution", "notification": "stop",
}

// fieldAliases are entry keys, folded, that can only mean one field.
var fieldAliases = map[string]string{
	"cmd": "command", "match": "matcher", "timeoutsec": "timeout", "timeoutseconds": "timeout",
	"failclose": "failClosed",
}
