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
	errs := byFile(lists.Filter(findings, func(f diag.Finding) bool { return f.Severity == diag.Error || f.Lowered }))
	slips := byFile(lists.Filter(findings, func(f diag.Finding) bool { return f.Code == codeMatcherDead.ID }))
	warnings := lists.Filter(findings, func(f diag.Finding) bool {
		return f.Severity == diag.Warning && !f.Verdict && f.Milliseconds == 0 // a replay's are told after the trace
	})
	inEntries := byFile(lists.Filter(warnings, func(f diag.Finding) bool { return f.Hook == nil }))
	inScripts := map[diag.Entry][]diag.Finding{}
	for _, f := range lists.Filter(warnings, isScriptFault) {
		inScripts[*f.Hook] = append(inScripts[*f.Hook], f)
	}
	unloaded := unloadedInstalls(s, findings)
	for _, source := range s.Sources {
		if source.Doc == nil {
			trace.Hooks = append(trace.Hooks, diag.Step{
				Outcome: diag.Skipped, Subject: source.Subject, File: source.File, Line: source.Fault.Line,
				Reason: source.NotLoaded,
			})
		}
		cause, blocked := unloaded[source.Install]
		blocked = blocked && source.Kind == survey.InstalledPlugin
		for _, hook := range source.Hooks {
			misspelt := hook.Event == "" && !source.Claude && s.Host.NearestEvent(hook.Key.Text) == event.Name
			if hook.Event == event.Name || misspelt {
				step := traceHook(hook, errs.about(hook), slips.about(hook), event, text)
				if blocked && step.Outcome != diag.Skipped && step.Outcome != diag.Fails {
					step.Outcome, step.Reason = diag.Skipped, "the loader of "+cause.Subject+" cannot run"
					if cause.Severity < diag.Error {
						step.Outcome = diag.MayRun
						step.Reason = "only if Cursor finds hookproof on its PATH: " + cause.Subject +
							" has no native loader"
					}
				}
				if step.Outcome == diag.WouldRun || step.Outcome == diag.MayRun {
					step.Warnings = warningsOf(hook, inEntries, inScripts[hook.Entry()])
				}
				trace.Hooks = append(trace.Hooks, step)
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

// warningsOf words the warnings about one hook: the first in its entry, and those in its script.
func warningsOf(hook *survey.Hook, inEntries findingsByFile, inScript []diag.Finding) (texts []string) {
	if f := inEntries.about(hook); f != nil {
		texts = append(texts, f.Message+" ("+f.Code+")")
	}
	for _, f := range inScript {
		texts = append(texts, fmt.Sprintf("%s (%s, at %s:%d)", f.Message, f.Code, filepath.Base(f.File), f.Line))
	}
	return texts
}

// traceHook takes the error in the hook and the slip in its matcher, each of which may be nil.
func traceHook(hook *survey.Hook, fault, slip *diag.Finding, event host.Event, text string) diag.Step {
	source := hook.Source
	step := diag.Step{
		Outcome: diag.WouldRun, Subject: source.Subject, File: source.File, Command: hook.Command,
		Matcher: hook.Matcher, Directory: hook.Dir, InPlugin: source.Kind.IsPlugin() && !event.InWorkspace,
	}
	step.Line = hook.Entry().Line
	if hook.Prompt {
		step.Command, step.Directory = "(a prompt)", ""
	}
	answer, why := hook.Fires(event, text)
	if slip != nil && answer != matcher.Yes {
		why += "; " + slip.Message + " (" + slip.Code + ")"
	}
	switch {
	case answer == matcher.No:
		step.Outcome, step.Reason = diag.Skipped, cmp.Or(source.NotLoaded, why)
	case fault != nil:
		step.Outcome, step.Reason = diag.Fails, fault.Message+" ("+fault.Code+")"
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
	return step
}
