// Package secret finds the secrets in a text, however they are spelt.
//
// It decodes the JSON strings and shell words of the text, and those inside
// them, and looks for a value that its name or its shape gives away. That value
// is then hidden wherever it stands, also where nothing marks it as a secret.
// A value that nothing gives away is not found.
package secret

import (
	"slices"
	"strings"
)

// Masked stands in for a secret.
const Masked = "***"

// Span is a range of bytes in a text.
type Span struct{ Start, End int }

// Find returns where the secrets in text are, in order and without overlap.
func Find(text string) []Span { return new(Values).addAndFind(text) }

// Mask replaces what Find finds.
func Mask(text string) string { return Hide(text, Find(text)) }

// Hide replaces spans that are in order and do not overlap.
func Hide(text string, spans []Span) string {
	if len(spans) == 0 {
		return text
	}
	var out strings.Builder
	done := 0
	for _, span := range spans {
		out.WriteString(text[done:span.Start])
		out.WriteString(Masked)
		done = span.End
	}
	return out.String() + text[done:]
}

func merge(spans []Span) []Span {
	slices.SortFunc(spans, func(a, b Span) int { return a.Start - b.Start })
	var merged []Span
	for _, span := range spans {
		if last := len(merged) - 1; last >= 0 && span.Start <= merged[last].End {
			merged[last].End = max(merged[last].End, span.End)
		} else {
			merged = append(merged, span)
		}
	}
	return merged
}
