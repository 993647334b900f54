package follow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/text/pattern"
)

// inherits reports whether a spawned program gets the stdin and the stdout of the one that starts it.
func inherits(function string, options call) (stdin, stdout bool) {
	lacks := func(name string) bool { return options.setting(name) == nothing }
	if strings.HasPrefix(function, "subprocess.") {
		return lacks("input") && lacks("stdin"),
			lacks("stdout") && lacks("capture_output") && !strings.HasSuffix(function, "output")
	}
	stdio := options.setting("stdio")
	streams := call{args: stdio.parts}
	return lacks("input") && (stdio.text == "inherit" || streams.arg(0).text == "inherit"),
		stdio.text == "inherit" || streams.arg(1).text == "inherit"
}

// setting returns a named argument, which is null if it is not given.
func (c call) setting(name string) *value { return cmp.Or(c.option(name), nothing) }

// spawn follows a function by which Node or Python starts a program. A script is read if it gets the payload.
func (e *evaluator) spawn(function string, c call) *value {
	words, options := e.spawnedWords(c), c
	if function == "child_process.fork" {
		words = []*value{textAt("node", c.at), c.arg(0)}
	}
	if last := c.arg(max(0, len(c.args)-1)); last.kind == object { // Node's way to name arguments
		options.named, options.open = *last.members, last.open
	}
	defer e.set(e.process.dir, e.process.dir.value)
	if dir := options.setting("cwd"); dir.kind != null {
		e.changeDir(dir)
	} else if options.open || slices.ContainsFunc(c.args[min(1, len(c.args)):], isUnknown) {
		e.changeDir(anything)
	}
	program, _ := words[0].constant()
	operand, isInterpreter := call{args: words}.arg(1), command.LanguageOfProgram(program) != ""
	if program == "git" {
		e.noteGit(words[1:], e.process.dir.value, c.at)
	} else if isInterpreter {
		e.noteStarted(operand, c.at)
	} else if strings.Contains(program, "/") {
		e.noteStarted(words[0], c.at)
	}
	takesStdin, takesStdout := inherits(function, options)
	takesStdin = takesStdin && !e.summary.ReadsStdin && (isInterpreter || program == "")
	isFed := isInterpreter && options.setting("input").holdsPayload()
	if _, found := e.findFile(operand); found && (takesStdin || isFed) && e.steps < maxSteps/4 {
		return e.runSpawned(function, words, options)
	}
	if takesStdin {
		e.gap(c.at, "the script that is started here was not read")
		e.passOn(e.stdin)
	} else if takesStdout {
		e.print(anything, c.at)
	}
	e.summary.Acts = true
	e.passOn(c.all()...)
	return e.callUnknown(c)
}

// runSpawned follows a script that is spawned, and returns what the function gives for it.
func (e *evaluator) runSpawned(function string, words []*value, options call) *value {
	outer, inherited := e.streams, e.process.inherited
	if input := options.setting("input"); input != nothing {
		e.stdin, e.piped = input, true
	}
	if variables := options.setting("env"); variables.kind == object {
		e.process.inherited = &scope{cells: variables.members.cells, parent: inherited}
	}
	code, printed := someStatus, nothing
	run := func() { code = e.start(words, options.at) }
	if _, takesStdout := inherits(function, options); takesStdout {
		run()
	} else {
		printed = e.captured(run)
	}
	e.streams, e.process.inherited = outer, inherited
	code = code.each(func(option *value) *value {
		if option.text == "" {
			return anything
		}
		return &value{kind: number, text: option.text, at: option.at, after: option.after}
	})
	switch function {
	case "subprocess.call":
		return code
	case "subprocess.check_output", "child_process.execFileSync", "child_process.execSync":
		return printed
	}
	result := newObject()
	result.open = true
	result.members.add("status", code)
	result.members.add("returncode", code)
	result.members.add("stdout", printed)
	return result
}

func isUnknown(v *value) bool { return v.kind == unknown }

// spawnedWords returns the program and its arguments, whether they come as a list or as a command line.
func (e *evaluator) spawnedWords(c call) []*value {
	first := c.arg(0)
	switch {
	case first.kind == list && len(first.parts) > 0:
		return first.parts
	case c.arg(1).kind == list:
		return append([]*value{first}, c.arg(1).parts...)
	case first.kind == union:
		return []*value{anything}
	}
	return wordsOfLine(e.spellings(first)[0].text, first.start(c.at))
}

var wordOfLine = pattern.Lazy(`(?:"[^"]*"|[^\s"])+`)

// wordsOfLine splits a command line at its blanks, of which double quotes keep some.
func wordsOfLine(line string, at script.Place) []*value {
	var words []*value
	for _, word := range wordOfLine().FindAllString(line, maxOptions) {
		if word = strings.ReplaceAll(word, `"`, ""); strings.Contains(word, hole) {
			words = append(words, anything)
		} else {
			words = append(words, textAt(word, at))
		}
	}
	if len(words) == 0 {
		return []*value{anything}
	}
	return words
}
