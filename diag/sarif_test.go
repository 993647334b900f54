package diag

import (
	"strings"
	"testing"
)

func TestSARIFOffersOnlyRepairsThatReplaceBytes(t *testing.T) {
	for edit, offered := range map[Edit]bool{
		{File: "/a.md", End: 1, Text: "x"}:       true,
		{File: "/a.md", MoveTo: "/a.mdc"}:        false,
		{File: "/a.md", SetRunBit: true}:         false,
		{File: "/a.md", Create: true, Text: "x"}: false,
	} {
		var out strings.Builder
		report := NewReport([]Finding{{Severity: Warning, File: edit.File, Edits: []Edit{edit}}}, false)
		if err := SARIF(&out, report, View{}); err != nil || strings.Contains(out.String(), `"fixes"`) != offered {
			t.Errorf("%+v gives %s (%v)", edit, &out, err)
		}
	}
}
