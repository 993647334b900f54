package diag

import (
	"fmt"
	"io"

	"github.com/hookproof/hookproof/internal/text/english"
	"github.com/hookproof/hookproof/internal/text/page"
)

// View is what a renderer needs to know besides the report. The zero value prints absolute paths without colour.
type View struct {
	Project      string // text shows paths below it as relative ones
	Home         string // and paths below this with a tilde
	Repository   string // SARIF and GitHub paths are relative to it
	FixFlags     string // what `hookproof doctor --fix` needs to look where this run did, with a leading space
	LiveCommand  string // the command that watches for delivery; empty to advise none
	ProbeCommand string // the command that tries guards which have no cases; empty to advise none
	Color        bool
	Width        int      // the terminal's columns, to which text cuts commands and source lines; zero for no terminal
	Verbose      bool     // text shows every remark in full
	TraceOnly    bool     // text shows a report's trace, and only counts its findings
	Codes        Registry // the source of SARIF's rules
	Version      string   // the program's version, for SARIF
}

// printer words a report on a page.
type printer struct {
	*page.Page
	view View
}

func newPrinter(w io.Writer, v View) *printer {
	return &printer{page.New(w, "text", page.View{
		Project: v.Project, Home: v.Home, Repository: v.Repository, Color: v.Color, Width: v.Width, Verbose: v.Verbose,
	}), v}
}

// JSON writes the report in the shape of schema/report.schema.json.
func JSON(w io.Writer, report Report) error {
	report.Findings = append([]Finding{}, report.Findings...) // an empty list, and never null
	return page.JSON(w, report)
}

// GitHub writes one workflow annotation for each finding but healthy verdicts, then the summary.
// Errors come first, and causes before the verdicts that repeat them, since GitHub shows only the first few.
func GitHub(w io.Writer, report Report, view View) error {
	var causes, verdicts []page.Annotation
	for _, f := range report.Findings {
		annotation := page.Annotation{
			Level: []page.Level{page.Notice, page.Warning, page.Error}[f.Severity],
			File:  f.File, Line: f.Line, Column: f.Column, Title: f.Code + " " + f.Name, Lines: []string{sentence(f)},
		}
		if !f.Verdict {
			causes = append(causes, annotation)
		} else if f.Severity > Info {
			verdicts = append(verdicts, annotation)
		}
	}
	p := newPrinter(w, view)
	p.Annotations(append(causes, verdicts...))
	p.Line("%s", view.summary(report))
	return p.Err()
}

// sentence joins a finding's message and fix, for formats that have one field for both.
func sentence(f Finding) string {
	text := f.Message
	if f.State != "" {
		text = f.State + ": " + text
	}
	switch {
	case f.Verdict, f.Line == 0 && f.SubjectID == 0:
		text = f.Subject + ": " + text
	case f.Line == 0: // before a path, the name of a plugin could be read as that of a secret
		text += " (" + f.Subject + ")"
	}
	if f.Fix != "" {
		text += ". Fix: " + f.Fix
	}
	return text
}

// summary counts the causes in one line, each once however many places it has. A verdict counts only where no cause
// of its severity explains it; that of an error may stand under another subject.
func (v View) summary(report Report) string {
	anyError, warned := false, map[Group]bool{}
	for _, f := range report.Findings {
		anyError = anyError || (!f.Verdict && f.Severity == Error)
		if !f.Verdict && f.Severity == Warning {
			warned[f.Group()] = true
		}
	}
	var counts [Error + 1]int
	places, fixable, seen := 0, 0, map[wording]bool{}
	for _, f := range report.Findings {
		explained := (f.Severity == Error && anyError) || (f.Severity == Warning && warned[f.Group()])
		if f.Verdict && explained {
			continue
		}
		key, shared := wordingOf(f)
		shared = shared && !v.Verbose
		if !shared || !seen[key] {
			counts[f.Severity]++
			if len(f.Edits) > 0 {
				fixable++
			}
		}
		seen[key] = true
		if f.Severity > Info {
			places++
		}
	}
	if places == 0 {
		return "No problems found."
	}
	text := english.Plural(counts[Error], "error") + ", " + english.Plural(counts[Warning], "warning")
	if places > counts[Error]+counts[Warning] {
		text += ", in " + english.Plural(places, "place")
	}
	if fixable > 0 {
		text += fmt.Sprintf("; %s repairs %d", v.fixCommand(), fixable)
	}
	return text + "."
}
