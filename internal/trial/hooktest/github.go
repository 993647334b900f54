package hooktest

import (
	"github.com/hookproof/hookproof/internal/text/page"
)

// GitHub writes a workflow annotation for each mistake, failed case, note and unreached hook, then the summary.
func GitHub(p *page.Page, report Report) {
	var all []page.Annotation
	annotate := func(level page.Level, at Place, title string, lines ...string) {
		all = append(all, page.Annotation{
			Level: level, File: at.File, Line: at.Line, Column: at.Column, Title: title, Lines: lines,
		})
	}
	for _, mistake := range report.Mistakes {
		annotate(page.Error, mistake.Place, "hookproof test", withFix(mistake.Message, mistake.Fix))
	}
	for _, c := range report.Cases {
		if !c.OK {
			annotate(page.Error, c.Place, c.Name, c.details(p.View)...)
		} else if len(c.Notes) > 0 {
			annotate(page.Notice, c.Place, c.Name, c.noteLines()...)
		}
	}
	for _, hook := range report.Unreached {
		if !hook.unloaded { // the failed cases tell of those
			annotate(page.Notice, hook.Place, "No case reached this hook", hook.label())
		}
	}
	p.Annotations(all)
	p.Line("%s", report.summary())
}
