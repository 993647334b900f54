package check

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/matcher"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// Trace lists the hooks that an event would run, and why the others that look meant for
// it would not. Match is the user's --match, and findings are those of Run.
func Trace(s *survey.Survey, findings []diag.Finding, event host.Event, match string) diag.Trace {
	trace := diag.Trace{Event: event.Name, Match: match, Hooks: []diag.Step{}}
	text := ""
	if match != "" {
		// Through a payload, so that --trace and --run select the same hooks.
		text, _ = event.MatcherText(s.Host.Payload(event.Name, host.Occasion{Match: match}))
	}
	faults, unloaded := indexFaults(findings), unloadedInstalls(s, findings)
	for _, source := range s.Sources {
		if source.Doc == nil {
			trace.Hooks = append(trace.Hooks, diag.Step{
				Outcome: diag.Skipped, Subject: source.Subject, File: source.File, Line: source.Fault.Line,
				Reason: source.NotLoaded,
			})
		}
		for _, hook := range source.Hooks {
			misspelt := hook.Event == "" && !source.Claude && s.Host.NearestEvent(hook.Key.Text) == event.Name
			if hook.Event == event.Name || misspelt {
				trace.Hooks = append(trace.Hooks, traceHook(hook, faults, unloaded, event, text))
			}
		}
	}
	trace.Hooks = append(trace.Hooks, disabledSteps(s, event.Name)...)
	for _, stray := range s.Strays {
		trace.Hooks = append(trace.Hooks, diag.Step{
			Outcome: diag.Skipped, Subject: stray.Subject, File: stray.File,
			Reason: s.Host.Name + " does not read this file",
		})
	}
	return trace
}

// faultIndex finds the findings about a hook.
type faultIndex struct {
	failures, deadMatchers, warnings findingsByFile // in the hooks' entries
	inScripts                        map[diag.Entry][]diag.Finding
}

func indexFaults(findings []diag.Finding) faultIndex {
	where := func(holds func(diag.Finding) bool) findingsByFile { return byFile(lists.Filter(findings, holds)) }
	index := faultIndex{
		failures:     where(func(f diag.Finding) bool { return f.Severity == diag.Error || f.Lowered }),
		deadMatchers: where(func(f diag.Finding) bool { return f.Code == codeMatcherDead.ID }),
		warnings: where(func(f diag.Finding) bool {
			fromReplay := f.Milliseconds > 0 // those are told after the trace
			return f.Severity == diag.Warning && !f.Verdict && f.Hook == nil && !fromReplay
		}),
		inScripts: map[diag.Entry][]diag.Finding{},
	}
	for _, f := range lists.Filter(findings, isScriptFault) {
		index.inScripts[*f.Hook] = append(index.inScripts[*f.Hook], f)
	}
	return index
}

// warningsOf words the warnings about one hook: the first in its entry, and those in its script.
func (index faultIndex) warningsOf(hook *survey.Hook) (texts []string) {
	if f := index.warnings.about(hook); f != nil {
		texts = append(texts, f.Message+" ("+f.Code+")")
	}
	for _, f := range index.inScripts[hook.Entry()] {
		texts = append(texts, fmt.Sprintf("%s (%s, at %s:%d)", f.Message, f.Code, filepath.Base(f.File), f.Line))
	}
	return texts
}

func traceHook(
	hook *survey.Hook, faults faultIndex, unloaded map[string]diag.Finding, event host.Event, text string,
) diag.Step {
	source, fault, slip := hook.Source, faults.failures.about(hook), faults.deadMatchers.about(hook)
	step := diag.Step{
		Outcome: diag.WouldRun, Subject: source.Subject, File: source.File, Line: hook.Entry().Line,
		Command: hook.Command, Matcher: hook.Matcher, Directory: hook.Dir,
		InPlugin: source.Kind.IsPlugin() && !event.InWorkspace,
	}
	if hook.Prompt {
		step.Command, step.Directory = "(a prompt)", ""
	}
	answer, why := hook.Fires(event, text)
	if slip != nil && answer != matcher.Yes {
		why += "; " + slip.Message + " (" + slip.Code + ")"
	}
	install, blocked := unloaded[source.Install]
	blocked = blocked && source.Kind == survey.InstalledPlugin
	switch {
	case answer == matcher.No:
		step.Outcome, step.Reason = diag.Skipped, cmp.Or(source.NotLoaded, why)
	case fault != nil:
		step.Outcome, step.Reason = diag.Fails, fault.Message+" ("+fault.Code+")"
	case blocked && install.Severity == diag.Error:
		step.Outcome, step.Reason = diag.Skipped, "the loader of "+install.Subject+" cannot run"
	case blocked:
		step.Outcome = diag.MayRun
		step.Reason = "only if Cursor finds hookproof on its PATH: " + install.Subject + " has no native loader"
	case answer == matcher.Maybe:
		step.Outcome, step.Reason = diag.MayRun, why
	case source.Kind == survey.CLIPlugin:
		step.Outcome, step.Reason = diag.MayRun, "only in cursor-agent"
	case source.Kind.IsClaude(), source.Kind == survey.ClaudePlugin:
		step.Outcome, step.Reason = diag.MayRun, "unless the import of Claude Code's hooks is switched off in Cursor"
	case source.MayBeInactive:
		step.Outcome, step.Reason = diag.MayRun, "only if the plugin is enabled in "+source.Host.Name
	case source.Kind == survey.SourcePlugin:
		step.Reason = "once the plugin is installed"
	}
	if step.Outcome == diag.WouldRun || step.Outcome == diag.MayRun {
		step.Warnings = faults.warningsOf(hook)
	}
	return step
}
