// Package script describes what a hook's code does, in the same terms for every language: what it reads,
// compares, prints and exits with, each with its place, and what could not be followed.
// Package follow makes a Summary without executing anything, and the checks see nothing else of a script.
package script

import (
	"slices"
	"strings"
)

// Summary is what one hook does on one event, as far as reading it tells.
type Summary struct {
	Files   []*File // all that it loads
	Scripts []*File // those that are started as programs, in order

	Reads       []*Read
	Decoded     []string // the payload's fields that it parses as JSON, or whose type it tests
	Inputs      []*Input
	Comparisons []Comparison
	PathTests   []PathTest
	Outputs     []*Output
	Exits       []Exit
	Faults      []Fault
	Gaps        []Gap

	// ReadsStdin says that something takes the payload from stdin.
	ReadsStdin bool
	// Escapes says that the payload is used in a way that was not followed, so Reads may lack a field
	// that the code mentions. PassedOn says that code which was not read gets it whole.
	Escapes, PassedOn bool
	// HasModes says that options which were not followed decide what it does.
	HasModes bool
	// TestsPayload says that it compares a field of the payload with a text or a pattern.
	TestsPayload bool
	// KnowsProject says that it uses a variable in which the host names the project.
	KnowsProject bool
	// Acts says that it starts a program other than the standard utilities, writes a file, or uses the network.
	Acts bool
	// PrintsOnExit says that a trap, a handler or a final block may print more than Exit.May tells.
	PrintsOnExit bool

	// AsSent is the same hook, followed again with each field that its event lacks taken as empty.
	// It is nil if the hook reads no such field, or is too large to follow twice.
	AsSent *Summary

	// OwnKeys holds the names that it looks up in data other than the payload. A place may be short of its word.
	OwnKeys map[Literal]bool

	// Literals holds the strings and member names of each program that it loads, reachable or not.
	Literals []string
}

// Mentions reports whether a word stands in a string, or as a member's name, in anything that the hook loads.
func (s *Summary) Mentions(word string) bool {
	return slices.ContainsFunc(s.Literals, func(text string) bool { return IndexWord(text, word) >= 0 })
}

// Spells is Mentions for a word that stands alone, as a name or a string does, or as one choice in a pattern.
func (s *Summary) Spells(word string) bool {
	return slices.ContainsFunc(s.Literals, func(text string) bool {
		for i := IndexWord(text, word); i >= 0; i = IndexWord(text, word) {
			if (i == 0 || text[i-1] != ' ') && !strings.HasPrefix(text[i+len(word):], " ") ||
				strings.HasPrefix(text[i+len(word):], ":") {
				return true
			}
			text = text[i+len(word):]
		}
		return false
	})
}

// MentionsBesideReads reports whether a name is mentioned more often than the followed reads account for.
func (s *Summary) MentionsBesideReads(name string) bool {
	followed := map[Place]bool{}
	for _, read := range s.Reads {
		if len(read.Path) > 0 && read.Path[len(read.Path)-1] == name {
			followed[read.Place] = true
		}
	}
	mentions := 0
	for _, text := range s.Literals {
		for i := IndexWord(text, name); i >= 0 && mentions <= len(followed); i = IndexWord(text, name) {
			mentions++
			text = text[i+len(name):]
		}
	}
	return mentions > len(followed)
}

// AnyElement stands in a path for an element of a list.
const AnyElement = "[]"

// Read is a look-up of a field of the payload.
type Read struct {
	Place
	Path []string
	// AnyDepth says that a pattern searches the payload's text for the name, and finds it at any depth.
	AnyDepth bool
	// Beside lists the reads that are tried before or after this one, for the same value.
	Beside []*Read
}

// Name returns the path with dots: "tool_input.command".
func (r *Read) Name() string {
	return strings.ReplaceAll(strings.Join(r.Path, "."), "."+AnyElement, AnyElement)
}

// Input is a use of an argument that the hook's command does not give, or of a variable that nothing in it sets.
type Input struct {
	Place
	Variable string // empty for an argument
	Into     string // the variable that takes its value, if any
	Operand  bool   // it is handed straight to a program
	Tested   bool   // its value is compared with a text or a pattern
}

// Comparison is a test of a field of the payload against a text, or against a word of a pattern.
type Comparison struct {
	Place
	Field, Text string
	AnyCase     bool
}

// PathTest is a test of the payload's file path, or of what may be made of it, against a text or a pattern.
type PathTest struct {
	Place
	Text string
	// Relative is the relative name with which the path, as it was sent, would have to start.
	// It is empty for other tests.
	Relative string
}

// Form says what an output looks like.
type Form int

// The forms of output.
const (
	UnknownForm Form = iota
	Prose            // certainly no JSON
	Document         // the content of a text file, which Output.Text names
	Reply            // a JSON object
	Fragment         // what may be a part of one
)

// Output is something that the hook may print.
type Output struct {
	Place
	// Via is the statement of a started script that leads to it, which is Place unless a loaded file prints it.
	Via    Place
	Stderr bool
	Form   Form
	Text   string  // of prose, with … for what is not known
	Fields []Field // of a reply
	Open   bool    // the reply may have further fields
	// Pasted has what stands between a reply's quotes without being escaped: the path of a field of the payload,
	// the name of a text file, or a line break.
	Pasted []Literal
	// OnError says that it is printed while an exception is handled.
	OnError bool
}

// Field is a member of a reply.
type Field struct {
	Place
	Name   string    // with a dot after the name of the object that holds it
	Values []Literal // those of its possible values that are known
	Varies bool      // it may have other values too
}

// Literal is a text, or true, false or null.
type Literal struct {
	Place
	Text string
}

// Exit is one way in which the hook may end.
type Exit struct {
	Place
	Code    int // UnknownCode if it is computed
	OnError bool
	// Chosen says that the nearest open condition around it is a test of the payload.
	Chosen bool
	// May lists what can have been printed by then, and Must what certainly was.
	May, Must []*Output
}

// UnknownCode is the code of an exit that reading does not tell.
const UnknownCode = -1

// FaultKind is a kind of Fault.
type FaultKind int

// The kinds of fault, and what Fault.Detail holds for each.
const (
	SyntaxError     FaultKind = iota // the parser's words
	FileMissing                      // the path of a file that is always imported or sourced
	Bashism                          // a construct that dash lacks, in a script that sh runs
	StdinTaken                       // an interpreter whose program arrives on stdin, and then reads stdin
	StrictParse                      // a function that is given the payload as it came, and refuses a byte-order mark
	RequireInModule                  // the file that makes the script an ES module: itself, or a package.json
	HostTest                         // a variable that Cursor sets too, and that is taken for a sign of Claude Code
	StdinDrained                     // nothing; the place parses stdin after something else has read all of it
	StartedMissing                   // the path of a script that is started without a test for it
	NeverCalled                      // the name of a function, in a script that only defines things
	StartFolder                      // "git", or the file that is looked for, in the folder where the hook starts
	StartFolderName                  // the same for a file that is named by a bare relative path
	PerlPattern                      // nothing; the place gives the payload to grep -P
	SpeakerTest                      // the member of other data that is compared with "user" or "assistant"
)

// Fault is something that is wrong whatever the event.
type Fault struct {
	Place
	Kind   FaultKind
	Detail string
}

// Gap is something that was not read.
type Gap struct {
	Place
	Reason string
	Unread string // the path of the script, if the gap is a whole one
	Chosen bool   // it is a branch or a call that was passed over as having no bearing on the hook
}
