package diag

import (
	"fmt"

	"github.com/hookproof/hookproof/internal/text/english"
)

// summary counts the causes in one line, each once however many places it has. A verdict counts only where no cause
// of its severity explains it; that of an error may stand under another subject.
func (v View) summary(report Report) string {
	anyError, warned := false, map[Group]bool{}
	for _, f := range report.Findings {
		anyError = anyError || (!f.Verdict && f.Severity == Error)
		if !f.Verdict && f.Severity == Warning {
			warned[f.Group()] = true
		}
	}
	var counts [Error + 1]int
	places, fixable, seen := 0, 0, map[wording]bool{}
	for _, f := range report.Findings {
		explained := (f.Severity == Error && anyError) || (f.Severity == Warning && warned[f.Group()])
		if f.Verdict && explained {
			continue
		}
		key, shared := wordingOf(f)
		shared = shared && !v.Verbose
		if !shared || !seen[key] {
			counts[f.Severity]++
			if len(f.Edits) > 0 {
				fixable++
			}
		}
		seen[key] = true
		if f.Severity > Info {
			places++
		}
	}
	if places == 0 {
		return "No problems found."
	}
	text := english.Plural(counts[Error], "error") + ", " + english.Plural(counts[Warning], "warning")
	if places > counts[Error]+counts[Warning] {
		text += ", in " + english.Plural(places, "place")
	}
	if fixable > 0 {
		text += fmt.Sprintf("; %s repairs %d", v.fixCommand(), fixable)
	}
	return text + "."
}
