package follow

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/text/pattern"
)

// streams are a process's stdin and stdout.
type streams struct {
	stdin  *value
	piped  bool // stdin is not the one that the hook was given
	stdout sink
}

// sink is where output goes: to Cursor, to stderr, nowhere, into a capture, or with none of these into a file.
type sink struct {
	reply, stderr, discard bool
	capture                *cell
}

var toStderr = sink{stderr: true}

// captured returns what something prints.
func (e *evaluator) captured(run func()) *value {
	outer, output := e.stdout, &cell{value: emptyText}
	e.stdout = sink{capture: output}
	run()
	e.stdout = outer
	return output.value
}

func (e *evaluator) print(v *value, at script.Place) { e.write(e.stdout, v, at) }

func (e *evaluator) write(to sink, v *value, at script.Place) {
	switch {
	case e.ended:
	case to.capture != nil:
		e.set(to.capture, concat(to.capture.value, v))
	case to.discard:
	case to.reply || to.stderr:
		e.effects++
		outputs := e.describe(v)
		for _, output := range outputs {
			output.Place, output.Via, output.Stderr, output.OnError = at, e.via, to.stderr, e.now.onError
			e.noteOutput(output, len(outputs) == 1)
		}
	default:
		e.summary.Acts = true
		e.unfollowed(v)
	}
}

type outputKey struct {
	at, via script.Place
	content string
}

// maxOutputs bounds the outputs of a summary.
const maxOutputs = 1000

func (e *evaluator) noteOutput(output *script.Output, certainly bool) {
	if output.Form == script.UnknownForm && output.Text == "" {
		return
	}
	if output.Form == script.Prose && e.mayBeInReply() {
		output.Form = script.Fragment
	}
	key := outputKey{output.Place, output.Via, output.Text}
	for _, f := range output.Fields {
		key.content += fmt.Sprint(f.Name, f.Offset, f.Values)
	}
	index, found := e.outputs[key]
	if !found {
		if len(e.summary.Outputs) == maxOutputs {
			e.spend(maxSteps)
			return
		}
		index = len(e.summary.Outputs)
		e.outputs[key] = index
		e.summary.Outputs = append(e.summary.Outputs, output)
	}
	e.now = e.now.with(index, certainly)
}

// mayBeInReply reports whether the start of a reply may have been printed, and so text may be a part of it.
func (e *evaluator) mayBeInReply() bool {
	return slices.ContainsFunc(e.outputsIn(e.now.may), func(output *script.Output) bool {
		return output.Form == script.Fragment && !output.Stderr
	})
}

// describe returns the outputs that printing a value may be.
func (e *evaluator) describe(v *value) []*script.Output {
	var outputs []*script.Output
	for _, s := range e.spellings(v.trimmed()) {
		var solid []*value
		for _, p := range s.pieces {
			if literal, known := p.value.constant(); !known || strings.TrimSpace(literal) != "" {
				solid = append(solid, p.value)
			}
		}
		switch {
		case len(solid) > 0 && solid[0].kind == document:
			outputs = append(outputs, &script.Output{Form: script.Document, Text: solid[0].text})
		case len(solid) == 1 && solid[0].kind == encoded:
			outputs = append(outputs, lists.Map(solid[0].parts[0].options(), e.describeReply)...)
		default:
			outputs = append(outputs, e.describeText(s))
		}
	}
	return outputs
}

var (
	colour     = pattern.Lazy(`(\x1b|\\033|\\e|\\x1[bB])\[[0-9;]*m`)
	partOfJSON = pattern.Lazy(`^(\{|\[\s*($|[\]{"])|[\]},"]|(null|true|false|-?[0-9.]+)$)`)
)

func (e *evaluator) describeText(s spelling) *script.Output {
	if reply := s.object(); reply != nil {
		output := e.describeReply(reply)
		output.Pasted = s.pasted(e.via)
		return output
	}
	plain := s.text
	if strings.ContainsAny(plain, "\x1b\\") { // the search for colours is slow
		plain = colour().ReplaceAllString(plain, "")
	}
	shown := strings.TrimSpace(strings.ReplaceAll(plain, hole, "…"))
	switch known := strings.Trim(shown, "… \t\r\n"); {
	case known == "":
		return &script.Output{Text: shown}
	case partOfJSON().MatchString(known):
		return &script.Output{Form: script.Fragment, Text: shown}
	}
	return &script.Output{Form: script.Prose, Text: shown}
}

func (e *evaluator) describeReply(v *value) *script.Output {
	if v.kind != object {
		return &script.Output{Text: "…"}
	}
	output := &script.Output{Form: script.Reply}
	e.addFields(output, "", v)
	return output
}

// addFields adds the members of a reply, and those of the objects directly in it.
func (e *evaluator) addFields(output *script.Output, prefix string, reply *value) {
	e.spend(len(reply.members.names))
	output.Open = output.Open || reply.open
	for _, name := range reply.members.names {
		c := reply.members.cells[name]
		if c.value.kind == null {
			continue
		}
		f := script.Field{Place: c.at, Name: prefix + name}
		if f.File == nil {
			f.Place = e.via
		}
		f.Place = f.Find(name)
		for _, option := range c.value.options() {
			literal, known := option.constant()
			switch {
			case option.kind == null:
			case known:
				at := option.start(f.Place)
				if len(literal) < maxOptions {
					at = at.Find(literal)
				}
				f.Values = append(f.Values, script.Literal{Place: at, Text: literal})
			case option.kind == object && prefix == "":
				e.addFields(output, name+".", option)
				f.Varies = true
			default:
				f.Varies = true
			}
		}
		output.Fields = append(output.Fields, f)
	}
}
