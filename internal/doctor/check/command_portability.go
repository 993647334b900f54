package check

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/text/pattern"
)

var (
	codeNotPowerShell = define(diag.Code{ID: "HP240", Name: "not-powershell",
		Summary: "A command is written for sh, and Windows runs hooks in PowerShell.",
		Explanation: "PowerShell has no `NAME=value` prefix, `if [ … ]` or `/dev/null`, reads the environment as " +
			"`$env:NAME`, and before version 7 has no `&&`. Cursor's CLI runs " +
			"`& { $input | COMMAND }`, where a quoted program or a script block needs an `&` of its own. " +
			"A command of the form `node script.mjs` runs everywhere; " +
			"put the rest into the script. It is a warning on Windows and with `--os windows`, and otherwise info, " +
			"in files that others share."})
	codeOpensOnWindows = define(diag.Code{ID: "HP241", Name: "script-opens-on-windows",
		Summary: "Windows opens a bare script instead of running it.",
		Explanation: "Windows has no `#!` line, and shows a dialog for a `.sh` or extensionless file. " +
			"`hookproof doctor --fix --os windows` writes a launcher that both sh and cmd run, and puts it before " +
			"the script: on Windows it starts the script in Git's bash, and elsewhere it changes nothing. Commit " +
			"it with its run bit. For a script in another language it is enough to name the interpreter, as in " +
			"`node hook.js`. From Cursor 3.23, a command without an extension runs the `.ps1`, `.exe`, `.bat` or " +
			"`.cmd` file beside it. It is a warning on Windows and with `--os windows`, and otherwise info, in files " +
			"that others share."})
	codePathSpelling = define(diag.Code{ID: "HP242", Name: "path-not-portable",
		Summary: "A path is spelt in a way that only some systems forgive.",
		Explanation: "macOS and Windows ignore letter case, and Windows takes backslashes; Linux, and so most remote " +
			"windows and cloud agents, does neither. A program whose path starts with a drive is a warning on " +
			"any other system."})
)

func checkPortability(p *Pass, hook *survey.Hook) {
	switch kind := hook.Source.Kind; {
	case !p.Host.Shell.PowerShell:
	case p.TargetOS() == command.Windows:
		p.onWindows(hook, hook.Probed.Resolution, diag.Warning)
	case p.hasWindowsCommand(hook): // that one is judged in a run about Windows
	case p.OS == "" && (kind == survey.Project || kind == survey.SourcePlugin):
		env := hook.Probed.Env
		env.OS = command.Windows
		p.onWindows(hook, command.Resolve(hook.Command, env), diag.Info)
	}
}

func (p *Pass) hasWindowsCommand(hook *survey.Hook) bool {
	return slices.ContainsFunc(p.Host.Document.OnWindows, func(name string) bool { return hook.Node.Get(name) != nil })
}

// onWindows reports the first thing that keeps a command from running there.
func (p *Pass) onWindows(hook *survey.Hook, resolved command.Resolution, severity diag.Severity) {
	for _, remark := range resolved.Remarks {
		// An & would not help a script that Windows opens.
		opens := remark.Text == command.LacksCallOperator && slices.ContainsFunc(resolved.Runs, command.Run.OpensOnWindows)
		harmless := remark.Text == command.CommentHidesBrace && !p.Host.Shell.JoinsPayload
		if remark.Kind != command.NotPowerShell || harmless || (opens && hook.MovedFrom == "") {
			continue
		}
		cause, fix := p.notPowerShell(remark.Text)
		f := codeNotPowerShell.Finding(severity, "Windows runs hooks in PowerShell, which %s", cause).
			WithFix("%s", fix).AboutOS("Windows")
		if install := p.InstallAt(hook.Install); install != nil && strings.HasPrefix(hook.Command, "{") &&
			hook.MovedFrom != "" {
			f = f.WithFix("an earlier release wrote this entry: run %s", repairCommand(install))
		}
		if own := p.Host.Document.OnWindows; len(own) > 0 {
			f = f.WithFix("give %q a command in PowerShell's own syntax", own[0])
		}
		p.reportCommand(hook, f)
		return
	}
	for _, run := range resolved.Runs {
		run.Script = cmp.Or(run.Facts.Script.Path, run.Script)
		// A name without extension may stand for a .cmd or an .exe, as it does among installed dependencies.
		if run.OpensOnWindows() && !isGenerated(run.Script) && !hasWindowsTwin(hook, run.Script) {
			f := codeOpensOnWindows.Finding(severity, "Windows opens %s instead of running it",
				p.shortPath(hook, run.Script)).AboutOS("Windows")
			if run.Facts.Script.Binary {
				p.reportCommand(hook, f.WithFix("put a build for Windows beside it, with .exe after its name"))
			} else {
				p.reportCommand(hook, p.withLauncher(hook, f))
			}
			return
		}
	}
}

func hasWindowsTwin(hook *survey.Hook, script string) bool {
	return slices.ContainsFunc(hook.Probed.Runs, func(run command.Run) bool {
		return run.Facts.Script.WindowsTwin && command.SamePath(command.Windows, run.Facts.Script.Path, script)
	})
}

// notPowerShell says what PowerShell does with a construct of sh, and what to write instead.
func (p *Pass) notPowerShell(construct string) (cause, fix string) {
	switch {
	case construct == command.LacksCallOperator && !p.Host.Shell.JoinsPayload:
		return "does not run a command that starts with a quote, a variable or a bracket", ""
	case construct == command.LacksCallOperator:
		return "in Cursor's CLI cannot parse a command that starts with a quote, a variable or a bracket",
			"start it with a bare word, such as node or ./script; & before it works on Windows alone"
	case construct == command.CommentHidesBrace:
		return "in Cursor's CLI loses its closing brace to this comment", "remove the comment"
	case construct == "&&" || construct == "||":
		return "has " + construct + " only from version 7", "move the steps into one script"
	case slices.Contains([]string{"if", "for", "while"}, construct):
		return "takes a leading " + construct + " for a program's name", "move the test into the script"
	case construct == "~":
		return "may hand ~ to a program as it is", "write $HOME for ~"
	case construct[0] == '"':
		return "ends a word at its closing quote", "put the whole path inside the quotes"
	case construct[0] == '$' && !strings.Contains(construct, "{"):
		return "does not read " + construct + " from the environment",
			"use a relative path, or read the variable in the script; $env:" + construct[1:] + " works on Windows alone"
	}
	return "lacks sh's " + construct, "move that part into the script"
}

func checkLetterCase(p *Pass, hook *survey.Hook) {
	for _, run := range hook.Probed.Runs {
		if run.Facts.Script.OtherCase {
			p.reportCommand(hook, codePathSpelling.Infof("%s is spelt %s on disk, so Linux will not find it",
				p.shortPath(hook, run.Script), p.shortPath(hook, run.Facts.Script.Path)).
				WithFix("match the letter case").AboutOS("Linux"))
		}
	}
}

func osName(os string) string {
	switch os {
	case command.Darwin:
		return "macOS"
	case command.Windows:
		return "Windows"
	}
	return "Linux"
}

var codeExecutionPolicy = define(diag.Code{ID: "HP251", Name: "execution-policy",
	Summary: "Windows PowerShell may refuse to run the script.",
	Explanation: "Under the `Restricted` execution policy, `powershell` runs no script file. " +
		"`-ExecutionPolicy Bypass` lifts that for the one process, unless a group policy forbids it."})

// checkPolicy only remarks, since the policy cannot be seen from here.
func checkPolicy(p *Pass, s step) {
	if p.TargetOS() == command.Windows && s.Facts.Script.Presence == command.Present && obeysPolicy(s.hook, s.Run) {
		p.reportCommand(s.hook,
			codeExecutionPolicy.Infof("under the Restricted execution policy, powershell refuses %s", s.Written).
				WithFix("put -ExecutionPolicy Bypass before the script"))
	}
}

// obeysPolicy reports whether a run is Windows PowerShell without -ExecutionPolicy, in any of its abbreviations.
func obeysPolicy(hook *survey.Hook, run command.Run) bool {
	isPolicyFlag := func(word string) bool { return word == "-ep" || strings.HasPrefix(word, "-ex") }
	return strings.TrimSuffix(strings.ToLower(run.Program), ".exe") == "powershell" &&
		!slices.ContainsFunc(strings.Fields(strings.ToLower(hook.Command)), isPolicyFlag)
}

var codeOnesHome = define(diag.Code{ID: "HP243", Name: "path-in-one-home",
	Summary: "A file that others share runs something from one person's home folder.",
	Explanation: "A path such as `/Users/sam/…` exists on one machine, so the hook fails for everyone else. " +
		"It is a remark if the command tests for the file, and if the folder is your own, unless the run has " +
		"`--scope project` or the file is a plugin's source."})

var homeFolder = pattern.Lazy(`^(?:/Users|/home|[A-Za-z]:[\\/]Users)[\\/]([^\\/$%]+)`)

// commonAccounts are the same on every machine that has them, as in a container.
var commonAccounts = []string{
	"Shared", "Public", "linuxbrew", "vscode", "node", "codespace", "gitpod", "runner", "ubuntu", "coder", "app", "dev",
}

func checkHome(p *Pass, hook *survey.Hook) {
	kind := hook.Source.Kind
	shared := kind == survey.Project || kind == survey.SourcePlugin || kind == survey.ClaudeProject
	if !shared || strings.Contains(filepath.Base(hook.Source.File), ".local.") {
		return
	}
	for _, run := range hook.Probed.Runs {
		s := step{run, hook}
		if !s.Guarded && (s.Facts.Script.Presence == command.Missing || s.DirMissing) || s.windowsProgram(p) != "" {
			return // that is reported, and says more
		}
		for _, name := range []string{run.Script, run.Program, run.Dir} {
			found := homeFolder().FindStringSubmatch(name)
			if found == nil || slices.Contains(commonAccounts, found[1]) || !strings.Contains(hook.Command, found[0]) {
				continue
			}
			ownFile := command.SamePath(p.TargetOS(), found[0], p.Home) && !p.ProjectOnly && kind != survey.SourcePlugin
			p.reportCommand(hook, codeOnesHome.Finding(warnIf(!ownFile && !run.Guarded && !run.Conditional),
				"the path lies in the home folder of %s, so this hook works for nobody else", found[1]).
				WithFix("name a script by %s and a program by its name, or start the path with $HOME",
					p.portablePath(hook)))
			return
		}
	}
}
