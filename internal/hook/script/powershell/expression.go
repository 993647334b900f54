package powershell

import (
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/hook/script/ir"
)

// expression reads an expression. Commas make a list, except between the arguments of a method.
func (p *parser) expression(commas bool) *ir.Node {
	node := p.comparison(commas)
	for {
		at := p.at
		operator := p.operator("and", "or", "xor")
		if operator == "" {
			return node
		}
		node = ir.Binary(at, node, operator, p.comparison(commas))
	}
}

// operator takes one of the operators that start with a dash, and returns its name.
func (p *parser) operator(names ...string) string {
	start := p.at
	if p.accept("-") {
		name := strings.ToLower(p.name(""))
		for _, spelling := range []string{name, strings.TrimPrefix(name, "i"), strings.TrimPrefix(name, "c")} {
			if slices.Contains(names, spelling) {
				p.skipLines()
				return spelling
			}
		}
	}
	p.at = start
	return ""
}

func (p *parser) comparison(commas bool) *ir.Node {
	node := p.sum(commas)
	for {
		at := p.at
		operator := p.operator("eq", "ne", "like", "notlike", "match", "notmatch", "in", "notin", "contains",
			"notcontains", "gt", "ge", "lt", "le", "is", "isnot", "as", "replace", "split", "join", "f", "band", "bor")
		if operator == "" {
			return node
		}
		switch right := p.sum(commas); operator {
		case "contains", "notcontains":
			node = ir.Binary(at, right, strings.TrimSuffix(operator, "contains")+"in", node)
		case "is", "isnot":
			node = ir.CallOf(at, "typeof", node)
		case "f":
			node = ir.New(ir.Call, at, ir.MemberOf(node, at, "format"), right)
		case "replace", "join":
			node = ir.New(ir.Call, at, ir.MemberOf(node, at, operator), right)
		case "as":
		default:
			node = ir.Binary(at, node, operator, right)
		}
	}
}

func (p *parser) sum(commas bool) *ir.Node {
	node := p.list(commas)
	for {
		c, rest := p.peek(), p.rest()
		length := 1
		switch {
		case len(rest) < 2 || rest[1] == '=' || rest[1] == '>' || strings.HasPrefix(rest, "??="):
			return node
		case rest[:2] == "??" || rest[:2] == "..":
			length = 2
		case strings.IndexByte("+-*/%", c) < 0, c == '-' && isLetter(rest[1]):
			return node
		}
		p.at += length
		p.skipLines()
		node = ir.Binary(node.At, node, rest[:length], p.list(commas))
	}
}

func (p *parser) list(commas bool) *ir.Node {
	first := p.unary()
	if !commas || !p.sees(",") {
		return first
	}
	list := ir.New(ir.List, first.At, first)
	for p.accept(",") {
		p.skipLines()
		list.Kids = append(list.Kids, p.unary())
	}
	return list
}

func (p *parser) unary() *ir.Node {
	defer p.enter()()
	p.peek()
	at := p.at
	switch {
	case p.accept("!"), p.operator("not") != "":
		return ir.New(ir.Not, at, p.unary())
	case p.operator("join", "split") != "", p.accept("-"), p.accept("+"), p.accept(","):
		return ir.New(ir.Unknown, at, p.unary())
	case p.sees("["):
		typeName := p.bracketed()
		if c := p.peek(); c != 0 && (strings.IndexByte(`$"'(@[{`, c) >= 0 || isDigit(c)) {
			operand := p.unary()
			if typeName == "void" {
				return ir.New(ir.Block, at, operand, ir.New(ir.Null, at))
			}
			return operand
		}
		return p.suffixes(ir.Leaf(ir.Name, at, typeName))
	}
	return p.postfix()
}

func (p *parser) postfix() *ir.Node { return p.suffixes(p.primary()) }

func (p *parser) suffixes(node *ir.Node) *ir.Node {
	for {
		rest := strings.TrimPrefix(p.rest(), "?")
		switch {
		case strings.HasPrefix(rest, "::"), strings.HasPrefix(rest, ".") && !strings.HasPrefix(rest, ".."):
			p.at = len(p.source) - len(strings.TrimLeft(rest, ".:"))
			node = p.member(node)
		case strings.HasPrefix(p.rest(), "["):
			node = ir.New(ir.Member, p.at, node, p.within("[", "]", p.value))
		case strings.HasPrefix(rest, "++"), strings.HasPrefix(rest, "--"):
			p.at += 2
			return ir.New(ir.Assign, node.At, node, ir.New(ir.Unknown, node.At))
		default:
			return node
		}
	}
}

func (p *parser) member(owner *ir.Node) *ir.Node {
	p.skipLines()
	at := p.at
	key := ir.Leaf(ir.Text, at, p.name(""))
	if key.Text == "" {
		key = p.primary()
	}
	node := ir.New(ir.Member, at, owner, key)
	if !strings.HasPrefix(p.rest(), "(") {
		return node
	}
	key.Text = strings.ToLower(key.Text)
	call := ir.New(ir.Call, at, node)
	return p.within("(", ")", func() *ir.Node {
		for more := !p.sees(")"); more; more = p.accept(",") {
			p.skipLines()
			call.Kids = append(call.Kids, p.expression(false))
			p.skipLines()
		}
		return call
	})
}

func (p *parser) primary() *ir.Node {
	c := p.peek()
	at := p.at
	switch {
	case p.sees("$("):
		p.at++
		return ir.New(ir.Collect, at, p.within("(", ")", p.statements))
	case p.sees("@("):
		p.at++
		list := p.within("(", ")", p.statements)
		if len(list.Kids) == 1 && list.Kids[0].Is(ir.Emit) && list.Kids[0].Kid(0).Is(ir.List) {
			return list.Kids[0].Kid(0)
		}
		return ir.New(ir.List, at, ir.New(ir.Spread, at, ir.New(ir.Collect, at, list)))
	case p.sees("@{"):
		p.at++
		return p.within("{", "}", p.pairs)
	case c == '"' || c == '\'' || p.sees(`@"`) || p.sees("@'"):
		return p.string()
	case c == '$':
		return p.variable()
	case c == '@':
		return ir.New(ir.Spread, at, p.variable())
	case c == '(':
		return p.condition()
	case c == '{':
		return p.within("{", "}", p.body)
	case isDigit(c):
		number := ir.Leaf(ir.Number, at, p.name(""))
		if rest := p.rest(); len(rest) > 1 && rest[0] == '.' && isDigit(rest[1]) {
			number.Text += p.name(".")
		}
		return number
	}
	p.fail(at, "expected an expression", false)
	return ir.New(ir.Unknown, at)
}

func (p *parser) pairs() *ir.Node {
	table := ir.New(ir.Object, p.at)
	for p.skipLines(); !p.endsStatement(); p.skipLines() {
		at := p.at
		key := ir.Leaf(ir.Text, at, p.name("-"))
		if key.Text == "" {
			key = p.postfix()
		}
		if !p.accept("=") {
			p.fail(p.at, "expected =", false)
		}
		p.skipLines()
		table.Kids = append(table.Kids, ir.New(ir.Pair, at, key, p.value()))
		p.accept(";")
	}
	return table
}
