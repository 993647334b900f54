package check

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/launcher"
	"github.com/hookproof/hookproof/internal/text/english"
	"github.com/hookproof/hookproof/internal/text/pattern"
)

var (
	codeProgramMissing = define(diag.Code{ID: "HP220", Name: "program-missing",
		Summary: "A program that a hook starts is not there.",
		Explanation: "A name that is not on PATH is a warning, because Cursor's PATH may differ from the doctor's. A " +
			"path that does not exist is an error. Nothing is said of a program that the command tests for, or looks " +
			"for on a PATH of its own. `--scope project` does not look at PATH. For `sh` or `bash` on Windows, " +
			"`hookproof doctor --fix --os windows` puts a launcher before the command, which finds Git's bash."})
	codeVersionManager = define(diag.Code{ID: "HP221", Name: "program-from-version-manager",
		Summary: "Only a version manager provides a program.",
		Explanation: "nvm, pyenv, cargo and their like extend PATH in a shell's start-up files, which a Cursor that " +
			"is started from the desktop may not have read. If the hook works only when Cursor is started from a " +
			"terminal, this is why."})
)

// A command that is pasted from a web page may hold a no-break space, at which sh does not split.
const (
	noBreakSpace = "\u00a0"
	retypeSpace  = "type a plain space in its place"
)

// installAdvice is for a program that was not found, by its name or its path.
func installAdvice(program string) string {
	if strings.ContainsAny(program, `/\`) {
		return "install it, or correct the path"
	}
	return "install " + program + ", or give its full path"
}

func checkProgram(p *Pass, s step) {
	program := s.Facts.Program
	if s.ProgramUnsure || s.Script == "" && len(s.Meant) > 0 {
		return
	}
	if managed := cmp.Or(program, s.Facts.Script.Interpreter); managed.Manager != "" {
		p.reportCommand(s.hook, codeVersionManager.Infof(
			"only %s provides %s, so a %s that is started from the desktop may not find it",
			managed.Manager, managed.Name, p.Host).WithFix("if the hook does not fire, give the program's full path"))
	}
	oneOfSeveral := s.Conditional && len(s.hook.Probed.Runs) > 1
	severity := warnIf(!oneOfSeveral && !s.Prepared) // an earlier step may install it
	const noShell = "Windows has no dependable %s: it is often absent from PATH, or is WSL's, which sees other files"
	onWindows := p.TargetOS() == command.Windows && p.Host.Shell.PowerShell
	switch {
	case onWindows && launcher.NeedsShell(s.Run) && (p.OS != "" || program.Presence == command.Missing):
		p.reportCommand(s.hook, p.withLauncher(s.hook, codeProgramMissing.Finding(severity, noShell, program.Name)))
	case onWindows && program.Foreign && strings.HasSuffix(program.Name, "sh"):
		p.reportCommand(s.hook, codeProgramMissing.Finding(severity, noShell, program.Name).
			WithFix("use bash through the launcher, which %s writes, or a runtime such as node",
				p.doctorCommand("--fix --os windows")))
	case program.Foreign:
		p.reportCommand(s.hook,
			codeProgramMissing.Finding(severity, "%s does not come with %s", program.Name, osName(p.TargetOS())).
				WithFix("use a program that every system has, or test for it first"))
	case s.windowsProgram(p) != "":
		p.reportCommand(s.hook, codePathSpelling.Finding(severity, "%s exists on Windows only", s.windowsProgram(p)).
			WithFix("name the program without its folder, so that each system finds its own on PATH"))
	case !onWindows && program.Presence != command.Present && strings.Contains(program.Name, noBreakSpace):
		p.reportCommand(s.hook, codeProgramMissing.Finding(severity,
			"a no-break space makes all of %q the program's name", program.Name).WithFix(retypeSpace))
	case program.Presence != command.Missing:
	case filepath.IsAbs(program.Name):
		severity = s.severity()
		if isGenerated(program.Name) {
			severity = p.dependencySeverity(s)
		}
		p.reportCommand(s.hook, codeProgramMissing.Finding(severity, "%s does not exist",
			p.shortPath(s.hook, program.Name)).WithFix("install it, or correct the path"))
	case strings.Contains(program.Name, " "):
		p.reportCommand(s.hook,
			codeProgramMissing.Finding(severity, "the quotes make all of %q the program's name", program.Name).
				WithFix("quote each word by itself"))
	default:
		p.reportCommand(s.hook, codeProgramMissing.Finding(severity, "%s is not on PATH", program.Name).
			WithFix("%s", installAdvice(program.Name)))
	}
}

var driveLetter = pattern.Lazy(`^[A-Za-z]:[\\/]`)

// windowsProgram returns the program's path as written, if that has a drive and the system that runs it has none.
func (s step) windowsProgram(p *Pass) string {
	written := strings.Trim(s.hook.Command[s.ProgramSpan.Start:s.ProgramSpan.End], `"'`)
	if p.TargetOS() == command.Windows || !driveLetter().MatchString(written) ||
		s.Direct && s.Facts.Script.Presence == command.Missing {
		return ""
	}
	return written
}

var codeTaskMissing = define(diag.Code{ID: "HP271", Name: "package-script-missing",
	Summary: "A hook runs a script that `package.json` does not have.",
	Explanation: "`npm run NAME`, and its like in pnpm, Yarn and Bun, looks in the nearest `package.json` from the " +
		"folder that the hook runs in. For a user's hook that is `~/.cursor`, and not the project. Nothing is " +
		"said if an option selects another package or excuses a missing script, or if Yarn or Bun could take " +
		"the name for a program."})

func checkTask(p *Pass, s step) {
	found, name := s.Facts.Task, s.Task.Name
	if !found.Missing || s.Guarded && found.Manifest == "" {
		return
	}
	severity := min(s.severity(), diag.Warning)
	if found.Manifest == "" {
		f := codeTaskMissing.Finding(severity, "there is no package.json to hold the script %q%s", name, runsFrom(s)).
			WithFix("change into the package's folder first")
		if s.hook.Source.Kind != survey.Project {
			f.Fix = `to run the project's script, start with cd "` + p.projectFolder() + `" &&`
		}
		p.reportCommand(s.hook, f)
		return
	}
	f := codeTaskMissing.Finding(severity, "%s has no script %q", p.shortPath(s.hook, found.Manifest), name).
		WithFix("add the script, or remove the hook")
	if len(found.Scripts) > 0 {
		similar, _ := english.Nearest(name, found.Scripts)
		f = f.WithFix("add the script, or name one that is there, such as %q", similar)
	}
	p.reportCommand(s.hook, f)
}
