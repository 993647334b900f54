// Package powershell translates PowerShell scripts. Names of variables, commands and methods are put
// in lower case, and a pipeline becomes nested calls whose first argument is the input.
package powershell

import (
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/hook/script/ir"
)

// Parse translates a script. A syntax error is certain only where the rule is plain, as for an open bracket.
func Parse(source string) (*ir.Node, *ir.SyntaxError) {
	p := &parser{source: source}
	script := p.body()
	if p.at < len(source) {
		p.fail(p.at, "unexpected text", false)
	}
	if p.fault != nil {
		return nil, p.fault
	}
	return script, nil
}

// body reads the parameters and statements of a script or a function.
func (p *parser) body() *ir.Node {
	function := ir.New(ir.Function, p.at, ir.New(ir.List, p.at), nil)
	start := p.at
	for p.skipLines(); p.peek() == '['; p.skipLines() {
		p.bracketed()
	}
	if p.keyword("param") {
		function.Kids[0] = p.parameters()
	} else {
		p.at = start
	}
	function.Kids[1] = p.statements()
	return function
}

func (p *parser) parameters() *ir.Node {
	p.skipLines()
	list := ir.New(ir.List, p.at)
	for more := p.accept("("); more; more = p.accept(",") {
		for p.skipLines(); p.peek() == '['; p.skipLines() {
			p.bracketed()
		}
		if p.peek() != '$' {
			break
		}
		param := p.variable()
		if p.accept("=") {
			param = ir.New(ir.Or, param.At, param, p.expression(false))
		}
		list.Kids = append(list.Kids, param)
		p.skipLines()
	}
	p.close(")", list.At)
	return list
}

func (p *parser) statements() *ir.Node {
	block := ir.New(ir.Block, p.at)
	for {
		switch before := p.at; p.peek() {
		case '\n', ';':
			p.at++
		case 0, '}', ')':
			return block
		default:
			block.Kids = append(block.Kids, p.statement())
			if p.at == before {
				p.fail(p.at, "unexpected text", false)
			}
		}
	}
}

func (p *parser) block() *ir.Node { return p.within("{", "}", p.statements) }

func (p *parser) condition() *ir.Node { return p.within("(", ")", p.value) }

func (p *parser) within(opening, closing string, read func() *ir.Node) *ir.Node {
	defer p.enter()()
	p.skipLines()
	start := p.at
	if !p.accept(opening) {
		p.fail(start, "expected "+opening, false)
	}
	p.skipLines()
	node := read()
	p.close(closing, start)
	return node
}

func (p *parser) endsStatement() bool { return strings.IndexByte("\x00\n;})", p.peek()) >= 0 }

func (p *parser) statement() *ir.Node {
	defer p.enter()()
	p.peek()
	at := p.at
	switch word := strings.ToLower(p.name("-.")); word {
	case "if":
		return p.conditional(at)
	case "while":
		return ir.New(ir.While, at, p.condition(), p.block())
	case "for":
		return ir.New(ir.While, at, ir.New(ir.Unknown, at, ir.New(ir.Collect, at, p.within("(", ")", p.statements))),
			p.block())
	case "do":
		body := p.block()
		p.skipLines()
		p.name("")
		return ir.New(ir.While, at, ir.New(ir.Unknown, at, p.condition()), body)
	case "foreach":
		loop := p.within("(", ")", func() *ir.Node {
			target := p.primary()
			p.keyword("in")
			return ir.New(ir.Loop, at, target, p.value())
		})
		loop.Kids = append(loop.Kids, p.block())
		return loop
	case "switch":
		return p.cases(at)
	case "try":
		return p.try(at)
	case "function", "filter":
		return p.function(at)
	case "begin", "process", "end":
		return p.block()
	case "trap":
		return ir.New(ir.Try, at, nil, p.block())
	case "break", "continue":
		return ir.New(ir.Break, at)
	case "return", "throw", "exit":
		return p.leave(at, word)
	}
	p.at = at
	node := p.pipeline()
	for p.sees("&&") || p.sees("||") {
		p.at += 2
		node = ir.New(ir.Unknown, at, node, ir.New(ir.If, at, ir.New(ir.Unknown, at), p.statement()))
	}
	if node.Is(ir.Assign) || node.Is(ir.Declare) {
		return node
	}
	return ir.New(ir.Emit, at, node)
}

func (p *parser) leave(at int, word string) *ir.Node {
	var operand *ir.Node
	if !p.endsStatement() {
		operand = p.value()
	}
	switch word {
	case "throw":
		return ir.New(ir.Throw, at, operand)
	case "exit":
		return ir.CallOf(at, "exit", operand)
	}
	return ir.New(ir.Block, at, ir.New(ir.Emit, at, operand), ir.New(ir.Return, at))
}

// value reads a statement for what it yields.
func (p *parser) value() *ir.Node {
	node := p.statement()
	if node.Is(ir.Emit) && !node.Kid(0).Is(ir.Call) {
		return node.Kid(0)
	}
	if node.Is(ir.Assign) || node.Is(ir.Declare) {
		return node
	}
	return ir.New(ir.Collect, node.At, node)
}

func (p *parser) conditional(at int) *ir.Node {
	defer p.enter()()
	condition := p.condition()
	if p.skipLines(); !p.sees("{") {
		p.fail(p.at, "a block must follow the condition of an if", true)
	}
	node := ir.New(ir.If, at, condition, p.block(), nil)
	if p.keyword("elseif") {
		node.Kids[2] = p.conditional(p.at)
	} else if p.keyword("else") {
		node.Kids[2] = p.block()
	}
	return node
}

func (p *parser) try(at int) *ir.Node {
	node := ir.New(ir.Try, at, p.block(), nil, nil)
	for p.keyword("catch") {
		for p.peek() == '[' {
			p.bracketed()
			p.accept(",")
		}
		node.Kids[1] = p.block()
	}
	if p.keyword("finally") {
		node.Kids[2] = p.block()
	}
	return node
}

func (p *parser) function(at int) *ir.Node {
	p.peek()
	name := ir.Leaf(ir.Name, at, strings.TrimPrefix(strings.ToLower(p.name("-:")), "script:"))
	var params *ir.Node
	if p.sees("(") {
		params = p.parameters()
	}
	function := p.within("{", "}", p.body)
	if params != nil {
		function.Kids[0] = params
	}
	return ir.New(ir.Declare, at, name, function)
}

func (p *parser) cases(at int) *ir.Node {
	comparison := ir.Glob
	for p.accept("-") {
		if strings.EqualFold(p.name(""), "regex") {
			comparison = ir.Match
		}
	}
	subject := ir.Leaf(ir.Name, at, "$_")
	start := ir.New(ir.Declare, at, subject, p.condition())
	once := ir.New(ir.While, at, ir.Leaf(ir.Bool, at, "true")) // what break leaves
	return ir.New(ir.Block, at, start, p.within("{", "}", func() *ir.Node {
		for last := once; !p.endsStatement(); p.skipLines() {
			matches := ir.Leaf(ir.Bool, p.at, "true")
			if !p.keyword("default") {
				matches = ir.New(comparison, p.at, subject, p.argument())
			}
			clause := ir.New(ir.If, at, matches, p.block())
			last.Kids, last = append(last.Kids, clause), clause
			p.accept(";")
		}
		return once
	}))
}

func (p *parser) pipeline() *ir.Node {
	var node *ir.Node
	if c := p.peek(); isLetter(c) || c == '&' || c == '.' {
		node = p.command(nil)
	} else {
		node = p.expression(true)
		if assignment := p.assignment(node); assignment != nil {
			return assignment
		}
		node = p.redirections(node)
	}
	for p.sees("|") && !p.sees("||") {
		p.at++
		p.skipLines()
		node = p.command(ir.New(ir.Collect, node.At, ir.New(ir.Emit, node.At, node)))
	}
	return node
}

func (p *parser) assignment(target *ir.Node) *ir.Node {
	for _, operator := range []string{"=", "+=", "-=", "??="} {
		if p.accept(operator) {
			p.skipLines()
			value := p.value()
			if operator != "=" {
				value = ir.New(ir.Concat, target.At, target, value)
			}
			return ir.New(ir.Declare, target.At, target, value)
		}
	}
	return nil
}

// command reads a command and its arguments. Input is what is piped into it, or nil.
func (p *parser) command(input *ir.Node) *ir.Node {
	p.peek()
	call := ir.New(ir.Call, p.at, nil)
	switch {
	case p.accept(". "):
		call.Kids[0] = ir.Leaf(ir.Name, call.At, "import-module")
	case p.accept("&"):
		call.Kids[0] = p.argument()
	default:
		call.Kids[0] = ir.Leaf(ir.Name, call.At, strings.ToLower(p.bareWord()))
	}
	if input != nil {
		call.Kids = append(call.Kids, ir.New(ir.Pair, call.At, ir.Leaf(ir.Text, call.At, "inputobject"), input))
	}
	node := call
	for !p.endsCommand() {
		if p.seesRedirection() {
			node = p.redirections(node)
		} else if rest := p.rest(); len(rest) > 1 && rest[0] == '-' && isLetter(rest[1]) {
			call.Kids = append(call.Kids, p.namedArgument())
		} else {
			call.Kids = append(call.Kids, p.argument())
		}
	}
	return node
}

func (p *parser) endsCommand() bool { return p.endsStatement() || p.sees("|") || p.sees("&&") }

func (p *parser) namedArgument() *ir.Node {
	at := p.at
	p.at++
	name := strings.ToLower(p.name("-"))
	value := ir.Leaf(ir.Bool, at, "true")
	isSwitch := slices.Contains([]string{"compress", "raw", "force", "nonewline", "ashashtable", "parent"}, name)
	if p.accept(":") || !isSwitch && !p.endsCommand() && !p.sees("-") && !p.seesRedirection() {
		value = p.argument()
	}
	return ir.New(ir.Pair, at, ir.Leaf(ir.Text, at, name), value)
}

func (p *parser) seesRedirection() bool {
	p.peek()
	return strings.HasPrefix(strings.TrimLeft(p.rest()[:min(2, len(p.rest()))], "123456*"), ">")
}

func (p *parser) redirections(node *ir.Node) *ir.Node {
	for p.seesRedirection() {
		operator := p.name("*>&")
		if !strings.Contains(operator, "&") {
			p.argument()
		}
		if strings.IndexByte(">1*", operator[0]) >= 0 {
			node = ir.New(ir.Block, node.At, ir.New(ir.Collect, node.At, node), ir.New(ir.Null, node.At))
		}
	}
	return node
}

func (p *parser) bareWord() string {
	rest := p.rest()
	length := strings.IndexAny(rest, " \t\r\n;|(){},")
	if length < 0 {
		length = len(rest)
	}
	if length == 0 {
		p.fail(p.at, "unexpected text", false)
		return ""
	}
	p.at += length
	return rest[:length]
}

// argument reads an argument of a command, where a word without quotes is a text.
func (p *parser) argument() *ir.Node {
	list := ir.New(ir.List, p.at)
	for {
		if c := p.peek(); c != 0 && strings.IndexByte(`$"'({@`, c) >= 0 {
			node := p.postfix()
			if rest := p.rest(); strings.HasPrefix(rest, `\`) || strings.HasPrefix(rest, "/") {
				node = ir.New(ir.Concat, node.At, node, ir.Leaf(ir.Text, p.at, p.bareWord()))
			}
			list.Kids = append(list.Kids, node)
		} else {
			at := p.at
			list.Kids = append(list.Kids, ir.Leaf(ir.Text, at, p.bareWord()))
		}
		if !p.accept(",") {
			break
		}
		p.skipLines()
	}
	if len(list.Kids) == 1 {
		return list.Kids[0]
	}
	return list
}
