package follow

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/hook/script/ir"
	"github.com/hookproof/hookproof/internal/hook/script/shell"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// evalShell evaluates the nodes that only the shells have.
func (e *evaluator) evalShell(n *ir.Node) *value {
	switch n.Kind {
	case ir.Command:
		before := len(e.summary.Inputs)
		words := e.evalList(n.Kids)
		for _, input := range e.summary.Inputs[before:] {
			input.Operand = words.parts != nil && !words.isArguments && e.scope.find(shell.FunctionPrefix+words.parts[0].text) == nil
		}
		return e.runCommand(words, e.noteVia(n))
	case ir.Status:
		code := e.process.status.value
		if len(n.Kids) > 0 {
			code = e.eval(n.Kid(0))
		}
		return code.each(func(option *value) *value {
			result := asStatus(option).clone()
			result.at = option.start(e.place(n))
			return result
		})
	case ir.Pipe:
		return e.evalPipe(n.Kids)
	case ir.Capture:
		return e.captured(func() { e.set(e.process.status, e.subshell(n.Kid(0))) }).trimmed()
	case ir.Subshell:
		return e.subshell(n.Kid(0))
	case ir.Redirect:
		return e.evalRedirect(n)
	case ir.Emit:
		return e.emit(n)
	case ir.Collect:
		return e.collect(n)
	default:
		return anything
	}
}

func (e *evaluator) subshell(body *ir.Node) *value {
	return e.inProcess(*e.process, func() *value { return e.eval(body) })
}

func (e *evaluator) evalPipe(stages []*ir.Node) *value {
	outer := e.streams
	last := len(stages) - 1
	for _, stage := range stages[:last] {
		e.stdin = e.captured(func() { e.subshell(stage) })
		e.piped = true
	}
	result := e.subshell(stages[last])
	e.streams = outer
	return result
}

func (e *evaluator) evalRedirect(n *ir.Node) *value {
	outer, operand := e.streams, e.eval(n.Kid(1))
	switch n.Text {
	case ir.FromText:
		e.stdin, e.piped = operand, true
	case ir.FromOther:
		e.unfollowed(operand)
		e.stdin, e.piped = e.fileContent(operand), true
	case ir.ToStderr:
		e.stdout = toStderr
	default:
		e.stdout = sink{discard: operand.text == "/dev/null", capture: e.temporary[operand.text]}
	}
	if n.Kid(0) == nil { // exec, after which the redirection stays
		return success
	}
	result := e.eval(n.Kid(0))
	e.streams = outer
	return result
}

// afterCommand keeps a statement's status for $?, and under set -e ends the shell on the ways where it has failed.
func (e *evaluator) afterCommand(statement *ir.Node, result *value) *value {
	if e.ended {
		return result
	}
	if statement.Is(ir.Unknown) && statement.Kid(0).Is(ir.Assign) && statement.Kid(0).Kid(1).Is(ir.Capture) {
		result = e.process.status.value // that of the substitution
	}
	simple := statement.Is(ir.Command) || statement.Is(ir.Pipe) || statement.Is(ir.Redirect)
	if simple && e.process.stopsOnError && !e.tested {
		failed := result.only(func(option *value) bool { return option.kind == status && option.truth() == no })
		if failed != nil {
			result = e.either(statement, result,
				func() *value { return result.where(yes) },
				func() *value { return e.exit(failed, e.via) })
		}
	}
	e.set(e.process.status, result)
	return result
}

// runCommand follows a shell's command: a function, a builtin or a program.
func (e *evaluator) runCommand(words *value, at script.Place) *value {
	if len(words.parts) == 0 {
		return success
	}
	words = splitCommand(words)
	name, _ := words.parts[0].constant()
	args := words.clone()
	args.parts = args.parts[1:]
	if defined := e.scope.find(shell.FunctionPrefix + name); defined != nil {
		return e.forEach(defined.value, func(target *value) *value {
			return e.callClosure(target, call{at: at, args: []*value{args}})
		})
	}
	if result := e.builtin(name, args, at); result != nil {
		return result
	}
	return e.start(words.parts, at)
}

// splitCommand splits a first word that a variable gave, as in $PYTHON script.py. Of several programs
// that it may be, it takes the first that is known.
func splitCommand(words *value) *value {
	for _, option := range words.parts[0].options() {
		fields := strings.Fields(option.text)
		if option.kind != text || len(fields) == 0 || command.LanguageOfProgram(fields[0]) == "" && fields[0] != "jq" {
			continue
		}
		split := words.clone()
		split.parts = lists.Map(fields, func(word string) *value { return textAt(word, option.at) })
		split.parts = append(split.parts, words.parts[1:]...)
		return split
	}
	return words
}

// withoutOptions returns the arguments that do not start with a dash, and the others joined.
func withoutOptions(args []*value) (operands []*value, options string) {
	for _, arg := range args {
		if word, _ := arg.constant(); len(word) > 1 && word[0] == '-' && !strings.ContainsAny(word, " \n") {
			options += word + " "
		} else {
			operands = append(operands, arg)
		}
	}
	return operands, options
}

// builtin follows a command of the shell itself, and returns nil for any other.
func (e *evaluator) builtin(name string, args *value, at script.Place) *value {
	c := call{args: args.parts, at: at}
	switch name {
	case ":", "true", "umask", "shopt", "wait", "sleep":
	case "trap":
		e.summary.PrintsOnExit = e.summary.PrintsOnExit || !strings.HasPrefix(e.spellings(c.arg(0))[0].text, "rm ")
	case "popd":
		e.changeDir(anything)
	case "false":
		return &value{kind: status, text: "1", at: at}
	case "echo":
		for slices.Contains([]string{"-n", "-e", "-ne", "-en"}, c.arg(0).text) {
			c.args = c.args[1:]
		}
		e.print(concat(spaced(c.args), textAt("\n", script.Place{})), at)
	case "printf":
		e.printf(c)
	case "read":
		e.print(e.readStdin(), at)
	case "exit":
		if len(c.args) == 0 {
			return e.exit(e.process.status.value, at)
		}
		return e.exit(c.arg(0), at)
	case "exec":
		return e.exit(e.runCommand(args, at), at)
	case "command":
		return e.lookForProgram(args, at)
	case "source", ".":
		return e.include(c.arg(0), at)
	case "eval":
		e.gap(at, "the code that eval runs was not read")
		e.unfollowed(c.args...)
		e.summary.Escapes, e.summary.HasModes = true, true
	case "cd", "pushd":
		operands, _ := withoutOptions(c.args)
		e.changeDir(call{args: operands}.arg(0))
	case "pwd":
		e.print(e.workingDir(at), at)
	case "set":
		_, options := withoutOptions(c.args)
		e.process.stopsOnError = strings.Contains(options, "e") || e.process.stopsOnError && c.arg(0).text != "+e"
		if c.arg(0).text == "--" {
			e.setVariable(shellArguments, sliceFrom(args, 1), ir.Assign)
		}
	case "shift":
		count, err := strconv.Atoi(c.arg(0).text)
		if err != nil {
			count = 1
		}
		held := e.scope.find(shellArguments)
		e.set(held, sliceFrom(held.value, count))
		if e.breaks != nil && len(held.value.parts) > 0 { // whether the loop goes on is not followed
			e.noteOptions(held.value)
		}
	case "unset":
		for _, variable := range c.args {
			e.setVariable(variable.text, nothing, ir.Assign)
		}
	default:
		return nil
	}
	return success
}

func (e *evaluator) printf(c call) {
	variable := ""
	if c.arg(0).text == "-v" && len(c.args) > 2 {
		variable, c.args = c.arg(1).text, c.args[2:]
	}
	if c.arg(0).text == "--" {
		c.args = c.args[1:]
	}
	if len(c.args) == 0 {
		return
	}
	if result := e.formatted(c.arg(0), fieldOfPrintf(), c.args[1:]); variable != "" {
		e.setVariable(variable, result, ir.Assign)
	} else {
		e.print(result, c.at)
	}
}

// lookForProgram follows `command`, which with an option only looks for a program.
func (e *evaluator) lookForProgram(args *value, at script.Place) *value {
	operands, options := withoutOptions(args.parts)
	if options == "" {
		return e.runCommand(args, at)
	}
	program := call{args: operands}.arg(0)
	if e.stdout.capture != nil {
		e.print(program, at)
	}
	if e.scope.find(shell.FunctionPrefix+program.text) != nil {
		return success
	}
	return someStatus
}
