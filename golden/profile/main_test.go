// Package profile_test holds the tests of installs into a profile that a scenario cannot express well:
// tables, computed expectations and transcripts. The others are in golden/scenarios.
package profile_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/hookproof/hookproof/internal/testkit/scenario"
)

func TestMain(m *testing.M) { scenario.Slow(m) }

const (
	profile  = "home/.cursor"
	manifest = "/.cursor-plugin/plugin.json"

	// foreignHooks is a user's file in a style that no encoder would reproduce.
	foreignHooks = "\ufeff{\r\n\t// mine\r\n\t\"hooks\": {\r\n\t\t\"preToolUse\": [\r\n" +
		"\t\t\t{ \"command\": \"echo '\\u007b}'\", \"timeout\": 1.50 }\r\n\t\t]\r\n\t},\r\n\t\"version\": 1\r\n}"
)

// newWorld runs commands in the scratch folder itself, so that sources have short names.
// It has an editor on PATH, so that its absence is no part of every transcript.
func newWorld(t *testing.T, fixtures ...string) *scenario.World {
	t.Helper()
	t.Parallel()
	w := scenario.New(t)
	w.Use("editor-program")
	w.Use(fixtures...)
	w.Dir = w.Root
	w.Env = append(w.Env, "PATH="+scenario.Bin(t)+":"+w.Path("bin")+":/usr/bin:/bin")
	return w
}

// report holds what the tests read of any command's JSON.
type report struct {
	DryRun   bool
	Editor   bool `json:"cursor_editor"`
	Agent    bool `json:"cursor_agent"`
	Findings []struct{ Code, Severity, State string }
	Installs []struct {
		Name, Status string
		Profile      struct{ Path string }
		Changes      []struct{ Path string }
	}
}

func decode[Document any](t *testing.T, text string) (document Document) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &document); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return document
}

// runJSON runs a command that has to succeed, with --json.
func runJSON(t *testing.T, w *scenario.World, args ...string) report {
	t.Helper()
	return decode[report](t, w.Must("hookproof", append(args, "--json")...).Stdout)
}

// expect runs a command, and requires that it leaves each install that it concerns in the given status.
func expect(t *testing.T, w *scenario.World, status string, args ...string) {
	t.Helper()
	installs := runJSON(t, w, args...).Installs
	if len(installs) == 0 {
		t.Fatalf("%q concerned no install", args)
	}
	for _, install := range installs {
		w.Equal(fmt.Sprintf("the status of %s after %q", install.Name, args), install.Status, status)
	}
}
