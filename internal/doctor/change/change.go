// Package change is how every writing command reaches the disk. Begin first undoes what
// killed runs have left, and only then hands out the Writer, so no command can forget to.
package change

import (
	"context"
	"errors"
	"path"
	"slices"

	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/doctor/canary"
	"github.com/hookproof/hookproof/internal/hook/hookfile"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/text/advice"
)

// Writer applies plans, or in a dry run describes them.
type Writer struct {
	engine txn.Engine
	dryRun bool
	tidied bool // Begin has changed something
}

// Outcome is what became of a plan.
type Outcome struct {
	txn.Result
	Changes []txn.Change // of a dry run
}

// Begin finishes interrupted transactions in the targets, and removes the canaries of a killed --live.
// The profile, in any spelling, is always swept for those, since every project calls them.
// A dry run only says that it would.
func Begin(ctx context.Context, engine txn.Engine, profile string, dryRun bool, targets ...txn.Target) (Writer, error) {
	w := Writer{engine: engine, dryRun: dryRun}
	for _, target := range targets {
		pending := txn.Inspect(target)
		if dryRun {
			restores := func(left txn.Leftover) bool { return left.Restores != "" }
			if pending.Interrupted || slices.ContainsFunc(pending.Leftovers, restores) {
				engine.Say("an interrupted change in %s would be undone first, so the real plan may differ",
					target.Root)
			}
			continue
		}
		if pending.Untidy {
			result, err := engine.Tidy(ctx, target)
			if err != nil {
				return w, err
			}
			for _, leftover := range result.Leftovers {
				engine.Say("could not remove %s", leftover)
			}
		}
		w.tidied = canary.Sweep(ctx, engine, target) || w.tidied || pending.Interrupted || len(pending.Leftovers) > 0
	}
	if !dryRun {
		w.tidied = canary.SweepProfile(ctx, engine, profile) || w.tidied
	}
	return w, ctx.Err()
}

// Apply runs one transaction, as txn.Engine.Run does. A dry run takes no lock and calls no gate.
func (w Writer) Apply(
	ctx context.Context, target txn.Target, plan func(txn.State) (txn.Plan, error), gate func() error,
) (Outcome, error) {
	if !w.dryRun {
		result, err := w.engine.Run(ctx, target, plan, gate)
		return Outcome{Result: result}, err
	}
	planned, err := plan(txn.State{})
	if err != nil {
		return Outcome{}, err
	}
	changes := planned.Describe()
	return Outcome{txn.Result{Changed: len(changes) > 0}, changes}, target.Check(planned)
}

// End returns the error with which the command ends.
// If Begin has tidied up, that no longer says that nothing was changed.
func (w Writer) End(err error) error {
	for _, one := range advice.Split(err) {
		if problem, ok := errors.AsType[*advice.Problem](one); ok && w.tidied && problem.State == advice.Unchanged {
			problem.State = advice.Tidied
		}
	}
	return err
}

// Merge is the txn.Engine's Merge: it undoes our change in a hooks file that
// somebody has changed since, and keeps theirs.
func Merge(name string, from, to, current *txn.Content) (*txn.Content, bool) {
	if path.Base(name) != cursor.HooksFile || current == nil {
		return nil, false
	}
	merged, ok := hookfile.Merge(from.Bytes(), to.Bytes(), current.Data)
	return txn.ContentOf(merged), ok
}
