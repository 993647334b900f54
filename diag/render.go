package diag

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/hookproof/hookproof/internal/text/secret"
)

// View is what a renderer needs to know besides the report. The zero value prints absolute paths without colour.
type View struct {
	Project     string // text shows paths below it as relative ones
	Home        string // and paths below this with a tilde
	Repository  string // SARIF and GitHub paths are relative to it
	FixFlags    string // what `hookproof doctor --fix` needs to look where this run did, with a leading space
	LiveCommand string // the command that watches for delivery; empty to advise none
	Color       bool
	Width       int      // the terminal's columns, to which text cuts commands and source lines; zero for no terminal
	Verbose     bool     // text shows every remark in full
	Codes       Registry // the source of SARIF's rules
	Version     string   // the program's version, for SARIF
}

// Path shortens an absolute path for a reader.
func (v View) Path(name string) string {
	if rel, ok := Below(v.Project, name); ok && rel != "." {
		return rel
	}
	if rel, ok := Below(v.Home, name); ok && rel != "." {
		return "~/" + rel
	}
	return name
}

// Folder names a working directory for a reader.
func (v View) Folder(dir string) string {
	if dir == v.Project {
		return "the project root"
	}
	return v.Path(dir)
}

// Below returns name relative to root, with slashes, if it lies there.
func Below(root, name string) (string, bool) {
	if root == "" || name == "" {
		return "", false
	}
	rel, err := filepath.Rel(root, name)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

// JSON writes the report in the shape of schema/report.schema.json.
func JSON(w io.Writer, report Report) error { return WriteJSON(w, report.Masked()) }

// Masked returns a copy of the report without secrets, for a caller that embeds it in JSON of its own.
func (r Report) Masked() Report {
	r.Findings, r.Fixes = MaskFindings(r.Findings), MaskFindings(r.Fixes)
	r.Hooks = slices.Clone(r.Hooks)
	var commands secret.Values
	for i := range r.Hooks {
		hook := &r.Hooks[i]
		hook.Subject, hook.Event, hook.Skipped = Mask(hook.Subject), Mask(hook.Event), Mask(hook.Skipped)
		hook.Command, hook.Matcher = commands.AddAndMask(hook.Command), Mask(hook.Matcher)
	}
	if r.Answer != nil {
		r.Answer = &Answer{Effect: r.Answer.Effect, Message: Mask(r.Answer.Message)}
	}
	if r.Trace != nil {
		trace := Trace{Event: r.Trace.Event, Match: Mask(r.Trace.Match), Hooks: []Step{}}
		for _, step := range r.Trace.Hooks {
			step.Subject, step.Command = Mask(step.Subject), Mask(step.Command)
			step.Matcher, step.Reason = Mask(step.Matcher), Mask(step.Reason)
			step.Warnings = slices.Clone(step.Warnings)
			for i, warning := range step.Warnings {
				step.Warnings[i] = Mask(warning)
			}
			trace.Hooks = append(trace.Hooks, step)
		}
		r.Trace = &trace
	}
	return r
}

// MaskFindings returns a copy of the findings without secrets.
func MaskFindings(findings []Finding) []Finding {
	out := make([]Finding, len(findings))
	for i, f := range findings {
		f.Subject, f.Message, f.Fix = Mask(f.Subject), Mask(f.Message), Mask(f.Fix)
		out[i] = f
	}
	return out
}

// WriteJSON writes a value as indented JSON. Whatever a terminal or a CI
// runner might act on is written as an escape, which changes no decoded value.
func WriteJSON(w io.Writer, value any) error {
	var plain bytes.Buffer
	encoder := json.NewEncoder(&plain)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	var out strings.Builder
	for _, r := range strings.ReplaceAll(plain.String(), "##", `\u0023\u0023`) {
		if r == '\n' || !invisible(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// sentence joins a finding's message and fix, for formats that have one field for both.
func sentence(f Finding) string {
	text := f.Message
	if f.State != "" {
		text = f.State + ": " + text
	}
	if f.Verdict || f.Line == 0 {
		text = f.Subject + ": " + text
	}
	if f.Fix != "" {
		text += ". Fix: " + f.Fix
	}
	return Safe(text)
}
