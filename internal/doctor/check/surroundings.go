package check

import (
	"path/filepath"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/text/page"
	"github.com/hookproof/hookproof/internal/text/quote"
)

var (
	codeTeamHooks = define(diag.Code{ID: "HP150", Name: "team-hooks",
		Summary: "Cursor has synced a team's hooks to this machine.",
		Explanation: "They run beside all others, and a `deny` of theirs wins. The layout of their folder is not " +
			"documented, so the doctor names it and neither checks, traces nor replays them. A team's " +
			"administrators change them in Cursor's dashboard."})
	codeNestedHooks = define(diag.Code{ID: "HP151", Name: "hooks-in-subfolder",
		Summary: "A subfolder of the project has a `.cursor/hooks.json` of its own.",
		Explanation: "Cursor reads that file only when the subfolder itself is opened as the workspace. The doctor " +
			"finds those that git tracks, and checks one when `--project` names its folder."})
	codePromptInPlugin = define(diag.Code{ID: "HP152", Name: "prompt-hook-in-plugin",
		Summary: "A plugin has a prompt hook, which Cursor does not run from there.",
		Explanation: "Plugins have command hooks only. It is a remark in a plugin that Cursor imports from Claude " +
			"Code, where the hook does run."})
)

func checkSurroundings(p *Pass) {
	for _, folder := range p.TeamFolders {
		p.Report(survey.Origin{Subject: "team hooks", File: folder},
			codeTeamHooks.Infof("your team's hooks are synced here and run too; they were not checked"))
	}
	for _, file := range p.NestedHooks {
		folder := filepath.Dir(filepath.Dir(file))
		name, _ := page.Below(p.Project, folder)
		f := codeNestedHooks.Infof("these hooks run only when %s itself is opened in Cursor", name).
			WithFix("check them with `hookproof doctor --project %s`", quote.For(p.HostOS, folder))
		p.Report(survey.Origin{Subject: "project"}, atLine(file, 1, f))
	}
}

func checkPromptInPlugin(p *Pass, hook *survey.Hook) {
	if hook.LostInPlugin() && hook.Event != "" {
		f := codePromptInPlugin.Finding(warnIf(hook.Source.Kind != survey.ClaudePlugin),
			"%s runs only the command hooks of a plugin, so this one never runs", p.Host).
			WithFix("make it a command hook, or move it to the project's or the user's hooks.json")
		p.ReportHook(hook, hook.Node.Get("type"), f)
	}
}
