package jsondoc

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

const whitespace = " \t\r\n"

// layout is how one array or object is spaced.
type layout struct {
	multiline bool
	pad       string // on one line: inside the brackets
	gap       string // on one line: after a comma
}

// printer writes nodes in the style of a document.
type printer struct {
	out                *strings.Builder
	doc                *Doc
	eol, indent, colon string
}

// Format returns a node as a new file: indented by two spaces, with a final newline.
func Format(n *Node) []byte {
	var out strings.Builder
	(&printer{out: &out, eol: "\n", indent: "  ", colon: ": "}).print(n, nil, layout{multiline: true}, "")
	return []byte(out.String() + "\n")
}

// Quote returns text as a JSON string, escaping no more than it must.
func Quote(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		return `"` + text + `"`
	}
	quoted, _ := Marshal(text, "") // a string always encodes
	return string(quoted)
}

// Marshal encodes a value as JavaScript does, leaving <, > and & alone. With no indent it is one line.
func Marshal(value any, indent string) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}

// print writes n spaced like model, a neighbour in the document, or else like
// the container around it. margin is the indentation of the current line.
func (p *printer) print(n, model *Node, outer layout, margin string) {
	switch {
	case n == nil:
		p.out.WriteString("null")
		return
	case n.Kind == String:
		p.out.WriteString(Quote(n.Text))
		return
	case n.Kind != Object && n.Kind != Array:
		p.out.WriteString(n.Text)
		return
	}
	brackets, style := "[]", outer
	if n.Kind == Object {
		brackets = "{}"
	}
	if model.Is(n.Kind) && len(model.Items) > 0 {
		style = p.doc.layoutOf(model)
		style.multiline = style.multiline && outer.multiline
	} else {
		model = nil
	}
	p.out.WriteByte(brackets[0])
	for i, item := range n.Items {
		if i > 0 {
			p.out.WriteByte(',')
		}
		switch {
		case style.multiline:
			p.out.WriteString(p.eol + margin + p.indent)
		case i == 0:
			p.out.WriteString(style.pad)
		default:
			p.out.WriteString(style.gap)
		}
		p.item(n.Kind, item, neighbour(model, item), style, margin+p.indent)
	}
	if len(n.Items) > 0 && style.multiline {
		p.out.WriteString(p.eol + margin)
	} else if len(n.Items) > 0 {
		p.out.WriteString(style.pad)
	}
	p.out.WriteByte(brackets[1])
}

func (p *printer) item(container Kind, item, model *Node, outer layout, margin string) {
	if container == Object {
		p.out.WriteString(Quote(item.Key.Text) + p.colon)
	}
	p.print(item, model, outer, margin)
}

// neighbour returns the last item of container that can show how to space one like item.
func neighbour(container, item *Node) *Node {
	if container == nil {
		return nil
	}
	for _, candidate := range slices.Backward(container.Items) {
		if candidate.Kind == item.Kind && len(candidate.Items) > 0 {
			return candidate
		}
	}
	return nil
}

// printer learns the document's line end, indentation and colon from its first member.
func (d *Doc) printer() *printer {
	p := &printer{out: &strings.Builder{}, doc: d, eol: d.LineEnd(), indent: "  ", colon: ": "}
	if d.Root.Kind == Object && len(d.Root.Items) > 0 {
		first := d.Root.Items[0]
		if colon := string(d.Data[first.Key.End:first.Start]); strings.Trim(colon, " \t") == ":" {
			p.colon = colon
		}
		if d.startsLine(first.Key.Start) {
			p.indent = strings.TrimPrefix(d.margin(first.Key.Start), d.margin(d.Root.Start))
		}
	}
	return p
}

// LineEnd returns the document's first line end, or "\n" if it has none.
func (d *Doc) LineEnd() string {
	if starts := d.lineStarts(); len(starts) > 1 && bytes.HasSuffix(d.Data[:starts[1]], []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

// layoutOf reads the spacing of a container that has items.
func (d *Doc) layoutOf(container *Node) layout {
	first, last := container.Items[0], container.Items[len(container.Items)-1]
	style := layout{multiline: d.startsLine(last.from()), pad: d.spaceBefore(first.from())}
	switch {
	case first != last && !style.multiline:
		style.gap = d.spaceBefore(last.from())
	case strings.HasSuffix(d.printer().colon, " "):
		style.gap = " "
	}
	return style
}

// from returns where an item starts: at its key, if it has one.
func (n *Node) from() int {
	if n.Key != nil {
		return n.Key.Start
	}
	return n.Start
}

// spaceBefore returns the blanks before an offset, unless they are indentation.
func (d *Doc) spaceBefore(offset int) string {
	if d.startsLine(offset) {
		return ""
	}
	return string(d.Data[d.blanksBefore(offset):offset])
}

func (d *Doc) blanksBefore(offset int) int { return len(bytes.TrimRight(d.Data[:offset], " \t")) }

func (d *Doc) blanksAfter(offset int) int {
	return len(d.Data) - len(bytes.TrimLeft(d.Data[offset:], " \t"))
}

func (d *Doc) startsLine(offset int) bool {
	at := d.blanksBefore(offset)
	return at > 0 && d.Data[at-1] == '\n'
}

// margin returns the indentation of the line that holds an offset.
func (d *Doc) margin(offset int) string {
	start := d.lineStarts()[d.lineOf(offset)-1]
	return string(d.Data[start:d.blanksAfter(start)])
}
