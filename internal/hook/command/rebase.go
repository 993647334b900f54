package command

import (
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/text/quote"
)

func apply(text string, splices []jsondoc.Edit) string {
	return string(jsondoc.Apply([]byte(text), splices...))
}

// RebaseSh rewrites a plugin's command for a place where Cursor substitutes
// nothing, and RootVariables are exported instead. Whatever the root holds, it
// stays one word. A root that is given and needs no quotes is written out.
//
// It also returns the shell that the result needs: sh, or else bash.
func RebaseSh(text, root string) (rebased, shell string, err error) {
	text = markRoot(cursor.Host, text)
	file, err := parse(text, syntax.LangBash)
	if err != nil {
		return "", "", fmt.Errorf("it is not valid shell syntax: %w", err)
	}
	shell = "sh"
	if needsBash(text, file) {
		shell = "bash"
	}
	if root != "" && quote.Sh(root) == root {
		return strings.ReplaceAll(text, rootMark, root), shell, nil
	}
	splices := quoteRootVariables(text, file)
	for _, use := range rootUses(text, file, 0) {
		end := use.offset + len(rootMark)
		splices = append(splices, jsondoc.Edit{Start: use.offset, End: end, Text: use.reference(text[end:])})
	}
	return apply(text, splices), shell, nil
}

// reference returns what makes the innermost shell expand the root's variable, unsplit.
func (u rootUse) reference(following string) string {
	text := "$" + RootVariables[0]
	switch u.quotes[len(u.quotes)-1] {
	case unquoted:
		text = `"` + text + `"`
	case singleQuoted:
		text = `'"` + text + `"'`
	case doubleQuoted:
		if following != "" && strings.IndexByte(nameChars, following[0]) >= 0 {
			text += `""`
		}
	}
	for _, q := range slices.Backward(u.quotes[:len(u.quotes)-1]) {
		text = q.escape(text)
	}
	return text
}

// quoteRootVariables puts quotes around each bare use of a variable that holds a
// path in the plugin: the root's own, and those that the command sets from it.
func quoteRootVariables(text string, file *syntax.File) []jsondoc.Edit {
	var splices []jsondoc.Edit
	names := RootVariables[:]
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.Assign:
			if node.Name == nil || node.Value == nil {
				continue
			}
			value := strings.TrimLeft(frame{text: text}.source(node.Value), `"${`)
			// A value with a space or a pattern is meant to become several words.
			_, below, _ := strings.Cut(value, "/")
			several := strings.Contains(value, " ") || strings.ContainsAny(below, "*?[")
			if !several && (strings.HasPrefix(value, rootMark) ||
				slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(value, name) })) {
				names = append(names, node.Name.Value)
			}
		case *syntax.CallExpr:
			for _, arg := range node.Args {
				for _, part := range arg.Parts {
					param, ok := part.(*syntax.ParamExp)
					if ok && param.Param != nil && slices.Contains(names, param.Param.Value) &&
						!strings.ContainsAny(frame{text: text}.source(param), `'\`+rootMark) {
						start, end := int(param.Pos().Offset()), int(param.End().Offset())
						splices = append(splices, jsondoc.Edit{Start: start, End: start, Text: `"`},
							jsondoc.Edit{Start: end, End: end, Text: `"`})
					}
				}
			}
		}
	}
	return splices
}

// RebasePowerShell rewrites a plugin's command as RebaseSh does, for Windows and
// with the root written out. Leading NAME=value words, which PowerShell lacks,
// are returned as statements to run first.
func RebasePowerShell(text, root string) (setup []string, rebased string, err error) {
	text = markRoot(cursor.Host, text)
	tokens := lexPowerShell(text, 0, len(text))
	if len(tokens) > 2 && tokens[0].in(text) == "env" {
		if _, _, ok := (word{text: tokens[1].in(text)}).assignment(); ok {
			tokens = tokens[1:]
		}
	}
	for len(tokens) > 1 {
		name, _, ok := word{text: tokens[0].in(text)}.assignment()
		if !ok {
			break
		}
		parts := tokens[0].parts
		parts[0].text = parts[0].text[len(name)+1:]
		setup, tokens = append(setup, "$env:"+name+" = "+powerShellString(parts, root)), tokens[1:]
	}
	if len(tokens) == 0 || tokens[len(tokens)-1].kind == tokenBroken {
		return nil, "", fmt.Errorf("it is not valid PowerShell: %s", notClosed)
	}
	if construct := shSyntax(text, tokens); construct != "" {
		return nil, "", fmt.Errorf("it is written for sh (%s), and Windows runs hooks in PowerShell", construct)
	}
	end := tokens[len(tokens)-1].end // a comment would swallow what is put after it
	return setup, apply(text[:end], rebaseTokens(text, tokens, root, 0))[tokens[0].start:], nil
}

func rebaseTokens(text string, tokens []token, root string, depth int) []jsondoc.Edit {
	var splices []jsondoc.Edit
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		if (t.kind == tokenBlock || t.kind == tokenGroup) && depth < maxDepth {
			splices = append(splices, rebaseTokens(text, lexPowerShell(text, t.start+1, t.end-1), root, depth+1)...)
		}
		if t.kind != tokenWord {
			continue
		}
		isCode := i >= 2 && tokens[i-1].in(text) == "-c" && family(programName(tokens[0].in(text))) == "sh"
		for ; i+1 < len(tokens) && tokens[i+1].kind == tokenWord && tokens[i+1].start == t.end; i++ {
			t.parts, t.end = append(t.parts, tokens[i+1].parts...), tokens[i+1].end
		}
		if isCode && len(t.parts) == 1 && !t.parts[0].variable && !t.parts[0].code {
			if code, _, err := RebaseSh(t.parts[0].text, ""); err == nil {
				splices = append(splices, jsondoc.Edit{Start: t.start, End: t.end, Text: quote.PowerShell(code)})
				continue
			}
		}
		needsRewrite := func(p tokenPart) bool { return strings.Contains(p.text, rootMark) || p.isCursorVariable() }
		if slices.ContainsFunc(t.parts, needsRewrite) {
			splices = append(splices, jsondoc.Edit{Start: t.start, End: t.end, Text: powerShellString(t.parts, root)})
		}
	}
	return splices
}

// isCursorVariable reports whether a part is one of Cursor's variables, written as in sh.
func (p tokenPart) isCursorVariable() bool {
	return p.variable && (strings.HasPrefix(p.text, "CURSOR_") || strings.HasPrefix(p.text, "CLAUDE_"))
}

// powerShellEscapes keeps PowerShell from expanding a text between double quotes.
var powerShellEscapes = strings.NewReplacer("`", "``", "$", "`$", `"`, "`\"", "“", "`“", "”", "`”", "„", "`„")

// powerShellString writes the parts of a word as one string.
func powerShellString(parts []tokenPart, root string) string {
	var plain, expanding strings.Builder
	static := true
	for _, part := range parts {
		switch {
		case part.code:
			expanding.WriteString("$(" + strings.ReplaceAll(part.text, rootMark, "${env:"+RootVariables[0]+"}") + ")")
		case part.isCursorVariable():
			expanding.WriteString("${env:" + part.text + "}")
		case part.variable:
			expanding.WriteString("${" + part.text + "}")
		default:
			text := strings.ReplaceAll(part.text, rootMark, root)
			plain.WriteString(text)
			expanding.WriteString(powerShellEscapes.Replace(text))
			continue
		}
		static = false
	}
	if static {
		return quote.PowerShell(plain.String())
	}
	return `"` + expanding.String() + `"`
}

// PlainWords returns the words of a plugin's command that is one program with fixed arguments, and otherwise false.
// A word may start with the plugin's root, for which it then has the given root.
func PlainWords(text, root string) ([]string, bool) {
	text = markRoot(cursor.Host, text)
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
