package javascript

import (
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"github.com/hookproof/hookproof/internal/hook/script/ir"
)

func (t *translator) expression(expr js.IExpr) *ir.Node {
	switch expr := expr.(type) {
	case nil:
		return nil
	case *js.Var:
		if name := string(expr.Data); name != "undefined" {
			return t.name(name)
		}
		return t.node(ir.Null)
	case *js.LiteralExpr:
		return t.literal(*expr)
	case *js.VarDecl:
		return t.variables(expr)
	case *js.GroupExpr:
		return t.expression(expr.X)
	case *js.CommaExpr:
		return ir.Of(ir.Block, t.at, expr.List, t.expression)
	case *js.TemplateExpr:
		return t.template(expr)
	case *js.ArrayExpr:
		return ir.Of(ir.List, t.at, expr.List, func(e js.Element) *ir.Node { return t.spreadIf(e.Spread, e.Value) })
	case *js.ObjectExpr:
		return ir.Of(ir.Object, t.at, expr.List, t.member)
	case *js.DotExpr:
		owner, key := t.expression(expr.X), t.property(expr.Y)
		return ir.New(ir.Member, key.At, owner, key)
	case *js.IndexExpr:
		return t.node(ir.Member, t.expression(expr.X), t.expression(expr.Y))
	case *js.ImportMetaExpr:
		return t.name("import.meta")
	case *js.CallExpr:
		return t.call(expr.X, &expr.Args)
	case *js.NewExpr:
		return t.call(expr.X, expr.Args)
	case *js.UnaryExpr:
		return t.unary(expr)
	case *js.BinaryExpr:
		return t.binary(expr)
	case *js.CondExpr:
		return t.node(ir.If, t.expression(expr.Cond), t.expression(expr.X), t.expression(expr.Y))
	case *js.FuncDecl:
		return t.function(expr.Params, expr.Body)
	case *js.ArrowFunc:
		return t.function(expr.Params, expr.Body)
	case *js.MethodDecl:
		return t.function(expr.Params, expr.Body)
	case *js.ClassDecl:
		return t.class(expr)
	case *js.YieldExpr:
		return t.node(ir.Opaque, t.expression(expr.X))
	}
	return t.node(ir.Unknown)
}

func (t *translator) literal(literal js.LiteralExpr) *ir.Node {
	at, text := t.place(literal.Data), string(literal.Data)
	switch {
	case literal.TokenType == js.StringToken:
		return t.text(literal.Data)
	case literal.TokenType == js.RegExpToken:
		return ir.Leaf(ir.Regex, at+1, text[1:max(1, strings.LastIndexByte(text, '/'))])
	case js.IsNumeric(literal.TokenType):
		return ir.Leaf(ir.Number, at, text)
	case text == "true" || text == "false":
		return ir.Leaf(ir.Bool, at, text)
	case text == "null":
		return t.node(ir.Null)
	}
	return t.name(text) // this, super or import
}

// text translates a string with its quotes, or a part of a template with its delimiters.
func (t *translator) text(token []byte) *ir.Node {
	inner := string(token[1 : len(token)-1])
	if token[len(token)-1] == '{' {
		inner = strings.TrimSuffix(inner, "$")
	}
	return ir.Leaf(ir.Text, t.place(token)+1, ir.Unescape(inner))
}

func (t *translator) template(expr *js.TemplateExpr) *ir.Node {
	node := t.node(ir.Concat)
	for _, part := range expr.List {
		node.Kids = append(node.Kids, t.text(part.Value), t.expression(part.Expr))
	}
	node.Kids = append(node.Kids, t.text(expr.Tail))
	if expr.Tag != nil {
		node.Kind = ir.Opaque
	}
	return node
}

func (t *translator) spreadIf(spread bool, expr js.IExpr) *ir.Node {
	if spread {
		return t.node(ir.Spread, t.expression(expr))
	}
	return t.expression(expr)
}

// property translates the name after a dot or before a colon.
func (t *translator) property(name js.IExpr) *ir.Node {
	switch name := name.(type) {
	case js.LiteralExpr:
		if name.TokenType == js.StringToken {
			return t.text(name.Data)
		}
		return ir.Leaf(ir.Text, t.place(name.Data), string(name.Data))
	case *js.Var:
		return ir.Leaf(ir.Text, t.at, string(name.Data))
	}
	return t.node(ir.Unknown)
}

func (t *translator) key(name *js.PropertyName) *ir.Node {
	switch {
	case name == nil:
		return t.node(ir.Unknown)
	case name.Computed != nil:
		return t.expression(name.Computed)
	}
	return t.property(name.Literal)
}

func (t *translator) member(property js.Property) *ir.Node {
	if property.Spread {
		return t.spreadIf(true, property.Value)
	}
	if method, ok := property.Value.(*js.MethodDecl); ok {
		property.Name = &method.Name.PropertyName
	}
	return pair(t.key(property.Name), t.expression(property.Value))
}

// pair returns a member of an object or of a pattern, at the place of its key.
// The parser copies the key of a shorthand, and its variable knows only the place where it first appears.
func pair(key, value *ir.Node) *ir.Node { return ir.New(ir.Pair, key.At, key, value) }

func (t *translator) class(expr *js.ClassDecl) *ir.Node {
	members := t.node(ir.Object)
	for _, element := range expr.List {
		if method := element.Method; method != nil {
			members.Kids = append(members.Kids, t.node(ir.Pair, t.key(&method.Name.PropertyName), t.expression(method)))
		}
	}
	return t.node(ir.Class, members)
}

func (t *translator) call(function js.IExpr, args *js.Args) *ir.Node {
	callee := t.expression(function)
	node := t.node(ir.Call, callee)
	if args != nil {
		for _, arg := range args.List {
			node.Kids = append(node.Kids, t.spreadIf(arg.Rest, arg.Value))
		}
	}
	if callee.Is(ir.Name) && len(node.Kids) > 1 {
		if callee.Text == "require" || callee.Text == "import" {
			imported := t.node(ir.Import, node.Kids[1])
			imported.Text = callee.Text
			return imported
		}
		node.At = firstPlace(node.Kids[1])
	}
	return node
}

// firstPlace returns the place of an argument's first token, which is the nearest that is known to a function's name.
func firstPlace(node *ir.Node) int {
	for node.Kid(0) != nil && !node.Kid(0).Is(ir.Name) {
		node = node.Kids[0]
	}
	return node.At
}

func (t *translator) unary(expr *js.UnaryExpr) *ir.Node {
	operand := t.expression(expr.X)
	switch expr.Op {
	case js.AwaitToken:
		return operand
	case js.NotToken:
		return t.node(ir.Not, operand)
	case js.TypeofToken:
		return ir.CallOf(t.at, "typeof", operand)
	case js.VoidToken:
		return t.node(ir.Block, operand, t.node(ir.Null))
	case js.PreIncrToken, js.PostIncrToken, js.PreDecrToken, js.PostDecrToken:
		return t.node(ir.Assign, operand, t.node(ir.Unknown))
	}
	return t.node(ir.Unknown, operand)
}

func (t *translator) binary(expr *js.BinaryExpr) *ir.Node {
	left, right := t.expression(expr.X), t.expression(expr.Y)
	operator := expr.Op.String()
	switch operator {
	case "=":
		return t.node(ir.Assign, left, right)
	case "+=", "-=", "*=", "/=", "|=", "&=", "&&=", "||=", "??=":
		return t.node(ir.Assign, left, ir.Binary(t.at, left, strings.TrimSuffix(operator, "="), right))
	}
	return ir.Binary(t.at, left, operator, right)
}

func (t *translator) function(params js.Params, body js.BlockStmt) *ir.Node {
	list := t.withRest(ir.Of(ir.List, t.at, params.List, t.element), params.Rest)
	return t.node(ir.Function, list, t.block(ir.Block, body.List))
}

// withRest adds to a pattern the target that takes what its others leave, if there is one.
func (t *translator) withRest(pattern *ir.Node, rest js.IBinding) *ir.Node {
	if rest != nil {
		pattern.Kids = append(pattern.Kids, t.node(ir.Spread, t.target(rest)))
	}
	return pattern
}

func (t *translator) element(element js.BindingElement) *ir.Node {
	if element.Default != nil {
		return t.node(ir.Or, t.target(element.Binding), t.expression(element.Default))
	}
	return t.target(element.Binding)
}

func (t *translator) target(binding js.IBinding) *ir.Node {
	switch binding := binding.(type) {
	case *js.Var:
		return ir.Leaf(ir.Name, t.place(binding.Data), string(binding.Data))
	case *js.BindingArray:
		return t.withRest(ir.Of(ir.List, t.at, binding.List, t.element), binding.Rest)
	case *js.BindingObject:
		object := ir.Of(ir.Object, t.at, binding.List, func(item js.BindingObjectItem) *ir.Node {
			return pair(t.key(item.Key), t.element(item.Value))
		})
		if binding.Rest == nil { // unlike the others, it is a pointer
			return object
		}
		return t.withRest(object, binding.Rest)
	}
	return nil
}
