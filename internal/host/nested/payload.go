package nested

import (
	"cmp"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/host"
)

// How a tool of an MCP server is named.
const (
	MCPPrefix = "mcp__"
	MCPName   = "<server>__<name>"
)

// Text describes a field that holds text.
func Text(name, meaning string) host.Field {
	return host.Field{Name: name, Type: host.Text, Meaning: meaning}
}

// Maybe describes a field that a payload may lack.
func Maybe(name string, holds host.Type, meaning string) host.Field {
	return host.Field{Name: name, Type: holds, Meaning: meaning, Optional: true}
}

// CommonFields are those of every payload of both hosts.
var CommonFields = []string{
	"session_id", "transcript_path", "cwd", "hook_event_name", "permission_mode", "agent_id", "agent_type",
}

// PayloadFields describes the fields that both hosts send.
var PayloadFields = []host.Field{
	Text("session_id", "Identifies the session."),
	Text("cwd", "The folder that the agent works in."),
	Text("hook_event_name", "The event's name."),
	Maybe("transcript_path", host.Text, "The session's transcript."),
	Maybe("permission_mode", host.Text, "How freely the agent may act."),
	Maybe("agent_id", host.Text, "Identifies the subagent, if the event is about one or comes from one."),
	Maybe("agent_type", host.Text, "That subagent's type."),
	Text("model", "The model's name."),
	Text("source", "What brought the event about."),
	Text("reason", "Why it came to this."),
	Text("prompt", "What the user wrote."),
	Text("tool_name", "The tool's name."),
	{Name: "tool_input", Type: host.Object, Meaning: "The tool's arguments."},
	Text("tool_use_id", "Identifies the call."),
	{Name: "tool_response", Type: host.Any, Meaning: "What the tool returned."},
	{Name: "stop_hook_active", Type: host.Boolean, Meaning: "A hook has already made the agent go on."},
	Maybe("last_assistant_message", host.Text, "What the agent said last."),
	Maybe("agent_transcript_path", host.Text, "The subagent's transcript."),
	Text("trigger", "What started it."),
}

// Sample returns the values of a sample payload that both hosts have, for Host.Sample.
func Sample(e host.Event, o host.Occasion) map[string]any {
	values := map[string]any{
		"session_id": "00000000-0000-4000-8000-000000000001", "transcript_path": nil, "cwd": o.Workspace,
		"hook_event_name": e.Name, "permission_mode": "default", "model": "default",
		"prompt": cmp.Or(o.Match, "Say hello."), "tool_use_id": "call_1",
		"stop_hook_active": o.LoopCount > 0, "last_assistant_message": "Hello.",
	}
	if o.Transcript != "" {
		values["transcript_path"], values["agent_transcript_path"] = o.Transcript, o.Transcript
	}
	if e.Subject == host.SubjectField {
		values[e.Matched.Name] = cmp.Or(o.Match, e.Matched.Values[0])
	}
	if e.Matched.Name == "agent_type" {
		values["agent_id"] = "agent_1"
	}
	if e.Subject == host.SubjectTool {
		values["tool_name"], values["tool_input"] = e.Host.SampleCall(o.Match, o.File)
	}
	return values
}

// Tell is a Host.Tell.
func Tell(e host.Event, call host.Call) []*jsondoc.Node {
	if e.Name == Prompt {
		return []*jsondoc.Node{jsondoc.TextMember("prompt", call.Target)}
	}
	return []*jsondoc.Node{jsondoc.TextMember("tool_name", call.Tool), jsondoc.Member("tool_input", call.Input)}
}

// Chain returns the events of an action that calls a tool.
func Chain(tool, target string) host.Chain {
	return host.Chain{Tool: tool, Target: target, Before: []string{Pre}, After: []string{Post}}
}

// PromptChain is the event of a prompt.
var PromptChain = host.Chain{Target: "prompt", Before: []string{Prompt}}
