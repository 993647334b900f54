package launcher_test

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/launcher"
)

func TestInsert(t *testing.T) {
	project := command.Env{Dir: "/app", ProjectRoot: "/app", Home: "/home"}
	plugin := command.Env{Dir: "/app", PluginRoot: "/app"}
	stop := command.Env{Dir: "/workspace", PluginRoot: "/app"}
	for _, c := range []struct {
		name         string
		env          command.Env
		folder, text string
		want         string // with @ for the launcher's name; empty for a refusal
	}{
		{"a bare script", project, ".cursor", ".cursor/a.sh --quick", ".cursor/@ .cursor/a.sh --quick"},
		{"a folder without a dot", project, "hooks", "./hooks/a", "./hooks/@ ./hooks/a"},
		{"spaces", project, "my hooks", `"./my hooks/a.sh" "b c"`, `./"my hooks/@" "./my hooks/a.sh" "b c"`},
		{"bash", project, ".cursor", "bash -e a.sh", ".cursor/@ bash -e a.sh"},
		{"sh", project, ".cursor", "sh a.sh", ".cursor/@ sh a.sh"},
		{"the home folder", project, ".cursor", "~/a.sh", `.cursor/@ "$HOME/a.sh"`},
		{"two scripts", project, ".cursor", "./a.sh; node b.js; ./c.sh", ".cursor/@ ./a.sh; node b.js; .cursor/@ ./c.sh"},
		{"another folder", project, ".cursor", "cd sub; ./a.sh", "cd sub; ../.cursor/@ ./a.sh"},
		{"a plugin", plugin, "s", "./s/a.sh", "./s/@ ./s/a.sh"},
		{"the plugin root", plugin, "s", `"${CURSOR_PLUGIN_ROOT}/s/a.sh"`,
			`./s/@ "${CURSOR_PLUGIN_ROOT}/s/a.sh"`},
		{"Claude's plugin root", plugin, "s", `bash ${CLAUDE_PLUGIN_ROOT}/s/a.sh`,
			`${CLAUDE_PLUGIN_ROOT}/s/@ bash ${CLAUDE_PLUGIN_ROOT}/s/a.sh`},
		{"the same in quotes, which the launcher could not have", plugin, "s", `bash "${CLAUDE_PLUGIN_ROOT}/a.sh"`, ""},
		{"a plugin's hook that runs from the workspace", stop, "s", "./a.sh", ""},
		{"a command that needs none", project, ".cursor", "node a.js", ""},
		{"a command that has it", project, ".cursor", ".cursor/@ ./a.sh", ""},
		{"inline code", project, ".cursor", `bash -c './a.sh || true'`, ""},
		{"an argument that cmd would read", project, ".cursor", `./a.sh 'b&c'`, ""},
		{"syntax that PowerShell lacks", project, ".cursor", "A=1 ./a.sh", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			named := func(text string) string { return strings.ReplaceAll(text, "@", launcher.Name) }
			got, ok := launcher.Insert(named(c.text), c.env, "/app/"+c.folder+"/"+launcher.Name)
			if ok != (c.want != "") || ok && got != named(c.want) {
				t.Errorf("got %q, %v; want %q", got, ok, named(c.want))
			}
		})
	}
}

func TestPluginEntry(t *testing.T) {
	const root, file = ".c/p", ".c/" + launcher.Name
	for text, want := range map[string]string{ // what follows the launcher's option; empty for a refusal
		"./a.sh --quick # note":                               "./a.sh --quick",
		`bash "${CLAUDE_PLUGIN_ROOT}/a b.sh" 'c d'`:           `bash ".c/p/a b.sh" "c d"`,
		`node "$CURSOR_PLUGIN_ROOT"/x.js $CURSOR_PLUGIN_ROOT`: "node .c/p/x.js .c/p",
		`python3 -u ${CURSOR_PLUGIN_ROOT}\s\x.py`:             "python3 -u .c/p/s/x.py",
		"./s/" + launcher.Name + " ./s/a.sh":                  "./s/a.sh",
		"npx -y guard@1 -- -a.b c,d --e=f":                    `npx -y "guard@1" "--" "-a.b" "c,d" "--e=f"`,
		"node x.js --root=${CURSOR_PLUGIN_ROOT}":              "",
		"node ${CURSOR_PLUGIN_ROOT}x.js":                      "",
		"./a.sh .c/p/relative-to-the-plugin":                  "",
		`./a.sh "$HOME"`:                                      "",
		"./a.sh *.go":                                         "",
		"./a.sh ~/x":                                          "",
		"./a.sh ''":                                           "",
		"./a.sh 'b&c'":                                        "",
		"./a.sh || true":                                      "",
		"./a.sh >/dev/null":                                   "",
		"./a.sh &":                                            "",
		"A=1 ./a.sh":                                          "",
		"exec ./a.sh":                                         "",
		". ./a.sh":                                            "",
		"true":                                                "",
		"./a.ps1":                                             "",
	} {
		got, ok := launcher.Entry(text, root, file, false)
		if ok != (want != "") || ok && got != file+" --in-plugin .c/p "+want {
			t.Errorf("%s: got %q, %v; want %q", text, got, ok, want)
		}
	}
	got, ok := launcher.Entry(`"${CURSOR_PLUGIN_ROOT}/a.sh"`, root, file, true)
	if want := file + " --plugin .c/p .c/p/a.sh"; !ok || got != want {
		t.Errorf("from the workspace: got %q, %v; want %q", got, ok, want)
	}
}

const reporter = `printf '%s|' "$0" "$PWD" "$CURSOR_PLUGIN_ROOT" "$HOOKPROOF_GIT" "$@"; cat; echo note >&2; exit 2` + "\n"

type outcome struct {
	stdout, stderr string
	status         int
}

// folder returns a project with the launcher and some scripts.
func folder(t *testing.T, lineEnd string) string {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs sh")
	}
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	dir = filepath.Join(dir, "my app")
	for name, content := range map[string]string{
		launcher.Name: strings.ReplaceAll(launcher.Script, "\n", lineEnd),
		"p/a b.sh":    "#!/bin/sh\n" + reporter,
		"p/bare":      reporter,
		"p/pid":       "#!/bin/sh\necho $$\n",
		"p/cat":       "#!/bin/cat\nits own interpreter\n",
	} {
		file := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(content), 0o755)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func run(t *testing.T, dir, shell, text, stdin string, env ...string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), shell, "-c", text)
	cmd.Dir, cmd.Env = dir, append(env, "PATH="+os.Getenv("PATH"))
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func TestNothingChangesOutsideWindows(t *testing.T) {
	const payload = "\ufeff{\"a\": \"$HOME \\n\"}\n"
	for _, lineEnd := range []string{"\n", "\r\n"} {
		dir := folder(t, lineEnd)
		for _, shell := range []string{"sh", "bash"} {
			for _, text := range []string{
				`"./p/a b.sh" '' 'c  d' '*'`, "./p/bare -x", "./p/cat", "bash p/bare 1", "sh p/bare",
				"./p/bare <<'CURSOR_HOOK_EOF'\n{\"here\": 1}\nCURSOR_HOOK_EOF",
			} {
				want := run(t, dir, shell, text, payload)
				if got := run(t, dir, shell, "./"+launcher.Name+" "+text, payload); got != want || want.stdout == "" {
					t.Errorf("%s, line end %q: %s\n got %+v\nwant %+v", shell, lineEnd, text, got, want)
				}
			}
		}
	}
}

// Whoever ends a hook at its timeout must reach the script.
func TestTheScriptTakesOverTheProcess(t *testing.T) {
	dir := folder(t, "\n")
	for _, shell := range []string{"sh", "bash"} {
		ids := strings.Fields(run(t, dir, shell, "echo $$; exec ./"+launcher.Name+" ./p/pid", "").stdout)
		if len(ids) != 2 || ids[0] != ids[1] {
			t.Errorf("%s: the shell and the script had the process IDs %q", shell, ids)
		}
	}
}

func TestItsOwnFailuresNeverBlock(t *testing.T) {
	dir := folder(t, "\n")
	for _, shell := range []string{"sh", "bash"} {
		for arguments, want := range map[string]int{
			"": 1, "--plugin": 1, "--in-plugin p": 1, "--in-plugin gone ./bare": 1, "--other ./p/bare": 1, "./gone": 127,
		} {
			got := run(t, dir, shell, "./"+launcher.Name+" "+arguments, "")
			if got.status != want || got.stdout != "" || got.stderr == "" {
				t.Errorf("%s: %q gave %+v, want status %d and a message", shell, arguments, got, want)
			}
		}
	}
}

func TestPluginOptions(t *testing.T) {
	dir := folder(t, "\n")
	for arguments, want := range map[string]string{
		"--in-plugin p ./bare x": "./bare|" + dir + "/p|" + dir + "/p||x|{}",
		"--plugin p ./p/bare x":  "./p/bare|" + dir + "|" + dir + "/p||x|{}",

		"--in-plugin p p/bare p 'p/a b' pq": strings.ReplaceAll("@/bare|@|@||@|@/a b|pq|{}", "@", dir+"/p"),
	} {
		if got := run(t, dir, "sh", "./"+launcher.Name+" "+arguments, "{}"); got.stdout != want {
			t.Errorf("%s printed %q, want %q", arguments, got.stdout, want)
		}
	}
}

// This is the half that Git's bash runs, started as cmd starts it. .ci/wine tests cmd's half.
func TestInGitsBash(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs GNU sed, as Git for Windows has")
	}
	const payload = "{\"text\": \"é\ufeff\xff\"}\r\n\ufeff"
	for _, lineEnd := range []string{"\n", "\r\n"} {
		dir := folder(t, lineEnd)
		if err := os.Chmod(filepath.Join(dir, "p/bare"), 0o644); err != nil { // as there, without a #! line
			t.Fatal(err)
		}
		for marks := range 3 {
			for _, script := range []string{"./p/a b.sh", "./p/bare"} {
				text := "bash " + launcher.Name + " '" + script + "' 'c d'"
				got := run(t, dir, "sh", text, strings.Repeat("\ufeff", marks)+payload, `HOOKPROOF_GIT=C:\Git`)
				if want := (outcome{script + "|" + dir + "|||c d|" + payload, "note\n", 2}); got != want {
					t.Errorf("%d marks, line end %q:\n got %+v\nwant %+v", marks, lineEnd, got, want)
				}
			}
		}
	}
}
