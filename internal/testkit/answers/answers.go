// Package answers runs a table of a hook's answers past a host's judge. It is for tests.
package answers

import (
	"cmp"
	"encoding/json"
	"strings"
	"testing"

	"github.com/hookproof/hookproof/internal/host"
)

// Case is one answer, and what the host must make of it.
type Case struct {
	Name           string
	Event          string // PreToolUse if it is empty
	Stdout, Stderr string // "?" in JSON stands for host.Unknown
	Exit           int
	Closed         bool // the entry fails closed

	Effect host.Effect
	Slip   string // a part of the only slip's kind, cause and fix; empty if there must be none
	Reply  string // the reply that the host acts on, if it matters
}

// kinds names the slips that have no cause of their own.
var kinds = map[host.SlipKind]string{
	host.Crashed: "crashed", host.IdleBlock: "nothing to block", host.NotJSON: "not JSON", host.IdleText: "idle text",
	host.Idle: "harmless",
}

// Judge runs the cases.
func Judge(t *testing.T, h *host.Host, cases []Case) {
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			answer := host.Answer{ExitCode: c.Exit, Stderr: c.Stderr, FailClosed: c.Closed}
			if json.Unmarshal([]byte(c.Stdout), &answer.Reply) != nil {
				answer.Text = c.Stdout
			}
			markUnknown(answer.Reply)
			event, _ := h.Event(cmp.Or(c.Event, "PreToolUse"))
			ruling := event.Judge(answer)
			var slips []string
			for _, slip := range ruling.Slips {
				slips = append(slips, kinds[slip.Kind]+": "+slip.Cause+"; "+slip.Fix)
			}
			if ruling.Effect != c.Effect || len(slips) != min(1, len(c.Slip)) ||
				!strings.Contains(strings.Join(slips, ""), c.Slip) || c.Reply != "" && host.JSON(ruling.Reply) != c.Reply {
				t.Errorf("got %s, %q, %s\nwant %s, %q, %s",
					ruling.Effect, slips, host.JSON(ruling.Reply), c.Effect, c.Slip, c.Reply)
			}
		})
	}
}

func markUnknown(object map[string]any) {
	for name, value := range object {
		if inner, isObject := value.(map[string]any); isObject {
			markUnknown(inner)
		} else if value == "?" {
			object[name] = host.Unknown{}
		}
	}
}
