package command

import (
	"strings"

	"github.com/hookproof/hookproof/internal/text/quote"
)

const nameChars = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

func isName(s string) bool {
	return s != "" && strings.Trim(s, nameChars) == "" && (s[0] < '0' || s[0] > '9')
}

// quoting is the kind of quotes that surround a place in sh text.
type quoting int

const (
	unquoted quoting = iota
	doubleQuoted
	singleQuoted
)

// escape returns what to write at such a place for sh to read s.
func (q quoting) escape(s string) string {
	switch q {
	case singleQuoted:
		return quote.InSingleQuotes(s)
	case doubleQuoted:
		return strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`").Replace(s)
	default:
		return quote.Sh(s)
	}
}
