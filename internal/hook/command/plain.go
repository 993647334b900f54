package command

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookproof/hookproof/internal/host/cursor"
)

// PlainWords returns the words of a plugin's command that is one program with fixed arguments, and otherwise false.
// A word may start with the plugin's root, for which it then has the given root.
func PlainWords(text, root string) ([]string, bool) {
	text, _ = markRoot(cursor.Host, text)
	file, err := parse(text, syntax.LangBash)
	if err != nil || len(file.Stmts) != 1 {
		return nil, false
	}
	statement := file.Stmts[0]
	call, isCall := statement.Cmd.(*syntax.CallExpr)
	if !isCall || len(call.Assigns) > 0 || len(statement.Redirs) > 0 || statement.Negated || statement.Background {
		return nil, false
	}
	var words []string
	for _, arg := range call.Args {
		word, fixed := fixedText(text, arg.Parts, unquoted)
		if word == rootMark || strings.HasPrefix(word, rootMark+"/") {
			word = root + word[len(rootMark):]
		}
		if !fixed || strings.Contains(word, rootMark) {
			return nil, false
		}
		words = append(words, word)
	}
	return words, true
}

// fixedText returns the value of a word's parts, with rootMark for the plugin's root.
// It is false if the shell would expand anything else in them.
func fixedText(text string, parts []syntax.WordPart, q quoting) (string, bool) {
	var out strings.Builder
	for _, part := range parts {
		value, fixed := "", false
		switch part := part.(type) {
		case *syntax.Lit:
			value, fixed = unescape(part.Value, q), q != unquoted || !strings.ContainsAny(part.Value, "*?[{~")
		case *syntax.SglQuoted:
			value, fixed = part.Value, !part.Dollar
		case *syntax.DblQuoted:
			value, fixed = fixedText(text, part.Parts, doubleQuoted)
			fixed = fixed && !part.Dollar
		case *syntax.ParamExp:
			name := strings.TrimPrefix(frame{text: text}.source(part), "$")
			value, fixed = rootMark, slices.Contains(RootVariables[:], name)
		}
		if !fixed {
			return "", false
		}
		out.WriteString(value)
	}
	return out.String(), true
}
