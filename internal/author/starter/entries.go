package starter

import (
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/host"
)

// Entry says when a host calls the script.
type Entry struct {
	Event   host.Event
	Matcher string
}

// moment picks an event from those that an action raises, or "" if there is none.
type moment func(host.Chain) string

// before and after pick the event that is nearest to the action, which is the one made for its kind.
func before(chain host.Chain) string {
	if len(chain.Before) == 0 {
		return ""
	}
	return chain.Before[len(chain.Before)-1]
}

func after(chain host.Chain) string {
	if len(chain.After) == 0 {
		return ""
	}
	return chain.After[0]
}

// counterparts returns how a host tells of what an event of any host is about: by the same event, perhaps spelt
// otherwise, or by the event of all tools with a matcher.
func counterparts(event host.Event, h *host.Host) []Entry {
	if own, found := Spelt(h, event.Name); found {
		return []Entry{{Event: own}}
	}
	for _, kind := range host.NamedActions {
		for _, when := range []moment{before, after} {
			if when(event.Host.Actions[kind]) == event.Name {
				return entriesFor(h, []string{kind}, when)
			}
		}
	}
	return nil
}

// Spelt finds the host's event by its name in any host.
func Spelt(h *host.Host, name string) (host.Event, bool) {
	if own, meant := h.EventAlias(name); meant {
		name = own
	}
	return h.Event(name)
}

// alike are the other tools that do a tool's work, where a host has them.
var alike = map[string][]string{"Bash": {"PowerShell"}, "Read": {"Grep"}, "Write": {"Edit"}}

// entriesFor returns the entries that meet each of the kinds of action once.
func entriesFor(h *host.Host, kinds []string, when moment) (entries []Entry) {
	for _, kind := range kinds {
		chain := h.Actions[kind]
		event, raised := h.Event(when(chain))
		if !raised {
			continue
		}
		at := slices.IndexFunc(entries, func(e Entry) bool { return e.Event.Name == event.Name })
		if at < 0 {
			at, entries = len(entries), append(entries, Entry{Event: event})
		}
		if event.Subject != host.SubjectTool || event.MCP {
			continue
		}
		tools := strings.FieldsFunc(entries[at].Matcher, func(r rune) bool { return r == '|' })
		for _, tool := range append([]string{chain.Tool}, alike[chain.Tool]...) {
			if slices.Contains(h.Tools, tool) && !slices.Contains(tools, tool) {
				tools = append(tools, tool)
			}
		}
		if kind == host.ActionMCP {
			tools = append(tools, h.MCPPrefix+".*")
		}
		entries[at].Matcher = strings.Join(tools, "|")
	}
	return entries
}
