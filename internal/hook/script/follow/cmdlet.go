package follow

import (
	"cmp"
	"strings"

	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/script/ir"
)

// powerShellArguments takes the words of a command line for the arguments of a PowerShell script.
func powerShellArguments(words *value) call {
	c := call{open: words.open, isArguments: words.isArguments}
	for i := 0; i < len(words.parts); i++ {
		word, _ := words.parts[i].constant()
		switch name, named := strings.CutPrefix(strings.ToLower(word), "-"); {
		case !named:
			c.args = append(c.args, words.parts[i])
		case i+1 < len(words.parts) && !strings.HasPrefix(words.parts[i+1].text, "-"):
			i++
			c.named.add(name, words.parts[i]).at = words.parts[i].at
		default:
			c.named.add(name, yesValue).at = words.parts[i].at
		}
	}
	return c
}

// emit writes the value of a PowerShell statement to the output.
func (e *evaluator) emit(n *ir.Node) *value {
	v := e.eval(n.Kid(0))
	if v.given() != nil {
		e.print(v, e.place(n))
	}
	return nothing
}

// collect returns what some PowerShell statements emit.
func (e *evaluator) collect(n *ir.Node) *value {
	return e.captured(func() { e.eval(n.Kid(0)) }).each(func(option *value) *value {
		if option == emptyText {
			return nothing
		}
		return option
	})
}

// callCmdlet follows one of PowerShell's own commands, and returns nil for any other.
func (e *evaluator) callCmdlet(name string, c call) *value {
	input := cmp.Or(c.option("inputobject", "object", "message", "path", "literalpath"), c.arg(0))
	switch name {
	case "write-output", "echo", "out-string":
		return input
	case "write-host", "console.writeline", "stdout.writeline":
		e.write(e.process.console, input, c.at)
	case "write-error":
		e.write(toStderr, input, c.at)
	case "out-null":
	case "add-content", "set-content":
		e.summary.Acts = true
		e.unfollowed(c.all()...)
	case "get-location":
		return e.workingDir(c.at)
	case "set-location", "push-location":
		e.changeDir(input)
	case "git":
		e.noteGit(c.args, e.process.dir.value, c.at)
		return nil
	case "convertfrom-json":
		return e.decode(input, "", c.at)
	case "convertto-json":
		return encode(input)
	case "string.isnullorwhitespace":
		return input.truth().not().value()
	case "console.openstandardinput":
		return edited(e.readStdin())
	case "new-object", "io.streamreader.new":
		return e.readerAround(c)
	case "join-path":
		if path := c.option("path", "inputobject"); path != nil {
			return joinPath([]*value{path, cmp.Or(c.option("childpath"), c.arg(0))})
		}
		return joinPath(c.args)
	case "split-path":
		if c.option("leaf") == nil {
			return e.dirname(input)
		}
		return anything
	case "resolve-path":
		return e.resolvePath(input)
	case "test-path":
		return e.exists(input)
	case "get-content":
		return e.fileContent(input)
	case "import-module":
		e.include(input, c.at)
	case "foreach-object":
		e.scope.add("$_", e.element(input, c.at))
		return e.callUnknown(c)
	default:
		if strings.HasSuffix(name, ".ps1") || command.LanguageOfProgram(name) != "" {
			return e.startFromPowerShell(textAt(name, c.at), c)
		}
		return nil
	}
	return nothing
}

// startFromPowerShell follows a program or a script that PowerShell starts.
func (e *evaluator) startFromPowerShell(program *value, c call) *value {
	outer := e.streams
	if piped := c.option("inputobject"); piped != nil {
		e.stdin, e.piped = piped, true
	}
	words := append([]*value{program}, c.args...)
	if file := c.option("file"); file != nil {
		words = append([]*value{program, textAt("-File", c.at), file}, c.args...)
	}
	e.scope.add("$lastexitcode", e.start(words, c.at))
	e.streams = outer
	return nothing
}

// readerAround follows the making of an object. One that is made around stdin stands for the payload's text.
func (e *evaluator) readerAround(c call) *value {
	for _, arg := range c.all() {
		if arg.kind == list && len(arg.parts) > 0 {
			arg = arg.parts[0]
		}
		if arg.kind == encoded && arg.isPayload() {
			return arg
		}
	}
	return e.callUnknown(c)
}
