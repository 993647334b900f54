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
	codeClaudeName = define(diag.Code{ID: "HP710", Name: "claude-name-compared",
		Summary: "A script compares the tool or the event only with Claude Code's name for it.",
		Explanation: "Cursor translates the matcher of a hook in Claude Code's shape, but sends its own payload: " +
			"`tool_name` is `Shell`, not `Bash`, and `hook_event_name` is `preToolUse`, not `PreToolUse`. " +
			"An MCP tool is `MCP:<name>`, not `mcp__<server>__<name>`, and a transcript's lines have `role`, " +
			"not `type`. Codex sends `apply_patch` for `Edit` and `Write`, and `spawn_agent` for `Agent`. " +
			"Accept both names."})
	codeClaudeVariable = define(diag.Code{ID: "HP711", Name: "claude-variable-tested",
		Summary: "A script takes `CLAUDE_PROJECT_DIR` to mean that Claude Code runs it.",
		Explanation: "Cursor always sets that variable too, so the script takes the way that is meant for Claude Code. " +
			"Test for `CURSOR_VERSION` first."})
)

func checkClaudeNames(h scriptedHook) {
	for _, fault := range h.faults(script.HostTest) {
		h.reportUnlessTwin(fault.Place, codeClaudeVariable.Warnf(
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
		f.Edits = h.comparisonEdits(comparison, sent)
		h.reportUnlessTwin(comparison.Place,
			f.WithFix("accept %q too%s", sent, toFindTheFile(h.event.Host, comparison.Text)))
	}
	checkMCPPrefix(h)
	checkSpeaker(h)
}

func checkMCPPrefix(h scriptedHook) {
	own := h.event.Host.MCPPrefix
	isClaudes := func(c script.Comparison) bool { return strings.HasPrefix(c.Text, cursor.ClaudeMCPPrefix) }
	i := slices.IndexFunc(h.Comparisons, isClaudes)
	if i < 0 || own == cursor.ClaudeMCPPrefix || !h.event.HasField("tool_name") ||
		!h.firesFor(own+"tool") && !strings.Contains(strings.ToLower(h.hook.Matcher), "mcp") {
		return
	}
	claudes := h.Comparisons[i]
	// The script may know the host's prefix too, or the tool's bare name, which is all that an MCP event sends.
	if slices.ContainsFunc(h.Literals, func(text string) bool {
		return strings.Contains(strings.ToLower(text), strings.ToLower(own))
	}) || slices.ContainsFunc(h.Comparisons, func(c script.Comparison) bool {
		return c.Field == "tool_name" && !isClaudes(c) &&
			(h.event.MCP || strings.EqualFold(c.Text, "mcp") || strings.HasSuffix(claudes.Text, c.Text))
	}) || h.event.MCP && (h.mayRead("mcp_server_name") || len(h.siblings()) > 0) {
		return
	}
	sent := own + h.event.Host.MCPName
	if h.event.MCP {
		sent = "the tool's bare name"
	}
	h.reportUnlessTwin(claudes.Place, codeClaudeName.Warnf(
		"for an MCP tool %s sends %s, so this test for %s never holds", h.event.Host, sent, claudes.Text).
		WithFix("accept %s too", sent))
}

func checkSpeaker(h scriptedHook) {
	speaker := h.event.Host.Speaker
	if speaker == "" || h.Mentions(speaker) || !h.mayRead("transcript_path") && !h.mayRead("agent_transcript_path") {
		return
	}
	if tests := h.faults(script.SpeakerTest); len(tests) > 0 && tests[0].Detail != speaker {
		h.reportUnlessTwin(tests[0].Place, codeClaudeName.Warnf(
			"the lines of %s's transcript have no %s, so this test never holds", h.event.Host, tests[0].Detail).
			WithFix("test %s too", speaker))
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
	if (h.Escapes || name == "Write") && h.Spells(name) {
		return true
	}
	return slices.ContainsFunc(h.Comparisons, func(c script.Comparison) bool {
		return c.Field == field && (c.Text == name || (c.AnyCase || field == "tool_name") && strings.EqualFold(c.Text, name))
	})
}
