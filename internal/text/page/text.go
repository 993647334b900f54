package page

import (
	"fmt"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/fatih/color"

	"github.com/hookproof/hookproof/internal/text/lists"
)

// Painted is an argument of Line that a terminal shows in colour.
type Painted struct {
	Color color.Attribute
	Text  string
}

// Bold stresses a text.
func Bold(text string) Painted { return Painted{color.Bold, text} }

// The marks of what is well, in doubt, and wrong.
var (
	Pass  = Painted{color.FgGreen, "✓"}
	Doubt = Painted{color.FgYellow, "!"}
	Fail  = Painted{color.FgRed, "✗"}
)

// Saying returns other words in the same colour.
func (p Painted) Saying(text string) Painted { return Painted{p.Color, text} }

func (v View) paint(attribute color.Attribute, text string) string {
	if !v.Color || attribute == color.Reset {
		return text
	}
	brush := color.New(attribute)
	brush.EnableColor()
	return brush.Sprint(text)
}

// textWriter writes for a terminal or a CI log.
type textWriter struct{ *Page }

// line keeps GitHub's runner from obeying a line, as it would one that starts with "::".
func (w textWriter) line(text string) {
	if rest := strings.TrimLeftFunc(text, unicode.IsSpace); strings.HasPrefix(rest, "::") {
		text = text[:len(text)-len(rest)] + `\` + rest
	}
	fmt.Fprintln(w, text)
}

func (w textWriter) heading(_ int, text string) { w.line(text) }

// longQuote is the length past which a quoted command is cut to the terminal's width, and not left to wrap.
const longQuote = 240

func (w textWriter) items(items []Item) {
	for _, item := range items {
		w.line("  " + item.Title.String())
		for _, fact := range item.Facts {
			if len(fact.Quote) > longQuote {
				fact.Quote = w.Fit("      "+fact.Label+": ", fact.Quote)
			}
			w.line("      " + fact.String())
		}
	}
}

func (w textWriter) table(titles []string, rows [][]Fact) {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, strings.Join(titles, "\t"))
	for _, row := range rows {
		fmt.Fprint(table, "\n"+strings.Join(lists.Map(row, Fact.String), "\t"))
	}
	_ = table.Flush() // a Builder does not fail
	w.verbatim("", strings.Split(text.String(), "\n"))
}

func (w textWriter) verbatim(_ string, lines []string) {
	for _, line := range lines {
		w.line(line)
	}
}
