package command

import (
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
		word, fixed := literalText(arg.Parts, unquoted, rootMark)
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
