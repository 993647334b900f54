package hooktest

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/doctor/replay"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/hosts"
	"github.com/hookproof/hookproof/internal/text/lists"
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
	c, mask := t.of, t.masker()
	line := func(text string) string { return excerpt(text, lineLimit, mask) }
	outcome := t.Outcome()
	effect, reply := outcome.Effect, replay.NodeOf(outcome.Reply)
	if effect == host.Proceeds {
		effect = host.Allowed
	}
	failures, notes := t.remarks()
	result := CaseResult{
		Place: c.Place, Name: line(c.Title()), Action: line(c.describeAction()),
		Subject: line(t.suite.Name), Effect: effect, Events: append([]string{}, t.Raised...), Ran: []HookRun{},
		Host: t.suite.Survey.Host.ID, Milliseconds: milliseconds(elapsed),
	}
	if masked := []byte(mask(reply.String())); json.Valid(masked) {
		result.Reply = masked
	}
	expected, got, met := t.compare(effect, reply, line)
	result.Expected, result.Got = strings.Join(expected, ", "), strings.Join(got, ", ")
	if !met {
		message := "expected " + result.Expected + "; got " + result.Got
		result.Failures = []Failure{{Code: codeMismatch, Message: message}}
		if t.Kind == host.ActionRead && t.Content == nil && tree.Exists(t.stage.Absolute(t.Target)) {
			notes = append(notes, `the payload holds nothing of the real file: give the text to find in "content"`)
		}
	}
	for i, failure := range slices.Concat(t.suite.rejections, failures) {
		failure.Message, failure.rejection = mask(failure.Message), i < len(t.suite.rejections)
		result.Failures = append(result.Failures, failure)
	}
	result.Notes = lists.Map(lists.Distinct(notes), line)
	for _, run := range t.Runs() {
		result.Ran = append(result.Ran, describeRun(run, mask))
	}
	result.OK = len(result.Failures) == 0
	if !result.OK {
		result.SourceLine, result.NotRun = line(c.sourceLine()), t.notRun(line)
	}
	return result
}

// skipped returns the result of a case whose action the host lacks.
func (s *Suite) skipped(c *Case, reason string) CaseResult {
	line := func(text string) string { return excerpt(text, lineLimit, secret.In(c.node.String()).Mask) }
	return CaseResult{
		Place: c.Place, Name: line(c.Title()), Action: line(c.describeAction()), Subject: line(s.Name),
		Host: s.Survey.Host.ID, Skipped: reason, Events: []string{}, Ran: []HookRun{},
	}
}

// lackedBy says what a host lacks for the case, or is empty.
func (c *Case) lackedBy(h *host.Host) string {
	events := c.Events(h)
	if len(events) == 0 {
		return h.Name + " has no action " + c.Kind
	}
	if _, known := h.Event(events[0]); !known {
		return h.Name + " has no event " + events[0]
	}
	for _, member := range c.Payload.Members() {
		if key := member.Key.Text; !h.IsPayloadField(key) && hosts.All[0].IsPayloadField(key) {
			return h.Name + " sends no " + key
		}
	}
	return ""
}

// compare words each part of the expectation and its counterpart, and reports whether all parts hold.
// Show makes a text of the user's fit for the report.
func (t *trial) compare(
	effect host.Effect, reply *jsondoc.Node, show func(string) string,
) (expected, got []string, met bool) {
	expect := t.of
	got, met = []string{string(effect)}, true
	if expect.Effect != "" {
		expected, met = []string{string(expect.Effect)}, expect.Effect == effect
		met = met || expect.Effect == Stopped && effect.Stops()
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
	if t.Leaves != nil {
		expected = append(expected, "the content "+show(t.Leaves.String()))
		met = met && t.Written != nil && *t.Written == t.Leaves.Text
		if t.Written == nil {
			got = append(got, "no file")
		} else {
			got = append(got, "the content "+show(jsondoc.Quote(*t.Written)))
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
// the name that gives them away, from the case, their commands and the environment, or from the real
// file of a read, which no payload holds but a hook may open.
func (t *trial) masker() func(string) string {
	sources := []string{t.of.node.String(), t.Content.Str()}
	if t.Env != nil {
		sources = append(sources, t.Env.String())
	}
	if t.Kind == host.ActionRead || t.Kind == host.ActionTab || t.Kind == host.ActionGrep {
		text, _ := t.stage.ReadInside(t.stage.Absolute(t.Target)) // what we cannot read, a hook cannot either
		sources = append(sources, text)
	}
	for _, run := range t.Runs() {
		sources = append(sources, run.Entry.Command)
	}
	secrets := secret.In(strings.Join(sources, "\n"))
	secrets.AddEnvironment(t.suite.Survey.Env)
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
func (c *Case) sourceLine() string {
	written := string(c.doc.Data[c.node.Start:c.node.End])
	if strings.Contains(written, "\n") {
		return c.node.String()
	}
	return written
}

func describeRun(r *replay.Trial, mask func(string) string) HookRun {
	result := r.Result
	run := HookRun{
		Hook: Describe(r.Entry, ""), Milliseconds: milliseconds(result.Elapsed),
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
	for _, hook := range t.suite.Hooks {
		reason := "this action does not raise " + hook.Event
		if at := slices.IndexFunc(t.Trials, func(run *replay.Trial) bool { return run.Entry == hook }); at >= 0 {
			reason = t.Trials[at].Skipped
		} else if hook.Event == "" {
			reason = neverRuns(hook)
		}
		if reason != "" && hook.Loads == nil {
			described := Describe(hook, show(cmp.Or(hook.Source.NotLoaded, reason)))
			described.unrelated = hook.Event != "" && !slices.Contains(t.Events(hook.Source.Host), hook.Event)
			hooks = append(hooks, described)
		}
	}
	return hooks
}
