package host

import (
	"cmp"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
)

// The kinds of thing that an agent does.
const (
	ActionShell  = "shell"
	ActionRead   = "read"
	ActionGrep   = "grep" // a search in a file or folder
	ActionTab    = "tab"  // the editor reads a file, to complete what the user types
	ActionWrite  = "write"
	ActionDelete = "delete"
	ActionPrompt = "prompt"
	ActionMCP    = "mcp"
	ActionTool   = "tool"  // a call of any other tool
	ActionEvent  = "event" // one event alone, which needs no Chain
)

// NamedActions are the kinds that a test case can name, beside ActionEvent.
var NamedActions = []string{
	ActionShell, ActionRead, ActionGrep, ActionTab, ActionWrite, ActionDelete, ActionPrompt, ActionMCP,
}

// Chain is the events that a host raises for one kind of action, in order.
type Chain struct {
	Tool   string   // the tool_name in the events about any tool, if it is always the same
	Target string   // the field that holds the action's target, in the tool's input and in the kind's own events
	Before []string // these can stop the action
	After  []string // these follow once it has happened
	// IgnoreFile names the file of a project that lists, as .gitignore does, the files which this action cannot reach.
	IgnoreFile string
}

// Call is an action as a host tells its hooks of it.
type Call struct {
	Kind    string
	Target  string // the command line, path, prompt or tool, as the user gave it
	File    string // the absolute path that a read, a write or a delete is about
	Content string // what a write writes, or a read finds
	Tool    string
	Input   *jsondoc.Node // the tool's, as earlier hooks have rewritten it
	Server  *jsondoc.Node // the name of the MCP server; nil if none was given
}

// ToolFor returns the tool_name of an action.
func (h *Host) ToolFor(kind, target, server string) string {
	switch {
	case kind == ActionTool, kind == ActionMCP && strings.HasPrefix(target, h.MCPPrefix):
		return target
	case kind == ActionMCP:
		fill := strings.NewReplacer("<server>", cmp.Or(server, "example"), "<name>", target)
		return h.MCPPrefix + fill.Replace(h.MCPName)
	}
	return h.Actions[kind].Tool
}
