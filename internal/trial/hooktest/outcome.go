package hooktest

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/doctor/replay"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/secret"
)

// How many characters a report shows of a text that belongs on one line, and of what a hook printed.
const (
	lineLimit   = 400
	outputLimit = 4000
)

// codeMismatch marks the failure that the case did not get what it expects.
const codeMismatch = "mismatch"

// result compares the trial with what its case expects.
func (t *trial) result(elapsed time.Duration) CaseResult {
	c, mask := t.call.testCase, t.masker()
	line := func(text string) string { return excerpt(text, lineLimit, mask) }
	effect, reply := t.merged()
	result := CaseResult{
		Place: placeOf(c.doc, c.node), Name: line(c.title()), Action: line(c.describeAction()),
		Subject: line(t.suite.subject()), Effect: effect, Events: t.raised, Ran: []HookRun{},
		Milliseconds: milliseconds(elapsed),
	}
	if masked := []byte(mask(reply.String())); json.Valid(masked) {
		result.Reply = masked
	}
	expected, got, met := t.compare(effect, reply, line)
	result.Expected, result.Got = strings.Join(expected, ", "), strings.Join(got, ", ")
	if !met {
		message := "expected " + result.Expected + "; got " + result.Got
		result.Failures = []Failure{{Code: codeMismatch, Message: message}}
	}
	for _, failure := range t.suite.rejections {
		failure.Message, failure.rejection = mask(failure.Message), true
		result.Failures = append(result.Failures, failure)
	}
	for _, failure := range t.failures {
		failure.Message = mask(failure.Message)
		result.Failures = append(result.Failures, failure)
	}
	for _, note := range advice.Distinct(t.notes) {
		result.Notes = append(result.Notes, line(note))
	}
	for _, run := range t.runs {
		result.Ran = append(result.Ran, run.describe(mask))
	}
	result.OK = len(result.Failures) == 0
	if !result.OK {
		result.SourceLine, result.NotRun = line(c.sourceLine()), t.notRun(line)
	}
	return result
}

// compare words each part of the expectation and its counterpart, and reports whether all parts hold.
// Show makes a text of the user's fit for the report.
func (t *trial) compare(
	effect replay.Effect, reply *jsondoc.Node, show func(string) string,
) (expected, got []string, met bool) {
	expect := t.call.expect
	got, met = []string{string(effect)}, true
	if expect.effect != "" {
		expected, met = []string{string(expect.effect)}, expect.effect == effect
	}
	if expect.contains != nil {
		expected = append(expected, "a reply that contains "+show(expect.contains.String()))
		met = met && holdsText(reply, expect.contains.Text)
	}
	if expect.reply != nil {
		expected = append(expected, "the reply "+show(expect.reply.String()))
		met = met && expect.reply.Equal(reply)
	}
	if expect.contains != nil || expect.reply != nil {
		got = append(got, "the reply "+show(reply.String()))
	}
	if expect.content != nil {
		expected = append(expected, "the content "+show(expect.content.String()))
		met = met && t.written != nil && *t.written == expect.content.Text
		if t.written == nil {
			got = append(got, "no file")
		} else {
			got = append(got, "the content "+show(jsondoc.Quote(*t.written)))
		}
	}
	return expected, got, met
}

// holdsText looks for a text in a value's JSON, and in each of its strings, where quotes are not escaped.
func holdsText(value *jsondoc.Node, text string) bool {
	return strings.Contains(value.String(), text) || strings.Contains(value.Str(), text) ||
		slices.ContainsFunc(value.Items, func(item *jsondoc.Node) bool { return holdsText(item, text) })
}

// masker returns what hides secrets: those of a text itself, and those that hooks could repeat without
// the name that gives them away, from the case, the file that it read, their commands and the environment.
func (t *trial) masker() func(string) string {
	sources := []string{t.call.node.String(), t.call.fileText}
	for _, run := range t.runs {
		sources = append(sources, run.hook.Command)
	}
	secrets := secret.In(strings.Join(sources, "\n"))
	secrets.AddEnvironment(t.suite.survey.Env)
	return secrets.Mask
}

// excerpt shortens a text to a number of characters. It masks first: a secret that is cut in two is not recognised.
func excerpt(text string, limit int, mask func(string) string) string {
	const searched = 64 << 10
	runes := []rune(mask(text[:min(len(text), searched)]))
	if len(runes) > limit {
		runes = append(runes[:limit], '…')
	}
	return string(runes)
}

// sourceLine returns the case as it is written, or on one line if it takes several.
func (c *testCase) sourceLine() string {
	written := string(c.doc.Data[c.node.Start:c.node.End])
	if strings.Contains(written, "\n") {
		return c.node.String()
	}
	return written
}

func (r hookRun) describe(mask func(string) string) HookRun {
	result := r.verdict.Result
	run := HookRun{
		Hook: describeHook(r.hook, ""), Milliseconds: milliseconds(result.Elapsed),
		Stdout: excerpt(string(result.Stdout), outputLimit, mask),
		Stderr: excerpt(string(result.Stderr), outputLimit, mask),
	}
	if result.Ending == replay.Exited {
		run.ExitCode = &result.ExitCode
	}
	return run
}

// notRun lists the suite's other hooks, each with the reason.
func (t *trial) notRun(show func(string) string) (hooks []Hook) {
	for _, hook := range t.suite.hooks {
		ran := slices.ContainsFunc(t.runs, func(run hookRun) bool { return run.hook == hook })
		if !ran && hook.Loads == nil {
			described := describeHook(hook, show(t.whyNot(hook)))
			described.unrelated = hook.Event != "" && !slices.Contains(t.call.events(), hook.Event)
			hooks = append(hooks, described)
		}
	}
	return hooks
}

func (t *trial) whyNot(hook *survey.Hook) string {
	switch {
	case t.skipped[hook] != "":
		return t.skipped[hook]
	case hook.Source.NotLoaded != "" || hook.Event == "":
		return neverRuns(hook)
	case slices.Contains(t.call.events(), hook.Event):
		return t.stopped
	}
	return "this action does not raise " + hook.Event
}
