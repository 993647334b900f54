package follow

import (
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/hook/script"
)

// hole stands in a spelling for what is not known. It is a valid name in every language, and valid in a path.
const hole = "__unknown__"

// constant returns the text of a value that is known in full.
func (v *value) constant() (string, bool) {
	switch {
	case v.kind == status:
		return v.text, v.text != ""
	case v.isScalar(), v.kind == regex:
		return v.text, true
	case v.kind != template:
		return "", false
	}
	var whole strings.Builder
	for _, part := range v.parts {
		s, known := part.constant()
		if !known || whole.Len() > MaxHookSize {
			return "", false
		}
		whole.WriteString(s)
	}
	return whole.String(), true
}

// start returns where a text was written, or else a fallback.
func (v *value) start(fallback script.Place) script.Place {
	if v.kind == template {
		v = v.parts[0]
	}
	if v.at.File == nil {
		return fallback
	}
	return v.at
}

// spelling is one text that a value may be, with the place of each piece.
type spelling struct {
	text   string
	pieces []piece
}

type piece struct {
	offset int
	value  *value
}

func (s spelling) complete() bool { return !strings.Contains(s.text, hole) }

// locate returns where a byte of the text was written, or a place a little before that.
func (s spelling) locate(offset int, fallback script.Place) script.Place {
	for _, p := range slices.Backward(s.pieces) {
		if at := p.value.at; p.offset <= offset && at.File != nil {
			return at.Plus(min(offset-p.offset, len(p.value.text)))
		}
	}
	return fallback
}

// maxSpellings bounds the texts that are made of one template.
const maxSpellings = 12

// spellings returns texts that together cover all that a value may be.
func (e *evaluator) spellings(v *value) []spelling {
	var result []spelling
	for _, option := range v.options() {
		fuel := 2 * maxParts
		for _, parts := range flatten(option, &fuel) {
			var s spelling
			var whole strings.Builder
			for _, part := range parts {
				s.pieces = append(s.pieces, piece{whole.Len(), part})
				if literal, known := part.constant(); known && whole.Len() < MaxHookSize {
					whole.WriteString(literal)
				} else {
					whole.WriteString(hole)
				}
			}
			s.text = whole.String()
			result = append(result, s)
			e.spend(len(parts)/4 + len(s.text)/512)
		}
	}
	return result
}

// flatten returns the sequences of plain parts that a value may be. A union that would make too many stays a part.
func flatten(v *value, fuel *int) [][]*value {
	*fuel--
	var result [][]*value
	switch {
	case *fuel < 0 || v.kind != union && v.kind != template:
		return [][]*value{{v}}
	case v.kind == union:
		for _, option := range v.parts {
			result = append(result, flatten(option, fuel)...)
		}
		if len(result) > maxSpellings {
			result = append(result[:maxSpellings-1], []*value{anything})
		}
		return result
	}
	result = [][]*value{nil}
	for _, part := range v.parts {
		endings := flatten(part, fuel)
		if len(result)*len(endings) > maxSpellings {
			endings = [][]*value{{anything}}
		}
		if len(endings) == 1 { // the usual case, in which nothing need be copied
			for i := range result {
				result[i] = append(result[i], endings[0]...)
			}
			continue
		}
		var longer [][]*value
		for _, start := range result {
			for _, ending := range endings {
				longer = append(longer, slices.Concat(start, ending))
			}
		}
		result = longer
	}
	return result
}

// object returns the JSON object that the text spells, or nil if it is none.
func (s spelling) object() *value {
	if !strings.HasPrefix(strings.TrimSpace(s.text), "{") {
		return nil
	}
	// A hole outside of quotes is a value, which becomes a string of the same length, so that offsets hold.
	data, quoted := []byte(s.text), false
	for i := 0; i < len(data); i++ {
		switch {
		case data[i] == '\\':
			i++
		case data[i] == '"':
			quoted = !quoted
		case quoted && data[i] < ' ':
			data[i] = ' '
		case !quoted && strings.HasPrefix(s.text[i:], hole):
			data[i], data[i+len(hole)-1] = '"', '"'
			i += len(hole) - 1
		}
	}
	doc, err := jsondoc.Parse("", data)
	if err != nil {
		return nil
	}
	return s.jsonValue(doc.Root)
}

// pasted returns what stands between the quotes of a JSON text and was not escaped for that.
func (s spelling) pasted(fallback script.Place) []script.Literal {
	var found []script.Literal
	pieces, current, quoted := s.pieces, nothing, false
	for i := 0; i < len(s.text); i++ {
		for ; len(pieces) > 0 && pieces[0].offset <= i; pieces = pieces[1:] {
			current = pieces[0].value
			switch v := current; {
			case !quoted || v.altered:
			case v.kind == document:
				found = append(found, script.Literal{Place: s.locate(i-1, fallback), Text: v.text})
			case v.kind == field && !v.read.AnyDepth: // what a pattern finds is still escaped
				found = append(found, script.Literal{Place: s.locate(i-1, fallback), Text: v.read.Name()})
			}
		}
		switch s.text[i] {
		case '\\':
			i++
		case '"':
			quoted = !quoted
		case '\n':
			// The line end that a command adds has no place. That, and one at the end, a substitution may remove.
			if quoted && current.at.File != nil && !strings.HasPrefix(s.text[i+1:], `"`) {
				found = append(found, script.Literal{Place: s.locate(i, fallback), Text: "\n"})
			}
		}
	}
	return found
}

func (s spelling) jsonValue(node *jsondoc.Node) *value {
	at := s.locate(node.Start, script.Place{})
	switch {
	case node.Is(jsondoc.Object):
		result := newObject()
		for _, member := range node.Members() {
			if strings.Contains(member.Key.Text, strings.Trim(hole, "_")) {
				result.open = true
				continue
			}
			c := result.members.add(member.Key.Text, s.jsonValue(member))
			c.at = s.locate(member.Key.Start+1, script.Place{})
		}
		return result
	case strings.Contains(s.text[node.Start:node.End], hole), node.Is(jsondoc.Array):
		return anything
	case node.Is(jsondoc.String):
		return textAt(node.Text, s.locate(node.Start+1, at))
	}
	switch literal := s.text[node.Start:node.End]; literal {
	case "null":
		return nothing
	case "true", "false":
		return &value{kind: boolean, text: literal, at: at}
	default:
		return &value{kind: number, text: literal, at: at}
	}
}
