package cursor

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/host"
)

const (
	sampleToolUse = "00000000-0000-4000-8000-000000000003"
	sampleSession = "00000000-0000-4000-8000-000000000001"
)

// sampleValues returns a value for each field of the event, and for others besides.
func sampleValues(event host.Event, o host.Occasion) map[string]any {
	text := o.Match
	if text == event.Word {
		text = ""
	}
	file := o.File
	if text != "" && slices.Contains(event.Payload, "file_path") {
		file = text
		if !filepath.IsAbs(file) {
			file = filepath.Join(o.Workspace, file)
		}
	}
	tool, input := event.Host.SampleCall(text, file)
	switch {
	case tool == "Grep":
		input = map[string]any{"pattern": "hello", "glob": "*.txt", "file_path": filepath.Dir(file),
			"output_mode": "content"}
	case tool == "Task":
		input = map[string]any{"description": "Say hello", "prompt": "Say hello.", "subagent_type": "generalPurpose"}
	case toolInputs[tool] == nil:
		input = map[string]any{"query": "hello"}
	}
	values := map[string]any{
		"hook_event_name": event.Name, "cursor_version": o.Version, "workspace_roots": []string{o.Workspace},
		"user_email": "user@example.com", "model": "default", "transcript_path": nil,
		"conversation_id": sampleSession, "session_id": sampleSession,
		"generation_id": "00000000-0000-4000-8000-000000000002",

		"is_background_agent": false, "composer_mode": "agent",
		"reason": "completed", "duration_ms": 45000, "final_status": "completed",
		"prompt": cmp.Or(text, "Say hello."), "attachments": []string{},
		"text": cmp.Or(text, "Hello."),

		"tool_name": tool, "tool_input": input, "tool_use_id": sampleToolUse, "agent_message": "I will say hello.",
		"cwd": "", "tool_output": `{"exitCode":0,"output":"hello\n"}`, "duration": 120,
		"failure_type": "error", "is_interrupt": false,
		"command": cmp.Or(text, host.SampleCommand), "sandbox": false, "output": "hello\n",

		"file_path": file, "content": host.SampleFileContent,
		"edits": []map[string]string{{"old_string": "hello", "new_string": "hello, world"}},

		"subagent_id": "00000000-0000-4000-8000-000000000004", "subagent_type": cmp.Or(text, "generalPurpose"),
		"parent_conversation_id": sampleSession, "tool_call_id": sampleToolUse, "subagent_model": "default",
		"is_parallel_worker": false, "git_branch": "main", "task": "Say hello.", "description": "Say hello",
		"status": "completed", "summary": "Said hello.", "loop_count": o.LoopCount,
		"message_count": 12, "tool_call_count": 3, "modified_files": []string{file}, "agent_transcript_path": nil,

		"trigger": "auto", "context_usage_percent": 85, "context_tokens": 170000, "context_window_size": 200000,
		"messages_to_compact": 8, "is_first_compaction": true,
	}
	if o.Transcript != "" {
		values["transcript_path"], values["agent_transcript_path"] = o.Transcript, o.Transcript
	}
	if slices.Contains(event.Payload, "failure_type") {
		values["error_message"] = "The tool failed."
	}
	if event.MCP {
		// The MCP events name the bare tool, give its input as text, and have a command or a url, never both.
		values["tool_name"] = cmp.Or(strings.TrimPrefix(text, mcpPrefix), host.SampleMCPTool)
		values["tool_input"] = `{"query":"hello"}`
		values["mcp_server_name"], values["command"] = "example", "example-mcp-server"
		values["result_json"] = `{"content":[{"type":"text","text":"hello"}]}`
	}
	return values
}
