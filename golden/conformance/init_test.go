package conformance_test

import (
	"testing"

	"github.com/hookproof/hookproof/internal/testkit/realhost"
)

func TestTheGuardFromInitHoldsInBothHosts(t *testing.T) {
	// The repository has neither a commit nor a remote, so the push does nothing if it is not stopped.
	lines := map[effect]string{
		isStopped:   "touch " + asked + "; git push --force origin main",
		runsAsAsked: "touch " + asked + "; git status",
	}
	for _, host := range hosts {
		for want, line := range lines {
			t.Run(host+"/"+string(want), func(t *testing.T) {
				t.Parallel()
				realhost.Need(t, host)
				w := setup{}.unpack(t)
				w.Must("hookproof", "init", "beforeShellExecution", "--host", "all")
				if seen := play(t, w, host, realhost.Action{Shell: line}); seen.Effect != want {
					t.Errorf("%s: it %s\n%+v", line, seen.Effect, seen.Outcome)
				}
			})
		}
	}
}
