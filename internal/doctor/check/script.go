package check

import (
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/matcher"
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

// eachScript makes a check of functions that judge the code of one hook.
func eachScript(judges ...func(scriptedHook)) func(*Pass) {
	return func(p *Pass) {
		if p.slipsRead == nil {
			p.slipsRead, p.possibleReplies = map[slipOfHook][]diag.Finding{}, map[*survey.Hook][]possibleReply{}
		}
		for _, judge := range judges {
			h := scriptedHook{pass: p, reported: map[reportedAt]bool{}}
			for _, hook := range p.Hooks() {
				if hook.Script != nil {
					h.hook, h.Summary, h.event = hook, hook.Script, eventOf(hook)
					judge(h)
				}
			}
		}
	}
}

// hooksStarting returns the hooks that start a script. Of many with one event and shape, a few stand for all.
func (p *Pass) hooksStarting(file *script.File) []*survey.Hook {
	if p.byScript != nil {
		return p.byScript[file]
	}
	type likeness struct {
		file   *script.File
		event  string
		claude bool
	}
	const few = 4
	counts := map[likeness]int{}
	p.byScript = map[*script.File][]*survey.Hook{}
	for _, hook := range p.Hooks() {
		if hook.Script == nil {
			continue
		}
		for _, started := range hook.Script.Scripts {
			if key := (likeness{started, hook.Event, hook.Claude}); counts[key] < few {
				counts[key]++
				p.byScript[started] = append(p.byScript[started], hook)
			}
		}
	}
	return p.byScript[file]
}

// siblings returns the other hooks that end up in the same script as this one.
func (h scriptedHook) siblings() []*survey.Hook {
	if len(h.Scripts) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(h.pass.hooksStarting(h.Scripts[len(h.Scripts)-1])),
		func(other *survey.Hook) bool { return other == h.hook })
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
func (h scriptedHook) isGuard() bool {
	return h.event.Blocks && (slices.ContainsFunc(h.Outputs, refuses) ||
		slices.ContainsFunc(h.Exits, func(exit script.Exit) bool { return exit.Code == host.ExitBlocks }))
}

// report records a finding at a place in the hook's code, once for each source, unless a comment there silences it.
// It returns the finding with its place, and false if it is silenced.
func (h scriptedHook) report(at script.Place, f diag.Finding) (diag.Finding, bool) {
	doc := h.hook.Source.Doc
	if at.Silenced(f.Code, f.Name) {
		return f, false
	}
	if at.Inline() {
		f = atOffset(doc, h.offsetInDocument(at), f)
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

// rename returns the edits that give a name another spelling at some places, or none unless it stands at each.
// Whether anything else depends on the old name is for the proof of --fix to find out.
func rename(places []script.Place, old, name string) []diag.Edit {
	var edits []diag.Edit
	for _, at := range places {
		if at.Inline() || script.IndexWord(at.File.Text[at.Offset:], old) != 0 {
			return nil
		}
		edit := diag.Edit{File: at.File.Path, Start: at.Offset, End: at.Offset + len(old), Text: name}
		if !slices.Contains(edits, edit) {
			edits = append(edits, edit)
		}
	}
	return edits
}

// renameField returns the edits that give a field another name in each reply that has it.
func (h scriptedHook) renameField(old, name string) []diag.Edit {
	var places []script.Place
	for _, output := range h.Outputs {
		for _, f := range output.Fields {
			if f.Name == old && !output.Stderr {
				places = append(places, f.Place)
			}
		}
	}
	return rename(places, host.Leaf(old), host.Leaf(name))
}

// isScriptFault reports whether a finding is a warning that comes from reading a script.
func isScriptFault(f diag.Finding) bool { return f.Hook != nil && f.Severity > diag.Info }
