package check

import (
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/hook/relocate"
)

var (
	codePluginFolderAssumed = define(diag.Code{ID: "HP250", Name: "plugin-folder-assumed",
		Summary: "A plugin's hook looks for the plugin's script in the workspace.",
		Explanation: "Claude Code and Codex run all of a plugin's hooks from the workspace. Cursor runs `stop` and " +
			"`subagentStop` from there, and the others from the plugin's root. So " +
			"`./hooks/end.sh` is not found, or is a file of whichever project is open. For Cursor, `--fix` writes " +
			"`\"${CURSOR_PLUGIN_ROOT}/hooks/end.sh\"`. `hookproof install` does the same in its copy, except in a " +
			"staged marketplace, and `hookproof repair` in a copy that was installed earlier."})
	codeMovedFolder = define(diag.Code{ID: "HP261", Name: "moved-hook-in-plugin-folder",
		Summary: "A moved `stop` or `subagentStop` hook runs in its plugin's folder.",
		Explanation: "Cursor runs a plugin's hooks for these events from the workspace, and their scripts may rely " +
			"on that. An earlier hookproof moved them into a hooks file with a change of folder. `hookproof repair` " +
			"writes the entry anew."})
)

func checkWorkspace(p *Pass, hook *survey.Hook) {
	if hook.InWorkspace != nil && len(hook.InWorkspace.Missed) > 0 {
		p.reportCommand(hook, p.pluginFolderAssumed(hook))
	}
	install := p.InstallAt(hook.Install)
	if eventOf(hook).InWorkspace && hook.MovedFrom != "" && install != nil && relocate.StartsInPlugin(hook.Command) {
		p.ReportHook(hook, nil,
			codeMovedFolder.Infof("this %s hook runs in its plugin's folder, where Cursor would run it from the "+
				"workspace", hook.Event).WithFix("run %s", repairCommand(install)))
	}
}

func (p *Pass) pluginFolderAssumed(hook *survey.Hook) diag.Finding {
	missed, anchored := hook.InWorkspace.Missed, hook.InWorkspace.Anchored
	which := hook.Event + " hooks"
	if p.Host.InWorkspace {
		which = "hooks"
	}
	f := codePluginFolderAssumed.Warnf("the plugin's %s is not found: its %s run from the workspace",
		strings.Join(missed, " and "), which).WithFix(`write "%s/%s"`, p.pluginFolder(), missed[0])
	f.Lowered = true // the verdict must not read as healthy
	install := p.InstallAt(hook.Source.Install)
	// Paths start from another folder in the project's own file, and only a plugin has ${CURSOR_PLUGIN_ROOT}.
	isProjectsToo := func(other *survey.Source) bool {
		return other.Kind == survey.Project && other.File == hook.Source.File
	}
	switch {
	case slices.ContainsFunc(p.Sources, isProjectsToo):
		return f.WithFix("give the plugin a hooks file of its own, and there %s; "+
			"this one is the project's too, where that variable is not set", f.Fix)
	case anchored == "" || hook.Command != hook.CommandNode.Text:
		return f
	case install != nil && !install.Found.Exact:
		return f.WithFix("run %s", repairCommand(install))
	}
	return f.WithEdits(rewrite(hook.Source.Doc, hook.CommandNode, anchored))
}
