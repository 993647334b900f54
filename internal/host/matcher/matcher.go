// Package matcher evaluates a hook's matcher as its host does: an unanchored
// regular expression in the host's dialect, tested against what its event
// offers. No matcher can make it hang: the slow ones of a run share one budget.
package matcher

import (
	"errors"
	"fmt"

	"github.com/dlclark/regexp2"
	"github.com/dlclark/regexp2/syntax"

	"github.com/hookproof/hookproof/internal/host"
)

// Matcher is a compiled matcher. A nil Matcher matches everything.
type Matcher struct {
	pattern  string
	re       *regexp2.Regexp
	synonyms map[string][]string
}

// All reports whether a pattern is one of the ways to say "every occasion".
// A lone * is no regular expression, but it is the usual spelling in Claude's shape.
func All(pattern string) bool { return pattern == "" || pattern == "*" || pattern == ".*" }

// Compile reads a pattern, which for a Claude-shaped hook has been through
// cursor.FromClaudeMatcher. Its error says what the host would refuse.
func Compile(dialect host.Matchers, pattern string) (*Matcher, error) {
	if All(pattern) {
		return nil, nil
	}
	translated, options, err := forRegexp2(dialect, pattern)
	if err != nil {
		return nil, err
	}
	re, err := regexp2.Compile(translated, options)
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, fmt.Errorf(string(fault.Code), fault.Args...)
	} else if err != nil {
		return nil, err
	}
	re.MatchTimeout = TestLimit
	return &Matcher{pattern, re, dialect.Synonyms}, nil
}

// Test reports whether the matcher is found in text, or in a synonym of it. Its only error is ErrSlow.
func (m *Matcher) Test(text string) (bool, error) {
	if m == nil {
		return true, nil
	}
	for _, synonym := range m.synonyms[text] {
		if found, err := thisRun.test(m, synonym); found || err != nil {
			return found, err
		}
	}
	return thisRun.test(m, text)
}

// Answer is whether a matcher lets its hook run.
type Answer int

// The answers. Maybe means that it depends on something unknown.
const (
	No Answer = iota
	Maybe
	Yes
)

// Fires says whether a hook with this matcher runs on an event, and why if that
// is not plain. Text is the tool's name, the command line or whatever else the event offers,
// or "" if not known; it is ignored where the event offers a fixed word.
func Fires(event host.Event, pattern, text string) (Answer, string) {
	m, err := Compile(event.Host.Matchers, pattern)
	switch {
	case event.Subject == host.SubjectNone && event.Host.Matchers.NeedSubject: // even one that is invalid
		return Yes, ""
	case err != nil:
		return No, fmt.Sprintf("its matcher %s is no regular expression: %v", pattern, err)
	case m == nil:
		return Yes, ""
	case event.Subject == host.SubjectNone, event.Subject == host.SubjectUnknown:
		return Maybe, fmt.Sprintf("it is not documented what %s tests the matcher %s against", event.Name, pattern)
	case event.Subject == host.SubjectFixed:
		text = event.Word
	case text == "":
		return Maybe, fmt.Sprintf("only if %s matches %s", event.MatcherSees(), pattern)
	}
	switch found, err := m.Test(text); {
	case err != nil:
		return Maybe, err.Error()
	case !found:
		return No, fmt.Sprintf("its matcher %s does not match %s", pattern, text)
	}
	return Yes, ""
}
