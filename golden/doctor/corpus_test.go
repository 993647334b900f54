package doctor_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookproof/hookproof/internal/testkit/scenario"
)

const corpus = "corpus/repositories.jsonl"

func TestSharedCasesAreAllFoundWithNoFalseAlarm(t *testing.T) {
	t.Parallel()
	w := scenario.New(t)
	t.Log(w.Must(scenario.Need(t, "python3"), scenario.Shared(t, "tools", "cases"), "score",
		filepath.Join(scenario.Bin(t), "doctor"),
		scenario.Shared(t, "cases", "doctor.jsonl"), scenario.Shared(t, "cases", "host.jsonl"),
		scenario.Shared(t, "cases", "scripts.jsonl"), scenario.Shared(t, "cases", "missed.jsonl"),
		scenario.Shared(t, corpus)).Stdout)
}

func TestFixCleansTheCorpusAndChangesNothingElse(t *testing.T) {
	t.Parallel()
	for id, want := range map[string]struct {
		basePaths, version bool
		runBits            int
	}{
		"HexSleeves/macos-service-manager-tui": {runBits: 2},
		"cursor/plugin-template":               {runBits: 3, version: true},
		"RonenSivak/badger":                    {basePaths: true},
		"dtsvetkov1/agent-rules":               {basePaths: true},
		"garage44/garage44":                    {basePaths: true},
	} {
		t.Run(id, func(t *testing.T) {
			w := scenario.New(t)
			w.Unpack(corpus, id, ".")
			file := projectHooks
			if want.version {
				file = "project/plugins/starter-advanced/hooks/hooks.json"
			}
			expected := w.Read(file)
			if want.basePaths {
				expected = strings.ReplaceAll(expected, `./hooks/`, `.cursor/hooks/`)
			}
			if want.version {
				expected = strings.Replace(expected, "{\n", "{\n  \"version\": 1,\n", 1)
			}
			before := w.Snapshot("project")
			if examine(t, w, "--project", w.Project, "--fix", "--dry-run").OK {
				t.Error("the repository has no error to begin with")
			}
			w.Same(before, w.Snapshot("project"))

			report := examine(t, w, "--project", w.Project, "--fix")
			if !report.OK {
				t.Errorf("left: %s", faults(report))
			}
			if got := w.Read(file); got != expected {
				t.Errorf("%s is now\n%s", file, got)
			}
			reported := 0
			for _, fix := range report.Fixes {
				if fix.Name == "script-not-executable" {
					reported++
				}
			}
			after, changed := w.Snapshot("project"), 0
			for name, was := range before {
				if after[name] != was && after[name] == strings.Replace(was, "mode 644", "mode 755", 1) {
					changed, after[name] = changed+1, was
				} else if "project/"+name == file {
					after[name] = was
				}
			}
			w.Same(before, after)
			if changed != reported || changed < want.runBits {
				t.Errorf("%d run bits were set and %d reported; want at least %d", changed, reported, want.runBits)
			}
		})
	}
}
