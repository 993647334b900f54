package page

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/text/secret"
)

// Safe masks a text and makes it Printable, for a format that has no writer here.
func Safe(text string) string { return Printable(secret.Mask(text)) }

// Printable makes text safe for one line of a terminal or a CI log. Control
// characters, invisible ones and invalid UTF-8 are spelt out, and the marker
// that GitHub's runner obeys anywhere in a line is broken up.
func Printable(text string) string {
	var out strings.Builder
	for i, r := range text {
		switch {
		case r == '\n':
			out.WriteString(`\n`)
		case r == '\r':
			out.WriteString(`\r`)
		case r == '\t':
			out.WriteByte(' ')
		case r == utf8.RuneError && !strings.HasPrefix(text[i:], "\uFFFD"), r < utf8.RuneSelf && invisible(r):
			fmt.Fprintf(&out, `\x%02x`, text[i])
		case invisible(r):
			fmt.Fprintf(&out, `\u%04x`, r)
		case r == '[' && (strings.HasSuffix(text[:i], "##") || strings.HasSuffix(text[:i], "##vso")):
			out.WriteString(`\[`)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

func invisible(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp)
}

// SafeLines joins lines, each of them made Safe.
func SafeLines(lines []string) string { return strings.Join(lists.Map(lines, Safe), "\n") }
