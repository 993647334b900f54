// Package tomldoc reads TOML into the nodes of jsondoc, each with its place in the file, so that whatever judges a
// JSON document judges this one too. The nodes are for reading: jsondoc's edits would splice JSON into the file.
package tomldoc

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
)

// Read reads and parses a file. Its errors are those of jsondoc.Read.
func Read(path string) (*jsondoc.Doc, error) {
	doc, err := jsondoc.ReadText(path)
	if err != nil {
		return nil, err
	}
	text := doc.Data
	if rest, marked := bytes.CutPrefix(text, []byte("\ufeff")); marked {
		text = append([]byte("   "), rest...) // the offsets stay
	}
	// The parser alone would accept a key or a table that is defined twice.
	if err := toml.Unmarshal(text, new(map[string]any)); err != nil {
		return nil, refusal(doc, err)
	}
	doc.Root = &jsondoc.Node{Kind: jsondoc.Object}
	parser, table := new(unstable.Parser), doc.Root
	for parser.Reset(text); parser.NextExpression(); {
		switch expression := parser.Expression(); expression.Kind {
		case unstable.KeyValue:
			fill(member(table, expression.Key()), expression.Value())
		case unstable.Table:
			table = member(doc.Root, expression.Key())
		case unstable.ArrayTable:
			list := member(doc.Root, expression.Key())
			list.Kind, table = jsondoc.Array, element(list)
			for keys := expression.Key(); keys.Next(); {
				table.Span = spanOf(keys.Node())
			}
		}
	}
	return doc, nil
}

func refusal(doc *jsondoc.Doc, err error) *jsondoc.Error {
	fault := &jsondoc.Error{
		Path: doc.Path, Cause: "is not TOML: " + strings.TrimPrefix(err.Error(), "toml: "), Fix: "correct the syntax",
	}
	if placed := new(toml.DecodeError); errors.As(err, &placed) {
		line, byteInLine := placed.Position()
		above := bytes.SplitAfterN(doc.Data, []byte("\n"), line)[:line-1]
		fault.Data, fault.Offset = doc.Data, min(len(slices.Concat(above...))+byteInLine-1, len(doc.Data))
		fault.Line, fault.Column = doc.Position(fault.Offset)
	}
	return fault
}

// member returns the node at a dotted key, and makes the tables that are not there yet.
func member(node *jsondoc.Node, keys unstable.Iterator) *jsondoc.Node {
	for keys.Next() {
		if elements := node.Elements(); len(elements) > 0 {
			node = elements[len(elements)-1]
		}
		key := &jsondoc.Node{Span: spanOf(keys.Node()), Kind: jsondoc.String, Text: string(keys.Node().Data), Parent: node}
		next := node.Get(key.Text)
		if next == nil {
			next = &jsondoc.Node{Span: key.Span, Kind: jsondoc.Object, Key: key, Parent: node}
			node.Items = append(node.Items, next)
		}
		node = next
	}
	return node
}

func element(list *jsondoc.Node) *jsondoc.Node {
	node := &jsondoc.Node{Span: list.Span, Kind: jsondoc.Object, Parent: list}
	list.Items = append(list.Items, node)
	return node
}

// fill makes a node hold a value. One that the parser gives no place keeps that of its key.
func fill(node *jsondoc.Node, value *unstable.Node) {
	if value.Raw.Length > 0 {
		node.Span = spanOf(value)
	}
	for outer := node.Parent; outer != nil; outer = outer.Parent {
		outer.End = max(outer.End, node.End) // a table reaches to its last value
	}
	switch children := value.Children(); value.Kind {
	case unstable.InlineTable:
		for children.Next() {
			fill(member(node, children.Node().Key()), children.Node().Value())
		}
	case unstable.Array:
		for node.Kind = jsondoc.Array; children.Next(); {
			fill(element(node), children.Node())
		}
	case unstable.Bool:
		node.Kind, node.Text = jsondoc.Bool, string(value.Data)
	case unstable.Integer, unstable.Float:
		node.Kind, node.Text = jsondoc.Number, strings.NewReplacer("_", "", "+", "").Replace(string(value.Data))
	default:
		node.Kind, node.Text = jsondoc.String, string(value.Data)
	}
}

func spanOf(node *unstable.Node) jsondoc.Span {
	return jsondoc.Span{Start: int(node.Raw.Offset), End: int(node.Raw.Offset + node.Raw.Length)}
}
