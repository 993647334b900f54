package python

import (
	"strings"

	"github.com/hookproof/hookproof/internal/hook/script/ir"
)

// expressions reads one expression, or several as a tuple.
func (p *parser) expressions() *ir.Node { return p.tuple(p.item) }

// targets reads the variables of a for clause, which end before "in".
func (p *parser) targets() *ir.Node { return p.tuple(p.unary) }

func (p *parser) tuple(item func() *ir.Node) *ir.Node {
	first := item()
	if !p.sees(",") {
		return first
	}
	list := ir.New(ir.List, first.At, first)
	for p.accept(",") && !p.endsStatement() && !p.sees("=", ":", "in", ")") {
		list.Kids = append(list.Kids, item())
	}
	return list
}

// item reads an expression and the "as NAME" that follows it in a with or an except clause.
func (p *parser) item() *ir.Node {
	node := p.expression()
	if p.accept("as") {
		return p.assign(p.unary(), node)
	}
	return node
}

func (p *parser) expression() *ir.Node {
	defer p.enter()()
	at := p.peek().at
	switch {
	case p.accept("lambda"):
		params := p.parameters(":")
		p.expect(":")
		return ir.New(ir.Function, at, params, ir.New(ir.Return, at, p.expression()))
	case p.accept("yield"):
		p.accept("from")
		return ir.New(ir.Opaque, at, p.optional())
	}
	node := p.disjunction()
	if p.accept(":=") {
		return p.assign(node, p.expression())
	}
	if p.accept("if") {
		condition := p.disjunction()
		p.expect("else")
		return ir.New(ir.If, at, condition, node, p.expression())
	}
	return node
}

func (p *parser) disjunction() *ir.Node { return p.chain("or", p.conjunction) }

func (p *parser) conjunction() *ir.Node { return p.chain("and", p.comparison) }

func (p *parser) chain(operator string, operand func() *ir.Node) *ir.Node {
	node := operand()
	for p.accept(operator) {
		node = ir.Binary(node.At, node, operator, operand())
	}
	return node
}

func (p *parser) comparison() *ir.Node {
	defer p.enter()()
	if at := p.peek().at; p.accept("not") {
		return ir.New(ir.Not, at, p.comparison())
	}
	node := p.arithmetic()
	for p.sees("==", "!=", "<", ">", "<=", ">=", "in", "not", "is") {
		t := p.next()
		if t.text == "not" || t.text == "is" && p.sees("not") {
			t.text += " " + p.next().text
		}
		node = ir.Binary(t.at, node, t.text, p.arithmetic())
	}
	return node
}

// arithmetic gives all operators one precedence, as only joined texts and paths keep a value.
func (p *parser) arithmetic() *ir.Node {
	node := p.unary()
	for p.sees("+", "-", "*", "/", "//", "%", "**", "|", "&", "^", "<<", ">>", "@") {
		t := p.next()
		switch right := p.unary(); t.text {
		case "/":
			node = ir.CallOf(t.at, "path.join", node, right)
		case "%":
			node = ir.New(ir.Call, t.at, ir.MemberOf(node, t.at, "format"), right)
		case "|":
			node = ir.New(ir.Opaque, t.at, node, right)
		default:
			node = ir.Binary(t.at, node, t.text, right)
		}
	}
	return node
}

func (p *parser) unary() *ir.Node {
	defer p.enter()()
	switch at := p.peek().at; {
	case p.accept("await"):
		return p.unary()
	case p.accept("*"), p.accept("**"):
		return ir.New(ir.Spread, at, p.unary())
	case p.accept("-"), p.accept("+"), p.accept("~"):
		return ir.New(ir.Unknown, at, p.unary())
	}
	start := p.peek().at
	for node := p.atom(); ; {
		switch at := p.peek().at; {
		case p.accept("."):
			t := p.next()
			node = ir.MemberOf(node, t.at, t.text)
		case p.accept("("):
			node = ir.New(ir.Call, start, append([]*ir.Node{node}, p.items(")")...)...)
		case p.accept("["):
			if keys := p.items("]"); len(keys) == 1 && !keys[0].Is(ir.Pair) {
				node = ir.New(ir.Member, at, node, keys[0])
			} else if len(keys) == 1 && keys[0].Kid(1) == nil {
				node = ir.New(ir.Call, at, ir.MemberOf(node, at, "slice"), keys[0].Kid(0))
			} else {
				node = ir.New(ir.Call, at, ir.MemberOf(node, at, "slice"), ir.New(ir.Unknown, at, keys...))
			}
		default:
			return node
		}
	}
}

func (p *parser) atom() *ir.Node {
	t := p.peek()
	switch {
	case t.kind == text:
		node := ir.New(ir.Concat, t.at)
		for p.peek().kind == text {
			node.Kids = append(node.Kids, p.string(p.next())...)
		}
		return node
	case t.kind == number:
		return ir.Leaf(ir.Number, p.next().at, t.text)
	case p.accept("True"), p.accept("False"):
		return ir.Leaf(ir.Bool, t.at, strings.ToLower(t.text))
	case p.accept("None"):
		return ir.New(ir.Null, t.at)
	case t.kind == name:
		return ir.Leaf(ir.Name, p.next().at, t.text)
	case p.accept("("):
		items := p.items(")")
		if len(items) == 1 && !strings.HasSuffix(strings.TrimRight(p.source[:p.peek().at], " \t\r\n"), ",)") {
			return items[0]
		}
		return ir.New(ir.List, t.at, items...)
	case p.accept("["):
		return ir.New(ir.List, t.at, p.items("]")...)
	case p.accept("{"):
		items := p.items("}")
		if len(items) == 0 || items[0].Is(ir.Pair) || items[0].Is(ir.Spread) {
			return ir.New(ir.Object, t.at, items...)
		}
		return ir.New(ir.List, t.at, items...)
	case p.accept("."):
		p.next() // a number such as .5
	case !p.accept("..."):
		p.fail("expected an expression", false)
	}
	return ir.New(ir.Unknown, t.at)
}

// items reads what stands between brackets: elements, arguments, pairs, a slice or a comprehension.
func (p *parser) items(closing string) []*ir.Node {
	var items []*ir.Node
	for !p.sees(closing) && p.peek().kind != end {
		item := ir.New(ir.Null, p.peek().at)
		if !p.sees(":") {
			item = p.item()
		}
		if p.accept("=") {
			item = ir.New(ir.Pair, item.At, ir.Leaf(ir.Text, item.At, item.Text), p.expression())
		}
		for p.accept(":") {
			item = ir.New(ir.Pair, item.At, item, nil)
			if !p.sees(":", ",", closing) {
				item.Kids[1] = p.expression()
			}
		}
		if p.sees("for", "async") {
			item = p.comprehension(item)
		}
		items = append(items, item)
		if !p.accept(",") {
			break
		}
	}
	p.expect(closing)
	return items
}

// comprehension spreads a list, to which its loops append the element.
func (p *parser) comprehension(element *ir.Node) *ir.Node {
	at := element.At
	result := ir.Leaf(ir.Name, at, "comprehension result")
	scope := ir.New(ir.Scope, at, ir.New(ir.Declare, at, result, ir.New(ir.List, at)))
	inner := scope
	for p.sees("for", "async", "if") {
		var clause *ir.Node
		if p.accept("if") {
			clause = ir.New(ir.If, at, p.disjunction())
		} else {
			p.accept("async")
			p.expect("for")
			target := p.targets()
			p.expect("in")
			clause = ir.New(ir.Loop, at, target, p.disjunction())
		}
		inner.Kids, inner = append(inner.Kids, clause), clause
	}
	inner.Kids = append(inner.Kids, ir.New(ir.Call, at, ir.MemberOf(result, at, "append"), element))
	scope.Kids = append(scope.Kids, result)
	return ir.New(ir.Spread, at, scope)
}

// string returns the parts of a string: its text and, in an f-string, the fields between.
func (p *parser) string(t token) []*ir.Node {
	literal := func(from, to int) *ir.Node {
		content := t.text[from:to]
		if !strings.Contains(t.prefix, "r") {
			content = ir.Unescape(content)
		}
		return ir.Leaf(ir.Text, t.at+from, content)
	}
	var parts []*ir.Node
	start := 0
	for i := 0; strings.Contains(t.prefix, "f") && i < len(t.text); i++ {
		if rest := t.text[i:]; strings.HasPrefix(rest, "{{") || strings.HasPrefix(rest, "}}") {
			parts = append(parts, literal(start, i+1))
			i++
			start = i + 1
		} else if rest[0] == '{' {
			closing := i + closingBrace(rest)
			parts = append(parts, literal(start, i), p.field(t.at+i+1, t.at+closing))
			i, start = closing, min(closing+1, len(t.text))
		}
	}
	return append(parts, literal(start, len(t.text)))
}

func closingBrace(field string) int {
	depth := 0
	for i := range len(field) {
		switch field[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return len(field)
}

// field reads the expression at the start of a field of an f-string.
func (p *parser) field(from, to int) *ir.Node {
	if tokens, fault := tokenize(p.source[:to], from); fault == nil {
		inner := &parser{source: p.source, tokens: tokens, depth: p.depth}
		if node := inner.expression(); inner.fault == nil {
			return node
		}
	}
	return ir.New(ir.Unknown, from)
}
