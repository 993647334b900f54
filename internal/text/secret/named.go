package secret

import (
	"regexp"
	"strings"

	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/text/pattern"
)

// The value is the last group that takes part in a match. A closing quote may be missing.
const (
	doubleQuoted = `"([^"\s,}\]](?:` + "`" + `"|[^"\\\n]|\\.)*)`
	singleQuoted = `'([^'\s](?:[^'\n]|'')*)`
	bare         = `((?:[^\s"'\\&;|` + "`" + `]|\\[^\s"'nrt])+)`
	anyValue     = `(?:` + doubleQuoted + `|` + singleQuoted + `|` + bare + `)`
)

// What may follow a name.
var (
	assigned      = pattern.Lazy(`^=` + anyValue)
	defaulted     = pattern.Lazy(`^(?::?[-=])([^}]+)`)
	flagValue     = pattern.Lazy(`^(?:[ \t]+|,[ \t]*|[ \t]*\r?\n[ \t]*-[ \t]+)` + anyValue)
	nextInList    = pattern.Lazy(`^["'](?:\s*,\s*|[ \t]*\r?\n[ \t]*-[ \t]+)` + anyValue)
	quotedSetting = pattern.Lazy(`^["']?\]?[ \t]*(?::|[ \t]=)[ \t]*(?:` + doubleQuoted + `|` + singleQuoted + `)`)
	bareSetting   = pattern.Lazy(`^["']?(?::|[ \t]+=)[ \t]*(?i:(?:bearer|basic|token|bot)[ \t]+)?([^\s"'\\,;]+)`)
)

// namedValues returns the values that follow a secret name in text as it
// stands. It covers what is neither JSON nor a shell's word: prose, comments,
// queries, YAML, and the code of other languages.
func namedValues(text string) []match {
	var matches []match
	for start := 0; start < len(text); {
		end := start + nameLength(text[start:])
		if end == start {
			start++
			continue
		}
		if name := text[start:end]; isSecretName(name) {
			for _, span := range assignedLiterals(text[:start], name, text[end:]) {
				matches = append(matches, match{start, Span{end + span.Start, end + span.End}})
			}
			if span, ok := valueAfter(text[:start], name, text[end:]); ok {
				span = Span{end + span.Start, end + span.End}
				span.Start += schemeLength(text[span.Start:span.End])
				if !harmlessAfter(text[:span.Start], text[span.Start:span.End]) {
					matches = append(matches, match{start, span})
				}
				if !isCommand(text[span.Start:span.End]) { // a command may hold secrets of its own
					end = span.End
				}
			}
		}
		start = end
	}
	return matches
}

// valueAfter returns where in rest the value of a name is.
func valueAfter(before, name, rest string) (Span, bool) {
	switch {
	case strings.HasSuffix(before, "${"):
		return lastGroup(defaulted(), rest)
	case strings.HasPrefix(rest, "=") && isCode(rest[1:]):
		return Span{}, false
	case strings.HasPrefix(rest, "="):
		return lastGroup(assigned(), rest)
	case isFlag(name) && (strings.HasSuffix(before, `"`) || strings.HasSuffix(before, "'")):
		return lastGroup(nextInList(), rest)
	case isFlag(name):
		return lastGroup(flagValue(), rest)
	}
	if span, ok := lastGroup(quotedSetting(), rest); ok {
		return span, true
	}
	span, ok := lastGroup(bareSetting(), rest)
	return span, ok && isSetting(before, name, rest[span.Start:span.End], rest[span.End:])
}

// isSetting tells "api_key: abc" from the same shape in a sentence or in code.
func isSetting(before, name, value, after string) bool {
	name = strings.ToLower(name)
	before, after = strings.TrimRight(before, " \t-#"), strings.TrimLeft(after, " \t\r")
	switch {
	case name == "authorization" || strings.HasPrefix(name, "x-"):
		return true
	case strings.ContainsAny(value, "([{") || value == "|" || value == ">" || strings.HasPrefix(after, "="):
		return false
	case lists.Has("b r u f br rb", value):
		return false // the prefix of a string
	case len(value) >= shortest && strings.ContainsAny(value, "0123456789"):
		return true
	}
	return (before == "" || strings.HasSuffix(before, "\n")) && (after == "" || after[0] == '\n' || after[0] == '#')
}

func lastGroup(pattern *regexp.Regexp, text string) (Span, bool) {
	groups := pattern.FindStringSubmatchIndex(text)
	if groups == nil {
		return Span{}, false
	}
	return lastOf(groups), true
}

func lastOf(groups []int) Span {
	last := len(groups) - 2
	for groups[last] < 0 {
		last -= 2
	}
	return Span{groups[last], groups[last+1]}
}
