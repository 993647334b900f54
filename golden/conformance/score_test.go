package conformance_test

import (
	"path/filepath"
	"testing"

	"github.com/hookproof/hookproof/internal/testkit/scenario"
)

// The shared records say what both programs did with other set-ups, and where the doctor has to warn.
func TestTheSharedRecordsArePredictedAndJudged(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the program twice for each record")
	}
	t.Parallel()
	scenario.Need(t, "jq")
	w := scenario.New(t)
	result := w.Must(scenario.Need(t, "python3"), scenario.Shared(t, "tools", "hosts"), "score",
		filepath.Join(scenario.Bin(t), "hookproof"), scenario.Shared(t, "cases", "other-hosts.jsonl"))
	t.Log(result.Stdout)
}
