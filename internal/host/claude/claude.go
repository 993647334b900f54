// Package claude holds what is known about Claude Code, as data. Facts are from its documentation unless they say
// "run", which means that the program was observed to do so. The package does no I/O.
package claude

import (
	"path/filepath"
	"slices"
	"time"

	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/nested"
)

const folder = ".claude"

// Host describes Claude Code.
var Host = host.New(host.Host{
	ID: "claude", Name: "Claude Code", AsOf: "2026-11",

	Events: events, EventAliases: nested.EventAliases, EventNeighbours: nested.EventNeighbours,
	CommonFields:  slices.Concat(nested.CommonFields, []string{"prompt_id", "effort", "scratchpad_dir"}),
	PayloadFields: slices.Concat(nested.PayloadFields, payloadFields),
	ReplyFields:   slices.Concat(nested.Fields, replyFields),
	Sample:        sample, SampleVersion: "2.1.358",

	Tools: tools, ToolInputs: toolInputs, MCPPrefix: nested.MCPPrefix, MCPName: nested.MCPName,
	ForeignTools: [][2]string{
		{"Shell", "Bash"}, {"run_shell_command", "Bash"}, {"run_terminal_cmd", "Bash"}, {"exec_command", "Bash"},
		{"apply_patch", "Edit"}, {"edit_file", "Edit"}, {"write_file", "Write"}, {"read_file", "Read"},
	},
	Actions: actions, InputOf: inputOf, Tell: nested.Tell,

	Judge: replies.Judge, Refusal: nested.Refusal, MergeField: nested.MergeField,

	Folder: folder, FolderVariable: "CLAUDE_CONFIG_DIR", Files: files,
	Mistaken: []string{".claude/hooks.json", ".claude/hooks/hooks.json"},
	Hidden:   "hooks of skills, subagents and an organisation's server, and whether this folder is trusted",
	Settings: host.Settings{
		Switches: []host.Switch{
			{Path: []string{"disableAllHooks"}, Off: true, All: true},
			{Path: []string{"allowManagedHooksOnly"}, Off: true, OnlyManaged: true},
		},
		Environment: "env",
		Enabled:     "enabledPlugins", Installed: "plugins/installed_plugins.json", Cache: "plugins",
	},
	Plugins: host.Plugins{
		Manifests: []string{".claude-plugin/plugin.json"}, Marketplaces: []string{".claude-plugin/marketplace.json"},
		AddsHooks: true, Lenient: true,
	},
	Document: host.Document{
		Nested: true, RunsCopyOnce: true, Standard: true, Losses: shape.Losses, If: holds,
		Fields: []string{
			"type", "command", "args", "shell", "if", "timeout", "statusMessage", "once", "async", "asyncRewake",
			"onFailure", "url", "headers", "allowedEnvVars", "server", "tool", "input", "prompt", "model",
		},
		FieldAliases: nested.FieldAliases, FailClosed: "onFailure", FailClosedValue: `"block"`,
		Background: []string{"async", "asyncRewake"},
	},
	Matchers: host.Matchers{
		Language: host.JavaScript, InLists: "_-,| ", NeedSubject: true,
		Synonyms: map[string][]string{"Agent": {"Task"}},
	},

	Shell: host.Shell{FollowsAgent: true}, Timeout: 600 * time.Second, InWorkspace: true, Variables: variables,
})

var managedFolders = map[string]string{
	"darwin": "/Library/Application Support/ClaudeCode", "windows": `C:\Program Files\ClaudeCode`,
	"linux": "/etc/claude-code",
}

// files returns the settings. Those of MDM, of a server and of --settings are in no file that we could know.
func files(m host.Machine) []host.File {
	settings := func(scope host.Scope, subject string, path ...string) host.File {
		return host.File{
			Scope: scope, Subject: subject, Path: filepath.Join(path...), Settings: true,
			Dir: m.Project, RunsFrom: "Claude Code runs hooks from the agent's current folder",
		}
	}
	return []host.File{
		settings(host.ScopeMachine, "managed settings", managedFolders[m.OS], "managed-settings.json"),
		settings(host.ScopeProject, "local settings", m.Project, folder, "settings.local.json"),
		settings(host.ScopeProject, "project settings", m.Project, folder, "settings.json"),
		settings(host.ScopeUser, "user settings", m.Profile, "settings.json"),
	}
}

var variables = []host.Variable{
	{Name: "CLAUDE_PROJECT_DIR", Holds: host.HoldsProject, Evidence: host.Doc}, // where the session began
	{Name: "CLAUDECODE", Value: "1", Evidence: host.Doc},
	{Name: "CLAUDE_CODE_SESSION_ID", Evidence: host.Doc},
	// Only some sessions have its own settings, such as CLAUDE_CODE_REMOTE on the web, and a plugin's chosen options.
	{Name: "CLAUDE_CODE_*", Holds: host.HoldsSetting, Evidence: host.Doc},
	{Name: "CLAUDE_PLUGIN_OPTION_*", Holds: host.HoldsSetting, Evidence: host.Doc},
	// On SessionStart, Setup, CwdChanged and FileChanged, a file for exports that later commands get.
	{Name: "CLAUDE_ENV_FILE", Evidence: host.Doc},
	{Name: "CLAUDE_PLUGIN_ROOT", Holds: host.HoldsPluginRoot, Evidence: host.Doc, PluginOnly: true},
	{Name: "CLAUDE_PLUGIN_DATA", Holds: host.HoldsPluginData, Evidence: host.Doc, PluginOnly: true},
}

// replies are Claude Code's rules for exit codes and output (doc). golden/conformance holds those that bear on a
// tool call or a prompt to the real program.
var replies = nested.Rules{
	AnyExitCode: true, RefusesNull: true, StartsJSON: "{",
	TextIsTold: []string{"SessionStart", "UserPromptSubmit", "UserPromptExpansion", "PostModelSwitch"},
}
