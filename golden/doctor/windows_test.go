package doctor_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/hookproof/hookproof/internal/testkit/scenario"
)

// This is the figure in CONTRIBUTING.md.
func TestTheLauncherCuresTheBareScriptsOfTheCorpus(t *testing.T) {
	t.Parallel()
	// Its stop hook starts with the root of its plugin in quotes, as the launcher's command would have to.
	incurable := map[string]int{"cursor/plugins": 1}
	cured, repositories := 0, 0
	for line := range strings.Lines(scenario.New(t).Read(scenario.Shared(t, corpus))) {
		var record struct{ ID string }
		if err := json.Unmarshal([]byte(line), &record); err != nil {
			t.Fatal(err)
		}
		w := scenario.New(t)
		w.Unpack(corpus, record.ID, ".")
		on := func(system string, flags ...string) string {
			return faults(examine(t, w, append(flags, "--project", w.Project, "--scope", "project", "--os", system)...))
		}
		bare := strings.Count(on("windows"), "HP241")
		if bare == 0 {
			continue
		}
		before := on("linux")
		left := strings.Count(on("windows", "--fix"), "HP241")
		w.Equal("what is left in "+record.ID, left, incurable[record.ID])
		w.Says(before, strings.Fields(on("linux"))...)
		cured, repositories = cured+bare-left, repositories+1
	}
	if repositories == 0 {
		t.Error("no repository has a bare script")
	}
	t.Logf("%d warnings in %d repositories", cured, repositories)
}
