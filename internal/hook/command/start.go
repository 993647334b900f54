package command

import "strings"

// Start is what a command line comes down to, behind launchers such as env, timeout and npx.
type Start struct {
	Way         Way
	Interpreter string // the name of the program that reads the script or the code, if one does
	Words       []Word // the last program and its arguments
	Operands    []Word // the script, the code or the module, and its arguments
	Dir         string // the working directory, or "" if it is not known
	// Variables holds those that a launcher sets, and nil for those that it removes.
	Variables map[string]*Word
}

// Way says what a program runs.
type Way int

// The ways.
const (
	RunsItself  Way = iota // or something that its words do not tell
	RunsNothing            // as with --version
	RunsScript
	RunsCode
	PrintsCode // runs it and prints its value, as node -p does
	RunsModule
	RunsStdin
)

// Word is a word of a command line, or what was made of one.
type Word struct {
	From int // its index in the command line
	Text string
}

// StartOf tells what a program, given with its arguments, would run in a folder.
// In the words, hole stands for what is not known. Code among them is not looked into.
func StartOf(argv []string, dir, hole string) Start {
	return *resolveWords(argv, dir, hole).start
}

func resolveWords(argv []string, dir, hole string) *resolver {
	words := make([]word, len(argv))
	for i, text := range argv {
		words[i] = word{text: text, span: Span{i, i}, dynamic: hole != "" && strings.Contains(text, hole)}
	}
	r := &resolver{Resolution: Resolution{Env: Env{OS: Linux, Dir: dir}}, start: &Start{Words: exported(words), Dir: dir}}
	r.invoke(frame{}, state{dir: word{text: dir, dynamic: dir == ""}}, words)
	return r
}

func (l launch) asStart(s state) Start {
	start := Start{
		Way: l.way, Interpreter: Run{Program: l.program.text, Interpreter: l.interpreter}.InterpreterName(),
		Words: exported(l.argv), Operands: exported(l.operands), Dir: s.workingDir(), Variables: map[string]*Word{},
	}
	if l.script != nil && l.interpreter != "" {
		start.Way, start.Operands = RunsScript, exported(append([]word{*l.script}, l.args...))
	}
	for name, v := range s.vars {
		if start.Variables[name] = nil; !v.unset {
			start.Variables[name] = &Word{v.span.Start, v.text}
		}
	}
	return start
}

func exported(words []word) []Word {
	result := make([]Word, len(words))
	for i, w := range words {
		result[i] = Word{w.span.Start, w.text}
	}
	return result
}

// InterpreterName returns the name of the program that reads the run's script, or "" if its #! line decides.
func (r Run) InterpreterName() string {
	switch name := programName(r.Program); {
	case r.Interpreter == "sh" && family(name) == "sh":
		return name
	case r.Interpreter == "sh":
		return "bash" // behind a package manager
	case LanguageOfProgram(r.Interpreter) == "":
		return ""
	}
	return r.Interpreter
}
