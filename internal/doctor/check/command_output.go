package check

import (
	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/survey"
)

var codeOutputFolder = define(diag.Code{ID: "HP270", Name: "redirect-folder-missing",
	Summary: "A command redirects its output into a folder that does not exist.",
	Explanation: "The shell creates the file but not its folder, and then does not start the program at all. " +
		"Git keeps no empty folder, so a folder for logs is often there for its author and in no other clone."})

func checkOutputs(p *Pass) {
	for _, hook := range p.commandHooks() {
		if len(hook.Probed.Unwritable) == 0 {
			continue
		}
		output, severity := hook.Probed.Unwritable[0], diag.Warning
		if output.InWorkspace && hook.Source.Kind == survey.SourcePlugin {
			severity = diag.Info // it will run in other projects than this one
		}
		p.reportCommand(hook, codeOutputFolder.Finding(severity,
			"the folder %s does not exist, so the shell cannot write to %s and skips that command",
			p.shortPath(hook, output.Folder), p.shortPath(hook, output.Path)).
			WithFix("make the folder with mkdir -p first, or have the script write the file"))
	}
}
