package follow

import (
	"cmp"
	"math/big"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/hook/script/ir"
	"github.com/hookproof/hookproof/internal/hook/script/shell"
	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/text/pattern"
)

// process is a running program, or a subshell.
type process struct {
	script    string // the path that it was started with; empty for inline code
	isNode    bool   // Node itself runs that script, and not Bun or the like
	args      *value
	dir       *cell
	inherited *scope // the variables of the shell that started it
	console   sink   // its stdout when it started
	exits     *junction
	// status is the status of a shell's latest command, or the code with which another program will end.
	status       *cell
	stopsOnError bool // set -e
	modules      map[string]*value
	main         *value   // the module that was started
	searchPath   []string // where Python looks for modules
}

// runHook follows a hook from its start to its exits.
func (e *evaluator) runHook(commandText string, start func(script.Place) *value) {
	at := script.Place{File: &script.File{Text: commandText}}
	dir := e.pathValue(e.env.Dir, at).clone()
	dir.isStartFolder = dir.kind == text
	e.frame = frame{
		unit: &unit{language: command.Shell, locate: at.Plus}, scope: &scope{}, via: at,
		process: &process{dir: &cell{value: dir}, inherited: &scope{}},
		streams: streams{stdin: payloadText(), stdout: sink{reply: true}},
	}
	result := start(at)
	e.summary.Gaps = append(e.summary.Gaps, e.pruned...)
	if e.steps > maxSteps {
		// What is missing from half a summary proves nothing.
		*e.summary = script.Summary{
			Files: e.summary.Files, Scripts: e.summary.Scripts, Gaps: e.summary.Gaps, PassedOn: true, Escapes: true,
		}
		last := at.File
		if started := e.summary.Scripts; len(started) > 0 {
			last = started[len(started)-1]
		}
		e.unread(last.Path, at, "its code was not followed, as that takes more than %d steps", maxSteps)
		return
	}
	for _, option := range result.options() {
		exit, when := script.Exit{Place: option.start(at), Code: script.UnknownCode}, cmp.Or(option.after, &e.now)
		if code, err := strconv.Atoi(asStatus(option).text); err == nil {
			exit.Code = code
		}
		exit.May, exit.Must = e.outputsIn(when.may), e.outputsIn(when.must)
		exit.OnError, exit.Chosen = when.onError, when.chosen
		e.summary.Exits = append(e.summary.Exits, exit)
	}
}

func (e *evaluator) outputsIn(set *big.Int) []*script.Output {
	var outputs []*script.Output
	for i, output := range e.summary.Outputs {
		if set.Bit(i) == 1 {
			outputs = append(outputs, output)
		}
	}
	return outputs
}

func (e *evaluator) runCommandText(at script.Place) *value {
	return e.runProgram(e.program(command.Shell, at.File.Text), e.unit, &value{kind: list, isArguments: true})
}

// asStatus returns the exit code that a value stands for.
func asStatus(v *value) *value {
	result := &value{kind: status, at: v.at, after: v.after}
	switch code, known := v.constant(); {
	case v.kind == status:
		return v
	case v.kind == null, v.kind == boolean && code == "true":
		result.text = "0"
	case known && len(code) < 4 && code != "" && strings.Trim(code, "0123456789") == "":
		result.text = code
	}
	return result
}

// exit ends the current process with a code.
func (e *evaluator) exit(code *value, at script.Place) *value {
	if e.stdout.capture == nil {
		e.effects++
	}
	e.leave(e.process.exits, code.each(func(option *value) *value {
		result := asStatus(option).clone()
		if option.after == nil || option.at.File == nil {
			result.at = at
		}
		if option.after != nil {
			// What was printed since the code was chosen has been printed too.
			since := new(big.Int).AndNot(e.now.must, option.after.must)
			result.after = &moment{
				may: new(big.Int).Or(option.after.may, since), must: new(big.Int).Or(option.after.must, since),
				onError: option.after.onError, chosen: option.after.chosen,
			}
		}
		return result
	}))
	return nothing
}

// inProcess follows something in a process of its own, and returns the codes with which that may end.
func (e *evaluator) inProcess(child process, run func() *value) *value {
	if e.ended {
		return nothing
	}
	outer := e.frame
	child.dir, child.exits, child.status = &cell{value: outer.process.dir.value}, e.fork(), &cell{value: success}
	e.process, e.returns, e.breaks = &child, nil, nil
	e.exit(run(), e.via)
	e.frame = outer
	if len(child.exits.arrivals) == 0 { // it only ever fails
		e.rewind(child.exits)
		return someStatus
	}
	return e.meet(child.exits)
}

// runProgram follows a program that is started with some arguments.
func (e *evaluator) runProgram(p *program, u *unit, args *value) *value {
	if p.Root == nil || e.running[p.Root] {
		e.passOn(e.stdin, args)
		e.print(anything, e.via)
		return someStatus
	}
	e.running[p.Root] = true
	defer delete(e.running, p.Root)
	child := process{
		script: u.path, isNode: u.startedByNode, args: args, console: e.stdout, modules: map[string]*value{},
		inherited: &scope{parent: e.process.inherited}, searchPath: []string{filepath.Dir(u.path)},
	}
	if e.unit.language == command.Shell {
		child.inherited.parent = e.scope.over(e.process.inherited) // all variables are taken as exported
	}
	return e.inProcess(child, func() *value {
		e.unit, e.scope, e.tested, e.via = u, &scope{}, false, u.locate(0)
		switch u.language {
		case command.Shell:
			e.scope.add(shellArguments, args)
			return e.eval(p.Root)
		case command.PowerShell:
			e.callClosure(&value{code: &closure{node: p.Root, unit: u, scope: e.scope}}, powerShellArguments(args))
			return success
		default:
			e.process.main = e.declareModule()
			if result := e.evalTop(p.Root); u.printsResult {
				e.print(result, u.locate(0))
			}
			return e.process.status.value
		}
	})
}

// evalTop follows the statements of a file, which CommonJS may leave by a return.
func (e *evaluator) evalTop(root *ir.Node) *value {
	top := e.fork()
	e.returns, e.unit.top = top, top
	result := e.eval(root)
	if len(top.arrivals) > 0 {
		e.arrive(top, nothing)
		e.meet(top)
	}
	return result
}

// runScript follows a script file. Interpreter is the program that is given it, or "" if it is run directly.
func (e *evaluator) runScript(path, interpreter string, args []*value, at script.Place) *value {
	file := e.open(path, at)
	if file == nil {
		return e.runProgram(&program{}, nil, listOf(args...))
	}
	if interpreter == "" {
		interpreter = command.ShebangProgram(path, file.Text)
	}
	if !slices.Contains(e.summary.Scripts, file) {
		e.summary.Scripts = append(e.summary.Scripts, file)
	}
	lang := command.LanguageOf(path, file.Text, interpreter)
	if extension := command.Extension(path); lang == "" && (extension == ".cmd" || extension == ".bat") {
		if result := e.runBatch(file, args); result != nil {
			return result
		}
	}
	p, u := e.load(file, lang, at)
	u.startedByNode = command.LanguageOfProgram(interpreter) == command.JavaScript
	if p.Bashism != nil && (interpreter == "sh" || interpreter == "dash") {
		e.fault(script.Bashism, u.locate(p.Bashism.At), p.Bashism.What)
	}
	calls, effects := e.calls, e.effects
	result := e.runProgram(p, u, &value{kind: list, parts: args, isArguments: true})
	const ownExit = 1
	if function, only := onlyDefines(p.Root); only && function != nil && at.Inline() &&
		e.calls == calls && e.effects <= effects+ownExit && !e.summary.Acts && len(e.summary.Gaps) == 0 {
		name := nameOfFunction(function)
		e.fault(script.NeverCalled, u.locate(0).Find(name), name)
	}
	return result
}

// inline translates code that is given as a text, in which an unknown part stands as a name.
func (e *evaluator) inline(lang command.Language, code *value, at script.Place) (*program, *unit) {
	spellings := e.spellings(code)
	s := spellings[0]
	if len(spellings) > 1 && code.kind == template {
		// One text with holes stands for them all.
		s = e.spellings(&value{kind: template, parts: lists.Map(code.parts, func(part *value) *value {
			if part.kind == union {
				return anything
			}
			return part
		})})[0]
	}
	e.unfollowed(code)
	e.spend(len(s.text) / 64)
	p := e.program(lang, s.text)
	switch {
	case p.Fault != nil && p.Fault.Certain && s.complete() && len(spellings) == 1 && lang != command.Shell:
		e.fault(script.SyntaxError, s.locate(p.Fault.At, at), p.Fault.Cause)
	case p.Root == nil || strings.TrimSpace(s.text) == hole:
		e.gap(at, "the code that is given here was not understood")
		p = &program{}
	}
	return p, &unit{language: lang, locate: func(offset int) script.Place { return s.locate(offset, at) }}
}

// open returns a file, or nil if it is not read.
func (e *evaluator) open(path string, at script.Place) *script.File {
	if e.reader.presence(path) != command.Present {
		return nil
	}
	if !e.files[path] && len(e.files) == MaxFiles {
		e.unread(path, at, "%s was not read: the hook loads more than %d files", filepath.Base(path), MaxFiles)
		return nil
	}
	s := e.reader.source(path)
	if s.file != nil && !e.files[path] {
		if e.size+len(s.file.Text) > MaxHookSize {
			e.unread(path, at, "%s was not read: the hook loads more than %d KB", filepath.Base(path), MaxHookSize>>10)
			return nil
		}
		e.size += len(s.file.Text)
		e.summary.Files = append(e.summary.Files, s.file)
	}
	e.files[path] = true
	if s.skipped != "" {
		e.unread(path, at, "%s was not read: %s", filepath.Base(path), s.skipped)
	}
	return s.file
}

// leavesEarly matches a statement after which a shell reads no further, so that anything may follow it.
var leavesEarly = pattern.Lazy(`(?m)^(exit|exec)\b`)

// load translates a file.
func (e *evaluator) load(file *script.File, lang command.Language, at script.Place) (*program, *unit) {
	code := strings.TrimPrefix(file.Text, "\ufeff")
	p := e.program(lang, parsable(code))
	start := script.Place{File: file, Offset: len(file.Text) - len(code)}
	u := &unit{language: lang, path: file.Path, locate: start.Plus}
	switch name := filepath.Base(file.Path); {
	case p.Root == nil && p.Fault == nil:
		e.unread(file.Path, at, "%s was not read: hookproof does not know its language", name)
	case p.Fault == nil:
	case p.Fault.Certain && (lang != command.Shell || !leavesEarly().MatchString(code[:min(len(code), p.Fault.At)])):
		e.fault(script.SyntaxError, u.locate(p.Fault.At), p.Fault.Cause)
	default:
		e.unread(file.Path, u.locate(p.Fault.At), "%s was not understood: %s", name, p.Fault.Cause)
	}
	return p, u
}

// noteVia remembers a statement if it lies in a started script.
func (e *evaluator) noteVia(n *ir.Node) script.Place {
	at := e.place(n)
	if !e.unit.imported {
		e.via = at
	}
	return at
}

// onlyDefines reports whether a statement does no more than give names to things, and returns the last function
// among those.
func onlyDefines(n *ir.Node) (function *ir.Node, only bool) {
	switch {
	case n == nil, n.Is(ir.Text), n.Is(ir.Command) && n.Kid(0).Text == "set":
		return nil, true
	case n.Is(ir.Block), n.Is(ir.Scope), n.Is(ir.Unknown) && n.Kid(0).Is(ir.Assign):
		for _, statement := range n.Kids {
			found, only := onlyDefines(statement)
			if !only {
				return nil, false
			}
			function = cmp.Or(found, function)
		}
		return function, true
	case !n.Is(ir.Assign) && !n.Is(ir.Declare), n.Kid(1).Is(ir.Capture):
		return nil, false
	case n.Kid(1).Is(ir.Function):
		return n, true
	case n.Kid(1).Is(ir.Call): // it may be a library that is handed the hook, and runs it
		for _, arg := range n.Kid(1).Kids {
			if arg.Is(ir.Object) || arg.Is(ir.Function) {
				return nil, false
			}
		}
	case n.Kid(1).Is(ir.Declare):
		return onlyDefines(n.Kid(1))
	}
	return nil, true
}

// nameOfFunction returns the name that a definition gives.
func nameOfFunction(definition *ir.Node) string {
	if target := definition.Kid(0); target.Is(ir.Member) {
		return target.Kid(1).Text
	}
	return strings.TrimPrefix(definition.Kid(0).Text, shell.FunctionPrefix)
}
