package check

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/text/advice"
)

func TestCodesAreDistinctAndExplained(t *testing.T) {
	shape := regexp.MustCompile(`^(AB\d{4}|HP\d{3}) [a-z0-9-]+ .+\.$`)
	seen := map[string]bool{}
	for _, code := range Codes() {
		if seen[code.ID] || seen[code.Name] {
			t.Errorf("%s %s repeats an ID or a name", code.ID, code.Name)
		}
		seen[code.ID], seen[code.Name] = true, true
		if !shape.MatchString(code.ID+" "+code.Name+" "+code.Summary) || code.Explanation == "" {
			t.Errorf("%s %s lacks a proper ID, name, summary or explanation", code.ID, code.Name)
		}
	}
}

func TestCodeReferenceIsCurrent(t *testing.T) {
	const head = `# Finding codes

<!-- Generated from internal/doctor/check by: go test ./internal/doctor/check -run CodeReference -update -->

An **error** is certain to fail, a **warning** is probably wrong, and **info** is a state, a skipped check or
something too dynamic to resolve. ` +
		"`hookproof doctor --explain CODE` prints a section of this page, and `--ignore CODE`" + `
leaves a finding out; both take the name too. A code never changes its meaning.

`
	goldie.New(t, goldie.WithFixtureDir("../../../docs"), goldie.WithNameSuffix(".md")).Assert(t, "codes",
		[]byte(head+reference(Codes())))
}

func TestASkippedCanaryNamesOnlyItsFirstCause(t *testing.T) {
	refusal, plain := advice.Refuse("AB7005", "it was edited", "Undo that.", "a.json"), errors.New("it is in the way")
	for want, err := range map[string]error{
		"it was edited (AB7005)": errors.Join(refusal, plain),
		"it is in the way":       errors.Join(plain, refusal),
	} {
		if got := firstCause(err); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// reference returns the reference of all codes: an index, then a section for each.
func reference(r diag.Registry) string {
	var page strings.Builder
	page.WriteString("| Code | Name | Meaning |\n|---|---|---|\n")
	for _, code := range r {
		fmt.Fprintf(&page, "| [%s](#%s-%s) | %s | %s |\n", code.ID, strings.ToLower(code.ID), code.Name, code.Name,
			strings.ReplaceAll(code.Summary, "|", `\|`))
	}
	for _, code := range r {
		page.WriteString("\n## " + code.Explain())
	}
	return page.String()
}
