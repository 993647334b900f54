package diag

import (
	"io"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/text/page"
)

// Text writes the report's trace if it has one, the findings grouped by subject, a summary of one line, and last the
// report's answer if it has one.
func Text(w io.Writer, report Report, view View) error {
	p := newPrinter(w, view)
	if report.Trace != nil {
		p.trace(*report.Trace)
		p.Gap()
	}
	if report.Trace == nil || !view.TraceOnly {
		plan := view.outline(report.Findings)
		p.subjects(plan)
		p.notObserved(plan)
		p.sections(plan.footnotes)
		if view.ProbeCommand != "" {
			p.Line("· %s: %s shows which spellings pass it", page.Bold("a guard has no cases"), view.ProbeCommand)
		}
		p.Line("\n%s", view.summary(report))
	} else if report.Count(Error)+report.Count(Warning) > 0 {
		p.Line("Without --trace, the doctor shows %s", view.summary(report))
	}
	if report.Answer != nil {
		p.Line("%s", page.Bold("Result: "+p.Shorten(report.Answer.Message)+"."))
	}
	return p.Err()
}

// TextFindings writes the subjects and their findings as Text does, without its closing remarks.
func TextFindings(w io.Writer, findings []Finding, view View) error {
	p, plan := newPrinter(w, view), view.outline(findings)
	p.subjects(plan)
	p.sections(plan.footnotes)
	return p.Err()
}

func (p *printer) subjects(plan outline) {
	p.sections(plan.sections)
	p.withoutHooks(plan.withoutHooks)
	p.otherSystems(plan.otherSystems)
}

// marks has the mark of each severity.
var marks = []page.Painted{page.Pass, page.Doubt, page.Fail}

func (p *printer) advice(f Finding) {
	text := strings.TrimSuffix(capital(p.Shorten(f.Fix)), ".")
	switch {
	case f.Fix == "":
	case len(f.Edits) > 0 && !f.Digest.NamesFix:
		p.Line("    %s, or run %s.", text, p.view.fixCommand())
	default:
		p.Line("    %s.", text)
	}
}

// capital starts a sentence, unless its first word is a name or a path.
func capital(text string) string {
	word, _, _ := strings.Cut(text, " ")
	if word == "" || strings.ContainsFunc(word, func(r rune) bool { return (r < 'a' || r > 'z') && r != ',' }) ||
		slices.Contains([]string{"chmod", "git", "hookproof"}, word) {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

func (v View) fixCommand() string { return "`hookproof doctor --fix" + v.FixFlags + "`" }

// trace writes which hooks an event would run, and why the others would not.
func (p *printer) trace(trace Trace) {
	title := trace.Event
	if trace.Match != "" {
		title += " for " + trace.Match
	}
	if len(trace.Hooks) == 0 {
		p.Line("%s: no hook is registered for this event", title)
		return
	}
	p.Line("%s:", page.Bold(title))
	for _, step := range trace.Hooks {
		mark := map[Outcome]page.Painted{
			WouldRun: page.Pass, MayRun: page.Doubt.Saying("?"), Fails: page.Fail, Skipped: {Text: "-"},
		}[step.Outcome]
		if step.Outcome == WouldRun && len(step.Warnings) > 0 {
			mark = page.Doubt
		}
		head := strings.ReplaceAll(string(step.Outcome), "-", " ") + ": " + step.Subject
		if step.Command == "" {
			p.Line("%s %s", mark, head)
		} else {
			p.Line("%s %s: %s", mark, head, p.Fit(mark.Text+" "+head+": ", step.Command))
		}
		where := p.Place(step.File, step.Line, 0)
		if step.Directory != "" && step.Outcome != Skipped {
			folder := p.Folder(step.Directory)
			if step.InPlugin && step.Directory == p.Project {
				folder = "the plugin's root"
			}
			where += ", runs in " + folder
		}
		p.Line("    %s", where)
		if step.Reason != "" {
			p.Line("    %s", capital(p.Shorten(step.Reason)))
		}
		for _, warning := range step.Warnings {
			p.Line("    %s %s", page.Doubt.Saying("But"), p.Shorten(warning))
		}
	}
}
