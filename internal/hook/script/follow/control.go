package follow

import (
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/script/guess"
	"github.com/hookproof/hookproof/internal/hook/script/ir"
)

// condition evaluates a node whose failure does not end a shell under set -e.
func (e *evaluator) condition(n *ir.Node) *value {
	outer := e.tested
	e.tested = true
	result := e.eval(n)
	e.tested = outer
	if e.unit.language == command.Shell {
		e.set(e.process.status, result)
	}
	return result
}

func (e *evaluator) evalNot(n *ir.Node) *value {
	return e.condition(n.Kid(0)).each(func(option *value) *value {
		result := option.truth().not().value()
		if option.variable != "" || option.after != nil {
			result = result.clone()
			result.variable, result.after = option.variable, option.after
		}
		return result
	})
}

// either follows the ways that a condition leaves open. Test is its node, and outcome its value.
func (e *evaluator) either(test *ir.Node, outcome *value, then, otherwise func() *value) *value {
	if e.ended {
		return nothing
	}
	switch outcome.truth() {
	case yes:
		return then()
	case no:
		return otherwise()
	case maybe:
	}
	j := e.fork()
	e.unsure++
	e.assume(test, outcome, yes)
	e.arrive(j, then())
	e.rewind(j)
	e.assume(test, outcome, no)
	e.arrive(j, otherwise())
	e.unsure--
	return e.meet(j)
}

// choose notes whether an open condition has tested the payload, given the count of such tests before it.
// It returns the function that ends the condition's reach.
func (e *evaluator) choose(outcome *value, testsBefore int) func() {
	outer := e.now.chosen
	if outcome.truth() == maybe {
		e.now.chosen = e.tests > testsBefore
	}
	return func() { e.now.chosen = outer }
}

// perhaps follows something that may not happen.
func (e *evaluator) perhaps(happen func() *value) *value {
	return e.either(nil, anything, happen, func() *value { return nil })
}

// assume narrows what is known to the case that a condition has an answer.
func (e *evaluator) assume(test *ir.Node, outcome *value, wanted answer) {
	inner := wanted
	for test.Is(ir.Not) || test.Is(ir.Block) && len(test.Kids) == 1 {
		if test.Is(ir.Not) {
			inner = inner.not()
		}
		test = test.Kid(0)
	}
	switch {
	case test.Is(ir.Call), test.Is(ir.Command), test.Is(ir.Pipe):
		e.resumeAfter(outcome.where(wanted))
	case test.Is(ir.Name):
		e.narrow(test, func(option *value) bool { return option.truth() != inner.not() })
	case test.Is(ir.Equal) && test.Kid(0).Is(ir.Name) && test.Kid(1).Is(ir.Text):
		literal := &value{kind: text, text: test.Kid(1).Text}
		e.narrow(test.Kid(0), func(option *value) bool { return e.equal(option, literal) != inner.not() })
	}
}

func (e *evaluator) narrow(name *ir.Node, keep func(*value) bool) {
	if c := e.scope.find(name.Text); c != nil && c.value.kind == union {
		if narrowed := c.value.only(keep); narrowed != nil {
			e.set(c, narrowed)
		}
	}
}

// resumeAfter keeps only what was printed on the ways that gave one of some results.
func (e *evaluator) resumeAfter(results *value) {
	if results == nil || results.mayBe(func(option *value) bool { return option.after == nil }) {
		return
	}
	now := *results.options()[0].after
	for _, option := range results.options() {
		now = now.or(*option.after)
	}
	now.onError = e.now.onError
	e.now = now
}

func (e *evaluator) evalLogical(n *ir.Node) *value {
	tests := e.tests
	left := e.condition(n.Kid(0))
	defer e.choose(left, tests)()
	right := func() *value { return e.eval(n.Kid(1)) }
	if n.Kind == ir.Or {
		result := e.either(n.Kid(0), left, func() *value { return left.where(yes) }, right)
		noteAlternatives(result)
		return result
	}
	if e.unit.language == command.Shell {
		e.noteHostTest(n.Kid(0), left, n.Kid(1), nil)
	}
	return e.either(n.Kid(0), left, right, func() *value {
		if left.truth() == maybe && e.unit.language != command.Shell {
			return noValue
		}
		return left.where(no)
	})
}

func (e *evaluator) evalIf(n *ir.Node) *value {
	tests := e.tests
	outcome := e.condition(n.Kid(0))
	defer e.choose(outcome, tests)()
	if e.unit.imported && e.returns == e.unit.top && e.unit.language != command.Shell && outcome.truth() == maybe &&
		e.prunes(guess.TestsIfStarted, wordsOf(n.Kid(0), ir.Name, ir.Text), e.place(n.Kid(0)), "this branch") {
		outcome = noValue
	}
	e.noteHostTest(n.Kid(0), outcome, n.Kid(1), n.Kid(2))
	result := e.either(n.Kid(0), outcome,
		func() *value { return e.eval(n.Kid(1)) }, func() *value { return e.eval(n.Kid(2)) })
	noteAlternatives(result)
	return result
}

// evalLoop follows a loop's body once, with a variable that may be any of the elements.
// One that shifts a shell's arguments is followed until none is left.
func (e *evaluator) evalLoop(n *ir.Node) *value {
	body, entered := n.Kids[len(n.Kids)-1], anything
	if n.Kind == ir.While {
		entered = e.condition(n.Kid(0))
	} else {
		collection := e.eval(n.Kid(1))
		if e.isNoArguments(collection) {
			e.noteArgumentFor(n.Kid(0))
		}
		e.noteOptions(collection)
		if collection.kind == list && !collection.open {
			entered = answerOf(len(collection.parts) > 0).value()
		}
		e.bind(n.Kid(0), e.element(collection, e.place(n)), ir.Declare)
	}
	outer, j := e.breaks, e.fork()
	e.breaks = j
	e.either(nil, entered, func() *value {
		before := e.argumentsLeft()
		result := e.eval(body)
		if left := e.argumentsLeft(); n.Kind == ir.While && 0 < left && left < before {
			return e.eval(n)
		}
		return result
	}, func() *value { return nothing })
	e.breaks = outer
	e.arrive(j, nothing)
	return e.meet(j)
}

// argumentsLeft counts the arguments of the current shell script or function. It is 0 if that is not known.
func (e *evaluator) argumentsLeft() int {
	if held := e.scope.find(shellArguments); held != nil && held.value.kind == list {
		return len(held.value.parts)
	}
	return 0
}

// evalTry follows the body, and the handler as if the body had failed at once.
func (e *evaluator) evalTry(n *ir.Node) *value {
	j := e.fork()
	e.unsure++
	e.arrive(j, e.eval(n.Kid(0)))
	if n.Kid(1) != nil {
		e.rewind(j)
		e.now.onError = true
		e.arrive(j, e.eval(n.Kid(1)))
	}
	e.unsure--
	result := e.meet(j)
	ended := e.ended
	e.ended = false
	effects := e.effects
	e.eval(n.Kid(2))
	e.summary.PrintsOnExit = e.summary.PrintsOnExit || e.effects > effects
	e.ended = e.ended || ended
	return result
}
