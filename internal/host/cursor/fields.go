package cursor

import "github.com/hookproof/hookproof/internal/host"

const mcpPrefix = "MCP:"

var filePath = host.Field{Name: "file_path", Type: host.Text, Meaning: "The file's absolute path."}

// toolInputs were seen, as of AsOf.
var toolInputs = map[string][]host.Field{
	"Shell": {
		{Name: "command", Type: host.Text, Meaning: "The command line."},
		{Name: "cwd", Type: host.Text, Meaning: "Usually empty; the project is workspace_roots[0]."},
		{Name: "timeout", Type: host.Number, Meaning: "How long the command may run.", Optional: true},
	},
	"Read":   {filePath},
	"Delete": {filePath},
	"Write":  {filePath, {Name: "content", Type: host.Text, Meaning: "The new content, for an edit too."}},
	"Grep": {
		{Name: "pattern", Type: host.Text, Meaning: "What is searched for."},
		{Name: "glob", Type: host.Text, Meaning: "Which files are searched.", Optional: true},
		{Name: "file_path", Type: host.Text, Meaning: "The file or folder that is searched.", Optional: true},
		{Name: "output_mode", Type: host.Text, Meaning: "How matches are reported.", Optional: true},
	},
}

// mcpFields mean something else in the events about an MCP server.
var mcpFields = []host.Field{
	{Name: "tool_input", Type: host.JSONText, Meaning: "The tool's arguments."},
	{Name: "tool_name", Type: host.Text, Meaning: "The tool's name, without " + mcpPrefix},
	{Name: "command", Type: host.Text, Meaning: "The command that starts the server, if it has no address.",
		Optional: true},
}

var tabEdits = host.Field{Name: "edits", Type: host.List, Meaning: "The changes that were made.", Members: []host.Field{
	{Name: "old_string", Type: host.Text, Meaning: "The text before."},
	{Name: "new_string", Type: host.Text, Meaning: "The text after."},
	{Name: "range", Type: host.Object, Meaning: "Where the change is.", Optional: true},
	{Name: "old_line", Type: host.Text, Meaning: "The line before.", Optional: true},
	{Name: "new_line", Type: host.Text, Meaning: "The line after.", Optional: true},
}}

var replyFields = []host.Field{
	{Name: "permission", Type: host.Text, Meaning: "Whether the action may go ahead."},
	{Name: "continue", Type: host.Boolean, Meaning: "With false, the prompt is not sent."},
	{Name: "user_message", Type: host.Text, Meaning: "Shown to the user."},
	{Name: "agent_message", Type: host.Text, Meaning: "Told to the agent."},
	{Name: "updated_input", Type: host.Object, Meaning: "Replaces tool_input. No other event can rewrite a command."},
	{Name: "additional_context", Type: host.Text, Meaning: "Added to what the agent knows."},
	{Name: "updated_mcp_tool_output", Type: host.Any, Meaning: "Replaces the result of an MCP tool."},
	{Name: "followup_message", Type: host.Text, Meaning: "Sent as the next prompt, up to loop_limit times."},
	{Name: "env", Type: host.Object, Meaning: "Variables for the later hooks of the conversation."},
	{Name: "pluginPaths", Type: host.List, Meaning: "The absolute paths of plugins to load."},
}

var payloadFields = []host.Field{
	{Name: "hook_event_name", Type: host.Text, Meaning: "The event, in Cursor's spelling."},
	{Name: "cursor_version", Type: host.Text, Meaning: "The version of the editor or of cursor-agent."},
	{Name: "workspace_roots", Type: host.List, Meaning: "The open folders; the first is the project."},
	{Name: "user_email", Type: host.Text, Meaning: "The address of the user who is signed in, or null."},
	{Name: "conversation_id", Type: host.Text, Meaning: "The same throughout a conversation."},
	{Name: "generation_id", Type: host.Text, Meaning: "New with each prompt."},
	{Name: "session_id", Type: host.Text, Meaning: "Names the conversation too."},
	{Name: "model", Type: host.Text, Meaning: "The model in use."},
	{Name: "model_id", Type: host.Text, Meaning: "The model's identifier.", Optional: true},
	{Name: "model_params", Type: host.Any, Meaning: "The model's settings.", Optional: true},
	{Name: "transcript_path", Type: host.Text, Meaning: "The conversation's transcript, or null."},
	{Name: "parent_agent_id", Type: host.Text, Meaning: "In a subagent, the agent that started it.", Optional: true},
	{Name: "parent_agent_name", Type: host.Text, Meaning: "In a subagent, that agent's name.", Optional: true},
	{Name: "parent_tool_call_id", Type: host.Text, Meaning: "In a subagent, the call that started it.", Optional: true},

	{Name: "is_background_agent", Type: host.Boolean, Meaning: "Whether the agent works in the background."},
	{Name: "composer_mode", Type: host.Text, Meaning: "The chat's mode, such as agent."},
	{Name: "surface", Type: host.Text, Meaning: "Only on self-hosted workers.", Optional: true},
	{Name: "reason", Type: host.Text, Meaning: "Why the conversation ended."},
	{Name: "duration_ms", Type: host.Number, Meaning: "How long it took, in milliseconds."},
	{Name: "final_status", Type: host.Text, Meaning: "The conversation's last status."},
	{Name: "error_message", Type: host.Text, Meaning: "What went wrong."},
	{Name: "prompt", Type: host.Text, Meaning: "What the user wrote."},
	{Name: "attachments", Type: host.List, Meaning: "The files and rules that go with the prompt.", Members: []host.Field{
		{Name: "type", Type: host.Text, Meaning: "What is attached.", Values: []string{"file", "rule"}},
		{Name: "file_path", Type: host.Text, Meaning: "Its absolute path."},
	}},
	{Name: "text", Type: host.Text, Meaning: "What the agent wrote."},

	{Name: "tool_name", Type: host.Text, Meaning: "Cursor's name for the tool, also for a hook in Claude Code's shape."},
	{Name: "tool_input", Type: host.Object, Meaning: "The tool's arguments, which differ by tool."},
	{Name: "tool_use_id", Type: host.Text, Meaning: "The same in all events of one call."},
	{Name: "cwd", Type: host.Text, Meaning: "Usually empty; the project is workspace_roots[0]."},
	{Name: "agent_message", Type: host.Text, Meaning: "What the agent said before the call.", Optional: true},
	{Name: "tool_output", Type: host.JSONText, Meaning: "The tool's result."},
	{Name: "duration", Type: host.Number, Meaning: "How long the call took, in milliseconds."},
	{Name: "failure_type", Type: host.Text, Meaning: "How it failed.",
		Values: []string{"error", "timeout", "permission_denied"}},
	{Name: "is_interrupt", Type: host.Boolean, Meaning: "Whether the user cut the call short."},
	{Name: "command", Type: host.Text, Meaning: "The command line."},
	{Name: "sandbox", Type: host.Boolean, Meaning: "Whether the command runs in a sandbox."},
	{Name: "output", Type: host.Text, Meaning: "What the command printed. No field has its exit code."},
	{Name: "mcp_server_name", Type: host.Text, Meaning: "The server's name."},
	{Name: "url", Type: host.Text, Meaning: "The server's address, if it has one.", Optional: true},
	{Name: "mcp_server_url", Type: host.Text, Meaning: "The server's address, if it has one.", Optional: true},
	{Name: "result_json", Type: host.JSONText, Meaning: "The tool's result."},

	filePath,
	{Name: "content", Type: host.Text, Meaning: "The file's content."},
	{Name: "edits", Type: host.List, Meaning: "The changes that were made.", Members: []host.Field{
		{Name: "old_string", Type: host.Text, Meaning: "The text before."},
		{Name: "new_string", Type: host.Text, Meaning: "The text after."},
	}},

	{Name: "subagent_id", Type: host.Text, Meaning: "Names the subagent."},
	{Name: "subagent_type", Type: host.Text, Meaning: "Its type, such as generalPurpose, explore or shell."},
	{Name: "task", Type: host.Text, Meaning: "What the subagent is asked to do."},
	{Name: "parent_conversation_id", Type: host.Text, Meaning: "The conversation that starts it."},
	{Name: "tool_call_id", Type: host.Text, Meaning: "The call that starts it."},
	{Name: "subagent_model", Type: host.Text, Meaning: "The model that it uses."},
	{Name: "is_parallel_worker", Type: host.Boolean, Meaning: "Whether it works beside others."},
	{Name: "git_branch", Type: host.Text, Meaning: "The branch that it works on.", Optional: true},
	{Name: "status", Type: host.Text, Meaning: "How it ended.", Values: []string{"completed", "aborted", "error"}},
	{Name: "description", Type: host.Text, Meaning: "The task in a few words."},
	{Name: "summary", Type: host.Text, Meaning: "What the subagent reports."},
	{Name: "message_count", Type: host.Number, Meaning: "How many messages there are."},
	{Name: "tool_call_count", Type: host.Number, Meaning: "How many tools it called."},
	{Name: "loop_count", Type: host.Number, Meaning: "How many follow-ups hooks have caused so far, from 0."},
	{Name: "modified_files", Type: host.List, Meaning: "The files that it changed."},
	{Name: "agent_transcript_path", Type: host.Text, Meaning: "The subagent's own transcript, or null."},
	{Name: "child_conversation_id", Type: host.Text, Meaning: "The subagent's own conversation.", Optional: true},

	{Name: "trigger", Type: host.Text, Meaning: "What started it.", Values: []string{"auto", "manual"}},
	{Name: "context_usage_percent", Type: host.Number, Meaning: "How full the context window is."},
	{Name: "context_tokens", Type: host.Number, Meaning: "The tokens in use."},
	{Name: "context_window_size", Type: host.Number, Meaning: "The tokens that fit."},
	{Name: "messages_to_compact", Type: host.Number, Meaning: "How many messages will be summarised."},
	{Name: "is_first_compaction", Type: host.Boolean, Meaning: "Whether it is the conversation's first."},
}
