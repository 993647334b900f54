package command

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookproof/hookproof/internal/text/lists"
)

// interpret follows args as those of the interpreter or launcher called name,
// and reports whether it is one that we know.
func (r *resolver) interpret(f frame, s state, l launch, name string, args []word) bool {
	l.interpreter = family(name)
	f.depth++
	if l.interpreter == "" || l.interpreter == launcherFamily || f.depth > 2*maxDepth {
		return false
	}
	l.task = taskOf(name, args)
	switch l.interpreter {
	case "sh":
		r.shell(f, s, l, args)
	case "pwsh":
		r.powerShellProgram(f, s, l, name, args)
	case "cmd":
		r.cmdProgram(f, s, l, args)
	case "packages":
		if len(args) > 0 && (lists.Has("exec dlx x", args[0].text) ||
			args[0].text == "run" && name != "npm" && name != "pnpm") {
			args = args[1:]
		} else if name != "pnpm" && name != "yarn" || len(args) > 0 && isOption(args[0]) {
			args = nil
		}
		_, args = starterNamed("npx").parse(args)
		r.launched(f, s, l, args)
	default:
		r.runtime(f, s, l, args)
	}
	return true
}

// runtime follows the arguments of a program of the form NAME [run] [OPTIONS] SCRIPT.
func (r *resolver) runtime(f frame, s state, l launch, args []word) {
	kind, spec := l.interpreter, starterNamed(l.interpreter)
	given, rest := spec.parse(args)
	verb := ""
	if len(rest) > 0 && lists.Has(spec.verbs, rest[0].text) {
		verb = rest[0].text
		more, after := spec.parse(rest[1:])
		given, rest = append(given, more...), after
	}
	for _, o := range given {
		switch {
		case spec.isLast(o.name):
			l.way, l.operands = inlineWay(kind, o, rest)
			code := join(l.operands).text
			if strings.Contains(code, "stdin") || strings.Contains(code, "readFileSync(0") {
				r.reads(f, l.program, true)
			}
			r.emit(f, s, l)
			return
		case lists.Has(spec.chdir, o.name):
			s = r.changeDir(s, o.value)
		case !lists.Has(spec.preload, o.name):
		case strings.HasPrefix(r.plain(o.value), ".") || strings.HasPrefix(r.plain(o.value), "/"):
			r.emit(f, s, launch{argv: l.argv, program: l.program, interpreter: l.interpreter,
				script: &o.value, helper: true})
		case kind == "node" && strings.HasPrefix(o.value.text, "ts"):
			l.interpreter = "tsx" // a loader, which finds more extensions
		}
	}
	switch {
	case kind == "uv" && verb == "run" && len(rest) > 0 && (LanguageOfName(rest[0].text) == Python ||
		slices.ContainsFunc(given, func(o option) bool { return o.name == "--script" || o.name == "-s" })):
		l.interpreter = "python"
	case kind == "uv" && verb == "":
		r.launched(f, s, l, nil)
		return
	case kind == "uv", kind == "npx", verb == "x":
		r.launched(f, s, l, rest)
		return
	}
	switch {
	case len(rest) == 0 || rest[0].text == "-":
		l.way, l.operands = RunsStdin, rest[min(1, len(rest)):]
	case strings.Contains(rest[0].text, "://") || strings.HasPrefix(rest[0].text, "npm:") ||
		strings.HasPrefix(rest[0].text, "jsr:"):
	case (kind == "bun" || kind == "deno" && verb == "") && !rest[0].dynamic &&
		!r.isPath(rest[0]) && LanguageOfName(rest[0].text) == "":
		r.built = true // a subcommand, or a script of package.json
	default:
		l.script, l.args = &rest[0], rest[1:]
	}
	r.emit(f, s, l)
}

// inlineWay returns what a program runs for an option that stands in place of a script, and the words of that.
func inlineWay(kind string, o option, rest []word) (Way, []word) {
	if o.value.text != "" {
		rest = append([]word{o.value}, rest...)
	}
	switch {
	case len(rest) == 0:
	case kind == "python" && o.name == "-m":
		return RunsModule, rest
	case !lists.Has(starterNamed(kind).code, o.name):
	case !lists.Has("-p --print -pe", o.name):
		return RunsCode, rest
	case len(rest) > 1 && rest[0].text == "-e":
		return PrintsCode, rest[1:]
	default:
		return PrintsCode, rest
	}
	return RunsNothing, rest
}

// launched follows a command that a package manager runs. The manager finds the
// program by itself, so that one is not looked for on PATH.
func (r *resolver) launched(f frame, s state, l launch, argv []word) {
	if len(argv) > 0 {
		name, _, _ := strings.Cut(argv[0].text, "@")
		if name == "cross-env" {
			s, argv = r.environment(s, nil, argv[1:])
			r.launched(f, s, l, argv)
			return
		}
		if !r.isPath(argv[0]) && r.interpret(f, s, l, name, argv[1:]) {
			return
		}
		// To the managers of JavaScript, a path without extension may be a package's folder.
		isFile := LanguageOfName(argv[0].text) != "" ||
			lists.Has("uv poetry pipenv pdm bundle", programName(l.program.text))
		if r.isPath(argv[0]) && isFile && name != "" {
			l.script, l.args = &argv[0], argv[1:]
			r.emit(f, s, l)
			return
		}
	}
	l.interpreter = ""
	r.emit(f, s, l)
	r.built = true
}

// shell follows the arguments of sh and its relatives.
func (r *resolver) shell(f frame, s state, l launch, args []word) {
	flags := ""
	for len(args) > 0 && (isOption(args[0]) || strings.HasPrefix(args[0].text, "+")) {
		arg := args[0].text
		args = args[1:]
		if arg == "--" {
			break
		}
		long := strings.HasPrefix(arg, "--")
		if !long {
			flags += arg[1:]
		}
		switch {
		case arg == "--version" || arg == "--help":
			l.way = RunsNothing
			r.emit(f, s, l)
			return
		case arg == "--login":
			flags += "l"
		case len(args) > 0 && (arg == "--rcfile" || arg == "--init-file" || !long && strings.ContainsAny(arg, "oO")):
			args = args[1:]
		}
	}
	switch {
	case len(args) == 0 || args[0].text == "-" && len(args) == 1 ||
		strings.Contains(flags, "s") && !strings.Contains(flags, "c"):
		l.way, l.operands = RunsStdin, args
	case strings.Contains(flags, "c"):
		l.launcher, l.args = true, nil
		l.way, l.operands = RunsCode, slices.Concat(args[:1], args[min(2, len(args)):]) // without $0
		r.emit(f, s, l)
		if strings.ContainsAny(flags, "li") {
			s = r.afterForeignCode(s) // the user's start-up files
		}
		positional := args[1:]
		if len(positional) == 0 {
			positional = []word{unknown("$0")}
		}
		exits, functions := r.exits, r.functions
		r.functions = map[string]function{}
		r.shellCode(f, s.child(positional), args[0])
		r.exits, r.functions = exits, functions
		return
	default:
		l.script, l.args = &args[0], args[1:]
	}
	r.emit(f, s, l)
}

// powerShellProgram follows the arguments of pwsh and powershell, whose options
// may be shortened and have no letter case.
func (r *resolver) powerShellProgram(f frame, s state, l launch, name string, args []word) {
	isCode := name == "powershell"
	for len(args) > 0 && isOption(args[0]) {
		given := strings.ToLower(strings.TrimLeft(args[0].text, "-"))
		is := func(full string, least int) bool { return len(given) >= least && strings.HasPrefix(full, given) }
		args = args[1:]
		if is("file", 1) || is("command", 1) {
			isCode = given[0] == 'c'
			break
		}
		switch {
		case len(args) == 0:
		case is("encodedcommand", 1) || given == "ec":
			r.remark(Dynamic, "")
			args = nil
		case is("workingdirectory", 2) || given == "wd":
			s, args = r.changeDir(s, args[0]), args[1:]
		case is("executionpolicy", 2) || is("windowstyle", 1) || is("inputformat", 3) || is("outputformat", 1) ||
			is("configurationname", 6) || is("settingsfile", 8) || is("version", 1) || lists.Has("ep if of", given):
			args = args[1:]
		}
	}
	switch {
	case len(args) == 0 || args[0].text == "-":
	case isCode:
		l.launcher, l.args, l.way, l.operands = true, nil, RunsCode, args
		if LanguageOfName(args[0].text) == PowerShell && !strings.Contains(args[0].text, " ") {
			l.way = RunsScript
		}
		r.emit(f, s, l)
		if inner, ok := r.nested(f, join(args)); ok {
			inner.powerShell = r.plain(l.program)
			r.powerShellCode(inner, s.child(nil), 0, len(inner.text))
		}
		return
	default:
		script := args[0].withText(slashed(args[0].text))
		l.script, l.args = &script, args[1:]
	}
	r.emit(f, s, l)
}

// cmdProgram follows `cmd /c` as far as one plain command goes.
func (r *resolver) cmdProgram(f frame, s state, l launch, args []word) {
	at := slices.IndexFunc(args, func(w word) bool { return lists.Has("/c /k //c", strings.ToLower(w.text)) })
	var argv []word
	if at >= 0 {
		argv = slices.Clone(args[at+1:])
	}
	if strings.ContainsAny(join(argv).text, `&|<>^"`) {
		r.emit(f, s, l)
		r.unresolved(join(argv))
		return
	}
	if len(argv) == 1 && !lists.Has(".cmd .bat", Extension(argv[0].text)) {
		argv = splitBlanks(argv[0])
	}
	if len(argv) > 0 && strings.EqualFold(argv[0].text, "call") {
		argv = argv[1:]
	}
	for i, arg := range argv {
		argv[i] = r.percents(s, arg)
	}
	switch {
	case len(argv) == 0 ||
		lists.Has("echo rem set type exit if for start cd dir del copy ver", strings.ToLower(argv[0].text)):
		r.emit(f, s, l)
	case lists.Has(".cmd .bat", Extension(argv[0].text)) && family(programName(argv[0].text)) == "":
		script := argv[0].withText(slashed(argv[0].text))
		l.script, l.args = &script, argv[1:]
		r.emit(f, s, l)
	default:
		l.launcher, l.args = true, nil
		r.emit(f, s, l)
		r.invoke(f, s, argv)
	}
}

// percents expands cmd's %NAME%.
func (r *resolver) percents(s state, w word) word {
	parts := strings.Split(w.text, "%")
	out := w.withText(parts[0])
	for i := 1; i < len(parts); i++ {
		if i+1 < len(parts) && syntax.ValidName(parts[i]) {
			out.add(r.use(s, strings.ToUpper(parts[i]), "%"+parts[i]+"%"))
			i++
			out.add(word{text: parts[i]})
		} else {
			out.add(unknown("%" + parts[i]))
		}
	}
	return out
}
