package follow

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/hook/script/guess"
	"github.com/hookproof/hookproof/internal/hook/script/ir"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/text/pattern"
)

// The fields whose values scripts compare with names.
const (
	eventField = "hook_event_name"
	toolField  = "tool_name"
)

// payloadText returns what Cursor writes to a hook's stdin.
func payloadText() *value {
	payload := encode(&value{kind: field, read: &script.Read{}})
	payload.asSent = true
	return payload
}

// takenStdin names the stdin of an interpreter that has read its program from there.
const takenStdin = "taken stdin"

func (e *evaluator) readStdin() *value {
	if e.stdin.kind == library && e.stdin.text == takenStdin {
		e.fault(script.StdinTaken, e.stdin.at, e.stdin.variable)
		e.summary.ReadsStdin = true
		return anything
	}
	e.summary.ReadsStdin = e.summary.ReadsStdin || e.stdin.holdsPayload()
	if !e.piped && e.drained.value.truth() == yes {
		// The script is followed as its author meant it, so that its other faults show too.
		again := e.stdin.clone()
		again.drained = true
		return again
	}
	return e.stdin
}

// drainStdin is readStdin for what leaves nothing to a later reader.
func (e *evaluator) drainStdin() *value {
	content := e.readStdin()
	if !e.piped {
		e.set(e.drained, yesValue)
	}
	return content
}

// unfollowed notes that some values are used in a way that is not known, and returns the result of that.
func (e *evaluator) unfollowed(values ...*value) *value {
	for _, v := range values {
		for _, option := range v.options() {
			if option.kind == library && option.text == "stdin" {
				option = e.readStdin()
			}
			if option.kind == object || option.kind == list {
				option.open = true
			}
			if option.holdsPayload() || option.kind == field && option.read.Name() == "tool_input" {
				e.summary.Escapes = true
			}
		}
	}
	return anything
}

// passOn notes that code which was not read gets some values.
func (e *evaluator) passOn(values ...*value) {
	e.unfollowed(values...)
	e.summary.PassedOn = e.summary.PassedOn || slices.ContainsFunc(values, (*value).holdsPayload)
}

type readKey struct {
	at   script.Place
	path string
}

func (e *evaluator) readField(owner, key *value, at script.Place) *value {
	name, known := key.constant()
	path := owner.read.Path
	switch {
	case len(path) > 4, owner.read.AnyDepth, name == "length":
		return anything
	case e.unit.language == command.PowerShell && strings.EqualFold(name, "psobject"):
		return e.unfollowed(owner)
	case !known || key.kind == number:
		if len(path) == 0 || owner.read.Name() == "tool_input" {
			return e.unfollowed(owner)
		}
		name = script.AnyElement
	case e.unit.language == command.PowerShell && e.env.Agent().IsPayloadField(strings.ToLower(name)):
		name = strings.ToLower(name)
	}
	return e.noteRead(append(slices.Clone(path), name), key.start(at), false)
}

// noteRead records a look-up, and returns what it finds.
func (e *evaluator) noteRead(path []string, at script.Place, anyDepth bool) *value {
	key := readKey{at, strings.Join(path, ".")}
	read := e.reads[key]
	e.effects++
	if read == nil {
		read = &script.Read{Place: at.Find(path[len(path)-1]), Path: path, AnyDepth: anyDepth}
		e.reads[key] = read
		e.summary.Reads = append(e.summary.Reads, read)
	}
	if e.asSent && e.lacks(read) {
		return absent
	}
	if key.path == eventField {
		return &value{kind: text, text: e.event, at: at, read: read}
	}
	return &value{kind: field, read: read, present: slices.Contains(e.env.Agent().Hallmarks, key.path)}
}

// lacks reports whether a read looks at the top of the payload for a field that the event does not have.
func (e *evaluator) lacks(read *script.Read) bool {
	event, _ := e.env.Agent().Event(e.event)
	return len(read.Path) == 1 && !read.AnyDepth && !event.HasField(read.Path[0])
}

// noteAlternatives records that the fields which a value may be stand in for each other.
func noteAlternatives(v *value) {
	if v == nil || v.kind != union {
		return
	}
	var reads []*script.Read
	for _, option := range v.parts {
		if option.kind == encoded && option.parts[0].kind == field {
			option = option.parts[0]
		}
		if option.read != nil {
			reads = append(reads, option.read)
		}
	}
	for _, read := range reads {
		for _, other := range reads {
			if other != read && len(read.Beside) < maxOptions && !slices.Contains(read.Beside, other) {
				read.Beside = append(read.Beside, other)
			}
		}
	}
}

func (e *evaluator) noteDecoded(v *value) {
	for _, option := range v.options() {
		if option.kind == field && !slices.Contains(e.summary.Decoded, option.read.Name()) {
			e.summary.Decoded = append(e.summary.Decoded, option.read.Name())
		}
	}
}

// decode parses JSON text. Strict names the parser if it refuses a byte-order mark.
func (e *evaluator) decode(v *value, strict string, at script.Place) *value {
	e.noteDecoded(v)
	v = v.trimmed()
	if v.drained {
		e.fault(script.StdinDrained, at, "")
	}
	return v.each(func(option *value) *value {
		switch option.kind {
		case encoded:
			if option.asSent && strict != "" {
				e.fault(script.StrictParse, at, strict)
			}
			return option.parts[0]
		case field, null:
			return option
		case text, template:
			var objects []*value
			for _, spelling := range e.spellings(option) {
				if spelling.text == "" {
					continue
				}
				decoded := spelling.object()
				if decoded == nil {
					return e.unfollowed(option)
				}
				objects = append(objects, decoded)
			}
			return join(objects...)
		default:
			return anything
		}
	})
}

// edited returns a value after a change that keeps its meaning, such as trimming it or removing quotes.
// That holds for the payload and its fields; any other text is then unknown.
func edited(v *value) *value {
	return v.trimmed().each(func(option *value) *value {
		switch {
		case option.kind == encoded:
			result := encode(option.parts[0])
			result.drained = option.drained
			return result
		case option.kind == null:
			return option
		case option.read != nil, option.kind == document:
			option = option.clone()
			option.altered = true
			return option
		}
		return anything
	})
}

// keyInPattern matches a name in quotes, or at the start of a pattern, that a colon follows or that stands alone.
var keyInPattern = pattern.Lazy(`\\?"\(?(?:\?:)?([A-Za-z_][\w|\\?\[\]]*?)\)?\\?"(?:$|[^"A-Za-z]*:|\[\[:space:|\\s)`)

// search notes the fields that a pattern looks for in the payload's text, and returns what it finds.
// It returns nil if the subject is something else.
func (e *evaluator) search(subject, expression *value) *value {
	if !subject.trimmed().mayBe(func(option *value) bool { return option.kind == encoded && option.isPayload() }) {
		return nil
	}
	var found []*value
	for _, spelling := range e.spellings(expression) {
		for _, match := range keyInPattern().FindAllStringSubmatchIndex(spelling.text, -1) {
			for name := range strings.SplitSeq(strings.ReplaceAll(spelling.text[match[2]:match[3]], `\`, ""), "|") {
				if name = e.fieldMatching(name); name != "" && strings.ToLower(name[:1]) == name[:1] {
					found = append(found, e.noteRead([]string{name}, spelling.locate(match[2], e.via), true))
				}
			}
		}
	}
	if len(found) == 0 {
		return e.unfollowed(subject)
	}
	result := join(found...)
	noteAlternatives(result)
	return result
}

// fieldMatching returns the payload's field that a pattern such as file_?[Pp]ath stands for, or "".
// A plain name stands for itself.
func (e *evaluator) fieldMatching(name string) string {
	if !strings.ContainsAny(name, "?[]") {
		return name
	}
	e.spend(20)
	event, _ := e.env.Agent().Event(e.event)
	for _, field := range append(event.Fields(), "file_path", "command") { // these two also stand in tool_input
		if matches, _ := regexp.MatchString("^"+name+"$", field); matches {
			return field
		}
	}
	return ""
}

// claudeVariable is set by Claude Code and by Cursor alike.
const claudeVariable = "CLAUDE_PROJECT_DIR"

// noteHostTest records a condition that tests only whether claudeVariable is set, if the way that is then
// taken has no use for its value, and is plainly not the one for Cursor.
func (e *evaluator) noteHostTest(test *ir.Node, outcome *value, then, otherwise *ir.Node) {
	if outcome.variable != claudeVariable || e.env.Agent() != cursor.Host {
		return
	}
	if outcome.truth() == no {
		then, otherwise = otherwise, then
	}
	taken := wordsOf(then, ir.Name, ir.Text)
	uses := strings.Contains(taken, claudeVariable) || slices.ContainsFunc(strings.Fields(taken), func(name string) bool {
		c := e.scope.find(name)
		return c != nil && c.value.variable == claudeVariable
	})
	if then != nil && !uses && !guess.ForCursor.Holds(taken) &&
		(guess.ForClaude.Holds(taken) || guess.ForCursor.Holds(wordsOf(otherwise, ir.Text))) {
		for test.Is(ir.Block) && len(test.Kids) > 0 {
			test = test.Kids[0]
		}
		e.fault(script.HostTest, e.place(test).Find(claudeVariable), claudeVariable)
	}
}

func withoutFields(v *value) *value {
	if v.kind == field {
		return anything
	}
	return v
}
