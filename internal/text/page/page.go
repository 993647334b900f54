// Package page is the one way to print. A command builds its page once, from a few kinds of block, and a writer
// spells them for a terminal or as Markdown. JSON and GitHub's annotations leave through this package too.
//
// All of them mask secrets, and keep text from a user's file from acting as an escape, a workflow command or markup.
// Taken out of its line or cut in two, a secret is no longer recognised: code that does either must mask first.
package page

import (
	"fmt"
	"io"
	"strings"

	"github.com/fatih/color"

	"github.com/hookproof/hookproof/internal/text/english"
	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/text/secret"
)

// Page writes each block as it is added.
type Page struct {
	View
	Markdown bool

	writer  writer
	out     io.Writer
	written int
	err     error
}

// A writer spells the blocks of one format. The texts that it gets are masked and printable.
type writer interface {
	line(text string)
	heading(level int, text string)
	items(items []Item)
	table(titles []string, rows [][]Fact)
	verbatim(language string, lines []string)
}

// New starts a page in Markdown if the format is "markdown", and otherwise in text.
func New(out io.Writer, format string, view View) *Page {
	p := &Page{View: view, out: out}
	p.writer = textWriter{p}
	if format == "markdown" {
		p.writer, p.Markdown, p.Color, p.Width = markdownWriter{p}, true, false, 0
	}
	return p
}

// Write adds what another page has written.
func (p *Page) Write(text []byte) (int, error) {
	if p.err == nil {
		_, p.err = p.out.Write(text)
		p.written += len(text)
	}
	return len(text), p.err
}

// Err returns the first error in writing the page.
func (p *Page) Err() error { return p.err }

// Line adds a line of text, or a paragraph of Markdown. The format is our own words, and all else is an argument.
// Blanks at its start indent the text, and a newline there stands for Gap.
func (p *Page) Line(format string, args ...any) {
	format, afterGap := strings.CutPrefix(format, "\n")
	if afterGap {
		p.Gap()
	}
	p.writer.line(p.sprintf(format, args))
}

// Gap parts what follows from what came before, if anything did.
func (p *Page) Gap() {
	if p.written > 0 && !p.Markdown {
		p.writer.line("")
	}
}

// Heading starts a part of the page: of level 1, or within such a part of level 2.
func (p *Page) Heading(level int, format string, args ...any) {
	p.Gap()
	p.writer.heading(level, p.sprintf(format, args))
}

// Warnings adds a line for each thing that the user should know.
func (p *Page) Warnings(texts ...string) {
	for _, text := range texts {
		p.Line("warning: %s", p.Shorten(text))
	}
}

// sprintf masks each argument by itself, so that our words around it are never taken for the name of a secret.
func (p *Page) sprintf(format string, args []any) string {
	safe := make([]any, len(args))
	for i, arg := range args {
		switch arg := arg.(type) {
		case int:
			safe[i] = arg
		case Painted:
			safe[i] = p.paint(arg.Color, Safe(arg.Text))
		default:
			safe[i] = Safe(fmt.Sprint(arg))
		}
	}
	return strings.TrimRight(fmt.Sprintf(format, safe...), " ")
}

// Fact is our words, what is quoted from a file, or the one and then the other. Markdown shows the quote as code.
type Fact struct{ Label, Quote string }

func (f Fact) safe() Fact { return Fact{Safe(f.Label), Safe(f.Quote)} }

func (f Fact) String() string {
	if f.Label == "" || f.Quote == "" {
		return f.Label + f.Quote
	}
	return f.Label + ": " + f.Quote
}

func safeFacts(facts []Fact) []Fact { return lists.Map(facts, Fact.safe) }

// Item is one thing in a list, and the facts about it.
type Item struct {
	Title Fact
	Facts []Fact
}

// Items adds a list.
func (p *Page) Items(items ...Item) {
	var safe []Item
	for _, item := range items {
		safe = append(safe, Item{item.Title.safe(), safeFacts(item.Facts)})
	}
	p.writer.items(safe)
}

// Table adds rows of cells under our own titles.
func (p *Page) Table(titles []string, rows [][]Fact) {
	p.writer.table(titles, lists.Map(rows, safeFacts))
}

// Code adds lines that keep their layout, such as a command or what another page has written.
func (p *Page) Code(language, text string) {
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, Safe(strings.TrimRight(line, "\r\n")))
	}
	p.writer.verbatim(language, lines)
}

// Diff is the change of one file, as a unified diff. The title says why, if there is no text.
type Diff struct{ Title, Text string }

// maxMarkdown is the size at which diffs are left out. GitHub takes 65,536 characters for a pull request's text.
const maxMarkdown = 50_000

// Diffs adds each diff under its title.
func (p *Page) Diffs(diffs ...Diff) {
	colors := map[byte]color.Attribute{'+': color.FgGreen, '-': color.FgRed}
	var left []string
	for _, diff := range diffs {
		var lines []string
		for line := range strings.Lines(secret.MaskDiff(diff.Text)) {
			lines = append(lines, p.paint(colors[line[0]], Printable(strings.TrimRight(line, "\r\n"))))
		}
		if p.Markdown && !p.Verbose && diff.Text != "" && p.written+len(strings.Join(lines, "\n")) > maxMarkdown {
			left = append(left, diff.Title)
			continue
		}
		p.Line("\n%s", Bold(diff.Title))
		p.writer.verbatim("diff", lines)
	}
	if len(left) > 0 {
		p.Line("Not shown, so that this fits a pull request: %s. `--verbose` shows all.",
			english.Some(left, "diff", false))
	}
}
