package check

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/host"
)

// This file holds the checks that mean something only for hosts whose entries stand in groups.

var (
	codeNotWaitedFor = define(diag.Code{ID: "HP172", Name: "guard-not-waited-for",
		Summary:     "A hook that means to block is `async`, so the action does not wait for it.",
		Explanation: "Claude Code and Codex start such a hook and go on. Neither its reply nor its exit code blocks."})
	codeFolderMoves = define(diag.Code{ID: "HP173", Name: "path-follows-the-agent",
		Summary: "A hook names its script by a relative path, and does not always run from the project's root.",
		Explanation: "Claude Code runs hooks from the agent's current folder, so after a `cd` the script is not " +
			"found, and a guard lets the action go on. Codex runs them from the folder in which the session began, " +
			"which is mostly the root: there it is a remark."})
	codeExitLost = define(diag.Code{ID: "HP174", Name: "exit-two-lost-on-windows",
		Summary: "A guard blocks by exit code 2, which PowerShell turns into 1.",
		Explanation: "On Windows, Codex mostly runs a command with `pwsh -Command`, which exits with 1 for any program " +
			"that fails; the action then goes on. That was seen in a public report on Codex 0.144. It is a remark " +
			"unless the run is about Windows."})
)

func checkLosses(p *Pass, source *survey.Source) {
	for _, loss := range source.Losses {
		f := codeWrongShape.Errorf("%s, so %s skips it", loss.Cause, p.Host)
		if loss.Fails {
			f = codeWrongShape.Errorf("%s, so %s cannot start it", loss.Cause, p.Host)
		}
		if loss.Of == nil {
			f = codeWrongShape.Errorf("%s, so %s", loss.Cause, source.Refusal())
			f.RejectsFile = true
		}
		p.ReportSource(source, loss.At, f.WithFix("%s", loss.Fix))
	}
}

// checkMisplacedFields looks for fields that are right on another level, or for another host.
func checkMisplacedFields(p *Pass, hook *survey.Hook) {
	event, known := p.Host.Event(hook.Event)
	if !known {
		return
	}
	if field := hook.Node.Get("failClosed"); field.True() && event.Blocks && !hook.FailClosed {
		p.ReportHook(hook, field.Key,
			codeUnsupportedField.Warnf(`%s ignores "failClosed": if the hook fails, the action goes on`, p.Host).
				WithFix(`write "%s": %s`, p.Host.Document.FailClosed, p.Host.Document.FailClosedValue))
	}
	field := hook.Node.Get("matcher")
	if field.Str() != "" && field.Str() != hook.Matcher && field.Str() != "*" && event.Subject != host.SubjectNone {
		p.ReportHook(hook, field.Key, codeUnsupportedField.Warnf(`%s ignores "matcher" in an entry`, p.Host).
			WithFix(`move it up, beside the "hooks" list`))
	}
}

func checkRelativeScript(p *Pass, s step) {
	relative := s.Written != "" && !filepath.IsAbs(s.Written) && !strings.HasPrefix(s.Written, "/") && s.Dir == p.Project
	// A command that changes folder or has a fallback has thought of this, and a session starts at the root.
	careful := strings.Contains(s.hook.Command, "cd ") || s.Assumed || s.Conditional && !s.Guarded
	if !relative || careful || s.hook.Source.Kind != survey.Project || s.Facts.Script.Presence != command.Present ||
		s.hook.Event == "SessionStart" || s.hook.Event == "Setup" {
		return
	}
	f := codeFolderMoves.Infof("the relative path fails in a session that begins in a subfolder")
	if p.Host.Shell.FollowsAgent {
		f = codeFolderMoves.Warnf("%s runs hooks from the agent's current folder, so the relative path fails after a cd",
			p.Host)
	}
	p.ReportHook(s.hook, nil, f.WithFix(`start the path with "%s"/`, p.projectFolder()))
}

// exitsToBlock reports whether the hook has an exit with 2 that it takes on purpose.
func (h scriptedHook) exitsToBlock() bool {
	return slices.ContainsFunc(h.Exits, func(exit script.Exit) bool { return exitBlocks(exit) && !exit.OnError })
}

// meansToBlock reports whether the hook's code tries to stop what its event announces.
func (h scriptedHook) meansToBlock() bool {
	return h.event.Blocks && (h.exitsToBlock() || slices.ContainsFunc(h.Outputs, refuses))
}

// checkGuardsEntry looks for what, in a guard's entry, keeps its refusal from the host.
func checkGuardsEntry(h scriptedHook) {
	p, entry := h.pass, h.hook.Node
	if async := entry.Get("async"); async.True() && !entry.Get("asyncRewake").True() && h.meansToBlock() {
		p.ReportHook(h.hook, async.Key,
			codeNotWaitedFor.Warnf("%s does not wait for an async hook, so this guard never blocks", p.Host).
				WithFix(`remove "async"`))
	}
	if !p.Host.Shell.LosesExitCode || p.hasWindowsCommand(h.hook) || !h.event.Blocks || !h.exitsToBlock() ||
		h.hook.FailClosed || strings.Contains(h.hook.Command, "$LASTEXITCODE") {
		return
	}
	p.ReportHook(h.hook, nil, codeExitLost.Finding(warnIf(p.TargetOS() == command.Windows),
		"on Windows, PowerShell turns this guard's exit code 2 into 1, which blocks nothing").
		WithFix(`add "%s", and end it with ; exit $LASTEXITCODE`, p.Host.Document.OnWindows[0]).AboutOS("Windows"))
}

// checkReadsPatch looks for a hook that expects the edited file's path, where an edit comes as a patch.
func checkReadsPatch(h scriptedHook) {
	edit := h.event.Host.Actions[host.ActionWrite]
	// The mere word "command" proves nothing, since shell scripts look for programs with it.
	readsPatch := h.Mentions(edit.Tool) || h.Mentions("Update File") ||
		slices.ContainsFunc(h.Reads, func(read *script.Read) bool {
			return read.Name() == "tool_input.command" || read.AnyDepth && read.Name() == "command"
		})
	if h.event.Subject != host.SubjectTool || edit.Target != "" || !h.firesFor(edit.Tool) || h.PassedOn || readsPatch {
		return
	}
	namesTool := func(c script.Comparison) bool { return c.Field == "tool_name" }
	namesEdit := func(c script.Comparison) bool { return namesTool(c) && h.sentInstead(c) == edit.Tool }
	if slices.ContainsFunc(h.Comparisons, namesTool) && !slices.ContainsFunc(h.Comparisons, namesEdit) {
		return // it wants the file of another tool
	}
	for _, read := range h.Reads {
		if read.Name() == "tool_input.file_path" {
			h.report(read.Place, codeFieldAbsent.Warnf(
				"%s sends an edit as a patch, without tool_input.file_path, so the script never learns the file",
				h.event.Host).WithFix("also read the paths in tool_input.command, after *** Add File: and *** Update File:"))
			return
		}
	}
}
