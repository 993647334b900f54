package follow

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/hook/script/ir"
	"github.com/hookproof/hookproof/internal/hook/script/jq"
)

// utility follows one of the standard programs that scripts use on the payload, and returns nil for any other.
func (e *evaluator) utility(name string, args []*value, at script.Place) *value {
	operands, options := withoutOptions(args)
	first := call{args: operands}.arg(0)
	switch name {
	case "jq":
		return e.runJQ(args, at)
	case "cat":
		if len(operands) == 0 {
			e.print(e.drainStdin(), at)
		}
		for _, file := range operands {
			e.print(e.fileContent(file), at)
		}
	case "tee":
		e.unfollowed(e.drainStdin())
		e.print(e.stdin, at)
	case "head", "tail", "cut", "tr", "sort", "xargs":
		e.filter(name, operands, at)
	case "grep", "sed", "awk":
		return e.searchText(name, operands, options, at)
	case "mktemp":
		name := "/temporary file " + strconv.Itoa(len(e.temporary))
		e.temporary[name] = &cell{value: emptyText}
		e.print(textAt(name, at), at)
	case "dirname":
		e.print(e.dirname(first), at)
	case "basename":
		e.print(e.mapText(first, filepath.Base), at)
	case "realpath", "readlink":
		e.print(e.resolvePath(first).each(func(option *value) *value {
			if option.kind == field { // an option may make it relative
				return edited(option)
			}
			return option
		}), at)
	case "git":
		e.noteGit(args, e.process.dir.value, at)
		if !strings.Contains(options, "--show-toplevel") {
			e.print(anything, at)
			return someStatus
		}
		e.print(e.pathValue(e.env.ProjectRoot, at), at)
	case "wc", "date", "mkdir", "logger", "md5sum":
		e.unfollowed(args...)
		e.print(anything, at)
	default:
		return nil
	}
	return success
}

// filter follows a program that passes on a part of its input.
func (e *evaluator) filter(name string, operands []*value, at script.Place) {
	last := call{args: operands}.arg(max(0, len(operands)-1))
	switch {
	case !e.piped && name != "tr" && strings.Trim(e.spellings(last)[0].text, "+0123456789") != "":
		e.print(e.fileContent(last), at)
	case name == "tr" && (last.text == "[:lower:]" || last.text == "a-z"):
		e.print(lowered(e.readStdin()), at)
	case name == "xargs" && len(operands) > 0:
		e.passOn(e.readStdin())
	case e.stdout.capture == nil || name == "cut":
		// What is cut out of the payload's text is not the payload.
		e.unfollowed(e.readStdin())
		e.print(e.stdin.trimmed().each(func(option *value) *value {
			if option.kind == field {
				return edited(option)
			}
			return anything
		}), at)
	default:
		e.print(edited(e.readStdin()), at)
	}
}

// searchText follows grep, sed and their like, whose first operand is a pattern or a program.
func (e *evaluator) searchText(name string, operands []*value, options string, at script.Place) *value {
	if len(operands) == 0 || len(operands) > 1 && !strings.Contains(options, "-e ") && !e.piped {
		e.noteTest(ir.Match, anything, call{args: operands}.arg(0))
		e.print(anything, at) // it reads a file
		return someStatus
	}
	input, expression := e.readStdin().trimmed(), spaced(operands)
	quiet := name != "sed" && strings.Contains(strings.ReplaceAll(options, "--", ""), "q")
	if name == "grep" {
		e.noteTest(ir.Match, input, expression)
		if input.drained && len(operands) == 1 && !strings.ContainsAny(options, "rRf") {
			e.fault(script.StdinDrained, at, "")
		}
		ofPayload := input.mayBe(func(option *value) bool { return option.kind == field || option.isPayload() })
		if ofPayload && (strings.Contains(options, "P") || strings.Contains(options, "--perl-regexp")) {
			e.fault(script.PerlPattern, at, "")
		}
		wantsText := quiet && !strings.Contains(options, "v") && !strings.Contains(expression.text, "^$")
		if e.asSent && input.isEmpty() && wantsText {
			return &value{kind: status, text: "1", at: at}
		}
	}
	result := e.search(input, expression)
	if result == nil {
		result = edited(input)
		for _, option := range input.options() {
			if strings.Contains(options, "i") && option.isName() {
				option = lowered(option)
			}
			if name != "sed" {
				e.noteComparison(option, expression)
			}
		}
	}
	if !quiet {
		e.print(result, at)
	}
	return someStatus
}

// runJQ follows jq with its options and its program.
func (e *evaluator) runJQ(args []*value, at script.Place) *value {
	variables := &scope{}
	var operands []*value
	flags := ""
	for c := (call{args: args}); len(c.args) > 0; c.args = c.args[1:] {
		switch word, _ := c.arg(0).constant(); {
		case len(c.args) > 2 && slices.Contains([]string{"--arg", "--argjson", "--slurpfile", "--rawfile"}, word):
			given := c.arg(2)
			if word == "--argjson" {
				given = e.decode(given, "", at)
			} else if word != "--arg" {
				given = anything
			}
			variables.add("$"+c.arg(1).text, given)
			c.args = c.args[2:]
		case strings.HasPrefix(word, "--"):
			flags += map[string]string{
				"--null-input": "n", "--raw-output": "r", "--raw-input": "R", "--slurp": "s", "--exit-status": "e",
				"--from-file": "f",
			}[word]
		case strings.HasPrefix(word, "-") && len(word) > 1:
			flags += word[1:]
		default:
			operands = append(operands, c.arg(0))
		}
	}
	input := nothing
	switch {
	case strings.Contains(flags, "n"):
	case len(operands) == 0 && len(args) > 0 && strings.Trim(flags, "Vh") == "": // as with --version
	case len(operands) > 1:
		input = e.decode(e.fileContent(operands[1]), "", at)
	case strings.Contains(flags, "R"):
		input = e.readStdin()
	case strings.ContainsAny(flags, "sf"):
		input = e.unfollowed(e.readStdin())
	default:
		input = e.decode(e.drainStdin(), "", at)
	}
	result := input
	if len(operands) > 0 {
		result = e.evalJQ(operands[0], input, variables, at)
	}
	e.print(result.each(func(option *value) *value {
		switch {
		case option.kind == object, option.isPayload() && option.kind == field:
			return encode(option)
		case option == absent:
			return textAt("null", at)
		case (option.kind == field || option.kind == document) && !strings.ContainsAny(flags, "rj"):
			return edited(option)
		case option.kind == field, option.read != nil, option.kind == null, strings.ContainsAny(flags, "rj"):
			return option
		}
		return anything
	}), at)
	if input.kind != field || strings.Contains(flags, "e") && result.truth() != yes {
		return someStatus
	}
	return success
}

func (e *evaluator) evalJQ(code, input *value, variables *scope, at script.Place) *value {
	if code.kind == union {
		return code.each(func(option *value) *value { return e.evalJQ(option, input, variables, at) })
	}
	p, u := e.inline(command.JQ, code, at)
	if p.Root == nil {
		return e.unfollowed(input)
	}
	if strings.Contains(p.literals, hole) {
		e.unfollowed(input)
	}
	outer := e.frame
	e.unit, e.scope = u, variables
	e.scope.add(jq.Input, input)
	result := e.eval(ir.New(ir.Scope, 0, p.Root))
	e.frame = outer
	return result
}
