// Package host describes what an agent does with hooks, as a value. Each host is a package below this one that
// fills in a Host; the survey, the checks, the replay and the manual ask that value, and name no host themselves.
// The package does no I/O.
package host

import (
	"cmp"
	"slices"
	"time"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
)

// Host is the description of one agent. Make it with New.
type Host struct {
	ID   string // as --host and reports spell it
	Name string // as a sentence spells it
	AsOf string // the month in which the facts were last compared with its documentation

	Events          []Event
	EventAliases    map[string]string // names, in lower case and without separators, that can only mean one event
	EventNeighbours map[string]string // such names for which it has no event, with the one that comes closest

	CommonFields  []string // of every payload
	SessionFields []string // of every payload within a conversation
	Hallmarks     []string // those that are never empty, and by which scripts tell it from other hosts
	PayloadFields []Field  // describes each field that an event names
	ReplyFields   []Field  // likewise, of replies
	// Sample returns a value for each field that the event's payload usually has. Others are left out of it.
	Sample        func(Event, Occasion) map[string]any
	SampleVersion string
	Speaker       string // the member of a transcript's lines that says whose turn each is, if that is established

	Tools        []string           // the known names; the list is not closed, and the first runs shell commands
	ToolInputs   map[string][]Field // the members of tool_input, for each tool whose input is established
	ForeignTools [][2]string        // names of other agents, each with the tool that does the same work here
	MCPPrefix    string             // starts the name of a tool that an MCP server provides
	MCPName      string             // what follows that, such as "<server>__<name>"

	Actions map[string]Chain // by kind; the host lacks one that is absent
	// InputOf returns the tool_input with which a shell command, a read, a write or a delete starts.
	InputOf func(Call) *jsondoc.Node
	// Tell returns the members that tell an event's hooks about a call. They replace those of the sample.
	Tell func(Event, Call) []*jsondoc.Node

	// Judge applies the host's rules to what a hook has left behind; callers ask Event.Judge.
	Judge   func(Event, Answer) Ruling
	Refusal func(Event) string // for Event.Refusal
	// MergeField returns the value of a reply's field after a later hook's. Earlier is nil if no reply had it yet.
	MergeField func(name string, earlier, later any) any

	// FolderVariable, if set, names another place for the user's Folder.
	FolderVariable string
	Mistaken       []string // places in a project where people put a hooks file, and the host reads none
	Hidden         string   // what may bring hooks or stop them, and is in no file that a survey reads

	Folder   string               // its own, in a project and in the home directory
	Files    func(Machine) []File // of settings that disagree, the earlier file's count
	Settings Settings
	Plugins  Plugins
	Document Document
	Matchers Matchers

	Shell       Shell
	Timeout     time.Duration // where neither the entry nor the event has one
	InWorkspace bool          // Event.InWorkspace holds for every event
	Variables   []Variable
}

// New completes a description.
func New(description Host) *Host {
	h := &description
	h.Events = slices.Clone(h.Events)
	for i := range h.Events {
		event := &h.Events[i]
		event.Host, event.Timeout = h, cmp.Or(event.Timeout, h.Timeout)
		event.InWorkspace = event.InWorkspace || h.InWorkspace
	}
	return h
}

// String returns the host's name.
func (h *Host) String() string { return h.Name }

// Event finds an event by its exact name. Of one that the host lacks, only the name is known.
func (h *Host) Event(name string) (Event, bool) {
	for i := range h.Events {
		if h.Events[i].Name == name {
			return h.Events[i], true
		}
	}
	return Event{Host: h, Name: name, Subject: SubjectUnknown, Timeout: h.Timeout, InWorkspace: h.InWorkspace}, false
}

// BeforeCommand returns the event that announces shell commands alone, if the host has one.
func (h *Host) BeforeCommand() (Event, bool) {
	for _, event := range h.Events {
		if event.Subject == SubjectCommand && event.Blocks {
			return event, true
		}
	}
	return Event{}, false
}

// EventNames returns the name of every event.
func (h *Host) EventNames() []string { return h.eventsThat(func(Event) bool { return true }) }

// eventsThat returns the names of the events that pass a test.
func (h *Host) eventsThat(pass func(Event) bool) []string {
	names := make([]string, 0, len(h.Events))
	for _, event := range h.Events {
		if pass(event) {
			names = append(names, event.Name)
		}
	}
	return names
}

// Evidence is how well a fact about a host is established.
type Evidence string

// The grades of evidence, strongest first.
const (
	Doc  Evidence = "doc"  // the vendor's documentation or schemas
	Seen Evidence = "seen" // a public report with logs
	Said Evidence = "said" // stated by other projects, without logs
)
