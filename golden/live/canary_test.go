//go:build unix

package live_test

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/hookproof/hookproof/internal/testkit/simulator"
)

const (
	userFile  = "home/.cursor/hooks.json"
	userHooks = "{\r\n\t\"version\": 1,\r\n\t\"hooks\": {\"stop\": [{\"command\": \"echo {}\"}]}\r\n}"
)

// newCanaryStage has a user file to preserve and a project without a .cursor folder.
func newCanaryStage(t *testing.T) stage {
	s := newStage(t)
	s.Write(userFile, userHooks)
	s.Mkdir("project/.git")
	return s
}

func (s stage) quietWindow(config simulator.Config) *simulator.Window {
	config.Logs = s.t.TempDir()
	return s.open(config)
}

func TestAnIdleCursorIsALoudWarningAndNoDiagnosis(t *testing.T) {
	s := newCanaryStage(t)
	before := s.Stamps(".")
	s.live(func() {}, "doctor", "--strict")
	s.Same(before, s.Stamps("."))
	s.golden()
}

func TestTheCureIsGivenBeforeAnyPluginIsInstalled(t *testing.T) {
	s := newCanaryStage(t)
	window := s.quietWindow(simulator.Config{Gaps: simulator.Gaps{PluginHooks: true}})
	s.obey(s.live(followsInstructions(window), "doctor", "--format", "json"), "hookproof repair --hooks user")
	s.golden()
}

func TestWhatTheUserLeftOutIsNotBlamedOnCursor(t *testing.T) {
	s := newCanaryStage(t)
	s.Must("hookproof", installGuard("--project", ".")...)
	window := s.quietWindow(simulator.Config{})
	s.Note("no reload")
	s.live(func() { window.Shell("echo hello") }, "doctor")
	s.Note("another workspace")
	s.Mkdir("other")
	s.live(followsInstructions(s.quietWindow(simulator.Config{Workspace: s.Path("other")})), "doctor")
	s.golden()
}

func TestASignalRemovesTheCanaries(t *testing.T) {
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(signal.String(), func(t *testing.T) {
			s := newCanaryStage(t)
			before := s.Stamps(".")
			result := s.interrupt(signal)
			s.Equal("the exit code", result.Code, 1)
			s.Says(result.Stderr, "the canaries were removed")
			s.Same(before, s.Stamps("."))
		})
	}
}

func TestAKilledCanaryIsInertReportedAndSwept(t *testing.T) {
	for name, commands := range map[string][][]string{
		"by --fix":             {{"doctor", "--fix"}},
		"by the next --live":   {{"doctor", "--live", "--wait", "0s"}},
		"by a profile install": {installGuard(), {"uninstall", "--plugin", "shell-guard"}},
		"by a project install": {installGuard("--project", "."), {"uninstall", "--project", "."}},
		"by an idle repair":    {{"repair"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newCanaryStage(t)
			before := s.Stamps(".")
			s.interrupt(os.Kill)
			left := s.Stamps(".")

			window := s.quietWindow(simulator.Config{})
			window.Env = []string{"PATH=/usr/bin:/bin"}
			outcome := window.Shell("echo hello")
			for _, call := range outcome.Calls {
				if call.Stdout != "{}\n" || call.Stderr != "" || call.Exit != 0 {
					t.Errorf("a canary answered %+v", call)
				}
			}
			report := s.Must("hookproof", "doctor").Stdout
			s.Equal("calls of canaries", len(outcome.Calls), 6)
			s.Equal("canaries reported", strings.Count(report, "HP524)"), 1)
			s.Says(report, "0 errors, 1 warning, in 2 places")
			s.Exec("hookproof", append(commands[0], "--dry-run")...)
			s.Same(left, s.Stamps("."))

			for _, args := range commands {
				s.Must("hookproof", args...)
			}
			s.Same(before, s.Stamps("."))
		})
	}
}

func TestAReplayDoesNotPassForCursor(t *testing.T) {
	s := newCanaryStage(t)
	result := s.live(func() { s.Must("hookproof", "doctor", "--run", "--yes") }, "doctor")
	s.Says(result.Stdout, "nothing arrived")
}

func TestChangesMadeWhileItWaitsSurvive(t *testing.T) {
	s := newCanaryStage(t)
	s.live(func() {
		s.Edit(userFile, `"echo {}"`, `"echo {}", "timeout": 5`)
		s.Edit("project/.cursor/hooks.json", `"preToolUse": [`, `"preToolUse": [{"command": "echo {}"},`)
		// It would wait for a lock, if one were held.
		s.Must("hookproof", installGuard("--project", ".")...)
		s.Write("home/.cursor/plugins/local/mine/.cursor-plugin/plugin.json", `{"name": "mine"}`)
	}, "doctor")
	s.Equal("the user's file", s.Read(userFile), strings.Replace(userHooks, `"echo {}"`, `"echo {}", "timeout": 5`, 1))
	window := s.quietWindow(simulator.Config{})
	s.guards(window, 1)
	if calls := window.Step("preToolUse", "Shell").Calls; len(calls) != 1 || calls[0].Command != "echo {}" {
		t.Errorf("preToolUse now runs %+v", calls)
	}
	report := s.Must("hookproof", "doctor", "--strict").Stdout
	if !s.Exists("home/.cursor/plugins/local/mine") {
		t.Errorf("the user's plugin is gone:\n%s", report)
	}
}
