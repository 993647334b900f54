package check

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/doctor/canary"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/text/secret"
)

// Pass gives a check the survey and takes its findings.
type Pass struct {
	*survey.Survey
	Experiments
	findings        []diag.Finding
	secrets         secret.Values                    // of the commands that have a finding
	byScript        map[*script.File][]*survey.Hook  // remembered for hooksLoading
	launchers       map[*survey.Source]string        // the results of launcherFor
	possibleReplies map[*survey.Hook][]possibleReply // remembered for the method of that name
	slipsRead       map[slipOfHook][]diag.Finding    // for tellOnce
}

func newPass(s *survey.Survey, tried Experiments) *Pass {
	return &Pass{
		Survey: s, Experiments: tried, launchers: map[*survey.Source]string{},
		possibleReplies: map[*survey.Hook][]possibleReply{}, slipsRead: map[slipOfHook][]diag.Finding{},
	}
}

// Report records a finding about something. It lowers an error in what may be
// inactive to a warning, and drops edits to files that --fix must leave alone.
func (p *Pass) Report(about survey.Origin, f diag.Finding) {
	f.SubjectID, f.Subject = about.ID, about.Subject
	f.File, f.Install = cmp.Or(f.File, about.File), cmp.Or(f.Install, about.Install)
	if f.Anchor == "" {
		f.Anchor = p.fileAnchor(f.File, nil)
	}
	if about.MayBeInactive && f.Severity == diag.Error {
		f.Severity, f.Lowered = diag.Warning, true
	}
	if about.Remedy != "" && f.Severity > diag.Info && !strings.Contains(f.Fix, toSwitchOff) {
		f.Fix = strings.TrimPrefix(f.Fix+"; or "+about.Remedy, "; or ")
	}
	if f.Install != "" || slices.ContainsFunc(f.Edits, func(edit diag.Edit) bool { return !p.Fixable(edit.File) }) {
		f.Edits = nil
	}
	if f.Fix == "" && f.Severity > diag.Info {
		f.Fix = generalFix[f.Code]
	}
	if !p.IsCursor() {
		f.Fix = strings.ReplaceAll(f.Fix, "`hookproof events ", "`hookproof events --host "+p.Host.ID+" ")
		f.Fix = strings.TrimSuffix(f.Fix, seeCursorsSchema)
	}
	f.Fix += whereToEdit(about, f)
	p.findings = append(p.findings, f)
}

// ReportSource records a finding at a node of a source's document, or with a nil node at its file.
func (p *Pass) ReportSource(source *survey.Source, node *jsondoc.Node, f diag.Finding) {
	if f.Anchor == "" {
		f.Anchor = p.fileAnchor(source.File, node)
	}
	p.Report(source.Origin, at(source.Doc, node, f))
}

// ReportHook records a finding at a node of a hook's entry, or with a nil node at its command.
func (p *Pass) ReportHook(hook *survey.Hook, node *jsondoc.Node, f diag.Finding) {
	if node == nil {
		node = hook.Place()
	}
	f = p.ofHook(hook, f)
	if node == hook.CommandNode && len(f.Edits) > 0 && hook.Command != node.Text {
		// A command that was joined with Claude's args cannot be written back.
		f.Edits = slices.DeleteFunc(f.Edits, func(edit diag.Edit) bool { return !edit.SetRunBit })
	}
	if f.Severity == diag.Error && node == hook.CommandNode {
		f.Fix = cmp.Or(p.restoreAdvice(hook, f.Install), f.Fix)
	}
	p.ReportSource(hook.Source, node, f)
}

// ofHook ties a finding to a hook. It masks the secrets of the command, since a message may quote a word of that
// without the name that marks it as one.
func (p *Pass) ofHook(hook *survey.Hook, f diag.Finding) diag.Finding {
	p.secrets.Add(hook.Command)
	f.Message, f.Fix = p.secrets.Mask(f.Message), p.secrets.Mask(f.Fix)
	f.Install, f.Anchor = cmp.Or(hook.Install, hook.Source.Install), p.hookAnchor(hook)
	return f
}

// eventOf returns what is known of a hook's event.
func eventOf(hook *survey.Hook) host.Event {
	event, _ := hook.Source.Host.Event(hook.Event)
	return event
}

const restoreLink = "git checked this link out as a text file: set core.symlinks=true, and check it out again"

// restoreAdvice returns the advice for a hook that fails because installed files are damaged or have moved.
func (p *Pass) restoreAdvice(hook *survey.Hook, root string) string {
	install := p.InstallAt(root)
	if install == nil {
		return ""
	}
	if install.Found.State.Vacant() {
		return reinstallAdvice(install)
	}
	if slices.ContainsFunc(hook.Probed.Runs, func(run command.Run) bool { return install.LostLink(run.Script) }) {
		return restoreLink
	}
	damaged := len(install.Drift.Missing)+len(install.Drift.NoRunBit) > 0
	if damaged || hook.Loads != nil || hook.Owner != "" && install.Binding != nil {
		return "run " + repairCommand(install)
	}
	return ""
}

// warnIf returns the severity of what is a fault in some circumstances, and otherwise worth a remark.
func warnIf(matters bool) diag.Severity {
	if matters {
		return diag.Warning
	}
	return diag.Info
}

// inFile places a finding at a whole file.
func inFile(file string, f diag.Finding) diag.Finding {
	f.File = file
	return f
}

// at places a finding at a node, if there is one.
func at(doc *jsondoc.Doc, node *jsondoc.Node, f diag.Finding) diag.Finding {
	if doc == nil || node == nil {
		return f
	}
	f = atOffset(doc, node.Start, f)
	f.EndLine, f.EndColumn = doc.Position(node.End)
	return f
}

func atOffset(doc *jsondoc.Doc, offset int, f diag.Finding) diag.Finding {
	f.File, f.Offset = doc.Path, offset
	f.Line, f.Column = doc.Position(offset)
	f.Excerpt = lineAround(doc.Data, offset)
	return f
}

// lineAround cuts the line around an offset out of data, within bounds that keep a minified file cheap.
// The line above comes with it, since in a list the flag there may mark this line as a secret.
func lineAround(data []byte, offset int) diag.Excerpt {
	const reach = 1024
	before, after := data[max(0, offset-reach):offset], data[offset:min(len(data), offset+reach)]
	if start := bytes.LastIndexByte(before, '\n'); start >= 0 || offset <= reach {
		before = before[bytes.LastIndexByte(before[:max(0, start)], '\n')+1:]
	} else {
		// The word that the cut falls in may be the tail of a secret, whose name is out of reach.
		before = bytes.TrimLeftFunc(before, func(r rune) bool { return r != ' ' && r != '"' })
	}
	if end := bytes.IndexAny(after, "\r\n"); end >= 0 {
		after = after[:end]
	}
	text := string(before) + string(after)
	shown := strings.TrimPrefix(text, "\ufeff")
	return diag.Excerpt{Text: shown, Caret: max(0, len(before)-len(text)+len(shown))}
}

// splice turns edits of a document into those of a finding.
func splice(doc *jsondoc.Doc, edits ...jsondoc.Edit) []diag.Edit {
	out := make([]diag.Edit, len(edits))
	for i, edit := range edits {
		out[i] = diag.Edit{File: doc.Path, Start: edit.Start, End: edit.End, Text: edit.Text}
	}
	return out
}

// rewrite returns the edit that gives a string or a key another text.
func rewrite(doc *jsondoc.Doc, node *jsondoc.Node, text string) diag.Edit {
	return diag.Edit{File: doc.Path, Start: node.Start, End: node.End, Text: jsondoc.Quote(text)}
}

// Experiments is what the doctor learnt by trying hooks, which a survey never does. All of it may be empty.
type Experiments struct {
	Live   *canary.Outcome // from --live
	Replay *Replay         // from --run
}
