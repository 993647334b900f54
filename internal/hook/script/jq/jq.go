// Package jq translates jq programs, which gojq reads. The program's input is the variable Input.
package jq

import (
	"strconv"
	"strings"

	"github.com/itchyny/gojq"

	"github.com/hookproof/hookproof/internal/hook/script/ir"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// Input names the value that a filter is applied to.
const Input = "."

// Parse translates a program.
func Parse(text string) (*ir.Node, *ir.SyntaxError) {
	query, err := gojq.Parse(text)
	if err != nil {
		return nil, &ir.SyntaxError{Cause: err.Error()}
	}
	return (&translator{text: text}).query(query), nil
}

type translator struct {
	text string
	at   int // gojq keeps no positions, so each name is looked for after the one before
}

func (t *translator) find(name string) int {
	if i := strings.Index(t.text[t.at:], name); i >= 0 {
		t.at += i
	}
	return t.at
}

func (t *translator) input() *ir.Node { return ir.Leaf(ir.Name, t.at, Input) }

func (t *translator) opaque(operands ...*ir.Node) *ir.Node {
	return ir.New(ir.Opaque, t.at, append(operands, t.input())...)
}

func (t *translator) query(q *gojq.Query) *ir.Node {
	switch {
	case q == nil:
		return t.input()
	case len(q.FuncDefs) > 0:
		return t.opaque()
	case q.Term != nil:
		return t.term(q.Term)
	case q.Left == nil: // an empty program, which has no operator to name
		return t.input()
	}
	left, right := t.query(q.Left), t.query(q.Right)
	switch q.Op {
	case gojq.OpPipe:
		target := t.input()
		if len(q.Patterns) > 0 {
			target = ir.Leaf(ir.Name, t.at, q.Patterns[0].Name)
			if target.Text == "" {
				left = ir.New(ir.Opaque, t.at, left)
			}
		}
		return ir.New(ir.Scope, t.at, ir.New(ir.Declare, t.at, target, left), right)
	case gojq.OpComma:
		return ir.New(ir.If, t.at, ir.New(ir.Unknown, t.at), left, right)
	case gojq.OpAlt:
		return ir.New(ir.Or, t.at, left, right)
	case gojq.OpAssign, gojq.OpModify, gojq.OpUpdateAdd, gojq.OpUpdateAlt:
		return t.opaque()
	}
	return ir.Binary(t.at, left, q.Op.String(), right)
}

func (t *translator) term(term *gojq.Term) *ir.Node {
	node := t.head(term)
	for _, suffix := range term.SuffixList {
		if suffix.Index != nil {
			node = t.index(node, suffix.Index)
		} else if suffix.Iter {
			node = ir.New(ir.Member, t.at, node, ir.New(ir.Unknown, t.at))
		}
	}
	return node
}

func (t *translator) head(term *gojq.Term) *ir.Node {
	switch term.Type {
	case gojq.TermTypeIdentity:
		return t.input()
	case gojq.TermTypeNull:
		return ir.New(ir.Null, t.at)
	case gojq.TermTypeTrue, gojq.TermTypeFalse:
		return ir.Leaf(ir.Bool, t.at, strconv.FormatBool(term.Type == gojq.TermTypeTrue))
	case gojq.TermTypeNumber:
		return ir.Leaf(ir.Number, t.at, term.Number)
	case gojq.TermTypeIndex:
		return t.index(t.input(), term.Index)
	case gojq.TermTypeString:
		return t.string(term.Str)
	case gojq.TermTypeFunc:
		return t.function(term.Func)
	case gojq.TermTypeObject:
		return ir.Of(ir.Object, t.at, term.Object.KeyVals, t.pair)
	case gojq.TermTypeArray:
		return ir.New(ir.List, t.at, t.elements(term.Array.Query)...)
	case gojq.TermTypeIf:
		return t.conditional(term.If.Cond, term.If.Then, term.If.Elif, term.If.Else)
	case gojq.TermTypeTry:
		return t.query(term.Try.Body)
	case gojq.TermTypeQuery:
		return t.query(term.Query)
	}
	return t.opaque()
}

// elements translates the inside of an array, where a comma parts the elements.
func (t *translator) elements(q *gojq.Query) []*ir.Node {
	switch {
	case q == nil:
		return nil
	case q.Op == gojq.OpComma && len(q.FuncDefs) == 0:
		return append(t.elements(q.Left), t.elements(q.Right)...)
	}
	return []*ir.Node{t.query(q)}
}

func (t *translator) conditional(condition, then *gojq.Query, more []*gojq.IfElif, otherwise *gojq.Query) *ir.Node {
	node := ir.New(ir.If, t.at, t.query(condition), t.query(then))
	if len(more) > 0 {
		node.Kids = append(node.Kids, t.conditional(more[0].Cond, more[0].Then, more[1:], otherwise))
	} else {
		node.Kids = append(node.Kids, t.query(otherwise))
	}
	return node
}

func (t *translator) index(owner *ir.Node, index *gojq.Index) *ir.Node {
	switch {
	case index.Name != "":
		return ir.MemberOf(owner, t.find(index.Name), index.Name)
	case index.Str != nil:
		return ir.New(ir.Member, t.at, owner, t.string(index.Str))
	case index.IsSlice:
		return ir.New(ir.Unknown, t.at, owner)
	}
	return ir.New(ir.Member, t.at, owner, t.query(index.Start))
}

func (t *translator) string(s *gojq.String) *ir.Node {
	if s.Queries == nil {
		return ir.Leaf(ir.Text, t.find(s.Str), s.Str)
	}
	return ir.Of(ir.Concat, t.at, s.Queries, t.query)
}

func (t *translator) pair(pair *gojq.ObjectKeyVal) *ir.Node {
	var key, value *ir.Node
	switch {
	case pair.KeyString != nil:
		key = t.string(pair.KeyString)
	case pair.KeyQuery != nil:
		key = t.query(pair.KeyQuery)
	default:
		key = ir.Leaf(ir.Text, t.find(pair.Key), strings.TrimPrefix(pair.Key, "$"))
	}
	switch {
	case pair.Val != nil:
		value = t.query(pair.Val)
	case strings.HasPrefix(pair.Key, "$"):
		value = ir.Leaf(ir.Name, t.at, pair.Key)
	default:
		value = ir.New(ir.Member, key.At, t.input(), key)
	}
	return ir.New(ir.Pair, key.At, key, value)
}

func (t *translator) function(f *gojq.Func) *ir.Node {
	args := lists.Map(f.Args, t.query)
	first := t.input()
	if len(args) > 0 {
		first = args[0]
	}
	switch f.Name {
	case "empty":
		return ir.New(ir.Null, t.at)
	case "has":
		return ir.New(ir.In, t.at, first, t.input())
	case "test":
		return ir.New(ir.Match, t.at, t.input(), first)
	case "select":
		return ir.New(ir.If, t.at, first, t.input(), ir.New(ir.Null, t.at))
	case "not":
		return ir.New(ir.Not, t.at, t.input())
	case "fromjson":
		return ir.CallOf(t.at, "JSON.parse", t.input())
	case "tojson", "tostring":
		return ir.CallOf(t.at, "JSON.stringify", t.input())
	case "type", "length", "objects", "strings":
		return ir.New(ir.Or, t.at, ir.CallOf(t.at, "typeof", t.input()), t.input())
	case "ascii_downcase":
		return ir.New(ir.Call, t.at, ir.MemberOf(t.input(), t.at, "lower"))
	}
	if strings.HasPrefix(f.Name, "$") {
		return ir.Leaf(ir.Name, t.at, f.Name)
	}
	return t.opaque(args...)
}
