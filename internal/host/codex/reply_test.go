package codex_test

import (
	"testing"

	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/codex"
	"github.com/hookproof/hookproof/internal/testkit/answers"
)

const (
	event = `"hookEventName": "PreToolUse"`
	deny  = `"hookSpecificOutput": {` + event + `, "permissionDecision": "deny", "permissionDecisionReason": "No."}`
)

// own spells a reply with the given members among the event's own fields.
func own(members string) string { return `{"hookSpecificOutput": {` + event + ", " + members + "}}" }

func TestJudge(t *testing.T) {
	answers.Judge(t, codex.Host, []answers.Case{
		{Name: "silence is no opinion", Effect: host.Allowed, Reply: "{}"},
		{Name: "a deny blocks", Stdout: "{" + deny + "}", Effect: host.Blocked},
		{Name: "it needs a reason", Stdout: own(`"permissionDecision": "deny"`),
			Effect: host.Allowed, Slip: "denies without permissionDecisionReason, so the action goes on", Reply: "{}"},
		{Name: "which may be computed", Stdout: own(`"permissionDecision": "deny", "permissionDecisionReason": "?"`),
			Effect: host.Blocked},
		{Name: "it is dropped after exit 1", Stdout: "{" + deny + "}", Exit: 1, Effect: host.Allowed, Slip: "crashed"},
		{Name: "and for one more field", Stdout: `{"rule": 1, ` + deny + "}",
			Effect: host.Allowed, Slip: "the unknown field rule, so the action goes on; leave out rule"},
		{Name: "which Cursor may need", Stdout: `{"permission": "deny", ` + deny + "}",
			Effect: host.Allowed, Slip: host.BlockEverywhere},
		{Name: "and for suppressOutput", Stdout: `{"suppressOutput": true, ` + deny + "}",
			Effect: host.Allowed, Slip: "suppressOutput"},
		{Name: "the words of Cursor block nothing", Stdout: `{"permission": "deny"}`,
			Effect: host.Allowed, Slip: "not permission, so this reply never blocks"},
		{Name: "the older block works", Stdout: `{"decision": "block", "reason": "No."}`, Effect: host.Blocked},
		{Name: "nobody is asked", Stdout: own(`"permissionDecision": "ask"`), Effect: host.Allowed, Slip: "cannot ask"},
		{Name: "a bare allow loses nothing", Stdout: own(`"permissionDecision": "allow"`),
			Effect: host.Allowed, Slip: "harmless"},
		{Name: "unless the entry fails closed", Stdout: own(`"permissionDecision": "allow"`), Closed: true,
			Effect: host.Blocked, Slip: "under onFailure that blocks"},
		{Name: "an allow rewrites", Stdout: own(`"permissionDecision": "allow", "updatedInput": {}`), Effect: host.Rewritten},
		{Name: "a new input alone does not", Stdout: own(`"updatedInput": {}`),
			Effect: host.Allowed, Slip: "rewrites without permissionDecision"},
		{Name: "null is as good as absent", Stdout: `{"systemMessage": null, ` + deny + "}", Effect: host.Blocked},
		{Name: "text in brackets is a broken reply", Event: "SessionStart", Stdout: "[tip] Use tabs.",
			Effect: host.Proceeds, Slip: "not JSON", Reply: "{}"},
		{Name: "exit 2 blocks with stderr", Exit: 2, Stderr: "No.", Effect: host.Blocked},
		{Name: "and not without", Stdout: "{" + deny + "}", Exit: 2, Effect: host.Allowed, Slip: "nothing on stderr"},
		{Name: "text is an error at the end of a turn", Event: "Stop", Stdout: "Go on.",
			Effect: host.Proceeds, Slip: "not JSON"},
		{Name: "a block of a prompt needs a reason", Event: "UserPromptSubmit", Stdout: `{"decision": "block"}`,
			Effect: host.Allowed, Slip: "blocks without reason"},
		{Name: "context is lost with its reply", Event: "SessionStart", Effect: host.Proceeds, Slip: "so all of it is lost",
			Stdout: `{"env": {}, "hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": "Hello."}}`},
	})
}
