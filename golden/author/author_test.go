// Package author_test checks that whatever init writes is a sound hook.
package author_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/hookproof/hookproof/internal/author/starter"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/testkit/scenario"
)

func TestMain(m *testing.M) { scenario.Main(m) }

// Each folder gets a hook for every event, so that one doctor and one test run judge them all.
func TestEveryHookPassesTheDoctorAndItsCases(t *testing.T) {
	interpreters := map[starter.Language]string{starter.Sh: "sh", starter.Node: "node", starter.Python: "python3"}
	for _, language := range starter.Languages {
		for _, kind := range []string{"project", "plugin"} {
			t.Run(string(language)+"/"+kind, func(t *testing.T) {
				t.Parallel()
				w := scenario.New(t)
				// A space in the path shows a missing quote.
				w.Mkdir("my work")
				w.Dir = w.Path("my work")
				interpreter := filepath.Dir(scenario.Need(t, interpreters[language]))
				w.Env = append(w.Env, "PATH=/usr/bin:/bin:"+interpreter)
				flags, root := []string{"--lang", string(language)}, "."
				if kind == "plugin" {
					flags, root = append(flags, "--plugin", "kit"), "kit"
				}
				for _, event := range cursor.Host.EventNames() {
					w.Must("hookproof", append([]string{"init", event}, flags...)...)
				}
				report := w.Must("hookproof", "doctor", "--strict", "--project", root).Stdout
				w.Says(report, fmt.Sprintf("registered (AB7322), %d hooks", len(cursor.Host.EventNames())))
				w.Omits(w.Must("hookproof", "test", "--project", root).Stdout, "No case reached", "no hook ran", "note:")
				if language == starter.Sh {
					w.Must("hookproof", "doctor", "--project", root, "--fix", "--os", "windows")
					w.Must("hookproof", "test", "--project", root)
				}
				// No command starts a plugin's sh stop hook on every system, and both init and the doctor say so.
				report = w.Must("hookproof", "doctor", "--project", root, "--os", "darwin", "--os", "windows").Stdout
				if language == starter.Sh && kind == "plugin" {
					w.Says(report, "opens scripts/stop.sh", "opens scripts/subagent-stop.sh", "0 errors, 2 warnings")
				} else {
					w.Omits(report, "warning HP")
				}
			})
		}
	}
}
