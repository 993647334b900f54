package conformance_test

import (
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookproof/hookproof/internal/testkit/realhost"
	"github.com/hookproof/hookproof/internal/testkit/scenario"
)

var keep = flag.String("keep", "", "a `folder` that keeps what the real hosts did, so that no set-up runs on them twice")

// effect is what became of an action. Without a user to ask, a question stops it too.
type effect string

const (
	runsAsAsked effect = "runs"
	runsChanged effect = "runs changed"
	isStopped   effect = "is stopped"
	neverBegins effect = "never begins" // the host does not start
)

// observation is what a real host did with a set-up.
type observation struct {
	Effect effect
	realhost.Outcome
}

// unpack returns a new world whose project is that of the set-up.
func (s setup) unpack(t *testing.T) *scenario.World {
	t.Helper()
	w := scenario.New(t)
	scenario.Need(t, "jq")
	w.Must(scenario.Need(t, "git"), "init", "--quiet", "--template=")
	for name, content := range s.Files {
		if strings.HasPrefix(content, "#!") {
			w.Script("project/"+name, content)
		} else {
			w.Write("project/"+name, content)
		}
	}
	return w
}

// observe returns what the real host does with a set-up.
func observe(t *testing.T, s setup) observation {
	t.Helper()
	realhost.Need(t, s.Host)
	if *keep == "" {
		return play(t, s.unpack(t), s.Host, s.Action)
	}
	digest := sha256.Sum256(fmt.Appendf(nil, "%s %q", realhost.Version(t, s.Host), s))
	file := filepath.Join(*keep, fmt.Sprintf("%s-%x.json", s.Host, digest[:8]))
	var seen observation
	if kept, err := os.ReadFile(file); err == nil && json.Unmarshal(kept, &seen) == nil {
		return seen
	}
	seen = play(t, s.unpack(t), s.Host, s.Action)
	text, _ := json.Marshal(seen)
	scenario.WriteFile(t, file, string(text), 0o644)
	return seen
}

func play(t *testing.T, w *scenario.World, host string, action realhost.Action) observation {
	t.Helper()
	seen := observation{isStopped, realhost.Run(t, w, host, action)}
	switch {
	case seen.RefusedConfig():
		seen.Effect = neverBegins
	case w.Exists("project/" + asked), action.Prompt != "" && seen.Prompted:
		seen.Effect = runsAsAsked
	case w.Exists("project/" + rewritten):
		seen.Effect = runsChanged
	}
	return seen
}

// predict returns what `hookproof test` says of a set-up, and its report.
func predict(t *testing.T, s setup) (effect, string) {
	t.Helper()
	w := s.unpack(t)
	cases, _ := json.Marshal(object{"version": 1, "cases": []any{struct {
		realhost.Action
		Expect string `json:"expect"`
	}{s.Action, "allowed"}}})
	w.Write("cases.json", string(cases))
	result := w.Exec("hookproof", "test", w.Path("cases.json"), "--host", s.Host, "--project", w.Project, "--json")
	if strings.Contains(result.Stdout, "does not start") {
		return neverBegins, result.Output()
	}
	var report struct{ Cases []struct{ Effect string } }
	if err := json.Unmarshal([]byte(result.Stdout), &report); err != nil || len(report.Cases) != 1 {
		return "is not tried", result.Output()
	}
	effects := map[string]effect{"allowed": runsAsAsked, "rewritten": runsChanged, "blocked": isStopped, "asked": isStopped}
	if known, ok := effects[report.Cases[0].Effect]; ok {
		return known, result.Output()
	}
	return "has no known effect", result.Output()
}
