package cursor

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/text/pattern"
)

// claudeEvents are the Claude Code events that Cursor maps to its own (seen, as of AsOf).
var claudeEvents = [...][2]string{
	{"PreToolUse", "preToolUse"}, {"PostToolUse", "postToolUse"},
	{"SessionStart", "sessionStart"}, {"SessionEnd", "sessionEnd"},
	{"Stop", "stop"}, {"SubagentStop", "subagentStop"},
	{"PreCompact", "preCompact"}, {"UserPromptSubmit", "beforeSubmitPrompt"},
}

// skippedClaudeEvents are real in Claude Code and skipped by Cursor; the list only tells them from typing errors.
var skippedClaudeEvents = []string{
	"Notification", "PermissionRequest", "PermissionDenied", "PostToolUseFailure", "PostToolBatch", "SubagentStart",
	"StopFailure", "Setup", "PostCompact", "TeammateIdle", "TaskCreated", "TaskCompleted", "ConfigChange", "CwdChanged",
	"FileChanged", "InstructionsLoaded", "WorktreeCreate", "WorktreeRemove", "Elicitation", "ElicitationResult",
	"UserPromptExpansion",
}

// FromClaudeEvent returns Cursor's name for an event of Claude Code. Cursor skips those for which it is false.
func FromClaudeEvent(name string) (string, bool) {
	for _, pair := range claudeEvents {
		if pair[0] == name {
			return pair[1], true
		}
	}
	return "", false
}

// ClaudeEventNames returns the Claude Code events that Cursor runs.
func ClaudeEventNames() []string {
	names := make([]string, len(claudeEvents))
	for i, pair := range claudeEvents {
		names[i] = pair[0]
	}
	return names
}

// IsClaudeEvent reports whether Claude Code has an event of this name, whether or not Cursor maps it.
func IsClaudeEvent(name string) bool {
	_, mapped := FromClaudeEvent(name)
	return mapped || slices.Contains(skippedClaudeEvents, name)
}

// ClaudeName returns Claude Code's name for the event, or "" if Cursor maps none to it.
func ClaudeName(e host.Event) string {
	return lists.Find(claudeEvents[:], func(pair [2]string) bool { return pair[1] == e.Name })[0]
}

// ClaudeMCPPrefix starts Claude Code's name for a tool of an MCP server. Cursor does not apply an imported matcher
// that holds it as written: one ran for another server's tool (seen, 3.20.17). Its rule is not established.
const ClaudeMCPPrefix = "mcp__"

// ClaudeArgsFrom is the first version of the editor that passes an imported hook its args (doc, as of AsOf).
const ClaudeArgsFrom = "3.31"

// FromClaudeMatcher renames the tools in a Claude-shaped matcher as Cursor does: Bash to Shell and Edit to Write,
// as whole words. In a plain list of tools, such as Edit|Write, each is then named once.
func FromClaudeMatcher(matcher string) string {
	names := map[string]string{"Bash": "Shell", "Edit": "Write"}
	rename := func(word string) string { return cmp.Or(names[word], word) }
	renamed := wordOrEscape().ReplaceAllStringFunc(matcher, rename)
	if strings.ContainsAny(renamed, `[\`) {
		return renamed // a bar may be a plain character here
	}
	// The alternatives are the whole matcher, or stand in its only group.
	start, end := strings.IndexByte(renamed, '(')+1, strings.LastIndexByte(renamed, ')')
	if end < start {
		start, end = 0, len(renamed)
	}
	if strings.HasPrefix(renamed[start:], "?:") {
		start += len("?:")
	}
	if strings.ContainsAny(renamed[start:end], "()") {
		return renamed
	}
	tools := lists.Distinct(strings.Split(renamed[start:end], "|"))
	return renamed[:start] + strings.Join(tools, "|") + renamed[end:]
}

// wordOrEscape keeps an escape such as \b apart from the word that follows it.
var wordOrEscape = pattern.Lazy(`\\.|\w+`)

// foreignTools pairs tool names of other agents with the Cursor tool that does the same work.
var foreignTools = [][2]string{
	{"Bash", "Shell"}, {"Edit", "Write"}, {"MultiEdit", "Write"}, {"NotebookEdit", "Write"},
	{"run_terminal_cmd", "Shell"}, {"run_shell_command", "Shell"}, {"Terminal", "Shell"},
	{"edit_file", "Write"}, {"write_file", "Write"}, {"read_file", "Read"},
}
