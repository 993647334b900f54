// Package install_test holds the tests of project installs that are no linear scenario:
// whole transcripts, kills, races, generated input and wide tables.
package install_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/hookproof/hookproof/internal/testkit/scenario"
)

func TestMain(m *testing.M) { scenario.Slow(m) }

const (
	root      = "project/.cursor/fusengine"
	hooksFile = "project/.cursor/hooks.json"
	rule      = "project/.cursor/rules/fusengine.mdc"
	script    = scenario.QuietHook
	userHooks = "{\n\t// ours\n\t\"version\": 1,\n\t\"hooks\": {\n\t\t\"stop\": [{ \"command\": \"true\" }]\n\t}\n}\n"
	commit    = `\b[0-9a-f]{12}\b`
)

// world has, in source/, the marketplace "team" with a guard and a plugin without hooks.
func world(t *testing.T) *scenario.World {
	t.Parallel()
	w := scenario.New(t)
	w.TeamSource("one\ntwo\n")
	return w
}

func install(w *scenario.World, flags ...string) scenario.Result {
	return w.Must("hookproof", append([]string{"install", "../source", "--project", "."}, flags...)...)
}

func uninstall(w *scenario.World, flags ...string) scenario.Result {
	return w.Must("hookproof", append([]string{"uninstall", "--project", "."}, flags...)...)
}

// refused runs a line that must end with exit 1 and leave the whole world as it was.
func refused(t *testing.T, w *scenario.World, line string) scenario.Result {
	t.Helper()
	before := w.Stamps(".")
	result := w.Sh(line)
	if result.Code != 1 {
		t.Errorf("%s exited with %d:\n%s", line, result.Code, result.Output())
	}
	w.Same(before, w.Stamps("."))
	return result
}

// loaded runs every loader of a project through sh, as Cursor would, and returns the plugins' names.
func loaded(t *testing.T, w *scenario.World, project string) string {
	t.Helper()
	var names []string
	for line := range strings.Lines(w.Read(project + "/.cursor/hooks.json")) {
		_, rest, found := strings.Cut(line, `".cursor/`)
		command, _, _ := strings.Cut(rest, `"`)
		if found && strings.Contains(command, "load-plugins.cmd") {
			var reply struct{ PluginPaths []string }
			output := w.Must("sh", "-c", `cd "$0" && .cursor/`+command, w.Path(project)).Output()
			if err := json.Unmarshal([]byte(output), &reply); err != nil {
				t.Fatal(err)
			}
			for _, path := range reply.PluginPaths {
				_, name, _ := strings.Cut(strings.TrimPrefix(path, w.Path(project)+"/.cursor/"), "/plugins/")
				names = append(names, name)
			}
		}
	}
	return strings.Join(names, " ")
}
