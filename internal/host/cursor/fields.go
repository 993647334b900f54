package cursor

import "slices"

// Type is the kind of JSON value that a field holds, as a reader would name it.
type Type string

// The types.
const (
	Text     Type = "text"
	JSONText Type = "JSON as text" // a string that must be parsed again
	Number   Type = "number"
	Boolean  Type = "boolean"
	Object   Type = "object"
	List     Type = "list"
	Any      Type = "any"
)

// Field is one member of a payload or a reply.
type Field struct {
	Name       string
	Type       Type
	Meaning    string
	Values     []string // in a reply, all that it may hold; in a payload, the known ones
	Members    []Field  // of the object, or of each object in the list; for tool_input, see ToolInput
	Optional   bool     // a payload may lack it
	Unenforced bool     // Cursor accepts it in a reply and does not act on it
}

// PayloadFields describes the fields that Fields names, in that order. Payload gives sample values.
func (e Event) PayloadFields() []Field {
	fields := describe(e.Fields(), payloadFields)
	for i := range fields {
		switch field := &fields[i]; {
		case e.MCP && field.Name == "tool_input":
			field.Type, field.Meaning = JSONText, "The tool's arguments."
		case e.MCP && field.Name == "tool_name":
			field.Meaning = "The tool's name, without " + MCPPrefix
		case e.MCP && field.Name == "command":
			field.Optional, field.Meaning = true, "The command that starts the server, if it has no address."
		case e.Name == "sessionEnd" && field.Name == "error_message":
			field.Optional = true
		}
	}
	return fields
}

// ReplyFields describes the fields that a reply to the event may have, those that Cursor acts on first.
func (e Event) ReplyFields() []Field {
	fields := describe(slices.Concat(e.Reply, e.Unenforced), replyFields)
	for i := range fields {
		fields[i].Unenforced = slices.Contains(e.Unenforced, fields[i].Name)
		if fields[i].Name == "permission" {
			fields[i].Values = e.AcceptedPermissions()
		}
	}
	return fields
}

// ToolInput describes the members of a tool's tool_input (seen, as of AsOf). It is false for a tool
// whose input is not established.
func ToolInput(tool string) ([]Field, bool) {
	file := Field{Name: "file_path", Type: Text, Meaning: "The file's absolute path."}
	switch tool {
	case "Shell":
		return append(describe([]string{"command", "cwd"}, payloadFields),
			Field{Name: "timeout", Type: Number, Meaning: "How long the command may run.", Optional: true}), true
	case "Read", "Delete":
		return []Field{file}, true
	case "Write":
		return []Field{file, {Name: "content", Type: Text, Meaning: "The new content, for an edit too."}}, true
	case "Grep":
		return []Field{
			{Name: "pattern", Type: Text, Meaning: "What is searched for."},
			{Name: "glob", Type: Text, Meaning: "Which files are searched.", Optional: true},
			{Name: "file_path", Type: Text, Meaning: "The file or folder that is searched.", Optional: true},
			{Name: "output_mode", Type: Text, Meaning: "How matches are reported.", Optional: true},
		}, true
	}
	return nil, false
}

// describe picks fields from a table by name.
func describe(names []string, table []Field) []Field {
	fields := make([]Field, len(names))
	for i, name := range names {
		fields[i].Name = name
		if found := slices.IndexFunc(table, func(f Field) bool { return f.Name == name }); found >= 0 {
			fields[i] = table[found]
		}
	}
	return fields
}

var replyFields = []Field{
	{Name: "permission", Type: Text, Meaning: "Whether the action may go ahead."},
	{Name: "continue", Type: Boolean, Meaning: "With false, the prompt is not sent."},
	{Name: "user_message", Type: Text, Meaning: "Shown to the user."},
	{Name: "agent_message", Type: Text, Meaning: "Told to the agent."},
	{Name: "updated_input", Type: Object, Meaning: "Replaces tool_input. No other event can rewrite a command."},
	{Name: "additional_context", Type: Text, Meaning: "Added to what the agent knows."},
	{Name: "updated_mcp_tool_output", Type: Any, Meaning: "Replaces the result of an MCP tool."},
	{Name: "followup_message", Type: Text, Meaning: "Sent as the next prompt, up to loop_limit times."},
	{Name: "env", Type: Object, Meaning: "Variables for the later hooks of the conversation."},
	{Name: "pluginPaths", Type: List, Meaning: "The absolute paths of plugins to load."},
}

var payloadFields = []Field{
	{Name: "hook_event_name", Type: Text, Meaning: "The event, in Cursor's spelling."},
	{Name: "cursor_version", Type: Text, Meaning: "The version of the editor or of cursor-agent."},
	{Name: "workspace_roots", Type: List, Meaning: "The open folders; the first is the project."},
	{Name: "user_email", Type: Text, Meaning: "The address of the user who is signed in, or null."},
	{Name: "conversation_id", Type: Text, Meaning: "The same throughout a conversation."},
	{Name: "generation_id", Type: Text, Meaning: "New with each prompt."},
	{Name: "session_id", Type: Text, Meaning: "Names the conversation too."},
	{Name: "model", Type: Text, Meaning: "The model in use."},
	{Name: "model_id", Type: Text, Meaning: "The model's identifier.", Optional: true},
	{Name: "model_params", Type: Any, Meaning: "The model's settings.", Optional: true},
	{Name: "transcript_path", Type: Text, Meaning: "The conversation's transcript, or null."},
	{Name: "parent_agent_id", Type: Text, Meaning: "In a subagent, the agent that started it.", Optional: true},
	{Name: "parent_tool_call_id", Type: Text, Meaning: "In a subagent, the call that started it.", Optional: true},

	{Name: "is_background_agent", Type: Boolean, Meaning: "Whether the agent works in the background."},
	{Name: "composer_mode", Type: Text, Meaning: "The chat's mode, such as agent."},
	{Name: "reason", Type: Text, Meaning: "Why the conversation ended."},
	{Name: "duration_ms", Type: Number, Meaning: "How long it took, in milliseconds."},
	{Name: "final_status", Type: Text, Meaning: "The conversation's last status."},
	{Name: "error_message", Type: Text, Meaning: "What went wrong."},
	{Name: "prompt", Type: Text, Meaning: "What the user wrote."},
	{Name: "attachments", Type: List, Meaning: "The files and rules that go with the prompt.", Members: []Field{
		{Name: "type", Type: Text, Meaning: "What is attached.", Values: []string{"file", "rule"}},
		{Name: "file_path", Type: Text, Meaning: "Its absolute path."},
	}},
	{Name: "text", Type: Text, Meaning: "What the agent wrote."},

	{Name: "tool_name", Type: Text, Meaning: "Cursor's name for the tool, also for a hook in Claude Code's shape."},
	{Name: "tool_input", Type: Object, Meaning: "The tool's arguments, which differ by tool."},
	{Name: "tool_use_id", Type: Text, Meaning: "The same in all events of one call."},
	{Name: "cwd", Type: Text, Meaning: "Usually empty; the project is workspace_roots[0]."},
	{Name: "agent_message", Type: Text, Meaning: "What the agent said before the call.", Optional: true},
	{Name: "tool_output", Type: JSONText, Meaning: "The tool's result."},
	{Name: "duration", Type: Number, Meaning: "How long the call took, in milliseconds."},
	{Name: "failure_type", Type: Text, Meaning: "How it failed.",
		Values: []string{"error", "timeout", "permission_denied"}},
	{Name: "is_interrupt", Type: Boolean, Meaning: "Whether the user cut the call short."},
	{Name: "command", Type: Text, Meaning: "The command line."},
	{Name: "sandbox", Type: Boolean, Meaning: "Whether the command runs in a sandbox."},
	{Name: "output", Type: Text, Meaning: "What the command printed. No field has its exit code."},
	{Name: "mcp_server_name", Type: Text, Meaning: "The server's name."},
	{Name: "url", Type: Text, Meaning: "The server's address, if it has one.", Optional: true},
	{Name: "mcp_server_url", Type: Text, Meaning: "The server's address, if it has one.", Optional: true},
	{Name: "result_json", Type: JSONText, Meaning: "The tool's result."},

	{Name: "file_path", Type: Text, Meaning: "The file's absolute path."},
	{Name: "content", Type: Text, Meaning: "The file's content."},
	{Name: "edits", Type: List, Meaning: "The changes that were made.", Members: []Field{
		{Name: "old_string", Type: Text, Meaning: "The text before."},
		{Name: "new_string", Type: Text, Meaning: "The text after."},
	}},

	{Name: "subagent_id", Type: Text, Meaning: "Names the subagent."},
	{Name: "subagent_type", Type: Text, Meaning: "Its type, such as generalPurpose, explore or shell."},
	{Name: "task", Type: Text, Meaning: "What the subagent is asked to do."},
	{Name: "parent_conversation_id", Type: Text, Meaning: "The conversation that starts it."},
	{Name: "tool_call_id", Type: Text, Meaning: "The call that starts it."},
	{Name: "subagent_model", Type: Text, Meaning: "The model that it uses."},
	{Name: "is_parallel_worker", Type: Boolean, Meaning: "Whether it works beside others."},
	{Name: "git_branch", Type: Text, Meaning: "The branch that it works on.", Optional: true},
	{Name: "status", Type: Text, Meaning: "How it ended.", Values: []string{"completed", "aborted", "error"}},
	{Name: "description", Type: Text, Meaning: "The task in a few words."},
	{Name: "summary", Type: Text, Meaning: "What the subagent reports."},
	{Name: "message_count", Type: Number, Meaning: "How many messages there are."},
	{Name: "tool_call_count", Type: Number, Meaning: "How many tools it called."},
	{Name: "loop_count", Type: Number, Meaning: "How many follow-ups hooks have caused so far, from 0."},
	{Name: "modified_files", Type: List, Meaning: "The files that it changed."},
	{Name: "agent_transcript_path", Type: Text, Meaning: "The subagent's own transcript, or null."},

	{Name: "trigger", Type: Text, Meaning: "What started it.", Values: []string{"auto", "manual"}},
	{Name: "context_usage_percent", Type: Number, Meaning: "How full the context window is."},
	{Name: "context_tokens", Type: Number, Meaning: "The tokens in use."},
	{Name: "context_window_size", Type: Number, Meaning: "The tokens that fit."},
	{Name: "messages_to_compact", Type: Number, Meaning: "How many messages will be summarised."},
	{Name: "is_first_compaction", Type: Boolean, Meaning: "Whether it is the conversation's first."},
}
