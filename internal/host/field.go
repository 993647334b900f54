package host

import "slices"

// Type is the kind of JSON value that a field holds, as a reader would name it.
type Type string

// The types.
const (
	Text     Type = "text"
	JSONText Type = "JSON as text" // a string that must be parsed again
	Number   Type = "number"
	Boolean  Type = "boolean"
	Object   Type = "object"
	List     Type = "list"
	Any      Type = "any"
)

// Field is one member of a payload or a reply.
type Field struct {
	Name       string   `json:"name"`
	Type       Type     `json:"type"`
	Meaning    string   `json:"meaning"`
	Values     []string `json:"values,omitempty"`     // in a reply, all that it may hold; in a payload, the known ones
	Members    []Field  `json:"members,omitempty"`    // of the object, or of each in the list; see also Host.ToolInputs
	Common     bool     `json:"common,omitempty"`     // it is not particular to the event
	Optional   bool     `json:"optional,omitempty"`   // a payload may lack it
	Unenforced bool     `json:"unenforced,omitempty"` // the host accepts it in a reply and does not act on it
}

// Fields returns every field of the event's payload, the common ones first. Builds add fields, so a real
// payload may have more.
func (e Event) Fields() []string {
	if e.Sessionless {
		return slices.Concat(e.Host.CommonFields, e.Payload)
	}
	return slices.Concat(e.Host.CommonFields, e.Host.SessionFields, e.Payload)
}

// FieldsOf returns the payload fields of the named events, each once.
func (h *Host) FieldsOf(events []string) []string {
	var fields []string
	for _, name := range events {
		if event, known := h.Event(name); known {
			fields = append(fields, event.Fields()...)
		}
	}
	slices.Sort(fields)
	return slices.Compact(fields)
}

// PayloadFields describes the fields that Fields names, in that order. Host.Payload gives sample values.
func (e Event) PayloadFields() []Field {
	fields := describe(e.Fields(), slices.Concat(e.Overrides, e.Host.PayloadFields))
	for i := range fields {
		fields[i].Common = !slices.Contains(e.Payload, fields[i].Name)
	}
	return fields
}

// ReplyFields describes the fields that a reply to the event may have, those that the host acts on first.
func (e Event) ReplyFields() []Field {
	fields := describe(slices.Concat(e.Reply, e.Unenforced), e.Host.ReplyFields)
	for i := range fields {
		fields[i].Unenforced = slices.Contains(e.Unenforced, fields[i].Name)
		if fields[i].Name == "permission" {
			fields[i].Values = e.Permissions
			if e.Ask != AskUnknown { // it is within the schema, whatever it does
				fields[i].Values = []string{"allow", "deny", "ask"}
			}
		}
	}
	return fields
}

// describe picks fields from a table by name.
func describe(names []string, table []Field) []Field {
	fields := make([]Field, len(names))
	for i, name := range names {
		fields[i].Name = name
		if found := slices.IndexFunc(table, func(f Field) bool { return f.Name == name }); found >= 0 {
			fields[i] = table[found]
		}
	}
	return fields
}
