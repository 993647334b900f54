package manual

import (
	"github.com/hookproof/hookproof/internal/doctor"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/text/advice"
)

// Lookup finds the event that an argument names, or says which one it may have meant.
func Lookup(h *host.Host, name string) (host.Event, error) {
	event, known := h.Event(name)
	if known {
		return event, nil
	}
	problem := advice.Usagef("%s has no event %q; the nearest is %s", h, name, h.NearestEvent(name))
	if own, mapped := cursor.FromClaudeEvent(name); mapped && h == cursor.Host {
		problem = advice.Usagef("%s is Claude Code's name; Cursor calls that event %s", name, own)
	}
	problem.Fix = "Run `hookproof events` for all of them."
	return event, problem
}

// Explain returns the page of an event, or of a finding's code.
func Explain(h *host.Host, key string) (string, error) {
	if event, known := h.Event(key); known {
		return Describe(event).Text(), nil
	}
	code, err := doctor.LookupCode(key)
	if err != nil {
		if own, meant := h.EventAlias(key); meant {
			return "", advice.Usagef("--explain: %s spells the event %q as %s", h, key, own)
		}
		problem := advice.Usagef("--explain: %v", err)
		problem.Fix = "For the events, which it explains too, run `hookproof events`."
		return "", problem
	}
	return code.Explain(), nil
}
