// Package cursor holds what is known about Cursor, as data. Every fact names
// its evidence and its date, so that a new Cursor release is a small change here.
// The package does no I/O.
package cursor

import (
	"math"

	"github.com/hookproof/hookproof/internal/host"
)

// Host describes Cursor.
var Host = host.New(host.Host{
	ID: "cursor", Name: "Cursor", AsOf: AsOf,

	Events: events, EventAliases: eventAliases, EventNeighbours: eventNeighbours,
	CommonFields: []string{"hook_event_name", "cursor_version", "workspace_roots", "user_email"},
	SessionFields: []string{
		"conversation_id", "generation_id", "session_id", "model", "model_id", "model_params", "transcript_path",
		"parent_agent_id", "parent_agent_name", "parent_tool_call_id",
	},
	Hallmarks:     []string{"cursor_version", "conversation_id", "generation_id", "workspace_roots"},
	PayloadFields: payloadFields, ReplyFields: replyFields,
	Sample: sampleValues, Speaker: "role", SampleVersion: "3.18.25",

	Tools:      []string{"Shell", "Read", "Write", "Grep", "Delete", "Task", "WebFetch", "WebSearch"},
	ToolInputs: toolInputs, ForeignTools: foreignTools, MCPPrefix: mcpPrefix, MCPName: "<name>",
	Actions: actions, InputOf: inputOf, Tell: tell,

	Judge: judge, Refusal: refusal, MergeField: mergeField,

	Folder: Folder, Files: files,
	Plugins: host.Plugins{
		Manifests:    []string{".cursor-plugin/plugin.json", ".claude-plugin/plugin.json", "plugin.json"},
		Marketplaces: []string{".cursor-plugin/marketplace.json", ".claude-plugin/marketplace.json"},
		CommandsOnly: true,
	},
	Document: host.Document{
		Versioned: true, StrictEvents: true,
		// There is no args, env or cwd.
		Fields:       []string{"command", "type", "prompt", "model", "matcher", "timeout", "loop_limit", "failClosed"},
		FieldAliases: fieldAliases, FailClosed: "failClosed", FailClosedValue: "true",
	},
	Matchers: host.Matchers{Language: host.JavaScript},

	Shell: host.Shell{PowerShell: true, JoinsPayload: true}, Timeout: DefaultTimeout, Variables: variables,
})

// AsOf is the month in which the facts of this package were last compared with Cursor's documentation.
const AsOf = "2026-11"

// ValidVersion reports whether Cursor accepts a number as the version of a hooks file:
// any positive integer, of which it advises 1 (doc, 2026-11).
func ValidVersion(number float64) bool { return number >= 1 && number == math.Trunc(number) }
