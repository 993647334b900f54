package diag

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/fatih/color"

	"github.com/hookproof/hookproof/internal/text/secret"
)

// TextFixes writes one line for each finding that was, or would be, repaired.
func TextFixes(w io.Writer, verb string, fixes []Finding, view View) error {
	p := printer{View: view}
	for _, f := range fixes {
		p.line(fmt.Sprintf("%s %s%s %s: %s", p.paint(color.FgGreen, verb), p.place(f.File, f.Line, f.Column), f.Code,
			f.Name, p.prose(cmp.Or(f.Digest.Repair, f.Fix))))
	}
	return p.flush(w)
}

// TextDiff writes a unified diff under a title, masked like everything else.
func TextDiff(w io.Writer, title, diff string, view View) error {
	p := printer{View: view}
	p.line("")
	p.line(p.paint(color.Bold, Printable(title)))
	for line := range strings.Lines(secret.MaskDiff(diff)) {
		line = Printable(strings.TrimRight(line, "\r\n"))
		switch {
		case strings.HasPrefix(line, "+"):
			line = p.paint(color.FgGreen, line)
		case strings.HasPrefix(line, "-"):
			line = p.paint(color.FgRed, line)
		}
		p.line(line)
	}
	return p.flush(w)
}

// TextTrace writes which hooks an event would run, and why the others would not.
func TextTrace(w io.Writer, trace Trace, view View) error {
	p := printer{View: view}
	title := trace.Event
	if trace.Match != "" {
		title += " for " + trace.Match
	}
	if len(trace.Hooks) == 0 {
		p.line(Safe(title) + ": no hook is registered for this event")
		return p.flush(w)
	}
	p.line(p.paint(color.Bold, Safe(title)) + ":")
	marks := map[Outcome]string{
		WouldRun: p.mark(Info), MayRun: p.paint(color.FgYellow, "?"), Fails: p.mark(Error), Skipped: "-",
	}
	for _, step := range trace.Hooks {
		head := "  " + strings.ReplaceAll(string(step.Outcome), "-", " ") + ": " + Safe(step.Subject)
		if step.Command != "" {
			head = p.Fit(head + ": " + Safe(step.Command))
		}
		mark := marks[step.Outcome]
		if step.Outcome == WouldRun && len(step.Warnings) > 0 {
			mark = p.mark(Warning)
		}
		p.line(mark + head[1:]) // the mark may be coloured, so a blank stood in for it
		where := strings.TrimSuffix(p.place(step.File, step.Line, 0), ": ")
		if step.Directory != "" && step.Outcome != Skipped {
			folder := p.Folder(step.Directory)
			if step.InPlugin && step.Directory == p.Project {
				folder = "the plugin's root"
			}
			where += ", runs in " + Printable(folder)
		}
		p.line("    " + where)
		if step.Reason != "" {
			p.line("    " + capital(p.prose(step.Reason)))
		}
		for _, warning := range step.Warnings {
			p.line("    " + p.paint(color.FgYellow, "But") + " " + p.prose(warning))
		}
	}
	return p.flush(w)
}
