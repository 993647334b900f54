// Package replay_test runs `doctor --run` against small hooks that it writes.
package replay_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/testkit/scenario"
)

// hook is a script and the entry that calls it.
type hook struct{ event, name, body, fields string }

func world(t *testing.T, hooks ...hook) *scenario.World {
	t.Parallel()
	w := scenario.New(t)
	var events []string
	entries := map[string][]string{}
	for _, h := range hooks {
		w.Script("project/"+h.name, "#!/bin/sh\n"+h.body+"\n")
		if entries[h.event] == nil {
			events = append(events, h.event)
		}
		entries[h.event] = append(entries[h.event], fmt.Sprintf(`{"command": "./%s"%s}`, h.name, h.fields))
	}
	for i, event := range events {
		events[i] = fmt.Sprintf("%q: [\n%s\n]", event, strings.Join(entries[event], ",\n"))
	}
	w.Write("project/.cursor/hooks.json", `{"version": 1, "hooks": {`+strings.Join(events, ", ")+"}}\n")
	return w
}

// golden leaves out times, and the remarks on Windows and on what was not seen, which every report has.
func golden(w *scenario.World) {
	w.Golden(`\d+ ms`, "N ms", `(?m)^.*\b(HP241|HP500|HP001)\b.*\n`, "")
}

const guard = `case $(cat) in
*'rm -rf'*) echo '{"permission": "deny", "user_message": "Not here."}' ;;
*) echo '{}' ;;
esac`

func TestSixKindsOfHookAreToldApart(t *testing.T) {
	const event = "beforeShellExecution"
	w := world(t,
		hook{event, "hang", "sleep 300", `, "timeout": 1`},
		hook{event, "crash", "echo 'no such module' >&2; exit 3", ""},
		hook{event, "flood", "yes", ""},
		hook{event, "banner", "echo 'Guard v2 ready'; echo '{}'", ""},
		hook{event, "mute", "true", ""},
		hook{event, "good", guard, ""},
	)
	w.Run("doctor", "--run", "--yes")
	golden(w)

	var report diag.Report
	result := w.Exec("doctor", "--run", "--yes", "--format", "json")
	if err := json.Unmarshal([]byte(result.Stdout), &report); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, f := range report.Findings {
		if f.Line > 0 && f.Code >= "HP550" && f.Hook == nil {
			got = append(got, strings.TrimSpace(fmt.Sprint(f.Line, " ", f.Name, " ", f.Effect, " ", f.State)))
			if f.Milliseconds == 0 {
				t.Errorf("%s has no time", f.Name)
			}
		}
	}
	want := []string{
		"2 hook-hangs allowed", "3 hook-crashes allowed", "4 hook-floods blocked", "5 reply-not-json blocked",
		"6 reply-empty allowed", "6 hook-runs allowed runs", "7 hook-runs allowed runs",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEachFaultOfAReply(t *testing.T) {
	w := world(t,
		hook{"preToolUse", "closed", "true", `, "failClosed": true`},
		hook{"preToolUse", "claude", `echo '{"hookSpecificOutput": {"permissionDecision": "deny"}}'`, ""},
		hook{"preToolUse", "camel", `echo '{"permission": "ask", "userMessage": "Sure?"}'`, ""},
		hook{"beforeShellExecution", "rewrite", `echo '{"updated_input": {"command": "ls"}}'`, ""},
		hook{"beforeShellExecution", "broken", `echo "python3: can't open file 'guard.py'" >&2; exit 2`, ""},
		hook{"afterFileEdit", "late", `echo '{"permission": "deny"}'`, ""},
		hook{"stop", "linger", `sleep 300 & echo '{}'`, ""},
		hook{"workspaceOpen", "paths",
			`echo "{\"pluginPaths\": [\"$HOME/real\", \"$HOME\", \"$HOME/gone\", \"real\"]}"`, ""},
	)
	w.Write("home/real/.cursor-plugin/plugin.json", `{"name": "real"}`)
	w.Run("doctor", "--run", "--yes")
	golden(w)
}

func TestWhatWouldFollow(t *testing.T) {
	w := world(t,
		hook{"preToolUse", "rewrite", `echo '{"updated_input": {"command": "echo safe"}}'`, `, "matcher": "Shell"`},
		hook{"preToolUse", "writes", `grep -q '"tool_name":"Write"' && echo '{}'`, `, "matcher": "Write"`},
		hook{"beforeShellExecution", "push", `grep -q 'git push' && echo '{"permission": "ask"}'`,
			`, "matcher": "git\\s+push"`},
		hook{"afterFileEdit", "format", `test -f "$(sed 's/.*"file_path":"\([^"]*\)".*/\1/')"`, ""},
	)
	w.Write("home/.cursor/hooks.json", `{"version": 1, "hooks": {"stop": [{"type": "prompt", "prompt": "Done?"}]}}`)
	before := w.Stamps(".")
	w.Run("doctor", "--run", "--yes")
	w.Run("doctor", "--run", "--yes", "--trace", "preToolUse", "--match", "git push")
	w.Write("payload.json", "{\n  \"hook_event_name\": \"beforeShellExecution\",\n  \"command\": \"git push -f\"\n}\n")
	w.Run("doctor", "--run", "--yes", "--payload", "../payload.json")
	w.Remove("payload.json")
	w.Same(before, w.Stamps("."))
	golden(w)
}

func TestDoesMyGuardBlockItBeforeItIsInstalled(t *testing.T) {
	w := world(t)
	w.Write("guard/.cursor-plugin/plugin.json", `{"name": "guard"}`)
	w.Write("guard/hooks/hooks.json",
		`{"version": 1, "hooks": {"beforeShellExecution": [{"command": "${CURSOR_PLUGIN_ROOT}/guard"}]}}`)
	w.Script("guard/guard", "#!/bin/sh\n"+guard+"\n")
	for _, line := range []string{"rm -rf /", "ls"} {
		w.Run("doctor", "--project", "../guard", "--run", "--yes", "--trace", "beforeShellExecution", "--match", line)
	}
	golden(w)
}

func TestNothingRunsWithoutConsentOrOnBadInput(t *testing.T) {
	w := world(t, hook{"stop", "mark", "touch ran", ""})
	w.Write("broken.json", `{"status": }`)
	w.Write("nameless.json", `{}`)
	w.Write("other.json", `{"hook_event_name": "preToolUse"}`)
	w.Sh("echo y | doctor --run")
	w.Run("doctor", "--run", "--yes", "--dry-run")
	w.Run("doctor", "--payload", "../other.json")
	w.Run("doctor", "--run", "--yes", "--payload", "../broken.json")
	w.Run("doctor", "--run", "--yes", "--payload", "../nameless.json")
	w.Run("doctor", "--run", "--yes", "--payload", "../other.json", "--trace", "stop")
	w.Run("doctor", "--run", "--yes", "--payload", "../other.json")
	if w.Exists("project/ran") {
		t.Error("the hook ran")
	}
	golden(w)
}
