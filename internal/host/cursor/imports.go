package cursor

import (
	"path/filepath"

	"github.com/hookproof/hookproof/internal/host"
)

// Places from which Cursor takes plugins and hooks that it did not install, slash-separated (documented, 2026-11).
const (
	ClaudeFolder = ".claude" // in a project and in the home directory

	CLISettings = "settings.json"   // in the profile
	CLIEnabled  = "enabled_plugins" // in CLISettings: folders that cursor-agent loads; its shape is not documented

	ManagedFolder = "managed" // in the profile: a team's hooks are synced into team_<id>/hooks
	TeamPrefix    = "team_"
	TeamHooks     = "hooks"
)

// ClaudeFiles returns the settings of Claude Code whose hooks Cursor imports.
func ClaudeFiles(m host.Machine) []host.File {
	inProject := func(subject, name string) host.File {
		return host.File{
			Scope: host.ScopeProject, Subject: subject, Path: filepath.Join(m.Project, ClaudeFolder, name),
			Dir: m.Project, RunsFrom: projectRunsFrom, Settings: true, RefusesLink: true,
		}
	}
	return []host.File{
		inProject("Claude Code local settings", "settings.local.json"),
		inProject("Claude Code project settings", "settings.json"),
		{
			Scope: host.ScopeUser, Subject: "Claude Code user settings",
			Path: filepath.Join(m.Home, ClaudeFolder, "settings.json"), Dir: m.Project, Settings: true,
		},
	}
}

// Names in rules, skills and manifests (documented, 2026-11).
const (
	RuleExtension = ".mdc"     // of a project's rules; a plugin's may also be plain Markdown
	SkillFile     = "SKILL.md" // in a skill's folder
	AgentsFolder  = ".agents"  // in a project and in the home directory; its skills load too
	EditorClient  = "cursor"   // the editor's key in a manifest's minClientVersions
	NeverClient   = "never"    // the value there that excludes a client
)

// RuleFields are the keys of a rule's front matter.
var RuleFields = []string{"description", "globs", "alwaysApply"}

// PrunedServers is the file of servers that a marketplace install lacks, unless the manifest names it (seen, 3.12.10).
const PrunedServers = ".mcp.json"

// UnexpandedInServers are the variables of the Agent Plugins format, which Cursor leaves as they are in an MCP
// server's configuration (documented, 2026-11).
var UnexpandedInServers = []string{"PLUGIN_ROOT", "PLUGIN_DATA"}

// EditorSettings returns the path of the editor's user settings, which hold no hooks.
func EditorSettings(goos, home string, getenv func(string) string) string {
	return filepath.Join(filepath.Dir(DesktopLogs(goos, home, getenv)), "User", "settings.json")
}
