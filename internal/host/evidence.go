package host

// Evidence is how well a fact about a host is established.
type Evidence string

// The grades of evidence, strongest first.
const (
	Doc  Evidence = "doc"  // the vendor's documentation or schemas
	Seen Evidence = "seen" // a public report with logs
	Said Evidence = "said" // stated by other projects, without logs
)
