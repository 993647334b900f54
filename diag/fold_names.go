package diag

import (
	"regexp"
	"slices"

	"github.com/hookproof/hookproof/internal/text/page"
)

// fileName matches a path, or the name of a script. A field such as tool_input.path is neither.
var fileName = regexp.MustCompile(
	`[\w.~@+-]*(?:[/\\][\w.~@+-]*[\w-])+|[\w.@+-]+\.(?:sh|bash|py|[cm]?[jt]s|ps1|cmd|bat)\b`)

// A namesake is a cause that says the same as an earlier one, but of other files.
type namesake struct {
	*cause
	names []string // those in its message that the earlier one lacks
}

// foldNames puts the causes that differ only by the names of files under the first of them.
func foldNames(causes []*cause) (kept []*cause) {
	firsts := map[wording]*cause{}
	for _, c := range causes {
		if c.File == "" || c.State != "" || isRemarkOnLine(c.Finding) {
			kept = append(kept, c)
			continue
		}
		key, _ := wordingOf(c.Finding)
		key.message = fileName.ReplaceAllString(key.message, "FILE")
		key.fix = fileName.ReplaceAllString(key.fix, "FILE")
		if first := firsts[key]; first == nil {
			firsts[key] = c
		} else if names := otherNames(c.Message, first.Message); len(names) > 0 {
			first.namesakes = append(first.namesakes, namesake{c, names})
			continue
		}
		kept = append(kept, c)
	}
	return kept
}

// otherNames returns the files that one message names and another does not.
func otherNames(message, other string) []string {
	known := fileName.FindAllString(page.Safe(other), -1)
	return slices.DeleteFunc(fileName.FindAllString(page.Safe(message), -1), func(name string) bool {
		return slices.Contains(known, name)
	})
}
