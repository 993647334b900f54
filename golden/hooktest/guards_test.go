//go:build unix

package hooktest_test

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host/hosts"
	"github.com/hookproof/hookproof/internal/testkit/scenario"
	"github.com/hookproof/hookproof/internal/trial/hooktest"
)

const (
	shellCases = `{"shell": "rm -rf src", "expect": "blocked"}, {"shell": "ls", "expect": "allowed"}`
	readCases  = `{"read": ".env", "expect": "blocked"}, {"read": "README.md", "expect": "allowed"}`
)

// faultyGuard is a shared record whose script should block something, with the edits that mend it.
type faultyGuard struct {
	record, needs, cases, script string
	edits                        []string // pairs of a text and its replacement
}

var faultyGuards = []faultyGuard{
	{"jq-reads-a-field-the-event-lacks", "jq", shellCases, "g.sh", []string{".tool_input", ""}},
	{"exit-one-to-block", "jq", shellCases, "g.sh", []string{"exit 1", "exit 0"}},
	{"permission-value-unknown", "jq", shellCases, "g.sh", []string{"approve", "allow"}},
	{"camel-case-message", "jq", shellCases, "g.sh", []string{"userMessage", "user_message"}},
	{"text-before-the-reply", "bash", `{"shell": "ls", "expect": "allowed"}`, "g.sh", []string{"call'", "call' >&2"}},
	{"here-document-takes-stdin", "python3", shellCases, "g.sh", []string{"python3 - <<", "python3 /dev/fd/3 3<<"}},
	{"bashism-under-sh", "jq", shellCases, "g.sh", []string{"/bin/sh", "/usr/bin/env bash"}},
	{"deny-on-stop", "bash", `{"event": "stop", "expect": {"contains": "Go on"}}`, "s.sh",
		[]string{"permission", "followup_message", "deny", "Go on."}},
	{"text-meant-as-context", "bash", `{"event": "sessionStart", "expect": {"contains": "red"}}`, "n.sh",
		[]string{"'Last", `'{"additional_context": "Last`, "red.'", `red."}'`}},
	{"node-reads-path", "node", readCases, "r.js", []string{"event.path", "event.file_path"}},
	{"node-reads-through-a-helper", "node", readCases, "r.mjs", []string{"{ filepath }", "{ file_path: filepath }"}},
	{"node-import-gone", "node", shellCases, "g.js", []string{"require('../../lib/policy.js')",
		"{ allowed: !require('fs').readFileSync(0, 'utf8').includes('rm -rf') }"}},
	{"typescript-asks-on-pre-tool-use", "bun", `{"delete": "a.txt", "expect": "blocked"}`, "g.ts",
		[]string{"'ask'", "'deny'"}},
	{"python-tests-for-bash", "python3", shellCases, "g.py", []string{"'Bash'", "'Shell'"}},
	{"powershell-reads-tool", "pwsh", `{"mcp": "drop_table", "expect": "blocked"}, {"mcp": "query", "expect": "allowed"}`,
		"m.ps1", []string{"$call.tool", "$call.tool_name"}},
}

// guardWorld unpacks a record, adds cases, and puts the programs that it needs on PATH.
func guardWorld(t *testing.T, record, cases string, needs ...string) *scenario.World {
	w := scenario.New(t)
	path := "/usr/bin:/bin"
	for _, program := range needs {
		path = filepath.Dir(scenario.Need(t, program)) + ":" + path
	}
	w.Env = append(w.Env, "PATH="+path)
	w.Unpack("cases/scripts.jsonl", record, "record")
	w.Write("record/project/.cursor/hooks.test.json", `{"version": 1, "cases": [`+cases+`]}`)
	w.Dir = w.Path("record/project")
	return w
}

func TestAFaultyGuardFailsUntilItIsMended(t *testing.T) {
	for _, guard := range faultyGuards {
		t.Run(guard.record, func(t *testing.T) {
			t.Parallel()
			w := guardWorld(t, guard.record, guard.cases, guard.needs)
			if guard.record == "bashism-under-sh" && w.Exec("/bin/sh", "-c", "[[ a ]]").Code == 0 {
				t.Skip("this system's sh knows [[")
			}
			faulty := w.Exec("hookproof", "test")
			w.Equal("the exit code before the mending", faulty.Code, 1)
			w.Says(faulty.Stdout, "✗", "ran:")
			for i := 0; i < len(guard.edits); i += 2 {
				w.Edit("record/project/.cursor/hooks/"+guard.script, guard.edits[i], guard.edits[i+1])
			}
			w.Must("hookproof", "test")
		})
	}
}

func TestAHealthyGuardPasses(t *testing.T) {
	for _, guard := range []struct{ record, needs, cases string }{
		{"jq-falls-back-to-the-right-field", "jq", shellCases},
		{"jq-right-for-its-event", "jq", shellCases},
		{"exit-two-blocks", "jq", shellCases},
		{"both-spellings-of-a-message", "jq", shellCases},
		{"node-other-objects-have-a-path", "node", readCases},
		{"one-script-for-several-events", "node", shellCases},
		{"python-serves-both-hosts", "python3", shellCases},
	} {
		t.Run(guard.record, func(t *testing.T) {
			t.Parallel()
			guardWorld(t, guard.record, guard.cases, guard.needs).Must("hookproof", "test")
		})
	}
}

// This guard is faulty only on Windows, where PowerShell puts a byte-order mark before the payload.
// The command always tests for the system that it runs on, so the package is called as it is there.
func TestAGuardThatTripsOverTheByteOrderMarkFailsUnderPowerShell(t *testing.T) {
	w := guardWorld(t, "python-byte-order-mark", `{"prompt": "PRIVATE plans", "expect": "blocked"}`, "python3", "pwsh")
	passes := func(system string) bool {
		report, err := hooktest.Run(t.Context(), hooktest.Options{Hosts: hosts.All[:1], Options: survey.Options{
			Project: w.Dir, HostOS: system, Env: w.Env, Getenv: os.Getenv,
		}})
		w.Equal("the error", err, nil)
		w.Equal("the exit code of the hook", *report.Cases[0].Ran[0].ExitCode, 0)
		return report.OK
	}
	w.Equal("it passes on this system", passes(runtime.GOOS), true)
	w.Equal("it passes under PowerShell", passes("windows"), false)
	w.Edit("record/project/.cursor/hooks/p.py", "stdin.read()", `stdin.buffer.read().decode().lstrip('\ufeff')`)
	w.Equal("it passes under PowerShell once mended", passes("windows"), true)
}
