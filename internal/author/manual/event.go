// Package manual describes a host's events to someone who writes a hook: as text, as Markdown, and as JSON
// schemas for an editor. Every fact comes from the host's description, as those of the checks do.
package manual

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/doctor"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// Event is all that the manual says about one event.
type Event struct {
	Name    string          `json:"name"`
	When    string          `json:"when"`
	Matcher string          `json:"matcher,omitempty"` // what a matcher is tested against; empty if it has no effect
	Blocks  bool            `json:"blocks"`
	Payload []host.Field    `json:"payload"`
	Sample  json.RawMessage `json:"samplePayload"`
	Reply   []host.Field    `json:"reply"`
	Notes   []string        `json:"notes"`
	Gaps    []Gap           `json:"gaps"`

	host     *host.Host
	sketched bool
}

// Gap is a known case in which a host does not call a hook, or not to full effect.
type Gap struct {
	Where    string        `json:"where"`
	Loses    string        `json:"loses"`
	Remedy   string        `json:"remedy,omitempty"`
	Evidence host.Evidence `json:"evidence"`
}

// Events describes every event of a host.
func Events(h *host.Host) []Event {
	return lists.Map(h.Events, Describe)
}

// Describe describes one event.
func Describe(event host.Event) Event {
	const workspace = "/home/me/project"
	sample := host.Occasion{Workspace: workspace, File: workspace + "/notes.txt"}
	described := Event{
		Name: event.Name, When: event.When, Blocks: event.Blocks, host: event.Host, sketched: event.Sketched,
		Payload: event.PayloadFields(), Sample: event.Host.Payload(event.Name, sample),
		Reply: event.ReplyFields(), Notes: notes(event), Gaps: gaps(event),
	}
	if event.Subject != host.SubjectNone {
		described.Matcher = event.MatcherSees()
	}
	return described
}

func notes(event host.Event) []string {
	h, found := event.Host, []string{}
	if event.Subject == host.SubjectTool {
		found = append(found,
			"The tools include "+strings.Join(h.Tools, ", ")+" and `"+h.MCPPrefix+"<tool>`.", toolInputs(h))
	}
	if event.Blocks {
		found = append(found, "Exit code 2 blocks the action too. After any other failure it goes ahead, "+
			"unless the entry has `"+h.Document.FailClosed+"`.")
	}
	if len(event.Permissions) > 0 {
		found = append(found, "Output that is not JSON, or another value of `permission`, blocks the action.")
	}
	switch event.Ask {
	case host.AskIgnored:
		found = append(found, "`ask` is accepted, and the action goes ahead without a question.")
	case host.AskDenies:
		found = append(found, "`ask` counts as `deny`.")
	case host.AskEnforced, host.AskUnknown:
	}
	if event.Loops && slices.Contains(h.Document.Fields, "loop_limit") {
		found = append(found,
			fmt.Sprintf("The entry's `loop_limit` caps the follow-ups, by default at %d.", cursor.DefaultLoopLimit))
	}
	if event.InWorkspace {
		found = append(found, "A plugin's hook runs from the workspace, so start its path with `${"+
			h.VariableFor(host.HoldsPluginRoot)+"}`.")
	}
	if name := cursor.ClaudeName(event); name != "" {
		found = append(found, "Claude Code calls it `"+name+"`.")
	}
	return found
}

// toolInputs names the members of tool_input for each tool whose input is known.
func toolInputs(h *host.Host) string {
	var parts []string
	for _, tool := range h.Tools {
		if members, known := h.ToolInputs[tool]; known {
			parts = append(parts, "for "+tool+" `"+joinNames(members, "`, `")+"`")
		}
	}
	return "`tool_input` has " + strings.Join(parts, "; ") + "."
}

func gaps(event host.Event) []Gap {
	found := gapsThat(func(gap cursor.Gap) bool {
		return event.Host == cursor.Host && slices.Contains(gap.Events, event.Name)
	})
	if event.LocalOnly {
		found = append(found, Gap{Where: "cloud agents", Loses: event.Name, Evidence: host.Doc})
	}
	return found
}

func gapsThat(pass func(cursor.Gap) bool) []Gap {
	found := []Gap{}
	for _, gap := range cursor.Gaps {
		if pass(gap) {
			found = append(found, Gap{gap.Where, gap.Loses, gap.Remedy, gap.Evidence})
		}
	}
	return found
}

// String returns the gap as one or two sentences.
func (g Gap) String() string {
	evidence := map[host.Evidence]string{
		host.Doc: "documented", host.Seen: "reported with logs", host.Said: "reported without logs",
	}[g.Evidence]
	text := "Lost in " + g.Where + ": " + g.Loses + " (" + evidence + ")."
	if g.Remedy != "" {
		text += " Remedy: " + g.Remedy + "."
	}
	return text
}

// meaningOf returns a field's meaning with its values and caveats.
func meaningOf(f host.Field) string {
	text := f.Meaning
	if len(f.Values) > 0 {
		text += " One of " + strings.Join(f.Values, ", ") + "."
	}
	if len(f.Members) > 0 {
		text += " Each has " + joinNames(f.Members, " and ") + "."
	}
	if f.Optional {
		text += " May be absent."
	}
	if f.Unenforced {
		text = "Accepted, and without effect."
	}
	return text
}

// ownFields returns the fields of the payload that are particular to the event.
func (e Event) ownFields() []host.Field {
	return lists.Filter(e.Payload, func(f host.Field) bool { return !f.Common })
}

func (e Event) matcherSentence() string {
	if e.Matcher == "" {
		return "A matcher has no known effect."
	}
	return "A matcher is tested against " + e.Matcher + "."
}

func joinNames(fields []host.Field, separator string) string {
	var names []string
	for _, field := range fields {
		names = append(names, field.Name)
	}
	return strings.Join(names, separator)
}

// Lookup finds the event that an argument names, or says which one it may have meant.
func Lookup(h *host.Host, name string) (host.Event, error) {
	event, known := h.Event(name)
	if known {
		return event, nil
	}
	problem := advice.Usagef("%s has no event %q; the nearest is %s", h, name, h.NearestEvent(name))
	if own, mapped := cursor.FromClaudeEvent(name); mapped && h == cursor.Host {
		problem = advice.Usagef("%s is Claude Code's name; Cursor calls that event %s", name, own)
	}
	problem.Fix = "Run `hookproof events` for all of them."
	return event, problem
}

// Explain returns the page of an event, or of a finding's code.
func Explain(h *host.Host, key string) (string, error) {
	if event, known := h.Event(key); known {
		return Describe(event).Text(), nil
	}
	code, err := doctor.LookupCode(key)
	if err != nil {
		if own, meant := h.EventAlias(key); meant {
			return "", advice.Usagef("--explain: %s spells the event %q as %s", h, key, own)
		}
		problem := advice.Usagef("--explain: %v", err)
		problem.Fix = "For the events, which it explains too, run `hookproof events`."
		return "", problem
	}
	return code.Explain(), nil
}
