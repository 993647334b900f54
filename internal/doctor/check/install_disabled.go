package check

import (
	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/survey"
)

var codeDisabled = define(diag.Code{ID: "HP440", Name: "hook-disabled",
	Summary: "Hooks of an installed plugin were switched off.",
	Explanation: "`hookproof disable` recorded that in the receipt, so they stay off through updates and repairs. " +
		"`hookproof enable` switches them on again."})

func checkDisabled(p *Pass) {
	for _, install := range p.Installs {
		for _, hooks := range install.Recorded().Disabled {
			f := codeDisabled.Infof("%s is switched off", hooks.Describe())
			if gone := hooks.Hook != "" && hooks.Number == 0; !gone {
				f.Fix = install.Flags.Command("enable", hooks.String()) + " switches it on"
			}
			f.File = install.Found.ReceiptPath
			p.Report(install.Origin, f)
		}
	}
}

// disabledSteps lists the hooks of an event that do not run because they were switched off.
func disabledSteps(s *survey.Survey, event string) []diag.Step {
	var steps []diag.Step
	for _, install := range s.Installs {
		for _, hook := range install.Disabled {
			if hook.Event == event {
				steps = append(steps, diag.Step{
					Outcome: diag.Skipped, Subject: "plugin " + hook.Plugin, File: install.Found.ReceiptPath,
					Command: hook.Command, InPlugin: true,
					Reason: "it is disabled; " + install.Flags.Command("enable", hook.String()) + " switches it on",
				})
			}
		}
	}
	return steps
}
