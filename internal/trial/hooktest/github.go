package hooktest

import (
	"io"
	"strings"

	"github.com/hookproof/hookproof/diag"
)

// GitHub writes a workflow annotation for each mistake, failed case, note and unreached hook, then the summary.
func GitHub(w io.Writer, report Report, view diag.View) error {
	var out strings.Builder
	annotate := func(severity diag.Severity, at Place, title string, lines ...string) {
		annotation := diag.Annotation{
			Severity: severity, File: at.File, Line: at.Line, Column: at.Column,
			Title: title, Message: strings.Join(lines, "\n"),
		}
		out.WriteString(annotation.Command(view) + "\n")
	}
	for _, mistake := range report.Mistakes {
		annotate(diag.Error, mistake.Place, "hookproof test", diag.Printable(withFix(mistake.Message, mistake.Fix)))
	}
	for _, c := range report.Cases {
		if !c.OK {
			annotate(diag.Error, c.Place, c.Name, c.details(view)...)
		} else if len(c.Notes) > 0 {
			annotate(diag.Info, c.Place, c.Name, c.noteLines()...)
		}
	}
	for _, hook := range report.Unreached {
		if !hook.unloaded { // the failed cases tell of those
			annotate(diag.Info, hook.Place, "No case reached this hook", diag.Printable(hook.label()))
		}
	}
	_, err := io.WriteString(w, out.String()+report.summary()+"\n")
	return err
}
