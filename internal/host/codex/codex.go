// Package codex holds what is known about Codex, as data. Facts are from its documentation and its source unless
// they say "run", which means that the program was observed to do so.
package codex

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/tomldoc"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/nested"
)

const folder = ".codex"

// Host describes Codex.
var Host = host.New(host.Host{
	ID: "codex", Name: "Codex", AsOf: "2026-11",

	Events: events, EventAliases: nested.EventAliases, EventNeighbours: nested.EventNeighbours,
	CommonFields: slices.Concat(nested.CommonFields, []string{"model"}), SessionFields: []string{"turn_id"},
	Hallmarks:     []string{"turn_id"},
	PayloadFields: slices.Concat(nested.PayloadFields, []host.Field{nested.Text("turn_id", "Identifies the turn.")}),
	ReplyFields:   nested.Fields,
	Sample:        sample, SampleVersion: "0.177.3",

	Tools: []string{"Bash", patchTool, "spawn_agent", "update_plan"}, ToolInputs: toolInputs,
	MCPPrefix: nested.MCPPrefix, MCPName: nested.MCPName,
	ForeignTools: [][2]string{
		{"Shell", "Bash"}, {"PowerShell", "Bash"}, {"Read", "Bash"}, {"Grep", "Bash"}, {"Glob", "Bash"},
		{"Edit", patchTool}, {"Write", patchTool}, {"MultiEdit", patchTool}, {"Delete", patchTool},
		{"Agent", "spawn_agent"}, {"Task", "spawn_agent"},
	},
	Actions: actions, InputOf: inputOf, Tell: nested.Tell,

	Judge: replies.Judge, Refusal: nested.Refusal, MergeField: nested.MergeField,

	Folder: folder, FolderVariable: "CODEX_HOME", Files: files, Settings: settings,
	Mistaken: []string{".codex/hooks/hooks.json", ".codex/settings.json"},
	Hidden:   "the .codex folders of subfolders, and whether the hooks of plugins are trusted",
	Plugins: host.Plugins{
		Manifests:    []string{".codex-plugin/plugin.json", ".claude-plugin/plugin.json"},
		Marketplaces: []string{".agents/plugins/marketplace.json", ".claude-plugin/marketplace.json"},
		Lenient:      true,
	},
	Document: host.Document{
		Nested: true, Standard: true, RefusesMark: true, RefusesTwice: true,
		RootKeys: []string{"hooks", "description"}, Losses: shape.Losses,
		Fields: []string{
			"type", "command", "commandWindows", "command_windows", "timeout", "statusMessage", "async",
			"additionalContextLimit", "onFailure", "server", "tool", "input",
		},
		FieldAliases: nested.FieldAliases, FailClosed: "onFailure", FailClosedValue: `"block"`,
		Background: []string{"async"}, OnWindows: []string{"commandWindows", "command_windows"},
	},
	Matchers: host.Matchers{
		Language: host.Rust, InLists: "_|", NeedSubject: true,
		Synonyms: map[string][]string{patchTool: {"Edit", "Write"}, "spawn_agent": {"Agent"}},
	},

	Shell:   host.Shell{PowerShell: true, LosesExitCode: true},
	Timeout: 600 * time.Second, InWorkspace: true, Variables: variables,
})

// files returns hooks.json and config.toml of each layer. Those of a project's subfolders are not among them.
func files(m host.Machine) []host.File {
	var found []host.File
	layer := func(scope host.Scope, name, dir string) {
		hooks := host.File{
			Scope: scope, Subject: name + " hooks", Path: filepath.Join(dir, "hooks.json"),
			Dir: m.Project, RunsFrom: "Codex runs hooks from the folder in which the session began",
		}
		config := hooks
		config.Subject, config.Path = name+" config", filepath.Join(dir, "config.toml")
		config.Settings, config.Read = true, tomldoc.Read
		config.Vital = true // run, with a project's file
		found = append(found, hooks, config)
	}
	layer(host.ScopeProject, "project", filepath.Join(m.Project, folder))
	layer(host.ScopeUser, "user", m.Profile)
	if m.OS != "windows" {
		layer(host.ScopeMachine, "system", "/etc/codex")
		managed := found[len(found)-1]
		managed.Subject, managed.Path = "managed requirements", "/etc/codex/requirements.toml"
		found = slices.Insert(found, 0, managed)
	}
	return found
}

// No variable names the project (run).
var variables = []host.Variable{
	{Name: "PLUGIN_ROOT", Holds: host.HoldsPluginRoot, Evidence: host.Doc, PluginOnly: true},
	{Name: "CLAUDE_PLUGIN_ROOT", Holds: host.HoldsPluginRoot, Evidence: host.Doc, PluginOnly: true},
	{Name: "PLUGIN_DATA", Holds: host.HoldsPluginData, Evidence: host.Doc, PluginOnly: true},
	{Name: "CLAUDE_PLUGIN_DATA", Holds: host.HoldsPluginData, Evidence: host.Doc, PluginOnly: true},
}

var shape = nested.Shape{
	Types: map[string][]string{"command": {"command"}, "mcp_tool": {"server", "tool"}, "prompt": nil, "agent": nil},
	Kinds: map[string]jsondoc.Kind{
		"command": jsondoc.String, "commandWindows": jsondoc.String, "timeout": jsondoc.Number, "async": jsondoc.Bool,
		"statusMessage": jsondoc.String, "additionalContextLimit": jsondoc.Number, "onFailure": jsondoc.String,
	},
	NullIsAbsent: []string{"matcher", "commandWindows", "timeout", "statusMessage", "additionalContextLimit"},
	Fatal:        func(host.Event) bool { return true },
	Own:          skipped,
}

// skipped returns why Codex never runs an entry whose fields are of the right kinds, or nil.
func skipped(e host.Event, entry *jsondoc.Node) *host.Loss {
	switch kind, timeout := entry.Get("type"), entry.Get("timeout"); {
	case kind.Text == "prompt", kind.Text == "agent", kind.Text == "mcp_tool" && e.Name == "SessionEnd":
		return &host.Loss{At: kind, Of: entry, Cause: e.Name + " takes no " + kind.Text + " hook", Fix: "use a command"}
	case timeout.Is(jsondoc.Number) && strings.Trim(timeout.Text, "0123456789") != "":
		return &host.Loss{At: timeout, Cause: "timeout is no whole number", Fix: "write whole seconds"}
	}
	return nil
}
