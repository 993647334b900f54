// Package python translates Python 3. Its parser accepts more than Python does,
// so it calls a syntax error certain only where the rule is plain.
package python

import (
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/hook/script/ir"
)

// Parse translates a program.
func Parse(source string) (*ir.Node, *ir.SyntaxError) {
	tokens, fault := tokenize(source, 0)
	if fault != nil {
		return nil, fault
	}
	p := &parser{source: source, tokens: tokens}
	program := p.statements()
	if p.peek().kind != end {
		p.fail("unexpected text", false)
	}
	if p.fault != nil {
		return nil, p.fault
	}
	return program, nil
}

type parser struct {
	source string
	tokens []token // those not yet read; the last one is never taken
	fault  *ir.SyntaxError
	depth  int
	outer  []string // the names that the current function declares global or nonlocal
}

func (p *parser) peek() token { return p.tokens[0] }

func (p *parser) next() token {
	t := p.tokens[0]
	if len(p.tokens) > 1 {
		p.tokens = p.tokens[1:]
	}
	return t
}

// fail keeps the first fault and skips to the end, at which every loop stops.
func (p *parser) fail(cause string, certain bool) {
	if p.fault == nil {
		p.fault = &ir.SyntaxError{At: p.peek().at, Cause: cause, Certain: certain}
	}
	p.tokens = p.tokens[len(p.tokens)-1:]
}

func (p *parser) sees(words ...string) bool {
	t := p.peek()
	return (t.kind == name || t.kind == operator) && slices.Contains(words, t.text)
}

func (p *parser) accept(word string) bool {
	found := p.sees(word)
	if found {
		p.next()
	}
	return found
}

func (p *parser) expect(word string) {
	if !p.accept(word) {
		p.fail("expected "+word, word == ":" && p.peek().kind == newline)
	}
}

// enter counts one level of nesting, and returns the function that leaves it.
func (p *parser) enter() func() {
	if p.depth++; p.depth > ir.MaxDepth {
		p.fail("it is nested too deeply", false)
	}
	return func() { p.depth-- }
}

func (p *parser) statements() *ir.Node {
	block := ir.New(ir.Block, p.peek().at)
	for p.peek().kind != end && p.peek().kind != dedent {
		block.Kids = append(block.Kids, p.statement())
	}
	return block
}

// suite reads a colon and the statements that it governs.
func (p *parser) suite() *ir.Node {
	p.expect(":")
	if p.peek().kind != newline {
		return p.simpleLine()
	}
	p.next()
	if p.peek().kind != indent {
		p.fail("expected an indented block", true)
	}
	p.next()
	block := p.statements()
	p.next()
	return block
}

func (p *parser) statement() *ir.Node {
	defer p.enter()()
	p.accept("async")
	at := p.peek().at
	switch {
	case p.peek().kind == indent:
		p.fail("unexpected indentation", true)
		return nil
	case p.accept("@"):
		p.simpleLine()
		return nil
	case p.accept("if"):
		return p.conditional()
	case p.accept("while"):
		return p.withElse(ir.New(ir.While, at, p.expression(), p.suite()))
	case p.accept("for"):
		target := p.targets()
		p.expect("in")
		return p.withElse(ir.New(ir.Loop, at, target, p.expressions(), p.suite()))
	case p.accept("try"):
		return p.try(at)
	case p.accept("with"):
		return ir.New(ir.Block, at, p.expressions(), p.suite())
	case p.accept("def"):
		return p.function()
	case p.accept("class"):
		return p.class()
	case p.sees("match") && p.opensBlock():
		return p.cases()
	}
	return p.simpleLine()
}

// opensBlock reports whether the current line ends in a colon.
func (p *parser) opensBlock() bool {
	i := slices.IndexFunc(p.tokens, func(t token) bool { return t.kind == newline })
	return i > 0 && p.tokens[i-1].kind == operator && p.tokens[i-1].text == ":"
}

func (p *parser) conditional() *ir.Node {
	defer p.enter()()
	node := ir.New(ir.If, p.peek().at, p.expression(), p.suite(), nil)
	if p.accept("elif") {
		node.Kids[2] = p.conditional()
	} else if p.accept("else") {
		node.Kids[2] = p.suite()
	}
	return node
}

func (p *parser) withElse(loop *ir.Node) *ir.Node {
	if p.accept("else") {
		return ir.New(ir.Block, loop.At, loop, ir.New(ir.If, loop.At, ir.New(ir.Unknown, loop.At), p.suite()))
	}
	return loop
}

func (p *parser) try(at int) *ir.Node {
	node := ir.New(ir.Try, at, p.suite(), nil, nil)
	for p.accept("except") {
		var caught *ir.Node
		if !p.sees(":") {
			caught = p.expressions()
		}
		handler := ir.New(ir.Block, at, caught, p.suite())
		if node.Kids[1] != nil {
			handler = ir.New(ir.If, at, ir.New(ir.Unknown, at), node.Kids[1], handler)
		}
		node.Kids[1] = handler
	}
	if p.accept("else") {
		node.Kids[0] = ir.New(ir.Block, at, node.Kids[0], p.suite())
	}
	if p.accept("finally") {
		node.Kids[2] = p.suite()
	}
	return node
}

// cases translates a match statement. Only patterns that are plain values are compared.
func (p *parser) cases() *ir.Node {
	at := p.next().at
	subject := p.expressions()
	p.expect(":")
	p.next()
	p.next()
	block := ir.New(ir.Block, at)
	for p.accept("case") {
		matches := ir.New(ir.Unknown, at)
		for p.peek().kind != end && (!p.sees(":") || p.tokens[1].kind == text) {
			if t := p.next(); t.kind == text {
				matches.Kids = append(matches.Kids, ir.New(ir.Equal, t.at, subject, ir.Leaf(ir.Text, t.at, t.text)))
			} else if t.text == "{" {
				matches.Kids = append(matches.Kids, ir.New(ir.Opaque, t.at, subject))
			}
		}
		block.Kids = append(block.Kids, ir.New(ir.If, at, matches, p.suite()))
	}
	p.next()
	return block
}

func (p *parser) function() *ir.Node {
	t := p.next()
	if p.accept("[") { // type parameters
		p.items("]")
	}
	p.expect("(")
	params := p.parameters(")")
	p.expect(")")
	if p.accept("->") {
		p.expression()
	}
	enclosing := p.outer
	p.outer = nil
	body := p.suite()
	p.outer = enclosing
	return ir.New(ir.Declare, t.at, ir.Leaf(ir.Name, t.at, t.text), ir.New(ir.Function, t.at, params, body))
}

func (p *parser) parameters(closing string) *ir.Node {
	list := ir.New(ir.List, p.peek().at)
	for !p.sees(closing) && p.peek().kind != end {
		stars := ""
		if p.sees("*", "**", "/") {
			stars = p.next().text
		}
		if p.peek().kind == name {
			t := p.next()
			param := ir.Leaf(ir.Name, t.at, t.text)
			if closing != ":" && p.accept(":") {
				p.expression()
			}
			if p.accept("=") {
				param = ir.New(ir.Or, t.at, param, p.expression())
			} else if stars != "" {
				param = &ir.Node{Kind: ir.Spread, At: t.at, Text: stars, Kids: []*ir.Node{param}}
			}
			list.Kids = append(list.Kids, param)
		}
		if !p.accept(",") {
			break
		}
	}
	return list
}

func (p *parser) class() *ir.Node {
	t := p.next()
	if p.accept("(") {
		p.items(")")
	}
	members := ir.New(ir.Object, t.at)
	for _, stmt := range p.suite().Kids {
		if stmt.Is(ir.Declare) && stmt.Kid(0).Is(ir.Name) {
			key := ir.Leaf(ir.Text, stmt.At, stmt.Kid(0).Text)
			members.Kids = append(members.Kids, ir.New(ir.Pair, stmt.At, key, stmt.Kid(1)))
		}
	}
	return ir.New(ir.Declare, t.at, ir.Leaf(ir.Name, t.at, t.text), ir.New(ir.Class, t.at, members))
}

func (p *parser) endsStatement() bool {
	return p.peek().kind == newline || p.peek().kind == end || p.sees(";")
}

func (p *parser) simpleLine() *ir.Node {
	block := ir.New(ir.Block, p.peek().at, p.simple())
	for p.accept(";") && !p.endsStatement() {
		block.Kids = append(block.Kids, p.simple())
	}
	if p.peek().kind != newline {
		p.fail("unexpected text", false)
	}
	p.next()
	return block
}

func (p *parser) simple() *ir.Node {
	at := p.peek().at
	switch {
	case p.accept("pass"):
		return nil
	case p.accept("break"), p.accept("continue"):
		return ir.New(ir.Break, at)
	case p.accept("return"):
		return ir.New(ir.Return, at, p.optional())
	case p.accept("raise"):
		node := ir.New(ir.Throw, at, p.optional())
		if p.accept("from") {
			p.expression()
		}
		return node
	case p.accept("global"), p.accept("nonlocal"):
		for !p.endsStatement() {
			p.outer = append(p.outer, p.next().text)
		}
		return nil
	case p.accept("assert"), p.accept("del"):
		return ir.New(ir.Unknown, at, p.expressions())
	case p.accept("import"):
		return p.imports()
	case p.accept("from"):
		return p.importFrom()
	case p.sees("print") && p.tokens[1].kind == text:
		p.fail("print needs parentheses in Python 3", true)
	}
	return p.assignment()
}

func (p *parser) optional() *ir.Node {
	if p.endsStatement() {
		return nil
	}
	return p.expressions()
}

func (p *parser) assignment() *ir.Node {
	defer p.enter()()
	left := p.expressions()
	if p.accept(":") {
		p.expression()
		if !p.sees("=") {
			return nil
		}
	}
	switch t := p.peek(); {
	case p.accept("="):
		return p.assign(left, p.assignment())
	case p.accept("+="):
		return p.assign(left, ir.New(ir.Concat, t.at, left, p.expressions()))
	case t.kind == operator && strings.HasSuffix(t.text, "="):
		p.next()
		return p.assign(left, ir.New(ir.Opaque, t.at, p.expressions()))
	}
	return left
}

// assign sets variables of the current function, and those further out that it has declared as such.
func (p *parser) assign(target, value *ir.Node) *ir.Node {
	if len(p.outer) > 0 {
		for part := range target.All() {
			part.Outer = part.Is(ir.Name) && slices.Contains(p.outer, part.Text)
		}
	}
	return ir.New(ir.Declare, target.At, target, value)
}

// dotted reads a module's name, with the leading dots of a relative one.
func (p *parser) dotted() *ir.Node {
	module := ir.Leaf(ir.Text, p.peek().at, "")
	for !p.endsStatement() && !p.sees("import", "as", ",") {
		module.Text += p.next().text
	}
	return module
}

func (p *parser) imports() *ir.Node {
	block := ir.New(ir.Block, p.peek().at)
	for more := true; more; more = p.accept(",") {
		module := p.dotted()
		local, _, nested := strings.Cut(module.Text, ".")
		if p.accept("as") {
			local = p.next().text
		} else if nested {
			// The name is that of the package, and the module is loaded all the same.
			block.Kids = append(block.Kids, p.assign(ir.New(ir.Object, module.At), ir.New(ir.Import, module.At, module)))
			module = ir.Leaf(ir.Text, module.At, local)
		}
		block.Kids = append(block.Kids,
			p.assign(ir.Leaf(ir.Name, module.At, local), ir.New(ir.Import, module.At, module)))
	}
	return block
}

// importFrom takes names from a module as a pattern takes them from an object.
func (p *parser) importFrom() *ir.Node {
	module := p.dotted()
	p.expect("import")
	target := ir.New(ir.Object, module.At)
	if p.accept("*") {
		target = ir.Leaf(ir.Name, module.At, "*")
	}
	parenthesized := p.accept("(")
	for ; p.peek().kind == name; p.accept(",") {
		t := p.next()
		local := ir.Leaf(ir.Name, t.at, t.text)
		if p.accept("as") {
			local.Text = p.next().text
		}
		target.Kids = append(target.Kids, ir.New(ir.Pair, t.at, ir.Leaf(ir.Text, t.at, t.text), local))
	}
	if parenthesized {
		p.expect(")")
	}
	return p.assign(target, ir.New(ir.Import, module.At, module))
}
