package cursor

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/host"
)

const (
	claudeObject   = "hookSpecificOutput"
	claudeDecision = claudeObject + ".permissionDecision"
)

// claudeFields are the fields at the top of Claude Code's replies that no event of Cursor's has.
var claudeFields = []string{
	claudeObject, "decision", "permissionDecision", "stopReason", "systemMessage",
	"suppressOutput", "reason", "permissionDecisionReason",
}

// foreignFields are the names that a script may send for the sake of another host.
var foreignFields = slices.Concat(claudeFields, []string{"continue", "additionalContext", "updatedInput"})

// ReadsClaudeReply reports whether Cursor is documented to read Claude Code's reply to the event, from a hook in
// Claude Code's shape. For other events, and for hooks in Cursor's own shape, that is not established.
func ReadsClaudeReply(e host.Event) bool { return e.Name == pre || e.Loops }

// translate renames the parts of such a reply that Cursor documents.
// It returns, for each of Cursor's names, the path under which the value was written.
func translate(e host.Event, fields map[string]any) map[string]string {
	written := map[string]string{}
	rename := func(path, name string) {
		if fields[path] != nil {
			fields[name], written[name] = fields[path], path
		}
	}
	if e.Name == pre {
		rename(claudeDecision, "permission")
		rename(claudeObject+".permissionDecisionReason", "user_message")
		rename(claudeObject+".updatedInput", "updated_input")
	} else {
		for _, holder := range []string{claudeObject + ".", ""} {
			if fields[holder+"decision"] == "block" {
				rename(holder+"reason", "followup_message")
			}
		}
		delete(fields, "decision")
		delete(fields, "reason")
	}
	delete(fields, claudeObject)
	return written
}

// claudeSlips explains the parts of a reply that are well-formed for Claude Code, where Cursor does not document
// whether it reads them. It also returns the fields at the top that need no other word.
func claudeSlips(e host.Event, a host.Answer, fields map[string]any) (slips []host.Slip, told []string) {
	told = []string{claudeObject, "suppressOutput", "stopReason"}
	if len(e.Reply) == 0 {
		for _, path := range []string{"systemMessage", claudeObject + ".additionalContext"} {
			if fields[path] != nil && fields[path] != "" {
				slip := e.WrongEvent(path, e.Host.EventsReading("additional_context"))
				slip.Foreign, slip.Fix = true, "register the script for postToolUse, and reply with additional_context"
				return []host.Slip{slip}, claudeFields
			}
		}
	}
	decision := fields["decision"]
	if a.Imported {
		told = claudeFields
	} else if decision != nil && (decision == "block" || e.Subject == host.SubjectTool || !host.Refuses("decision", decision)) {
		told = append(told, "decision", "reason")
	}
	// A hook that serves both hosts answers in both shapes, and Cursor finds its own.
	if slices.ContainsFunc(e.Reply, func(name string) bool { return fields[name] != nil && fields[name] != true }) {
		return nil, told
	}
	if fields[claudeObject] != nil && fields[claudeDecision] == "ask" && e.Ask == host.AskIgnored {
		return []host.Slip{asksInVain(e, claudeDecision)}, told // whether it is read or not
	}
	for _, path := range []string{claudeDecision, "decision", claudeObject, "permissionDecision", "systemMessage"} {
		top, _, _ := strings.Cut(path, ".")
		if fields[path] != nil && fields[top] != nil && slices.Contains(told, top) {
			fix := "reply " + cmp.Or(e.Refusal(), "with the fields that `hookproof events "+e.Name+"` shows") + " too"
			if value := fields[path]; e.Blocks && host.Refuses(path, value) && value != "ask" {
				fix = host.BlockEverywhere // Codex throws away a reply in both shapes
			}
			return []host.Slip{{
				Kind: host.Unsure, Field: path, Foreign: true, Fix: fix,
				Cause: "is not known to read " + path + ", which is in Claude Code's shape",
			}}, told
		}
	}
	return nil, told
}
