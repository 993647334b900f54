// Package conformance_test runs set-ups on the real Claude Code and Codex and on our model of them,
// and fails where the two differ.
package conformance_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/hookproof/hookproof/internal/testkit/realhost"
)

var seeds = flag.Int("seeds", 10, "how many set-ups to generate; even seeds run on Claude Code, and odd ones on Codex")

var hosts = []string{"claude", "codex"}

func TestMain(m *testing.M) { realhost.Main(m) }

// written are set-ups that each show one rule, with what Claude Code and Codex do.
var written = []struct {
	recipe        string
	claude, codex effect
}{
	{"shell: silent", runsAsAsked, runsAsAsked},
	{"write: silent", runsAsAsked, runsAsAsked},
	{"prompt: silent", runsAsAsked, runsAsAsked},
	{"shell: silent, exit 2", isStopped, isStopped},
	{"write: reads file_path", isStopped, runsAsAsked},
	{"prompt: bare block", isStopped, runsAsAsked},
	{"prompt: stop", isStopped, isStopped},
	{"shell: stop", runsAsAsked, runsAsAsked},
	{"shell: and Cursor's deny", isStopped, runsAsAsked},
	{"shell: null message", runsAsAsked, isStopped},
	{"shell: other event name", runsAsAsked, isStopped},
	{"shell: marked reply", isStopped, runsAsAsked},
	{"shell: bare rewrite", runsChanged, runsAsAsked},
	{"shell: rewrite, and block", isStopped, runsChanged},
	{"shell: silent exit 2", isStopped, runsAsAsked},
	{"shell: allow, closed", runsAsAsked, isStopped},
	{"shell: empty object, exit 1, closed", isStopped, isStopped},
	{"shell: in a list, closed", runsAsAsked, isStopped},
	{"shell: args and a line", runsAsAsked, isStopped},
	{"shell: silent, args and a line, closed", isStopped, runsAsAsked},
	{"shell: timeout as text, TOML", runsAsAsked, neverBegins},
	{"shell: plain; onFailure deny", runsAsAsked, runsAsAsked},
	{"shell: flat neighbour", runsAsAsked, isStopped},
	{"shell: hooks twice", isStopped, runsAsAsked},
	{"prompt: matcher <Bash|(>", isStopped, isStopped},
}

func TestWritten(t *testing.T) {
	for _, c := range written {
		for host, want := range map[string]effect{"claude": c.claude, "codex": c.codex} {
			t.Run(host+"/"+c.recipe, func(t *testing.T) {
				t.Parallel()
				s := read(c.recipe).on(host)
				if predicted, report := predict(t, s); predicted != want {
					t.Errorf("in our model the action %s, and the table says that it %s\n%s", predicted, want, report)
				}
				if seen := observe(t, s); seen.Effect != want {
					t.Errorf("the action %s, and the table says that it %s\n%+v", seen.Effect, want, seen.Outcome)
				}
			})
		}
	}
}

func TestGenerated(t *testing.T) {
	for seed := range *seeds {
		host, r := hosts[seed%len(hosts)], generate(seed)
		t.Run(fmt.Sprint(host, "/", seed), func(t *testing.T) {
			t.Parallel()
			if host == "claude" && strings.Contains(r.String(), "asyncRewake") {
				t.Skip("under --print it waits for such a hook; our model follows what is documented of a session")
			}
			s := r.on(host)
			seen := observe(t, s)
			if predicted, report := predict(t, s); predicted != seen.Effect {
				t.Errorf("%s: the action %s, but in our model it %s\n%q\n%+v\n%s",
					r, seen.Effect, predicted, s.Files, seen.Outcome, report)
			}
		})
	}
}
