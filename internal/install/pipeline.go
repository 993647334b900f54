package install

import (
	"errors"
	"slices"

	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/install/goal"
	"github.com/hookproof/hookproof/internal/install/plan"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
)

// aim is a command's way from an install's current state to its goal.
type aim func(record.Current) (goal.Goal, error)

// attempt is one pass from the disk to a plan. A transaction makes another if the disk changes under it.
type attempt struct {
	current record.Current
	goal    goal.Goal
	plan    plan.Plan
	plugins []PluginSummary
	rule    *RuleReview
}

// each takes installs to their goals. One that is refused does not hold up the others.
func (c *command) each(sites []site, to aim) (results []Result, _ error) {
	var errs []error
	for _, s := range sites {
		result, err := c.transact(s, to)
		if problem, ok := errors.AsType[*advice.Problem](err); ok && len(sites) > 1 {
			problem.Install = s.Name
		}
		if err == nil {
			results = append(results, result)
		} else if !errors.Is(err, goal.ErrNothingToDo) {
			errs = append(errs, err)
		}
		if c.reader.Ctx.Err() != nil {
			break
		}
	}
	return results, errors.Join(errs...)
}

// transact takes one install to its goal, in one transaction.
func (c *command) transact(s site, to aim) (Result, error) {
	if err := s.place.Check(); err != nil {
		return Result{}, err
	}
	var last attempt
	var seen verdict
	var accepted []record.Accepted // nil until the gate has found others than the receipt lists
	planner := func(state txn.State) (_ txn.Plan, err error) {
		last, err = c.planFor(s, state, to, accepted)
		return last.plan.Plan, err
	}
	gate := func() (err error) {
		seen, err = c.gate(last)
		if err == nil && accepted == nil && !slices.Equal(seen.accepted, last.goal.Options.Accepted) {
			accepted = append([]record.Accepted{}, seen.accepted...)
			return txn.ErrPlanAgain
		}
		return err
	}
	outcome, err := c.writer.Apply(c.reader.Ctx, s.place.Target(), planner, gate)
	if err != nil {
		return Result{}, err
	}
	return c.conclude(s.place, last, seen, outcome), nil
}

func (c *command) planFor(s site, state txn.State, to aim, accepted []record.Accepted) (a attempt, err error) {
	if a.current, err = s.place.Observe(s.Name, state); err != nil {
		return a, err
	}
	if a.goal, err = to(a.current); err != nil {
		return a, err
	}
	if accepted != nil {
		a.goal.Options.Accepted = accepted
	}
	if a.goal, err = s.place.Complete(a.current, a.goal); err != nil {
		return a, err
	}
	if a.current, err = a.current.Extend(a.goal.Adopted, a.goal.Digests); err != nil {
		return a, err
	}
	if a.plan, err = plan.Make(a.current, a.goal, s.place); err != nil {
		return a, err
	}
	if err := a.plan.Refusal(); err != nil && !a.goal.Force {
		return a, err
	}
	a.plugins = a.summarizePlugins()
	a.review(c.request.Verbose) // while the old files are still there
	return a, nil
}
