package diag

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hookproof/hookproof/internal/text/secret"
)

// Mask replaces what looks like a secret with ***: credentials in a URL, the value of a
// variable, flag, header or key with a telling name, and tokens of well-known shapes.
// It looks through JSON escapes and nested shell quotes, and hides a value wherever the text repeats it.
func Mask(text string) string { return secret.Mask(text) }

// Secrets returns the pieces of text that Mask would hide, for a caller that quotes parts of text out of their context.
func Secrets(text string) []string {
	var pieces []string
	for _, span := range secret.Find(text) {
		pieces = append(pieces, text[span.Start:span.End])
	}
	return pieces
}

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

// Safe is Mask and then Printable: what any text from a user's file needs before it is shown.
func Safe(text string) string { return Printable(Mask(text)) }

func invisible(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp)
}
