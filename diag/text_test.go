package diag

import (
	"fmt"
	"strings"
	"testing"
)

func TestTextCountsFaultsThatAreTooManyToRead(t *testing.T) {
	var findings []Finding
	for line := range maxAlike + 5 {
		findings = append(findings, Finding{
			Code: "HP201", Severity: Error, Subject: "hooks", File: "a", Line: line + 1, Message: fmt.Sprint(line),
		})
	}
	findings = append(findings, Finding{Code: "HP110", Severity: Error, Subject: "hooks"})
	for verbose, want := range map[bool]int{false: maxAlike, true: maxAlike + 5} {
		var out strings.Builder
		if err := Text(&out, NewReport(findings, false), View{Verbose: verbose}); err != nil {
			t.Fatal(err)
		}
		text := out.String()
		if strings.Count(text, "HP201") != want || strings.Contains(text, "(and 5 more;") == verbose ||
			!strings.Contains(text, "HP110") || !strings.Contains(text, "36 errors") {
			t.Errorf("verbose %v:\n%s", verbose, text)
		}
	}
}

func TestSubjectsThatReadAlikeStayApart(t *testing.T) {
	for _, c := range []struct{ secondID, headings int }{{1, 1}, {2, 2}} {
		findings := []Finding{
			{Severity: Error, Subject: "plugin a", SubjectID: 1},
			{Severity: Error, Subject: "plugin a", SubjectID: c.secondID},
		}
		var out strings.Builder
		if err := TextFindings(&out, findings, View{}); err != nil ||
			strings.Count(out.String(), "plugin a") != c.headings {
			t.Errorf("want %d headings, got %v:\n%s", c.headings, err, &out)
		}
	}
}

func TestOnlyTheNamesOfFilesFold(t *testing.T) {
	for _, c := range []struct {
		name, first, second string
		severity            Severity
		want                string
	}{
		{"two paths", "./a.sh is gone", "hooks/b is gone", Error, "\n    Likewise hooks/b, at f\n"},
		{"two remarks", "a.py was not read", "b.py was not read", Info, "a.py was not read (and 1 more;"},
		{"two fields", "no tool_input.path", "no tool_input.url", Error, "error: no tool_input.url (HP1)"},
		{"two reasons", "./a.sh is gone", "./b.sh is empty", Error, "error: ./b.sh is empty (HP1)"},
	} {
		var findings []Finding
		for _, message := range []string{c.first, c.second} {
			findings = append(findings, Finding{Code: "HP1", Severity: c.severity, File: "f", Message: message})
		}
		var out strings.Builder
		if err := TextFindings(&out, findings, View{}); err != nil || !strings.Contains(out.String(), c.want) {
			t.Errorf("%s: want %q, got %v:\n%s", c.name, c.want, err, &out)
		}
	}
}
