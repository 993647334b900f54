// Package ir is the small language into which every front end translates a script.
// It keeps what decides a hook's input, reply and exit code, and calls the rest unknown.
package ir

import (
	"iter"
	"strconv"
	"strings"

	"github.com/hookproof/hookproof/internal/text/lists"
)

// Kind says what a node is. The comments name its children in order.
type Kind uint8

// The kinds of node. Every node has a value, statements too.
const (
	Unknown Kind = iota // operands: something computed from them, which does not look inside them
	Opaque              // operands: something that may use them in any way
	Text
	Number
	Bool // Text is "true" or "false"
	Null
	Regex
	Name
	Member // owner, key
	Call   // function, arguments; a named argument is a Pair
	Pair   // key, value
	Spread // value
	Object // pairs and spreads
	List   // elements
	Concat // parts
	Not    // operand
	And    // left, right
	Or     // left, right
	Equal  // left, right
	In     // item, container
	Match  // subject, regular expression
	Glob   // subject, shell pattern

	Block    // statements; its value is that of the last
	Scope    // a Block with variables of its own
	Assign   // target, value: sets the nearest variable of that name
	Declare  // target, value: sets a variable of the innermost scope
	Function // a List of parameters, body; a parameter is a target, or an Or of a target and its default
	Class    // an Object of methods
	If       // condition, then, else
	Loop     // target, collection, body
	While    // condition, body
	Try      // body, handler, final block
	Return   // value
	Break
	Throw  // value
	Import // the module's name; Text names the function that loads it, if one does

	Command  // words: a shell command
	Status   // code: the status that a shell function returns
	Pipe     // stages
	Capture  // body: what it prints, as text, in a process of its own
	Subshell // body
	Redirect // body, input; Text is one of the redirections below
	Emit     // value: PowerShell writes it to the output
	Collect  // body: the values that it emits
)

// The redirections.
const (
	ToStderr  = "stderr"
	ToFile    = "file"
	FromText  = "text" // a here-document or here-string
	FromOther = "other"
)

// Edited names the function that stands for a change which keeps a text's meaning, such as removing its quotes.
const Edited = "edited"

// Node is one construct of a program. A child that is left out is nil.
type Node struct {
	Kind Kind
	// Outer says that a Name is that of a variable further out, which even a Declare only sets.
	Outer bool
	At    int // the byte offset in the program's text, or a little before it
	Text  string
	Kids  []*Node
}

// New returns a node with children.
func New(kind Kind, at int, kids ...*Node) *Node { return &Node{Kind: kind, At: at, Kids: kids} }

// Leaf returns a node with a text.
func Leaf(kind Kind, at int, text string) *Node { return &Node{Kind: kind, At: at, Text: text} }

// Of returns a node with a child for each of some items.
func Of[T any](kind Kind, at int, items []T, translate func(T) *Node) *Node {
	return New(kind, at, lists.Map(items, translate)...)
}

// CallOf returns a call of the function with a name.
func CallOf(at int, name string, args ...*Node) *Node {
	return New(Call, at, append([]*Node{Leaf(Name, at, name)}, args...)...)
}

// MemberOf returns owner.key, where at is the key's offset.
func MemberOf(owner *Node, at int, key string) *Node {
	return New(Member, at, owner, Leaf(Text, at, key))
}

// operators has the binary operators that are followed, as the languages spell them, and negations their opposites.
var (
	operators = map[string]Kind{
		"+": Concat, "&&": And, "and": And, "||": Or, "or": Or, "xor": Or, "??": Or,
		"==": Equal, "===": Equal, "is": Equal, "eq": Equal, "in": In, "like": Glob, "match": Match,
	}
	negations = map[string]Kind{
		"!=": Equal, "!==": Equal, "is not": Equal, "ne": Equal,
		"not in": In, "notin": In, "notlike": Glob, "notmatch": Match,
	}
)

// Binary returns the node for an operator of any language. One that is not followed is Unknown.
func Binary(at int, left *Node, operator string, right *Node) *Node {
	if kind, negated := negations[operator]; negated {
		return New(Not, at, New(kind, at, left, right))
	}
	return New(operators[operator], at, left, right)
}

// Kid returns a child, or nil if there is none.
func (n *Node) Kid(i int) *Node {
	if n == nil || i >= len(n.Kids) {
		return nil
	}
	return n.Kids[i]
}

// Is reports whether there is a node, and it is of a kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// All yields the node and everything below it. A node with several parents comes once.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		seen := map[*Node]bool{}
		for stack := []*Node{n}; len(stack) > 0; {
			next := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			if next == nil || seen[next] {
				continue
			}
			if len(next.Kids) > 1 {
				seen[next] = true
			}
			if !yield(next) {
				return
			}
			stack = append(stack, next.Kids...)
		}
	}
}

// MaxDepth is the deepest nesting that a front end accepts.
const MaxDepth = 200

// SyntaxError says why a program could not be translated.
type SyntaxError struct {
	At    int
	Cause string
	// Certain says that the language itself refuses the text. Otherwise it may be a gap in the front end.
	Certain bool
}

// TooDeep reports whether brackets nest so deeply that a recursive parser should not be given the text.
func TooDeep(text string) bool {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '(', '[', '{':
			if depth++; depth > 5*MaxDepth {
				return true
			}
		case ')', ']', '}':
			depth = max(0, depth-1)
		}
	}
	return false
}

// Unescape resolves the backslash escapes that JavaScript, Python and printf share, and keeps any other as it is.
func Unescape(text string) string {
	var out strings.Builder
	for text != "" {
		before, after, found := strings.Cut(text, `\`)
		out.WriteString(before)
		switch {
		case !found || after == "":
			return out.String()
		case after[0] == '\n':
			text = after[1:]
		case strings.Contains("'\"`$", after[:1]):
			out.WriteByte(after[0])
			text = after[1:]
		default:
			r, _, rest, err := strconv.UnquoteChar(text[len(before):], 0)
			if err != nil {
				r, rest = '\\', after
			}
			out.WriteRune(r)
			text = rest
		}
	}
	return out.String()
}
