//go:build unix

// Package hooktest_test drives `hookproof test` where a scenario cannot: signals, whole outputs and shared records.
package hooktest_test

import (
	"encoding/json"
	"encoding/xml"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hookproof/hookproof/internal/testkit/scenario"
)

func TestMain(m *testing.M) { scenario.Slow(m) }

func TestASignalRemovesWhatTheCaseWrote(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(signal.String(), func(t *testing.T) {
			w := scenario.New(t)
			w.Write("project/.cursor/hooks.json",
				`{"version": 1, "hooks": {"afterFileEdit": [{"command": "touch ../started; sleep 50"}]}}`)
			w.Write("project/.cursor/hooks.test.json", `{"cases": [{"write": "new/a.txt", "expect": "allowed"}]}`)
			w.Mkdir("temp")
			w.Env = append(w.Env, "TMPDIR="+w.Path("temp"))
			before := w.Snapshot("project")
			cmd := w.Command("hookproof", "test")
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			for deadline := time.Now().Add(time.Minute); !w.Exists("started") && time.Now().Before(deadline); {
				time.Sleep(5 * time.Millisecond)
			}
			w.Equal("the file exists while the hook runs", w.Exists("project/new/a.txt"), true)
			w.Equal("the error of the signal", cmd.Process.Signal(signal), nil)
			_ = cmd.Wait()
			w.Equal("the exit code", cmd.ProcessState.ExitCode(), 1)
			w.Same(before, w.Snapshot("project"))
			for name := range w.Snapshot("temp") {
				w.Omits(name, "hookproof")
			}
		})
	}
}

func TestThePreCommitHookStopsACommitThatBreaksAGuard(t *testing.T) {
	w := scenario.New(t)
	preCommit := scenario.Need(t, "pre-commit")
	w.Write("hooks/.pre-commit-hooks.yaml", w.Read(scenario.Repo(".pre-commit-hooks.yaml")))
	w.Must("sh", "-c", "cd ../hooks && git init && git add . && git commit --message=Release && git tag v1")
	w.Write("project/.pre-commit-config.yaml",
		"repos:\n- repo: "+w.Path("hooks")+"\n  rev: v1\n  hooks: [{id: hookproof-test-system}]\n")
	w.Must("hookproof", "init", "beforeReadFile")
	w.Must("sh", "-c", `git init && "$0" install && git add . && git commit --message=Healthy`, preCommit)

	w.Edit("project/.cursor/hooks/secret-guard.sh", "  deny '", "  pass '")
	broken := w.Exec("git", "commit", "--all", "--message=Broken")
	w.Equal("the exit code of the commit", broken.Code, 1)
	w.Says(broken.Output(), "expected: blocked")
}

func TestEachFormatExplainsAFailure(t *testing.T) {
	w := scenario.New(t)
	w.Write("project/guard.sh", "echo 'looking at it' >&2\necho '{\"permission\": \"deny\"}'\nexit 1\n")
	w.Write("project/.cursor/hooks.json", `{"version": 1, "hooks": {
  "preToolUse": [{"command": "echo {}", "matcher": "Write"}],
  "beforeShellExecution": [{"command": "sh guard.sh", "matcher": "rm"}],
  "stop": [{"command": "echo {}"}]}}`)
	w.Write("project/.cursor/hooks.test.json", `{"version": 1, "cases": [
  {"name": "writing is free", "write": "a.txt", "expect": "allowed"},
  {"shell": "ls", "expect": "allowed"},
  {"shell": "rm -rf src", "expect": "blocked"}]}`)
	for _, format := range []string{"text", "github", "junit", "json"} {
		w.Run("hookproof", "test", "--format", format)
	}
	w.Golden(`(after |time="|"milliseconds": )[\d.]+`, "${1}N")
}

func TestNoFormatShowsASecretOrObeysAText(t *testing.T) {
	secrets := []string{"inFile7Qx93kLm2", "inEnv4Zr81pWv6", "inCase5Ty20nBc8", "inHook9Hd47sJf3"}
	w := scenario.New(t)
	w.Env = append(w.Env, "DEPLOY_TOKEN="+secrets[1])
	w.Write("project/.env", "API_KEY="+secrets[0]+"\n")
	w.Write("project/leak.sh", `payload=$(cat)
printf '%s\n' "$payload" >&2
case $payload in *beforeReadFile*) cut -d= -f2 .env >&2 ;; esac
echo "$DEPLOY_TOKEN $2" >&2
printf '\033[2J\001\377]]></failure>\n::error::forged %%0A\r::stop-commands::x\n' >&2
echo "{\"permission\": \"deny\", \"user_message\": \"$DEPLOY_TOKEN\"}"
`)
	hook := `[{"command": "sh leak.sh --token ` + secrets[3] + `"}]`
	w.Write("project/.cursor/hooks.json",
		`{"version": 1, "hooks": {"beforeReadFile": `+hook+`, "beforeShellExecution": `+hook+`, "stop": `+hook+`}}`)
	w.Write("project/.cursor/hooks.test.json", `{"cases": [
  {"name": "a <b> & \"c\",\n::error::forged \u001b[2J", "read": ".env", "expect": {"reply": {}}},
  {"shell": "deploy --password `+secrets[2]+`", "expect": "allowed"}]}`)
	for _, format := range []string{"text", "github", "junit", "json"} {
		result := w.Exec("hookproof", "test", "--format", format)
		w.Says(result.Stdout, "***", "forged")
		w.Omits(result.Output(), append(secrets, "\x1b", "\x01", "\xff", "\r")...)
		// GitHub's runner obeys a command after any indentation.
		if regexp.MustCompile(`(?m)^\s*::(error::|stop-commands)`).MatchString(result.Output()) {
			t.Errorf("%s lets a hook give a workflow command:\n%s", format, result.Output())
		}
		switch format {
		case "github":
			w.Equal("lines", strings.Count(result.Stdout, "\n"), 4)
			w.Says(result.Stdout, "forged %250A")
		case "json":
			w.Equal("the JSON is valid", json.Valid([]byte(result.Stdout)), true)
		case "junit":
			var parsed struct {
				Failures []string `xml:"testsuite>testcase>failure"`
			}
			w.Equal("the error of reading the XML", xml.Unmarshal([]byte(result.Stdout), &parsed), nil)
			w.Equal("failures", len(parsed.Failures), 2)
		}
	}
}
