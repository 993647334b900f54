package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/canary"
	"github.com/hookproof/hookproof/internal/doctor/replay"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/text/english"
)

// Answer replies to the question that the experiments or the trace ask, and is nil if there is none.
func Answer(tried Experiments, trace *diag.Trace) *diag.Answer {
	switch {
	case tried.Replay != nil:
		return replayAnswer(tried.Replay)
	case tried.Live != nil:
		return liveAnswer(tried.Live)
	case trace != nil:
		return traceAnswer(*trace)
	}
	return nil
}

// replayAnswer says whether the action is blocked. Where the user chose no action, it speaks of the samples.
func replayAnswer(played *Replay) *diag.Answer {
	var chosen []*replay.Trial
	if played.chosen != nil {
		chosen = played.chosen.Trials
	}
	if decided := decide(chosen); decided.hooks > 0 {
		return &diag.Answer{Effect: string(decided.effect), Message: decided.sentence}
	}
	decided := decide(slices.Concat(chosen, played.sampled))
	if decided.hooks == 0 && decided.leftAside == "" {
		return &diag.Answer{Effect: string(host.Allowed), Message: "no hook ran, so the action would be allowed"}
	}
	if decided.hooks == 0 {
		return &diag.Answer{Message: "every hook was skipped, so it is not known what they decide"}
	}
	if decided.effect == host.Allowed || decided.effect == host.Proceeds {
		decided.sentence = "every action would go on" + decided.leftAside
	}
	return &diag.Answer{
		Effect:  string(decided.effect),
		Message: "with sample input, " + decided.sentence + "; --match or --payload tries your own",
	}
}

func liveAnswer(live *canary.Outcome) *diag.Answer {
	var called, notCalled []string
	for _, probe := range live.Probes {
		if probe.Delivered() {
			called = append(called, probe.Channel.Hooks())
		} else if probe.Skipped == nil {
			notCalled = append(notCalled, probe.Channel.Hooks())
		}
	}
	if len(called) == 0 {
		return &diag.Answer{Message: "no canary arrived for an action of the agent"}
	}
	message := "a canary arrived for " + strings.Join(called, ", ")
	if len(notCalled) > 0 {
		message += "; none did for " + strings.Join(notCalled, ", ")
	}
	return &diag.Answer{Message: message}
}

func traceAnswer(trace diag.Trace) *diag.Answer {
	counts := map[diag.Outcome]int{}
	warned := 0
	for _, step := range trace.Hooks {
		counts[step.Outcome]++
		if len(step.Warnings) > 0 {
			warned++
		}
	}
	message := "no hook would run"
	if n := counts[diag.WouldRun]; n > 0 {
		message = english.Plural(n, "hook") + " would run"
	} else if counts[diag.MayRun] > 0 {
		message = "no hook is certain to run"
	}
	message += " for " + trace.Event
	if n := counts[diag.MayRun]; n > 0 {
		message += fmt.Sprintf(", %d may run", n)
	}
	if n := counts[diag.Fails]; n > 0 {
		message += fmt.Sprintf(", %d would fail", n)
	}
	if warned > 0 {
		message += fmt.Sprintf("; %d with a warning", warned)
	}
	return &diag.Answer{Message: message}
}

// Hooks lists every entry that the survey found. The list is never nil.
func Hooks(s *survey.Survey) []diag.Hook {
	hooks := []diag.Hook{}
	for _, hook := range s.Hooks() {
		source := hook.Source
		hooks = append(hooks, diag.Hook{
			Subject: source.Subject, Event: cmp.Or(hook.Event, hook.Key.Text), Command: hook.Command,
			Prompt: hook.Prompt, Matcher: hook.Matcher, File: source.Doc.Path, Line: hook.Entry().Line,
			Skipped: cmp.Or(source.NotLoaded, hook.Skipped()), Guard: isOwnGuard(hook),
		})
	}
	return hooks
}

// isOwnGuard reports whether a hook is one for `hookproof probe` to try, and for the project's authors to mend.
func isOwnGuard(hook *survey.Hook) bool {
	source := hook.Source
	comesBefore := func(kind string) bool {
		return kind != host.ActionMCP && slices.Contains(source.Host.Actions[kind].Before, hook.Event)
	}
	return (source.Kind == survey.Project || source.Kind == survey.SourcePlugin) && hook.Install == "" &&
		hook.Script != nil && slices.ContainsFunc(host.NamedActions, comesBefore) && hasRefusal(hook.Script)
}

// Versions names the Cursors that seem to be in use, and this system.
func Versions(s *survey.Survey, tried Experiments, own string) diag.Versions {
	versions := diag.Versions{Hookproof: own, OS: s.HostOS}
	if !s.IsCursor() {
		return versions
	}
	for _, build := range newPass(s, tried).builds() {
		if build.CLI() {
			versions.CursorAgent = cmp.Or(versions.CursorAgent, build.Version)
		} else {
			versions.Cursor = cmp.Or(versions.Cursor, build.Version)
		}
	}
	return versions
}
