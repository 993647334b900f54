package jsondoc

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/hookproof/hookproof/internal/text/lists"
)

// Kind is the JSON type of a Node.
type Kind int

// The JSON types. Absent is the kind of a nil Node.
const (
	Absent Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

// String names the kind as a message would: "a list".
func (k Kind) String() string {
	return [...]string{"nothing", "null", "true or false", "a number", "text", "a list", "an object"}[k]
}

// Node is a value and its place. Its methods accept nil, so look-ups can be chained.
type Node struct {
	Span
	Kind   Kind
	Text   string  // a string's value, or the spelling of another scalar
	Key    *Node   // the name of an object's member
	Parent *Node   // nil at the root
	Items  []*Node // an array's elements, or an object's members, in order

	byKey map[string]*Node // the members of a parsed object that has more than fewMembers
}

// fewMembers is as many as Get searches one by one.
const fewMembers = 32

func (d *Doc) build(value *hujson.Value, parent *Node) *Node {
	n := &Node{Span: Span{value.StartOffset, value.EndOffset}, Parent: parent}
	switch v := value.Value.(type) {
	case *hujson.Object:
		n.Kind, n.Items = Object, make([]*Node, len(v.Members))
		byKey := make(map[string]*Node, len(v.Members))
		for i := range v.Members {
			key := d.build(&v.Members[i].Name, n)
			if byKey[key.Text] != nil {
				d.Repeated = append(d.Repeated, key)
			}
			n.Items[i] = d.build(&v.Members[i].Value, n)
			n.Items[i].Key, byKey[key.Text] = key, n.Items[i]
		}
		if len(n.Items) > fewMembers {
			n.byKey = maps.Clone(byKey) // a copy, so that the map of a small object stays off the heap
		}
	case *hujson.Array:
		n.Kind, n.Items = Array, make([]*Node, len(v.Elements))
		for i := range v.Elements {
			n.Items[i] = d.build(&v.Elements[i], n)
		}
	case hujson.Literal:
		switch v.Kind() {
		case '"':
			n.Kind, n.Text = String, unquote(v)
		case 'n':
			n.Kind, n.Text = Null, string(v)
		case 't', 'f':
			n.Kind, n.Text = Bool, string(v)
		default:
			n.Kind, n.Text = Number, string(v)
		}
	}
	return n
}

func unquote(literal hujson.Literal) string {
	if !slices.Contains(literal, '\\') {
		return string(literal[1 : len(literal)-1])
	}
	return literal.String()
}

// Is reports whether the node has the given kind.
func (n *Node) Is(kind Kind) bool {
	if n == nil {
		return kind == Absent
	}
	return n.Kind == kind
}

// Get returns an object's member, or nil. Of repeated keys the last counts, as in JavaScript.
func (n *Node) Get(key string) *Node {
	if n != nil && n.byKey != nil {
		return n.byKey[key]
	}
	for _, member := range slices.Backward(n.itemsOf(Object)) {
		if member.Key.Text == key {
			return member
		}
	}
	return nil
}

// Members returns a new list of an object's members in order, without those that a repeated key hides.
func (n *Node) Members() []*Node {
	return lists.Filter(n.itemsOf(Object), func(m *Node) bool { return n.Get(m.Key.Text) == m })
}

// Elements returns an array's elements, and nothing for any other kind.
func (n *Node) Elements() []*Node { return n.itemsOf(Array) }

func (n *Node) itemsOf(kind Kind) []*Node {
	if !n.Is(kind) {
		return nil
	}
	return n.Items
}

// Str returns a string's value, and "" for any other kind.
func (n *Node) Str() string {
	if !n.Is(String) {
		return ""
	}
	return n.Text
}

// Float returns a number's value.
func (n *Node) Float() (value float64, ok bool) {
	if !n.Is(Number) {
		return 0, false
	}
	value, _ = strconv.ParseFloat(n.Text, 64) // out of range is infinite, as in JavaScript
	return value, true
}

// True reports whether the node is the literal true.
func (n *Node) True() bool { return n.Is(Bool) && n.Text == "true" }

// Equal reports whether two nodes say the same, whatever their layout and key order.
func (n *Node) Equal(other *Node) bool {
	if n == nil || other == nil {
		return n == other
	}
	return n.Kind == other.Kind && len(n.Items) == len(other.Items) && n.Canonical() == other.Canonical()
}

// Canonical returns a text that two nodes share exactly if they are Equal, for use as the key of a map.
func (n *Node) Canonical() string { return string(n.appendCanonical(nil)) }

func (n *Node) appendCanonical(out []byte) []byte {
	switch {
	case n == nil:
		return out
	case n.Kind == Object:
		members := slices.Clone(n.Items)
		slices.SortStableFunc(members, func(a, b *Node) int { return strings.Compare(a.Key.Text, b.Key.Text) })
		out = append(out, '{')
		for _, member := range members {
			out = append(member.Key.appendCanonical(out), ':')
			out = append(member.appendCanonical(out), ',')
		}
		return append(out, '}')
	case n.Kind == Array:
		out = append(out, '[')
		for _, element := range n.Items {
			out = append(element.appendCanonical(out), ',')
		}
		return append(out, ']')
	case n.Kind == String:
		return strconv.AppendQuote(out, n.Text)
	case n.Kind == Number:
		value, _ := n.Float()
		if value == 0 { // also -0
			return append(out, '0')
		}
		return strconv.AppendFloat(out, value, 'g', -1, 64)
	}
	return append(out, n.Text...)
}

// Decode stores the node in a Go value, as json.Unmarshal does.
func (n *Node) Decode(into any) error {
	return json.Unmarshal([]byte(n.String()), into)
}

// String returns the node as compact, standard JSON, with its keys in order.
func (n *Node) String() string {
	var out strings.Builder
	(&printer{out: &out, colon: ":"}).print(n, nil, layout{}, "")
	return out.String()
}

// MarshalJSON lets a node stand inside a value that is encoded.
func (n *Node) MarshalJSON() ([]byte, error) { return []byte(n.String()), nil }

// UnmarshalJSON lets a node stand inside a value that is decoded.
func (n *Node) UnmarshalJSON(data []byte) error {
	doc, err := Parse("", data)
	if err == nil {
		*n = *doc.Root
	}
	return err
}

// NewObject returns an object of the given members, each made with Member.
func NewObject(members ...*Node) *Node { return &Node{Kind: Object, Items: members} }

// NewArray returns an array of the given elements.
func NewArray(elements ...*Node) *Node { return &Node{Kind: Array, Items: elements} }

// NewString returns a string.
func NewString(text string) *Node { return &Node{Kind: String, Text: text} }

// NewNumber returns a whole number.
func NewNumber(value int) *Node { return &Node{Kind: Number, Text: strconv.Itoa(value)} }

// Member returns a copy of value under the given key, for NewObject, Append and Prepend.
func Member(key string, value *Node) *Node {
	member := *value
	member.Key = NewString(key)
	return &member
}

// TextMember is Member for a value that is text.
func TextMember(key, text string) *Node { return Member(key, NewString(text)) }

// With returns a copy of an object, which may be nil, in which each member replaces or follows those it has.
func With(object *Node, members ...*Node) *Node {
	var merged []*Node
	places := map[string]int{}
	for _, member := range slices.Concat(object.Members(), members) {
		copied := Member(member.Key.Text, member)
		if at, known := places[member.Key.Text]; known {
			merged[at] = copied
		} else {
			places[member.Key.Text] = len(merged)
			merged = append(merged, copied)
		}
	}
	return NewObject(merged...)
}
