package host

import (
	"bytes"
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/text/pattern"
)

// What payloads describe when nothing else is asked for.
const (
	SampleFileName    = "sample.txt"
	SampleFileContent = "hello, world\n"
	SampleCommand     = "echo hello"
	SampleMCPTool     = "search"
)

// Occasion is what a payload tells a hook about. Only Workspace is required.
type Occasion struct {
	Workspace  string // the project root
	Version    string // the host's; empty for its SampleVersion
	File       string // the file that is read or edited, unless Match names another
	Transcript string
	LoopCount  int // how many follow-ups hooks have already caused, for the events that loop
	// Match is the text that the event is about: a command line, a prompt, a file, a tool or a
	// subagent type. For the tool events, text that is no tool's name is a shell command line.
	Match string
}

// Payload returns, on one line, the JSON that the host would send for an event.
// Of the optional fields it has only the usual ones. It returns nil for an unknown event.
func (h *Host) Payload(event string, o Occasion) []byte {
	known, ok := h.Event(event)
	if !ok {
		return nil
	}
	o.Version = cmp.Or(o.Version, h.SampleVersion)
	o.File = cmp.Or(o.File, filepath.Join(o.Workspace, SampleFileName))
	values := h.Sample(known, o)
	var fields [][]byte
	for _, name := range known.Fields() {
		if value, ok := values[name]; ok {
			fields = append(fields, []byte(JSON(name)+":"+JSON(value)))
		}
	}
	return slices.Concat([]byte("{"), bytes.Join(fields, []byte(",")), []byte("}"))
}

// toolLike matches one capitalised word. The list of tools is not closed, but their names are so, as commands are not.
var toolLike = pattern.Lazy(`^[A-Z][\pL\p{Nd}]*$`)

// SampleCall returns the tool that an Occasion.Match stands for, with an input that is about file.
func (h *Host) SampleCall(match, file string) (tool string, input any) {
	tool = cmp.Or(match, h.Tools[0])
	for name, synonyms := range h.Matchers.Synonyms {
		if slices.Contains(synonyms, tool) {
			tool = name
		}
	}
	if tool == h.Tools[0] {
		return tool, h.InputOf(Call{Kind: ActionShell, Target: SampleCommand})
	}
	for _, kind := range NamedActions {
		if h.Actions[kind].Tool == tool {
			return tool, h.InputOf(Call{Kind: kind, Target: file, File: file, Content: SampleFileContent})
		}
	}
	if !toolLike().MatchString(tool) && !strings.HasPrefix(tool, h.MCPPrefix) && !slices.Contains(h.Tools, tool) {
		return h.Tools[0], h.InputOf(Call{Kind: ActionShell, Target: match})
	}
	members, samples := map[string]any{}, map[string]string{"file_path": file, "command": SampleCommand}
	for _, field := range h.ToolInputs[tool] {
		if !field.Optional {
			members[field.Name] = cmp.Or(samples[field.Name], "hello")
		}
	}
	return tool, members
}

// MatchedField returns the member of a payload that the event's matchers are tested against, or "" if none is.
func (e Event) MatchedField() string {
	switch e.Subject {
	case SubjectTool:
		return "tool_name"
	case SubjectCommand:
		return "command"
	}
	return e.Matched.Name
}

// MatcherText returns the text of a payload that the event's matchers are tested
// against. It is false where that is not established, or the payload lacks it.
func (e Event) MatcherText(payload []byte) (string, bool) {
	if e.Subject == SubjectFixed {
		return e.Word, true
	}
	var fields map[string]any
	field := e.MatchedField()
	if field == "" || json.Unmarshal(payload, &fields) != nil {
		return "", false
	}
	text, ok := fields[field].(string)
	return text, ok
}

// SampleMatches returns ordinary values for Occasion.Match, the default first.
// It is empty for an event whose matcher always meets the same text.
func (e Event) SampleMatches() []string {
	switch e.Subject {
	case SubjectTool:
		return append(slices.Clone(e.Host.Tools), e.Host.MCPPrefix+SampleMCPTool)
	case SubjectCommand:
		return []string{SampleCommand, "git status", "npm test"}
	}
	return e.Matched.Values
}
