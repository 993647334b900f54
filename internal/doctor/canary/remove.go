package canary

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hookproof/hookproof/internal/disk/profile"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/hook/hookfile"
	"github.com/hookproof/hookproof/internal/text/advice"
)

// ErrLeft marks the error of a canary that is still in place.
var ErrLeft = errors.New("could not be removed")

// Sweep removes a canary that a killed process left in a profile or project, and
// its other half in the project or profile. It leaves a running one alone, and takes
// no lock when there is nothing to do. A canary that cannot be removed is inert and
// no reason to fail another command: engine.Notify is told. It reports whether it found one.
func Sweep(ctx context.Context, engine txn.Engine, target txn.Target) (found bool) {
	sites := []site{{target}}
	if rec := sites[0].record(); rec != nil && filepath.IsAbs(rec.Sibling) {
		sibling := site{txn.Profile(rec.Sibling)}
		if sites[0].isProfile() {
			sibling = site{txn.Project(rec.Sibling)}
		}
		// A record may have come with a checkout, so it is believed only if the other one agrees.
		if other := sibling.record(); other != nil && other.PID == rec.PID && other.Sibling == target.Root {
			sites = append(sites, sibling)
		}
	}
	for _, s := range sites {
		swept, err := s.sweep(ctx, engine)
		found = found || swept
		if err != nil && ctx.Err() == nil {
			for line := range strings.SplitSeq(err.Error(), "\n") {
				engine.Say("%s", line)
			}
		}
	}
	return found
}

// SweepProfile is Sweep for a profile in any spelling. One that does not resolve can hold no canary.
func SweepProfile(ctx context.Context, engine txn.Engine, dir string) (found bool) {
	root, err := profile.Resolve(dir)
	return dir != "" && err == nil && Sweep(ctx, engine, txn.Profile(root))
}

func (s site) sweep(ctx context.Context, engine txn.Engine) (found bool, err error) {
	// A kill during planting or removal leaves a transaction, whose recovery may bring a canary back.
	pending := txn.Inspect(s.Target)
	if pending.Untidy && !pending.Running {
		if _, err := engine.Tidy(ctx, s.Target); err != nil {
			return true, err
		}
	}
	trace := Inspect(s.Target, time.Now())
	if trace.Path == "" || trace.Running {
		return pending.Interrupted, nil
	}
	err = s.remove(ctx, engine, false)
	if err == nil {
		engine.Say("removed the canary that an interrupted --live left in %s", s.abs(s.Work))
	}
	return true, err
}

// remove takes out the site's canary: this process's own, or else one whose process is gone.
func (s site) remove(ctx context.Context, engine txn.Engine, own bool) error {
	var rec *record
	var stuck error // why the entries stay in the hooks file
	_, err := engine.Run(ctx, s.Target, func(txn.State) (plan txn.Plan, err error) {
		rec = s.record()
		if rec.running(time.Now()) && (!own || rec.PID != os.Getpid()) {
			rec = nil
			return txn.Plan{}, nil
		}
		var step txn.Step
		step, stuck = s.removeEntries(rec)
		if step != nil {
			plan.Steps = append(plan.Steps, step)
		}
		if rec == nil {
			return plan, nil
		}
		// Without this folder a canary that is called writes nothing, so the rest cannot change while it is removed.
		_ = os.RemoveAll(s.abs(s.inFolder(arrivalsDir))) // what stays goes with its parent
		var folders []string
		if rec.Plugin {
			folders = append(folders, localPlugin)
		}
		if stuck == nil {
			folders = append(folders, s.inFolder("."))
		}
		for _, folder := range folders {
			listing, err := tree.Scan(s.abs(folder))
			if err != nil && !tree.Absent(err) {
				return txn.Plan{}, err
			}
			plan.Steps = append(plan.Steps, txn.Tree{Path: folder, Before: listing})
		}
		plan.Prune = slices.DeleteFunc(s.folders(), func(dir string) bool { return !slices.Contains(rec.Created, dir) })
		return plan, nil
	}, nil)
	if err != nil || stuck != nil {
		return s.leftBehind(cmp.Or(err, stuck))
	}
	s.restoreTime(rec)
	return nil
}

// leftBehind returns the problem of a canary that could not be removed, with the cause and the fix of err.
func (s site) leftBehind(err error) error {
	const retry = "It is inert, and the next install, repair, uninstall or doctor --fix tries again"
	problem := *advice.ProblemOf(err)
	problem.Cause = fmt.Sprintf("the canary in %s %v: %s", s.abs(s.Work), ErrLeft, problem.Cause)
	problem.Fix = strings.TrimSpace(problem.Fix + " " + retry)
	problem.Err = errors.Join(ErrLeft, err)
	return &problem
}

// removeEntries returns the change that takes every canary out of the hooks file, or nil if it has none.
func (s site) removeEntries(rec *record) (txn.Step, error) {
	if rec != nil && rec.Digest == "" && !rec.Trace.Created {
		return nil, nil // that channel was skipped
	}
	before, err := s.Read(s.hooksFile())
	if err != nil || !bytes.Contains(before.Bytes(), []byte(Name)) {
		return nil, err
	}
	var trace hookfile.Trace
	if rec != nil {
		trace = rec.Trace
	}
	editor, err := hookfile.Edit(s.abs(s.hooksFile()), before.Data, trace)
	if err == nil {
		err = editor.Swap(canariesIn(editor.Root()), nil)
	}
	if err != nil {
		return nil, err
	}
	data, err := editor.Content()
	if err != nil {
		return nil, err
	}
	return txn.File{Path: s.hooksFile(), Before: before, After: txn.ContentOf(data)}, nil
}

// restoreTime gives an unchanged hooks file its old time back. The doctor
// discounts log entries older than that time, so a new one would erase them.
func (s site) restoreTime(rec *record) {
	if rec == nil || rec.Changed.IsZero() {
		return
	}
	if content, err := s.Read(s.hooksFile()); err == nil && tree.Sum(content.Bytes()) == rec.Digest {
		_ = os.Chtimes(s.abs(s.hooksFile()), time.Time{}, rec.Changed) // failing costs only old evidence
	}
}
