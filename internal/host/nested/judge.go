package nested

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/host"
)

// Rules say where the hosts differ in what they make of an answer.
type Rules struct {
	AnyExitCode    bool // a reply counts after any exit code, and not only after 0
	NeedsStderr    bool // exit code 2 blocks only with text on stderr
	Strict         bool // a field that the event does not know spoils the reply
	RefusesNull    bool // so does null in a field that it knows
	RefusesMark    bool // a byte-order mark before a reply makes it text
	AnyEventName   bool // hookEventName may name any event of the host
	PermissionWins bool // beside permissionDecision, the older decision is not read

	StartsJSON    string   // the characters at the start of which text is taken for a broken reply
	TextIsTold    []string // the events on which other text becomes context
	TextIsAnError []string // those on which it makes the hook fail

	// Flaw, if set, returns the host's own reason to throw away a well-formed reply, or nil.
	Flaw func(e host.Event, fields map[string]any) *host.Slip
}

// Judge is a Host.Judge.
func (rules Rules) Judge(e host.Event, a host.Answer) host.Ruling {
	r := host.Ruling{Effect: host.Allowed, Reply: map[string]any{}}
	failed := true
	if a.Marked && rules.RefusesMark && a.Reply != nil {
		a.Reply, a.Text = nil, "\ufeff"+host.JSON(a.Reply)
	}
	switch {
	case a.Unfinished:
	case a.ExitCode == host.ExitBlocks && !heedsExit(e):
		r.Slips = []host.Slip{{Kind: host.IdleBlock}}
	case a.ExitCode == host.ExitBlocks && rules.NeedsStderr && a.Stderr == "":
		r.Slips = []host.Slip{{
			Kind: host.MuteBlock, Fix: "print the reason to stderr",
			Cause: fmt.Sprintf("exits with 2 and nothing on stderr, which blocks nothing in %s", e.Host),
		}}
	case a.ExitCode == host.ExitBlocks:
		return refuse(e, r, a.Stderr)
	case a.Reply != nil && (a.ExitCode == 0 || rules.AnyExitCode):
		failed = !rules.readReply(e, a, &r) || a.ExitCode != 0
		if a.ExitCode != 0 && len(r.Slips) == 0 && !saysSomething(host.Flatten(r.Reply)) {
			r.Slips = []host.Slip{{Kind: host.Crashed}}
		}
	case a.ExitCode != 0:
		r.Slips = []host.Slip{{Kind: host.Crashed}}
	default:
		failed = !rules.readText(e, a.Text, &r)
	}
	if failed && a.FailClosed && e.Blocks && r.Effect != host.Blocked {
		return refuse(e, r, "")
	}
	return r
}

// heedsExit reports whether exit code 2 does something: it blocks, or hands stderr to the agent.
func heedsExit(e host.Event) bool { return Reads(e, Decision) || e.Blocks && e.Sketched }

// refuse makes a ruling say that the hook blocked, as a reply would have said it.
func refuse(e host.Event, r host.Ruling, why string) host.Ruling {
	fields := map[string]any{Decision: "block", Reason: why}
	if Reads(e, Permission) {
		fields = map[string]any{Permission: "deny", Because: why}
	}
	r.Effect, r.Message, r.Reply = host.Blocked, why, nest(e, fields)
	return r
}

// nest is the reverse of host.Flatten. It leaves out empty texts.
func nest(e host.Event, fields map[string]any) map[string]any {
	reply, own := map[string]any{}, map[string]any{"hookEventName": e.Name}
	for path, value := range fields {
		switch member, inside := strings.CutPrefix(path, Specific+"."); {
		case value == "", path == Specific, path == EventName:
		case inside:
			own[member], reply[Specific] = value, own
		default:
			reply[path] = value
		}
	}
	return reply
}

// readText judges output that is no JSON object, and reports whether the hook counts as having succeeded.
func (rules Rules) readText(e host.Event, text string, r *host.Ruling) bool {
	if text == "" {
		return true
	}
	failed := strings.ContainsAny(text[:1], rules.StartsJSON) || slices.Contains(rules.TextIsAnError, e.Name)
	slip := host.Slip{Kind: host.IdleText}
	switch {
	case failed || strings.Contains(text, `{"`):
		slip.Kind = host.NotJSON
	case slices.Contains(rules.TextIsTold, e.Name):
		r.Reply = nest(e, map[string]any{Context: text})
		return true
	}
	if e.Loops {
		slip.Meant, slip.Fix = Reason, "unless stop_hook_active is true, reply "+Refusal(e)+
			`; or, to tell only the user, {"systemMessage": "…"}`
	} else if Reads(e, Context) {
		slip.Meant, slip.Fix = Context, "reply "+example(e, `"additionalContext": "…"`)
	}
	r.Slips = []host.Slip{slip}
	return !failed
}

// readReply judges a JSON object, and reports whether the host takes it.
func (rules Rules) readReply(e host.Event, a host.Answer, r *host.Ruling) bool {
	fields := host.Flatten(a.Reply)
	read, unknown := map[string]any{}, []string(nil)
	for _, path := range slices.Sorted(maps.Keys(fields)) {
		switch {
		case accepts(e, path):
			read[path] = fields[path]
		case !strings.Contains(path, ".") || strings.HasPrefix(path, Specific+"."):
			unknown = append(unknown, path)
		}
	}
	r.Slips = notRead(e, unknown, fields)

	if flaw := cmp.Or(rules.nullIn(e, a.Reply), rules.flaw(e, read, unknown)); flaw != nil {
		for _, slip := range r.Slips {
			if slip.Field == flaw.Field && slip.Kind == host.Misnamed {
				flaw.Fix = slip.Fix // the field has a job to do, so it must not just go
			}
		}
		if saysSomething(read) || a.FailClosed && e.Blocks {
			r.Slips = []host.Slip{withLoss(e, *flaw, read, a.FailClosed)}
		} else if len(r.Slips) == 0 {
			r.Slips = []host.Slip{{Kind: host.Idle, Field: flaw.Field, Cause: flaw.Cause + "; nothing is lost by that"}}
		}
		return false
	}

	if rules.PermissionWins && read[Permission] != nil {
		delete(read, Decision)
	}
	beforeCall := Reads(e, Permission)
	r.Reply = nest(e, read)
	verdict, _ := read[Verdict].(map[string]any)
	r.Message = cmp.Or(textOf(read[Because]), textOf(read[Reason]), textOf(verdict["message"]), textOf(read[StopReason]))
	switch {
	case read[Permission] == "deny", read[Decision] == "block", verdict["behavior"] == "deny",
		read[Continue] == false && !beforeCall:
		r.Effect = host.Blocked
	case read[Permission] == "ask", read[Permission] == "defer":
		r.Effect = host.Asked
	case read[NewInput] != nil:
		r.Effect, r.Rewrite = host.Rewritten, read[NewInput]
	}
	if beforeCall && read[Continue] == false && !r.Effect.Stops() {
		r.Slips = append(r.Slips, host.Slip{
			Kind: host.WrongEvent, Field: Continue, Fix: host.BlockEverywhere,
			Cause: `heeds "continue": false only once the call has run, so this blocks nothing`,
		})
	}
	return true
}

// accepts reports whether a field belongs in a reply to the event.
func accepts(e host.Event, path string) bool {
	if e.Sketched {
		return true
	}
	if path == Specific || path == EventName {
		return slices.ContainsFunc(e.Reply, func(own string) bool { return strings.HasPrefix(own, Specific+".") })
	}
	return Reads(e, path) || slices.Contains(common, path) || slices.Contains(e.Unenforced, path)
}

// nullIn returns the slip of a field whose null makes the host throw a reply away, or nil.
func (rules Rules) nullIn(e host.Event, reply map[string]any) *host.Slip {
	for _, field := range Fields {
		holder := reply
		if strings.HasPrefix(field.Name, Specific+".") {
			holder, _ = reply[Specific].(map[string]any)
		}
		if value, has := holder[host.Leaf(field.Name)]; rules.RefusesNull && has && value == nil && accepts(e, field.Name) {
			return Spoils(field.Name, "has null for "+field.Name, "leave it out")
		}
	}
	return nil
}

// flaw returns why the host throws a whole reply away, or nil. Its Cause does not say yet what is lost by that.
func (rules Rules) flaw(e host.Event, read map[string]any, unknown []string) *host.Slip {
	if rules.Strict && len(unknown) > 0 {
		slip := Spoils(unknown[0], "has the unknown field "+unknown[0], "leave out "+strings.Join(unknown, ", "))
		slip.Foreign = isForeign(unknown[0])
		return slip
	}
	for _, field := range Fields {
		if value := read[field.Name]; value != nil && !field.Holds(value) {
			fix := fmt.Sprintf("give %s a value of the type %s", field.Name, field.Type)
			if field.Values != nil {
				fix = "reply " + cmp.Or(Refusal(e), `{"decision": "block", "reason": "…"}`) + " to object, and otherwise {}"
			}
			slip := Spoils(field.Name, fmt.Sprintf("has %s for %s", host.JSON(value), field.Name), fix)
			slip.Kind = host.BadValue
			return slip
		}
	}
	_, isObject := read[Specific].(map[string]any)
	name, named := read[EventName].(string)
	_, exists := e.Host.Event(name)
	isAccepted := name == e.Name || rules.AnyEventName && exists
	right := fmt.Sprintf(`write "hookEventName": "%s" in %s`, e.Name, Specific)
	switch {
	case isObject && read[EventName] == nil:
		slip := Spoils(Specific, "has no hookEventName in "+Specific, right)
		slip.Meant = EventName
		return slip
	case named && !isAccepted:
		return Spoils(EventName, "names the event "+host.JSON(name), right)
	case rules.Flaw != nil:
		return rules.Flaw(e, read)
	}
	return nil
}

// Spoils returns the slip of a field for which the host throws away a reply that, for example, "has no reason".
func Spoils(path, that, fix string) *host.Slip {
	return &host.Slip{Kind: host.Voided, Field: path, Cause: "throws away a reply that " + that, Fix: fix}
}

// saysSomething reports whether a reply asks for more than what happens anyway.
func saysSomething(read map[string]any) bool {
	return mayRefuse(read) || slices.ContainsFunc([]string{Context, NewInput, ToUser}, func(path string) bool {
		return read[path] != nil && read[path] != ""
	})
}

func mayRefuse(read map[string]any) bool {
	return read[Continue] == false || slices.ContainsFunc([]string{Permission, Decision, Verdict}, func(path string) bool {
		return read[path] != nil && read[path] != "allow" && read[path] != "approve" && read[path] != ""
	})
}

// withLoss completes a flaw with what follows from it.
func withLoss(e host.Event, flaw host.Slip, read map[string]any, failClosed bool) host.Slip {
	switch {
	case failClosed && e.Blocks:
		flaw.Cause += ", and under onFailure that blocks the action"
	case mayRefuse(read) && e.Blocks:
		flaw.Cause += ", so the action goes on"
	default:
		flaw.Cause += ", so all of it is lost"
	}
	if flaw.Foreign && mayRefuse(read) && e.Blocks && heedsExit(e) {
		flaw.Fix = host.BlockEverywhere // the host that the field is for would miss it
	}
	return flaw
}

// isForeign reports whether a field is where Cursor or Copilot reads it.
func isForeign(path string) bool {
	return slices.Contains([]string{
		"permission", "user_message", "agent_message", "followup_message", "additional_context", "updated_input", "env",
		"permissionDecision", "permissionDecisionReason", "additionalContext",
	}, path)
}

// notRead explains the fields that the event does not know.
func notRead(e host.Event, unknown []string, fields map[string]any) (slips []host.Slip) {
	e.Reply = append(slices.Clip(e.Reply), ToUser)
	for _, path := range unknown {
		if path == Specific || host.Leaf(path) == host.Leaf(EventName) {
			continue // they say nothing by themselves
		}
		slip := e.NotRead(path, fields)
		slip.Foreign = isForeign(path)
		member, inside := strings.CutPrefix(slip.Meant, Specific+".")
		switch {
		case slip.Kind != host.Misnamed:
		case host.Decides(slip.Meant) && e.Blocks && heedsExit(e):
			slip.Fix = host.BlockEverywhere + "; or " + slip.Fix
		case inside && !host.Decides(slip.Meant) && fields[Specific] == nil:
			slip.Fix = "reply " + example(e, `"`+member+`": …`)
		}
		if slip.Kind == host.Misnamed && host.Decides(slip.Meant) {
			return []host.Slip{slip} // its fix replaces the whole reply
		}
		slips = append(slips, slip)
	}
	return slips
}
