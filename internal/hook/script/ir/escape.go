package ir

import (
	"strconv"
	"strings"
)

// Unescape resolves the backslash escapes that JavaScript, Python and printf share, and keeps any other as it is.
func Unescape(text string) string {
	var out strings.Builder
	for text != "" {
		before, after, found := strings.Cut(text, `\`)
		out.WriteString(before)
		switch {
		case !found || after == "":
			return out.String()
		case after[0] == '\n':
			text = after[1:]
		case strings.Contains("'\"`$", after[:1]):
			out.WriteByte(after[0])
			text = after[1:]
		default:
			r, _, rest, err := strconv.UnquoteChar(text[len(before):], 0)
			if err != nil {
				r, rest = '\\', after
			}
			out.WriteRune(r)
			text = rest
		}
	}
	return out.String()
}
