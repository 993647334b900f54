package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookproof/hookproof/internal/hook/script/ir"
)

// The characters that a backslash escapes. Without quotes it escapes any.
const (
	Unquoted       = ""
	InQuotes       = "$`\"\\\n"
	inHereDocument = "$`\\\n"
)

func word(w *syntax.Word) *ir.Node {
	if w == nil {
		return ir.Leaf(ir.Text, 0, "")
	}
	if lit, ok := w.Parts[0].(*syntax.Lit); ok && strings.HasPrefix(lit.Value, "~") {
		return ir.New(ir.Unknown, at(w))
	}
	return parts(at(w), w.Parts, Unquoted)
}

func hereDocument(redirect *syntax.Redirect) *ir.Node {
	if redirect.Hdoc == nil || len(redirect.Hdoc.Parts) == 0 {
		return word(nil)
	}
	if end := redirect.Word.Lit(); end == "" || strings.Contains(end, `\`) {
		return ir.Leaf(ir.Text, at(redirect.Hdoc), redirect.Hdoc.Lit())
	}
	return parts(at(redirect.Hdoc), redirect.Hdoc.Parts, inHereDocument)
}

func parts(start int, list []syntax.WordPart, escapable string) *ir.Node {
	node := ir.Of(ir.Concat, start, list, func(p syntax.WordPart) *ir.Node { return part(p, escapable) })
	if len(node.Kids) == 1 {
		return node.Kids[0]
	}
	return node
}

func part(p syntax.WordPart, escapable string) *ir.Node {
	switch p := p.(type) {
	case *syntax.Lit:
		return ir.Leaf(ir.Text, at(p), Unescape(p.Value, escapable))
	case *syntax.SglQuoted:
		if p.Dollar {
			return ir.Leaf(ir.Text, at(p)+2, strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\'`, "'").Replace(p.Value))
		}
		return ir.Leaf(ir.Text, at(p)+1, p.Value)
	case *syntax.DblQuoted:
		return parts(at(p), p.Parts, InQuotes)
	case *syntax.ParamExp:
		return parameter(p)
	case *syntax.CmdSubst:
		if len(p.Stmts) == 1 && p.Stmts[0].Cmd == nil { // $(<file)
			cat := &syntax.CallExpr{Args: []*syntax.Word{{Parts: []syntax.WordPart{&syntax.Lit{Value: "cat"}}}}}
			return ir.New(ir.Capture, at(p), statement(&syntax.Stmt{Cmd: cat, Redirs: p.Stmts[0].Redirs}))
		}
		return ir.New(ir.Capture, at(p), statements(p.Stmts))
	case *syntax.ProcSubst:
		return ir.New(ir.Opaque, at(p), ir.New(ir.Capture, at(p), statements(p.Stmts)))
	}
	return ir.New(ir.Unknown, at(p))
}

// Unescape removes the backslashes that sh would remove where these characters can be escaped.
func Unescape(text, escapable string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (escapable == Unquoted || strings.Contains(escapable, text[i+1:i+2])) {
			if i++; text[i] == '\n' {
				continue
			}
		}
		out.WriteByte(text[i])
	}
	return out.String()
}

func parameter(p *syntax.ParamExp) *ir.Node {
	if p.Param == nil || p.Length || p.Excl {
		return ir.New(ir.Unknown, at(p))
	}
	name := ir.Leaf(ir.Name, at(p), p.Param.Value)
	switch {
	case p.Index != nil && p.Param.Value != "BASH_SOURCE":
		return ir.New(ir.Member, at(p), name, ir.New(ir.Unknown, at(p)))
	case p.Slice != nil:
		return ir.New(ir.Unknown, at(p), name)
	case p.Repl != nil:
		return ir.CallOf(at(p), ir.Edited, name)
	case p.Exp == nil:
		return name
	}
	operand := word(p.Exp.Word)
	switch p.Exp.Op {
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull:
		return ir.New(ir.Or, at(p), name, operand)
	case syntax.AssignUnset, syntax.AssignUnsetOrNull:
		return ir.New(ir.Assign, at(p), name, ir.New(ir.Or, at(p), name, operand))
	case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
		return ir.New(ir.If, at(p), name, operand, word(nil))
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		return name
	case syntax.LowerAll:
		return ir.New(ir.Call, at(p), ir.MemberOf(name, at(p), "lower"))
	case syntax.RemSmallSuffix:
		if operand.Text == "/*" {
			return ir.CallOf(at(p), "path.dirname", name)
		}
	}
	return ir.CallOf(at(p), ir.Edited, name, operand)
}

// test translates the inside of [[ ]].
func test(expr syntax.TestExpr) *ir.Node {
	switch expr := expr.(type) {
	case *syntax.Word:
		return notEmpty(word(expr))
	case *syntax.ParenTest:
		return test(expr.X)
	case *syntax.UnaryTest:
		if expr.Op == syntax.TsNot {
			return ir.New(ir.Not, at(expr), test(expr.X))
		}
		return unaryTest(expr.Op.String(), operand(expr.X))
	case *syntax.BinaryTest:
		start := offset(expr.OpPos)
		switch expr.Op {
		case syntax.AndTest:
			return ir.New(ir.And, start, test(expr.X), test(expr.Y))
		case syntax.OrTest:
			return ir.New(ir.Or, start, test(expr.X), test(expr.Y))
		case syntax.TsReMatch:
			return ir.New(ir.Match, start, operand(expr.X), operand(expr.Y))
		}
		return binaryTest(ir.Glob, operand(expr.X), expr.Op.String(), operand(expr.Y))
	}
	return ir.New(ir.Unknown, 0)
}

func operand(expr syntax.TestExpr) *ir.Node {
	if w, ok := expr.(*syntax.Word); ok {
		return word(w)
	}
	return test(expr)
}

// classicTest translates the arguments of test, or of [ without its closing bracket.
func classicTest(start int, args []*ir.Node) *ir.Node {
	switch {
	case len(args) > 1 && len(args) < 5 && args[0].Is(ir.Text) && args[0].Text == "!":
		return ir.New(ir.Not, start, classicTest(start, args[1:]))
	case len(args) == 1:
		return notEmpty(args[0])
	case len(args) == 2:
		return unaryTest(args[0].Text, args[1])
	case len(args) == 3:
		return binaryTest(ir.Equal, args[0], args[1].Text, args[2])
	}
	return ir.New(ir.Unknown, start, args...)
}

func notEmpty(value *ir.Node) *ir.Node {
	return ir.New(ir.Not, value.At, ir.New(ir.Not, value.At, value))
}

func unaryTest(operator string, value *ir.Node) *ir.Node {
	switch operator {
	case "-n":
		return notEmpty(value)
	case "-z":
		return ir.New(ir.Not, value.At, value)
	case "-t": // Cursor gives a hook no terminal
		return ir.Leaf(ir.Bool, value.At, "false")
	}
	return ir.CallOf(value.At, "path.exists", value)
}

func binaryTest(equality ir.Kind, left *ir.Node, operator string, right *ir.Node) *ir.Node {
	switch operator {
	case "=", "==", "-eq":
		return ir.New(equality, left.At, left, right)
	case "!=", "-ne":
		return ir.New(ir.Not, left.At, ir.New(equality, left.At, left, right))
	}
	return ir.New(ir.Unknown, left.At, left, right)
}
