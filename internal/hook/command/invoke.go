package command

import (
	"path"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/text/lists"
)

// launch is a program and what was made of its arguments so far.
type launch struct {
	argv        []word // the whole invocation
	program     word
	interpreter string
	script      *word
	args        []word
	task        Task
	helper      bool
	launcher    bool
	way         Way    // of an interpreter that is given no script
	operands    []word // what it is given instead
}

// invoke follows a program that is not a builtin.
func (r *resolver) invoke(f frame, s state, argv []word) {
	if len(argv) == 0 || r.throughLauncher(f, s, argv) {
		return
	}
	l := launch{argv: argv, program: argv[0], args: argv[1:]}
	name := programName(argv[0].text)
	if r.interpret(f, s, l, name, argv[1:]) || r.wrapper(f, s, l, name) {
		return
	}
	if argv[0].dynamic || r.isPath(argv[0]) {
		l.script = &argv[0]
	}
	r.emit(f, s, l)
	r.effects(f, s, name, argv)
}

func (r *resolver) isPath(w word) bool {
	name := r.plain(w)
	return strings.Contains(name, "/") || (r.Env.OS == Windows || hasVolume(name)) && strings.Contains(name, `\`)
}

// effects notes what a well-known program means for the rest of the command.
func (r *resolver) effects(f frame, s state, name string, argv []word) {
	operands := withoutOptions(argv[1:])
	switch name {
	case "which", "ls", "stat":
		r.test(s, operands...)
	case "chmod", "mkdir", "cp", "mv", "ln", "install", "touch":
		for _, operand := range operands {
			r.made = append(r.made, r.locate(s, operand).text)
		}
	case "make", "go", "cargo", "tsc", "curl", "wget", "tar", "unzip", "pip", "pip3":
		r.built = true
	case "jq":
		if !slices.ContainsFunc(argv, func(w word) bool {
			shortN := isOption(w) && w.text[1] != '-' && strings.Contains(w.text, "n")
			return shortN || w.text == "--null-input" || Extension(w.text) == ".json"
		}) {
			r.reads(f, argv[0], false)
		}
	case "cat", "tee":
		if len(operands) == 0 || name == "tee" {
			r.reads(f, argv[0], false)
		}
	}
}

// emit records a run.
func (r *resolver) emit(f frame, s state, l launch) {
	if r.start != nil && !l.helper {
		*r.start = l.asStart(s)
	}
	if l.way == RunsStdin && l.interpreter != "bun" && f.stdin != PayloadNever {
		r.remark(NoScript, r.plain(l.program))
	}
	run := Run{
		Program: r.plain(l.program), Interpreter: l.interpreter, Args: lists.Map(l.args, r.plain), Dir: s.workingDir(),
		Span: spanOf(l.argv), ProgramSpan: l.argv[0].span,
		Task: l.task, Needs: s.needs, Conditional: s.conditional, Helper: l.helper, Launcher: l.launcher, Payload: f.stdin,
		InSh:        f.inSh,
		InWorkspace: s.dir.workspace, Assumed: s.dir.assumed,
		Prepared: r.built || r.covers(r.made, s.workingDir()),
	}
	if l.program.dynamic || r.isPath(l.program) {
		subject := r.locate(s, l.program)
		if subject.dynamic {
			r.undecided(s, subject)
			if l.interpreter == "" {
				return
			}
			run.ProgramUnsure = true
		} else {
			run.Program, run.ProgramUnsure = subject.text, r.covers(r.tested, subject.text) || subject.assumed
		}
	} else {
		run.ProgramUnsure = s.ownPath || slices.Contains(r.tested, run.Program)
	}
	run.Guarded = slices.Contains(r.tested, run.Program) || r.covers(r.tested, run.Dir)
	if l.script != nil {
		if subject := r.locate(s, *l.script); subject.dynamic {
			r.undecided(s, subject)
		} else {
			run.Script, run.Written, run.ScriptSpan = subject.text, r.plain(*l.script), l.script.span
			run.Direct = l.interpreter == ""
			run.Guarded, run.IfPresent = r.covers(r.tested, run.Script), s.ifPresent == run.Script
			run.Prepared = r.built || r.covers(r.made, run.Script)
			run.Assumed, run.InWorkspace = subject.assumed, subject.workspace
		}
		if !l.helper && !isSystemPath(run.Script) {
			r.reads(f, *l.script, true)
		}
	}
	if !slices.ContainsFunc(l.argv, func(w word) bool { return lists.Has("xargs parallel find fd", w.text) }) {
		for _, arg := range l.args {
			if isPlaceholder(arg.text) {
				r.remark(Placeholder, arg.text)
			}
		}
	}
	r.Runs = append(r.Runs, run)
}

// undecided records that it is not known which file runs.
func (r *resolver) undecided(s state, w word) {
	r.unresolved(w)
	if w.neverSet > 0 && !s.conditional && !w.assumed {
		r.Remarks[w.neverSet-1].Fatal = true
	}
}

func isSystemPath(name string) bool {
	return lists.Has("/bin /usr/bin /usr/local/bin /opt/homebrew/bin", path.Dir(name))
}

// wrapper follows a program that runs the rest of its arguments as a command.
func (r *resolver) wrapper(f frame, s state, l launch, name string) bool {
	spec := starterNamed(name)
	if spec.family != launcherFamily || r.isPath(l.program) && !isSystemPath(l.program.text) {
		return false
	}
	given, rest := spec.parse(l.args)
	rest = rest[min(spec.operands, len(rest)):]
	inner := s
	if name == "env" || name == "cross-env" {
		inner, rest = r.environment(s, given, rest)
	}
	l.launcher = len(rest) > 0
	if l.launcher {
		l.args = l.args[:max(0, len(l.args)-len(rest))]
	}
	r.emit(f, s, l)
	r.invokeBehind(f, inner, rest)
	return true
}

// invokeBehind follows the command that a launcher is given.
func (r *resolver) invokeBehind(f frame, s state, argv []word) {
	if f.depth++; f.depth > maxDepth && len(argv) > 0 {
		r.unresolved(join(argv))
	} else {
		r.invoke(f, s, argv)
	}
}

// environment applies env's options and assignments, and returns its command.
func (r *resolver) environment(s state, given []option, rest []word) (state, []word) {
	for _, o := range given {
		switch o.name {
		case "-u", "--unset":
			s = s.with(o.value.text, variable{unset: true})
		case "-C", "--chdir":
			s = r.changeDir(s, o.value)
		case "-i", "--ignore-environment", "-P":
			s.ownPath = true
		case "-S", "--split-string":
			o.value.dynamic = o.value.dynamic || strings.ContainsAny(o.value.text, `"'\$`)
			rest = append(splitBlanks(o.value), rest...)
		}
	}
	if len(rest) > 0 && isOption(rest[0]) { // it came out of -S
		given, rest = starterNamed("env").parse(rest)
		return r.environment(s, given, rest)
	}
	for len(rest) > 0 {
		name, value, ok := rest[0].assignment()
		if !ok && rest[0].text != "-" {
			break
		}
		s, rest = s.assign(name, value, true), rest[1:]
	}
	return s, rest
}

func splitBlanks(w word) []word {
	return lists.Map(strings.Fields(w.text), w.withText)
}

// LauncherName is the file name of hookproof's launcher, which runs its arguments in sh on every system.
const LauncherName = "hookproof-run.cmd"

// The launcher's options. Each is followed by a plugin's folder, and sets RootVariables to it.
// An argument that starts with that folder is made absolute.
const (
	LauncherPlugin   = "--plugin"
	LauncherInPlugin = "--in-plugin" // also makes it the working directory
)

// throughLauncher follows the command that hookproof's launcher is given, and reports whether argv calls that launcher.
func (r *resolver) throughLauncher(f frame, s state, argv []word) bool {
	if len(argv) < 2 || path.Base(slashed(argv[0].text)) != LauncherName || !r.isPath(argv[0]) {
		return false
	}
	if file := r.locate(s, argv[0]); !file.dynamic {
		r.Launchers = append(r.Launchers, Run{
			Program: file.text, Script: file.text, Written: r.plain(argv[0]), Direct: true, Launcher: true,
			Dir: s.workingDir(), Span: spanOf(argv), ProgramSpan: argv[0].span, ScriptSpan: argv[0].span,
			Conditional: s.conditional, Assumed: file.assumed, InWorkspace: file.workspace, InSh: f.inSh,
		})
	}
	rest := argv[1:]
	if option := rest[0].text; len(rest) > 2 && (option == LauncherPlugin || option == LauncherInPlugin) {
		folder := rest[1]
		for _, name := range RootVariables {
			s = s.assign(name, r.locate(s, folder), true)
		}
		rest = slices.Clone(rest[2:])
		for i, arg := range rest {
			if strings.HasPrefix(arg.text+"/", folder.text+"/") {
				rest[i] = r.locate(s, arg)
			}
		}
		if option == LauncherInPlugin {
			s = r.changeDir(s, folder)
		}
	}
	f.inSh = true
	s.ownPath = s.ownPath || r.Env.OS == Windows // Git's bash brings its own programs
	r.invokeBehind(f, s, rest)
	return true
}
