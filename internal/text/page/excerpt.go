package page

import (
	"fmt"
	"strings"

	"github.com/fatih/color"
	"github.com/rivo/uniseg"

	"github.com/hookproof/hookproof/internal/text/secret"
)

// A long line, such as that of a minified file, is cut around the caret: to the terminal, or to the widest excerpt.
const widestExcerpt, narrowestExcerpt = 140, 20

// excerptMargin is the room for the line's number and for the marks of a cut.
const excerptMargin = len("1234567 | ") + 1

// Excerpt adds a numbered source line, with a caret under a byte of the source. The line above may come first in the
// source: it is not shown, but may hold the name that marks a secret.
func (p *Page) Excerpt(number int, source string, caret int) {
	excerptWidth := widestExcerpt
	if p.Width > 0 {
		excerptWidth = max(narrowestExcerpt, min(widestExcerpt, p.Width-excerptMargin))
	}
	excerptBefore := excerptWidth * 3 / 7
	text, offset := maskedLine(source, caret)
	if strings.TrimSpace(text) == "" {
		return
	}
	before := []rune(Printable(text[:offset]))
	after := []rune(Printable(text))
	after = after[min(len(before), len(after)):]
	if len(before) > excerptBefore && len(before)+len(after) > excerptWidth {
		before = append([]rune("…"), before[len(before)-excerptBefore:]...)
	}
	if room := excerptWidth - len(before); len(after) > room {
		after = append(after[:room], '…')
	}
	p.writer.verbatim("text", []string{
		fmt.Sprintf("%7d | %s%s", number, string(before), string(after)),
		fmt.Sprintf("%7s | %s%s", "", strings.Repeat(" ", width(before)), p.paint(color.Bold, "^")),
	})
}

// maskedLine returns the caret's line without secrets, and where in it the caret has moved to.
func maskedLine(source string, at int) (line string, caret int) {
	spans := secret.Find(source)
	caret = at
	for _, span := range spans {
		switch {
		case span.End <= at:
			caret += len(secret.Masked) - (span.End - span.Start)
		case span.Start < at:
			caret -= at - span.Start
		}
	}
	text := secret.Hide(source, spans)
	start := strings.LastIndexByte(text[:caret], '\n') + 1
	return text[start:], caret - start
}

// Fit returns a quote without secrets, cut so that it ends at the terminal's edge if it follows the given words.
func (v View) Fit(before, quote string) string {
	runes, room := []rune(Safe(quote)), max(narrowestExcerpt, v.Width-width([]rune(before)))
	if v.Width == 0 || v.Verbose || width(runes) <= room {
		return string(runes)
	}
	runes = runes[:min(len(runes), room)]
	for width(runes) >= room {
		runes = runes[:len(runes)-1]
	}
	return string(runes) + "…"
}

// width counts the cells that a text takes in a terminal.
func width(text []rune) int { return uniseg.StringWidth(string(text)) }
