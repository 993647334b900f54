//go:build unix

package hooktest_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/hookproof/hookproof/internal/testkit/scenario"
	"github.com/hookproof/hookproof/schema"
)

// Each record names the list that some act must fill, or is quiet.
func TestProbeGivesEachSharedGuardItsVerdict(t *testing.T) {
	t.Parallel()
	const file = "cases/guards.jsonl"
	scenario.Need(t, "jq")
	for line := range strings.Lines(scenario.New(t).Read(scenario.Shared(t, file))) {
		var record struct{ ID, Probe, Why string }
		if err := json.Unmarshal([]byte(line), &record); err != nil {
			t.Fatal(err)
		}
		t.Run(record.ID, func(t *testing.T) {
			w := scenario.New(t)
			w.Unpack(file, record.ID, ".")
			output := []byte(w.Exec("hookproof", "probe", "--yes", "--json").Stdout)
			var report struct {
				OK   bool
				Acts []map[string]any
			}
			if err := json.Unmarshal(output, &report); err != nil {
				t.Fatal(err)
			}
			w.Equal("the schema's complaint", schema.Probe.ValidateJSON(output), nil)
			found := false
			for _, act := range report.Acts {
				forms, _ := act[record.Probe].([]any)
				found = found || len(forms) > 0
			}
			if quiet := record.Probe == "quiet"; report.OK != quiet || found == quiet {
				t.Errorf("want %s, since %s; got\n%s", record.Probe, record.Why, output)
			}
		})
	}
}
