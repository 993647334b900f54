package check

import (
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/gitrepo"
	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/text/page"
	"github.com/hookproof/hookproof/internal/text/quote"
)

var (
	codeNotVisible = define(diag.Code{ID: "HP001", Name: "not-visible",
		Summary: "What the doctor cannot see from here.",
		Explanation: "Team hooks come from Cursor's servers. Whether a workspace is trusted (project hooks run only " +
			"there), which marketplace plugins are enabled, whether Claude Code's settings are loaded, and whether " +
			"local plugins are allowed (on Enterprise plans, not by default) is Cursor's own state. " +
			"With `--scope project`, nothing outside the project is read."})
	codeNotRead = define(diag.Code{ID: "HP002", Name: "not-read", Summary: "A place that may hold hooks was not read.",
		Explanation: "It is a warning if reading failed, and a remark if the place was left out on purpose: an " +
			"unfinished download, a plugin in another repository, or a link that leaves the project under " +
			"`--scope project`. A script whose code was not read, and what git would not tell, are remarks too."})
	codeNoHooks = define(diag.Code{ID: "HP003", Name: "no-hooks", Summary: "No source of hooks was found.",
		Explanation: "Cursor reads `.cursor/hooks.json` in the folder that it has open, and in the home directory. " +
			"The doctor takes the nearest folder upward with `.cursor` or `.git` for the project; `--project` and " +
			"`--profile` name others."})
	codeMisplaced = define(diag.Code{ID: "HP115", Name: "misplaced-file",
		Summary: "A hooks file or a plugin lies where Cursor does not read it.",
		Explanation: "Cursor reads `.cursor/hooks.json` of the project and of the home directory, and in a plugin " +
			"what the manifest's `hooks` names, or else `hooks/hooks.json`. A portable package, which has only a " +
			"root `plugin.json`, has no hooks. A local plugin is a folder in `~/.cursor/plugins/local`. " +
			"No `settings.json` of Cursor holds hooks, and a file such as `hooks-cursor.json` counts only if the " +
			"manifest names it."})
)

// passedOver words a plugin's hooks file for Cursor, in whose place Cursor reads the one for Claude Code.
func passedOver(plugin *survey.Plugin, file string) diag.Finding {
	name, _ := page.Below(plugin.Root, file)
	f := codeMisplaced.Warnf("no manifest names this file, so Cursor runs the hooks for Claude Code in its place").
		WithFix(`put "hooks": "./%s" into %s`, name, layout.Manifest)
	if plugin.Kind == survey.SourcePlugin && plugin.Described.ManifestPlace() != layout.Manifest {
		f.Severity = diag.Info // it is not offered as a Cursor plugin, and the file may be meant for copying
		f.Message += "; that may be meant, as the plugin has no manifest for Cursor"
	}
	return f
}

func checkCoverage(p *Pass) {
	for _, stray := range p.Strays {
		f := codeMisplaced.Warnf("%s does not read this file, so its hooks never run", p.Host)
		proper := page.View{Project: p.Project, Home: p.Home}.Path(stray.Proper)
		switch plugin := stray.Plugin; {
		case stray.Whole:
			f = codeMisplaced.Warnf("Cursor does not load a plugin from here").
				WithFix("move it into a folder of its own in %s", proper)
		case stray.Settings != nil:
			f = at(stray.Settings, stray.Key, codeMisplaced.Warnf("Cursor reads no hooks from its settings").
				WithFix("move them to %s", proper))
		case plugin == nil:
			f = f.WithFix("move its hooks to %s", proper)
		case plugin.Described.Portable():
			f = f.WithFix("a portable package has no hooks: add .cursor-plugin/plugin.json to the plugin")
		case len(plugin.Sources) > 0:
			f = passedOver(plugin, stray.File)
		default:
			name, _ := page.Below(plugin.Root, stray.File)
			f = f.WithFix(`add "hooks": "./%s" to the manifest, or move it to hooks/hooks.json`, name)
		}
		if stray.Claude && stray.Plugin == nil {
			f.Fix += ", " + inCursorsShape
		}
		p.Report(stray.Origin, f)
	}
	if len(p.Sources)+len(p.TeamFolders) == 0 {
		p.Report(survey.Origin{Subject: "hooks"}, codeNoHooks.Infof("none are registered"))
	}
	for _, unseen := range p.Unseen {
		p.Report(survey.Origin{Subject: "not read", File: unseen.Path},
			atLine(unseen.Path, unseen.Line, codeNotRead.Finding(warnIf(unseen.Failed), "%s", unseen.Reason)))
	}
	hidden := "team hooks, and whether Cursor trusts this workspace"
	switch {
	case p.ProjectOnly:
		hidden = "anything outside the project"
	case p.Host.Settings.Trust != nil && !p.TrustKnown:
		hidden = p.Host.Hidden + "; also whether the other hooks are trusted, since your settings for " +
			p.Host.Name + " are missing or unreadable"
	case p.Host.Hidden != "":
		hidden = p.Host.Hidden
	case p.Project == "":
		hidden = "team hooks, and any project (none was found from here)"
	}
	p.Report(survey.Origin{Subject: notSeen}, codeNotVisible.Infof("%s", hidden))
	reportUnreadScripts(p)
	reportUnreadByGit(p, p.NestedErr, "the hooks files of subfolders")
	for _, install := range p.Installs {
		reportUnreadByGit(p, install.GitErr, "whether a teammate's clone gets all of "+install.Subject)
	}
}

// PassedOver returns the remark that the hooks of some hosts, given by their names, were not checked.
func PassedOver(names string) diag.Finding {
	f := codeNotRead.Infof("the hooks for %s, which --host all checks too", names)
	f.Subject = "passed over"
	return f
}

// notSeen is the subject of what a report without faults does not vouch for.
const notSeen = "not seen"

// reportUnreadScripts names each script once, however many hooks load it.
func reportUnreadScripts(p *Pass) {
	told := map[string]bool{"": true}
	for _, hook := range p.scriptHooks() {
		for _, gap := range hook.Script.Gaps {
			if !told[gap.Unread] {
				told[gap.Unread] = true
				p.Report(survey.Origin{Subject: notSeen, File: gap.Unread}, codeNotRead.Infof("%s", gap.Reason))
			}
		}
	}
}

// reportUnreadByGit says what stays unknown because git failed, if it did.
func reportUnreadByGit(p *Pass, err error, what string) {
	switch {
	case gitrepo.OtherOwner(err):
		p.Report(survey.Origin{Subject: notSeen},
			codeNotRead.Infof("%s: git refuses this checkout, which belongs to another user", what).
				WithFix("if you trust it, run git config --global --add safe.directory %s",
					quote.For(p.HostOS, survey.Repository(p.Project))))
	case err != nil:
		cause, _, _ := strings.Cut(err.Error(), "\n")
		p.Report(survey.Origin{Subject: notSeen}, codeNotRead.Infof("%s: git failed: %s", what, cause))
	}
}
