package replay

import (
	"cmp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/matcher"
)

// Action is one thing that the agent does. It is only data, and is never carried out. Any node may be nil.
type Action struct {
	Kind   string // such as host.ActionShell
	Target string // the command line, path, prompt, tool or event
	// Match is the host.Occasion.Match that the action was made from, if any. Reports call it by that.
	Match string

	Content       *jsondoc.Node // the text that a Write writes, or a Read finds
	Leaves        *jsondoc.Node // the text that the hooks are expected to make of that
	Input, Server *jsondoc.Node // the tool's input, for MCP and Tool; the server's name, for MCP

	Payload *jsondoc.Node // fields that replace the sample's, in each event that has them
	Whole   bool          // for an Event: Payload is all that is sent
	Insist  bool          // hooks are called whatever their matchers say

	Env     *jsondoc.Node // variables that the hooks get, as an object of texts
	Missing string        // a program that the hooks do not find on PATH
	Marked  bool          // the payload starts with byte-order marks, as on Windows
}

// Before returns the events that can stop the action, in order.
func (a Action) Before(h *host.Host) []string {
	if a.Kind == host.ActionEvent {
		return []string{a.Target}
	}
	return slices.Clone(h.Actions[a.Kind].Before)
}

// Events returns all the events of the action, in order. There are none if the host lacks the action.
func (a Action) Events(h *host.Host) []string { return append(a.Before(h), h.Actions[a.Kind].After...) }

// ActionFor returns the action in which an event is about a text, as for host.Occasion.Match.
// Without an event, the text is a tool or a command line.
func (s Stage) ActionFor(name, match string) Action {
	h := s.Survey.Host
	event, _ := s.Survey.Event(cmp.Or(name, h.Actions[host.ActionTool].Before[0]))
	sample, ofAnyTool := s.sample(event.Name, match), event.Subject == host.SubjectTool
	action := Action{Kind: host.ActionEvent, Target: name, Match: match}
	if ofAnyTool {
		action.Kind, action.Target = host.ActionTool, sample.Get("tool_name").Str()
		sample = sample.Get("tool_input")
		action.Input = sample
		if strings.HasPrefix(action.Target, h.MCPPrefix) {
			action.Kind = host.ActionMCP
		}
	}
	tool := action.Target
	for _, kind := range host.NamedActions {
		chain := h.Actions[kind]
		if ofAnyTool && chain.Tool == tool || !ofAnyTool && slices.Contains(Action{Kind: kind}.Events(h), name) {
			action.Kind, action.Target = kind, sample.Get(chain.Target).Str()
			break
		}
	}
	if action.Kind == host.ActionWrite || action.Target == s.File {
		action.Content = jsondoc.NewString(host.SampleFileContent)
	}
	return action
}

// sample returns the payload of an event that is about a text, or nil if the event has none.
func (s Stage) sample(event, match string) *jsondoc.Node {
	s.Match = match
	doc, err := jsondoc.Parse(event, s.Survey.Host.Payload(event, s.Occasion))
	if err != nil {
		return nil
	}
	return doc.Root
}

// file returns the absolute path that a read, a write or a delete is about.
func (p *Play) file() string {
	return p.stage.Absolute(cmp.Or(p.input.Get("file_path").Str(), p.Target))
}

// tool returns the action's tool_name.
func (p *Play) tool() string {
	if p.Kind == host.ActionEvent {
		return p.Payload.Get("tool_name").Str()
	}
	return p.stage.Survey.Host.ToolFor(p.Kind, p.Target, p.Server.Str())
}

func (p *Play) call() host.Call {
	return host.Call{
		Kind: p.Kind, Target: p.Target, File: p.file(), Content: p.Content.Str(),
		Tool: p.tool(), Input: p.input, Server: p.Server,
	}
}

// toolInput returns the tool_input with which the action starts, or nil if it calls no tool.
func (p *Play) toolInput() *jsondoc.Node {
	switch p.Kind {
	case host.ActionPrompt, host.ActionEvent:
		return nil
	case host.ActionMCP, host.ActionTool:
		return jsondoc.With(p.Input)
	}
	return p.stage.Survey.Host.InputOf(p.call())
}

// payloadFor returns what the hooks of an event receive: the sample, with the action and its Payload in it.
// It is nil for an event that has no sample.
func (p *Play) payloadFor(event host.Event) *jsondoc.Node {
	match := p.tool()
	if p.Kind == host.ActionEvent {
		match = cmp.Or(p.Match, match)
	}
	sample := p.stage.sample(event.Name, match)
	var members []*jsondoc.Node
	switch {
	case p.Whole:
		sample = nil
	case sample == nil:
		return nil
	case p.Kind != host.ActionEvent:
		members = event.Host.Tell(event, p.call())
	}
	for _, member := range p.Payload.Members() {
		// A field is for those of the events that have it. One that none is known to have goes to all.
		key := member.Key.Text
		if slices.Contains(event.Fields(), key) || !slices.Contains(event.Host.FieldsOf(p.Events(event.Host)), key) {
			members = append(members, p.stage.withAbsolutePaths(member))
		}
	}
	return jsondoc.With(sample, members...)
}

// withAbsolutePaths completes each file_path in a member of a user's payload, which cannot know the project's place.
func (s Stage) withAbsolutePaths(member *jsondoc.Node) *jsondoc.Node {
	if member.Key.Text == "file_path" && member.Str() != "" {
		return jsondoc.TextMember("file_path", s.Absolute(member.Text))
	}
	if member.Key.Text == "attachments" && member.Is(jsondoc.Array) {
		var attachments []*jsondoc.Node
		for _, attachment := range member.Elements() {
			attachments = append(attachments, s.withAbsolutePaths(jsondoc.Member("", attachment)))
		}
		return jsondoc.Member("attachments", jsondoc.NewArray(attachments...))
	}
	if path := member.Get("file_path"); path != nil {
		return jsondoc.Member(member.Key.Text, jsondoc.With(member, s.withAbsolutePaths(path)))
	}
	return member
}

// SampleFor returns a value for host.Occasion.Match that a matcher accepts,
// an ordinary one if possible. If it finds none, it returns the default and false.
func SampleFor(event host.Event, pattern string) (string, bool) {
	samples := event.SampleMatches()
	if len(samples) == 0 {
		answer, _ := matcher.Fires(event, pattern, "")
		return "", answer != matcher.No
	}
	if parsed, err := syntax.Parse(pattern, syntax.Perl); err == nil {
		samples = append(samples, shortestMatch(parsed), event.Host.MCPPrefix+shortestMatch(parsed))
	}
	for _, sample := range samples {
		text, _ := event.MatcherText(event.Host.Payload(event.Name, host.Occasion{Match: sample}))
		if answer, _ := matcher.Fires(event, pattern, text); answer == matcher.Yes && sample != "" {
			return sample, true
		}
	}
	return samples[0], false
}

// shortestMatch spells out the first alternative of an expression, without its optional parts.
func shortestMatch(re *syntax.Regexp) string {
	switch re.Op {
	case syntax.OpLiteral:
		return string(re.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "x"
	case syntax.OpCharClass:
		for _, r := range "x 1" {
			for i := 0; i < len(re.Rune); i += 2 {
				if re.Rune[i] <= r && r <= re.Rune[i+1] {
					return string(r)
				}
			}
		}
		return string(re.Rune[:min(1, len(re.Rune))])
	case syntax.OpCapture, syntax.OpPlus, syntax.OpAlternate:
		return shortestMatch(re.Sub[0])
	case syntax.OpRepeat:
		return strings.Repeat(shortestMatch(re.Sub[0]), re.Min)
	case syntax.OpConcat:
		var text strings.Builder
		for _, part := range re.Sub {
			text.WriteString(shortestMatch(part))
		}
		return text.String()
	}
	return ""
}
