package host

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/text/english"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// payloadSynonyms lists, for a path in a payload, the folded names by which scripts look for the same thing.
// The field's own name, in any case and with any separators, goes without saying. The first that an event has wins.
var payloadSynonyms = []struct{ path, names string }{
	{"file_path", "path file filename filepaths files paths targetfile absolutepath relativepath editedfile uri"},
	{"tool_input.file_path", "path file filename filepaths targetfile absolutepath relativepath"},
	{"command", "cmd commandline shellcommand fullcommand"},
	{"tool_input.command", "cmd commandline shellcommand"},
	{"content", "contents filecontent"},
	{"tool_input.content", "contents newstring newstr newcontent"},
	{"tool_name", "tool mcptool tooltype"},
	{"tool_input", "toolargs arguments args params parameters input"},
	{"tool_output", "toolresponse toolresult output result response"},
	{"result_json", "result toolresponse toolresult tooloutput output response"},
	{"output", "stdout stderr result tooloutput toolresponse"},
	{"mcp_server_name", "server servername mcpserver"},
	{"prompt", "userprompt message usermessage text content input query prompttext"},
	{"text", "response message content thought"},
	{"subagent_type", "agenttype agentname agent subagent subagentname"},
	{"error_message", "error"},
	{"final_status", "status"},
	{"summary", "lastassistantmessage lastmessage result output response"},
	{"transcript_path", "transcript messages lastassistantmessage lastmessage assistantmessage"},
	{"hook_event_name", "event eventname eventtype hookevent hooktype hookname hook type"},
}

// HasField reports whether the event's payload has a field, or at a path such as "tool_input.command" one within.
// The input of some tools is not established, so what this denies of tool_input holds for the others only.
func (e Event) HasField(path string) bool {
	top, inner, nested := strings.Cut(path, ".")
	if !nested || !slices.Contains(e.Payload, top) {
		return !nested && slices.Contains(e.Fields(), top)
	}
	return top == "tool_input" && e.Subject == SubjectTool && len(e.Host.ToolsWithInput(inner)) > 0
}

// ToolsWithInput returns the tools whose tool_input is known to have a member.
func (h *Host) ToolsWithInput(member string) []string {
	return lists.Filter(h.Tools, func(tool string) bool {
		return slices.ContainsFunc(h.ToolInputs[tool], func(f Field) bool { return f.Name == member })
	})
}

// FieldMeantBy returns the path of the field that holds what a script looks for under a name, if the event has one.
func (e Event) FieldMeantBy(name string) (string, bool) {
	folded := fold(name)
	for _, field := range e.Fields() {
		if fold(field) == folded && (!e.MCP || field != "command") {
			return field, true
		}
	}
	for _, synonym := range payloadSynonyms {
		own := fold(synonym.path[strings.IndexByte(synonym.path, '.')+1:])
		if (own == folded || slices.Contains(strings.Fields(synonym.names), folded)) && e.HasField(synonym.path) &&
			(!e.MCP || synonym.path != "command") {
			return synonym.path, true
		}
	}
	return "", false
}

// IsPayloadField reports whether some event has a field of this name.
func (h *Host) IsPayloadField(name string) bool {
	return slices.ContainsFunc(h.PayloadFields, func(f Field) bool { return f.Name == name })
}

// replySynonyms lists, for a field of a reply, the folded names that scripts give it.
var replySynonyms = []struct{ field, names string }{
	{"permission", "decision action allow allowed block blocked deny permissiondecision continue"},
	{"continue", "permission allow allowed block blocked"},
	{"followup_message", "followup message"},
	{"additional_context", "context message systemmessage"},
	{"user_message", "message reason systemmessage"},
	{"updated_input", "modifiedinput"},
	{"permissionDecision", "permission decision action allow allowed block blocked deny"},
	{"decision", "permission permissiondecision action allow allowed block blocked deny followupmessage"},
	{"permissionDecisionReason", "usermessage agentmessage reason message"},
	{"reason", "permissiondecisionreason"},
	{"additionalContext", "agentmessage context"},
	{"systemMessage", "usermessage message"},
	{"updatedInput", "modifiedinput"},
}

// ReplyMeantBy returns the field of the event's reply that does what a script wants of a name, if there is one.
func (e Event) ReplyMeantBy(name string) (string, bool) {
	// Where the host nests fields, one may stand at the wrong level. Elsewhere a nested field is another host's.
	if slices.ContainsFunc(e.Host.ReplyFields, func(f Field) bool { return strings.Contains(f.Name, ".") }) {
		name = Leaf(name)
	}
	for _, field := range e.Reply {
		if SameName(Leaf(field), name) {
			return field, true
		}
	}
	for _, synonym := range replySynonyms {
		at := slices.IndexFunc(e.Reply, func(field string) bool { return Leaf(field) == synonym.field })
		if at >= 0 && slices.Contains(strings.Fields(synonym.names), fold(name)) {
			return e.Reply[at], true
		}
	}
	return "", false
}

// EventsReading returns the events that act on a field of a reply, however its name is spelt and wherever it stands.
func (h *Host) EventsReading(name string) []string {
	isIt := func(field string) bool { return leaf(field) == leaf(name) }
	return h.eventsThat(func(e Event) bool { return slices.ContainsFunc(e.Reply, isIt) })
}

// EventsSending returns the events whose payload has a field of its own with this name.
func (h *Host) EventsSending(name string) []string {
	return h.eventsThat(func(e Event) bool { return slices.Contains(e.Payload, name) })
}

// SameName reports whether two names differ only in letter case and separators.
func SameName(a, b string) bool { return fold(a) == fold(b) }

// IsForeignTool reports whether a name is another agent's for one of the host's tools, and so never a tool_name.
func (h *Host) IsForeignTool(name string) bool {
	return slices.ContainsFunc(h.ForeignTools, func(pair [2]string) bool { return pair[0] == name })
}

// EventAlias returns the event that name certainly means: the same word in
// another case or with separators, or another agent's name for it.
func (h *Host) EventAlias(name string) (string, bool) {
	return alias(name, h.EventNames(), h.EventAliases)
}

// NearestEvent returns the event that a name most likely means, or that comes closest to its purpose.
func (h *Host) NearestEvent(name string) string {
	meant, _ := h.EventAlias(name)
	similar, _ := english.Nearest(name, h.EventNames())
	return cmp.Or(meant, h.EventNeighbour(name), similar)
}

// EventNeighbour returns the event that comes closest to the purpose of another agent's, or "" if none is known to.
func (h *Host) EventNeighbour(name string) string { return h.EventNeighbours[fold(name)] }

// FieldAlias returns the entry field that name certainly means.
func (h *Host) FieldAlias(name string) (string, bool) {
	return alias(name, h.Document.Fields, h.Document.FieldAliases)
}

func alias(name string, proper []string, aliases map[string]string) (string, bool) {
	folded := fold(name)
	for _, candidate := range proper {
		if fold(candidate) == folded {
			return candidate, true
		}
	}
	meant, ok := aliases[folded]
	return meant, ok
}

var withoutSeparators = strings.NewReplacer("-", "", "_", "", " ", "")

func fold(name string) string { return withoutSeparators.Replace(strings.ToLower(name)) }
