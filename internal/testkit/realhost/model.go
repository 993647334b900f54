package realhost

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

type object = map[string]any

// model stands in for the vendor's. It calls the tool for its action once, and otherwise ends the turn.
type model struct {
	job

	sync.Mutex
	prompted bool
	answer   string
}

// request is what matters of a request, in either vendor's protocol.
type request struct {
	Model    string
	Tools    []struct{ Name string }
	Messages []struct{ Content any } // Anthropic's
	Input    []object                // OpenAI's
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/hook" {
		return
	}
	var asked request
	if err := json.NewDecoder(r.Body).Decode(&asked); err != nil {
		http.NotFound(w, r)
		return
	}
	m.Lock()
	defer m.Unlock()
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range programs[m.Host].respond(m, asked) {
		_, _ = fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event["type"], encode(event))
	}
}

// callsTool notes a request, and reports whether it is the one to answer with the action.
// A request without the shell tool is not the agent's: it asks for a title, or for a prompt hook's opinion.
func (m *model) callsTool(asked request, shellTool string) bool {
	if m.prompted || !slices.Contains(asked.Tools, struct{ Name string }{shellTool}) {
		return false
	}
	m.prompted = true
	return m.Action.Prompt == ""
}

// messages speaks Anthropic's Messages API.
func (m *model) messages(asked request) []object {
	for _, message := range asked.Messages {
		blocks, _ := message.Content.([]any)
		for _, block := range blocks {
			if block, _ := block.(object); block["type"] == "tool_result" {
				m.answer = encode(block["content"])
			}
		}
	}
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": "Done."}, "end_turn"
	if m.callsTool(asked, "Bash") {
		tool, input := "Bash", object{"command": m.Action.Shell}
		if m.Action.Write != "" {
			tool = "Write"
			input = object{"file_path": filepath.Join(m.Project, m.Action.Write), "content": m.Action.Content}
		}
		block = object{"type": "tool_use", "id": "toolu_action", "name": tool, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": encode(input)}, "tool_use"
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	return []object{
		{"type": "message_start", "message": object{
			"type": "message", "id": "msg_" + stop, "role": "assistant", "model": asked.Model,
			"content": []any{}, "usage": usage,
		}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	}
}

// responses speaks OpenAI's Responses API.
func (m *model) responses(asked request) []object {
	for _, item := range asked.Input {
		if item["call_id"] != nil && item["output"] != nil {
			m.answer = encode(item["output"])
		}
	}
	item := object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": "Done."}}}
	if m.callsTool(asked, "exec_command") {
		item = object{
			"type": "function_call", "call_id": "action", "name": "exec_command",
			"arguments": encode(object{"cmd": m.Action.Shell}),
		}
		if m.Action.Write != "" {
			item = object{"type": "custom_tool_call", "call_id": "action", "name": "apply_patch", "input": m.Action.Patch()}
		}
	}
	return []object{
		{"type": "response.created", "response": object{"id": "turn"}},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": object{"id": "turn"}},
	}
}

// Patch spells a write as the input of Codex's apply_patch.
func (a Action) Patch() string {
	var patch strings.Builder
	patch.WriteString("*** Begin Patch\n*** Add File: " + a.Write + "\n")
	for line := range strings.Lines(a.Content) {
		patch.WriteString("+" + strings.TrimSuffix(line, "\n") + "\n")
	}
	return patch.String() + "*** End Patch\n"
}

func encode(value any) string {
	text, _ := json.Marshal(value) // only values that came from JSON, or literals
	return string(text)
}
