// Package bugreport writes the doctor's report as Markdown, to paste into a bug report or hand to a coding agent.
// It holds no path of the home directory, no secret and nothing of a payload.
package bugreport

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/text/markdown"
)

// Run describes the run that a report comes from.
type Run struct {
	View    diag.View
	Command string   // checks the same again
	Homes   []string // each spelling of the home directory
	Payload bool     // the hooks were run with the user's payload
}

// maxHooks is how many hooks the table lists. A forum or an issue tracker takes only so much.
const maxHooks = 200

// Markdown returns the report.
func Markdown(report diag.Report, run Run) string {
	view := run.View
	view.Color, view.Width = false, 0
	if run.Payload {
		report = withoutPayload(report, view.Codes)
	}
	var page, findings strings.Builder
	page.WriteString("## Cursor hooks, as hookproof sees them\n\n" + versions(report.Versions))
	page.WriteString("\n### Hooks\n\n" + hooks(report.Hooks, view))
	if report.Trace != nil {
		_ = diag.TextTrace(&findings, *report.Trace, view) // a Builder does not fail
		findings.WriteString("\n")
	}
	_ = diag.Text(&findings, report, view)
	page.WriteString("\n### Findings\n\n" + markdown.Block("text", findings.String()))
	page.WriteString("\n### To check again\n\n" + markdown.Block("sh", diag.Safe(run.Command)))
	page.WriteString("\n`hookproof doctor --explain CODE` explains a code.\n")
	return withoutHomes(page.String(), run.Homes)
}

func versions(v diag.Versions) string {
	list := "- hookproof: " + markdown.Code(v.Hookproof) + "\n- Cursor: " + cmp.Or(markdown.Code(v.Cursor), "not known")
	if v.CursorAgent != "" {
		list += "\n- cursor-agent: " + markdown.Code(v.CursorAgent)
	}
	return list + "\n- OS: " + v.OS + "\n"
}

func hooks(hooks []diag.Hook, view diag.View) string {
	if len(hooks) == 0 {
		return "None were found.\n"
	}
	var table strings.Builder
	table.WriteString(markdown.Header("Source", "Event", "Matcher", "Command", "Place"))
	for _, hook := range hooks[:min(len(hooks), maxHooks)] {
		command := markdown.Code(hook.Command)
		if hook.Prompt {
			command = "(a prompt)"
		}
		if hook.Skipped != "" {
			command += " (skipped: " + markdown.Text(hook.Skipped) + ")"
		}
		place := fmt.Sprintf("%s:%d", view.Path(hook.File), hook.Line)
		table.WriteString(markdown.Row(markdown.Text(hook.Subject), markdown.Text(hook.Event),
			markdown.Code(hook.Matcher), command, markdown.Code(place)))
	}
	if len(hooks) > maxHooks {
		fmt.Fprintf(&table, "\nAnd %d more, which `--json` lists.\n", len(hooks)-maxHooks)
	}
	return table.String()
}

// withoutPayload replaces what was said of each run of a hook by the summary of its code.
// A hook may repeat any part of its payload, in any form, so none of its output is kept.
func withoutPayload(report diag.Report, codes diag.Registry) diag.Report {
	report.Findings = slices.Clone(report.Findings)
	for i, f := range report.Findings {
		if f.Milliseconds == 0 {
			continue
		}
		code, _ := codes.Lookup(f.Code)
		report.Findings[i].Message = strings.TrimSuffix(code.Summary, ".") + " (effect: " + cmp.Or(f.Effect, "none") + ")"
	}
	if answer := report.Answer; answer != nil && answer.Effect != "" {
		report.Answer = &diag.Answer{Effect: answer.Effect, Message: "the effect on your payload is: " + answer.Effect}
	}
	return report
}

// withoutHomes writes a tilde for the home directory, also where JSON has escaped its slashes or backslashes.
func withoutHomes(text string, homes []string) string {
	for _, home := range homes {
		parts := strings.FieldsFunc(home, func(r rune) bool { return r == '/' || r == '\\' })
		if len(parts) == 0 {
			continue
		}
		for i, part := range parts {
			parts[i] = regexp.QuoteMeta(diag.Printable(part))
		}
		const separator, wordEnds = `[\\/]+`, `([^\pL\pN_-]|$)`
		pattern := strings.Join(parts, separator)
		if strings.ContainsAny(home[:1], `/\`) {
			pattern = `\\?[\\/]` + pattern
		}
		text = regexp.MustCompile("(?i)"+pattern+wordEnds).ReplaceAllString(text, "~$1")
	}
	return text
}
