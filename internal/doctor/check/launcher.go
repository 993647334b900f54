package check

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/launcher"
)

var codeLauncherMissing = define(diag.Code{ID: "HP290", Name: "launcher-missing",
	Summary: "A command goes through `" + launcher.Name + "`, which does not exist.",
	Explanation: "The hook then fails on every system. Usually the hooks file was committed without the " +
		"launcher. `--fix` writes it again."})

// checkLaunchers judges whether the launchers of a hook can be started.
func checkLaunchers(p *Pass, hook *survey.Hook) {
	for _, run := range hook.Probed.Launchers {
		s, file, name := step{run, hook}, run.Facts.Script, p.shortPath(hook, run.Script)
		switch {
		case file.Presence == command.Missing:
			p.reportCommand(hook, codeLauncherMissing.Finding(s.severity(), "the launcher %s does not exist", name).
				WithFix("restore it, and commit it with its run bit").
				WithRepair("write it again").WithEdits(writeLauncher(run.Script)))
		case file.NoRunBit && p.TargetOS() != command.Windows:
			p.reportCommand(hook, p.noRunBit(s, file, name))
		}
	}
}

func writeLauncher(file string) diag.Edit {
	return diag.Edit{File: filepath.Clean(file), Text: launcher.Script, Create: true}
}

// withLauncher gives a finding about a hook that Windows cannot start its advice and, on Windows, its repair.
func (p *Pass) withLauncher(hook *survey.Hook, f diag.Finding) diag.Finding {
	const fixFlags = "--fix --os windows"
	source := hook.Source
	if !p.IsCursor() {
		return f.WithFix("start the script with a runtime that Windows has too, such as node")
	}
	if hook.Install != "" || source.Install != "" || source.Kind.IsPlugin() && !p.Fixable(source.Doc.Path) {
		return f.WithFix("its author can add a launcher for Git's bash, with `hookproof doctor %s` in its source",
			fixFlags)
	}
	if p.launchers[source] == "" {
		p.launchers[source] = p.launcherFor(source)
	}
	file, env := p.launchers[source], hook.Probed.Env
	if hook.InWorkspace != nil {
		env.Dir = filepath.Dir(env.PluginRoot) // any folder but the plugin's, which a source is examined from
	}
	text, proven := launcher.Insert(hook.Command, env, file)
	if quotesRoot := strings.Contains(hook.Command, `"${CURSOR_PLUGIN_ROOT}`); !proven && quotesRoot &&
		hook.InWorkspace != nil {
		return f.WithFix("write the script for an interpreter that the command can start with, such as node: " +
			"a launcher would need the quoted plugin root as its first word, which PowerShell cannot parse")
	}
	// Git's bash would run a script for sh in place of the twin that was written for Windows.
	hasTwin := slices.ContainsFunc(hook.Probed.Runs, func(run command.Run) bool { return run.Facts.Script.WindowsTwin })
	if !proven || hasTwin || !p.Fixable(source.Doc.Path) || p.tiedToClaudeCode(hook) {
		return f.WithFix("%s adds a launcher for Git's bash only to a plain command in Cursor's own hooks: "+
			"move this one into a script", p.doctorCommand(fixFlags))
	}
	f.Digest.Repair, f.Digest.NamesFix = "start it through a launcher for Git's bash", true
	f = f.WithFix("%s, which %s writes", f.Digest.Repair, p.doctorCommand(fixFlags))
	// A path that is wrong is corrected first, since the launcher goes beside the scripts.
	misspelt := slices.ContainsFunc(hook.Probed.Runs, func(run command.Run) bool { return len(run.Meant) > 0 })
	unanchored := hook.InWorkspace != nil && len(hook.InWorkspace.Missed) > 0
	if p.TargetOS() != command.Windows || misspelt || unanchored {
		return f
	}
	return f.WithEdits(rewrite(source.Doc, hook.CommandNode, text), writeLauncher(file))
}

// tiedToClaudeCode reports whether a launcher would change how a hook runs beside or in Claude Code.
func (p *Pass) tiedToClaudeCode(hook *survey.Hook) bool {
	// Cursor drops a hook of Claude Code's user file only while one of its own has the very same text.
	twin := slices.ContainsFunc(p.Hooks(), func(other *survey.Hook) bool {
		return other.Source.Kind == survey.ClaudeUser && other.Event == hook.Event && other.Command == hook.Command
	})
	// Claude Code may start elsewhere than in the project root, where a relative launcher is not found.
	fromAnywhere := hook.Source.Kind.IsClaude() &&
		slices.ContainsFunc(hook.Probed.Runs, func(run command.Run) bool { return filepath.IsAbs(run.Written) })
	return twin || fromAnywhere || hook.Node.Get("args") != nil
}

// launcherFor returns where the one launcher of a source belongs: where it has one already, else beside its first
// script, since what keeps that folder in git keeps the launcher too, and else beside the hooks file.
func (p *Pass) launcherFor(source *survey.Source) string {
	folder := filepath.Dir(source.Doc.Path)
	root := folder
	if source.Kind.IsPlugin() {
		root = source.PluginRoot()
	}
	suits := func(file string) bool { return tree.Within(root, file) && p.Fixable(file) && !isGenerated(file) }
	for _, hook := range source.Hooks {
		for _, run := range hook.Probed.Launchers {
			if suits(run.Script) {
				return filepath.Join(filepath.Dir(run.Script), launcher.Name)
			}
		}
	}
	for _, hook := range source.Hooks {
		for _, run := range hook.Probed.Runs {
			script := run.Facts.Script
			if script.Presence == command.Present && launcher.Needed(run) && suits(script.Path) {
				return filepath.Join(filepath.Dir(script.Path), launcher.Name)
			}
		}
	}
	return filepath.Join(folder, launcher.Name)
}
