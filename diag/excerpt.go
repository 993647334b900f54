package diag

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/fatih/color"

	"github.com/hookproof/hookproof/internal/text/secret"
)

// A long line, such as that of a minified file, is cut around the caret: to the terminal, or to the widest excerpt.
const widestExcerpt, narrowestExcerpt = 140, 20

// excerptMargin is the room for the line's number and for the marks of a cut.
const excerptMargin = len("1234567 | ") + 1

func (p *printer) excerpt(f Finding) {
	excerptWidth := widestExcerpt
	if p.Width > 0 {
		excerptWidth = max(narrowestExcerpt, min(widestExcerpt, p.Width-excerptMargin))
	}
	excerptBefore := excerptWidth * 3 / 7
	text, offset := f.Excerpt.maskedLine()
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
	p.line(fmt.Sprintf("%7d | %s%s", f.Line, string(before), string(after)))
	p.line(fmt.Sprintf("%7s | %s%s", "", strings.Repeat(" ", width(before)), p.paint(color.Bold, "^")))
}

// maskedLine returns the caret's line without secrets, and where in it the caret has moved to.
func (e Excerpt) maskedLine() (line string, caret int) {
	spans := secret.Find(e.Text)
	caret = e.Caret
	for _, span := range spans {
		switch {
		case span.End <= e.Caret:
			caret += len(secret.Masked) - (span.End - span.Start)
		case span.Start < e.Caret:
			caret -= e.Caret - span.Start
		}
	}
	text := secret.Hide(e.Text, spans)
	start := strings.LastIndexByte(text[:caret], '\n') + 1
	return text[start:], caret - start
}

// width counts terminal cells: two for East Asian characters and emoji, none for combining marks.
func width(text []rune) int {
	cells := 0
	for _, r := range text {
		switch {
		case unicode.Is(unicode.Mn, r):
		case unicode.In(r, unicode.Han, unicode.Hangul, unicode.Hiragana, unicode.Katakana),
			r >= 0x1F300 && r <= 0x1FAFF:
			cells += 2
		default:
			cells++
		}
	}
	return cells
}
