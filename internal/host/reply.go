package host

// Effect is what a host does with the action that an event announces.
type Effect string

// The effects. Proceeds is that of every hook whose event cannot be blocked.
const (
	Proceeds  Effect = "proceeds"
	Allowed   Effect = "allowed"
	Rewritten Effect = "rewritten"
	Asked     Effect = "asked"
	Blocked   Effect = "blocked"
	Undecided Effect = "undecided" // the run was cut short by a bound of ours, not of the host's
)

// Stops reports whether the action does not simply go on.
func (e Effect) Stops() bool { return e == Blocked || e == Asked }

// Answer is what a hook leaves behind. It comes from a real run, or from reading the hook's code.
type Answer struct {
	Unfinished bool // it did not start, or did not end in time
	ExitCode   int
	Reply      map[string]any // its stdout, if that is one JSON object
	Text       string         // its stdout otherwise, without the white space around it
	Marked     bool           // a byte-order mark came before either
	Stderr     string

	FailClosed bool // its entry says that a failure blocks
	Background bool // its entry says that the host does not wait for it
	Imported   bool // its entry is in the shape of another host
}

// Unknown stands in a reply for a value that reading a script does not tell. It fits every field.
type Unknown struct{}

// Ruling is what a host makes of an answer.
type Ruling struct {
	Effect Effect
	// Reply holds the fields that the host acts on, under its own names. However a hook blocks, the reply says so.
	Reply   map[string]any
	Message string // what the hook gave as its reason, or would have the agent do next
	Rewrite any    // the tool's new input, if Rewritten
	Slips   []Slip
}

// SlipKind is one way in which an answer misses what it was meant to do.
type SlipKind int

// The kinds of slip.
const (
	Crashed    SlipKind = iota // the exit code is one of failure
	IdleBlock                  // the exit code blocks, and the event has nothing to block
	Silent                     // nothing was printed where a reply is expected
	NotJSON                    // stdout is text, and the host does not take it
	Misnamed                   // the event reads a field under another name
	WrongEvent                 // only other events read a field
	Unread                     // no event reads a field
	Idle                       // a field is not read, and asks only for what happens anyway
	BadValue                   // a field cannot hold its value
	AsksInVain                 // the reply asks, and the user is not asked
	Unsure                     // the reply is another host's, and whether this one reads it is not established
	Voided                     // the host throws the whole reply away, for what it has or lacks
	MuteBlock                  // the exit code would block if there were text on stderr
	IdleText                   // stdout is text that the host passes over, and no reply is lost with it
)

// BlockEverywhere is the advice on how to block that is right for a script that several hosts run.
const BlockEverywhere = "print the reason to stderr and exit with 2, which blocks in Cursor, Claude Code and Codex"

// Slip is a part of an answer that does not do what it says. Its texts may quote the hook, and are not masked yet.
type Slip struct {
	Kind    SlipKind
	Field   string // of the reply, with a dot after the name of the object that holds it; empty if it is about none
	Meant   string // the field of the event that would do the job, if there is one
	Beside  string // another field of the reply, if only the two together are a slip
	Foreign bool   // it is right for another host
	Cause   string // reads on from the event's name: "reads no reply, so this blocks nothing"
	Fix     string
}

// Judge says what the event's host makes of an answer. It is the one place that knows the rules of replies.
func (e Event) Judge(answer Answer) Ruling {
	ruling := e.Host.Judge(e, answer)
	if answer.Background && e.Blocks {
		return Ruling{Effect: Allowed, Reply: map[string]any{}}
	}
	if !e.Blocks {
		ruling.Effect = Proceeds
	}
	return ruling
}
