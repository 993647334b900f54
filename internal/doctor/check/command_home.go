package check

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/text/pattern"
)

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

func checkHomes(p *Pass) {
	for _, hook := range p.commandHooks() {
		source := hook.Source
		shared := source.Kind == survey.Project || source.Kind == survey.SourcePlugin ||
			source.Kind == survey.ClaudeProject
		if shared && !strings.Contains(filepath.Base(source.File), ".local.") {
			reportHome(p, hook)
		}
	}
}

func reportHome(p *Pass, hook *survey.Hook) {
	for i, run := range hook.Probed.Runs {
		s := step{run, hook.Probed.Facts[i], hook}
		if !s.Guarded && (s.Facts.Script.Presence == command.Missing || s.DirMissing) || s.windowsProgram(p) != "" {
			return // that is reported, and says more
		}
		for _, name := range []string{run.Script, run.Program, run.Dir} {
			found := homeFolder().FindStringSubmatch(name)
			if found == nil || slices.Contains(commonAccounts, found[1]) || !strings.Contains(hook.Command, found[0]) {
				continue
			}
			f := codeOnesHome.Warnf(
				"the path lies in the home folder of %s, so this hook works for nobody else", found[1]).
				WithFix("name a script by %s and a program by its name, or start the path with $HOME",
					p.portablePath(hook))
			ownFile := command.SamePath(p.TargetOS(), found[0], p.Home) && !p.ProjectOnly &&
				hook.Source.Kind != survey.SourcePlugin
			if ownFile || run.Guarded || run.Conditional {
				f.Severity = diag.Info
			}
			p.reportCommand(hook, f)
			return
		}
	}
}
