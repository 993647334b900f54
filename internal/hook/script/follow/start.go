package follow

import (
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/text/pattern"
)

// start follows a program that is started with some words, its own name first, and returns its status.
func (e *evaluator) start(words []*value, at script.Place) *value {
	if command.StartsOthers(e.spellings(words[0])[0].text) {
		return e.startThrough(words, at)
	}
	return e.startProgram(words[0], words[1:], at)
}

// startProgram follows a program that is itself what runs.
func (e *evaluator) startProgram(program *value, args []*value, at script.Place) *value {
	written := e.spellings(program)[0].text
	name := path.Base(written)
	if file, found := e.findFile(program); found && strings.ContainsAny(written, `/\`) {
		return e.runScript(file, "", args, at)
	}
	if file, found := e.findFile(call{args: args}.arg(0)); found && name == hole && command.LanguageOfName(file) != "" {
		return e.runScript(file, "", args[1:], at) // through an interpreter that a variable names
	}
	if result := e.utility(name, args, at); result != nil {
		return result
	}
	if strings.Contains(written, "/") {
		e.noteStarted(program, at)
	}
	return e.startUnknown(args, command.LanguageOfName(written) != "" || strings.Contains(name, hole), at)
}

// startThrough asks the command resolver what an interpreter or a launcher would run, and follows that.
func (e *evaluator) startThrough(words []*value, at script.Place) *value {
	texts := make([]string, len(words))
	for i, word := range words {
		spellings := e.spellings(word)
		if file, found := e.findFile(word); found && word.kind != text && i > 0 {
			texts[i] = file
		} else if texts[i] = spellings[0].text; len(spellings) > 1 && i > 0 {
			texts[i] += hole
		}
	}
	valueOf := func(word command.Word) *value {
		switch {
		case word.Text == texts[word.From]:
			return words[word.From]
		case strings.Contains(word.Text, hole):
			return e.unfollowed(words[word.From])
		}
		return textAt(word.Text, words[word.From].start(at))
	}
	dir, _ := e.process.dir.value.constant()
	start := command.StartOf(texts, dir, hole)
	if start.Dir == dir && len(start.Variables) == 0 {
		return e.runStart(start, valueOf, at)
	}
	return e.inProcess(*e.process, func() *value {
		if start.Dir != dir {
			e.set(e.process.dir, e.pathValue(start.Dir, at))
		}
		e.scope = &scope{parent: e.scope}
		for name, content := range start.Variables {
			if e.scope.add(name, nothing); content != nil {
				e.scope.add(name, valueOf(*content))
			}
		}
		return e.runStart(start, valueOf, at)
	})
}

func (e *evaluator) runStart(start command.Start, valueOf func(command.Word) *value, at script.Place) *value {
	words, operands := lists.Map(start.Words, valueOf), lists.Map(start.Operands, valueOf)
	lang := command.LanguageOfProgram(start.Interpreter)
	switch {
	case start.Way == command.RunsScript:
		if file, found := e.findFile(operands[0]); found {
			return e.runScript(file, start.Interpreter, operands[1:], at)
		}
		e.noteStarted(operands[0], at)
	case lang == "":
		return e.startProgram(words[0], words[1:], at)
	case start.Way == command.RunsCode, start.Way == command.PrintsCode:
		p, u := e.inline(lang, operands[0], at)
		u.printsResult = start.Way == command.PrintsCode
		return e.runProgram(p, u, listOf(operands[1:]...))
	case start.Way == command.RunsModule:
		return e.startModule(operands[0].text, operands[1:], at)
	case start.Way == command.RunsStdin && (e.stdin.kind == text || e.stdin.kind == template):
		code := e.stdin
		e.stdin = &value{kind: library, text: takenStdin, variable: path.Base(start.Words[0].Text), at: at}
		p, u := e.inline(lang, code, at)
		result := e.runProgram(p, u, listOf(operands...))
		e.stdin = code
		return result
	}
	return e.startUnknown(words[1:], start.Way != command.RunsNothing, at)
}

// noteStarted records that a script which the hook starts, without having looked for it, is not there.
// The check of the command says so for what that starts itself.
func (e *evaluator) noteStarted(name *value, at script.Place) {
	spellings := e.spellings(name)
	path := e.absolute(spellings[0])
	// A plugin or a user's hook may count on a script in the projects that it is meant for.
	mayBeProjects := (e.env.PluginRoot != "" || e.env.Dir != e.env.ProjectRoot) &&
		(e.summary.KnowsProject || spellings[0].text != path && !strings.HasPrefix(spellings[0].text, "/"))
	if len(spellings) == 1 && !at.Inline() && !mayBeProjects && command.LanguageOfName(path) != "" && e.isGone(path) {
		e.fault(script.StartedMissing, at, path)
	}
}

// startUnknown notes what a program gets that is not followed. One that is no script is taken to leave
// the hook's own stdin alone.
func (e *evaluator) startUnknown(args []*value, isScript bool, at script.Place) *value {
	e.passOn(args...)
	e.summary.Acts = true
	for _, arg := range args {
		if file := e.temporary[arg.text]; file != nil {
			e.passOn(file.value)
			e.set(file, anything)
		}
		if arg.text == "@-" { // by which curl sends its stdin
			e.passOn(e.readStdin())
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

// startModule follows python -m, for a module below the working directory.
func (e *evaluator) startModule(name string, args []*value, at script.Place) *value {
	base := strings.ReplaceAll(name, ".", "/")
	if file, found := e.findFile(join(textAt(base+".py", at), textAt(base+"/__main__.py", at))); found {
		return e.runScript(file, "python", args, at)
	}
	// With a file to work on, it is a tool such as a formatter.
	return e.startUnknown(args, !slices.ContainsFunc(args, func(arg *value) bool { return arg.kind != text }), at)
}

var (
	batchSet      = pattern.Lazy(`(?i)^set\s+"?(\w+)=(.*?)"?$`)
	batchVariable = pattern.Lazy(`(?i)%~dp0|%~?[1-9*]|%\w+%`)
	batchComment  = pattern.Lazy(`(?i)^(rem\b|::|echo\b|if\s+(not\s+)?exist\b)`)
)

// runBatch follows a batch file as the launcher that it nearly always is: to the first script that it starts.
// It returns nil if there is none.
func (e *evaluator) runBatch(file *script.File, args []*value) *value {
	variables := map[string]string{"%~dp0": filepath.Dir(file.Path) + "/", "%*": ""}
	for i, arg := range args {
		word, position := e.spellings(arg)[0].text, strconv.Itoa(i+1)
		variables["%"+position], variables["%~"+position] = word, word
		variables["%*"] += ` "` + word + `"`
	}
	at := script.Place{File: file}
	for written := range strings.Lines(file.Text) {
		line := batchVariable().ReplaceAllStringFunc(strings.Trim(written, "@ \t\r\n"), func(name string) string {
			if content, set := variables[strings.ToLower(name)]; set {
				return content
			}
			return hole
		})
		if set := batchSet().FindStringSubmatch(line); set != nil {
			variables["%"+strings.ToLower(set[1])+"%"] = set[2]
		} else if !batchComment().MatchString(line) && !strings.ContainsAny(line, "|<") {
			words := wordsOfLine(strings.ReplaceAll(line, `\`, "/"), at)
			for i, word := range words {
				path, found := e.findFile(word)
				if interpreter := command.Interpreter(path); found && i > 0 && interpreter != "" {
					e.leaveOut(at, "of this batch file, only the script that it starts was read")
					return e.runScript(path, interpreter, words[i+1:], at)
				}
			}
		}
		at.Offset += len(written)
	}
	return nil
}
