package cursor

import (
	"path/filepath"

	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/host"
)

// Names that Cursor looks for, slash-separated.
const (
	Folder        = layout.Folder      // in a project and in the home directory
	HooksFile     = "hooks.json"       // in Folder
	PluginHooks   = "hooks/hooks.json" // in a plugin whose manifest names no other
	LocalPlugins  = "plugins/local"    // in the profile
	PluginCache   = "plugins/cache"    // in the profile: <marketplace>/<plugin>/<commit or version>
	CacheComplete = ".cache-complete"  // in a cached plugin that was downloaded whole
)

// LocalImportsNote names the team setting without which Cursor does not load LocalPlugins (documented, as of AsOf).
const LocalImportsNote = `"Allow Local Plugin Imports" is on, which on Enterprise plans it is not by default`

const projectRunsFrom = "project hooks run from the project root"

// files returns Cursor's own three. That a project's file needs a version was seen, and for the user's it is
// documented. For the others it is not established, and for plugins reports conflict.
func files(m host.Machine) []host.File {
	var found []host.File
	if path := enterpriseHooks(m.OS, m.Getenv); path != "" {
		found = append(found, host.File{
			Scope: host.ScopeMachine, Subject: "enterprise hooks", Path: path,
			Dir: filepath.Dir(path), RunsFrom: "enterprise hooks run from the folder of their file",
		})
	}
	return append(found, host.File{
		Scope: host.ScopeProject, Subject: "project hooks", Path: filepath.Join(m.Project, Folder, HooksFile),
		Dir: m.Project, RunsFrom: projectRunsFrom, NeedsVersion: true, RefusesLink: true,
	}, host.File{
		Scope: host.ScopeUser, Subject: "user hooks", Path: filepath.Join(m.Profile, HooksFile),
		Dir: m.Profile, RunsFrom: "user hooks run from ~/.cursor", NeedsVersion: true,
	})
}

// enterpriseHooks returns the path of the machine-wide hooks file on an OS (documented, as of AsOf),
// or "" if the environment does not say where it is.
func enterpriseHooks(goos string, getenv func(string) string) string {
	switch goos {
	case "darwin":
		return "/Library/Application Support/Cursor/hooks.json"
	case "windows":
		if data := getenv("ProgramData"); data != "" {
			return filepath.Join(data, "Cursor", HooksFile)
		}
		return ""
	}
	return "/etc/cursor/hooks.json"
}

// None of the variables carries the edited file. A sessionStart hook adds more with its reply's env.
var variables = []host.Variable{
	{Name: "CURSOR_PROJECT_DIR", Holds: host.HoldsProject, Evidence: host.Doc},
	{Name: "CLAUDE_PROJECT_DIR", Holds: host.HoldsProject, Evidence: host.Doc}, // always set, so no sign of Claude Code
	{Name: "CURSOR_VERSION", Holds: host.HoldsVersion, Evidence: host.Doc},
	// These three are set only in some sessions.
	{Name: "CURSOR_USER_EMAIL", Evidence: host.Doc}, // of the user who is signed in
	{Name: "CURSOR_TRANSCRIPT_PATH", Evidence: host.Doc},
	{Name: "CURSOR_CODE_REMOTE", Holds: host.HoldsSetting, Evidence: host.Doc}, // true in a remote window
	// Written as ${NAME}, Cursor replaces these in the command's text.
	{Name: "CURSOR_PLUGIN_ROOT", Holds: host.HoldsPluginRoot, Evidence: host.Doc, PluginOnly: true},
	{Name: "CLAUDE_PLUGIN_ROOT", Holds: host.HoldsPluginRoot, Evidence: host.Said, PluginOnly: true},
}

// PluginComponent says which files of a plugin make up one kind of its parts.
type PluginComponent struct {
	Places     []string // the files or folders that are read if the manifest names none
	Extensions []string // of the files that count in a folder, at any depth
	Main       string   // the one file that counts in a folder or in each of its subfolders, if that is so instead
	Nested     bool     // and in the subfolders of those that lack it
}

// PluginComponents holds each kind by its field in the manifest.
var PluginComponents = map[string]PluginComponent{
	"rules":      {Places: []string{"rules"}, Extensions: []string{".mdc", ".md", ".markdown"}},
	"skills":     {Places: []string{"skills", "SKILL.md"}, Main: "SKILL.md", Nested: true},
	"agents":     {Places: []string{"agents"}, Extensions: []string{".md", ".mdc", ".markdown"}},
	"commands":   {Places: []string{"commands"}, Extensions: []string{".md", ".mdc", ".markdown", ".txt"}},
	"hooks":      {Places: []string{PluginHooks}, Main: HooksFile},
	"mcpServers": {Places: []string{"mcp.json", ".mcp.json"}, Main: "mcp.json"},
}
