// Package foreign lists where agents other than Cursor keep their hooks. It is enough to tell that a script may be
// theirs too, also for an agent whose hooks are not checked. All of it is from the agents' documentation.
package foreign

// HooksFiles are the patterns, below a project or a home folder, of the files that may declare such hooks.
var HooksFiles = []string{
	".claude/settings.json", ".claude/settings.local.json", ".claude/agents/*.md", ".claude/skills/*/SKILL.md",
	".codex/hooks.json", ".codex/config.toml",
	".github/hooks/*.json", ".copilot/hooks/*.json",
	".gemini/settings.json",
}

// Manifests are the names, below a plugin's or a marketplace's root, that offer it to such an agent.
var Manifests = []string{".claude-plugin", ".codex-plugin", ".github/plugin", "plugin.json", "gemini-extension.json"}
