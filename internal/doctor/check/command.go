package check

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/text/page"
)

// commandHooks returns the hooks whose commands the host would run. Cursor skips the
// events of Claude Code that it has no name for, and the copies that it drops.
func (p *Pass) commandHooks() []*survey.Hook {
	return slices.DeleteFunc(p.Hooks(), func(hook *survey.Hook) bool {
		return hook.Command == "" || hook.Event == "" && hook.Claude || hook.Dropped
	})
}

// step is one program that a hook starts, and what was found of it.
type step struct {
	command.Run
	hook *survey.Hook
}

// eachStep makes a check of a function that judges one step.
func eachStep(judge func(*Pass, step)) func(*Pass) {
	return eachCommand(func(p *Pass, hook *survey.Hook) {
		seen := map[[4]string]bool{}
		for _, run := range hook.Probed.Runs {
			s, key := step{run, hook}, [4]string{run.Program, run.Script, run.Dir, run.Task.Name}
			if !seen[key] && !s.isSpare() {
				seen[key] = !run.Launcher
				judge(p, s)
			}
		}
	})
}

// isSpare reports whether a step is of no account as things are: a test of a file turns the command
// away from it, or it is one of several places that are tried for a script, and another has the script.
// A step that only its own test keeps from running, with nothing in its stead, is not spare.
func (s step) isSpare() bool {
	if s.Unreached && !s.Guarded {
		return true
	}
	absent := s.Conditional && s.Facts.Script.Presence == command.Missing
	return (absent || s.Unreached) && slices.ContainsFunc(s.hook.Probed.Runs, s.givesWayTo)
}

// givesWayTo reports whether the command gets to another run, which finds a script in the stead of the step's.
func (s step) givesWayTo(other command.Run) bool {
	if other.Unreached || other.Facts.Script.Presence != command.Present {
		return false
	}
	namesake := !other.Helper && other.Script != s.Script && filepath.Base(other.Script) == filepath.Base(s.Script)
	// In a chain of tests, an earlier one may have found its file.
	return namesake || s.Unreached && slices.ContainsFunc(s.Needs, func(test command.FileTest) bool {
		return !test.Result && test.Path == other.Facts.Script.Path
	})
}

// reportCommand records a finding about a hook's command, and adds what a failure
// means for a hook that fails closed.
func (p *Pass) reportCommand(hook *survey.Hook, f diag.Finding) {
	switch {
	case !hook.FailClosed || !eventOf(hook).Blocks || hook.Source.NotLoaded != "":
	case f.Severity == diag.Error:
		f.Message += "; with " + p.Host.Document.FailClosed + ", this hook blocks every matching action"
	case hasCode([]diag.Finding{f}, diag.Warning, codeScriptMissing, codeProgramMissing, codeInterpreter, codeNoRunBit,
		codeTaskMissing, codeOutputFolder, codeNotPowerShell, codeOpensOnWindows):
		f.Message += "; if the hook fails for that, " + p.Host.Document.FailClosed + " blocks every matching action"
	}
	foreignEntry := hook.MovedFrom != "" && hook.Source.Kind == survey.User &&
		(p.TargetOS() == command.Windows) != (p.HostOS == command.Windows)
	if foreignEntry && f.Severity > diag.Info {
		f.Fix = "this entry was written for " + osName(p.HostOS) + ": on " + osName(p.TargetOS()) +
			", `hookproof install SOURCE --hooks user` writes its own"
	}
	p.ReportHook(hook, nil, f)
}

// severity returns the severity of a fault that stops a step: an error, unless
// the step may never be reached or may find things otherwise than we did.
func (s step) severity() diag.Severity {
	switch {
	case s.InWorkspace && s.hook.Source.Kind == survey.SourcePlugin:
		return diag.Info // it will run in other projects than this one
	case s.mayBeInWorkspace():
		return diag.Warning
	case s.inUsersHome():
		return diag.Warning // it will run for other people than this one
	case s.Conditional && (!s.IfPresent || s.Facts.Script.Presence != command.Present),
		s.Assumed, s.Prepared, s.InWorkspace && s.hook.Source.Kind.IsPlugin():
		return diag.Warning
	}
	return diag.Error
}

// mayBeInWorkspace reports whether a plugin lacks a script that the workspace, from which the hook runs, may have.
func (s step) mayBeInWorkspace() bool {
	return s.hook.InWorkspace != nil && s.hook.InWorkspace.Unsure && s.Written != "" && !filepath.IsAbs(s.Written) &&
		s.Facts.Script.Presence != command.Present
}

// inUsersHome reports whether a plugin's source expects its script in the home folder of whoever installs it.
func (s step) inUsersHome() bool {
	env, source := s.hook.Probed.Env, s.hook.Source
	within := func(root string) bool { return command.Within(env.OS, root, s.Script) }
	return source.Kind == survey.SourcePlugin && source.Install == "" && within(env.Home) && !within(source.Dir) &&
		!strings.Contains(s.Written, "..")
}

// projectFolder spells the project's root for a command.
func (p *Pass) projectFolder() string {
	if name := p.Host.VariableFor(host.HoldsProject); name != "" {
		return "$" + name
	}
	return "$(git rev-parse --show-toplevel)"
}

// pluginFolder spells the root of a hook's plugin for a command.
func (p *Pass) pluginFolder() string { return "${" + p.Host.VariableFor(host.HoldsPluginRoot) + "}" }

// portablePath describes the kind of path that finds a hook's script on every machine.
func (p *Pass) portablePath(hook *survey.Hook) string {
	switch {
	case !p.Host.InWorkspace:
		return "a relative path"
	case hook.Source.Kind.IsPlugin():
		return `a path from "` + p.pluginFolder() + `"`
	}
	return `a path from "` + p.projectFolder() + `"`
}

// shortPath shortens a path for a message about a hook: from the folder that the
// hook runs in, or else from home.
func (p *Pass) shortPath(hook *survey.Hook, name string) string {
	if name == hook.Source.Dir && name != "" {
		return "."
	}
	return page.View{Project: hook.Source.Dir, Home: p.Home}.Path(name)
}

// typedPath spells a file for a command that the user runs from where they stand.
func (p *Pass) typedPath(name string) string {
	rel, inProject := page.Below(p.Project, name)
	if !inProject || p.Commands.Project == "" {
		return name
	}
	typed := filepath.Join(p.Commands.Project, rel)
	if strings.HasPrefix(typed, "-") {
		return "./" + typed
	}
	return typed
}

// scriptName returns a step's script as its author would recognise it.
func (p *Pass) scriptName(s step) string {
	if filepath.IsAbs(s.Written) {
		return p.shortPath(s.hook, s.Script)
	}
	return s.Written
}

// isGenerated reports whether a path lies in a folder that installing
// dependencies fills, and that a fresh clone therefore lacks.
func isGenerated(name string) bool {
	return slices.ContainsFunc(strings.Split(filepath.ToSlash(name), "/"), func(part string) bool {
		return part == "node_modules" || part == ".venv" || part == "venv"
	})
}
