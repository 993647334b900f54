package claude_test

import (
	"testing"

	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/claude"
	"github.com/hookproof/hookproof/internal/testkit/answers"
)

const (
	event = `"hookEventName": "PreToolUse"`
	deny  = `"hookSpecificOutput": {` + event + `, "permissionDecision": "deny", "permissionDecisionReason": "No."}`
)

// own spells a reply with the given members among the event's own fields.
func own(members string) string { return `{"hookSpecificOutput": {` + event + ", " + members + "}}" }

func TestJudge(t *testing.T) {
	answers.Judge(t, claude.Host, []answers.Case{
		{Name: "silence is no opinion", Effect: host.Allowed, Reply: "{}"},
		{Name: "a deny blocks", Stdout: "{" + deny + "}", Effect: host.Blocked},
		{Name: "it needs no reason", Stdout: own(`"permissionDecision": "deny"`), Effect: host.Blocked},
		{Name: "it counts after exit 1", Stdout: "{" + deny + "}", Exit: 1, Effect: host.Blocked},
		{Name: "and beside the words of Cursor", Stdout: `{"permission": "deny", ` + deny + "}",
			Effect: host.Blocked, Slip: "harmless"},
		{Name: "the older block works", Stdout: `{"decision": "block"}`, Effect: host.Blocked},
		{Name: "ask asks", Stdout: own(`"permissionDecision": "ask"`), Effect: host.Asked},
		{Name: "a new input rewrites", Stdout: own(`"updatedInput": {}`), Effect: host.Rewritten},
		{Name: "exit 2 needs no stderr", Exit: 2, Effect: host.Blocked,
			Reply: `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny"}}`},
		{Name: "exit 1 does not block", Exit: 1, Effect: host.Allowed, Slip: "crashed"},
		{Name: "unless the entry fails closed", Exit: 1, Closed: true, Effect: host.Blocked, Slip: "crashed"},
		{Name: "the words of Cursor block nothing", Stdout: `{"permission": "deny"}`,
			Effect: host.Allowed, Slip: "not permission, so this reply never blocks; print the reason to stderr"},
		{Name: "nor does a decision at the top", Stdout: `{"permissionDecision": "deny"}`,
			Effect: host.Allowed, Slip: "reads hookSpecificOutput.permissionDecision, not permissionDecision"},
		{Name: "the event must be named", Stdout: `{"hookSpecificOutput": {"permissionDecision": "deny"}}`,
			Effect: host.Allowed, Slip: "has no hookEventName in hookSpecificOutput, so the action goes on"},
		{Name: "a name that is computed may be right", Effect: host.Blocked,
			Stdout: `{"hookSpecificOutput": {"hookEventName": "?", "permissionDecision": "deny"}}`},
		{Name: "block is no permission", Stdout: own(`"permissionDecision": "block"`),
			Effect: host.Allowed, Slip: `has "block" for hookSpecificOutput.permissionDecision`},
		{Name: "null is no text", Stdout: `{"systemMessage": null, ` + deny + "}", Effect: host.Allowed, Slip: "has null"},
		{Name: "a stop comes after the call", Stdout: `{"continue": false}`, Effect: host.Allowed, Slip: "blocks nothing"},
		{Name: "a banner spoils a reply", Stdout: "Checking\n{" + deny + "}", Effect: host.Allowed, Slip: "not JSON"},
		{Name: "text alone is passed over", Stdout: "Fine.", Effect: host.Allowed, Slip: "idle text"},
		{Name: "but is context at the start", Event: "SessionStart", Stdout: "Hello.", Effect: host.Proceeds,
			Reply: `{"hookSpecificOutput":{"additionalContext":"Hello.","hookEventName":"SessionStart"}}`},
		{Name: "context at the top is lost", Event: "SessionStart", Stdout: `{"additionalContext": "Hello."}`,
			Effect: host.Proceeds, Slip: `reply {"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext"`},
		{Name: "a start cannot be blocked", Event: "SessionStart", Exit: 2, Effect: host.Proceeds, Slip: "nothing to block"},
		{Name: "exit 2 after a tool tells the agent", Event: "PostToolUse", Exit: 2, Stderr: "Mend it.",
			Effect: host.Proceeds, Reply: `{"decision":"block","reason":"Mend it."}`},
		{Name: "a prompt is blocked", Event: "UserPromptSubmit", Stdout: `{"decision": "block"}`, Effect: host.Blocked},
	})
}
