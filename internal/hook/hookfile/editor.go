package hookfile

import (
	"maps"
	"slices"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/host/cursor"
)

const newFile = "{\n  \"version\": 1,\n  \"hooks\": {}\n}\n"

// Editor changes one hooks file in memory. Each change parses the file anew, so
// many entries go through one AddAll or Swap, not through a loop.
type Editor struct {
	// Trace says what was added to make room for entries. Store it, and give it
	// to the editor that removes them.
	Trace Trace
	// Unversioned says that the host knows no "version", so that the file must not gain one.
	Unversioned bool

	path     string
	original []byte
	doc      *jsondoc.Doc // nil while the file is absent or empty
	removed  bool
}

// Edit opens the content of a hooks file; nil means that the file is absent. It
// refuses, with a *jsondoc.Error, content that it cannot read for certain.
func Edit(path string, content []byte, trace Trace) (*Editor, error) {
	e := &Editor{Trace: Trace{}.With(trace), path: path, original: content}
	if jsondoc.Blank(content) {
		return e, nil
	}
	doc, err := jsondoc.Parse(path, content)
	if err != nil {
		return nil, err
	}
	if err := doc.Unambiguous(); err != nil {
		return nil, err
	}
	if !doc.Root.Is(jsondoc.Object) {
		return nil, doc.Reject(doc.Root, "holds "+doc.Root.Kind.String()+", not an object",
			`write {"version": 1, "hooks": {…}}`)
	}
	if hooks := doc.Root.Get("hooks"); hooks != nil && !hooks.Is(jsondoc.Object) {
		return nil, doc.Reject(hooks, `has "hooks" as `+hooks.Kind.String()+", not an object",
			`write "hooks": {"<event>": [{"command": …}]}`)
	}
	e.doc = doc
	return e, nil
}

// Root returns the document as it stands, or nil if there is none. Nodes that
// it gave out are outdated by the next change.
func (e *Editor) Root() *jsondoc.Node {
	if e.doc == nil {
		return nil
	}
	return e.doc.Root
}

// List returns the entries of an event.
func (e *Editor) List(event string) []*jsondoc.Node { return e.list(event).Elements() }

func (e *Editor) list(event string) *jsondoc.Node { return e.Root().Get("hooks").Get(event) }

// RequireVersion refuses a version that Cursor rejects, and adds a missing one. It
// returns the hooks that were there without a version.
func (e *Editor) RequireVersion() (unversioned []Hook, err error) {
	if e.doc == nil {
		return nil, e.create()
	}
	version := e.doc.Root.Get("version")
	if number, _ := version.Float(); cursor.ValidVersion(number) || e.Unversioned {
		return nil, nil
	}
	if version != nil {
		return nil, e.doc.Reject(version, "has version "+version.String()+", which is not a positive integer",
			`write "version": 1`)
	}
	unversioned = Hooks(e.doc.Root, CursorOnly)
	e.Trace.VersionAddedTo = fingerprint(e.doc.Data)
	e.noteInterior("", e.doc.Root)
	return unversioned, e.apply(e.doc.Prepend(e.doc.Root, jsondoc.Member("version", jsondoc.NewNumber(1))))
}

func (e *Editor) create() (err error) {
	e.Trace = Trace{Created: e.original == nil}
	if e.original != nil {
		e.Trace.Blank = new(string(e.original))
	}
	text := newFile
	if e.Unversioned {
		text = "{\n  \"hooks\": {}\n}\n"
	}
	e.doc, err = jsondoc.Parse(e.path, []byte(text))
	return err
}

// Add puts an entry at the end of its event's list, and returns its index.
func (e *Editor) Add(entry Entry) (int, error) {
	if _, err := e.RequireVersion(); err != nil {
		return 0, err
	}
	hooks, list := e.doc.Root.Get("hooks"), e.list(entry.Event)
	event := jsondoc.Member(entry.Event, jsondoc.NewArray(entry.Value))
	switch {
	case hooks == nil:
		e.Trace.noteKeys("hooks", eventKey(entry.Event))
		e.noteInterior("", e.doc.Root)
		return 0, e.apply(e.doc.Append(e.doc.Root, jsondoc.Member("hooks", jsondoc.NewObject(event))))
	case list == nil:
		e.Trace.noteKeys(eventKey(entry.Event))
		e.noteInterior("hooks", hooks)
		return 0, e.apply(e.doc.Append(hooks, event))
	case !list.Is(jsondoc.Array):
		return 0, e.doc.Reject(list, "has "+jsondoc.Quote(entry.Event)+" as "+list.Kind.String()+", not a list",
			"put its entries in [ ]")
	}
	e.noteInterior(eventKey(entry.Event), list)
	return len(list.Items), e.apply(e.doc.Append(list, entry.Value))
}

// AddAll is Add for any number of entries.
func (e *Editor) AddAll(entries []Entry) error {
	later := map[string][]*jsondoc.Node{}
	for _, entry := range entries {
		if len(e.List(entry.Event)) > 0 {
			later[entry.Event] = append(later[entry.Event], entry.Value)
			continue
		}
		// The first entry of an event makes the list, and shows the others how to be spaced.
		if _, err := e.Add(entry); err != nil {
			return err
		}
	}
	if len(later) == 0 {
		return nil
	}
	if _, err := e.RequireVersion(); err != nil {
		return err
	}
	var edits []jsondoc.Edit
	for event, values := range later {
		edits = append(edits, e.doc.Extend(e.list(event), values)...)
	}
	return e.apply(edits)
}

// Replace puts an entry in the place of the one at index in its event's list.
func (e *Editor) Replace(index int, entry Entry) error {
	return e.Swap([]Entry{{entry.Event, e.List(entry.Event)[index]}}, []Entry{entry})
}

// Remove takes out the entry at index in an event's list.
func (e *Editor) Remove(event string, index int) error {
	return e.Swap([]Entry{{event, e.List(event)[index]}}, nil)
}

// Swap takes out old entries, whose values are nodes of Root, and puts in fresh
// ones. These take the places of the old ones of their event, in order, and go
// to the end of its list when there is no place left. An old entry with a
// comment inside offers no place: the comment stays there.
func (e *Editor) Swap(old, fresh []Entry) error {
	places, leaving := map[string][]*jsondoc.Node{}, map[string][]*jsondoc.Node{}
	for _, entry := range old {
		if len(e.doc.CommentsIn(entry.Value.Span)) == 0 {
			places[entry.Event] = append(places[entry.Event], entry.Value)
		} else {
			leaving[entry.Event] = append(leaving[entry.Event], entry.Value)
		}
	}
	var edits []jsondoc.Edit
	var additions []Entry
	for _, entry := range fresh {
		if free := places[entry.Event]; len(free) > 0 {
			edits = append(edits, e.doc.Replace(free[0], entry.Value))
			places[entry.Event] = free[1:]
		} else {
			additions = append(additions, entry)
		}
	}
	for event, free := range places {
		if len(free) > 0 {
			leaving[event] = append(leaving[event], free...)
		}
	}
	for _, values := range leaving {
		edits = append(edits, e.doc.Remove(values...)...)
	}
	if err := e.apply(edits); err != nil {
		return err
	}
	if err := e.Leave(slices.Collect(maps.Keys(leaving))...); err != nil {
		return err
	}
	return e.AddAll(additions)
}

// Leave says that events have fewer entries of ours, as Remove does. Call it
// when somebody else has already taken ours out.
func (e *Editor) Leave(events ...string) error {
	if len(events) == 0 {
		return nil
	}
	e.removed = true
	lists := map[string]*jsondoc.Node{}
	for _, event := range events {
		lists[eventKey(event)] = e.list(event)
	}
	removed, err := e.release(lists)
	if removed && err == nil {
		_, err = e.release(map[string]*jsondoc.Node{"hooks": e.Root().Get("hooks")})
	}
	return err
}

// Content returns the file as it should now be, or nil if it should not exist.
// After a removal, whatever was added only to hold our entries goes too.
func (e *Editor) Content() ([]byte, error) {
	if e.doc == nil {
		return e.original, nil
	}
	if !e.removed {
		return e.doc.Data, nil
	}
	return e.withdraw()
}

func (e *Editor) apply(edits []jsondoc.Edit) error {
	if len(edits) == 0 {
		return nil
	}
	doc, err := e.doc.Edited(edits...)
	if err == nil {
		e.doc = doc
	}
	return err
}
