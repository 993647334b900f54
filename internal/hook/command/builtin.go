package command

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookproof/hookproof/internal/text/lists"
)

// simpleCommand follows a command that the shell runs itself, or else a program. own is s with the
// assignments that stand before the command.
func (r *resolver) simpleCommand(f frame, s, own state, argv []word) outcome {
	operands := withoutOptions(argv[1:])
	switch argv[0].text {
	case ":", "true":
		return succeeds(s)
	case "false":
		return outcome{failed: &s}
	case "exit", "return":
		r.exits++
		return outcome{}
	case "cd", "pushd":
		target := r.lookup(s, "HOME")
		if len(operands) > 0 {
			target = operands[0]
		}
		// A folder that is not there is found by Probe, so failure is followed only if the folder is not known.
		if s = r.changeDir(s, target); !s.dir.dynamic {
			return succeeds(s)
		}
	case "popd":
		s.dir = unknown("$PWD")
	case "[", "test", "type", "hash":
		r.test(s, operands...)
		return r.testCommand(s, argv[1:])
	case "command", "builtin", "exec":
		return r.prefix(f, s, own, argv)
	case ".", "source":
		if len(operands) > 0 && (operands[0].dynamic || strings.Contains(r.plain(operands[0]), "/") ||
			Extension(operands[0].text) == ".sh") {
			// bash goes on without a file that it cannot source.
			own.conditional = own.conditional || f.tolerated
			if f.tolerated && f.silenced {
				r.test(s, operands[0])
			}
			r.emit(f, own, launch{argv: argv, program: word{text: "sh"}, interpreter: "sh",
				script: &operands[0], args: operands[1:], helper: true})
		}
		return mayFail(r.afterForeignCode(s))
	case "eval":
		code := join(argv[1:])
		if code.dynamic {
			r.unresolved(code)
			return mayFail(r.afterForeignCode(s))
		}
		return r.shellCode(f, own, code)
	case "read", "mapfile", "readarray", "getopts":
		r.reads(f, argv[0], false)
		for _, name := range append(operands, word{text: "REPLY"}) {
			s = s.assign(name.text, unknown("$"+name.text), false)
		}
		return decides(s)
	case "unset":
		for _, name := range operands {
			s = s.with(name.text, variable{unset: true})
		}
	case "export", "readonly", "local":
		for _, operand := range operands {
			if name, value, ok := operand.assignment(); ok {
				s = s.assign(name, value, argv[0].text == "export")
			}
		}
	case "set", "shift":
		if argv[0].text == "shift" || slices.ContainsFunc(argv[1:], func(w word) bool { return w.text == "--" }) ||
			len(argv) > 1 && !isOption(argv[1]) {
			s.args = slices.Repeat([]word{unknown("$@")}, 10)
		}
	case "echo", "printf", "pwd", "trap", "umask", "ulimit", "wait", "kill", "alias", "unalias",
		"break", "continue", "disown", "shopt", "setopt", "jobs", "times":
	default:
		r.invoke(f, own, argv)
		if lists.Has("which ls stat grep pgrep git jq diff cmp", argv[0].text) {
			return decides(s)
		}
	}
	return mayFail(s)
}

// prefix follows the builtins that run their operands as a command.
func (r *resolver) prefix(f frame, s, own state, argv []word) outcome {
	given, rest := options{valued: "-a", inline: "-v -V", clusters: true}.parse(argv[1:])
	if len(given) > 0 && strings.EqualFold(given[len(given)-1].name, "-v") {
		r.test(s, rest...)
		return decides(s)
	}
	if len(rest) == 0 {
		return succeeds(s)
	}
	if argv[0].text == "exec" {
		r.invoke(f, own, rest)
		r.exits++
		return outcome{}
	}
	return r.simpleCommand(f, s, own, rest)
}

func (r *resolver) changeDir(s state, target word) state {
	if target.text == "-" {
		target = unknown("$OLDPWD")
	}
	s.dir = r.locate(s, target)
	return s
}

// afterForeignCode returns the state after code that we cannot see has run in the shell.
func (r *resolver) afterForeignCode(s state) state {
	r.sourced, s.ownPath = true, true
	return s
}

// shellCode follows code that is given to a shell as one word.
func (r *resolver) shellCode(f frame, s state, code word) outcome {
	if inner, ok := r.nested(f, code); ok {
		if file := r.parseFrame(inner); file != nil {
			inner.inSh = true
			return r.list(inner, file.Stmts, s)
		}
	}
	return mayFail(s)
}

// test notes that the command asks about these paths or programs.
func (r *resolver) test(s state, operands ...word) {
	for _, operand := range operands {
		if !operand.dynamic && operand.text != "" {
			r.tested = append(r.tested, operand.text, r.locate(s, operand).text)
		}
	}
}

// testCommand is the outcome of test, or of [.
func (r *resolver) testCommand(s state, operands []word) outcome {
	if n := len(operands); n > 0 && operands[n-1].text == "]" {
		operands = operands[:n-1]
	}
	switch {
	case len(operands) == 2:
		return r.fileTest(s, operands[0].text, operands[1])
	case len(operands) == 3 && operands[0].text == "!":
		result := r.fileTest(s, operands[1].text, operands[2])
		return outcome{result.failed, result.ok}
	}
	return decides(s)
}

// noteTested notes the variables that a test looks at: their author knows that
// they may be unset.
func (r *resolver) noteTested(test syntax.Node) {
	for node := range syntax.Preorder(test) {
		if param, ok := node.(*syntax.ParamExp); ok && param.Param != nil {
			r.tested = append(r.tested, "$"+param.Param.Value)
		}
	}
}

// covers reports whether name is among paths, or in a folder that is. The roots
// are always there, so they vouch for nothing.
func (r *resolver) covers(paths []string, name string) bool {
	return slices.ContainsFunc(paths, func(p string) bool {
		return Within(r.Env.OS, p, name) && !Within(r.Env.OS, p, r.Env.Dir) && !Within(r.Env.OS, p, r.Env.Home)
	})
}

func isOption(w word) bool { return len(w.text) > 1 && w.text[0] == '-' }

func withoutOptions(words []word) []word {
	for len(words) > 0 && isOption(words[0]) {
		words = words[1:]
	}
	return slices.Clip(words)
}
