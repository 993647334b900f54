//go:build unix

// Package live_test runs the built programs against the host simulator, so its evidence is simulated.
package live_test

import (
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/hookproof/hookproof/internal/testkit/scenario"
	"github.com/hookproof/hookproof/internal/testkit/simulator"
)

func TestMain(m *testing.M) { scenario.Slow(m) }

const waiting = "Waiting for Cursor"

// stage is a world with a simulated Cursor.
type stage struct {
	*scenario.World
	t *testing.T
}

func newStage(t *testing.T) stage {
	t.Parallel()
	return stage{scenario.New(t), t}
}

// open launches a window, by default on the project.
func (s stage) open(config simulator.Config) *simulator.Window {
	config.Home, config.Env = s.Home, s.Env
	if config.Workspace == "" {
		config.Workspace = s.Project
	}
	return simulator.Open(s.t, config)
}

// live runs hookproof with --live, and holds it still while the user acts, so that a slow machine changes nothing.
func (s stage) live(user func(), args ...string) scenario.Result {
	s.t.Helper()
	return s.During(waiting, func(process *os.Process) {
		s.signal(process, syscall.SIGSTOP)
		user()
		s.signal(process, syscall.SIGCONT)
	}, "hookproof", append(args, "--live", "--wait", "2s")...)
}

func (s stage) signal(process *os.Process, signal os.Signal) {
	s.t.Helper()
	if err := process.Signal(signal); err != nil {
		s.t.Fatal(err)
	}
}

// interrupt sends a signal to a doctor --live that waits for Cursor.
func (s stage) interrupt(signal os.Signal) scenario.Result {
	s.t.Helper()
	return s.During(waiting, func(process *os.Process) { s.signal(process, signal) }, "hookproof", "doctor", "--live")
}

// followsInstructions does what --live asks for.
func followsInstructions(window *simulator.Window) func() {
	return func() {
		window.Reload()
		window.Shell("echo hello")
	}
}

// obey runs the command that a result suggests, which starts with the given words.
func (s stage) obey(result scenario.Result, start string) {
	s.t.Helper()
	_, rest, found := strings.Cut(result.Stdout, "`"+start)
	rest, _, _ = strings.Cut(rest, "`")
	if !found {
		s.t.Fatalf("%s is not suggested:\n%s", start, result.Stdout)
	}
	s.Must("sh", "-c", start+rest)
	s.Note("ran: " + start + rest)
}

// guards asserts how often the example guard is called for a dangerous command, and that a call blocks it.
func (s stage) guards(window *simulator.Window, times int) {
	s.t.Helper()
	outcome := window.Step("beforeShellExecution", "rm -rf /")
	if len(outcome.Calls) != times || outcome.Blocked != (times > 0) {
		s.t.Fatalf("want %d calls of the guard, got %+v", times, outcome)
	}
	harmless := window.Step("beforeShellExecution", "ls -l")
	if harmless.Blocked || slices.ContainsFunc(harmless.Calls, func(c simulator.Call) bool { return c.Exit != 0 }) {
		s.t.Fatalf("a harmless command gave %+v", harmless)
	}
}

func (s stage) golden() {
	s.t.Helper()
	s.Golden(`\d{4}-\d\d-\d\d \d\d:\d\d:\d\d`, "TIME", `process \d+`, "process PID", `(?m)^! arrived: .*\n`, "",
		// Whether the time that hooks add is worth a line depends on the machine's load.
		`(?m)^· Cursor's logs\n  info: (.*HP500\))\n(  info: .*HP508\)\n)+`, "· Cursor's logs: $1\n",
		`, usually for [\d.]+ s`, "")
}
