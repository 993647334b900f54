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
	caseKeys   = slices.Concat(actions, []string{"name", "content", "payload", "expect"})
	mcpKeys    = []string{"tool", "server", "input"}
	expectKeys = []string{"effect", "contains", "reply", "content"}
	effects    = []string{
		string(host.Allowed), string(host.Blocked), string(host.Asked), string(host.Rewritten),
	}
)

// testCase is one thing that the agent does, and what must follow. A node is nil if its key is absent.
type testCase struct {
	doc  *jsondoc.Doc
	node *jsondoc.Node

	name string
	replay.Action
	expect expectation
}

// expectation is what must follow from a case. At least one part is set, or else the action's Leaves.
type expectation struct {
	effect          host.Effect
	contains, reply *jsondoc.Node
}

// describeAction returns the action in words, such as "shell rm -rf src".
func (c *testCase) describeAction() string {
	if c.Kind == host.ActionEvent && c.Payload != nil {
		return c.Kind + " " + c.Target + " " + c.Payload.String()
	}
	return c.Kind + " " + c.Target
}

func (c *testCase) title() string { return cmp.Or(c.name, c.describeAction()) }
