package check

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/host"
)

var openingComments = script.Pattern(`^#!.*\n(?:#.*\n)*`)

// folderEdits has a shell script go to the project, if every hook that loads it was written to start there.
// Other hosts do not set the variable, so for them it stays where it is.
func (h scriptedHook) folderEdits() []diag.Edit {
	if len(h.Scripts) == 0 {
		return nil
	}
	file := h.Scripts[0]
	start := len(openingComments().FindString(file.Text))
	if start == 0 || command.LanguageOf(file.Path, file.Text, "") != command.Shell {
		return nil
	}
	for _, hook := range h.pass.Hooks() {
		if hook.Script != nil && slices.Contains(hook.Script.Files, file) && !expectsProject(hook, file) {
			return nil
		}
	}
	line := fmt.Sprintf("cd \"${%s:-.}\"\n", h.event.Host.VariableFor(host.HoldsProject))
	return []diag.Edit{{File: file.Path, Start: start, End: start, Text: line, Widens: true, Wakes: true}}
}

// expectsProject reports whether a hook of Claude Code does no more than start a script by its full path.
// Then each relative path in the script means the project, and $0 still leads to the script after a cd.
func expectsProject(hook *survey.Hook, file *script.File) bool {
	runs := hook.Probed.Runs
	return hook.Claude && len(runs) == 1 && runs[0].Script == file.Path && filepath.IsAbs(runs[0].Written)
}
