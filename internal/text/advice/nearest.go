package advice

import (
	"strings"

	"github.com/hookproof/hookproof/internal/text/english"
)

// Nearest is english.Nearest.
func Nearest(name string, candidates []string) (string, int) {
	return english.Nearest(name, candidates)
}

// DidYouMean returns a question that names the candidate which a mistyped name most likely means,
// with a space after it. It is empty if none is near.
func DidYouMean(name string, candidates []string) string {
	best, edits := Nearest(name, candidates)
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
