package cursor

import (
	"bytes"
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// The sample file that payloads describe when nothing else is asked for.
const (
	SampleFileName    = "sample.txt"
	SampleFileContent = "hello, world\n"
)

const (
	sampleCommand = "echo hello"
	sampleMCPTool = "search"
	sampleVersion = "3.18.25"
	sampleToolUse = "00000000-0000-4000-8000-000000000003"
	sampleSession = "00000000-0000-4000-8000-000000000001"
)

// Occasion is what a payload tells a hook about. Only Workspace is required.
type Occasion struct {
	Workspace  string // the project root
	Version    string // Cursor's
	File       string // the file that is read or edited, unless Match names another
	Transcript string
	LoopCount  int // how many follow-ups hooks have already caused, for the events that loop
	// Match is the text that the event is about: a command line, a prompt, a file, a tool or a
	// subagent type. For the tool events, text that is no tool's name is a Shell command line.
	Match string
}

// CursorVersion returns the version that the payload reports.
func (o Occasion) CursorVersion() string { return cmp.Or(o.Version, sampleVersion) }

// Payload returns, on one line, the JSON that Cursor would send for an event.
// Of the optional fields it has only the usual ones. It returns nil for an unknown event.
func Payload(event string, o Occasion) []byte {
	known, ok := LookupEvent(event)
	if !ok {
		return nil
	}
	values := sampleValues(known, o)
	var fields [][]byte
	for _, name := range known.Fields() {
		if value, ok := values[name]; ok {
			fields = append(fields, slices.Concat(payloadJSON(name), []byte(":"), payloadJSON(value)))
		}
	}
	return slices.Concat([]byte("{"), bytes.Join(fields, []byte(",")), []byte("}"))
}

// MatchedField returns the member of a payload that the event's matchers are tested against, or "" if none is.
func (e Event) MatchedField() string {
	switch e.Subject {
	case SubjectTool:
		return "tool_name"
	case SubjectCommand:
		return "command"
	case SubjectSubagent:
		return "subagent_type"
	}
	return ""
}

// MatcherText returns the text of a payload that the event's matchers are tested
// against. It is false where that is not established, or the payload lacks it.
func MatcherText(event Event, payload []byte) (string, bool) {
	if event.Subject == SubjectFixed {
		return event.Word, true
	}
	var fields map[string]any
	field := event.MatchedField()
	if field == "" || json.Unmarshal(payload, &fields) != nil {
		return "", false
	}
	text, ok := fields[field].(string)
	return text, ok
}

// SampleMatches returns ordinary values for Occasion.Match, the default first.
// It is empty for an event whose matcher always meets the same text.
func SampleMatches(event Event) []string {
	switch event.Subject {
	case SubjectTool:
		return append(slices.Clone(Tools), MCPPrefix+sampleMCPTool)
	case SubjectCommand:
		return []string{sampleCommand, "git status", "npm test"}
	case SubjectSubagent:
		return []string{"generalPurpose", "explore", "shell"}
	}
	return nil
}

// payloadJSON encodes as JavaScript does, leaving <, > and & alone: guards search the raw text for them.
func payloadJSON(value any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // the values are this file's own, and all can be encoded
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}

// sampleValues returns a value for each field of the event, and for others besides.
func sampleValues(event Event, o Occasion) map[string]any {
	text := o.Match
	if text == event.Word {
		text = ""
	}
	file := cmp.Or(o.File, filepath.Join(o.Workspace, SampleFileName))
	if text != "" && slices.Contains(event.Payload, "file_path") {
		file = text
		if !filepath.IsAbs(file) {
			file = filepath.Join(o.Workspace, file)
		}
	}
	tool, input := sampleTool(text, file, o.Workspace)
	values := map[string]any{
		"hook_event_name": event.Name, "cursor_version": o.CursorVersion(), "workspace_roots": []string{o.Workspace},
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
		"command": cmp.Or(text, sampleCommand), "sandbox": false, "output": "hello\n",

		"file_path": file, "content": SampleFileContent,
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
		values["tool_name"] = cmp.Or(strings.TrimPrefix(text, MCPPrefix), sampleMCPTool)
		values["tool_input"] = `{"query":"hello"}`
		values["mcp_server_name"], values["command"] = "example", "example-mcp-server"
		values["result_json"] = `{"content":[{"type":"text","text":"hello"}]}`
	}
	return values
}

// sampleTool returns the tool that text stands for, with its input.
func sampleTool(text, file, workspace string) (string, map[string]any) {
	switch text {
	case "", "Shell":
		text = sampleCommand
	case "Read", "Delete":
		return text, map[string]any{"file_path": file}
	case "Write":
		return text, map[string]any{"file_path": file, "content": SampleFileContent}
	case "Grep":
		return text, map[string]any{
			"pattern": "hello", "glob": "*.txt", "file_path": workspace, "output_mode": "content",
		}
	case "Task":
		return text, map[string]any{"description": "Say hello", "prompt": "Say hello.",
			"subagent_type": "generalPurpose"}
	}
	// The list of tools is not closed, but their names are one capitalised word, as commands are not.
	word := strings.IndexFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) < 0
	if strings.HasPrefix(text, MCPPrefix) || word && 'A' <= text[0] && text[0] <= 'Z' {
		return text, map[string]any{"query": "hello"}
	}
	return "Shell", map[string]any{"command": text, "cwd": "", "timeout": 30000}
}
