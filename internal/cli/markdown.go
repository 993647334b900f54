package cli

import (
	"fmt"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/text/markdown"
)

// formatFlags choose among the formats of a review.
type formatFlags struct {
	Format string `enum:"text,json,markdown" default:"text" placeholder:"text|json|markdown" help:"How to print."`
	JSON   bool   `name:"json" help:"The same as --format json."`
}

func (f formatFlags) format() string {
	if f.JSON {
		return "json"
	}
	return f.Format
}

// maxMarkdown is the size at which diffs are left out. GitHub takes 65,536 characters for a pull request's text.
const maxMarkdown = 50_000

// paragraph writes a block of Markdown. The arguments are Markdown already.
func (p *page) paragraph(format string, args ...any) {
	if p.Len() > 0 {
		p.WriteString("\n")
	}
	p.WriteString(strings.TrimRight(fmt.Sprintf(format, args...), "\n") + "\n")
}

func (p *page) markdownItems(items []item) {
	var list strings.Builder
	for _, it := range items {
		title := markdown.Code(it.title)
		if it.prose {
			title = markdown.Text(it.title)
		}
		list.WriteString("- " + title + "\n")
		for _, f := range it.facts {
			list.WriteString("  - " + f.markdown() + "\n")
		}
	}
	if len(items) > 0 {
		p.paragraph("%s", list.String())
	}
}

func (f fact) markdown() string {
	if f.quote == "" {
		return markdown.Text(f.label)
	}
	return markdown.Text(f.label) + ": " + markdown.Code(f.quote)
}

func (p *page) markdownWarnings(warnings []string) {
	for _, warning := range warnings {
		p.paragraph("**Warning:** %s", markdownSentence(warning))
	}
}

// markdownSentence keeps a command that a sentence has in backquotes as one piece of code.
func markdownSentence(text string) string {
	var parts []string
	for at, part := range strings.Split(diag.Mask(text), "`") {
		switch {
		case at == 0:
			part = markdown.Text(part)
		case at%2 == 0:
			part = markdown.Text(strings.TrimLeft(part, "."))
		default:
			part = markdown.Code(part)
		}
		if part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, " ")
}

func (p *page) markdownDiffs(diffs []diff) {
	var left []string
	for _, d := range diffs {
		block := markdown.Diff(d.text)
		switch {
		case d.text == "":
			p.paragraph("%s", markdown.Text(d.title))
		case p.Len()+len(block) > maxMarkdown && !p.view.Verbose:
			left = append(left, d.title)
		default:
			p.paragraph("%s\n\n%s", markdown.Text(d.title), block)
		}
	}
	if len(left) > 0 {
		p.paragraph("**Not shown**, so that this fits a pull request: %s. `--verbose` shows all.",
			markdown.Text(some(left, "diff", false)))
	}
}
