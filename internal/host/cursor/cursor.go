// Package cursor holds what is known about the host, as data. Every fact names
// its evidence and its date, so that a new Cursor release is a small change here.
// The package does no I/O and needs only the standard library.
package cursor

// Evidence is how well a fact about Cursor is established.
type Evidence string

// The grades of evidence, strongest first.
const (
	Doc  Evidence = "doc"  // Cursor's documentation or schemas
	Seen Evidence = "seen" // a public report with logs
	Said Evidence = "said" // stated by other projects, without logs
	Open Evidence = "open" // not established
)

// Certain reports whether the evidence is strong enough to justify an error finding.
func (e Evidence) Certain() bool { return e == Doc || e == Seen }

// AsOf is the month in which the facts of this package were last compared with Cursor's documentation.
const AsOf = "2026-11"

// Fact is the provenance of one behaviour of Cursor.
type Fact struct {
	Evidence Evidence
	Date     string
}

// Behaviours on which the severity of a finding depends.
var (
	// ProjectNeedsVersion says that a project file without a numeric version is rejected.
	ProjectNeedsVersion = Fact{Seen, AsOf}
	// UserNeedsVersion says the same of the user's file.
	UserNeedsVersion = Fact{Doc, AsOf}
	// OthersNeedVersion says the same of the other files; for plugins, reports conflict.
	OthersNeedVersion = Fact{Open, AsOf}
)
