package follow

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/hook/script/guess"
	"github.com/hookproof/hookproof/internal/hook/script/ir"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// shellArguments names the variable that holds the arguments of a shell script or function. Each has one.
const shellArguments = "@"

func (e *evaluator) lookup(n *ir.Node) *value {
	if c := e.scope.find(n.Text); c != nil {
		return c.value.loaded()
	}
	at := e.place(n)
	if e.unit.language == command.Shell {
		return e.shellVariable(n.Text, at)
	}
	switch n.Text {
	case "__file__":
		return e.pathValue(e.unit.path, at)
	case "__dirname", "$psscriptroot":
		return e.pathValue(filepath.Dir(e.unit.path), at)
	case "__name__":
		if e.unit.imported {
			return textAt("module", at)
		}
		return textAt("__main__", at)
	case "$input":
		return e.readStdin()
	case "$pwd":
		return e.workingDir(at)
	case "$args":
		return e.process.args
	}
	if strings.HasPrefix(n.Text, "$") {
		return anything
	}
	return libraryValue(n.Text)
}

func (e *evaluator) pathValue(path string, at script.Place) *value {
	if !filepath.IsAbs(path) {
		return anything
	}
	return textAt(path, at)
}

func (e *evaluator) shellVariable(name string, at script.Place) *value {
	args := e.scope.find(shellArguments).value
	switch index, err := strconv.Atoi(name); {
	case name == "0":
		return e.pathValue(e.process.script, at)
	case err == nil:
		return e.member(args, numberOf(index-1), at)
	case name == "*":
		return args
	case name == "#":
		return e.member(args, textAt("length", at), at)
	case name == "?":
		return e.process.status.value.each(asStatus)
	case name == "BASH_SOURCE":
		return e.pathValue(e.unit.path, at)
	case name == "PWD":
		return e.workingDir(at)
	}
	return e.environment(name, at)
}

// environment returns a variable that the process inherits.
func (e *evaluator) environment(name string, at script.Place) *value {
	if c := e.process.inherited.find(name); c != nil {
		return c.value
	}
	known := func(path string) *value {
		v := &value{kind: template, parts: []*value{textAt("/", at), anything}, variable: name}
		if path != "" {
			v.kind, v.text, v.at, v.parts = text, path, at, nil
		}
		return v
	}
	switch given, set := e.env.Agent().Variable(name); {
	case given.Holds == host.HoldsProject:
		e.summary.KnowsProject = true
		return known(e.env.ProjectRoot)
	case given.Holds == host.HoldsVersion:
		return known("")
	case name == "HOME" && e.env.ProjectRoot != "":
		return known(e.env.Home)
	case given.Holds == host.HoldsPluginRoot && e.env.PluginRoot != "":
		if at.Inline() || given.Evidence != host.Said {
			return known(e.env.PluginRoot)
		}
		return join(known(e.env.PluginRoot), nothing) // it is substituted, and not known to be set
	case set:
	case e.prunes(guess.OtherHostsVariable, name, at, "what happens with "+name+" set"),
		e.prunes(guess.AuthorsSwitch, name, at, "what happens with "+name+" set"):
		return nothing
	}
	return &value{kind: unknown, input: e.noteInput(name, at)}
}

// noteInput returns the record of an argument or a variable, which it adds to the summary on the first use.
func (e *evaluator) noteInput(variable string, at script.Place) *script.Input {
	const limit = 200
	seen := func(input *script.Input) bool {
		return input.Variable == variable && (variable != "" || input.Place == at)
	}
	if input := lists.Find(e.summary.Inputs, seen); input != nil {
		return input
	}
	input := &script.Input{Place: at, Variable: variable}
	if len(e.summary.Inputs) < limit {
		e.summary.Inputs = append(e.summary.Inputs, input)
	}
	return input
}

func (e *evaluator) evalAssignment(n *ir.Node) *value {
	if n.Kid(1).Is(ir.Import) && !n.Kid(0).Is(ir.Member) {
		// Reading the module is put off until a name is used, as a hook needs little of what a large project imports.
		e.bind(n.Kid(0), e.evalImport(n.Kid(1)), n.Kind)
		return nothing
	}
	before := len(e.summary.Inputs)
	v := e.eval(n.Kid(1))
	e.bind(n.Kid(0), v, n.Kind)
	e.nameInputs(before, n.Kid(0))
	if e.isNoArguments(v) {
		e.noteArgumentFor(n.Kid(0))
	}
	return v
}

// isNoArguments reports whether a value is the "$@" of a shell script that is given none.
func (e *evaluator) isNoArguments(v *value) bool {
	return e.unit.language == command.Shell && v.isArguments && len(v.parts) == 0
}

// noteOptions records that a script goes through the arguments that it is given in a way that is not followed.
func (e *evaluator) noteOptions(collection *value) {
	if collection.isArguments && len(e.process.args.parts) > 0 {
		e.summary.HasModes = true
	}
}

// noteArgumentFor records that a variable is to hold an argument which the hook's command does not give.
func (e *evaluator) noteArgumentFor(target *ir.Node) {
	before := len(e.summary.Inputs)
	e.noteInput("", e.place(target))
	e.nameInputs(before, target)
}

// nameInputs notes that the inputs from an index on went into a variable.
func (e *evaluator) nameInputs(from int, target *ir.Node) {
	for _, input := range e.summary.Inputs[from:] {
		if input.Into == "" && target.Is(ir.Name) {
			input.Into = strings.TrimPrefix(target.Text, "$")
		}
	}
}

// bind gives a value to a variable, a member, or the variables of a pattern. How is ir.Assign or ir.Declare.
func (e *evaluator) bind(target *ir.Node, v *value, how ir.Kind) {
	if target == nil || e.ended {
		return
	}
	switch target.Kind {
	case ir.Name:
		if target.Outer {
			how = ir.Assign
		}
		e.setVariable(target.Text, v, how)
	case ir.Or:
		v = v.loaded()
		given := v.given()
		if given == nil || given.kind != v.kind || len(given.parts) != len(v.parts) {
			v = join(given, e.eval(target.Kid(1)))
		}
		e.bind(target.Kid(0), v, how)
	case ir.Member:
		owner, key := e.eval(target.Kid(0)), e.eval(target.Kid(1))
		for _, option := range owner.options() {
			e.setMember(option, key, v)
		}
	case ir.Object:
		for _, member := range target.Kids {
			if member.Is(ir.Pair) {
				e.bind(member.Kid(1), e.member(v, e.eval(member.Kid(0)), e.place(member)), how)
			} else {
				e.bind(member.Kid(0), v, how)
			}
		}
	case ir.List:
		for i, element := range target.Kids {
			if element.Is(ir.Spread) {
				e.bind(element.Kid(0), sliceFrom(v, i), how)
			} else if element != nil {
				before := len(e.summary.Inputs)
				e.bind(element, e.member(v, numberOf(i), e.place(element)), how)
				e.nameInputs(before, element)
			}
		}
	default:
	}
}

func (e *evaluator) setVariable(name string, v *value, how ir.Kind) {
	if name == "*" { // from module import *
		e.merge(&value{kind: object, members: e.scope}, v.loaded())
		return
	}
	c := e.scope.cells[name]
	if how == ir.Assign {
		c = e.scope.find(name)
	}
	switch {
	case c != nil:
		e.set(c, v)
	case how == ir.Declare:
		e.scope.add(name, v)
	default:
		home := e.scope
		for home.parent != nil && (home.isBlock || e.unit.language == command.Shell) {
			home = home.parent
		}
		before := nothing
		if v.kind == function {
			before = v
		}
		e.set(home.add(name, before), v)
	}
}

func (e *evaluator) setMember(owner, key, v *value) {
	name, known := key.constant()
	switch {
	case owner.kind == library && owner.text == "process" && name == "exitCode":
		e.set(e.process.status, e.stamped(v))
	case owner.kind == library && owner.text == "sys" && name == "stdin": // it is filled again for other code
		e.set(e.drained, noValue)
	case owner.kind == library && owner.text == "process.env" && known:
		e.process.inherited.add(name, v)
	case owner.kind == list:
		e.extend(owner, v)
	case owner.kind != object:
		e.unfollowed(owner, v)
	case !known:
		owner.open = true
		e.unfollowed(v)
	default:
		c := owner.members.cells[name]
		if c == nil {
			c = owner.members.add(name, nothing)
			c.at = key.start(e.via)
		}
		e.set(c, v)
	}
}

// extend adds elements that a list may hold from now on.
func (e *evaluator) extend(target *value, elements ...*value) {
	target.open = true
	if len(target.parts) < maxParts {
		target.parts = append(slices.Clip(target.parts), elements...)
	}
}

// member returns owner[key].
func (e *evaluator) member(owner, key *value, at script.Place) *value {
	result := owner.each(func(owner *value) *value {
		return key.each(func(key *value) *value {
			if !e.spend(1) {
				return anything
			}
			return e.memberOf(owner, key, at)
		})
	})
	noteAlternatives(result)
	return result
}

func (e *evaluator) memberOf(owner, key *value, at script.Place) *value {
	name, known := key.constant()
	if known && mayBeOwnData(owner, name) {
		e.summary.OwnKeys[script.Literal{Place: key.start(at), Text: name}] = true
	}
	switch owner.kind {
	case null:
		return nothing
	case pending:
		return e.later(func() *value { return e.member(owner.loaded(), key, at) })
	case field:
		return e.readField(owner, key, at)
	case object, class:
		return e.objectMember(owner, key, at)
	case list:
		index, err := strconv.Atoi(name)
		switch {
		case strings.EqualFold(name, "length") && !owner.open:
			return numberOf(len(owner.parts))
		case key.kind == text && err != nil:
			return anything
		case err != nil && e.unit.language == command.Shell:
			return owner
		case err != nil || owner.open || index < 0:
			e.noteOptions(owner)
			return e.element(owner, at)
		case index < len(owner.parts):
			return owner.parts[index]
		case owner.isArguments:
			e.noteInput("", at)
		}
		return nothing
	case library:
		if known {
			return e.libraryMember(owner.text, name, at)
		}
	case text, template:
		return e.pathMember(owner, name)
	case unknown:
		if name == speakerMember {
			return speaker
		}
	default:
	}
	return anything
}

// mayBeOwnData reports whether something other than the payload may have a member.
func mayBeOwnData(owner *value, name string) bool {
	if owner.kind == object {
		return owner.open || owner.members.find(name) != nil
	}
	return owner.kind != field && owner.kind != null && owner.kind != library && owner.kind != pending
}

func (e *evaluator) objectMember(owner, key *value, at script.Place) *value {
	if key.read != nil {
		for _, name := range owner.members.names {
			e.noteComparison(key, textAt(name, owner.members.cells[name].at))
		}
	}
	name, known := key.constant()
	if !known {
		return join(e.element(owner, at), anything)
	}
	c := owner.members.find(name)
	switch {
	case c != nil:
		member := c.value.loaded()
		if member.kind == function && len(member.parts) == 0 {
			member = member.clone()
			member.parts = []*value{owner}
		}
		return member
	case len(owner.parts) > 0:
		return e.memberOf(owner.parts[0], key, at)
	case name == "default" && e.unit.language.IsJavaScript():
		return owner
	case owner.text != "":
		return e.submodule(owner.text, name, at)
	case owner.open || owner.kind == class || e.unit.language == command.PowerShell:
		return anything
	}
	return nothing
}

// element returns a value that may be any element of a collection.
func (e *evaluator) element(collection *value, at script.Place) *value {
	return collection.each(func(option *value) *value {
		switch {
		case option.kind == list:
			e.spend(len(option.parts) / 4)
			if len(option.parts) == 0 && option.open {
				return anything
			}
			return join(option.parts...)
		case option.kind == object && e.unit.language != command.Python:
			values := lists.Map(option.members.values(), (*value).loaded)
			e.spend(len(values) / 4)
			return join(values...)
		case option.kind == library && option.text == "stdin":
			return e.readStdin()
		case option.kind == field:
			return e.readField(option, anything, at)
		case option.kind == encoded, option.kind == null:
			return option
		}
		return anything
	})
}

// sliceFrom returns a list without its first elements.
func sliceFrom(v *value, start int) *value {
	if v.kind != list || start < 0 {
		return anything
	}
	if v.open {
		return v
	}
	rest := v.clone()
	rest.parts = v.parts[min(start, len(v.parts)):]
	return rest
}
