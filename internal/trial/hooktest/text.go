package hooktest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/text/english"
	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/text/page"
)

// Text writes a run for a reader, case by case. What fails every case of a suite is told once, before the first.
type Text struct {
	Page *page.Page

	told []string // the rejections so far
}

// Case writes one case: a line if it passed, and all that is known if it failed.
func (t *Text) Case(c CaseResult) {
	p := t.Page
	mark, result, details := page.Pass, ": "+string(c.Effect), c.noteLines()
	if c.Skipped != "" {
		mark, result = page.Painted{Text: "-"}, ": skipped, since "+c.Skipped
	} else if !c.OK {
		mark = page.Fail
		result, details = t.failed(c)
	} else if len(c.Ran) == 0 {
		result += " (no hook ran)"
	}
	p.Line("%s %s: %s%s", mark, p.Place(c.File, c.Line, 0), c.Name, result)
	for _, line := range details {
		p.Line("    %s", line)
	}
}

// failed tells the rejections that are new, and returns what follows the case's name, and the lines beneath it.
func (t *Text) failed(c CaseResult) (result string, details []string) {
	var own []Failure
	for _, failure := range c.Failures {
		text := failure.describe(t.Page.View)
		if !failure.rejection {
			own = append(own, failure)
		} else if !slices.Contains(t.told, text) {
			t.told = append(t.told, text)
			t.Page.Line("%s %s", page.Fail.Saying("error:"), text)
		}
	}
	if len(own) < len(c.Failures) {
		result = ": fails for the error above"
		if c.onlyRejected() {
			return result, nil
		}
	}
	c.Failures = own
	return result, c.details(t.Page.View)
}

// onlyRejected reports whether the rejections are all that there is to say about a case.
func (c CaseResult) onlyRejected() bool {
	return len(c.Ran)+len(c.Notes) == 0 &&
		!slices.ContainsFunc(c.Failures, func(f Failure) bool { return !f.rejection && f.Code != codeMismatch }) &&
		!slices.ContainsFunc(c.NotRun, func(h Hook) bool { return !h.unloaded && !h.unrelated })
}

// End finishes the text, or writes the whole report in another format: json, junit or github.
// The formats for CI name files from the repository that holds dir.
func (t *Text) End(report Report, format, dir string) error {
	p := t.Page
	p.Repository = survey.Repository(dir)
	switch {
	case format == "json":
		return page.JSON(p, report)
	case format == "junit":
		return writeJUnit(p, report, p.View)
	case format == "github":
		annotate(p, report)
	case len(report.Mistakes) == 0:
		t.summarize(report)
	}
	return p.Err()
}

// summarize writes what follows the cases: the hooks that none reached, and a summary.
func (t *Text) summarize(report Report) {
	if len(report.Unreached) > 0 {
		t.Page.Heading(1, "No case reached:")
	}
	for _, line := range listHooks(report.Unreached, t.Page.View) {
		t.Page.Line("  %s", line)
	}
	t.Page.Line("\n%s", report.summary())
}

// listHooks has a line for each hook that did not run. Those of a file that is
// not loaded share one, and so do those of events that the action does not raise.
func listHooks(hooks []Hook, view page.View) (lines []string) {
	var files, events []string
	unloaded := map[string]int{}
	for _, hook := range hooks {
		switch {
		case hook.unloaded:
			files = append(files, hook.File)
			unloaded[hook.File]++
		case hook.unrelated:
			events = append(events, hook.Event)
		default:
			lines = append(lines, hook.describe(view))
		}
	}
	for _, file := range lists.Distinct(files) {
		lines = append(lines, english.Plural(unloaded[file], "hook")+" in "+view.Path(file)+", which is not loaded")
	}
	if len(events) == 0 {
		return lines
	}
	names := english.Some(lists.Distinct(events), "event", false)
	return append(lines, english.Plural(len(events), "hook")+": this action does not raise "+names)
}

// details returns the lines that explain a failed case. Every format but JSON shows these.
func (c CaseResult) details(view page.View) []string {
	var lines []string
	add := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	stream := func(label, text string) {
		for line := range strings.Lines(text) {
			add("    %-7s %s", label, strings.TrimRight(line, "\r\n"))
			label = ""
		}
	}
	add("%d | %s", c.Line, c.SourceLine)
	add("expected: %s", c.Expected)
	add("got:      %s", c.Got)
	for _, failure := range c.Failures {
		if failure.Code != codeMismatch {
			add("%s", failure.describe(view))
		}
	}
	add("raised:   %s", strings.Join(c.Events, ", "))
	if len(c.Ran) == 0 {
		add("no hook ran")
	} else {
		add("ran:")
	}
	for _, run := range c.Ran {
		ending := "no exit code"
		if run.ExitCode != nil {
			ending = fmt.Sprintf("exit %d", *run.ExitCode)
		}
		add("  %s: %s after %d ms", run.describe(view), ending, run.Milliseconds)
		if strings.TrimSpace(run.Stdout) == "" {
			add("    no reply")
		} else {
			stream("reply:", run.Stdout)
		}
		stream("stderr:", run.Stderr)
	}
	if len(c.NotRun) > 0 {
		add("did not run:")
	}
	for _, line := range listHooks(c.NotRun, view) {
		add("  %s", line)
	}
	return append(lines, c.noteLines()...)
}

func (c CaseResult) noteLines() (lines []string) {
	for _, note := range c.Notes {
		lines = append(lines, "note: "+note)
	}
	return lines
}

func (f Failure) describe(view page.View) string {
	text := withFix(f.Message, f.Fix)
	if f.Code != "" && f.Code != codeMismatch {
		text += " (" + f.Code + ")"
	}
	if f.At != nil {
		text = f.At.show(view) + ": " + text
	}
	return text
}

func (h Hook) describe(view page.View) string {
	return view.At(h.File, h.Line, 0) + h.label()
}

// label names a hook without its place, and says why it did not run if that is known.
func (h Hook) label() string {
	text := h.Event
	if h.Command != "" {
		text += " `" + h.Command + "`"
	}
	if h.Reason != "" {
		text += ": " + h.Reason
	}
	return text
}
