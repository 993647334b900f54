package hookfile

import (
	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// Entry is an object to put in, or look for in, the list of one event.
type Entry struct {
	Event string        `json:"event"`
	Value *jsondoc.Node `json:"entry"`
}

// Command returns an entry that holds nothing but a command.
func Command(event, command string) Entry {
	return Entry{event, jsondoc.NewObject(jsondoc.TextMember("command", command))}
}

// key returns a text that two entries share exactly if they say the same.
func (e Entry) key() string { return jsondoc.Quote(e.Event) + e.Value.Canonical() }

// Find returns the indexes, in its event's list, of the objects that equal the
// entry exactly: a look-alike or one with an extra field is not found.
func Find(document *jsondoc.Node, entry Entry) []int {
	var found []int
	for i, candidate := range document.Get("hooks").Get(entry.Event).Elements() {
		if candidate.Equal(entry.Value) {
			found = append(found, i)
		}
	}
	return found
}

// Missing returns those of the entries that equal none in among.
func Missing(entries, among []Entry) []Entry {
	if len(entries) == 0 {
		return nil
	}
	present := byKey(among)
	return lists.Filter(entries, func(e Entry) bool { return len(present[e.key()]) == 0 })
}

// Subtract is Missing where copies count: each of others cancels only the first entry that equals it.
func Subtract(entries, others []Entry) []Entry {
	var rest []Entry
	unused := byKey(others)
	for _, entry := range entries {
		if key := entry.key(); len(unused[key]) > 0 {
			unused[key] = unused[key][1:]
		} else {
			rest = append(rest, entry)
		}
	}
	return rest
}

// Entries lists the objects in the event lists of a document, in order.
func Entries(document *jsondoc.Node) []Entry {
	var entries []Entry
	for _, list := range document.Get("hooks").Members() {
		for _, value := range list.Elements() {
			if value.Is(jsondoc.Object) {
				entries = append(entries, Entry{list.Key.Text, value})
			}
		}
	}
	return entries
}

// byKey groups equal entries, in order.
func byKey(entries []Entry) map[string][]Entry {
	groups := make(map[string][]Entry, len(entries))
	for _, entry := range entries {
		key := entry.key()
		groups[key] = append(groups[key], entry)
	}
	return groups
}
