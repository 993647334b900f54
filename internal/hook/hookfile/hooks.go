// Package hookfile reads the hooks that a document declares, and adds and
// removes exact entries so that taking ours out gives back the user's bytes.
package hookfile

import (
	"cmp"
	"slices"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
)

// Shape says which spellings are accepted where a document stands.
type Shape struct {
	Host *host.Host
	// OrClaude says that Claude Code's event names and nesting are accepted too, and translated as Cursor does.
	OrClaude bool
}

var (
	// CursorOnly is for Cursor's enterprise, project and user files.
	CursorOnly = Shape{Host: cursor.Host}
	// CursorOrClaude is for Cursor's plugins, and for what it imports from Claude Code.
	CursorOrClaude = Shape{Host: cursor.Host, OrClaude: true}
)

// Hook is one entry of a hooks document.
type Hook struct {
	Event      string        // the host's name for it; empty if it has no such event
	Key        *jsondoc.Node // the event's name as written
	Node       *jsondoc.Node // the object that holds the command or prompt
	Group      *jsondoc.Node // where entries are nested, the object around it that holds the matcher
	Claude     bool          // written for Claude Code, and read by another host
	Type       string        // as written, or "command"
	Command    string
	Args       []string // what follows Command; see command.WithArgs
	Matcher    string   // as the host applies it, with Claude's tool names translated
	Timeout    float64
	FailClosed bool
	Background bool // the host does not wait for it
}

// Field returns a field of the entry, or else of its group.
func (h Hook) Field(name string) *jsondoc.Node {
	if field := h.Node.Get(name); field != nil || name == "hooks" {
		return field
	}
	return h.Group.Get(name)
}

// WithCommand returns the hook with another command, in an entry that belongs to no document.
func (h Hook) WithCommand(text string) Hook {
	h.Command, h.Node = text, jsondoc.With(h.Node, jsondoc.TextMember("command", text))
	return h
}

// Events returns the object that maps events to entries. In a manifest,
// Claude's plugins write that object without a document around it.
func Events(document *jsondoc.Node) *jsondoc.Node {
	if document != nil && document.Parent != nil && document.Get("hooks") == nil && document.Get("version") == nil {
		return document
	}
	return document.Get("hooks")
}

// Hooks lists a document's entries in order. It passes over what is not an
// object in a list; telling of that is the doctor's job.
func Hooks(document *jsondoc.Node, shape Shape) []Hook {
	var hooks []Hook
	dialect := shape.Host.Document
	nests := dialect.Nested || shape.OrClaude
	for _, list := range Events(document).Members() {
		base := Hook{Key: list.Key}
		if _, known := shape.Host.Event(list.Key.Text); known {
			base.Event = list.Key.Text
		} else if shape.OrClaude {
			base.Event, _ = cursor.FromClaudeEvent(list.Key.Text)
			base.Claude = cursor.IsClaudeEvent(list.Key.Text)
		}
		for _, entry := range list.Elements() {
			hook, nodes := base, []*jsondoc.Node{entry}
			if nested := entry.Get("hooks"); nests && nested.Is(jsondoc.Array) {
				hook.Claude, hook.Group, nodes = shape.OrClaude, entry, nested.Items
			} else if dialect.Nested {
				continue
			}
			for _, node := range nodes {
				if node.Is(jsondoc.Object) {
					hooks = append(hooks, hook.at(node, dialect))
				}
			}
		}
	}
	return hooks
}

func (h Hook) at(node *jsondoc.Node, dialect host.Document) Hook {
	h.Node, h.Type = node, cmp.Or(node.Get("type").Str(), "command")
	h.Command, h.Matcher = node.Get("command").Str(), h.Field("matcher").Str()
	if h.Claude {
		h.Matcher = cursor.FromClaudeMatcher(h.Matcher)
	}
	if h.Claude || slices.Contains(dialect.Fields, "args") {
		for _, arg := range node.Get("args").Elements() {
			h.Args = append(h.Args, arg.Text)
		}
	}
	field := h.Field
	if dialect.Nested { // there a group shares only its matcher
		field, h.Matcher = node.Get, h.Group.Get("matcher").Str()
	}
	h.Timeout, _ = field("timeout").Float()
	h.Background = slices.ContainsFunc(dialect.Background, func(name string) bool { return field(name).True() })
	if field := field(dialect.FailClosed); field != nil {
		h.FailClosed = field.String() == dialect.FailClosedValue
	}
	return h
}

// Document is the inverse of Hooks: it returns a document that declares these hooks, each in the shape that it had.
func Document(hooks []Hook) *jsondoc.Node {
	events, lists := jsondoc.NewObject(), map[string]*jsondoc.Node{}
	for _, hook := range hooks {
		list := lists[hook.Key.Text]
		if list == nil {
			list = jsondoc.Member(hook.Key.Text, jsondoc.NewArray())
			lists[hook.Key.Text], events.Items = list, append(events.Items, list)
		}
		entry := hook.Node
		if hook.Group != nil {
			shared := slices.DeleteFunc(hook.Group.Members(), func(member *jsondoc.Node) bool {
				return member.Key.Text == "hooks"
			})
			entry = jsondoc.NewObject(append(shared, jsondoc.Member("hooks", jsondoc.NewArray(hook.Node)))...)
		}
		list.Items = append(list.Items, entry)
	}
	return jsondoc.NewObject(jsondoc.Member("version", jsondoc.NewNumber(1)), jsondoc.Member("hooks", events))
}
