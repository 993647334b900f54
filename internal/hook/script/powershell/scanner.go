package powershell

import (
	"strings"

	"github.com/hookproof/hookproof/internal/hook/script/ir"
)

// parser reads characters rather than tokens, since what a token is depends on whether a command is being read.
type parser struct {
	source string
	at     int
	depth  int
	fault  *ir.SyntaxError
}

func (p *parser) rest() string { return p.source[p.at:] }

// peek returns the next byte after blanks and comments, or zero at the end.
func (p *parser) peek() byte {
	for p.at < len(p.source) {
		switch rest := p.rest(); {
		case rest[0] == ' ' || rest[0] == '\t' || rest[0] == '\r':
			p.at++
		case strings.HasPrefix(rest, "`\n"), strings.HasPrefix(rest, "`\r\n"):
			p.at += strings.IndexByte(rest, '\n') + 1
		case strings.HasPrefix(rest, "<#"):
			_, after, _ := strings.Cut(rest, "#>")
			p.at = len(p.source) - len(after)
		case rest[0] == '#':
			comment, _, _ := strings.Cut(rest, "\n")
			p.at += len(comment)
		default:
			return rest[0]
		}
	}
	return 0
}

func (p *parser) skipLines() {
	for p.peek() == '\n' {
		p.at++
	}
}

func (p *parser) sees(text string) bool {
	p.peek()
	return strings.HasPrefix(p.rest(), text)
}

func (p *parser) accept(text string) bool {
	found := p.sees(text)
	if found {
		p.at += len(text)
	}
	return found
}

// close expects the bracket that ends what was opened at an offset.
func (p *parser) close(bracket string, opening int) {
	if p.skipLines(); p.accept(bracket) {
		return
	}
	if p.at == len(p.source) {
		p.fail(opening, "this bracket is never closed", true)
	}
	p.fail(p.at, "expected "+bracket, false)
}

// fail keeps the first fault and skips to the end, at which every loop stops.
func (p *parser) fail(at int, cause string, certain bool) {
	if p.fault == nil {
		p.fault = &ir.SyntaxError{At: at, Cause: cause, Certain: certain}
	}
	p.at = len(p.source)
}

// enter counts one level of nesting, and returns the function that leaves it.
func (p *parser) enter() func() {
	if p.depth++; p.depth > ir.MaxDepth {
		p.fail(p.at, "it is nested too deeply", false)
	}
	return func() { p.depth-- }
}

func isLetter(c byte) bool { return c == '_' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// name takes letters, digits and the extra characters.
func (p *parser) name(extra string) string {
	start := p.at
	for p.at < len(p.source) {
		if c := p.source[p.at]; !isLetter(c) && !isDigit(c) && strings.IndexByte(extra, c) < 0 {
			break
		}
		p.at++
	}
	return p.source[start:p.at]
}

// keyword takes a word, also from a following line.
func (p *parser) keyword(word string) bool {
	start := p.at
	if p.skipLines(); strings.EqualFold(p.name("-."), word) {
		return true
	}
	p.at = start
	return false
}

// bracketed takes a type or an attribute, and returns what is between its square brackets.
func (p *parser) bracketed() string {
	start, depth := p.at, 0
	for ; p.at < len(p.source); p.at++ {
		if c := p.source[p.at]; c == '[' {
			depth++
		} else if c == ']' {
			if depth--; depth == 0 {
				p.at++
				return strings.TrimPrefix(strings.ToLower(p.source[start+1:p.at-1]), "system.")
			}
		}
	}
	p.fail(start, "expected ]", false)
	return ""
}

// variable reads a variable. Its name keeps the dollar sign, so that it cannot be taken for a function's.
func (p *parser) variable() *ir.Node {
	at := p.at
	p.at++
	var name string
	if strings.HasPrefix(p.rest(), "{") {
		name, _, _ = strings.Cut(p.rest()[1:], "}")
		p.at = min(len(p.source), p.at+len(name)+2)
	} else {
		name = p.name("?")
		if rest := p.rest(); len(rest) > 1 && rest[0] == ':' && isLetter(rest[1]) {
			p.at++
			name += ":" + p.name("")
		}
	}
	scope, variable, scoped := strings.Cut(name, ":")
	switch name = strings.ToLower(name); {
	case scoped && strings.EqualFold(scope, "env"):
		return ir.MemberOf(ir.Leaf(ir.Name, at, "process.env"), at, variable)
	case scoped:
		return &ir.Node{Kind: ir.Name, At: at, Text: "$" + strings.ToLower(variable), Outer: true}
	case name == "true" || name == "false":
		return ir.Leaf(ir.Bool, at, name)
	case name == "null":
		return ir.New(ir.Null, at)
	case name == "psitem":
		name = "_"
	}
	return ir.Leaf(ir.Name, at, "$"+name)
}

// string reads a string or a here-string of either kind of quote.
func (p *parser) string() *ir.Node {
	opening := p.at
	here := p.accept("@")
	quote := p.source[p.at : p.at+1]
	closing := quote
	p.at++
	if here {
		closing = "\n" + quote + "@"
	}
	node := ir.New(ir.Concat, opening)
	var text strings.Builder
	start := p.at
	flush := func() {
		node.Kids = append(node.Kids, ir.Leaf(ir.Text, start, text.String()))
		text.Reset()
	}
	for p.at < len(p.source) {
		rest, expands := p.rest(), quote == `"` && p.at+1 < len(p.source)
		switch {
		case !here && strings.HasPrefix(rest, quote+quote):
			text.WriteString(quote)
			p.at += 2
		case strings.HasPrefix(rest, closing):
			flush()
			p.at += len(closing)
			return node
		case expands && rest[0] == '`':
			if i := strings.IndexByte("nrt", rest[1]); i >= 0 {
				text.WriteByte("\n\r\t"[i])
			} else {
				text.WriteByte(rest[1])
			}
			p.at += 2
		case expands && rest[0] == '$' && (isLetter(rest[1]) || rest[1] == '(' || rest[1] == '{'):
			flush()
			node.Kids = append(node.Kids, p.primary())
			start = p.at
		default:
			text.WriteByte(rest[0])
			p.at++
		}
	}
	p.fail(opening, "this string is never closed", true)
	return node
}
