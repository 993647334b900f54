package codex

import (
	"strings"

	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/nested"
)

// replies are Codex's rules for exit codes and output (doc, source). golden/conformance holds those that bear on a
// tool call or a prompt to the real program.
var replies = nested.Rules{
	NeedsStderr: true, Strict: true, RefusesMark: true, AnyEventName: true, PermissionWins: true, StartsJSON: "{[",
	TextIsTold:    []string{"SessionStart", "SubagentStart", "UserPromptSubmit"},
	TextIsAnError: []string{"Stop", "SubagentStop", "Interrupt"},
	Flaw:          flaw,
}

// flaw returns why Codex throws away a reply that fits its schema, or nil.
func flaw(e host.Event, fields map[string]any) *host.Slip {
	beforeCall := nested.Reads(e, nested.Permission) || nested.Reads(e, nested.Verdict)
	permission := fields[nested.Permission]
	switch {
	case beforeCall && fields[nested.Continue] == false:
		return nested.Spoils(nested.Continue, `has "continue": false`, "leave it out; to block, "+host.BlockEverywhere)
	case beforeCall && fields[nested.StopReason] != nil:
		return nested.Spoils(nested.StopReason, "has stopReason", "leave it out")
	case e.Subject == host.SubjectTool && fields[nested.Suppress] == true:
		return nested.Spoils(nested.Suppress, `has "suppressOutput": true`, "leave it out")
	case permission == "ask", permission == "defer":
		slip := nested.Spoils(nested.Permission, "says "+host.JSON(permission),
			"Codex cannot ask from a hook: "+host.BlockEverywhere)
		slip.Kind = host.AsksInVain
		return slip
	case permission == "deny" && isBlank(fields[nested.Because]):
		return lacks(nested.Permission, "denies", nested.Because)
	case permission == "allow" && fields[nested.NewInput] == nil:
		slip := lacks(nested.Permission, "allows", nested.NewInput)
		slip.Fix = "leave out permissionDecision and any reason for it, to let the call go on"
		return slip
	case permission == nil && fields[nested.NewInput] != nil:
		return lacks(nested.NewInput, "rewrites", nested.Permission)
	case permission == "deny" && fields[nested.NewInput] != nil:
		slip := nested.Spoils(nested.NewInput, "denies and has updatedInput", "leave out updatedInput")
		slip.Beside = nested.Permission
		return slip
	case permission == nil && fields[nested.Because] != nil:
		return lacks(nested.Because, "gives a reason", nested.Permission)
	case permission != nil: // it overrides the older "decision"
		return nil
	case fields[nested.Decision] == "approve":
		return nested.Spoils(nested.Decision, `says "approve"`, "leave out decision to let the action go on")
	case fields[nested.Decision] == "block" && isBlank(fields[nested.Reason]):
		return lacks(nested.Decision, "blocks", nested.Reason)
	case e.Subject == host.SubjectTool && fields[nested.Decision] == nil && fields[nested.Reason] != nil &&
		fields[nested.Continue] != false:
		return lacks(nested.Reason, "gives a reason", nested.Decision)
	}
	return nil
}

// lacks returns the slip of a field that needs another beside it.
func lacks(path, does, needed string) *host.Slip {
	slip := nested.Spoils(path, does+" without "+host.Leaf(needed), "add "+host.Leaf(needed))
	slip.Meant = needed
	return slip
}

func isBlank(value any) bool {
	text, isText := value.(string)
	return value == nil || isText && strings.TrimSpace(text) == ""
}
