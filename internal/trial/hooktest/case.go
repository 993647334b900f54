package hooktest

import (
	"cmp"
	"slices"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/doctor/replay"
)

// The places of test files, slash-separated.
const (
	ProjectFile = ".cursor/hooks.test.json"
	PluginFile  = "hooks/hooks.test.json"
)

// The actions. Each is also the key that names it in a case.
const (
	actionShell  = "shell"
	actionRead   = "read"
	actionWrite  = "write"
	actionDelete = "delete"
	actionPrompt = "prompt"
	actionMCP    = "mcp"
	actionEvent  = "event"
)

// What a test file may hold. A test keeps these lists equal to those of schema/tests.schema.json.
var (
	actions    = []string{actionShell, actionRead, actionWrite, actionDelete, actionPrompt, actionMCP, actionEvent}
	fileKeys   = []string{"version", "cases", "$schema"}
	caseKeys   = slices.Concat(actions, []string{"name", "content", "payload", "expect"})
	mcpKeys    = []string{"tool", "server", "input"}
	expectKeys = []string{"effect", "contains", "reply", "content"}
	effects    = []string{
		string(replay.Allowed), string(replay.Blocked), string(replay.Asked), string(replay.Rewritten),
	}
)

// testCase is one thing that the agent does, and what must follow. A node is nil if its key is absent.
type testCase struct {
	doc  *jsondoc.Doc
	node *jsondoc.Node

	name    string
	action  string
	target  string // the command line, path, prompt, MCP tool or event
	content *jsondoc.Node
	payload *jsondoc.Node

	mcpServer, mcpInput *jsondoc.Node

	expect expectation
}

// expectation is what must follow from a case. At least one part is set.
type expectation struct {
	effect                   replay.Effect
	contains, reply, content *jsondoc.Node
}

// describeAction returns the action in words, such as "shell rm -rf src".
func (c *testCase) describeAction() string {
	if c.action == actionEvent && c.payload != nil {
		return c.action + " " + c.target + " " + c.payload.String()
	}
	return c.action + " " + c.target
}

func (c *testCase) title() string { return cmp.Or(c.name, c.describeAction()) }
