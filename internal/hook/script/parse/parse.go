// Package parse translates a script into ir, with the front end of its language.
package parse

import (
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/script/ir"
	"github.com/hookproof/hookproof/internal/hook/script/javascript"
	"github.com/hookproof/hookproof/internal/hook/script/jq"
	"github.com/hookproof/hookproof/internal/hook/script/powershell"
	"github.com/hookproof/hookproof/internal/hook/script/python"
	"github.com/hookproof/hookproof/internal/hook/script/shell"
)

// Program is a script in the intermediate form. In a language without a front end, all of it is nil.
type Program struct {
	Root    *ir.Node // nil if the text was not translated
	Fault   *ir.SyntaxError
	Bashism *shell.Bashism // the first construct that dash lacks
}

// Text translates code, which must not start with a byte-order mark. command.LanguageOf tells a file's language.
func Text(language command.Language, code string) Program {
	byLibrary := language == command.Shell || language.IsJavaScript() || language == command.JQ
	if byLibrary && ir.TooDeep(code) { // our own parsers count their depth
		return Program{Fault: &ir.SyntaxError{Cause: "it is nested too deeply"}}
	}
	var p Program
	switch language {
	case command.Shell:
		p.Root, p.Bashism, p.Fault = shell.Parse(code)
	case command.JavaScript, command.TypeScript:
		p.Root, p.Fault = javascript.Parse(code, language == command.TypeScript)
	case command.Python:
		p.Root, p.Fault = python.Parse(code)
	case command.PowerShell:
		p.Root, p.Fault = powershell.Parse(code)
	case command.JQ:
		p.Root, p.Fault = jq.Parse(code)
	}
	return p
}
