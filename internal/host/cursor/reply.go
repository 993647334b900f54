package cursor

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/text/english"
)

// judge applies Cursor's rules for exit codes and replies (doc, as of AsOf).
func judge(e host.Event, a host.Answer) host.Ruling {
	r := host.Ruling{Effect: host.Allowed, Reply: map[string]any{}}
	gated := len(e.Permissions) > 0 // anything but a valid reply blocks these events
	failed := a.Reply == nil
	switch {
	case a.Unfinished:
	case a.ExitCode == host.ExitBlocks:
		r.Effect, r.Message = host.Blocked, cmp.Or(messageOf(a.Reply), a.Stderr)
		if !e.Blocks {
			r.Slips = []host.Slip{{Kind: host.IdleBlock}}
		} else if r.Message != "" && slices.Contains(e.Reply, "user_message") {
			r.Reply["user_message"] = r.Message
		}
	case a.ExitCode != 0:
		r.Slips, failed = []host.Slip{{Kind: host.Crashed}}, true
	case a.Reply != nil:
		readReply(e, a, &r)
	case a.Text != "":
		r.Slips = []host.Slip{lostText(e)}
		if gated {
			r.Effect = host.Blocked
		}
	case gated || a.FailClosed:
		// Silence is the usual "no opinion" of a hook for Claude Code.
		r.Slips = []host.Slip{{Kind: host.Silent, Foreign: a.Imported, Fix: `print {} for "no opinion"`}}
	}
	if failed && a.FailClosed {
		r.Effect = host.Blocked
	}
	if r.Effect == host.Blocked && gated {
		r.Reply["permission"] = "deny"
	} else if r.Effect == host.Blocked && e.Blocks {
		r.Reply["continue"] = false
	}
	return r
}

func refusal(e host.Event) string {
	switch {
	case len(e.Permissions) > 0:
		return `{"permission": "deny"}`
	case e.Blocks:
		return `{"continue": false}`
	case e.Loops:
		return `{"followup_message": "…"}`
	}
	return ""
}

func messageOf(reply map[string]any) string {
	for _, name := range []string{"user_message", "agent_message", "followup_message"} {
		if text, _ := reply[name].(string); text != "" {
			return text
		}
	}
	return ""
}

// lostText explains output that is no JSON, and says where a text for the agent would have to go.
func lostText(e host.Event) host.Slip {
	// On these two, Claude Code makes context of whatever is printed.
	slip := host.Slip{Kind: host.NotJSON, Foreign: e.Name == SessionStart || e.Name == "beforeSubmitPrompt"}
	for _, field := range []string{"additional_context", "followup_message"} {
		if slices.Contains(e.Reply, field) {
			slip.Meant, slip.Fix = field, fmt.Sprintf(`reply {"%s": "…"}`, field)
		}
	}
	if slices.Contains([]string{"afterFileEdit", "afterShellExecution", "afterMCPExecution"}, e.Name) {
		slip.Fix = `register the script for postToolUse, and reply {"additional_context": "…"}`
	}
	return slip
}

// readReply judges the JSON object of a hook that exited with 0.
func readReply(e host.Event, a host.Answer, r *host.Ruling) {
	fields, written := host.Flatten(a.Reply), map[string]string{}
	if a.Imported && ReadsClaudeReply(e) {
		written = translate(e, fields)
	}
	read, valid := map[string]any{}, true
	for _, field := range e.ReplyFields() {
		switch value := fields[field.Name]; {
		case value == nil || field.Unenforced:
		case field.Holds(value):
			read[field.Name] = value
		default:
			r.Slips, valid = append(r.Slips, badValue(e, field, value, written[field.Name])), false
		}
	}
	r.Slips = append(r.Slips, notRead(e, a, fields)...)
	if !valid && len(e.Permissions) > 0 {
		r.Effect = host.Blocked
		return
	}
	r.Reply, r.Message, r.Rewrite = read, messageOf(read), read["updated_input"]
	asks := read["permission"] == "ask"
	if asks && e.Ask != host.AskEnforced {
		r.Slips = append(r.Slips, asksInVain(e, cmp.Or(written["permission"], "permission")))
	}
	switch {
	case read["permission"] == "deny", read["continue"] == false, asks && e.Ask == host.AskDenies:
		r.Effect = host.Blocked
	case asks && e.Ask == host.AskEnforced:
		r.Effect = host.Asked
	case r.Rewrite != nil:
		r.Effect = host.Rewritten
	}
}

func badValue(e host.Event, field host.Field, value any, written string) host.Slip {
	slip := host.Slip{Kind: host.BadValue, Field: cmp.Or(written, field.Name), Foreign: written != ""}
	slip.Cause = fmt.Sprintf("takes no %s for %s, so ", host.JSON(value), field.Name)
	if len(e.Permissions) > 0 {
		slip.Cause += "this reply is invalid and blocks the action"
	} else {
		slip.Cause += "that field is ignored"
	}
	slip.Fix = fmt.Sprintf("give %s a value of the type %s", field.Name, field.Type)
	if field.Values != nil {
		slip.Fix = "reply " + english.OrList(e.Permissions)
	}
	return slip
}

func asksInVain(e host.Event, field string) host.Slip {
	consequence := "the action goes on and nobody is asked"
	if e.Ask == host.AskDenies {
		consequence = "it counts as deny"
	}
	return host.Slip{
		Kind: host.AsksInVain, Field: field, Foreign: field != "permission",
		Cause: "does not enforce ask, so " + consequence,
		Fix:   "reply deny, or ask on beforeShellExecution or beforeMCPExecution",
	}
}

// notRead explains each field at the top of a reply that is not the event's own.
func notRead(e host.Event, a host.Answer, fields map[string]any) []host.Slip {
	slips, told := claudeSlips(e, a, fields)
	for _, name := range slices.Sorted(maps.Keys(a.Reply)) {
		if fields[name] != nil && !slices.Contains(e.Reply, name) && !slices.Contains(told, name) {
			slip := e.NotRead(name, fields)
			slip.Foreign = slices.Contains(foreignFields, name)
			if e.Name == pre && name == "additional_context" { // said, of cursor-agent 2026.11.22
				slip.Kind = host.Unsure
				slip.Cause = "is not documented to read additional_context, though others report it"
			}
			slips = append(slips, slip)
		}
	}
	return slips
}

// mergeField returns a field's value after a later reply: deny beats ask and ask beats allow, the two messages are
// joined, and otherwise the last value counts (doc). Earlier is nil if no reply had the field yet.
func mergeField(name string, earlier, later any) any {
	if name == "additional_context" || name == "followup_message" {
		return later
	}
	return host.Merge(name, earlier, later)
}
