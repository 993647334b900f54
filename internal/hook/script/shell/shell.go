// Package shell translates sh and bash scripts, which mvdan's parser reads.
package shell

import (
	"errors"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookproof/hookproof/internal/hook/script/ir"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// Parse translates a script. It also returns the first construct that dash lacks, or nil.
func Parse(text string) (*ir.Node, *Bashism, *ir.SyntaxError) {
	file, err := syntax.NewParser(syntax.Variant(syntax.LangBash)).Parse(strings.NewReader(text), "")
	if refused, ok := errors.AsType[syntax.ParseError](err); ok {
		return nil, nil, &ir.SyntaxError{At: offset(refused.Pos), Cause: refused.Text, Certain: bashRefuses(refused)}
	}
	if err != nil {
		return nil, nil, &ir.SyntaxError{Cause: err.Error()}
	}
	return statements(file.Stmts), firstBashism(file), nil
}

// bashRefuses reports whether bash itself stops at a fault. It is more lenient than the parser
// within arithmetic and expansions, which it reads only when it gets there.
func bashRefuses(fault syntax.ParseError) bool {
	if strings.Contains(fault.Text, "((") || strings.Contains(fault.Text, "${") {
		return false
	}
	return slices.ContainsFunc([]string{
		"must end with", "without closing quote", "without matching", "can only be used", "must be followed by `then",
		"must be followed by `do", "must be followed by a statement",
	}, func(phrase string) bool { return strings.Contains(fault.Text, phrase) })
}

func offset(pos syntax.Pos) int { return int(pos.Offset()) }

func at(node syntax.Node) int { return offset(node.Pos()) }

func statements(list []*syntax.Stmt) *ir.Node { return ir.Of(ir.Block, 0, list, statement) }

func statement(stmt *syntax.Stmt) *ir.Node {
	node := command(stmt.Cmd)
	if isBareExec(stmt.Cmd) {
		node = nil // the redirections hold for the rest of the script
	}
	inner := &node
	if node.Is(ir.Scope) {
		inner = &node.Kids[1] // in A=$(cat) command <file, bash gives cat the stdin from before
	}
	for _, redirect := range slices.Backward(stmt.Redirs) {
		*inner = redirected(*inner, redirect)
	}
	if stmt.Background {
		node = ir.New(ir.Unknown, at(stmt), ir.New(ir.Subshell, at(stmt), node))
	}
	if stmt.Negated {
		node = ir.New(ir.Not, at(stmt), node)
	}
	return node
}

func isBareExec(cmd syntax.Command) bool {
	call, ok := cmd.(*syntax.CallExpr)
	return ok && len(call.Args) == 1 && call.Args[0].Lit() == "exec"
}

func redirected(body *ir.Node, redirect *syntax.Redirect) *ir.Node {
	descriptor := ""
	if redirect.N != nil {
		descriptor = redirect.N.Value
	}
	node := ir.New(ir.Redirect, at(redirect), body, word(redirect.Word))
	switch redirect.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		node.Text, node.Kids[1] = ir.FromText, hereDocument(redirect)
	case syntax.WordHdoc:
		node.Text = ir.FromText
	case syntax.RdrIn, syntax.DplIn, syntax.RdrInOut:
		node.Text = ir.FromOther
	default:
		node.Text = ir.ToFile // or a descriptor that we do not follow
		if target := redirect.Word.Lit(); target == "/dev/stderr" || redirect.Op == syntax.DplOut && target == "2" {
			node.Text = ir.ToStderr
		}
	}
	reads := node.Text == ir.FromText || node.Text == ir.FromOther
	switch {
	case descriptor != "" && (reads && descriptor != "0" || !reads && descriptor != "1"):
		if reads {
			return ir.New(ir.Block, node.At, ir.New(ir.Opaque, node.At, node.Kids[1]), body)
		}
		return body
	case slices.Contains([]string{"/dev/stdin", "/dev/stdout"}, redirect.Word.Lit()),
		redirect.Op == syntax.DplIn && redirect.Word.Lit() == "0",
		redirect.Op == syntax.DplOut && redirect.Word.Lit() == "1":
		return body
	}
	return node
}

func command(cmd syntax.Command) *ir.Node {
	switch cmd := cmd.(type) {
	case *syntax.CallExpr:
		return call(cmd)
	case *syntax.DeclClause:
		return declaration(cmd)
	case *syntax.BinaryCmd:
		return binary(cmd)
	case *syntax.IfClause:
		return conditional(cmd)
	case *syntax.CaseClause:
		return cases(cmd)
	case *syntax.WhileClause:
		condition := statements(cmd.Cond)
		if cmd.Until {
			condition = ir.New(ir.Not, at(cmd), condition)
		}
		return ir.New(ir.While, at(cmd), condition, statements(cmd.Do))
	case *syntax.ForClause:
		loop, ok := cmd.Loop.(*syntax.WordIter)
		if !ok {
			return ir.New(ir.While, at(cmd), arithmetic(cmd.Loop), statements(cmd.Do))
		}
		return ir.New(ir.Loop, at(cmd), ir.Leaf(ir.Name, at(loop), loop.Name.Value),
			ir.Of(ir.List, at(loop), loop.Items, word), statements(cmd.Do))
	case *syntax.Block:
		return statements(cmd.Stmts)
	case *syntax.Subshell:
		return ir.New(ir.Subshell, at(cmd), statements(cmd.Stmts))
	case *syntax.FuncDecl:
		if cmd.Name == nil {
			return ir.New(ir.Unknown, at(cmd))
		}
		return ir.New(ir.Assign, at(cmd), ir.Leaf(ir.Name, at(cmd), FunctionPrefix+cmd.Name.Value),
			ir.New(ir.Function, at(cmd), nil, statement(cmd.Body)))
	case *syntax.TestClause:
		return test(cmd.X)
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			return statement(cmd.Stmt)
		}
	case *syntax.ArithmCmd, *syntax.LetClause:
		return arithmetic(cmd)
	}
	return ir.New(ir.Unknown, 0)
}

// FunctionPrefix keeps the names of functions apart from those of variables.
const FunctionPrefix = "function "

// arithmetic forgets the value of each variable that a calculation names without a dollar sign, as it may set it.
func arithmetic(calculation syntax.Node) *ir.Node {
	node := ir.New(ir.Unknown, at(calculation))
	for part := range syntax.Preorder(calculation) {
		if w, ok := part.(*syntax.Word); ok && syntax.ValidName(w.Lit()) {
			node.Kids = append(node.Kids,
				ir.New(ir.Assign, at(w), ir.Leaf(ir.Name, at(w), w.Lit()), ir.New(ir.Unknown, at(w))))
		}
	}
	return node
}

func call(cmd *syntax.CallExpr) *ir.Node {
	if len(cmd.Args) == 0 {
		return assignments(ir.Assign, cmd.Assigns)
	}
	node := ir.Of(ir.Command, at(cmd), cmd.Args, word)
	args := node.Kids
	switch cmd.Args[0].Lit() {
	case "return":
		node = ir.New(ir.Return, at(cmd), ir.New(ir.Status, at(cmd), args[1:]...))
	case "break", "continue":
		node = ir.New(ir.Break, at(cmd))
	case "[", "test":
		if cmd.Args[len(args)-1].Lit() == "]" {
			args = args[:len(args)-1]
		}
		node = classicTest(at(cmd), args[1:])
	case "read", "mapfile", "readarray", "getopts":
		node = read(cmd)
	}
	if len(cmd.Assigns) == 0 {
		return node
	}
	return ir.New(ir.Scope, at(cmd), assignments(ir.Declare, cmd.Assigns), node)
}

// read gives one variable the input, and several an unknown part of it.
func read(cmd *syntax.CallExpr) *ir.Node {
	var names []string
	for _, arg := range cmd.Args[1:] {
		if syntax.ValidName(arg.Lit()) {
			names = append(names, arg.Lit())
		}
	}
	input := ir.New(ir.Capture, at(cmd), ir.New(ir.Command, at(cmd), ir.Leaf(ir.Text, at(cmd), "read")))
	if len(names) != 1 || cmd.Args[0].Lit() != "read" {
		input = ir.New(ir.Unknown, at(cmd), input)
	}
	if len(names) == 0 {
		names = []string{"REPLY"}
	}
	node := ir.New(ir.Unknown, at(cmd))
	for _, name := range names {
		node.Kids = append(node.Kids, ir.New(ir.Assign, at(cmd), ir.Leaf(ir.Name, at(cmd), name), input))
	}
	return node
}

func declaration(cmd *syntax.DeclClause) *ir.Node {
	if cmd.Variant.Value == "export" || cmd.Variant.Value == "readonly" {
		return assignments(ir.Assign, lists.Filter(cmd.Args, func(a *syntax.Assign) bool { return !a.Naked }))
	}
	return assignments(ir.Declare, cmd.Args)
}

func assignments(kind ir.Kind, list []*syntax.Assign) *ir.Node {
	block := ir.New(ir.Unknown, 0)
	for _, a := range list {
		if a.Name == nil {
			continue
		}
		name, value := ir.Leaf(ir.Name, at(a), a.Name.Value), word(a.Value)
		switch {
		case a.Array != nil:
			value = ir.Of(ir.List, at(a), a.Array.Elems, func(e *syntax.ArrayElem) *ir.Node { return word(e.Value) })
			if a.Append {
				value = ir.New(ir.Unknown, at(a), value)
			}
		case a.Index != nil:
			value = ir.New(ir.Unknown, at(a), value)
		case a.Append:
			value = ir.New(ir.Concat, at(a), name, value)
		}
		block.Kids = append(block.Kids, ir.New(kind, at(a), name, value))
	}
	return block
}

func binary(cmd *syntax.BinaryCmd) *ir.Node {
	left, right := statement(cmd.X), statement(cmd.Y)
	switch {
	case cmd.Op == syntax.AndStmt:
		return ir.New(ir.And, at(cmd.Y), left, right)
	case cmd.Op == syntax.OrStmt:
		return ir.New(ir.Or, at(cmd.Y), left, right)
	case left.Is(ir.Pipe):
		left.Kids = append(left.Kids, right)
		return left
	}
	return ir.New(ir.Pipe, at(cmd.Y), left, right)
}

func conditional(cmd *syntax.IfClause) *ir.Node {
	if len(cmd.Cond) == 0 {
		return statements(cmd.Then)
	}
	otherwise := succeeds(cmd)
	if cmd.Else != nil {
		otherwise = conditional(cmd.Else)
	}
	return ir.New(ir.If, at(cmd), statements(cmd.Cond), statements(cmd.Then), otherwise)
}

// succeeds is the status of an if or a case of which no branch is taken.
func succeeds(cmd syntax.Command) *ir.Node { return ir.Leaf(ir.Bool, at(cmd), "true") }

func cases(cmd *syntax.CaseClause) *ir.Node {
	subject := ir.Leaf(ir.Name, at(cmd), "case subject")
	chain := succeeds(cmd)
	for _, item := range slices.Backward(cmd.Items) {
		matches := ir.Leaf(ir.Bool, at(item), "false")
		for _, pattern := range item.Patterns {
			matches = ir.New(ir.Or, at(item), matches, ir.New(ir.Glob, at(pattern), subject, word(pattern)))
		}
		chain = ir.New(ir.If, at(item), matches, statements(item.Stmts), chain)
	}
	return ir.New(ir.Block, at(cmd), ir.New(ir.Declare, at(cmd), subject, word(cmd.Word)), chain)
}
