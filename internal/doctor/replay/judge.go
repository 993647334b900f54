package replay

import (
	"bytes"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
)

// Effect is what Cursor would do with the action that an event announces.
type Effect string

// The effects. Proceeds is that of every hook whose event cannot be blocked.
const (
	Proceeds  Effect = "proceeds"
	Allowed   Effect = "allowed"
	Rewritten Effect = "rewritten"
	Asked     Effect = "asked"
	Blocked   Effect = "blocked"
	Undecided Effect = "undecided" // the run was cut short by a bound of ours, not of Cursor's
)

// FaultKind is one way in which a run goes wrong.
type FaultKind int

// The faults. Those that have a Detail say what it is.
const (
	CannotStart     FaultKind = iota // the shell did not start: the reason
	Hangs                            // it did not exit in time
	Crashes                          // it exited with neither 0 nor 2: the code
	Floods                           // it passed OutputLimit: "stdout" or "stderr"
	Lingers                          // a child kept its pipes open
	NotJSON                          // stdout is not one JSON object: the first line that is in the way
	Empty                            // it exited with 0 and printed nothing
	IgnoredField                     // the event does not read a field: its name or names; Hint is the likely one
	IdleField                        // the same, but the field asks only for what happens anyway
	BadValue                         // a field cannot hold a value: both; Hint is what it may hold
	AskIgnored                       // it asks on an event where Cursor does not ask the user
	AskDenies                        // it asks on an event where that counts as a refusal
	ClaudeShape                      // the reply is for Claude Code: the field that shows it
	NoPlugin                         // pluginPaths names no plugin: the entry; Hint is why
	IdleBlock                        // it exited with 2 on an event that cannot be blocked
	AccidentalBlock                  // its interpreter exited with 2, unable to start the script: the complaint
)

// Fault is one thing that went wrong. Its texts come from the hook, and are neither masked nor printable yet.
type Fault struct {
	Kind         FaultKind
	Detail, Hint string
}

// Verdict is the judgement of one run.
type Verdict struct {
	Hook   Hook
	Result Result
	Effect Effect
	Faults []Fault

	// Reply holds the fields that Cursor would act on, under Cursor's own names. However a hook
	// blocks, it has "permission": "deny" or "continue": false.
	Reply map[string]any

	Message     string   // what the hook gave as its reason, or would have Cursor say next
	Rewrite     string   // the updated_input, as JSON, if Rewritten
	PluginPaths []string // the plugins that Cursor would load
}

// Environ returns the variables that the reply sets for the later hooks of a session, as NAME=value.
func (v Verdict) Environ() []string {
	variables, _ := v.Reply["env"].(map[string]any)
	var environ []string
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		value, isText := variables[name].(string)
		if isText && name != "" && !strings.ContainsAny(name, "=\x00") && !strings.Contains(value, "\x00") {
			environ = append(environ, name+"="+value)
		}
	}
	return environ
}

// Judge says what Cursor would make of a run. It reads the disk only to see what pluginPaths names.
func Judge(hook Hook, result Result) Verdict {
	event, _ := cursor.Host.Event(hook.Event)
	v := Verdict{Hook: hook, Result: result, Effect: Allowed, Reply: map[string]any{}}
	switch {
	case result.Ending == NotStarted:
		v.fail(CannotStart, result.Err.Error())
	case result.Ending == Interrupted:
		v.Effect = Undecided
	case result.Ending == TimedOut:
		v.fail(Hangs, "")
		if _, own := hook.Limit(); !own {
			v.Effect = Undecided
		}
	case result.Ending == Flooded:
		v.add(Floods, "stdout", "")
		v.Effect = Undecided
		if !mayBeJSON(result.Stdout) {
			v.unreadable(event)
		}
	case result.ExitCode == host.ExitBlocks:
		v.Effect, v.Message = Blocked, reason(result)
		if v.Message != "" && event.Blocks && slices.Contains(event.Reply, "user_message") {
			v.Reply["user_message"] = v.Message
		}
		if line := complaint(result); line != "" {
			v.add(AccidentalBlock, line, "")
		} else if !event.Blocks {
			v.add(IdleBlock, "", "")
		}
	case result.ExitCode != 0:
		v.fail(Crashes, strconv.Itoa(result.ExitCode))
	case len(bytes.TrimSpace(result.Stdout)) == 0:
		v.fail(Empty, "")
	default:
		v.read(event, result.Stdout)
	}
	if result.StderrFlooded {
		v.add(Floods, "stderr", "")
	}
	if result.Lingered {
		v.add(Lingers, "", "")
	}
	switch {
	case !event.Blocks:
		v.Effect = Proceeds
	case v.Effect == Blocked && len(event.Permissions) > 0:
		v.Reply["permission"] = "deny"
	case v.Effect == Blocked:
		v.Reply["continue"] = false
	}
	return v
}

var complaintSigns = []string{
	": can't open ", ": cannot open ", ": syntax error", ": unexpected eof", ": illegal option", ": bad substitution",
	": parameter not set", ": error: unrecognized arguments", ": error: the following arguments",
}

// complaint returns the line with which sh, Python or an argument parser explains an exit with 2.
func complaint(result Result) string {
	if _, answered := parse(result.Stdout); answered {
		return ""
	}
	for line := range strings.Lines(string(result.Stderr)) {
		for _, sign := range complaintSigns {
			if strings.Contains(strings.ToLower(line), sign) {
				return strings.TrimSpace(line)
			}
		}
	}
	return ""
}

func (v *Verdict) add(kind FaultKind, detail, hint string) {
	v.Faults = append(v.Faults, Fault{kind, detail, hint})
}

// fail records a run without a reply, which blocks only under failClosed.
func (v *Verdict) fail(kind FaultKind, detail string) {
	v.add(kind, detail, "")
	if v.Hook.FailClosed {
		v.Effect = Blocked
	}
}

// unreadable records a reply that Cursor cannot read, which blocks a permission event even without failClosed.
func (v *Verdict) unreadable(event host.Event) {
	v.Effect = Allowed
	if len(event.Permissions) > 0 || v.Hook.FailClosed {
		v.Effect = Blocked
	}
}
