package cursor

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/hookproof/hookproof/internal/host"
)

func TestEveryPayloadHasTheDocumentedFieldsOnOneLine(t *testing.T) {
	for _, event := range Host.Events {
		payload := Host.Payload(event.Name, host.Occasion{Workspace: "/app", Match: "two\nlines"})
		var fields map[string]any
		if err := json.Unmarshal(payload, &fields); err != nil || bytes.ContainsRune(payload, '\n') {
			t.Fatalf("%s: %v in %s", event.Name, err, payload)
		}
		for _, field := range event.PayloadFields() {
			value, ok := fields[field.Name]
			if !ok && !field.Optional {
				t.Errorf("%s: the sample lacks %s", event.Name, field.Name)
			}
			if text, _ := value.(string); field.Type == host.JSONText && !json.Valid([]byte(text)) {
				t.Errorf("%s: %s is %v, which is not JSON as text", event.Name, field.Name, value)
			}
		}
		for _, field := range append(event.PayloadFields(), event.ReplyFields()...) {
			if field.Meaning == "" || field.Type == "" {
				t.Errorf("%s: %s is not described", event.Name, field.Name)
			}
		}
	}
}

func TestMatchShapesThePayload(t *testing.T) {
	for _, test := range []struct{ name, event, match, contains, subject string }{
		{"a command line is not escaped for HTML", "beforeShellExecution", "a && b > c", `"command":"a && b > c"`, "a && b > c"},
		{"a tool's name picks the tool", "preToolUse", "Write", `"file_path"`, "Write"},
		{"an undocumented tool is a tool", "postToolUse", "WebFetch", `"tool_name":"WebFetch"`, "WebFetch"},
		{"other text is a Shell command", "preToolUse", "rm -rf /", `"command":"rm -rf /"`, "Shell"},
		{"an MCP event names the bare tool", "beforeMCPExecution", "MCP:query", `"tool_name":"query"`, ""},
		{"a file lies in the workspace", "beforeReadFile", ".env", strconv.Quote(filepath.Join("app", ".env")), "Read"},
		{"the matcher's word is no file", "afterFileEdit", "Write", host.SampleFileName, "Write"},
		{"cwd is empty, as in real payloads", "beforeShellExecution", "ls", `"cwd":""`, "ls"},
		{"a prompt is the prompt", "beforeSubmitPrompt", "my key", `"prompt":"my key"`, "UserPromptSubmit"},
	} {
		t.Run(test.name, func(t *testing.T) {
			payload := Host.Payload(test.event, host.Occasion{Workspace: "app", Match: test.match})
			event, _ := Host.Event(test.event)
			if subject, _ := event.MatcherText(payload); subject != test.subject || !bytes.Contains(payload, []byte(test.contains)) {
				t.Errorf("matchers meet %q in %s", subject, payload)
			}
		})
	}
}
