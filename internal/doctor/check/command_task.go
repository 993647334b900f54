package check

import (
	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/text/english"
)

var codeTaskMissing = define(diag.Code{ID: "HP271", Name: "package-script-missing",
	Summary: "A hook runs a script that `package.json` does not have.",
	Explanation: "`npm run NAME`, and its like in pnpm, Yarn and Bun, looks in the nearest `package.json` from the " +
		"folder that the hook runs in. For a user's hook that is `~/.cursor`, and not the project. Nothing is " +
		"said if an option selects another package or excuses a missing script, or if Yarn or Bun could take " +
		"the name for a program."})

func checkTask(p *Pass, s step) {
	found, name := s.Facts.Task, s.Run.Task.Name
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
