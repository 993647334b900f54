package diag

// Report is the result of one run of the doctor.
type Report struct {
	SchemaVersion int       `json:"schemaVersion"`
	Host          string    `json:"host"`
	Hosts         []string  `json:"hosts,omitempty"` // all that were examined; Host is the first
	OK            bool      `json:"ok"`
	Findings      []Finding `json:"findings"`
	Trace         *Trace    `json:"trace,omitempty"`
	Fixes         []Finding `json:"fixes,omitempty"` // what --fix repaired, or would in a dry run
	Answer        *Answer   `json:"answer,omitempty"`
	Versions      Versions  `json:"versions,omitzero"`
	Hooks         []Hook    `json:"hooks,omitzero"` // every entry of every source
}

// Answer is the reply to the question that --trace, --run or --live asks.
type Answer struct {
	Effect  string `json:"effect,omitempty"` // after --run: what the hooks decide together
	Message string `json:"message"`
}

// Versions names the programs and the system of a run. A version that is not known is empty.
type Versions struct {
	Hookproof   string `json:"hookproof"`
	Cursor      string `json:"cursor,omitempty"`
	CursorAgent string `json:"cursorAgent,omitempty"`
	OS          string `json:"os"`
}

// Hook is one entry of a hooks file.
type Hook struct {
	Host    string `json:"host,omitempty"`
	Subject string `json:"subject"`
	Event   string `json:"event"` // Cursor's name for it, or as written if Cursor has none
	Command string `json:"command,omitempty"`
	Prompt  bool   `json:"prompt,omitempty"` // it is a prompt for the model, and has no command
	Matcher string `json:"matcher,omitempty"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Skipped string `json:"skipped,omitempty"` // why Cursor does not load it
	// Guard says that it is a project's or a plugin source's own, and its code refuses some commands, files or prompts.
	Guard bool `json:"guard,omitempty"`
}

// NewReport wraps ordered findings. It is OK unless one is an error or, if strict, a warning.
func NewReport(findings []Finding, strict bool) Report {
	report := Report{SchemaVersion: 1, Host: "cursor", Findings: findings}
	report.OK = report.Count(Error) == 0 && (!strict || report.Count(Warning) == 0)
	return report
}

// Count returns the number of findings of a severity.
func (r Report) Count(severity Severity) int {
	n := 0
	for _, finding := range r.Findings {
		if finding.Severity == severity {
			n++
		}
	}
	return n
}

// Trace says which hooks one event would run.
type Trace struct {
	Event string `json:"event"`
	Match string `json:"match,omitempty"`
	Hooks []Step `json:"hooks"`
}

// Outcome is what a trace concludes about one hook.
type Outcome string

// The outcomes of a trace.
const (
	WouldRun Outcome = "would-run"
	MayRun   Outcome = "may-run" // it depends on something that is not known here
	Fails    Outcome = "would-fail"
	Skipped  Outcome = "would-not-run"
)

// Step is one hook, or one unreadable source, in a Trace.
type Step struct {
	Outcome   Outcome  `json:"outcome"`
	Subject   string   `json:"subject"`
	File      string   `json:"file"`
	Line      int      `json:"line,omitempty"`
	Command   string   `json:"command,omitempty"`
	Matcher   string   `json:"matcher,omitempty"`
	Directory string   `json:"directory,omitempty"`
	Reason    string   `json:"reason,omitempty"`
	Warnings  []string `json:"warnings,omitempty"` // about a hook that would or may run, and about its script

	InPlugin bool `json:"-"` // Directory is a plugin's root
}
