package command

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/text/pattern"
)

const (
	// bashWords are builtins and their arguments. What eval is given is usually written for bash.
	bashWords = "source pipefail == declare typeset shopt disown pushd popd mapfile readarray eval ERR"
	// bashVariables are set by bash itself, as are those that start with BASH.
	bashVariables = "RANDOM SRANDOM UID EUID GROUPS HOSTNAME HOSTTYPE MACHTYPE OSTYPE SECONDS EPOCHSECONDS " +
		"EPOCHREALTIME PIPESTATUS FUNCNAME REPLY"
)

// bashExpansion matches unquoted text: braces, ~+ and ~-, a tilde in an argument such as a=~/b, and [^a].
var bashExpansion = pattern.Lazy(`\{.*(,|\.\.).*\}|^~[+-]|^\w+=(.*:)?~|\[\^`)

// needsBash reports whether text uses what a plain sh lacks or reads otherwise.
func needsBash(text string, file *syntax.File) bool {
	if _, err := parse(text, syntax.LangPOSIX); err != nil {
		return true
	}
	for node := range syntax.Preorder(file) {
		if isBash(frame{text: text}, node) {
			return true
		}
	}
	return false
}

func isBash(f frame, node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.TestClause, *syntax.ArithmCmd, *syntax.LetClause, *syntax.TimeClause:
		return true
	case *syntax.SglQuoted:
		return node.Dollar
	case *syntax.DblQuoted:
		return node.Dollar
	case *syntax.Assign:
		return node.Append
	case *syntax.Lit:
		return lists.Has(bashWords, node.Value) || lists.Has(bashVariables, node.Value) ||
			strings.HasPrefix(node.Value, "BASH")
	case *syntax.ArithmExp:
		return node.Bracket || slices.ContainsFunc([]string{"**", "++", "--", "#", ","}, func(operator string) bool {
			return strings.Contains(f.source(node), operator)
		})
	case *syntax.CmdSubst:
		return len(node.Stmts) == 1 && node.Stmts[0].Cmd == nil // $(<file)
	case *syntax.Redirect:
		toFile := node.Op == syntax.DplOut && strings.Trim(f.source(node.Word), "0123456789-") != ""
		return toFile || node.Op == syntax.RdrAll || node.Op == syntax.AppAll || expandsInBash(node.Word)
	case *syntax.WordIter:
		return slices.ContainsFunc(node.Items, expandsInBash)
	case *syntax.CallExpr:
		return slices.ContainsFunc(node.Args, expandsInBash) || callsBashBuiltin(f, node)
	}
	return false
}

func expandsInBash(w *syntax.Word) bool {
	var unquotedText strings.Builder
	for _, part := range w.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			unquotedText.WriteString(lit.Value)
		} else {
			unquotedText.WriteByte('"')
		}
	}
	return bashExpansion().MatchString(unquotedText.String())
}

// callsBashBuiltin reports whether a builtin that sh has too is used in a way that only bash knows.
func callsBashBuiltin(f frame, call *syntax.CallExpr) bool {
	if len(call.Args) < 2 {
		return false
	}
	option := call.Args[1].Lit()
	switch call.Args[0].Lit() {
	case "echo": // dash's expands the escapes that bash's prints as they are
		return lists.Has("-e -E -ne -en", option) || slices.ContainsFunc([]string{`\n`, `\t`, `\r`, `\\`, `\0`},
			func(escape string) bool { return strings.Contains(f.source(call), escape) })
	case "printf":
		return option == "-v" || strings.Contains(f.source(call.Args[1]), "%q")
	case "read", "type", "exec":
		return isBashOption(call.Args[1]) ||
			option == "-r" && slices.ContainsFunc(call.Args[2:], isBashOption)
	}
	return false
}

func isBashOption(w *syntax.Word) bool { return strings.HasPrefix(w.Lit(), "-") && w.Lit() != "-r" }
