package host

// Evidence is how well a fact about a host is established.
type Evidence string

// The grades of evidence, strongest first.
const (
	Doc  Evidence = "doc"  // the vendor's documentation or schemas
	Seen Evidence = "seen" // a public report with logs
	Said Evidence = "said" // stated by other projects, without logs
	Open Evidence = "open" // not established
)

// Certain reports whether the evidence is strong enough to justify an error finding.
func (e Evidence) Certain() bool { return e == Doc || e == Seen }

// Fact is the provenance of one behaviour of a host.
type Fact struct {
	Evidence Evidence
	Date     string
}
