package check

import (
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/hook/command"
)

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
