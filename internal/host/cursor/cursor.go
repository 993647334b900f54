// Package cursor holds what is known about Cursor, as data. Every fact names
// its evidence and its date, so that a new Cursor release is a small change here.
// The package does no I/O.
package cursor

import "github.com/hookproof/hookproof/internal/host"

// Host describes Cursor.
var Host = host.New(host.Host{
	ID: "cursor", Name: "Cursor", AsOf: AsOf,

	Events: events, EventAliases: eventAliases, EventNeighbours: eventNeighbours,
	CommonFields: []string{"hook_event_name", "cursor_version", "workspace_roots", "user_email"},
	SessionFields: []string{
		"conversation_id", "generation_id", "session_id", "model", "model_id", "model_params", "transcript_path",
		"parent_agent_id", "parent_tool_call_id",
	},
	PayloadFields: payloadFields, ReplyFields: replyFields,
	Sample: sampleValues, SampleVersion: "3.18.25",
	SubagentField: "subagent_type", Subagents: []string{"generalPurpose", "explore", "shell"},

	Tools:      []string{"Shell", "Read", "Write", "Grep", "Delete", "Task", "WebFetch", "WebSearch"},
	ToolInputs: toolInputs, ForeignTools: foreignTools, MCPPrefix: mcpPrefix,

	// There is no args, env or cwd.
	EntryFields:  []string{"command", "type", "prompt", "model", "matcher", "timeout", "loop_limit", "failClosed"},
	FieldAliases: fieldAliases,
	Variables:    variables,
})

// AsOf is the month in which the facts of this package were last compared with Cursor's documentation.
const AsOf = "2026-11"

// Behaviours on which the severity of a finding depends.
var (
	// ProjectNeedsVersion says that a project file without a numeric version is rejected.
	ProjectNeedsVersion = host.Fact{Evidence: host.Seen, Date: AsOf}
	// UserNeedsVersion says the same of the user's file.
	UserNeedsVersion = host.Fact{Evidence: host.Doc, Date: AsOf}
	// OthersNeedVersion says the same of the other files; for plugins, reports conflict.
	OthersNeedVersion = host.Fact{Evidence: host.Open, Date: AsOf}
)
