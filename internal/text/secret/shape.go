package secret

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/text/pattern"
)

// A shape is a kind of secret that needs no name: the last group that takes part
// in a match. A text that holds one also holds one of the hints, in lower case.
type shape struct {
	hints   []string
	pattern func() *regexp.Regexp
}

var shapes = []shape{
	{strings.Fields("bearer"), pattern.Lazy(`(?i)\bbearer\s+([\w.~+/=-]{8,})`)},
	{strings.Fields("hooks.slack hooks.zapier webhook /bot"), pattern.Lazy(
		`(?:hooks\.slack\.com/\w+|discord(?:app)?\.com/api/webhooks|hooks\.zapier\.com/hooks|webhook\.office\.com)` +
			`/([^\s"'\\]+)|/bot(\d+:[\w-]{20,})`)},
	{strings.Fields("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- sk- " +
		"k_live_ k_test_ xox akia asia aiza npm_ hf_ eyj"), pattern.Lazy(
		`\b(gh[pousr]_\w{16,}|github_pat_\w{20,}|glpat-[\w-]{16,}|sk-[\w-]{16,}|[sr]k_(?:live|test)_\w{10,}|` +
			`xox[a-z]-[\w-]{10,}|A[KS]IA[A-Z0-9]{16}|AIza[\w-]{30,}|npm_[A-Za-z0-9]{30,}|hf_[A-Za-z0-9]{30,}|` +
			`eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)`)},
	{[]string{"private key"}, pattern.Lazy(`PRIVATE KEY(?: BLOCK)?-----\s*([A-Za-z0-9+/=\s]*[A-Za-z0-9+/=])`)},
}

var shapeHints = func() (all []string) {
	for _, s := range shapes {
		all = slices.Concat(all, s.hints)
	}
	return all
}()

func knownShapes(text string) []match {
	var matches []match
	lower := strings.ToLower(text)
	for _, s := range shapes {
		if !containsAny(lower, s.hints) {
			continue
		}
		for _, groups := range s.pattern().FindAllStringSubmatchIndex(text, -1) {
			if span := lastOf(groups); !harmless(text[span.Start:span.End]) {
				matches = append(matches, match{groups[0], span})
			}
		}
	}
	return matches
}
