package advice

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/text/english"
	"github.com/hookproof/hookproof/internal/text/page"
)

// The codes of refusals.
const (
	Unfit     = "AB7003" // the source cannot be installed
	Drift     = "AB7004" // bytes changed while they were staged
	Collision = "AB7005" // something in the way is not ours, or was changed
)

// State says how things stand after a Problem. It is empty where the code that failed cannot know.
type State string

// The states.
const (
	Unchanged  State = "Nothing was changed"
	Tidied     State = "Only what an earlier run had left was tidied up"
	Unfinished State = "Nothing is lost" // a rollback is still to be finished
	NotRun     State = "Nothing was run"
)

// Problem is an error that a user can act on: its cause, the state that things are in now, and the fix.
type Problem struct {
	Code     string         `json:"code,omitempty"`
	Install  string         `json:"install,omitempty"` // set if the command covers several
	Cause    string         `json:"message"`
	Details  []string       `json:"details,omitempty"` // the files or faults that it is about
	State    State          `json:"-"`
	Fix      string         `json:"fix,omitempty"`      // whole sentences
	Findings []diag.Finding `json:"findings,omitempty"` // those of the doctor, if its gate refused
	Err      error          `json:"-"`                  // what errors.Is finds
	Usage    bool           `json:"-"`                  // it is a mistake in the command line
}

// Headline returns the first line of Error: the cause and its code.
func (p *Problem) Headline() string {
	if p.Code == "" {
		return page.Safe(p.Cause)
	}
	return page.Safe(p.Cause) + " (" + p.Code + ")"
}

// Error renders the problem. No other code joins or splits these parts.
func (p *Problem) Error() string {
	text := p.Headline()
	const most = 20
	for _, detail := range p.Details[:min(most, len(p.Details))] {
		text += "\n  " + page.Safe(detail)
	}
	if len(p.Details) > most {
		text += fmt.Sprintf("\n  and %d more", len(p.Details)-most)
	}
	state := ""
	if p.State == Unchanged && p.Install != "" {
		state = string(p.State) + " in " + p.Install + ". "
	} else if p.State != "" {
		state = string(p.State) + ". "
	}
	return strings.TrimSpace(text + "\n" + state + page.Safe(p.Fix))
}

func (p *Problem) Unwrap() error { return p.Err }

// Refuse returns the problem of a command that stops before it has changed anything.
func Refuse(code, cause, fix string, details ...string) *Problem {
	return &Problem{Code: code, Cause: cause, Details: details, State: Unchanged, Fix: fix}
}

// Usagef returns the problem of a mistake in the command line, which exits with 2.
func Usagef(format string, args ...any) *Problem {
	return &Problem{Cause: fmt.Sprintf(format, args...), Usage: true}
}

// Fixable returns a problem that wraps an error and adds its fix.
func Fixable(err error, fix string) *Problem { return &Problem{Cause: err.Error(), Fix: fix, Err: err} }

// fixable is an error that knows its own fix, as a fault in a JSON file does.
type fixable interface {
	error
	CauseAndFix() (cause, fix string)
}

// ProblemOf returns the problem that an error is or holds, or else a new one with its text as the cause.
func ProblemOf(err error) *Problem {
	if problem, ok := errors.AsType[*Problem](err); ok {
		return problem
	}
	if fault, ok := errors.AsType[fixable](err); ok {
		cause, fix := fault.CauseAndFix()
		return &Problem{Cause: cause, Fix: Sentence(fix), Err: err}
	}
	return &Problem{Cause: err.Error(), Err: err}
}

// RefuseFor is Refuse for an error from further down. Nil stays nil, and a refusal stays as it is.
func RefuseFor(code string, err error) error {
	if err == nil {
		return nil
	}
	problem := ProblemOf(err)
	if problem.State == "" {
		problem.Code, problem.State = code, Unchanged
	}
	return problem
}

// Split returns the errors that errors.Join has put together, or else the one.
func Split(err error) []error {
	if several, ok := err.(interface{ Unwrap() []error }); ok { //nolint:errorlint // only the outermost
		return several.Unwrap()
	}
	return []error{err}
}

// Sentence gives a clause a capital letter and a full stop.
func Sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(text[size:], ".") + "."
}

// DidYouMean returns a question that names the candidate which a mistyped name most likely means,
// with a space after it. It is empty if none is near.
func DidYouMean(name string, candidates []string) string {
	best, edits := english.Nearest(name, candidates)
	if best != "" && edits <= max(2, len(name)/3) {
		return "Did you mean " + best + "? "
	}
	for _, candidate := range candidates {
		if strings.Contains(candidate, strings.ToLower(name)) {
			return "Did you mean " + candidate + "? "
		}
	}
	return ""
}
