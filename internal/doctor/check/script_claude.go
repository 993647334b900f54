package check

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/survey"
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

// reportUnlessTwin is report for a fault that only keeps a hook from doing its job on this host.
// That is a mere remark if the hook is imported, and one of the host's own does the job.
func (h scriptedHook) reportUnlessTwin(at script.Place, f diag.Finding) {
	h.report(at, h.besideTwin(f))
}

func (h scriptedHook) besideTwin(f diag.Finding) diag.Finding {
	if h.hook.Claude && slices.ContainsFunc(h.pass.Hooks(), h.isTwin) {
		f.Severity, f.Edits = diag.Info, nil
		f.Message += "; a hook for " + h.event.Host.Name + " seems to do the same job"
	}
	return f
}

// isTwin reports whether another hook is this one's counterpart: it comes at the same point, and starts a script of
// the same name, or one that loads this hook's, or the two alone share a file.
func (h scriptedHook) isTwin(other *survey.Hook) bool {
	if other.Claude || other.Script == nil || other.Source.NotLoaded != "" || len(h.Scripts) == 0 ||
		other.Source.PluginRoot() != h.hook.Source.PluginRoot() {
		return false
	}
	event := eventOf(other)
	aboutTools := func(e host.Event) bool {
		return e.Subject == host.SubjectTool || e.Subject == host.SubjectCommand || e.HasField("file_path")
	}
	if event.Name != h.event.Name && (!aboutTools(event) || !aboutTools(h.event) || event.Blocks != h.event.Blocks) {
		return false
	}
	own := h.Scripts[len(h.Scripts)-1]
	return slices.ContainsFunc(other.Script.Scripts, func(file *script.File) bool {
		return file != own && host.SameName(h.jobOf(file), h.jobOf(own))
	}) || slices.Contains(other.Script.Files, own) && other.Script.Scripts[0] != h.Scripts[0] ||
		slices.ContainsFunc(h.Files, func(file *script.File) bool { return h.sharesOnlyWith(other, file) })
}

// sharesOnlyWith reports whether a file that the hook loads, and does not start, serves one other hook and no third.
func (h scriptedHook) sharesOnlyWith(other *survey.Hook, file *script.File) bool {
	loads := func(hook *survey.Hook) bool { return hook.Script != nil && slices.Contains(hook.Script.Files, file) }
	return !slices.Contains(h.Scripts, file) && loads(other) &&
		!slices.ContainsFunc(h.pass.Hooks(), func(third *survey.Hook) bool {
			return third.Command != h.hook.Command && third.Command != other.Command && loads(third)
		})
}

// jobOf returns a script's name without its extension and without the name of a host.
func (h scriptedHook) jobOf(file *script.File) string {
	name := strings.ToLower(filepath.Base(file.Path))
	name = strings.TrimSuffix(name, filepath.Ext(name))
	return strings.NewReplacer(h.event.Host.ID, "", "claude", "", ".", "").Replace(name)
}
