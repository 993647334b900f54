package txn_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/testkit/faultfs"
	"github.com/hookproof/hookproof/internal/text/advice"
)

// job is a transaction on a target in dir/p.
type job struct {
	name    string
	start   files
	profile bool
	plan    func(testing.TB, txn.Target) planner
}

func installing(version string) func(testing.TB, txn.Target) planner {
	return func(t testing.TB, target txn.Target) planner { return install(t, target, version) }
}

func installInProfile(t testing.TB, target txn.Target) planner {
	return func(s txn.State) (txn.Plan, error) {
		return steps(replace(t, target, "plugins/local/x", "2"), edit(t, target, "hooks.json", withOurs))(s)
	}
}

var jobs = []job{
	{name: "install into an empty project", start: files{"./": ""}, plan: installing("2")},
	{name: "install beside the user's hooks", start: files{hooks: "user\n"}, plan: installing("2")},
	{name: "update", start: installed("user\n"), plan: installing("2")},
	{name: "uninstall beside the user's hooks", start: installed("ours\nuser\n"), plan: uninstall},
	{name: "uninstall everything", start: installed("ours\n"), plan: uninstall},
	{name: "install into a profile that does not exist", profile: true, plan: installInProfile},
	{name: "install through a link to dotfiles", profile: true, plan: installInProfile,
		start: files{"hooks.json": "-> ../dot/hooks.json", "../dot/hooks.json": "user\n"}},
	{name: "fix a script outside .cursor", start: files{"bin/x.sh": "x\r\n"}, plan: func(t testing.TB, target txn.Target) planner {
		return steps(edit(t, target, "bin/x.sh", to("x\n")))
	}},
}

// trial is a job set up on disk.
type trial struct {
	job
	t      *testing.T
	dir    string
	target txn.Target
}

func (j job) setUp(t *testing.T) trial {
	dir := newDir(t, nil)
	at := filepath.Join(dir, "p")
	put(t, at, j.start)
	if j.profile {
		return trial{j, t, dir, txn.Profile(at)}
	}
	return trial{j, t, dir, txn.Project(at)}
}

func (r trial) run(disk *faultfs.FS, gate func() error) (txn.Result, error) {
	return txn.Engine{FS: disk, Merge: mergeLines}.Run(r.t.Context(), r.target, r.plan(r.t, r.target), gate)
}

func (r trial) recover(disk *faultfs.FS) error {
	_, err := txn.Engine{FS: disk, Merge: mergeLines}.Run(r.t.Context(), r.target, steps(), nil)
	return err
}

func (r trial) now() files { return snapshot(r.t, r.dir) }

// ends holds the states before and after a job, and how many operations lie between.
type ends struct {
	old, fresh files
	operations int
	noExchange bool
}

func (e ends) on(disk *faultfs.FS) *faultfs.FS {
	disk.NoExchange = e.noExchange
	return disk
}

func eachJob(t *testing.T, test func(*testing.T, job, ends)) {
	for _, j := range jobs {
		for _, noExchange := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s, exchange %t", j.name, !noExchange), func(t *testing.T) {
				t.Parallel()
				r, disk := j.setUp(t), &faultfs.FS{NoExchange: noExchange}
				old := r.now()
				_, err := r.run(disk, nil)
				must(t, err)
				test(t, j, ends{old, r.now(), disk.Count(), noExchange})
			})
		}
	}
}

// whole checks that each file and tree is the old or the new one. Only a tree may be absent instead, without exchange.
func (e ends) whole(t *testing.T, when string, now files) {
	t.Helper()
	for _, unit := range []string{"p/" + hooks, "p/" + rule, "p/" + root + "/", "p/hooks.json", "dot/hooks.json", "p/bin/x.sh", "p/plugins/local/"} {
		part := func(all files) files {
			all = maps.Clone(all)
			maps.DeleteFunc(all, func(name, _ string) bool { return !strings.HasPrefix(name, unit) || name == "p/plugins/local/" })
			return all
		}
		between := len(part(now)) == 0 && strings.HasSuffix(unit, "/") && (e.noExchange || os.PathSeparator != '/')
		if !between && !maps.Equal(part(now), part(e.old)) {
			expect(t, when+": "+unit+" is neither old nor new", part(now), part(e.fresh))
		}
	}
}

func TestEveryOperationMayFail(t *testing.T) {
	if testing.Short() {
		t.Skip("it repeats each job for each of its operations")
	}
	for name, fault := range map[string]func(int) *faultfs.FS{"once": faultfs.FailOnce, "as the disk fills up": faultfs.Full} {
		t.Run(name, func(t *testing.T) {
			eachJob(t, func(t *testing.T, j job, e ends) {
				for n := 1; n <= e.operations; n++ {
					r, disk := j.setUp(t), e.on(fault(n))
					result, err := r.run(disk, nil)
					when := fmt.Sprintf("after %v (%v)", disk.Hit(), err)
					if err != nil {
						mentions(t, err, "cannot write "+r.dir, "Nothing was changed")
						expect(t, when, r.now(), e.old)
						continue
					}
					e.whole(t, when, r.now())
					if len(result.Leftovers) > 0 {
						must(t, r.recover(&faultfs.FS{}))
						// A file beside its target, or an empty folder, has no marker to be found by.
						for _, location := range result.Leftovers {
							if name := filepath.Base(location); strings.HasSuffix(name, ".tmp") || name == ".cursor" || name == "rules" {
								_ = os.Remove(location)
								_ = os.Remove(filepath.Join(r.target.Root, ".cursor"))
							}
						}
					}
					expect(t, when, r.now(), e.fresh)
				}
			})
		})
	}
}

func TestAKillAtAnyMomentIsRecovered(t *testing.T) {
	eachJob(t, func(t *testing.T, j job, e ends) {
		for n := 1; n <= e.operations; n++ {
			r, disk := j.setUp(t), e.on(faultfs.Crash(n))
			_, err := r.run(disk, nil)
			when := fmt.Sprintf("after a kill at %v", disk.Hit())
			e.whole(t, when, r.now())
			want := e.fresh
			if err != nil {
				want = e.old
			}
			if txn.Inspect(r.target).Untidy {
				must(t, r.recover(e.on(&faultfs.FS{})))
			}
			expect(t, when, r.now(), want)
		}
	})
}

// killAtGate leaves a job applied but not committed.
func (r trial) killAtGate(noExchange bool) {
	dead := false
	disk := &faultfs.FS{NoExchange: noExchange, Before: func(faultfs.Op) error {
		if dead {
			return syscall.EIO
		}
		return nil
	}}
	_, err := r.run(disk, func() error { dead = true; return nil })
	if err == nil || advice.ProblemOf(err).State != advice.Unfinished {
		r.t.Fatalf("got %v, want a failed rollback", err)
	}
}

func TestRecoveryMayBeKilledToo(t *testing.T) {
	eachJob(t, func(t *testing.T, j job, e ends) {
		for n := 1; ; n++ {
			r, disk := j.setUp(t), e.on(faultfs.Crash(n))
			r.killAtGate(e.noExchange)
			_ = r.recover(disk)
			when := fmt.Sprintf("after a second kill at %v", disk.Hit())
			e.whole(t, when, r.now())
			must(t, r.recover(e.on(&faultfs.FS{})))
			if expect(t, when, r.now(), e.old); disk.Hit() == nil {
				return
			}
		}
	})
}

func TestCancellingAtAnyMomentLeavesOldOrNew(t *testing.T) {
	eachJob(t, func(t *testing.T, j job, e ends) {
		for n := 1; n <= e.operations; n += 2 {
			r, gated := j.setUp(t), false
			ctx, cancel := context.WithCancel(t.Context())
			disk := e.on(&faultfs.FS{Before: func(op faultfs.Op) error {
				if op.N == n {
					cancel()
				}
				return nil
			}})
			_, err := txn.Engine{FS: disk}.Run(ctx, r.target, j.plan(t, r.target), func() error { gated = ctx.Err() == nil; return nil })
			cancel()
			want := e.old
			if gated {
				want = e.fresh
			}
			if gated != (err == nil) || !gated && !errors.Is(err, context.Canceled) {
				t.Fatalf("cancelled at %d: got %v", n, err)
			}
			expect(t, fmt.Sprint("cancelled at ", n), r.now(), want)
		}
	})
}

func appendTo(location, line string) bool {
	file, err := os.OpenFile(location, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return false
	}
	defer file.Close()
	_, err = file.WriteString(line)
	return err == nil
}

func TestAnotherProgramsChangeSurvivesAtAnyMoment(t *testing.T) {
	if testing.Short() {
		t.Skip("it repeats each job for each of its operations")
	}
	refused := errors.New("refused")
	for _, j := range jobs[:3] {
		for _, victim := range []string{hooks, root + "/state"} {
			for _, verdict := range []error{nil, refused} {
				t.Run(fmt.Sprintf("%s, %s, gate says %v", j.name, victim, verdict), func(t *testing.T) {
					t.Parallel()
					for n, reached := 1, true; reached; n++ {
						r, wrote := j.setUp(t), false
						reached = false
						// The last look before a plain rename leaves an instant that only an exchange closes.
						disk := &faultfs.FS{Before: func(op faultfs.Op) error {
							if op.N == n {
								reached = true
								wrote = (op.Name != "Replace" || verdict == nil) && appendTo(filepath.Join(r.target.Root, victim), "theirs\n")
							}
							return nil
						}}
						if _, err := r.run(disk, func() error { return verdict }); !errors.Is(err, verdict) {
							t.Fatalf("at %d: got %v", n, err)
						}
						now := r.now()
						survives := strings.Contains(now["p/"+victim], "theirs")
						if victim != hooks && verdict != nil {
							survives = survives || strings.Contains(now["p/.cursor/hookproof-kept/1/ns/state"], "theirs")
						}
						if wrote != survives || strings.Contains(now["p/"+hooks], "ours") != (verdict == nil) || !strings.Contains(now["p/"+hooks], j.start[hooks]) {
							t.Fatalf("written at %d (%t): %q", n, wrote, now)
						}
					}
				})
			}
		}
	}
}
