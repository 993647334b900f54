package hooktest

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/text/advice"
)

// Text writes a run for a reader, case by case. What fails every case of a suite is told once, before the first.
type Text struct {
	Out  io.Writer
	View diag.View

	told []string // the rejections so far
}

// Case writes one case: a line if it passed, and all that is known if it failed.
func (t *Text) Case(c CaseResult) error {
	head := diag.Printable(fmt.Sprintf("%s:%d: %s", t.View.Path(c.File), c.Line, c.Name))
	if !c.OK {
		return writeLines(t.Out, t.failed(c, paint(t.View, color.FgRed, "✗")+" "+head))
	}
	head += ": " + string(c.Effect)
	if len(c.Ran) == 0 {
		head += " (no hook ran)"
	}
	head = paint(t.View, color.FgGreen, "✓") + " " + head
	return writeLines(t.Out, append([]string{head}, indent(c.noteLines())...))
}

func (t *Text) failed(c CaseResult, head string) (lines []string) {
	var own []Failure
	for _, failure := range c.Failures {
		text := diag.Printable(failure.describe(t.View))
		if !failure.rejection {
			own = append(own, failure)
		} else if !slices.Contains(t.told, text) {
			t.told = append(t.told, text)
			lines = append(lines, paint(t.View, color.FgRed, "error:")+" "+text)
		}
	}
	if len(own) < len(c.Failures) {
		head += ": fails for the error above"
		if c.onlyRejected() {
			return append(lines, head)
		}
	}
	c.Failures = own
	return slices.Concat(lines, []string{head}, indent(c.details(t.View)))
}

// onlyRejected reports whether the rejections are all that there is to say about a case.
func (c CaseResult) onlyRejected() bool {
	return len(c.Ran)+len(c.Notes) == 0 &&
		!slices.ContainsFunc(c.Failures, func(f Failure) bool { return !f.rejection && f.Code != codeMismatch }) &&
		!slices.ContainsFunc(c.NotRun, func(h Hook) bool { return !h.unloaded && !h.unrelated })
}

// End writes what follows the cases: the hooks that none reached, and a summary.
func (t *Text) End(report Report) error {
	var lines []string
	if len(report.Unreached) > 0 {
		lines = append(lines, "", "No case reached:")
	}
	for _, line := range listHooks(report.Unreached, t.View) {
		lines = append(lines, diag.Printable("  "+line))
	}
	return writeLines(t.Out, append(lines, "", report.summary()))
}

// listHooks has a line for each hook that did not run. Those of a file that is
// not loaded share one, and so do those of events that the action does not raise.
func listHooks(hooks []Hook, view diag.View) (lines []string) {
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
	for _, file := range advice.Distinct(files) {
		lines = append(lines, diag.Plural(unloaded[file], "hook")+" in "+view.Path(file)+", which is not loaded")
	}
	if len(events) == 0 {
		return lines
	}
	const named = 3
	names := advice.Distinct(events)
	if len(names) > named+1 {
		names = append(names[:named], diag.Plural(len(names)-named, "other event"))
	}
	return append(lines, diag.Plural(len(events), "hook")+": this action does not raise "+strings.Join(names, ", "))
}

// details returns the printable lines that explain a failed case. Every format but JSON shows these.
func (c CaseResult) details(view diag.View) []string {
	var lines []string
	add := func(format string, args ...any) { lines = append(lines, diag.Printable(fmt.Sprintf(format, args...))) }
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
		lines = append(lines, diag.Printable("note: "+note))
	}
	return lines
}

func (f Failure) describe(view diag.View) string {
	text := withFix(f.Message, f.Fix)
	if f.Code != "" && f.Code != codeMismatch {
		text += " (" + f.Code + ")"
	}
	if f.At != nil {
		text = f.At.show(view) + ": " + text
	}
	return text
}

func (h Hook) describe(view diag.View) string {
	return fmt.Sprintf("%s:%d: %s", view.Path(h.File), h.Line, h.label())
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

func indent(lines []string) []string {
	for i, line := range lines {
		lines[i] = "    " + line
	}
	return lines
}

func paint(view diag.View, attribute color.Attribute, text string) string {
	if !view.Color {
		return text
	}
	brush := color.New(attribute)
	brush.EnableColor()
	return brush.Sprint(text)
}

func writeLines(w io.Writer, lines []string) error {
	var out strings.Builder
	for _, line := range lines {
		out.WriteString(diag.NoCommand(line) + "\n")
	}
	_, err := io.WriteString(w, out.String())
	return err
}
