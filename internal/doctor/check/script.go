package check

import (
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/matcher"
	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/text/secret"
)

var codeNotFollowed = define(diag.Code{ID: "HP700", Name: "code-not-read",
	Summary: "A part of a hook's code was not read, so the checks of scripts say nothing about it.",
	Explanation: "The file is past a limit, in another language, or chosen while the hook runs. " +
		"Text output shows these remarks only with `--verbose`, but names each unread script under \"not seen\". " +
		"`hookproof doctor --run` tries the hook itself."})

func checkUnread(h scriptedHook) {
	for _, gap := range h.Gaps {
		f := codeNotFollowed.Infof("%s", gap.Reason)
		f.Digest.OnlyVerbose = true
		h.report(gap.Place, f)
	}
}

// scriptedHook is a hook with the summary of its code.
type scriptedHook struct {
	*script.Summary
	pass  *Pass
	hook  *survey.Hook
	event host.Event

	reported map[reportedAt]bool
}

type reportedAt struct {
	group, offset int
	file, code    string
}

// scriptHooks returns the hooks whose code was read.
func (p *Pass) scriptHooks() []*survey.Hook {
	return slices.DeleteFunc(p.Hooks(), func(hook *survey.Hook) bool { return hook.Script == nil })
}

// eachScript makes a check of functions that judge the code of one hook.
func eachScript(judges ...func(scriptedHook)) func(*Pass) {
	return func(p *Pass) {
		for _, judge := range judges {
			reported := map[reportedAt]bool{}
			for _, hook := range p.scriptHooks() {
				judge(scriptedHook{hook.Script, p, hook, eventOf(hook), reported})
			}
		}
	}
}

// hooksLoading returns the hooks that load a file. Of many that use it in the same way, a few stand for all.
func (p *Pass) hooksLoading(file *script.File) []*survey.Hook {
	if p.byScript != nil {
		return p.byScript[file]
	}
	type use struct {
		file                           *script.File
		event                          string
		claude, starts, expectsProject bool
	}
	const few = 4
	counts := map[use]int{}
	p.byScript = map[*script.File][]*survey.Hook{}
	for _, hook := range p.scriptHooks() {
		for _, loaded := range hook.Script.Files {
			key := use{loaded, hook.Event, hook.Claude, starts(hook, loaded), expectsProject(hook, loaded)}
			if counts[key]++; counts[key] <= few {
				p.byScript[loaded] = append(p.byScript[loaded], hook)
			}
		}
	}
	return p.byScript[file]
}

func starts(hook *survey.Hook, file *script.File) bool {
	return slices.Contains(hook.Script.Scripts, file)
}

// inHelper reports whether a place is in a file that the hook loads and does not start, so that others may share it.
func (h scriptedHook) inHelper(at script.Place) bool { return !at.Inline() && !starts(h.hook, at.File) }

// siblings returns the other hooks that end up in the same script as this one.
func (h scriptedHook) siblings() []*survey.Hook {
	if len(h.Scripts) == 0 {
		return nil
	}
	last := h.Scripts[len(h.Scripts)-1]
	return lists.Filter(h.pass.hooksLoading(last), func(other *survey.Hook) bool {
		return other != h.hook && starts(other, last)
	})
}

// servesOtherEvent reports whether the same script is registered for another event, of which something holds.
func (h scriptedHook) servesOtherEvent(holds func(host.Event, *script.Summary) bool) bool {
	return slices.ContainsFunc(h.siblings(), func(other *survey.Hook) bool {
		return other.Event != h.hook.Event && holds(eventOf(other), other.Script)
	})
}

// servesClaude reports whether Claude Code may run the script too.
func (h scriptedHook) servesClaude() bool {
	return h.hook.Claude || slices.ContainsFunc(h.siblings(), func(other *survey.Hook) bool { return other.Claude })
}

// firesFor reports whether the hook's matcher may let a tool through.
func (h scriptedHook) firesFor(tool string) bool {
	answer, _ := matcher.Fires(h.event, h.hook.Matcher, tool)
	return answer != matcher.No
}

// isGuard reports whether the hook has a way to block what its event announces.
func (h scriptedHook) isGuard() bool { return h.event.Blocks && hasRefusal(h.Summary) }

// hasRefusal reports whether code may reply or exit in a way that means to stop an action.
func hasRefusal(code *script.Summary) bool {
	return slices.ContainsFunc(code.Outputs, refuses) || slices.ContainsFunc(code.Exits, exitBlocks)
}

func exitBlocks(exit script.Exit) bool    { return exit.Code == host.ExitBlocks }
func isStderr(output *script.Output) bool { return output.Stderr }

// report records a finding at a place in the hook's code, once for each source, unless a comment there silences it.
// It returns the finding with its place, and false if it is silenced.
func (h scriptedHook) report(at script.Place, f diag.Finding) (diag.Finding, bool) {
	if at.Silenced(f.Code, f.Name) {
		return f, false
	}
	if at.Inline() {
		f = atOffset(h.hook.Source.Doc, h.offsetInDocument(at), f)
		f.Edits = nil
	} else {
		f.File, f.Offset = at.File.Path, at.Offset
		f.Line, f.Column = at.Position()
		f.Excerpt = lineAround([]byte(at.File.Text), at.Offset)
	}
	key := reportedAt{h.hook.Source.ID, f.Offset, f.File, f.Code}
	if h.reported[key] {
		return f, true
	}
	h.reported[key] = true
	f = h.pass.ofHook(h.hook, f)
	if !at.Inline() {
		f.Message = secret.In(f.Excerpt.Text).Mask(f.Message)
	}
	f.Hook = new(h.hook.Entry())
	h.pass.Report(h.hook.Source.Origin, f)
	return f, true
}

// offsetInDocument returns where a place in the command is in the hooks file, where escapes make the text longer.
func (h scriptedHook) offsetInDocument(at script.Place) int {
	node := h.hook.CommandNode
	written := string(h.hook.Source.Doc.Data[node.Start:node.End])
	if h.hook.Command != node.Text || strings.Contains(written, `\u`) {
		return node.Start
	}
	offset := len(`"`)
	for range at.Offset {
		if written[offset] == '\\' {
			offset++
		}
		offset = min(offset+1, len(written)-1)
	}
	return node.Start + offset
}

// isScriptFault reports whether a finding is a warning that comes from reading a script.
func isScriptFault(f diag.Finding) bool { return f.Hook != nil && f.Severity > diag.Info }
