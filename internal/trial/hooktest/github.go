package hooktest

import (
	"github.com/hookproof/hookproof/internal/text/page"
)

// annotate writes a workflow annotation for each mistake, failed case, note and unreached hook, then the summary.
func annotate(p *page.Page, report Report) {
	var all []page.Annotation
	add := func(level page.Level, at Place, title string, lines ...string) {
		all = append(all, page.Annotation{
			Level: level, File: at.File, Line: at.Line, Column: at.Column, Title: title, Lines: lines,
		})
	}
	for _, mistake := range report.Mistakes {
		add(page.Error, mistake.Place, "hookproof test", withFix(mistake.Message, mistake.Fix))
	}
	for _, c := range report.Cases {
		if c.Skipped != "" {
			add(page.Notice, c.Place, c.Name, "skipped, since "+c.Skipped)
		} else if !c.OK {
			add(page.Error, c.Place, c.Name, c.details(p.View)...)
		} else if len(c.Notes) > 0 {
			add(page.Notice, c.Place, c.Name, c.noteLines()...)
		}
	}
	for _, hook := range report.Unreached {
		if !hook.unloaded { // the failed cases tell of those
			add(page.Notice, hook.Place, "No case reached this hook", hook.label())
		}
	}
	p.Annotations(all)
	p.Line("%s", report.summary())
}
