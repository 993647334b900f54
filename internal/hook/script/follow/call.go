package follow

import (
	"maps"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/hook/script/ir"
)

// closure is a function with the variables that it sees.
type closure struct {
	node  *ir.Node
	unit  *unit
	scope *scope
}

// call is what a function is given.
type call struct {
	at    script.Place
	args  []*value
	named scope
	open  bool // there may be further arguments
	// isArguments says that these are the arguments that the hook's command gives to a script.
	isArguments bool
}

func (c call) arg(i int) *value {
	if i < len(c.args) {
		return c.args[i]
	}
	return nothing
}

// option returns the first of the named arguments that is given, or nil.
func (c call) option(names ...string) *value {
	for _, name := range names {
		if found := c.named.find(name); found != nil {
			return found.value
		}
	}
	return nil
}

func (c call) all() []*value { return slices.Concat(c.args, c.named.values()) }

func (e *evaluator) evalCall(n *ir.Node) *value {
	callee := n.Kid(0)
	var owner, target *value
	switch {
	case callee.Is(ir.Member):
		owner, target = e.eval(callee.Kid(0)), e.eval(callee.Kid(1))
	case e.unit.language == command.Shell: // an expansion or a test; a shell's own functions are commands
		target = libraryValue(callee.Text)
	default:
		target = e.eval(callee)
	}
	c := e.arguments(n.Kids[1:])
	if e.ended {
		return nothing
	}
	c.at = e.noteVia(n)
	if owner == nil {
		return e.forEach(target, func(option *value) *value { return e.invoke(option, c) })
	}
	e.noteTestingMethod(owner, strings.ToLower(target.text), c)
	if owner.kind == library && e.unit.language.IsJavaScript() {
		c.at = e.noteVia(callee)
	}
	return e.forEach(owner, func(option *value) *value { return e.callMember(option, target, c) })
}

// forEach follows one way for each thing that a value may be. Null is left out, as nothing can be done with it.
func (e *evaluator) forEach(v *value, follow func(*value) *value) *value {
	if v = v.given(); v == nil {
		return nothing
	}
	if v.kind != union {
		return follow(v)
	}
	j := e.fork()
	e.unsure++
	for _, option := range v.parts {
		if e.spend(1) {
			e.rewind(j)
			e.arrive(j, follow(option))
		}
	}
	e.unsure--
	return e.meet(j)
}

func (e *evaluator) arguments(nodes []*ir.Node) call {
	var c call
	for _, n := range nodes {
		switch {
		case n.Is(ir.Pair):
			c.named.add(n.Kid(0).Text, e.eval(n.Kid(1))).at = e.place(n)
		case n.Is(ir.Spread):
			spread := e.eval(n.Kid(0))
			if spread.kind == list && !spread.open {
				c.args = append(c.args, spread.parts...)
			} else {
				c.args, c.open = append(c.args, &value{kind: list, open: true, parts: []*value{e.element(spread, e.via)}}), true
				e.unfollowed(spread)
			}
		default:
			c.args = append(c.args, e.eval(n))
		}
	}
	return c
}

func (e *evaluator) callMember(owner, key *value, c call) *value {
	name, _ := key.constant()
	isMember := owner.kind == object && (owner.members.find(name) != nil || owner.text != "" || key.kind != text)
	if isMember || owner.kind == class || owner.kind == library && !isPromiseMethod(name) {
		return e.forEach(e.member(owner, key, c.at), func(option *value) *value { return e.invoke(option, c) })
	}
	return e.method(owner, strings.ToLower(name), c)
}

func (e *evaluator) invoke(target *value, c call) *value {
	switch {
	case target.kind == function:
		return e.callClosure(target, c)
	case target.kind == class:
		return e.construct(target, c)
	case target.kind == library:
		return e.callLibrary(target, c)
	case e.unit.language == command.PowerShell:
		return e.startFromPowerShell(target, c)
	}
	if len(e.summary.Gaps) > 0 { // it may come from a module that was not read
		e.passOn(c.all()...)
	}
	return e.callUnknown(c)
}

// callUnknown follows a call of a function that is not known. It may call those that it is given.
func (e *evaluator) callUnknown(c call) *value {
	for _, arg := range c.all() {
		if arg.kind == function {
			e.perhaps(func() *value { return e.callClosure(arg, call{at: c.at, open: true}) })
		}
	}
	return e.unfollowed(c.all()...)
}

// callBack calls a function that a library function was given.
func (e *evaluator) callBack(target *value, at script.Place, args ...*value) *value {
	return e.forEach(target, func(option *value) *value {
		return e.invoke(option, call{at: at, args: args, open: true})
	})
}

// maxWaste is how many steps the calls of a function may take without an effect before it is no longer followed.
const maxWaste = 800

func (v *value) fromPayload() bool {
	return v.holdsPayload() || v.read != nil && len(v.read.Path) == 1 && v.read.Path[0] == "tool_input"
}

func (e *evaluator) callClosure(target *value, c call) *value {
	code := target.code
	if e.running[code.node] && code.scope != e.scope {
		return e.unfollowed(c.all()...)
	}
	if e.wasted[code.node] > maxWaste && !slices.ContainsFunc(c.all(), (*value).fromPayload) {
		e.leaveOut(c.at, "this call was not read: earlier calls of the function had no effect on the hook's work")
		return e.unfollowed(c.all()...)
	}
	outer, steps, effects := e.frame, e.steps, e.effects
	e.calls++
	e.running[code.node] = true
	e.unit, e.scope, e.returns, e.breaks = code.unit, &scope{parent: code.scope}, e.fork(), nil
	if code.unit.language == command.Shell {
		e.scope.parent = outer.scope
		e.scope.add(shellArguments, c.arg(0))
	} else {
		e.bindParameters(target, c)
	}
	result := e.eval(code.node.Kid(1))
	if code.unit.language != command.Shell {
		result = nothing
	}
	e.leave(e.returns, result)
	result = e.meet(e.returns)
	e.frame = outer
	delete(e.running, code.node)
	if e.effects == effects && e.steps-steps > maxWaste/8 {
		e.wasted[code.node] += e.steps - steps
	}
	noteAlternatives(result)
	return result
}

func (e *evaluator) bindParameters(target *value, c call) {
	params, args := target.code.node.Kid(0).Kids, c.args
	if len(target.parts) > 0 && target.parts[0].text == "" {
		e.scope.add("this", target.parts[0])
		if len(params) > 0 && e.unit.language == command.Python && (params[0].Text == "self" || params[0].Text == "cls") {
			args = append([]*value{target.parts[0]}, args...)
		}
	}
	if piped := c.option("inputobject"); piped != nil && e.unit.language == command.PowerShell {
		e.scope.add("$input", piped)
		e.scope.add("$_", piped)
		args = append(slices.Clone(args), piped)
	}
	for _, param := range params {
		name := param
		if param.Is(ir.Or) {
			name = param.Kid(0)
		}
		var given *value
		if name.Is(ir.Name) {
			given = c.option(strings.TrimPrefix(name.Text, "$"))
		}
		switch {
		case param.Is(ir.Spread) && param.Text == "**":
			e.bind(param.Kid(0), namedObject(c), ir.Declare)
			continue
		case param.Is(ir.Spread):
			e.bind(param.Kid(0), &value{kind: list, parts: args, open: c.open}, ir.Declare)
			args = nil
			continue
		case given != nil:
		case len(args) > 0:
			given, args = args[0], args[1:]
		case c.open:
			given = anything
		default:
			given = nothing
			if c.isArguments {
				e.noteArgumentFor(name)
			}
		}
		e.bind(param, given, ir.Declare)
	}
}

// namedObject returns the named arguments as an object. It is a copy, since one call may go to several functions.
func namedObject(c call) *value {
	members := &scope{cells: maps.Clone(c.named.cells), names: slices.Clip(c.named.names)}
	return &value{kind: object, open: c.open, members: members}
}

func (e *evaluator) construct(target *value, c call) *value {
	instance := newObject()
	instance.open, instance.members.parent = true, target.members
	for _, name := range []string{"constructor", "__init__"} {
		if target.members.find(name) != nil {
			e.callMember(instance, textAt(name, c.at), c)
			return instance
		}
	}
	// Its fields are declared, as those of a data class are.
	e.merge(instance, namedObject(c))
	e.unfollowed(c.args...)
	if len(c.args) > 0 {
		return anything
	}
	return instance
}
