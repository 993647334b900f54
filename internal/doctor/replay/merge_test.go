package replay

import (
	"slices"
	"testing"

	"github.com/hookproof/hookproof/internal/host"
)

func TestMerge(t *testing.T) {
	const shell, allow = "beforeShellExecution", `{"permission":"allow"}`
	for _, test := range []struct {
		name, event string
		replies     []string
		effect      host.Effect
		decider     int
		reply       string
	}{
		{"no hook allows", shell, nil, host.Allowed, -1, `{}`},
		{"a later deny beats an allow", shell, []string{allow, `{"permission":"deny"}`},
			host.Blocked, 1, `{"permission":"deny"}`},
		{"an earlier ask beats an allow", shell, []string{`{"permission":"ask"}`, allow},
			host.Asked, 0, `{"permission":"ask"}`},
		{"messages are joined", shell, []string{`{"user_message":"a"}`, `{}`, `{"user_message":"b"}`},
			host.Allowed, 0, `{"user_message":"a\nb"}`},
		{"text beats an allow", shell, []string{allow, "hello"}, host.Blocked, 1, `{"permission":"deny"}`},
		{"the last rewrite counts", "preToolUse", []string{`{"updated_input":{"a":1}}`, `{"updated_input":{"b":2}}`},
			host.Rewritten, 1, `{"updated_input":{"b":2}}`},
		{"so does the last follow-up", "stop", []string{`{"followup_message":"a"}`, `{"followup_message":"b"}`},
			host.Proceeds, 0, `{"followup_message":"b"}`},
		{"a stopped prompt stays stopped", "beforeSubmitPrompt", []string{`{"continue":false}`, `{"continue":true}`},
			host.Blocked, 0, `{"continue":false}`},
	} {
		t.Run(test.name, func(t *testing.T) {
			var play Play
			for _, stdout := range test.replies {
				verdict := Judge(Hook{Event: on(test.event)}, Result{Stdout: []byte(stdout)})
				play.Trials = append(play.Trials, &Trial{Verdict: verdict})
			}
			got := play.Outcome()
			decider := slices.Index(play.Trials, got.Decider)
			if got.Effect != test.effect || decider != test.decider || host.JSON(got.Reply) != test.reply {
				t.Errorf("%s by %d with %s", got.Effect, decider, host.JSON(got.Reply))
			}
		})
	}
}
