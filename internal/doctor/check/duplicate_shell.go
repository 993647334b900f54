package check

import (
	"slices"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host/matcher"
)

var codeBothShellEvents = define(diag.Code{ID: "HP272", Name: "script-on-both-shell-events",
	Summary: "One script is registered for both `preToolUse` and `beforeShellExecution`.",
	Explanation: "A shell command raises both events, so the script runs twice for it, each time with another " +
		"payload. That is right for a script that tells the two apart by `hook_event_name`."})

func checkBothShellEvents(p *Pass) {
	preToolUse, _ := p.Event("preToolUse")
	hooks, onShellTool := p.commandHooks(), map[string][]*survey.Hook{}
	for _, hook := range hooks {
		if answer, _ := hook.Fires(preToolUse, "Shell"); answer == matcher.Yes {
			for what := range p.jobs(hook) {
				onShellTool[what] = append(onShellTool[what], hook)
			}
		}
	}
	for _, hook := range hooks {
		if hook.Event != "beforeShellExecution" || hook.Source.NotLoaded != "" {
			continue
		}
		for what, name := range p.jobs(hook) {
			others := onShellTool[what]
			at := slices.IndexFunc(others, func(other *survey.Hook) bool { return loadedTogether(other, hook) })
			if at >= 0 {
				p.ReportHook(hook, nil,
					codeBothShellEvents.Infof("a shell command runs %s twice: here, and on preToolUse from %s",
						name, placeOf(others[at], hook)).
						WithFix("if once is enough, give the preToolUse entry a matcher that leaves out Shell"))
				break
			}
		}
	}
}
