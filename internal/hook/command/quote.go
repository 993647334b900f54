package command

import (
	"strings"

	"github.com/hookproof/hookproof/internal/text/quote"
)

const nameChars = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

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

// WithArgs returns the one line that does what an entry of Claude's shape asks for with its
// command and args. Each argument stays one word, in which only the folders' variables are expanded.
func WithArgs(os, text string, args []string) string {
	if len(args) == 0 {
		return text
	}
	if strings.HasPrefix(text, "${") && !strings.ContainsAny(text, ` "'`) {
		text = quoteArg(os, text)
		if os == Windows {
			text = "& " + text
		}
	}
	words := []string{text}
	for _, arg := range args {
		words = append(words, quoteArg(os, arg))
	}
	return strings.Join(words, " ")
}

func quoteArg(os, arg string) string {
	if quote.Sh(arg) == arg && !strings.ContainsAny(arg, "@,") {
		return arg
	}
	escaped, dollar, environment := doubleQuoted.escape(arg), `\$`, ""
	if os == Windows {
		escaped, dollar, environment = powerShellEscapes.Replace(arg), "`$", "env:"
	}
	for _, name := range RootVariables {
		escaped = strings.ReplaceAll(escaped, dollar+"{"+name+"}", "${"+name+"}")
	}
	for _, name := range []string{"CLAUDE_PROJECT_DIR", "CURSOR_PROJECT_DIR", "CLAUDE_PLUGIN_DATA"} {
		escaped = strings.ReplaceAll(escaped, dollar+"{"+name+"}", "${"+environment+name+"}")
	}
	return `"` + escaped + `"`
}
