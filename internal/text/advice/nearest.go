package advice

import (
	"strings"

	"github.com/hookproof/hookproof/internal/text/english"
)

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
