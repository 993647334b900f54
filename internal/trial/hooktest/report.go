package hooktest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/text/english"
	"github.com/hookproof/hookproof/internal/text/page"
)

// Report is the result of a run, in the shape of its JSON.
type Report struct {
	SchemaVersion int      `json:"schemaVersion"`
	Command       string   `json:"command"`
	OK            bool     `json:"ok"`
	Host          string   `json:"host"` // the first of Hosts
	Hosts         []string `json:"hosts"`
	Passed        int      `json:"passed"`
	Failed        int      `json:"failed"`
	Skipped       int      `json:"skipped"`
	// Mistakes are in the test files or in the choice of cases. If there is one, no case has run.
	Mistakes  []Mistake    `json:"errors,omitempty"`
	Cases     []CaseResult `json:"cases"`
	Unreached []Hook       `json:"unreached"`
}

// Place is a position in a file, or with a zero Line the whole file.
type Place struct {
	File   string `json:"file"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
}

// Mistake keeps all cases from running.
type Mistake struct {
	Place
	Message string `json:"message"`
	Fix     string `json:"fix,omitempty"`
}

// CaseResult is what came of one case.
type CaseResult struct {
	Place
	Name    string `json:"name"`
	Action  string `json:"action"`
	Subject string `json:"subject"` // whose hooks it ran with: "project", "plugin guard"
	Host    string `json:"host"`
	OK      bool   `json:"ok"`
	// Skipped says why the case was not run. It is then not OK, and has not failed either.
	Skipped string `json:"skipped,omitempty"`

	Effect   host.Effect     `json:"effect,omitempty"`
	Reply    json.RawMessage `json:"reply,omitempty"` // merged from all hooks
	Expected string          `json:"expected"`
	Got      string          `json:"got"`
	Failures []Failure       `json:"failures,omitempty"`
	Notes    []string        `json:"notes,omitempty"` // what the result leaves out

	Events       []string  `json:"events"` // those that were raised, in order
	Ran          []HookRun `json:"hooks"`
	NotRun       []Hook    `json:"notRun,omitempty"` // of a failed case only
	Milliseconds int64     `json:"milliseconds"`

	SourceLine string `json:"-"` // of a failed case, as it is written
}

// Failure is one reason for which a case failed. Its place, if it has one, is that of a hook or a hooks file.
type Failure struct {
	Code    string `json:"code,omitempty"` // "mismatch", or the doctor's code for the same fault
	Message string `json:"message"`
	Fix     string `json:"fix,omitempty"`
	At      *Place `json:"at,omitempty"`

	rejection bool // it keeps hooks from being loaded, and so fails every case of the suite
}

// Hook names an entry of a hooks file.
type Hook struct {
	Place
	Subject string `json:"subject"`
	Event   string `json:"event"`
	Command string `json:"command"`
	Reason  string `json:"reason,omitempty"` // why it did not run

	unloaded  bool // its file is not loaded, as a rejection among the failures tells
	unrelated bool // the case's action does not raise its event
}

// HookRun is one run of a hook.
type HookRun struct {
	Hook
	ExitCode     *int   `json:"exitCode"` // nil if it did not exit by itself
	Stdout       string `json:"stdout"`
	Stderr       string `json:"stderr"`
	Milliseconds int64  `json:"milliseconds"`
}

func placeOf(doc *jsondoc.Doc, node *jsondoc.Node) Place {
	line, column := doc.Position(node.Start)
	return Place{doc.Path, line, column}
}

func milliseconds(d time.Duration) int64 { return max(1, d.Milliseconds()) }

// show spells a place as editors and terminals understand it.
func (p Place) show(view page.View) string { return view.Place(p.File, p.Line, p.Column) }

// Describe returns the mistake in one line, after its place.
func (m Mistake) Describe(view page.View) string {
	return m.show(view) + ": " + withFix(m.Message, m.Fix)
}

func withFix(message, fix string) string {
	if fix == "" {
		return message
	}
	return message + "; " + fix
}

// summary counts the cases in one line.
func (r Report) summary() string {
	if len(r.Mistakes) > 0 {
		return "No case was run."
	}
	parts := []string{english.Plural(r.Passed, "case") + " passed"}
	if r.Failed > 0 {
		parts = append(parts, fmt.Sprintf("%d failed", r.Failed))
	}
	if r.Skipped > 0 {
		parts = append(parts, fmt.Sprintf("%d skipped", r.Skipped))
	}
	text := strings.Join(parts, ", ")
	if !slices.ContainsFunc(r.Cases, func(c CaseResult) bool { return len(c.Ran) > 0 }) {
		return text + ", and no hook ran."
	}
	if len(r.Unreached) > 0 {
		text += "; " + english.Plural(len(r.Unreached), "hook") + " not reached"
	}
	return text + "."
}
