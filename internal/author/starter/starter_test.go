package starter_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/hookproof/hookproof/internal/author/starter"
	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/testkit/scenario"
)

var interpreters = map[starter.Language]string{starter.Sh: "sh", starter.Node: "node", starter.Python: "python3"}

func scriptFor(t *testing.T, eventName string, language starter.Language) string {
	event, _ := cursor.Host.Event(eventName)
	hook := starter.For(event, language, cursor.Host)
	script := filepath.Join(t.TempDir(), hook.File)
	scenario.WriteFile(t, script, string(hook.Script), 0o644)
	scenario.WriteFile(t, filepath.Join(filepath.Dir(script), hook.HelperFile), string(hook.Helper), 0o644)
	return script
}

// A runner hands a payload to a script, with further variables, and returns its stdout.
type runner func(payload string, env ...string) string

// inEachLanguage runs a test on an event's script in each language. Payloads start with two byte-order marks,
// and name that event unless they name another.
func inEachLanguage(t *testing.T, event string, test func(t *testing.T, run runner)) {
	for _, language := range starter.Languages {
		t.Run(string(language), func(t *testing.T) {
			t.Parallel()
			interpreter, script := need(t, interpreters[language]), scriptFor(t, event, language)
			test(t, func(payload string, env ...string) string {
				if !strings.Contains(payload, "hook_event_name") {
					payload = `{"hook_event_name": "` + event + `", ` + payload[1:]
				}
				return output(t, exec.Command(interpreter, script), "\ufeff\ufeff"+payload, env...)
			})
		})
	}
}

// need prefers the system's own program to the slow shim of a version manager.
func need(t *testing.T, program string) string {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-ins for formatters need sh")
	}
	if system, err := exec.LookPath("/usr/bin/" + program); err == nil {
		return system
	}
	return scenario.Need(t, program)
}

func output(t *testing.T, cmd *exec.Cmd, stdin string, env ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd.Stdin, cmd.Stderr, cmd.Env = strings.NewReader(stdin), &stderr, append(os.Environ(), env...)
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v on %.200s:\n%s%s", err, stdin, stdout, stderr.String())
	}
	return string(stdout)
}

func permission(t *testing.T, stdout string) string {
	t.Helper()
	var reply struct{ Permission string }
	if err := json.Unmarshal([]byte(stdout), &reply); err != nil {
		t.Fatalf("the reply %q: %v", stdout, err)
	}
	return reply.Permission
}

func TestTheShellGuard(t *testing.T) {
	commands := map[string][]string{
		"deny": {
			"rm -rf /", `rm -r -f "$HOME"`, "rm -fr ${HOME}/*", "/bin/rm -rf .git", "ls\n\trm  -rf ..",
			"(cd a; A=1 git -C b push origin +main)", "git push -uf", "git reset HEAD~ --hard", "git clean -xdf",
			"# don't\nsudo -u me sh -ec 'git reset --hard'", `git -C $(pwd) push 2>&1 -f`, `echo "$(git clean -f)"`,
			"cat <<'EOF'\ndon't\nEOF\nrm -rf ~", "bash <<EOF\nrm -rf ~\nEOF",
		},
		"ask": {"rm --recursive src", "find . | xargs rm -R", "rm -rf /tmp/a ./b"},
		"": {
			"rm a.txt", `echo "rm -rf /"`, "git push origin fix-f", "git clean -n", "git reset --soft", "npm run form -r",
			`git commit -m "a; git reset --hard"`, "cat >a.md <<EOF\ngit reset --hard\nEOF", "echo 'a ) \\",
		},
	}
	inEachLanguage(t, "beforeShellExecution", func(t *testing.T, run runner) {
		for want, lines := range commands {
			for _, line := range lines {
				if got := permission(t, run(`{"command": `+jsondoc.Quote(line)+`}`)); got != want {
					t.Errorf("%q gets %q, want %q", line, got, want)
				}
			}
		}
	})
}

// Claude Code may hand over a pipe that does not block, which a plain read finds empty until the payload arrives.
func TestNodeWaitsForTheRestOfAPayload(t *testing.T) {
	const unblockStdin = "--import=data:text/javascript,process.stdin"
	cmd := exec.Command(need(t, "sh"), "-c",
		`{ printf '{"command": "git reset'; sleep 1; printf ' --hard"}'; } | "$@"`, "sh",
		need(t, "node"), unblockStdin, scriptFor(t, "beforeShellExecution", starter.Node))
	if got := permission(t, output(t, cmd, "")); got != "deny" {
		t.Errorf("got %q, want deny", got)
	}
}

func TestTheSecretGuard(t *testing.T) {
	payloads := map[string]string{
		`{"file_path": "/a/.env.local"}`:               "deny",
		`{"file_path": "C:\\a\\.ENV"}`:                 "deny",
		`{"file_path": "\/a\/.aws\/cr\u0065dentials"}`: "deny",
		`{"file_path": "/a/id_rsa"}`:                   "deny",
		`{"file_path": "/a/id_rsa.pub"}`:               "",
		`{"file_path": "/a/.env.sample"}`:              "",
		`{"file_path": "/a/.environment.md"}`:          "",

		`{"content": "\"file_path\": \"/a/b\"", "file_path": "/a/.env"}`:   "deny",
		`{"attachments": [{"file_path": "/a/.env"}], "file_path": "/a/b"}`: "",

		`{"command": "git show HEAD:.env"}`:                 "deny",
		`{"command": "jq .data.key a.json"}`:                "",
		`{"tool_input": {"pattern": "a", "glob": ".env*"}}`: "deny",
		`{"tool_name": "apply_patch", "tool_input": {"command": "*** Begin Patch\n*** Move to: a b/.env\n"}}`:      "deny",
		`{"tool_name": "apply_patch", "tool_input": {"command": "*** Begin Patch\n*** Add File: a\n+cat .env\n"}}`: "",
	}
	inEachLanguage(t, "beforeReadFile", func(t *testing.T, run runner) {
		for payload, want := range payloads {
			if got := permission(t, run(payload)); got != want {
				t.Errorf("%s gets %q, want %q", payload, got, want)
			}
		}
	})
}

func TestTheFormatterCallsWhatIsInstalledAndKeepsTheReplyClean(t *testing.T) {
	inEachLanguage(t, "afterFileEdit", func(t *testing.T, run runner) {
		project, bin := t.TempDir(), t.TempDir()
		log := filepath.Join(project, "calls")
		for _, program := range []string{"gofmt", "ruff", "node"} {
			standIn := "#!/bin/sh\nprintf '%s|' " + program + ` "$@" >>calls; echo noise; exit 3` + "\n"
			scenario.WriteFile(t, filepath.Join(bin, program), standIn, 0o755)
		}
		expect := func(file, want string) {
			t.Helper()
			scenario.WriteFile(t, log, "", 0o644)
			reply := run(`{"file_path": `+jsondoc.Quote(file)+`}`,
				"CLAUDE_PROJECT_DIR="+project, "PATH="+bin+":"+os.Getenv("PATH"))
			if calls, _ := os.ReadFile(log); string(calls) != want || reply != "{}\n" {
				t.Errorf("%s: called %q and replied %q, want %q and {}", file, calls, reply, want)
			}
		}
		expect(`/a b/"é" $(c).go`, `gofmt|-w|/a b/"é" $(c).go|`)
		expect("/a.py", "ruff|format|/a.py|")
		expect("/a.txt", "")
		expect("/a.ts", "")
		const prettier = "node_modules/prettier/bin/prettier.cjs"
		scenario.WriteFile(t, filepath.Join(project, prettier), "", 0o644)
		expect("/a.ts", "node|"+prettier+"|--write|/a.ts|")
	})
}

func TestShReadsAFieldAsAJSONParserDoes(t *testing.T) {
	sh := need(t, "sh")
	for _, tc := range []struct{ name, payload, field, want string }{
		{"escapes", `{"a": "1\n\t\"2\" \\n \/ \u0026\u003C\\"}`, "a", "1\n\t\"2\" \\n / &<\\"},
		{"text beyond ASCII", `{"a": "é 😀 %s"}`, "a", "é 😀 %s"},
		{"the key inside a value", `{"b": "\"a\": \"wrong\"", "a": "right"}`, "a", "right"},
		{"the key as a value", `{"b": "a", "c": ["a", "wrong"], "a": "right"}`, "a", "right"},
		{"the key in an inner object", `{"b": {"a": "wrong"}, "a": "right", "c": [{"a": "wrong"}]}`, "a", "right"},
		{"a value that ends in a backslash", `{"b": "\\", "c": "{\\\\", "a": "right"}`, "a", "right"},
		{"an inner field", `{"a": "wrong", "b": {"c": {}, "a": "right"}}`, "b.a", "right"},
		{"a number", `{"b": {"a": 1}, "a": -2.5, "c": "wrong"}`, "a", "-2.5"},
		{"a boolean", `{"a":false}`, "a", "false"},
		{"an absent field", `{"b": "a"}`, "a", ""},
		{"an empty text", `{"a": "", "b": "wrong"}`, "a", ""},
		{"an object", `{"a": {"b": "wrong"}}`, "a", ""},
		{"several lines", "{\r\n  \"a\" :\r\n  \"right\"\r\n}\r\n", "a", "right"},
		{"a large payload", `{"b": "` + strings.Repeat(`x \"y\"\n`, 100_000) + `", "a": "right"}`, "a", "right"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			cmd := exec.Command(sh, "-euc", `. templates/hooklib.sh.tmpl; field "$0"`, tc.field)
			payload := `{"hook_event_name": "stop", ` + tc.payload[1:]
			if got := strings.TrimSuffix(output(t, cmd, payload), "\n"); got != tc.want {
				t.Errorf("got %q, want %q", got, tc.want)
			}
		})
	}
}

func TestShScriptsPassShellcheck(t *testing.T) {
	cmd := exec.Command(need(t, "shellcheck"))
	cmd.Args = append(cmd.Args, "templates/hooklib.sh.tmpl")
	for _, event := range []string{"beforeShellExecution", "beforeReadFile", "afterFileEdit", "stop"} {
		cmd.Args = append(cmd.Args, scriptFor(t, event, starter.Sh))
	}
	output(t, cmd, "")
}
