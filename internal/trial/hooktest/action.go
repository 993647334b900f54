package hooktest

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
)

// chain is the events that Cursor raises for one action, in order.
type chain struct {
	tool   string   // the tool_name of preToolUse and postToolUse
	before []string // these can stop the action
	after  []string // these follow once it has happened
}

var chains = map[string]chain{
	actionShell: {"Shell", []string{"preToolUse", "beforeShellExecution"},
		[]string{"afterShellExecution", "postToolUse"}},
	actionMCP: {cursor.Host.MCPPrefix, []string{"preToolUse", "beforeMCPExecution"},
		[]string{"afterMCPExecution", "postToolUse"}},
	actionRead:   {"Read", []string{"preToolUse", "beforeReadFile"}, []string{"postToolUse"}},
	actionWrite:  {"Write", []string{"preToolUse"}, []string{"afterFileEdit", "postToolUse"}},
	actionDelete: {"Delete", []string{"preToolUse"}, []string{"postToolUse"}},
	actionPrompt: {before: []string{"beforeSubmitPrompt"}},
}

func (c *testCase) chain() chain {
	found := chains[c.action]
	switch c.action {
	case actionEvent:
		found = chain{tool: c.payload.Get("tool_name").Str(), before: []string{c.target}}
	case actionMCP:
		found.tool += strings.TrimPrefix(c.target, cursor.Host.MCPPrefix)
	}
	return found
}

func (c *testCase) events() []string { return slices.Concat(c.chain().before, c.chain().after) }

// call is an action as it stands between two events. A hook of preToolUse may rewrite its input.
type call struct {
	*testCase
	occasion host.Occasion
	home     string
	input    *jsondoc.Node // the tool's input; nil for a prompt and for a bare event
	fileText string        // what a read finds
}

func newCall(c *testCase, occasion host.Occasion, home string) *call {
	made := &call{testCase: c, occasion: occasion, home: home}
	made.occasion.Match = c.chain().tool
	switch c.action {
	case actionShell:
		made.input = withMembers(made.sample("preToolUse").Get("tool_input"), textMember("command", c.target))
	case actionRead, actionDelete:
		made.input = jsondoc.NewObject(textMember("file_path", made.absolute(c.target)))
	case actionWrite:
		made.input = jsondoc.NewObject(
			textMember("file_path", made.absolute(c.target)), textMember("content", c.content.Str()))
	case actionMCP:
		made.input = withMembers(c.mcpInput)
	}
	return made
}

// absolute spells a path as Cursor sends it.
func (c *call) absolute(path string) string {
	if rest, inHome := strings.CutPrefix(path, "~/"); inHome && c.home != "" {
		return filepath.Join(c.home, rest)
	}
	if filepath.IsAbs(path) || strings.HasPrefix(path, "/") {
		return filepath.Clean(path)
	}
	return filepath.Join(c.occasion.Workspace, path)
}

// file returns the absolute path that a read, a write or a delete is about.
func (c *call) file() string { return c.absolute(c.input.Get("file_path").Str()) }

// rewrite takes over the updated_input of a reply.
func (c *call) rewrite(updated *jsondoc.Node) {
	if c.input != nil {
		c.input = withMembers(c.input, updated.Members()...)
	}
}

func (c *call) sample(event string) *jsondoc.Node {
	doc, err := jsondoc.Parse(event, cursor.Host.Payload(event, c.occasion))
	if err != nil {
		panic(err) // the reader lets only known events through, and a test parses the sample of each
	}
	return doc.Root
}

// payloadFor returns what the hooks of an event receive: the sample, with the action and the case's own fields in it.
func (c *call) payloadFor(event host.Event) []byte {
	members := c.actionFields(event.Name)
	for _, member := range c.payload.Members() {
		// A field is for those of the events that have it. One that none is known to have goes to all.
		key := member.Key.Text
		if slices.Contains(event.Fields(), key) || !slices.Contains(fieldsOf(c.events()), key) {
			members = append(members, c.withAbsolutePaths(member))
		}
	}
	return []byte(withMembers(c.sample(event.Name), members...).String())
}

// actionFields returns the members that tell an event's hooks about the action.
func (c *call) actionFields(event string) []*jsondoc.Node {
	if c.action == actionEvent {
		return nil
	}
	switch event {
	case "preToolUse", "postToolUse":
		return []*jsondoc.Node{textMember("tool_name", c.chain().tool), jsondoc.Member("tool_input", c.input)}
	case "beforeShellExecution", "afterShellExecution":
		return []*jsondoc.Node{textMember("command", c.input.Get("command").Str())}
	case "beforeMCPExecution", "afterMCPExecution":
		members := []*jsondoc.Node{
			textMember("tool_name", strings.TrimPrefix(c.target, cursor.Host.MCPPrefix)),
			textMember("tool_input", c.input.String()),
		}
		if c.mcpServer != nil {
			members = append(members, jsondoc.Member("mcp_server_name", c.mcpServer))
		}
		return members
	case "beforeReadFile":
		return []*jsondoc.Node{textMember("file_path", c.file()), textMember("content", c.fileText)}
	case "afterFileEdit":
		edit := jsondoc.NewObject(textMember("old_string", ""), textMember("new_string", c.input.Get("content").Str()))
		return []*jsondoc.Node{textMember("file_path", c.file()), jsondoc.Member("edits", jsondoc.NewArray(edit))}
	}
	return []*jsondoc.Node{textMember("prompt", c.target)}
}

// withAbsolutePaths completes each file_path in a member of a case's payload, which cannot know the project's place.
func (c *call) withAbsolutePaths(member *jsondoc.Node) *jsondoc.Node {
	if member.Key.Text == "file_path" && member.Str() != "" {
		return textMember("file_path", c.absolute(member.Text))
	}
	if path := member.Get("file_path"); path != nil {
		return jsondoc.Member(member.Key.Text, withMembers(member, c.withAbsolutePaths(path)))
	}
	return member
}

func textMember(key, text string) *jsondoc.Node { return jsondoc.Member(key, jsondoc.NewString(text)) }

// withMembers returns a copy of an object, which may be nil, in which each member replaces or follows those it has.
func withMembers(object *jsondoc.Node, members ...*jsondoc.Node) *jsondoc.Node {
	var merged []*jsondoc.Node
	for _, member := range slices.Concat(object.Members(), members) {
		copied := jsondoc.Member(member.Key.Text, member)
		at := slices.IndexFunc(merged, func(earlier *jsondoc.Node) bool { return earlier.Key.Text == member.Key.Text })
		if at < 0 {
			merged = append(merged, copied)
		} else {
			merged[at] = copied
		}
	}
	return jsondoc.NewObject(merged...)
}
