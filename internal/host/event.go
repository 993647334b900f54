package host

// Subject is what an event's matcher is tested against.
type Subject int

// The subjects of matchers.
const (
	SubjectNone     Subject = iota // nothing is documented; a matcher has no known effect
	SubjectFixed                   // one constant word, Event.Word
	SubjectTool                    // the tool's name
	SubjectCommand                 // the shell command line
	SubjectSubagent                // the subagent's type
	SubjectUnknown                 // something, but it is not established what
)

// String names the subject as a message would.
func (s Subject) String() string {
	return [...]string{"nothing", "a fixed word", "the tool's name", "the command line",
		"the subagent's type", "an undocumented value"}[s]
}

// Ask is what an event makes of the reply "permission": "ask".
type Ask int

// The meanings of ask.
const (
	AskUnknown  Ask = iota // the event has no such value
	AskEnforced            // the user is asked
	AskIgnored             // it is accepted, and the action goes on
	AskDenies              // it counts as deny
)

// ExitBlocks is the exit code with which a hook blocks the action.
const ExitBlocks = 2

// Event is one step at which a host runs hooks.
type Event struct {
	Host    *Host // set by New
	Name    string
	When    string // one sentence on when it fires
	Subject Subject
	Word    string // the only text a matcher ever meets, for SubjectFixed

	Payload   []string // its own payload fields; Fields adds the common ones, and PayloadFields describes them
	Overrides []Field  // the fields that differ here from their description in the host's table

	Reply       []string // the reply fields that the host acts on; ReplyFields describes them
	Unenforced  []string // the reply fields that the host accepts and does not act on
	Permissions []string // the values of permission that do what they say; empty if there is no such field
	Ask         Ask

	Blocks      bool // a hook can stop the action that it announces
	Loops       bool // a reply can make the agent go on, and so raise it again
	InWorkspace bool // a plugin's hook runs from the workspace root, not from the plugin's
	MCP         bool // it is about a call to an MCP server, and no other tool
	LocalOnly   bool // cloud agents do not raise it
	Sessionless bool // it comes apart from any conversation, so its payload lacks the host's SessionFields
}

// AcceptedPermissions returns the values of permission that are within the schema. Any other blocks the action.
func (e Event) AcceptedPermissions() []string {
	if e.Ask == AskUnknown {
		return e.Permissions
	}
	return []string{"allow", "deny", "ask"}
}

// MatcherSees says, for a reader, what the event's matchers are tested against.
func (e Event) MatcherSees() string {
	switch {
	case e.Subject == SubjectFixed:
		return "the word " + e.Word
	case e.MCP:
		return e.Host.MCPPrefix + "<tool>, as other projects report; it is not documented"
	}
	return e.Subject.String()
}
