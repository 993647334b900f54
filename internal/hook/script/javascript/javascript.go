// Package javascript translates JavaScript, which tdewolff's parser reads, and TypeScript,
// from which esbuild first removes the types. Only what esbuild refuses counts as a syntax error.
package javascript

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"github.com/hookproof/hookproof/internal/hook/script/ir"
)

// Parse translates a program.
func Parse(text string, typed bool) (*ir.Node, *ir.SyntaxError) {
	if strings.HasPrefix(text, "#!") {
		text = "//" + text[2:]
	}
	if !typed {
		if node := translate(text, func(offset int) int { return offset }); node != nil {
			return node, nil
		}
	}
	options := api.TransformOptions{
		Loader: api.LoaderJS, Sourcemap: api.SourceMapExternal, SourcesContent: api.SourcesContentExclude,
		Charset: api.CharsetUTF8, LogLevel: api.LogLevelSilent, LegalComments: api.LegalCommentsNone,
	}
	if typed {
		options.Loader = api.LoaderTS
	}
	result := api.Transform(text, options)
	if len(result.Errors) > 0 {
		first := result.Errors[0]
		fault := &ir.SyntaxError{Cause: first.Text}
		if lines := lineStarts(text); first.Location != nil && first.Location.Line <= len(lines) {
			fault.At = lines[max(0, first.Location.Line-1)] + first.Location.Column
			// These two depend on settings that are not read.
			fault.Certain = !strings.Contains(first.Text, "JSX") && !strings.Contains(first.Text, "decorator")
		}
		return nil, fault
	}
	if node := translate(string(result.Code), sourceOffsets(text, string(result.Code), result.Map)); node != nil {
		return node, nil
	}
	return nil, &ir.SyntaxError{Cause: "it uses syntax that hookproof does not know"}
}

// translate returns nil if the text cannot be parsed.
func translate(text string, original func(offset int) int) *ir.Node {
	buffer := append(make([]byte, 0, len(text)+1), text...) // with room for its end mark, the parser makes no copy
	tree, err := js.Parse(parse.NewInputBytes(buffer), js.Options{})
	if err != nil { // CommonJS may return at the top, as the body of a function does
		tree, err = js.Parse(parse.NewInputBytes(buffer), js.Options{Inline: true})
	}
	if err != nil {
		return nil
	}
	t := &translator{buffer: buffer, original: original}
	return t.block(ir.Block, tree.List)
}

type translator struct {
	buffer   []byte
	original func(offset int) int
	at       int // of the latest token whose place is known
}

// place returns the offset of a token. The parser keeps no positions, but its tokens are slices of the buffer.
func (t *translator) place(token []byte) int {
	offset := int(reflect.ValueOf(token).Pointer() - reflect.ValueOf(t.buffer).Pointer())
	if offset >= 0 && offset < len(t.buffer) {
		t.at = t.original(offset)
	}
	return t.at
}

func (t *translator) node(kind ir.Kind, kids ...*ir.Node) *ir.Node {
	return ir.New(kind, t.at, kids...)
}

func (t *translator) name(text string) *ir.Node { return ir.Leaf(ir.Name, t.at, text) }

// block moves imports and function declarations to the front, as the language does.
func (t *translator) block(kind ir.Kind, list []js.IStmt) *ir.Node {
	var hoisted, rest []*ir.Node
	for _, stmt := range list {
		node := t.statement(stmt)
		_, imports := stmt.(*js.ImportStmt)
		if imports || node.Is(ir.Declare) && node.Kid(1).Is(ir.Function) {
			hoisted = append(hoisted, node)
		} else {
			rest = append(rest, node)
		}
	}
	return t.node(kind, append(hoisted, rest...)...)
}

func (t *translator) scope(block *js.BlockStmt) *ir.Node {
	if block == nil {
		return nil
	}
	return t.block(ir.Scope, block.List)
}

func (t *translator) statement(stmt js.IStmt) *ir.Node {
	switch stmt := stmt.(type) {
	case *js.BlockStmt:
		return t.scope(stmt)
	case *js.ExprStmt:
		return t.expression(stmt.Value)
	case *js.VarDecl:
		return t.variables(stmt)
	case *js.FuncDecl:
		return t.declaration(stmt.Name, t.expression(stmt))
	case *js.ClassDecl:
		return t.declaration(stmt.Name, t.expression(stmt))
	case *js.IfStmt:
		return t.node(ir.If, t.expression(stmt.Cond), t.statement(stmt.Body), t.statement(stmt.Else))
	case *js.WhileStmt:
		return t.node(ir.While, t.expression(stmt.Cond), t.statement(stmt.Body))
	case *js.DoWhileStmt:
		return t.node(ir.While, t.node(ir.Unknown), t.node(ir.Block, t.statement(stmt.Body), t.expression(stmt.Cond)))
	case *js.ForStmt:
		return t.node(ir.Scope, t.expression(stmt.Init), t.node(ir.While, t.node(ir.Unknown, t.expression(stmt.Cond)),
			t.node(ir.Block, t.expression(stmt.Post), t.scope(stmt.Body))))
	case *js.ForInStmt:
		return t.loop(stmt.Init, t.node(ir.Opaque, t.expression(stmt.Value)), stmt.Body)
	case *js.ForOfStmt:
		return t.loop(stmt.Init, t.expression(stmt.Value), stmt.Body)
	case *js.SwitchStmt:
		return t.cases(stmt)
	case *js.BranchStmt:
		return t.node(ir.Break)
	case *js.ReturnStmt:
		return t.node(ir.Return, t.expression(stmt.Value))
	case *js.ThrowStmt:
		return t.node(ir.Throw, t.expression(stmt.Value))
	case *js.LabelledStmt:
		return t.node(ir.While, t.node(ir.Unknown), t.statement(stmt.Value))
	case *js.TryStmt:
		body, handler := t.scope(stmt.Body), t.scope(stmt.Catch)
		if stmt.Binding != nil {
			handler = t.node(ir.Scope, t.node(ir.Declare, t.target(stmt.Binding), t.node(ir.Unknown)), handler)
		}
		return t.node(ir.Try, body, handler, t.scope(stmt.Finally))
	case *js.ImportStmt:
		aliases := stmt.List
		if stmt.Default != nil {
			aliases = append(aliases, js.Alias{Name: []byte("default"), Binding: stmt.Default})
		}
		return t.aliases(stmt.Module, aliases)
	case *js.ExportStmt:
		return t.export(stmt)
	}
	return nil
}

func (t *translator) declaration(name *js.Var, value *ir.Node) *ir.Node {
	if name == nil {
		return value
	}
	return t.node(ir.Declare, t.name(string(name.Data)), value)
}

func (t *translator) variables(decl *js.VarDecl) *ir.Node {
	kind, block := ir.Declare, t.node(ir.Block)
	if decl.TokenType == js.VarToken {
		kind = ir.Assign // it outlives its block
	}
	for _, element := range decl.List {
		target, value := t.target(element.Binding), t.node(ir.Null)
		if element.Default != nil {
			value = t.expression(element.Default)
		}
		block.Kids = append(block.Kids, t.node(kind, target, value))
	}
	return block
}

func (t *translator) loop(variable js.IExpr, collection *ir.Node, body *js.BlockStmt) *ir.Node {
	if decl, ok := variable.(*js.VarDecl); ok && len(decl.List) > 0 {
		return t.node(ir.Scope, t.node(ir.Loop, t.target(decl.List[0].Binding), collection, t.scope(body)))
	}
	return t.node(ir.Loop, t.expression(variable), collection, t.scope(body))
}

// cases runs each clause once one has matched. A loop that runs once is what `break` leaves.
func (t *translator) cases(stmt *js.SwitchStmt) *ir.Node {
	subject := t.name("case subject")
	start := t.node(ir.Declare, subject, t.expression(stmt.Init))
	fallback := t.node(ir.Block)
	chain := fallback
	var following *ir.Node
	for _, clause := range slices.Backward(stmt.List) {
		condition := t.expression(clause.Cond)
		following = t.node(ir.Block, t.block(ir.Block, clause.List), following)
		if condition == nil {
			fallback.Kids = []*ir.Node{following}
		} else {
			chain = t.node(ir.If, ir.New(ir.Equal, condition.At, subject, condition), following, chain)
		}
	}
	return t.node(ir.Scope, start, t.node(ir.While, ir.Leaf(ir.Bool, t.at, "true"), chain))
}

// aliases declares the names of an import, or of an export from another module.
func (t *translator) aliases(module []byte, list []js.Alias) *ir.Node {
	imported, pattern := t.node(ir.Import, t.text(module)), t.node(ir.Object)
	if len(list) == 0 {
		return imported // for what it does
	}
	block := t.node(ir.Block, t.node(ir.Declare, pattern, imported))
	for _, alias := range list {
		local := t.name(string(alias.Binding))
		if original := cmp.Or(string(alias.Name), local.Text); original == "*" {
			block.Kids = append(block.Kids, t.node(ir.Declare, local, imported))
		} else {
			pattern.Kids = append(pattern.Kids, pair(ir.Leaf(ir.Text, t.at, original), local))
		}
	}
	return block
}

func (t *translator) export(stmt *js.ExportStmt) *ir.Node {
	declaration, declares := stmt.Decl.(js.IStmt)
	switch {
	case stmt.Module != nil:
		return t.aliases(stmt.Module, stmt.List)
	case stmt.Decl == nil:
		return ir.Of(ir.Block, t.at, stmt.List, func(alias js.Alias) *ir.Node {
			exported := string(alias.Binding)
			return t.node(ir.Declare, t.name(exported), t.name(cmp.Or(string(alias.Name), exported)))
		})
	case !declares:
		return t.node(ir.Declare, t.name("default"), t.expression(stmt.Decl))
	case stmt.Default:
		return t.node(ir.Declare, t.name("default"), t.statement(declaration))
	}
	return t.statement(declaration)
}
