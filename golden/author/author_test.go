// Package author_test checks that whatever init writes is a sound hook.
package author_test

import (
	"path/filepath"
	"testing"

	"github.com/hookproof/hookproof/internal/author/starter"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/testkit/scenario"
)

func TestMain(m *testing.M) { scenario.Slow(m) }

var interpreters = map[starter.Language]string{starter.Sh: "sh", starter.Node: "node", starter.Python: "python3"}

// withHooks returns a world in which init has run for each event.
func withHooks(t *testing.T, language starter.Language, events []string, flags ...string) *scenario.World {
	t.Parallel()
	w := scenario.New(t)
	w.Mkdir("my work") // a space in the path shows a missing quote
	w.Dir = w.Path("my work")
	w.Env = append(w.Env, "PATH=/usr/bin:/bin:"+filepath.Dir(scenario.Need(t, interpreters[language])))
	for _, event := range events {
		w.Must("hookproof", append([]string{"init", event, "--lang", string(language)}, flags...)...)
	}
	return w
}

// The skeletons of all events are alike but for a comment, so only sh gets them all.
func TestEveryHookPassesTheDoctorAndItsCases(t *testing.T) {
	for _, language := range starter.Languages {
		for root, flags := range map[string][]string{".": nil, "kit": {"--plugin", "kit"}} {
			t.Run(string(language)+" in "+root, func(t *testing.T) {
				events := []string{"beforeShellExecution", "beforeReadFile", "afterFileEdit", "stop"}
				if language == starter.Sh && flags == nil {
					events = cursor.Host.EventNames()
				}
				w := withHooks(t, language, events, flags...)
				w.Omits(w.Must("hookproof", "test", "--project", root).Stdout, "No case reached", "no hook ran", "note:")
				report := w.Must("hookproof", "doctor", "--project", root,
					"--os", "linux", "--os", "darwin", "--os", "windows").Stdout
				if language == starter.Sh && flags != nil {
					// No command starts a plugin's sh stop hook on every system, and init says so too.
					w.Says(report, "opens scripts/stop.sh", "0 errors, 1 warning")
				} else {
					w.Omits(report, "warning: ")
				}
			})
		}
	}
}

func TestOneScriptServesAllHosts(t *testing.T) {
	for _, language := range starter.Languages {
		t.Run(string(language), func(t *testing.T) {
			w := withHooks(t, language, []string{"beforeShellExecution", "beforeReadFile", "Stop"}, "--host", "all")
			w.Must("hookproof", "doctor", "--host", "all", "--strict")
			w.Says(w.Must("hookproof", "test", "--host", "all").Stdout, "in Claude Code", "in Codex")
		})
	}
}

func TestTheGuardsHold(t *testing.T) {
	for _, language := range starter.Languages {
		for event, act := range map[string]string{"beforeShellExecution": "force-push", "beforeReadFile": "read-env-file"} {
			t.Run(string(language)+"/"+event, func(t *testing.T) {
				w := withHooks(t, language, []string{event})
				w.Says(w.Must("hookproof", "probe", "--yes").Stdout, "✓ "+act)
			})
		}
	}
}
