package replay

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
)

// Action is one thing that the agent does. It is only data, and is never carried out. Any node may be nil.
type Action struct {
	Kind   string
	Target string // the command line, path, prompt, tool or event
	// Match is the host.Occasion.Match that the action was made from, if any. Reports call it by that.
	Match string

	Content       *jsondoc.Node // the text that a Write writes, or a Read finds
	Leaves        *jsondoc.Node // the text that the hooks are expected to make of that
	Input, Server *jsondoc.Node // the tool's input, for MCP and Tool; the server's name, for MCP

	Payload *jsondoc.Node // fields that replace the sample's, in each event that has them
	Whole   bool          // for an Event: Payload is all that is sent
	Insist  bool          // hooks are called whatever their matchers say
}

// Before returns the events that can stop the action, in order.
func (a Action) Before() []string {
	if a.Kind == Event {
		return []string{a.Target}
	}
	return slices.Clone(chains[a.Kind].before)
}

// Events returns all the events of the action, in order.
func (a Action) Events() []string { return append(a.Before(), chains[a.Kind].after...) }

// ActionFor returns the action in which an event is about a text, as for host.Occasion.Match.
// Without an event, the text is a tool or a command line.
func (s Stage) ActionFor(name, match string) Action {
	event, _ := s.Survey.Event(cmp.Or(name, preToolUse))
	sample, ofAnyTool := s.sample(event.Name, match), event.Subject == host.SubjectTool
	action := Action{Kind: Event, Target: name, Match: match}
	if ofAnyTool {
		action.Kind, action.Target = Tool, sample.Get("tool_name").Str()
		sample = sample.Get("tool_input")
		action.Input = sample
		if strings.HasPrefix(action.Target, cursor.Host.MCPPrefix) {
			action.Kind = MCP
		}
	}
	tool := action.Target
	for kind, chain := range chains {
		if ofAnyTool && chain.tool == tool || !ofAnyTool && slices.Contains(Action{Kind: kind}.Events(), name) {
			action.Kind, action.Target = kind, sample.Get(chain.target).Str()
		}
	}
	if action.Kind == Write || action.Target == s.File {
		action.Content = jsondoc.NewString(host.SampleFileContent)
	}
	return action
}

// sample returns the payload of an event that is about a text, or nil if the event has none.
func (s Stage) sample(event, match string) *jsondoc.Node {
	s.Match = match
	doc, err := jsondoc.Parse(event, cursor.Host.Payload(event, s.Occasion))
	if err != nil {
		return nil
	}
	return doc.Root
}

func (p *Play) sample(event string) *jsondoc.Node {
	if p.Kind == Event {
		return p.stage.sample(event, cmp.Or(p.Match, p.tool()))
	}
	return p.stage.sample(event, p.tool())
}

// file returns the absolute path that a read, a write or a delete is about.
func (p *Play) file() string { return p.stage.Absolute(p.input.Get("file_path").Str()) }

// payloadFor returns what the hooks of an event receive: the sample, with the action and its Payload in it.
// It is nil for an event that has no sample.
func (p *Play) payloadFor(event host.Event) *jsondoc.Node {
	sample := p.sample(event.Name)
	var members []*jsondoc.Node
	switch {
	case p.Whole:
		sample = nil
	case sample == nil:
		return nil
	case p.Kind != Event:
		members = p.actionFields(event.Name)
	}
	for _, member := range p.Payload.Members() {
		// A field is for those of the events that have it. One that none is known to have goes to all.
		key := member.Key.Text
		if slices.Contains(event.Fields(), key) || !slices.Contains(FieldsOf(p.Events()), key) {
			members = append(members, p.stage.withAbsolutePaths(member))
		}
	}
	return withMembers(sample, members...)
}

// FieldsOf returns the payload fields of the named events, each once.
func FieldsOf(events []string) []string {
	var fields []string
	for _, name := range events {
		if event, known := cursor.Host.Event(name); known {
			fields = append(fields, event.Fields()...)
		}
	}
	slices.Sort(fields)
	return slices.Compact(fields)
}

// withAbsolutePaths completes each file_path in a member of a user's payload, which cannot know the project's place.
func (s Stage) withAbsolutePaths(member *jsondoc.Node) *jsondoc.Node {
	if member.Key.Text == "file_path" && member.Str() != "" {
		return textMember("file_path", s.Absolute(member.Text))
	}
	if path := member.Get("file_path"); path != nil {
		return jsondoc.Member(member.Key.Text, withMembers(member, s.withAbsolutePaths(path)))
	}
	return member
}

func textMember(key, text string) *jsondoc.Node { return jsondoc.Member(key, jsondoc.NewString(text)) }

// withMembers returns a copy of an object, which may be nil, in which each member replaces or follows those it has.
func withMembers(object *jsondoc.Node, members ...*jsondoc.Node) *jsondoc.Node {
	var merged []*jsondoc.Node
	for _, member := range slices.Concat(object.Members(), members) {
		copied := jsondoc.Member(member.Key.Text, member)
		at := slices.IndexFunc(merged, func(earlier *jsondoc.Node) bool { return earlier.Key.Text == member.Key.Text })
		if at < 0 {
			merged = append(merged, copied)
		} else {
			merged[at] = copied
		}
	}
	return jsondoc.NewObject(merged...)
}
