package follow

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/hook/script/guess"
	"github.com/hookproof/hookproof/internal/hook/script/ir"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// evaluator follows one hook on one event.
type evaluator struct {
	state
	frame

	reader  *Reader
	env     command.Env
	event   string
	summary *script.Summary
	asSent  bool // a field that the event lacks is empty, and not unknown

	drained      *cell // true once the hook's own stdin has been read to its end
	tests, calls int   // count the tests of the payload, and the calls of the script's own functions
	steps, depth int
	unsure       int // how many undecided conditions, and handlers of errors, enclose the current node
	files        map[string]bool
	effects      int              // counts the reads of the payload, the outputs and the exits that were met
	wasted       map[*ir.Node]int // by function, the steps of the calls that had no effect
	probed       map[string]bool  // the paths whose presence is tested
	temporary    map[string]*cell // the content of the files that mktemp has named
	size         int              // of the files that were opened
	loaded       map[*program]bool
	running      map[*ir.Node]bool // functions and scripts, none of which is followed into itself
	reads        map[readKey]*script.Read
	outputs      map[outputKey]int
	pruned       []script.Gap // the branches that a guess has left out
}

// frame is what a call, a redirection or a new process changes for a while.
type frame struct {
	unit    *unit
	scope   *scope
	process *process
	streams
	returns, breaks *junction
	via             script.Place // the latest call or command in a started script
	tested          bool         // the status of the current command is a condition
}

// unit is a program, and where its text comes from.
type unit struct {
	language command.Language
	path     string // of its file; empty for inline code
	locate   func(offset int) script.Place
	imported bool

	top *junction // where a return outside of any function leads

	startedByNode bool
	// printsResult says that the value of its last statement is printed, as by node -p.
	printsResult bool
}

func newEvaluator(r *Reader, env command.Env, event string, asSent bool) *evaluator {
	return &evaluator{
		state:  state{now: moment{may: new(big.Int), must: new(big.Int)}},
		reader: r, env: env, event: event, asSent: asSent, summary: &script.Summary{OwnKeys: map[script.Literal]bool{}},
		files: map[string]bool{}, loaded: map[*program]bool{}, running: map[*ir.Node]bool{},
		wasted: map[*ir.Node]int{}, probed: map[string]bool{}, temporary: map[string]*cell{},
		reads: map[readKey]*script.Read{}, outputs: map[outputKey]int{}, drained: &cell{value: noValue},
	}
}

func (e *evaluator) place(n *ir.Node) script.Place { return e.unit.locate(n.At) }

func (e *evaluator) gap(at script.Place, format string, args ...any) {
	e.unread("", at, format, args...)
}

// unread notes a gap that is the whole of the script at path.
func (e *evaluator) unread(path string, at script.Place, format string, args ...any) {
	gap := script.Gap{Place: at, Reason: fmt.Sprintf(format, args...), Unread: path}
	if !slices.Contains(e.summary.Gaps, gap) {
		e.summary.Gaps = append(e.summary.Gaps, gap)
	}
}

// prunes reports whether a guess holds for a text, and then records the branch that it leaves out.
func (e *evaluator) prunes(g *guess.Guess, text string, at script.Place, branch string) bool {
	holds := g.Holds(text)
	if holds {
		e.leaveOut(at, branch+" was not read: "+g.Reason)
	}
	return holds
}

// leaveOut records, once for each file and reason, code that is passed over by choice.
func (e *evaluator) leaveOut(at script.Place, reason string) {
	if !slices.ContainsFunc(e.pruned, func(gap script.Gap) bool { return gap.Reason == reason && gap.File == at.File }) {
		e.pruned = append(e.pruned, script.Gap{Place: at, Reason: reason, Chosen: true})
	}
}

func (e *evaluator) fault(kind script.FaultKind, at script.Place, detail string) {
	fault := script.Fault{Place: at, Kind: kind, Detail: detail}
	if !slices.Contains(e.summary.Faults, fault) {
		e.summary.Faults = append(e.summary.Faults, fault)
	}
}

// spend counts work against the limit, and reports whether there was room for it.
func (e *evaluator) spend(steps int) bool {
	e.steps += steps
	return e.steps <= maxSteps
}

func (e *evaluator) eval(n *ir.Node) *value {
	if n == nil || e.ended {
		return nothing
	}
	if !e.spend(1) || e.depth >= maxDepth {
		e.summary.Escapes = true
		return anything
	}
	e.depth++
	result := e.evalNode(n)
	e.depth--
	return result
}

func (e *evaluator) evalAll(nodes []*ir.Node) []*value { return lists.Map(nodes, e.eval) }

func (e *evaluator) evalNode(n *ir.Node) *value {
	switch n.Kind {
	case ir.Text:
		return textAt(n.Text, e.place(n))
	case ir.Number:
		return &value{kind: number, text: n.Text, at: e.place(n)}
	case ir.Bool:
		return &value{kind: boolean, text: n.Text, at: e.place(n)}
	case ir.Regex:
		return &value{kind: regex, text: n.Text, at: e.place(n)}
	case ir.Null:
		return nothing
	case ir.Name:
		return e.lookup(n)
	case ir.Member:
		owner := e.eval(n.Kid(0))
		if e.unit.language == command.Python && n.Kid(1).Is(ir.Text) {
			owner = owner.each(withoutFields) // after a dot stands an attribute, never a key
		}
		return e.member(owner, e.eval(n.Kid(1)), e.place(n))
	case ir.Call:
		return e.evalCall(n)
	case ir.Object:
		return e.evalObject(n)
	case ir.List:
		return e.evalList(n.Kids)
	case ir.Concat:
		return e.add(e.evalAll(n.Kids))
	case ir.Not:
		return e.evalNot(n)
	case ir.And, ir.Or:
		return e.evalLogical(n)
	case ir.Equal, ir.In, ir.Match, ir.Glob:
		return e.evalTest(n)
	case ir.Function:
		return &value{kind: function, code: &closure{node: n, unit: e.unit, scope: e.scope}}
	case ir.Class:
		return &value{kind: class, members: e.evalObject(n.Kid(0)).members}
	case ir.Import:
		return e.evalImport(n).loaded()
	case ir.Unknown:
		e.evalAll(n.Kids)
		return anything
	case ir.Opaque, ir.Pair, ir.Spread:
		return e.unfollowed(e.evalAll(n.Kids)...)
	}
	return e.evalStatement(n)
}

func (e *evaluator) evalStatement(n *ir.Node) *value {
	switch n.Kind {
	case ir.Block:
		return e.evalBlock(n.Kids)
	case ir.Scope:
		outer := e.scope
		e.scope = &scope{parent: outer, isBlock: true}
		result := e.evalBlock(n.Kids)
		e.scope = outer
		return result
	case ir.Assign, ir.Declare:
		return e.evalAssignment(n)
	case ir.If:
		return e.evalIf(n)
	case ir.Loop, ir.While:
		return e.evalLoop(n)
	case ir.Try:
		return e.evalTry(n)
	case ir.Return:
		e.leave(e.returns, e.eval(n.Kid(0)))
	case ir.Break:
		e.leave(e.breaks, nothing)
	case ir.Throw:
		e.eval(n.Kid(0))
		e.ended = true
	default:
		return e.evalShell(n)
	}
	return nothing
}

func (e *evaluator) leave(j *junction, result *value) {
	if j != nil {
		e.spend((len(e.trail) - j.mark) / 16)
		e.arrive(j, e.stamped(result))
	}
}

func (e *evaluator) evalBlock(statements []*ir.Node) *value {
	result := nothing
	for _, statement := range statements {
		result = e.eval(statement)
		if e.unit.language == command.Shell && statement != nil {
			result = e.afterCommand(statement, result)
		}
	}
	return result
}

func (e *evaluator) evalList(elements []*ir.Node) *value {
	result := listOf()
	for _, element := range elements {
		spread := element.Is(ir.Spread)
		if spread {
			element = element.Kid(0)
		}
		switch v := e.eval(element); {
		case v.kind == list && (spread || e.unit.language == command.Shell):
			result.parts, result.open = append(result.parts, v.parts...), result.open || v.open
			result.isArguments = v.isArguments
		case spread:
			result.parts, result.open = append(result.parts, e.element(v, e.place(element))), true
		default:
			result.parts = append(result.parts, v)
		}
	}
	if len(result.parts) > maxParts {
		result.parts, result.open = result.parts[:maxParts], true
	}
	return result
}

func (e *evaluator) evalObject(n *ir.Node) *value {
	result := newObject()
	for _, member := range n.Kids {
		if !member.Is(ir.Pair) {
			e.merge(result, e.eval(member.Kid(0)))
			continue
		}
		key, v := e.eval(member.Kid(0)), e.eval(member.Kid(1))
		if name, known := key.constant(); known {
			result.members.add(name, v).at = key.start(e.place(member))
		} else {
			result.open = true
		}
	}
	return result
}

// merge copies the members of one object into another.
func (e *evaluator) merge(target, source *value) {
	for _, option := range source.options() {
		switch {
		case option.kind == object && option != target:
			e.spend(len(option.members.names))
			for _, name := range option.members.names {
				member := option.members.cells[name]
				v := member.value
				if old := target.members.cells[name]; source.kind == union && old != nil {
					v = join(old.value, v)
				} else if source.kind == union {
					v = join(nothing, v)
				}
				e.setMember(target, textAt(name, member.at), v)
			}
			target.open = target.open || option.open
			if len(option.parts) > 0 {
				target.parts = option.parts
			}
		case option.kind == field:
			target.parts, target.open = []*value{option}, true // other members are looked up there
		case !option.isScalar():
			target.open = true
		}
	}
}

// add joins texts, lists or objects. A sum of numbers is unknown.
func (e *evaluator) add(operands []*value) *value {
	if e.unit.language == command.Shell || len(operands) != 2 {
		return concat(operands...)
	}
	switch left, right := operands[0], operands[1]; {
	case left.kind == object:
		sum := newObject()
		e.merge(sum, left)
		e.merge(sum, right)
		return sum
	case left.kind == list:
		return &value{kind: list, open: true, parts: []*value{e.element(left, e.via), e.element(right, e.via)}}
	case left.mayBe(func(option *value) bool { return option.kind == number }):
		return anything
	}
	return concat(operands...)
}
