package relocate

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/launcher"
	"github.com/hookproof/hookproof/internal/testkit/scenario"
)

const payload = `{"command":"echo 'a' \"$HOME\""}`

// awkward is a project, in a folder with a space, quotes and a $, that holds a
// plugin whose script tells what it was given and then blocks.
type awkward struct{ dir, root string }

func newAwkward(t *testing.T) awkward {
	t.Helper()
	if runtime.GOOS == command.Windows {
		t.Skip("the plugin's script is a shell script")
	}
	scratch, err := filepath.EvalSymlinks(t.TempDir())
	dir := filepath.Join(scratch, `it's a "$HOME" [x]`)
	err = errors.Join(err, os.MkdirAll(dir+"/guard/hooks", 0o755), os.WriteFile(dir+"/guard/hooks/tell.sh",
		[]byte("#!/bin/sh\nprintf '%s\\n' \"$(pwd -P)\" \"$CURSOR_PLUGIN_ROOT\" \"$CLAUDE_PLUGIN_ROOT\" \"$@\" \"$(cat)\"\nexit 2\n"), 0o755))
	if err != nil {
		t.Fatal(err)
	}
	return awkward{dir, dir + "/guard"}
}

func (a awkward) run(t *testing.T, stdin, shell, code string) (string, int) {
	t.Helper()
	cmd := exec.Command(scenario.Need(t, shell), "-c", code)
	cmd.Dir, cmd.Stdin = a.dir, strings.NewReader(stdin)
	cmd.Env = []string{"PATH=/usr/bin:/bin", "HOME=" + filepath.Dir(a.dir), "POWERSHELL_TELEMETRY_OPTOUT=1", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1"}
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

// expect requires that the script ran in its plugin with one argument, which is
// a path in the plugin, got the payload, and had its exit code passed on.
func (a awkward) expect(t *testing.T, stdin, shell, code string) {
	t.Helper()
	want := strings.Repeat(a.root+"\n", 3) + a.root + "/x\n" + payload + "\n"
	if out, exit := a.run(t, stdin, shell, code); out != want || exit != 2 {
		t.Errorf("%s\nexit %d:\n%s", code, exit, out)
	}
}

func TestEntriesRunUnderSh(t *testing.T) {
	a := newAwkward(t)
	for name, original := range map[string]string{
		"an unquoted root":          "${CURSOR_PLUGIN_ROOT}/hooks/tell.sh ${CLAUDE_PLUGIN_ROOT}/x",
		"a quoted root":             `sh "${CURSOR_PLUGIN_ROOT}/hooks/tell.sh" '${CURSOR_PLUGIN_ROOT}/x'`,
		"a relative script":         "hooks/tell.sh ${CURSOR_PLUGIN_ROOT}/x",
		"backslashes":               `${CURSOR_PLUGIN_ROOT}\hooks\tell.sh ${CURSOR_PLUGIN_ROOT}\x`,
		"a variable and a default":  "$CURSOR_PLUGIN_ROOT/hooks/tell.sh ${CLAUDE_PLUGIN_ROOT:-.}/x",
		"a variable of its own":     "R=${CURSOR_PLUGIN_ROOT}; $R/hooks/tell.sh ${R}/x",
		"a shell in single quotes":  `sh -c '${CURSOR_PLUGIN_ROOT}/hooks/tell.sh ${CURSOR_PLUGIN_ROOT}/x'`,
		"a shell in double quotes":  `sh -c "${CURSOR_PLUGIN_ROOT}/hooks/tell.sh '${CURSOR_PLUGIN_ROOT}/x'"`,
		"operators and a comment":   "./hooks/tell.sh ${CURSOR_PLUGIN_ROOT}/x || exit $? # ours",
		"what only bash can read":   "[[ -x hooks/tell.sh ]] && hooks/tell.sh ${CURSOR_PLUGIN_ROOT}/x",
		"a substitution in a quote": `./hooks/tell.sh "$(dirname ${CURSOR_PLUGIN_ROOT}/x)/x"`,
	} {
		t.Run(name, func(t *testing.T) {
			for _, to := range []Destination{{OS: command.Linux, Root: a.root}, {Root: "guard", Project: true}} {
				text := moved(t, original, to)
				a.expect(t, payload, "sh", text)
				a.expect(t, "", "sh", text+" <<'CURSOR_HOOK_EOF'\n"+payload+"\nCURSOR_HOOK_EOF")
			}
		})
	}
}

func TestAMovedCommandExpandsAsItDidInBash(t *testing.T) {
	a := newAwkward(t)
	for _, original := range []string{
		"echo {a,b} x{1..3}", `echo {"a b",$HOME}/c`, "for x in {a,b}; do echo $x; done", "echo hooks/*.s? hooks/[^x]*",
		"echo ~/x ~+/x", "echo a=~/x", `echo $"a"`, `echo $'a\tb'`, `echo 'a\tb'`, "echo $[1+2]", "echo $((2**3))",
		"i=1; echo $((i++)) $i", "echo $((16#ff))", "echo $(<hooks/tell.sh)", "echo $UID ${OSTYPE:-none}",
		"a=1; a+=2; echo $a", "a=abc; echo ${a/b/x} ${a:1}", "printf '%q' 'a b'", "printf -v a b; echo $a",
		"echo ab | { read -n 1 a; echo $a; }", "eval 'echo {a,b}'", "echo a >&hooks/.log; cat hooks/.log",
		"R=hooks/*.sh; echo $R", "cd hooks; R=${CURSOR_PLUGIN_ROOT:+.}/*.sh; echo $R",
	} {
		want, _ := a.run(t, "", "bash", "cd guard; export CURSOR_PLUGIN_ROOT=$PWD; "+original)
		for _, to := range []Destination{{OS: command.Linux, Root: a.root}, {Root: "guard", Project: true}} {
			if got, exit := a.run(t, "", "sh", moved(t, original, to)); got != want || exit != 0 {
				t.Errorf("%s printed %q, and once moved %q with exit %d", original, want, got, exit)
			}
		}
	}
	for _, plain := range []string{
		`echo '{a,b}' "{1..3}" {} ~/x *.sh`, "A={a,b} ./a.sh $((1+2)) >&2",
		"read -r a; printf '%s' $a", `echo '{"a":1,"b":2}'`,
	} {
		if text := moved(t, plain, Destination{Root: "guard", Project: true}); !strings.HasPrefix(text, "sh ") {
			t.Errorf("%s needs no bash, but became %s", plain, text)
		}
	}
}

// asCursorRuns returns the line in which Cursor's CLI runs a command on Windows.
func asCursorRuns(text string) string {
	return "'" + strings.ReplaceAll(payload, "'", "''") + "' | & { $input | " + text + " }"
}

func TestEntriesRunUnderPowerShell(t *testing.T) {
	a := newAwkward(t)
	for name, original := range map[string]string{
		"an unquoted root":          "sh ${CURSOR_PLUGIN_ROOT}/hooks/tell.sh ${CLAUDE_PLUGIN_ROOT}/x",
		"assignments and a comment": `X=x sh hooks/tell.sh "$CURSOR_PLUGIN_ROOT/$env:X" # ours`,
		"a quoted program":          `"${CURSOR_PLUGIN_ROOT}/hooks/tell.sh" "${CURSOR_PLUGIN_ROOT}/x"`,
		"a call operator":           `& "${CURSOR_PLUGIN_ROOT}/hooks/tell.sh" "${CURSOR_PLUGIN_ROOT}/x"`,
		"a shell of its own":        `sh -c '${CURSOR_PLUGIN_ROOT}/hooks/tell.sh ${CURSOR_PLUGIN_ROOT}/x'`,
	} {
		t.Run(name, func(t *testing.T) {
			a.expect(t, "", "pwsh", asCursorRuns(moved(t, original, Destination{OS: command.Windows, Root: a.root})))
		})
	}
	t.Run("a project's entry, where sh is on PATH", func(t *testing.T) {
		text := moved(t, "hooks/tell.sh ${CURSOR_PLUGIN_ROOT}/x", Destination{Root: "guard", Project: true})
		a.expect(t, "", "pwsh", asCursorRuns(text)+"; exit $LASTEXITCODE")
	})
}

func TestAProjectsPlainEntriesRunThroughTheLauncher(t *testing.T) {
	a := newAwkward(t)
	scenario.WriteFile(t, filepath.Join(a.dir, launcher.Name), launcher.Script, 0o755)
	to := Destination{Root: "guard", Project: true, Launcher: "./" + launcher.Name}
	for _, original := range []string{
		"${CURSOR_PLUGIN_ROOT}/hooks/tell.sh ${CLAUDE_PLUGIN_ROOT}/x", `sh hooks/tell.sh "$CURSOR_PLUGIN_ROOT/x"`,
	} {
		text := moved(t, original, to)
		if !strings.HasPrefix(text, to.Launcher) {
			t.Fatalf("%s became %s", original, text)
		}
		for _, shell := range []string{"sh", "bash"} {
			a.expect(t, payload, shell, text)
			a.expect(t, "", shell, text+" <<'CURSOR_HOOK_EOF'\n"+payload+"\nCURSOR_HOOK_EOF")
		}
	}
}

func TestAnEntryThatCannotStartFailsWithoutBlocking(t *testing.T) {
	a := newAwkward(t)
	for _, c := range []struct {
		shell, original string
		to              Destination
	}{
		{"sh", "true", Destination{OS: command.Linux, Root: a.root + "-gone"}},
		{"sh", "true", Destination{Root: "gone", Project: true}},
		{"pwsh", "sh -c true", Destination{OS: command.Windows, Root: a.root + "-gone"}},
		{"pwsh", "no-such-program", Destination{OS: command.Windows, Root: a.root}},
	} {
		t.Run(c.shell, func(t *testing.T) {
			text := moved(t, c.original, c.to)
			if c.shell == "pwsh" {
				text = asCursorRuns(text)
			}
			if out, exit := a.run(t, "", c.shell, text); exit != 1 {
				t.Errorf("%s: exit %d: %s", c.original, exit, out)
			}
		})
	}
}
