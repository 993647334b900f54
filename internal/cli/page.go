package cli

import (
	"fmt"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/record"
)

// page collects text for stdout, in which nothing from a user's file can act on the terminal.
type page struct {
	strings.Builder
	host *Host
	view diag.View
}

func newPage(host *Host, project string) *page { return &page{host: host, view: host.view(project)} }

func (p *page) flush() error {
	_, err := fmt.Fprint(p.host.Stdout, p.String())
	return err
}

func (p *page) line(format string, args ...any) {
	for i, arg := range args {
		args[i] = diag.Printable(fmt.Sprint(arg))
	}
	p.WriteString(strings.TrimRight(fmt.Sprintf(format, args...), " ") + "\n")
}

func (p *page) warning(text string) { p.line("warning: %s", p.host.shorten(text)) }

// shorten spells the paths in a note from ~, but not in backquotes: a command is pasted, and not every shell knows ~.
func (h *Host) shorten(note string) string {
	if len(h.Home) <= 1 {
		return note
	}
	parts := strings.Split(" "+note, "`")
	for at := 0; at < len(parts); at += 2 {
		for _, before := range []string{" ", "("} {
			parts[at] = strings.ReplaceAll(parts[at], before+h.Home+"/", before+"~/")
		}
	}
	return strings.Join(parts, "`")[1:]
}

func (p *page) findings(findings []diag.Finding) {
	if len(findings) > 0 {
		_ = diag.TextFindings(p, findings, p.view) // a Builder does not fail
	}
}

func (p *page) from(source record.Source) string {
	switch {
	case source.URL != "":
		return fmt.Sprintf(" from %s at %.12s", source, source.Commit)
	case source.Path != "":
		return " from " + p.view.Path(source.Path)
	}
	return ""
}

// longQuote is the length past which a quoted command is cut to the terminal's width, and not left to wrap.
const longQuote = 240

// item prints a plugin's line, and the facts about it beneath.
func (p *page) item(title string, facts []fact) {
	p.line("  %s", title)
	for _, fact := range facts {
		if len(fact.quote) > longQuote {
			p.line("%s", p.view.Fit(diag.Printable("      "+fact.String())))
		} else {
			p.line("      %s", fact)
		}
	}
}

func (p *page) diffs(diffs []diff) {
	for _, d := range diffs {
		_ = diag.TextDiff(p, d.title, d.text, p.view)
	}
}
