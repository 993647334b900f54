package secret

import (
	"strings"

	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/text/pattern"
)

// variable is the use of a variable or a placeholder. Without braces, a mix of
// cases is more likely a password that starts with a dollar.
const variable = `(?:\$(?:env:\w+|[A-Z_][A-Z0-9_]*|[a-z_]+|[0-9@])|%\w+%|\$?\{\{[^{}]*\}\}|<[\w -]+>` +
	`|\$\{(?:(?:env|input):[\w.-]+|\w+(?::?-(?:\$\w+|\$\{\w+\})?|:?\?[^}]*)?)\})`

var (
	reference = pattern.Lazy(
		`^(?:` + variable + `[: ]?)+$|^(?:\$\(|\$?\{\{|` + "`" + `)|^(?:process\.env|os\.environ)\b`)
	// A secret in base64 may start with a slash too, but hardly with a folder in lower case.
	filePath = pattern.Lazy(`^(?:(?:\.\.?|~|` + variable + `|\\?/(?:[a-z]{3,}|Users|Library|Volumes))[\\/]|[A-Z]:)` +
		`[\w\\/. @-]*$|^[\w\\/.-]+\.(?:pem|key|pub|crt|p12|json|txt|env|ya?ml|sh|[mc]?js|py)$`)
	withDefault = pattern.Lazy(`^\$\{\w+:?[-=](.*)\}$`)
	flagName    = pattern.Lazy(`^(?:-[a-zA-Z]|--[a-z-]*(?:=.*)?)$`)
)

// harmless reports whether a value in a secret's place is plainly none: a
// reference to one, a path, a command, a switch, the next flag, or what masking left.
func harmless(value string) bool {
	if groups := withDefault().FindStringSubmatch(value); groups != nil {
		value = groups[1]
	}
	return strings.Trim(value, "\"'\\* \t\r\n") == "" ||
		lists.Has("true false null none yes no on off 0 1 basic bearer", strings.ToLower(value)) ||
		reference().MatchString(value) || isPath(value) || flagName().MatchString(value) || isCommand(value)
}

// harmlessAfter is harmless for a value that follows a text. In single quotes, $NAME refers to nothing.
func harmlessAfter(before, value string) bool {
	literal := strings.HasSuffix(before, "'") && strings.ContainsAny(value[:min(1, len(value))], "$`") &&
		!strings.HasPrefix(value, "${")
	return !literal && harmless(value)
}

func isPath(value string) bool { return filePath().MatchString(value) }

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// schemeLength returns the length of the "Bearer " that a header's value starts with.
func schemeLength(value string) int {
	scheme, rest, found := strings.Cut(value, " ")
	if found && lists.Has("bearer basic token bot", strings.ToLower(scheme)) {
		return len(value) - len(strings.TrimLeft(rest, " "))
	}
	return 0
}
