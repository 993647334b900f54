package follow

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/text/quote"
)

// packageRunners may start an interpreter, and the command resolver knows how.
var packageRunners = []string{"npx", "bunx", "pnpm", "npm", "yarn", "poetry", "pipenv"}

// start follows a program that is started with some words, and returns its status.
func (e *evaluator) start(words *value, at script.Place) *value {
	if len(words.parts) == 0 {
		return someStatus
	}
	program, args := words.parts[0], words.parts[1:]
	written := e.spellings(program)[0].text
	name := path.Base(written)
	lang := languageOfProgram(name)
	switch {
	case name == command.LauncherName:
		return e.startThroughOurLauncher(args, at)
	case slices.Contains(launchers, name):
		return e.startThroughLauncher(args, at)
	case lang != otherLanguage:
		if result := e.startInline(lang, name, args, at); result != nil {
			return result
		}
		return e.startThrough(name, args, at)
	case slices.Contains(packageRunners, name):
		return e.startThrough(name, args, at)
	}
	if file, found := e.findFile(program); found && strings.ContainsAny(written, `/\`) {
		return e.runScript(file, "", args, at)
	}
	if file, found := e.findFile(call{args: args}.arg(0)); found && name == hole && languageOfName(file) != otherLanguage {
		return e.runScript(file, "", args[1:], at) // through an interpreter that a variable names
	}
	if result := e.utility(name, args, at); result != nil {
		return result
	}
	return e.startUnknown(args, languageOfName(written) != otherLanguage || strings.Contains(name, hole), at)
}

// startUnknown notes what a program gets that is not followed. One that is no script is taken to leave
// the hook's own stdin alone.
func (e *evaluator) startUnknown(args []*value, isScript bool, at script.Place) *value {
	e.passOn(args...)
	for _, arg := range args {
		if file := e.temporary[arg.text]; file != nil {
			e.passOn(file.value)
			e.set(file, anything)
		}
	}
	if isScript && !at.Inline() { // the check of the command says why
		e.gap(at, "the script that is started here was not read")
	}
	if e.piped || isScript && !e.summary.ReadsStdin {
		e.passOn(e.stdin)
	}
	e.print(anything, at)
	return someStatus
}

// startInline follows an interpreter that is given its code as an argument or on stdin. It returns nil for another.
func (e *evaluator) startInline(lang language, name string, args []*value, at script.Place) *value {
	codeOptions := map[language][]string{
		inShell: {"-c", "-lc", "-ec"}, inPython: {"-c"}, inPowerShell: {"-Command", "-c"},
		inJavaScript: {"-e", "--eval"}, inTypeScript: {"-e", "--eval"},
	}[lang]
	for i, arg := range args {
		word, _ := arg.constant()
		switch {
		case slices.Contains(codeOptions, word) && i+1 < len(args):
			rest := args[i+2:]
			if lang == inShell && len(rest) > 0 {
				rest = rest[1:] // the first is $0
			}
			return e.runInline(lang, args[i+1], rest, at)
		case word == "-m" && lang == inPython && i+1 < len(args):
			return e.startModule(args[i+1].text, args[i+2:], at)
		case lang.isJavaScript() && slices.Contains([]string{"-p", "-pe", "--print"}, word) && i+1 < len(args):
			if args[i+1].text == "-e" && i+2 < len(args) {
				i++
			}
			p, u := e.inline(lang, args[i+1], at)
			u.printsResult = true
			return e.runProgram(p, u, listOf(args[i+2:]...))
		case word == "--version" || word == "-V":
			return e.startUnknown(args, false, at)
		case word == "-":
			return e.runFromStdin(lang, name, args[i+1:], at)
		case !strings.HasPrefix(word, "-"):
			if lang != inPowerShell || strings.HasSuffix(word, ".ps1") {
				return nil
			}
		}
	}
	if lang == inPowerShell {
		return nil
	}
	return e.runFromStdin(lang, name, nil, at)
}

// startModule follows python -m, for a module below the working directory.
func (e *evaluator) startModule(name string, args []*value, at script.Place) *value {
	base := strings.ReplaceAll(name, ".", "/")
	if file, found := e.findFile(join(textAt(base+".py", at), textAt(base+"/__main__.py", at))); found {
		return e.runScript(file, "python", args, at)
	}
	// With a file to work on, it is a tool such as a formatter.
	return e.startUnknown(args, !slices.ContainsFunc(args, func(arg *value) bool { return arg.kind != text }), at)
}

func (e *evaluator) runFromStdin(lang language, name string, args []*value, at script.Place) *value {
	code := e.stdin
	if code.kind != text && code.kind != template {
		return e.startUnknown(args, true, at)
	}
	e.stdin = &value{kind: library, text: takenStdin, variable: name, at: at}
	result := e.runInline(lang, code, args, at)
	e.stdin = code
	return result
}

// startThrough asks the command resolver which script an interpreter or a package runner would start.
func (e *evaluator) startThrough(name string, args []*value, at script.Place) *value {
	line := name
	for i, arg := range args {
		word, known := arg.constant()
		if file, found := e.findFile(arg); !known && found {
			word = file
		} else if !known {
			word = hole + strconv.Itoa(i)
		}
		line += " " + quote.Sh(word)
	}
	dir, _ := e.process.dir.value.constant()
	e.spend(20 + len(line)/64)
	for _, run := range command.Resolve(line, command.Env{OS: command.Linux, Dir: dir}).Runs {
		file, found := e.findFile(textAt(run.Script, at))
		if found && !run.Helper && len(run.Args) <= len(args) {
			return e.runScript(file, interpreterOf(run), args[len(args)-len(run.Args):], at)
		}
	}
	return e.startUnknown(args, !slices.Contains(packageRunners, name) && name != "uv", at)
}

// spawn follows a program that Node or Python starts. Only one that gets the payload is of interest.
func (e *evaluator) spawn(c call) *value {
	inherits := false
	for _, arg := range c.all() {
		if arg.kind == object {
			stdio := arg.members.find("stdio")
			inherits = inherits || stdio != nil && e.spellings(e.member(stdio.value, numberOf(0), c.at))[0].text == "inherit" ||
				stdio != nil && stdio.value.text == "inherit"
		}
	}
	if (inherits || e.unit.language == inPython) && !e.summary.ReadsStdin && e.startsScript(c) {
		e.gap(c.at, "the script that is started here was not read")
		e.passOn(e.stdin)
	}
	e.passOn(c.all()...)
	return e.callUnknown(c)
}

// startsScript reports whether a started program may be an interpreter.
func (e *evaluator) startsScript(c call) bool {
	program := c.arg(0)
	if program.kind == list && len(program.parts) > 0 {
		program = program.parts[0]
	}
	name, known := program.constant()
	name, _, _ = strings.Cut(name, " ")
	return !known || languageOfProgram(name) != otherLanguage
}
