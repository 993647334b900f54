package check

import (
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
)

var (
	codeClaudeName = diag.Code{ID: "HP710", Name: "claude-name-compared",
		Summary: "A script compares the tool or the event only with Claude Code's name for it.",
		Explanation: "Cursor translates the matcher of a hook in Claude Code's shape, but sends its own payload: " +
			"`tool_name` is `Shell`, not `Bash`, and `hook_event_name` is `preToolUse`, not `PreToolUse`. " +
			"Accept both names."}
	codeClaudeVariable = diag.Code{ID: "HP711", Name: "claude-variable-tested",
		Summary: "A script takes `CLAUDE_PROJECT_DIR` to mean that Claude Code runs it.",
		Explanation: "Cursor always sets that variable too, so the script takes the way that is meant for Claude Code. " +
			"Test for `CURSOR_VERSION` first."}

	claudeNameCheck = Check{Codes: []diag.Code{codeClaudeName, codeClaudeVariable}, Run: eachScript(checkClaudeNames)}
)

func checkClaudeNames(h scriptedHook) {
	for _, fault := range h.faults(script.HostTest) {
		h.report(fault.Place, codeClaudeVariable.Warnf(
			"Cursor sets %s too, so in Cursor this takes the way that is meant for Claude Code", fault.Detail).
			WithFix("test for CURSOR_VERSION first"))
	}
	told := map[string]bool{}
	for _, comparison := range h.Comparisons {
		sent := h.sentInstead(comparison)
		if sent == "" || told[sent] || h.compares(comparison.Field, sent) {
			continue
		}
		told[sent] = true
		consequence := "what the script does for " + comparison.Text + " never happens"
		if len(h.event.Permissions) > 0 {
			consequence = "this guard's checks for " + comparison.Text + " never run"
		}
		f := codeClaudeName.Warnf("%s sends the %s %q, never %q, so %s",
			h.event.Host, comparison.Field, sent, comparison.Text, consequence)
		h.report(comparison.Place, f.WithFix("accept %q too", sent))
	}
}

// sentInstead returns the name that the host sends to this hook where a comparison expects another host's, or "".
func (h scriptedHook) sentInstead(comparison script.Comparison) string {
	if comparison.Field == "hook_event_name" {
		differs := !comparison.AnyCase || !strings.EqualFold(comparison.Text, h.event.Name)
		if comparison.Text == cursor.ClaudeName(h.event) && differs {
			return h.event.Name
		}
		return ""
	}
	for _, pair := range h.event.Host.ForeignTools {
		same := pair[0] == comparison.Text || comparison.AnyCase && strings.EqualFold(pair[0], comparison.Text)
		if same && h.event.Subject == host.SubjectTool && h.firesFor(pair[1]) {
			return pair[1]
		}
	}
	return ""
}

// compares reports whether the hook tests a field against a name, or may do so where it was not followed.
func (h scriptedHook) compares(field, name string) bool {
	// Claude Code has a Write too, so a script that names both tools may tell them apart on purpose.
	return (h.Escapes || name == "Write") && h.Mentions(name) || slices.ContainsFunc(h.Comparisons, func(c script.Comparison) bool {
		return c.Field == field && (c.Text == name || (c.AnyCase || field == "tool_name") && strings.EqualFold(c.Text, name))
	})
}
