package matcher

import (
	"errors"
	"fmt"
	"strings"
)

// translate rewrites a pattern so that regexp2 reads it as JavaScript does.
// Even in its ECMAScript mode regexp2 accepts .NET's groups and gives meaning to
// escapes that JavaScript takes literally.
func translate(pattern string) (string, error) {
	var out strings.Builder
	inClass := false
	named := strings.Contains(pattern, "(?<")
	for i := 0; i < len(pattern); i++ {
		c, rest := pattern[i], pattern[i+1:]
		switch {
		case c == '\\' && rest != "":
			if keepsEscape(rest, inClass, named) {
				out.WriteByte(c)
			}
			i++
			c = pattern[i]
		case inClass:
			inClass = c != ']'
			if c == '[' {
				out.WriteByte('\\')
			}
		case c == '[':
			inClass = true
		case c == '(' && strings.HasPrefix(rest, "?"):
			if err := checkGroup(rest[1:]); err != nil {
				return "", err
			}
		case (c == '^' || c == '$') && rest != "" && strings.Contains("*+?", rest[:1]):
			return "", errors.New("nothing to repeat after an anchor")
		}
		out.WriteByte(c)
	}
	return out.String(), nil
}

// keepsEscape reports whether the escape that rest continues means more in JavaScript than its own letter.
func keepsEscape(rest string, inClass, named bool) bool {
	hex := func(n int) bool { return len(rest) > n && strings.Trim(rest[1:n+1], "0123456789abcdefABCDEF") == "" }
	switch c := rest[0]; {
	case c == 'x':
		return hex(2)
	case c == 'u':
		return hex(4)
	case c == 'k':
		return named
	case c == 'B':
		return !inClass
	case 'a' <= c && c <= 'z', 'A' <= c && c <= 'Z', c == '_', c == '<', c == '\'', c >= 0x80:
		return strings.IndexByte("bcdDfnrsStvwW", c) >= 0
	}
	return true
}

// checkGroup judges what follows "(?".
func checkGroup(rest string) error {
	if rest != "" && strings.IndexByte(":=!<", rest[0]) >= 0 {
		return nil
	}
	after := strings.TrimLeft(rest, "ims-")
	switch {
	case after != rest && strings.HasPrefix(after, ":"):
		return nil // a modifier group, which current engines accept
	case after != rest && strings.HasPrefix(after, ")"):
		return fmt.Errorf("JavaScript has no inline flags such as (?%s)", rest[:len(rest)-len(after)])
	}
	return fmt.Errorf("JavaScript has no group that starts with (?%.1s", rest)
}
