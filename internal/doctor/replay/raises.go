package replay

import (
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/host/cursor"
)

// The kinds of action. All but Tool are also the keys that name them in a test case.
const (
	Shell  = "shell"
	Read   = "read"
	Write  = "write"
	Delete = "delete"
	Prompt = "prompt"
	MCP    = "mcp"
	Tool   = "tool"  // a call of any other tool
	Event  = "event" // one event alone
)

// chain is the events that Cursor raises for one kind of action, in order.
type chain struct {
	tool   string   // the tool_name of preToolUse and postToolUse, if it is always the same
	target string   // the field that holds the action's target, in the tool's input and in the kind's own events
	before []string // these can stop the action
	after  []string // these follow once it has happened
}

// The events that every tool raises.
const (
	preToolUse  = "preToolUse"
	postToolUse = "postToolUse"
)

var chains = map[string]chain{
	Shell: {"Shell", "command", []string{preToolUse, "beforeShellExecution"},
		[]string{"afterShellExecution", postToolUse}},
	MCP: {"", "tool_name", []string{preToolUse, "beforeMCPExecution"},
		[]string{"afterMCPExecution", postToolUse}},
	Read:   {"Read", "file_path", []string{preToolUse, "beforeReadFile"}, []string{postToolUse}},
	Write:  {"Write", "file_path", []string{preToolUse}, []string{"afterFileEdit", postToolUse}},
	Delete: {"Delete", "file_path", []string{preToolUse}, []string{postToolUse}},
	Tool:   {before: []string{preToolUse}, after: []string{postToolUse}},
	Prompt: {target: "prompt", before: []string{"beforeSubmitPrompt"}},
}

// tool returns the tool_name of the action in preToolUse and postToolUse.
func (a Action) tool() string {
	switch a.Kind {
	case MCP:
		return cursor.Host.MCPPrefix + strings.TrimPrefix(a.Target, cursor.Host.MCPPrefix)
	case Tool:
		return a.Target
	case Event:
		return a.Payload.Get("tool_name").Str()
	}
	return chains[a.Kind].tool
}

// toolInput returns the tool_input with which the action starts, or nil if it calls no tool.
func (p *Play) toolInput() *jsondoc.Node {
	file := textMember("file_path", p.stage.Absolute(p.Target))
	switch p.Kind {
	case Shell:
		return withMembers(p.sample(preToolUse).Get("tool_input"), textMember("command", p.Target))
	case Read, Delete:
		return jsondoc.NewObject(file)
	case Write:
		return jsondoc.NewObject(file, textMember("content", p.Content.Str()))
	case MCP, Tool:
		return withMembers(p.Input)
	}
	return nil
}

// actionFields returns the members that tell an event's hooks about the action.
func (p *Play) actionFields(event string) []*jsondoc.Node {
	file := textMember("file_path", p.file())
	switch event {
	case "beforeSubmitPrompt":
		return []*jsondoc.Node{textMember("prompt", p.Target)}
	case "beforeShellExecution", "afterShellExecution":
		return []*jsondoc.Node{textMember("command", p.input.Get("command").Str())}
	case "beforeMCPExecution", "afterMCPExecution":
		members := []*jsondoc.Node{
			textMember("tool_name", strings.TrimPrefix(p.Target, cursor.Host.MCPPrefix)),
			textMember("tool_input", p.input.String()),
		}
		if p.Server != nil {
			members = append(members, jsondoc.Member("mcp_server_name", p.Server))
		}
		return members
	case "beforeReadFile":
		return []*jsondoc.Node{file, textMember("content", p.Content.Str())}
	case "afterFileEdit":
		edit := jsondoc.NewObject(textMember("old_string", ""), textMember("new_string", p.input.Get("content").Str()))
		return []*jsondoc.Node{file, jsondoc.Member("edits", jsondoc.NewArray(edit))}
	}
	return []*jsondoc.Node{textMember("tool_name", p.tool()), jsondoc.Member("tool_input", p.input)}
}

// filesIn returns the files that a payload names, and that a hook may therefore change.
func filesIn(payload *jsondoc.Node) (files []string) {
	input := payload.Get("tool_input")
	if doc, err := jsondoc.Parse("", []byte(input.Str())); err == nil { // the MCP events give it as text
		input = doc.Root
	}
	named := []*jsondoc.Node{payload.Get("file_path"), input.Get("file_path")}
	for _, node := range append(named, payload.Get("modified_files").Elements()...) {
		if node.Str() != "" {
			files = append(files, node.Text)
		}
	}
	return files
}
