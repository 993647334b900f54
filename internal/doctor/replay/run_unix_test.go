//go:build unix

package replay

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/testkit/scenario"
)

func stageOn(system string) Stage {
	return Stage{
		Survey:   &survey.Survey{Options: survey.Options{HostOS: system}},
		Environ:  []string{"PATH=" + os.Getenv("PATH"), "CURSOR_PLUGIN_ROOT=/outer"},
		Occasion: host.Occasion{Workspace: "/app", Version: "9.9"},
	}
}

func TestAHookGetsWhatCursorGives(t *testing.T) {
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	const payload = `{"command":"$(touch ran) 'a' \"b\""}`
	for _, test := range []struct {
		name, command, root, want string
	}{
		{"the payload arrives untouched", "cat", "", payload},
		{"it runs in its folder with Cursor's variables", `echo "$PWD $CURSOR_PROJECT_DIR $CURSOR_VERSION"`, "",
			dir + " /app 9.9\n"},
		{"a plugin's root is put in as text", `echo '${CURSOR_PLUGIN_ROOT}'`, "/p", "/p\n"},
		{"an enclosing session's plugin root is not inherited", `echo "[${CURSOR_PLUGIN_ROOT}]"`, "", "[]\n"},
		{"the first command gets it too", "cat || true", "", payload},
		{"cd does not want the payload", "cd . && cat", "", payload},
		{"a group gets it as a whole", "{ cat || true; }", "", payload},
		{"after a comment the payload is not run as code", "cat # note", "", payload},
		{"nor after an open quote", `echo "a`, "", ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			result := stageOn("linux").Run(t.Context(),
				Hook{Event: on("stop"), Command: test.command, Dir: dir, PluginRoot: test.root}, []byte(payload))
			if string(result.Stdout) != test.want {
				t.Errorf("stdout %q, stderr %q", result.Stdout, result.Stderr)
			}
			if _, err := os.Stat(filepath.Join(dir, "ran")); err == nil {
				t.Fatal("the payload was run as shell code")
			}
		})
	}
}

func TestTheShellsReportOfASignalLeavesThePayloadOut(t *testing.T) {
	s := stageOn("linux")
	s.Environ = append(s.Environ, "SHELL="+scenario.Need(t, "bash"))
	result := s.Run(t.Context(), Hook{Event: on("stop"), Command: `sh -c 'kill -KILL $$'`, Dir: t.TempDir()},
		[]byte(`{"prompt":"private"}`))
	if stderr := string(result.Stderr); result.ExitCode != 137 || strings.Contains(stderr, "private") {
		t.Errorf("exit %d, stderr %q", result.ExitCode, stderr)
	}
}

func TestALargePayloadComesOnStdin(t *testing.T) {
	payload := `"` + strings.Repeat("x", 300<<10) + `"`
	result := stageOn("linux").Run(t.Context(), Hook{Event: on("stop"), Command: "cat", Dir: t.TempDir()},
		[]byte(payload))
	if string(result.Stdout) != payload {
		t.Errorf("%d bytes: %v", len(result.Stdout), result.Err)
	}
}

// Each descendant holds a FIFO open, so its end of file shows that all are dead.
func TestNoDescendantOutlivesAHookThatIsCutShort(t *testing.T) {
	const family = `exec 3>alive; sleep 300 & (set -m; sleep 300 &) 2>/dev/null; (setsid sleep 300 &) 2>/dev/null; trap '' TERM; echo >&3; `
	for _, test := range []struct {
		name, then string
		timeout    time.Duration
		want       Ending
	}{
		{"on a timeout", "sleep 300", 2 * time.Second, TimedOut},
		{"on Ctrl-C", "sleep 300", time.Minute, Interrupted},
		{"on a flood", "yes", time.Minute, Flooded},
		{"when children keep the pipes open", "echo {}", time.Minute, Exited},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			if err := syscall.Mkfifo(filepath.Join(dir, "alive"), 0o600); err != nil {
				t.Fatal(err)
			}
			ctx, interrupt := context.WithCancel(t.Context())
			defer interrupt()
			dead := make(chan struct{})
			go func() {
				defer close(dead)
				alive, _ := os.Open(filepath.Join(dir, "alive"))
				defer alive.Close()
				for _, err := alive.Read(make([]byte, 1)); err == nil; _, err = alive.Read(make([]byte, 1)) {
					if test.want == Interrupted {
						interrupt()
					}
				}
			}()
			result := stageOn("linux").Run(ctx,
				Hook{Event: on("stop"), Command: family + test.then, Dir: dir, Timeout: test.timeout}, []byte("{}"))
			if result.Ending != test.want || result.Lingered != (test.want == Exited) ||
				len(result.Stdout) > OutputLimit {
				t.Errorf("ending %d, lingered %v, %d bytes", result.Ending, result.Lingered, len(result.Stdout))
			}
			select {
			case <-dead:
			case <-time.After(30 * time.Second):
				t.Error("a descendant is still alive")
			}
		})
	}
}

func TestPowerShellPipesThePayloadWithAByteOrderMark(t *testing.T) {
	scenario.Need(t, "pwsh")
	windows := stageOn("windows")
	windows.Environ = append(windows.Environ, "HOME="+t.TempDir(), "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1",
		"POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off")
	hook := Hook{Event: on("stop"), Command: `sh -c 'cat; exit 2'`, Dir: t.TempDir(), Timeout: time.Minute}
	result := windows.Run(t.Context(), hook, []byte(`{"a":"é '@ $x"}`))
	if string(result.Stdout) != "\uFEFF"+`{"a":"é '@ $x"}`+"\n" || result.ExitCode != 2 {
		t.Errorf("exit %d, stdout %q, stderr %q", result.ExitCode, result.Stdout, result.Stderr)
	}
	for text, want := range map[string]int{
		"NAME=value cat": 1, `"cat"`: 1, "{ $input | cat }": 1, "cat # ours": 1, `& "cat"`: 0,
	} {
		hook.Command = text
		if result := windows.Run(t.Context(), hook, []byte("{}")); result.ExitCode != want {
			t.Errorf("%s exits with %d", text, result.ExitCode)
		}
	}
}
