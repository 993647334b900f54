package txn

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// attempts is how often a change is tried while another program interferes.
const attempts = 5

// Engine runs transactions. Its zero value works on the real disk, silently.
type Engine struct {
	// FS is nil for the real file system.
	FS FS
	// Merge re-applies the change from->to to a file that someone has changed
	// meanwhile; it is how such a file is undone. Any content may be nil, for
	// absent. Without Merge, or if it declines, the file is left alone.
	Merge func(path string, from, to, current *Content) (*Content, bool)
	// Notify is told what the user should know: waiting, recovered, kept a copy.
	Notify func(message string)
	// Progress is told how many bytes are staged, by one goroutine at a time.
	Progress func(done, total int64)
}

// State is what a planner cannot tell from the disk.
type State struct {
	// Created lists folders (slash paths below Root, "." for Root) that exist only
	// because of this run, or of an interrupted or concurrent one.
	Created []string
}

// Result is the outcome of a committed transaction.
type Result struct {
	Changed   bool
	Leftovers []string // absolute paths that could not be removed after the commit
}

// Run takes the target's lock, recovers from an interrupted run, asks for a plan
// and applies it. The gate, if any, sees the finished work and decides: its error,
// like any other or the end of ctx, rolls everything back and is returned. If
// another program changes something in the plan, plan and gate are called again.
func (e Engine) Run(
	ctx context.Context, t Target, plan func(State) (Plan, error), gate func() error,
) (result Result, err error) {
	if e.FS == nil {
		e.FS = Disk()
	}
	if gate == nil {
		gate = func() error { return nil }
	}
	w := &workspace{Engine: e, Target: t}
	defer func() {
		w.unlock()
		if err == nil {
			result.Leftovers = w.leftovers
			return
		}
		for _, location := range w.leftovers {
			w.Say("could not remove %s", location)
		}
	}()
	if err := inTurn(func() error { return w.lock(ctx) }, w.recoverInterrupted, w.sweep); err != nil {
		return Result{}, err
	}
	for attempt := 1; ; attempt++ {
		var state State
		if w.madeWork() {
			state.Created = []string{t.Work}
		}
		p, err := plan(state)
		if err != nil {
			return Result{}, err
		}
		changed, err := w.attempt(ctx, p, gate)
		if errors.Is(err, ErrPlanAgain) {
			continue
		}
		if !errors.Is(err, ErrConflict) || attempt >= attempts || w.hasJournal() {
			return Result{Changed: changed}, err
		}
		if err := pause(ctx, time.Duration(attempt)*20*time.Millisecond); err != nil {
			return Result{}, err
		}
	}
}

// Tidy is Run with nothing to change: it recovers, and removes what earlier runs left.
func (e Engine) Tidy(ctx context.Context, t Target) (Result, error) {
	return e.Run(ctx, t, func(State) (Plan, error) { return Plan{}, nil }, nil)
}

// Say tells the user something, if Notify is set.
func (e Engine) Say(format string, args ...any) {
	if e.Notify != nil {
		e.Notify(fmt.Sprintf(format, args...))
	}
}

// workspace is a target for the length of one Run.
type workspace struct {
	Engine
	Target
	held      *flock.Flock
	ownsWork  bool     // Work goes with the lock if it is empty
	above     []string // ancestors of Work that this run made, outermost first
	leftovers []string
}

func (w *workspace) attempt(ctx context.Context, p Plan, gate func() error) (changed bool, err error) {
	if len(p.effective()) == 0 {
		if err := cmp.Or(gate(), ctx.Err()); err != nil {
			return false, err
		}
		w.prune(p.Prune)
		return false, nil
	}
	x, err := w.begin(p)
	if err != nil {
		return false, err
	}
	if err := x.perform(ctx, gate); err != nil {
		if undoErr := x.rollback(); undoErr != nil {
			return false, stuck(err, undoErr)
		}
		return false, err
	}
	x.cleanUp(x.Prune, true)
	return true, nil
}

// perform takes a transaction up to and including its commit.
func (x *transaction) perform(ctx context.Context, gate func() error) error {
	if err := x.save(); err != nil {
		return err
	}
	if err := x.prepare(ctx); err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	x.Ready = true
	if err := x.save(); err != nil {
		return err
	}
	for _, s := range x.Steps {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := x.apply(s); err != nil {
			return failed(s.location, err)
		}
		if err := x.FS.Sync(filepath.Dir(s.location)); err != nil {
			return failed(s.location, err)
		}
	}
	if err := cmp.Or(gate(), ctx.Err()); err != nil {
		return err
	}
	// A program that had a file open before the swap has written to the displaced copy.
	for _, s := range x.Steps {
		if err := cmp.Or(x.checkDisplaced(s), x.checkNotReverted(s)); err != nil {
			return failed(s.location, err)
		}
	}
	return x.settle()
}

// checkNotReverted gives a conflict if another program has saved an outdated copy over our change.
func (x *transaction) checkNotReverted(s *step) error {
	file, isFile := s.planned.(File)
	if !isFile || x.Merge == nil {
		return nil
	}
	current, err := readContent(s.location)
	if err != nil || current == nil || (file.After != nil && bytes.Equal(current.Data, file.After.Data)) {
		return err
	}
	merged, ok := x.Merge(s.Path, file.Before, file.After, current)
	if ok && (merged == nil || !bytes.Equal(merged.Data, current.Data)) {
		return conflict(s.location)
	}
	return nil
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
