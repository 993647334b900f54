package conformance_test

import (
	"testing"

	"github.com/hookproof/hookproof/internal/testkit/realhost"
)

func TestALaterHookIsToldOfTheRewrittenCommand(t *testing.T) {
	const hooks = `{"hooks": {
  "PreToolUse": [{"hooks": [{"type": "command", "command": "cat reply.json"}]}],
  "PostToolUse": [{"hooks": [{"type": "command", "command": "cat >told.json"}]}]}}`
	for _, host := range hosts {
		t.Run(host, func(t *testing.T) {
			t.Parallel()
			realhost.Need(t, host)
			w := setup{}.unpack(t)
			w.Write("project/.claude/settings.json", hooks)
			w.Write("project/.codex/hooks.json", hooks)
			w.Write("project/reply.json", `{"hookSpecificOutput": {"hookEventName": "PreToolUse",
  "permissionDecision": "allow", "updatedInput": {"command": "touch second"}}}`)
			w.Write("project/.cursor/hooks.test.json",
				`{"version": 1, "cases": [{"shell": "touch first", "expect": "rewritten"}]}`)

			realhost.Run(t, w, host, realhost.Action{Shell: "touch first"})
			w.Says(w.Read("project/told.json"), `"command":"touch second"`)

			w.Remove("project/told.json")
			w.Must("hookproof", "test", "--host", host)
			w.Says(w.Read("project/told.json"), `"command":"touch second"`)
		})
	}
}
