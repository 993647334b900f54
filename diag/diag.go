// Package diag defines the doctor's findings and renders them as text, JSON,
// SARIF and GitHub annotations. Every renderer masks secrets, and none lets text
// from a user's file act as a terminal escape or a workflow command.
package diag

import (
	"cmp"
	"fmt"
	"slices"
)

// Severity tells how certain it is that something will fail.
type Severity int

// The severities, in rising order.
const (
	Info    Severity = iota // a state, a skipped check, or something too dynamic to resolve
	Warning                 // probably wrong
	Error                   // certain to fail
)

var severityNames = []string{"info", "warning", "error"}

func (s Severity) String() string { return severityNames[s] }

// MarshalText gives the severity's name.
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a severity's name.
func (s *Severity) UnmarshalText(text []byte) error {
	i := slices.Index(severityNames, string(text))
	if i < 0 {
		return fmt.Errorf("unknown severity %q", text)
	}
	*s = Severity(i)
	return nil
}

// The values of Finding.State. They are untyped, as that field is a string.
const (
	// Of a verdict on a source of hooks, an install or a staged marketplace:
	Registered   = "registered"
	Stale        = "stale"
	Missing      = "missing"
	Unregistered = "unregistered"
	Corrupt      = "corrupt"

	// Of a hook that may fire twice:
	Duplicate  = "duplicate"
	Unparsable = "unparsable"

	// Of evidence from Cursor, from a replay or from the user:
	Delivered  = "delivered"
	Silent     = "silent"
	Unobserved = "unobserved"
	Refused    = "refused"
	Runs       = "runs"
	Attested   = "attested"
)

// Finding is one thing that the doctor has to say.
type Finding struct {
	Code     string   `json:"code"`
	Name     string   `json:"name"`
	Severity Severity `json:"severity"`
	State    string   `json:"state,omitempty"`
	Host     string   `json:"host,omitempty"` // as --host spells it; empty if the finding is about several
	Subject  string   `json:"subject"`        // names the source of hooks or the install
	File     string   `json:"file,omitempty"` // absolute, as the user spelt its root
	Line     int      `json:"line,omitempty"`
	Column   int      `json:"column,omitempty"` // in characters
	Message  string   `json:"message"`
	Fix      string   `json:"fix,omitempty"`

	// Hook is the entry that runs the code, for a finding that comes from reading that code.
	Hook *Entry `json:"hook,omitempty"`

	// OS lists the systems for which a cause holds, if the report covers several.
	OS []string `json:"os,omitempty"`

	// Of a hook that --run tried: what Cursor would make of its reply, and how long it took.
	Effect       string `json:"effect,omitempty"`
	Milliseconds int64  `json:"milliseconds,omitempty"`

	SubjectID   int     `json:"-"` // which surveyed thing Subject names; zero for a fixed topic, such as "replay"
	Verdict     bool    `json:"-"` // it sums up the findings of its subject that follow it
	Offset      int     `json:"-"` // of Line and Column, in bytes
	EndLine     int     `json:"-"` // with EndColumn, just after the offending key or value; zero if not known
	EndColumn   int     `json:"-"`
	Excerpt     Excerpt `json:"-"`
	Lowered     bool    `json:"-"` // certain to fail, but no error: it may be inactive, or must not block an install
	Edits       []Edit  `json:"-"` // the repair, if there is exactly one right one
	Install     string  `json:"-"` // the root of our install that put the faulty thing there
	Anchor      string  `json:"-"` // what it is about, spelt alike on every machine and whatever its line
	RejectsFile bool    `json:"-"` // the fault makes Cursor reject the whole of File
	Digest      Digest  `json:"-"`
}

// Entry is an entry of a hooks file.
type Entry struct {
	File  string `json:"file"`
	Line  int    `json:"line"`
	Event string `json:"event"` // in Cursor's spelling
}

// Digest lets text say once what many findings would repeat. The other formats give each finding in full.
type Digest struct {
	Brief       string       // the message without what text says elsewhere; empty for the whole message
	Repair      string       // what the edits do, where Fix says more or offers a choice
	NamesFix    bool         // Fix already names the --fix command
	NotObserved bool         // a verdict lacks evidence of delivery, or another finding says why there is none
	HostLabel   string       // ends the subject in a report on several hosts, such as " (Cursor)"
	OnlyVerbose bool         // text shows the remark only if it is verbose
	OtherOS     string       // the system that a remark is about, if the run did not ask about it
	Plugin      *PluginTally // set on what may share a line with the like of other plugins
}

// PluginTally is a plugin's verdict in parts.
type PluginTally struct {
	Kind   string // such as "plugin" or "cached plugin"
	Name   string
	Hooks  int
	Remark string // what follows the number of hooks
}

// Excerpt is the source line of a finding, not yet masked. Of a long line it is enough for masking to see the context.
// The line above may come first: it is not shown, but may hold the name that marks a secret.
type Excerpt struct {
	Text  string
	Caret int // in bytes
}

// Edit is one change to a file: a splice of its bytes, setting its run bit, or creating it.
type Edit struct {
	File       string
	Start, End int // byte offsets into the file as it was surveyed
	Text       string
	SetRunBit  bool
	Create     bool   // File is to be a program that holds Text, unless it exists
	MoveTo     string // the file's new path, in the same folder
	// Widens says that code is to serve one more name or host, and does the same as before for all others.
	Widens bool
	// Wakes says that the finding's hook, which is idle now, is to act. Its other faults would then do harm.
	Wakes bool
}

// IsSplice reports whether the edit replaces bytes of a file.
func (e Edit) IsSplice() bool { return !e.SetRunBit && !e.Create && e.MoveTo == "" }

// Group is what the findings about one subject have in common. It can be compared, and be the key of a map.
type Group struct {
	id    int
	topic string
}

// Group returns the group of the finding.
func (f Finding) Group() Group {
	if f.SubjectID != 0 {
		return Group{id: f.SubjectID}
	}
	return Group{topic: f.Subject}
}

// WithFix returns the finding with advice, which starts in lower case and has no final stop.
func (f Finding) WithFix(format string, args ...any) Finding {
	f.Fix = fmt.Sprintf(format, args...)
	return f
}

// Repair says what the finding's edits do.
func (f Finding) Repair() string { return cmp.Or(f.Digest.Repair, f.Fix) }

// WithRepair returns the finding with words for its edits, where its advice would not say what they do.
func (f Finding) WithRepair(format string, args ...any) Finding {
	f.Digest.Repair = fmt.Sprintf(format, args...)
	return f
}

// WithState returns the finding with a state.
func (f Finding) WithState(state string) Finding {
	f.State = state
	return f
}

// AboutOS returns the finding as one about another system. If it is info, text only counts it.
func (f Finding) AboutOS(name string) Finding {
	f.Digest.OtherOS = name
	return f
}

// WithEdits returns the finding with the edits that repair it.
func (f Finding) WithEdits(edits ...Edit) Finding {
	f.Edits = edits
	return f
}
