package matcher

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"strings"

	"github.com/dlclark/regexp2"

	"github.com/hookproof/hookproof/internal/host"
)

// forRegexp2 returns the pattern and the options with which regexp2 does what a host does with a matcher.
func forRegexp2(dialect host.Matchers, pattern string) (string, regexp2.RegexOptions, error) {
	const alphanumeric = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	if dialect.InLists != "" && strings.Trim(pattern, alphanumeric+dialect.InLists) == "" {
		names := strings.FieldsFunc(pattern, func(r rune) bool { return r == '|' || r == ',' })
		for i, name := range names {
			names[i] = regexp2.Escape(strings.TrimSpace(name))
		}
		return "^(?:" + strings.Join(names, "|") + ")$", regexp2.None, nil
	}
	if dialect.Language == host.Rust {
		_, err := syntax.Parse(pattern, syntax.Perl) // Go's dialect is nearly Rust's: both lack look-around
		return pattern, regexp2.RE2, err
	}
	translated, err := translate(pattern)
	return translated, regexp2.ECMAScript, err
}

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
