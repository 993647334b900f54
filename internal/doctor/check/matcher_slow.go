package check

import (
	"fmt"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host/matcher"
	"github.com/hookproof/hookproof/internal/text/english"
)

var codeMatcherSlow = define(diag.Code{ID: "HP123", Name: "matcher-slow",
	Summary: "A matcher backtracks for too long to be checked.",
	Explanation: fmt.Sprintf("A repetition inside another, as in `(.*)*`, can take time that doubles with each "+
		"character of the text. The doctor gives up on a matcher after %v on one text, and gives all slow "+
		"matchers of a run %v together. After that it tests only lists of names, such as `Shell|Write`. "+
		"A matcher without an answer counts as one that may match. How long Cursor takes on it is not known.",
		matcher.TestLimit, matcher.RunLimit)})

func checkSlowMatchers(p *Pass) {
	report := func(hook *survey.Hook, format string, args ...any) {
		f := codeMatcherSlow.Infof(format, args...)
		p.ReportHook(hook, hook.MatcherNode, f.WithFix("simplify it: look for a repetition inside another"))
	}
	var slowest *survey.Hook
	var most matcher.Cost
	skipped, seen := 0, map[string]bool{}
	for _, hook := range p.Hooks() {
		if seen[hook.Matcher] {
			continue
		}
		seen[hook.Matcher] = true
		cost := matcher.CostOf(hook.Matcher)
		if cost.GivenUp {
			report(hook, "the matcher was not checked: it backtracks for more than %v on one text", matcher.TestLimit)
		}
		if cost.Skipped {
			skipped++
		}
		if cost.Spent > most.Spent {
			slowest, most = hook, cost
		}
	}
	if skipped > 0 && slowest != nil {
		report(slowest, "this matcher spent the most of the %v that a run has for slow ones, which left %s unchecked",
			matcher.RunLimit, english.Plural(skipped, "matcher"))
	}
}
