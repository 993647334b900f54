package hooktest

import (
	"cmp"
	"slices"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/doctor/replay"
	"github.com/hookproof/hookproof/internal/host"
)

// The places of test files, slash-separated.
const (
	ProjectFile = ".cursor/hooks.test.json"
	PluginFile  = "hooks/hooks.test.json"
)

// What a test file may hold. A test keeps these lists equal to those of schema/tests.schema.json.
var (
	actions    = append(slices.Clone(host.NamedActions), host.ActionEvent)
	fileKeys   = []string{"version", "cases", "$schema"}
	caseKeys   = slices.Concat(actions, []string{"name", "content", "payload", "env", "when", "expect"})
	mcpKeys    = []string{"tool", "server", "input"}
	expectKeys = []string{"effect", "contains", "reply", "content"}
	effects    = []string{
		string(host.Allowed), string(host.Blocked), string(host.Asked), string(host.Rewritten), string(Stopped),
	}
)

// Stopped is the expectation that both host.Blocked and host.Asked meet.
const Stopped host.Effect = "stopped"

// The values of "when". The first follows the name of a program.
const (
	whenMissing = " is missing"
	whenMarked  = "the payload has byte-order marks"
)

// When returns the fault under which an action is played, as a case spells it, or "".
func When(action replay.Action) string {
	switch {
	case action.Missing != "":
		return action.Missing + whenMissing
	case action.Marked:
		return whenMarked
	}
	return ""
}

// Case is one thing that the agent does, and what must follow. A node is nil if its key is absent.
type Case struct {
	doc  *jsondoc.Doc
	node *jsondoc.Node

	name string
	Place
	replay.Action
	// What must follow. At least one part is set, or else the action's Leaves.
	Effect          host.Effect
	contains, reply *jsondoc.Node
}

// describeAction returns the action in words, such as "shell rm -rf src".
func (c *Case) describeAction() string {
	if c.Kind == host.ActionEvent && c.Payload != nil {
		return c.Kind + " " + c.Target + " " + c.Payload.String()
	}
	if when := When(c.Action); when != "" {
		return c.Kind + " " + c.Target + ", when " + when
	}
	return c.Kind + " " + c.Target
}

// Title returns the name of the case, or else its action.
func (c *Case) Title() string { return cmp.Or(c.name, c.describeAction()) }

// Members returns an action as a case spells it, without what the case expects.
func Members(action replay.Action) []*jsondoc.Node {
	var members []*jsondoc.Node
	add := func(key string, value *jsondoc.Node) {
		if value != nil {
			members = append(members, jsondoc.Member(key, value))
		}
	}
	target := jsondoc.NewString(action.Target)
	if cmp.Or(action.Server, action.Input) != nil {
		add("tool", target)
		add("server", action.Server)
		add("input", action.Input)
		target, members = jsondoc.NewObject(members...), nil
	}
	add(action.Kind, target)
	add("content", action.Content)
	add("payload", action.Payload)
	add("env", action.Env)
	if when := When(action); when != "" {
		add("when", jsondoc.NewString(when))
	}
	return members
}

// AddCases returns the content of a test file with those of the cases that it lacks, and how many they are.
func AddCases(path string, old []byte, cases []*jsondoc.Node) (data []byte, added int, err error) {
	doc, err := jsondoc.Parse(path, old)
	if err == nil {
		err = doc.Unambiguous()
	}
	if err != nil {
		return nil, 0, err
	}
	if !doc.Root.Get("cases").Is(jsondoc.Array) {
		return nil, 0, doc.Reject(doc.Root, `has no list of "cases"`, `write {"version": 1, "cases": []}`)
	}
	for _, one := range cases {
		if list := doc.Root.Get("cases"); !slices.ContainsFunc(list.Elements(), one.Equal) {
			if doc, err = doc.Edited(doc.Append(list, one)...); err != nil {
				return nil, 0, err
			}
			added++
		}
	}
	return doc.Data, added, nil
}
