package cursor

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hookproof/hookproof/internal/host"
)

// Build is one Cursor: the editor, near or remote, or the command-line agent.
type Build struct {
	Version string // empty if unknown
	Remote  bool
	GitBash bool   // it would be started from Git Bash, which sets MSYSTEM
	OS      string // where its hooks run, as runtime.GOOS spells it
}

// CLI reports whether the build is cursor-agent, whose versions are dates.
func (b Build) CLI() bool {
	parts, _ := VersionNumbers(b.Version)
	return len(parts) > 0 && parts[0] >= 2000
}

// Carriers is a set of the ways in which a plugin reaches Cursor.
type Carriers uint8

// The carriers that gaps tell apart.
const (
	ByLocalPlugin  Carriers = 1 << iota // a folder in plugins/local
	ByCachedPlugin                      // a marketplace install
	ByOpenedPlugin                      // a path in the reply to workspaceOpen
)

// Gap is a known case of hooks that load and are not called.
type Gap struct {
	Evidence host.Evidence
	Where    string   // the builds on which it was met
	Loses    string   // what Cursor does not call
	Remedy   string   // empty when it is to move the plugin's hooks into a hooks file
	Carriers Carriers // the hooks that it loses, by carrier
	Events   []string // or by event
	Every    bool     // or all of them
	Tool     string   // the only tool of those events that it concerns, if not all
	// Partial says that the hooks are called, but not every time or not to full effect. Whether that
	// matters depends on what a hook does.
	Partial bool
	Cloud   bool // it is one of Cursor's servers, whatever build runs here

	cli, remote, gitBash bool
	os                   string
	from, to             string // the first and last version met
}

// Gaps lists every known gap. Desktop 3.18.25 was seen to deliver plugin, project and user hooks alike.
var Gaps = []Gap{
	{
		Evidence: host.Seen, remote: true, from: "3.16.21", to: "3.19.3", Carriers: ByLocalPlugin,
		Where: "remote windows on 3.16.21 and 3.19.3", Loses: "the hooks of local plugins",
	},
	{
		Evidence: host.Doc, cli: true, from: "2000", to: "2026.08.10",
		Carriers: ByLocalPlugin | ByCachedPlugin | ByOpenedPlugin,
		Where:    "cursor-agent before 2026-08-11", Loses: "the hooks of plugins",
		Remedy: "update cursor-agent, or move the hooks into a hooks file with `--hooks user` or `--hooks project`",
	},
	{
		Evidence: host.Seen, cli: true, from: "2026.02.13", to: "2026.11.13",
		Events: []string{"beforeSubmitPrompt", "stop", "afterAgentResponse"}, Partial: true,
		Where: "cursor-agent -p (2026.02.13 to 2026.11.13)", Loses: "beforeSubmitPrompt, stop and afterAgentResponse",
		Remedy: "run cursor-agent without -p, or do that work in the script that calls it",
	},
	{
		Evidence: host.Doc, cli: true, from: "2000", to: "2026.10.16", Tool: "Task", Partial: true,
		Events: []string{"postToolUse", "postToolUseFailure"},
		Where:  "cursor-agent before 2026.10.17", Loses: "postToolUse and postToolUseFailure for the Task tool",
		Remedy: "update cursor-agent",
	},
	{
		Evidence: host.Seen, cli: true, os: "windows", gitBash: true, from: "2026.08.11", to: "2026.11.22", Every: true,
		Where: "cursor-agent on Windows, started from Git Bash (2026.08.11 to 2026.11.22)",
		Loses: "every hook, which fails and blocks its action", Remedy: "start cursor-agent from PowerShell or cmd",
	},
	{
		Evidence: host.Doc, cli: true, os: "windows", from: "2000", to: "2026.10.14", Every: true, Partial: true,
		Where: "cursor-agent on Windows before 2026.10.15", Loses: "a hook's failure, which counts as success",
		Remedy: "update cursor-agent; until then, refuse with a reply and not with an exit code",
	},
	{
		Evidence: host.Doc, os: "windows", from: "1", to: "3.25.9999", Every: true, Partial: true,
		Where: "Cursor on Windows before 3.26", Loses: "the text of a payload that is not ASCII, which arrives garbled",
		Remedy: "update Cursor",
	},
	{
		Evidence: host.Doc, from: "1", to: "3.30.9999", Events: []string{SessionStart}, Partial: true,
		Where: "Cursor before 3.31", Loses: "sessionStart for a window's first chat, while hooks are loading",
		Remedy: "update Cursor",
	},
	{
		Evidence: host.Doc, from: "1", to: "3.27.9999", Events: []string{"beforeShellExecution"}, Partial: true,
		Where: "Cursor before 3.28, under Auto-review", Loses: `a shell hook's "ask"`,
		Remedy: `update Cursor, or answer "deny"`,
	},
	{
		Evidence: host.Doc, cli: true, from: "2000", to: "2026.10.27",
		Events: []string{"beforeShellExecution"}, Partial: true,
		Where: "cursor-agent before 2026.10.28, under Auto-review", Loses: `a shell hook's "ask"`,
		Remedy: `update cursor-agent, or answer "deny"`,
	},
	{
		Evidence: host.Seen, from: "3.12.17", to: "3.27.22", Events: []string{"sessionStart"}, Partial: true,
		Where: "Cursor 3.12.17 and 3.27.22", Loses: "the additional_context of sessionStart, though the hook runs",
		Remedy: "give that context in a rule, or from a beforeSubmitPrompt hook",
	},
	{
		Evidence: host.Seen, from: "3.30.14", to: "3.30.14", Partial: true,
		Carriers: ByOpenedPlugin, Events: []string{WorkspaceOpen},
		Where: "Cursor 3.30.14", Loses: "workspaceOpen until the first prompt, which comes after sessionStart",
		Remedy: "send a prompt before you look for the plugins; `--hooks project` runs their hooks from the start",
	},
	{
		Evidence: host.Said, os: "linux", from: "3.7.27", to: "3.7.27",
		Carriers: ByOpenedPlugin, Events: []string{WorkspaceOpen},
		Where: "Cursor 3.7.27 on Linux", Loses: "workspaceOpen, and so the plugins of a project install",
		Remedy: "update Cursor; until then `--hooks project` keeps a project install's hooks running",
	},
	{
		Evidence: host.Seen, from: "3.18.25", to: "3.18.25", Events: []string{"sessionEnd"},
		Where: "Cursor 3.18.25, when the window closes", Loses: "sessionEnd",
		Remedy: "do that work on stop, or catch up on the next sessionStart",
	},
	{
		Evidence: host.Doc, Cloud: true, Carriers: ByOpenedPlugin,
		Where: "cloud agents", Loses: "workspaceOpen, and so the plugins of a project install",
	},
}

// Reach says how surely a gap concerns a build.
type Reach int

// The degrees of reach.
const (
	Unaffected Reach = iota
	Possible         // the same kind of set-up, on a version that nobody has reported on
	Affected
)

// Reaches compares a build with those on which the gap was met.
func (g Gap) Reaches(b Build) Reach {
	version, _ := VersionNumbers(b.Version)
	from, _ := VersionNumbers(g.from)
	to, _ := VersionNumbers(g.to)
	met := slices.Compare(version, from) >= 0 && slices.Compare(version, to) <= 0
	switch {
	case g.cli != b.CLI(), g.remote && !b.Remote, g.os != "" && g.os != b.OS:
		return Unaffected
	case g.Cloud:
		return Possible
	case g.gitBash && met != b.GitBash && slices.Compare(version, from) >= 0:
		return Possible // from another shell, or on a version that nobody has reported on
	case met:
		return Affected
	case g.remote && len(version) == 0:
		return Affected // every remote window reported on so far has it
	case g.remote:
		return Possible
	}
	return Unaffected
}

// Takes reports whether the gap loses a hook of this carrier and event.
func (g Gap) Takes(carrier Carriers, event string) bool {
	return g.Every || g.Carriers&carrier != 0 || slices.Contains(g.Events, event)
}

// VersionNumbers returns the leading numbers of a version such as 3.19.3 or 2026.08.31-4057e58,
// and whether nothing else stands before its first hyphen.
func VersionNumbers(version string) (numbers []int, onlyNumbers bool) {
	version, _, _ = strings.Cut(version, "-")
	for field := range strings.SplitSeq(version, ".") {
		n, err := strconv.Atoi(field)
		if err != nil {
			return numbers, false
		}
		numbers = append(numbers, n)
	}
	return numbers, true
}

// IsVersion reports whether text that came from a log or a file can be shown as a version.
func IsVersion(text string) bool {
	const allowed = "0123456789.-+abcdefghijklmnopqrstuvwxyz"
	numbers, _ := VersionNumbers(text)
	return len(text) <= 40 && len(numbers) >= 2 && strings.Trim(text, allowed) == ""
}
