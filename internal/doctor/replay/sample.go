package replay

import (
	"regexp/syntax"
	"strings"

	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/matcher"
)

// SampleFor returns a value for host.Occasion.Match that a matcher accepts,
// an ordinary one if possible. If it finds none, it returns the default and false.
func SampleFor(event host.Event, pattern string) (string, bool) {
	samples := event.SampleMatches()
	if len(samples) == 0 {
		answer, _ := matcher.Fires(event, pattern, "")
		return "", answer != matcher.No
	}
	if parsed, err := syntax.Parse(pattern, syntax.Perl); err == nil {
		samples = append(samples, shortestMatch(parsed), event.Host.MCPPrefix+shortestMatch(parsed))
	}
	for _, sample := range samples {
		text, _ := event.MatcherText(event.Host.Payload(event.Name, host.Occasion{Match: sample}))
		if answer, _ := matcher.Fires(event, pattern, text); answer == matcher.Yes && sample != "" {
			return sample, true
		}
	}
	return samples[0], false
}

// shortestMatch spells out the first alternative of an expression, without its optional parts.
func shortestMatch(re *syntax.Regexp) string {
	switch re.Op {
	case syntax.OpLiteral:
		return string(re.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "x"
	case syntax.OpCharClass:
		for _, r := range "x 1" {
			for i := 0; i < len(re.Rune); i += 2 {
				if re.Rune[i] <= r && r <= re.Rune[i+1] {
					return string(r)
				}
			}
		}
		return string(re.Rune[:min(1, len(re.Rune))])
	case syntax.OpCapture, syntax.OpPlus, syntax.OpAlternate:
		return shortestMatch(re.Sub[0])
	case syntax.OpRepeat:
		return strings.Repeat(shortestMatch(re.Sub[0]), re.Min)
	case syntax.OpConcat:
		var text strings.Builder
		for _, part := range re.Sub {
			text.WriteString(shortestMatch(part))
		}
		return text.String()
	}
	return ""
}
