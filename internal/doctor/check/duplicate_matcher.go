package check

import (
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/matcher"
)

// maxExamples bounds the work for a matcher with very many alternatives.
const maxExamples = 100

// overlaps compares the matchers of hooks, and studies each matcher only once.
type overlaps map[eventMatcher]*studiedMatcher

type eventMatcher struct{ event, pattern string }

// studiedMatcher is a matcher with some texts that it accepts and that its event may offer.
type studiedMatcher struct {
	compiled *matcher.Matcher
	valid    bool
	accepted []string
}

// between reports whether one occasion of their event would run both hooks. It
// looks for a text that both matchers accept, and so never claims one wrongly.
func (o overlaps) between(event host.Event, a, b *survey.Hook) bool {
	first, second := o.study(event, a.Matcher), o.study(event, b.Matcher)
	switch {
	case !first.valid || !second.valid:
		return false
	case event.Subject == host.SubjectFixed:
		return len(first.accepted) > 0 && len(second.accepted) > 0
	case a.Matcher == b.Matcher:
		return true
	case event.Subject != host.SubjectTool && (matcher.All(a.Matcher) || matcher.All(b.Matcher)):
		return true
	}
	return slices.ContainsFunc(first.accepted, second.accepts) || slices.ContainsFunc(second.accepted, first.accepts)
}

func (o overlaps) study(event host.Event, pattern string) *studiedMatcher {
	key := eventMatcher{event.Name, pattern}
	if o[key] == nil {
		compiled, err := matcher.Compile(event.Host.Matchers, pattern)
		m := &studiedMatcher{compiled: compiled, valid: err == nil}
		m.accepted = slices.DeleteFunc(offered(event, pattern), func(text string) bool { return !m.accepts(text) })
		o[key] = m
	}
	return o[key]
}

// accepts is true only for a certain match.
func (m *studiedMatcher) accepts(text string) bool {
	found, _ := m.compiled.Test(text)
	return found
}

// offered returns texts that an event may offer, and that are worth trying on a pattern.
func offered(event host.Event, pattern string) []string {
	switch event.Subject {
	case host.SubjectFixed:
		return []string{event.Word}
	case host.SubjectTool:
		// The list of tools is open, but another agent's names are not on it.
		texts := slices.DeleteFunc(examples(pattern), event.Host.IsForeignTool)
		return append(texts, event.Host.Tools...)
	}
	return examples(pattern)
}

var withoutOperators = strings.NewReplacer(`\s`, " ", `\b`, "", `\w`, "x", `\d`, "1", `\`, "", ".*", "", ".+", "x",
	"(?:", "", "^", "", "$", "", "(", "", ")", "", "+", "", "*", "", "?", "")

// examples guesses texts that a pattern matches: each alternative, without its
// operators, and with the first group of alternatives written out.
func examples(pattern string) []string {
	texts := alternatives(pattern)
	if before, rest, ok := strings.Cut(pattern, "("); ok {
		if group, after, ok := strings.Cut(strings.TrimPrefix(rest, "?:"), ")"); ok {
			for _, choice := range alternatives(group) {
				texts = append(texts, before+choice+after)
			}
		}
	}
	for i, text := range texts {
		texts[i] = withoutOperators.Replace(text)
	}
	return texts
}

func alternatives(pattern string) []string {
	all := strings.Split(pattern, "|")
	return all[:min(len(all), maxExamples)]
}
