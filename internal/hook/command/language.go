package command

import (
	"strings"

	"github.com/hookproof/hookproof/internal/text/lists"
)

// Language is what a script is written in. It is empty if that is not known.
type Language string

// The languages.
const (
	Shell      Language = "shell"
	OtherShell Language = "zsh or ksh"
	JavaScript Language = "JavaScript"
	TypeScript Language = "TypeScript"
	JSX        Language = "JSX"
	Python     Language = "Python"
	PowerShell Language = "PowerShell"
	JQ         Language = "jq"
	Ruby       Language = "Ruby"
	Perl       Language = "Perl"
	PHP        Language = "PHP"
)

// languages gives each language its extensions, and the program that usually reads it.
var languages = map[Language]struct{ extensions, program string }{
	Shell:      {".sh .bash", "bash"},
	OtherShell: {".zsh", "zsh"},
	JavaScript: {".js .mjs .cjs", "node"},
	TypeScript: {".ts .mts .cts", "bun"},
	JSX:        {".jsx .tsx", "bun"},
	Python:     {".py .pyw", "python3"},
	PowerShell: {".ps1 .psm1", "pwsh"},
	Ruby:       {".rb", "ruby"},
	Perl:       {".pl", "perl"},
	PHP:        {".php", "php"},
}

// IsJavaScript reports whether the language is JavaScript or TypeScript.
func (l Language) IsJavaScript() bool { return l == JavaScript || l == TypeScript }

// Interpreter returns the program that usually reads a script of this name, or "" if its extension does not tell.
func Interpreter(script string) string { return languages[LanguageOfName(script)].program }

// LanguageOfName returns the language that a file's extension names.
func LanguageOfName(file string) Language {
	extension := Extension(file)
	for language, usual := range languages {
		if lists.Has(usual.extensions, extension) {
			return language
		}
	}
	return ""
}

// LanguageOfProgram returns the language that an interpreter reads.
func LanguageOfProgram(program string) Language { return starterNamed(programName(program)).language }

// LanguageOf returns the language in which a script is read by an interpreter, or with "" by the system.
func LanguageOf(file, text, interpreter string) Language {
	if interpreter == "" {
		interpreter = ShebangProgram(file, text)
	}
	named, read := LanguageOfName(file), LanguageOfProgram(interpreter)
	switch {
	case interpreter == "" && named == "" && strings.HasPrefix(text, ":"):
		return Shell // a batch file that sh can run too
	case interpreter == "", read.IsJavaScript() && (named.IsJavaScript() || named == JSX):
		return named
	}
	return read
}

// shebang returns the words of a script's #! line.
func shebang(text string) []string {
	line, _, _ := strings.Cut(text, "\n")
	if words, found := strings.CutPrefix(line, "#!"); found {
		return strings.Fields(words)
	}
	return nil
}

// ShebangProgram returns the name of the program that reads a script by its #! line, or "" if it has none.
func ShebangProgram(file, text string) string {
	words := shebang(strings.TrimPrefix(text, "\ufeff"))
	if len(words) == 0 {
		return ""
	}
	start := StartOf(append(words, file), "", "")
	if start.Interpreter == "" && start.Words[0].From < len(words) {
		return programName(start.Words[0].Text)
	}
	return start.Interpreter
}
