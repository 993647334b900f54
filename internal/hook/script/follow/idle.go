package follow

import (
	"strings"

	"github.com/hookproof/hookproof/internal/hook/script/ir"
	"github.com/hookproof/hookproof/internal/hook/script/shell"
)

// onlyDefines reports whether a statement does no more than give names to things, and returns the last function
// among those.
func onlyDefines(n *ir.Node) (function *ir.Node, only bool) {
	switch {
	case n == nil, n.Is(ir.Text), n.Is(ir.Command) && n.Kid(0).Text == "set":
		return nil, true
	case n.Is(ir.Block), n.Is(ir.Scope), n.Is(ir.Unknown) && n.Kid(0).Is(ir.Assign):
		for _, statement := range n.Kids {
			found, only := onlyDefines(statement)
			if !only {
				return nil, false
			}
			if found != nil {
				function = found
			}
		}
		return function, true
	case !n.Is(ir.Assign) && !n.Is(ir.Declare), n.Kid(1).Is(ir.Capture):
		return nil, false
	case n.Kid(1).Is(ir.Function):
		return n, true
	case n.Kid(1).Is(ir.Call): // it may be a library that is handed the hook, and runs it
		for _, arg := range n.Kid(1).Kids {
			if arg.Is(ir.Object) || arg.Is(ir.Function) {
				return nil, false
			}
		}
	case n.Kid(1).Is(ir.Declare):
		return onlyDefines(n.Kid(1))
	}
	return nil, true
}

// nameOfFunction returns the name that a definition gives.
func nameOfFunction(definition *ir.Node) string {
	if target := definition.Kid(0); target.Is(ir.Member) {
		return target.Kid(1).Text
	}
	return strings.TrimPrefix(definition.Kid(0).Text, shell.FunctionPrefix)
}
