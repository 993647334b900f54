// Package bugreport writes the doctor's report as Markdown, to paste into a bug report or hand to a coding agent.
// It holds no path of the home directory, no secret and nothing of a payload.
package bugreport

import (
	"cmp"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/host/hosts"
	"github.com/hookproof/hookproof/internal/text/english"
	"github.com/hookproof/hookproof/internal/text/page"
)

// maxHooks is how many hooks the table lists. A forum or an issue tracker takes only so much.
const maxHooks = 200

// Write writes the report. The command checks the same again, and payload says that the hooks were run with the user's.
func Write(w io.Writer, report diag.Report, view diag.View, command string, payload bool) error {
	view.Color, view.Width, view.TraceOnly = false, 0, false
	if payload {
		report = withoutPayload(report, view.Codes)
	}
	var text, findings strings.Builder
	_ = diag.Text(&findings, report, view) // a Builder does not fail
	p := page.New(&text, "markdown", page.View{Project: view.Project, Home: view.Home})
	var names []string
	for _, id := range report.Hosts {
		names = append(names, hosts.ByID(id).Name)
	}
	p.Heading(1, cmp.Or(english.List(names), "Cursor")+" hooks, as hookproof sees them")
	versions(p, report.Versions)
	p.Heading(2, "Hooks")
	hooks(p, report.Hooks)
	p.Heading(2, "Findings")
	p.Code("text", findings.String())
	p.Heading(2, "To check again")
	p.Code("sh", page.Safe(command))
	p.Line("`hookproof doctor --explain CODE` explains a code.")
	_, err := io.WriteString(w, withoutHome(text.String(), view.Home))
	return err
}

func versions(p *page.Page, v diag.Versions) {
	var items []page.Item
	for _, version := range [][2]string{
		{"hookproof", v.Hookproof}, {"Cursor", cmp.Or(v.Cursor, "not known")},
		{"cursor-agent", v.CursorAgent}, {"OS", v.OS},
	} {
		if version[1] != "" {
			items = append(items, page.Item{Title: page.Fact{Label: version[0], Quote: version[1]}})
		}
	}
	p.Items(items...)
}

func hooks(p *page.Page, hooks []diag.Hook) {
	if len(hooks) == 0 {
		p.Line("None were found.")
		return
	}
	var rows [][]page.Fact
	for _, hook := range hooks[:min(len(hooks), maxHooks)] {
		command := page.Fact{Quote: hook.Command}
		if hook.Prompt {
			command.Label = "(a prompt)"
		}
		if hook.Skipped != "" {
			command.Label += " (skipped: " + hook.Skipped + ")"
		}
		rows = append(rows, []page.Fact{
			{Label: hook.Subject}, {Label: hook.Event}, {Quote: hook.Matcher}, command,
			{Quote: p.Place(hook.File, hook.Line, 0)},
		})
	}
	p.Table([]string{"Source", "Event", "Matcher", "Command", "Place"}, rows)
	if len(hooks) > maxHooks {
		p.Line("And %d more, which `--json` lists.", len(hooks)-maxHooks)
	}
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

// withoutHome writes a tilde for the home directory, also where JSON has escaped its slashes or backslashes.
func withoutHome(text, spelt string) string {
	if spelt == "" {
		return text // an empty path would resolve to the working directory
	}
	physical, _ := tree.Physical(spelt) // "" if the folder is not there
	for _, home := range []string{physical, spelt} {
		parts := strings.FieldsFunc(home, func(r rune) bool { return r == '/' || r == '\\' })
		if len(parts) == 0 {
			continue
		}
		for i, part := range parts {
			parts[i] = regexp.QuoteMeta(page.Printable(part))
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
