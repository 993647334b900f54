package manual

import (
	"github.com/hookproof/hookproof/internal/doctor"
	"github.com/hookproof/hookproof/internal/doctor/check"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/text/advice"
)

// Lookup finds the event that an argument names, or says which one it may have meant.
func Lookup(name string) (host.Event, error) {
	event, known := cursor.Host.Event(name)
	if known {
		return event, nil
	}
	problem := advice.Usagef("Cursor has no event %q; the nearest is %s", name, check.NearestEvent(name))
	if own, mapped := cursor.FromClaudeEvent(name); mapped {
		problem = advice.Usagef("%s is Claude Code's name; Cursor calls that event %s", name, own)
	}
	problem.Fix = "Run `hookproof events` for all of them."
	return event, problem
}

// Explain returns the page of an event, or of a finding's code.
func Explain(key string) (string, error) {
	if event, known := cursor.Host.Event(key); known {
		return Describe(event).Text(), nil
	}
	code, err := doctor.LookupCode(key)
	if err != nil {
		if own, meant := cursor.Host.EventAlias(key); meant {
			return "", advice.Usagef("--explain: Cursor spells the event %q as %s", key, own)
		}
		problem := advice.Usagef("--explain: %v", err)
		problem.Fix = "For the events, which it explains too, run `hookproof events`."
		return "", problem
	}
	return code.Explain(), nil
}
