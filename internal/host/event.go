package host

import "time"

// Subject is what an event's matcher is tested against.
type Subject int

// The subjects of matchers.
const (
	SubjectNone    Subject = iota // nothing is documented; a matcher has no known effect
	SubjectFixed                  // one constant word, Event.Word
	SubjectTool                   // the tool's name
	SubjectCommand                // the shell command line
	SubjectField                  // another field of the payload, Event.Matched
	SubjectUnknown                // something, but it is not established what
)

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
	Word    string        // the only text a matcher ever meets, for SubjectFixed
	Matched Field         // for SubjectField: its Name, its Meaning as part of a sentence, and its usual Values
	Timeout time.Duration // where an entry has none; New fills in the host's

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
	Sketched    bool // its payload and its reply are not described here, so nothing follows from what they lack
	Sessionless bool // it comes apart from any conversation, so its payload lacks the host's SessionFields
}

// MatcherSees says, for a reader, what the event's matchers are tested against.
func (e Event) MatcherSees() string {
	if e.MCP {
		return e.Host.MCPPrefix + "<tool>, as other projects report; it is not documented"
	}
	return [...]string{
		SubjectNone: "nothing", SubjectFixed: "the word " + e.Word, SubjectTool: "the tool's name",
		SubjectCommand: "the command line", SubjectField: e.Matched.Meaning, SubjectUnknown: "an undocumented value",
	}[e.Subject]
}

// PluginDir returns the folder that a plugin's hook for the event runs from.
func (e Event) PluginDir(pluginRoot, workspace string) string {
	if e.InWorkspace {
		return workspace
	}
	return pluginRoot
}
