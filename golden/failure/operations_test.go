package failure_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hookproof/hookproof/internal/author"
	"github.com/hookproof/hookproof/internal/author/starter"
	"github.com/hookproof/hookproof/internal/disk/gitrepo"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/doctor"
	"github.com/hookproof/hookproof/internal/doctor/change"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/host/hosts"
	"github.com/hookproof/hookproof/internal/install"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/testkit/faultfs"
	"github.com/hookproof/hookproof/internal/testkit/scenario"
)

func (j *job) installer(disk *faultfs.FS, notify func(string)) *install.Installer {
	return &install.Installer{
		Engine: txn.Engine{FS: disk, Merge: change.Merge, Notify: notify},
		Git:    gitrepo.Git{Env: j.Env}, Home: j.Home, OS: runtime.GOOS,
		Getenv:     func(string) string { return "" },
		Now:        func() time.Time { return time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC) },
		Executable: filepath.Join(scenario.Bin(j.t), "load-plugins"),
	}
}

// call runs the command through the Go API, and returns the paths that it said it could not remove.
func (j *job) call(disk *faultfs.FS) (leftovers []string, err error) {
	in := j.installer(disk, func(message string) {
		if location, ok := strings.CutPrefix(message, "could not remove "); ok {
			leftovers = append(leftovers, location)
		}
	})
	var results []install.Result
	switch j.action {
	case "init":
		event, _ := cursor.Host.Event("stop")
		_, err = author.Init(j.t.Context(), in.Engine,
			author.Request{Event: event, Hosts: hosts.All[:1],
				Language: starter.Sh, Dir: j.Project, Profile: j.Path("home/.cursor")})
	case "fix for Windows":
		options := survey.Options{
			Project: j.Project, ProjectOnly: true, OS: "windows", HostOS: runtime.GOOS, Getenv: in.Getenv,
		}
		_, err = doctor.Fix(j.t.Context(), doctor.Options{Options: options, Hosts: hosts.All[:1]}, in.Engine, false)
	case "wrapper":
		_, err = in.WriteWrapper(j.t.Context(),
			install.WrapperRequest{Plugin: j.Project, Profile: j.Path("home/.cursor"), Package: "guard@1.0.0"})
	case "repair":
		results, err = in.Repair(j.t.Context(), j.request())
	case "uninstall":
		results, err = in.Uninstall(j.t.Context(), j.request())
	case "like":
		results, err = in.InstallLike(j.t.Context(), j.request(), j.Path("model"))
	case "disable", "enable":
		results, err = in.Switch(j.t.Context(), j.request(), record.Disabled{Plugin: "guard"}, j.action == "enable")
	default:
		results, err = in.Install(j.t.Context(), j.request())
	}
	for _, result := range results {
		leftovers = append(leftovers, result.Leftovers...)
	}
	return leftovers, err
}

// nextCommand runs a writing command that is refused, so all that it does is recover.
func (j *job) nextCommand(disk *faultfs.FS) {
	j.t.Helper()
	req := j.request()
	req.Source, req.Hooks, req.Plugins = "", "", []string{"no-such-plugin"}
	if _, err := j.installer(disk, nil).Uninstall(j.t.Context(), req); err == nil || !strings.Contains(err.Error(), "no-such-plugin") {
		j.t.Fatalf("the next command says: %v", err)
	}
}

// eachOperation breaks the command at its first operation, then at its second, and so on.
func (j *job) eachOperation(total *atomic.Int64, fault func(n int) *faultfs.FS, check func(when string, leftovers []string, err error)) {
	_, err := j.call(&faultfs.FS{})
	j.check(err)
	if j.fresh = j.now(); maps.Equal(j.old, j.fresh) {
		j.t.Fatal("the command changes nothing")
	}
	j.restore()
	for n := 1; ; n++ {
		disk := fault(n)
		leftovers, err := j.call(disk)
		if disk.Hit() == nil {
			j.check(err)
			j.expect("with no failure", j.fresh)
			total.Add(int64(n - 1))
			j.t.Logf("%d operations", n-1)
			return
		}
		when := fmt.Sprintf("after %v failed (%v)", *disk.Hit(), err)
		if check(when, leftovers, err); err == nil {
			j.restore()
		}
	}
}

func counted(t *testing.T, what string) *atomic.Int64 {
	var total atomic.Int64
	t.Cleanup(func() { t.Logf("%d %s", total.Load(), what) })
	return &total
}

var allModes = []mode{project, bareProject, local, userHooks, marketplace}

func TestEveryFileOperationFailsInTurn(t *testing.T) {
	total := counted(t, "operations failed in turn")
	eachJob(t, allModes, 0, func(j *job) {
		j.eachOperation(total, faultfs.FailOnce, func(when string, leftovers []string, err error) {
			if err != nil {
				if !strings.Contains(err.Error(), j.Root) || !strings.Contains(err.Error(), "Nothing was changed") {
					j.t.Fatalf("%s, the error lacks the path or the state", when)
				}
				j.expect(when, j.old)
				return
			}
			if len(leftovers) > 0 {
				j.expectWhole(when, false)
				if slices.ContainsFunc(leftovers, func(location string) bool { return !j.Exists(location) }) {
					j.t.Fatalf("%s, one of %q is not there", when, leftovers)
				}
				j.nextCommand(&faultfs.FS{})
				j.removeEmptyFolders(leftovers)
			}
			j.expect(when, j.fresh)
		})
	})
}

// removeEmptyFolders takes away what a later run cannot know for ours: an empty
// folder that was reported, and those that are there only for its sake.
func (j *job) removeEmptyFolders(reported []string) {
	for _, dir := range reported {
		for !transient.MatchString(dir) && j.fresh[strings.TrimPrefix(dir, j.Root+"/")] == "" && dir != j.Home && dir != j.Project {
			if info, err := os.Stat(dir); err != nil || !info.IsDir() || os.Remove(dir) != nil {
				break
			}
			dir = filepath.Dir(dir)
		}
	}
}

func TestACrashAtEveryFileOperationIsRecovered(t *testing.T) {
	for _, c := range []struct {
		name       string
		modes      []mode
		noExchange bool
	}{
		{"with an atomic exchange", allModes, false},
		{"with two renames", []mode{project, userHooks}, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			total := counted(t, "crashes recovered")
			on := func(disk *faultfs.FS) *faultfs.FS {
				disk.NoExchange = c.noExchange
				return disk
			}
			eachJob(t, c.modes, 0, func(j *job) {
				j.eachOperation(total, func(n int) *faultfs.FS { return on(faultfs.Crash(n)) }, func(when string, _ []string, err error) {
					j.expectWhole(when, c.noExchange)
					if j.nextCommand(on(&faultfs.FS{})); err == nil {
						j.expect(when, j.fresh)
					} else {
						j.expect(when, j.old)
					}
				})
			})
		})
	}
}

func TestWhatTheUserAddsAfterACrashSurvivesRecovery(t *testing.T) {
	eachJob(t, []mode{project, userHooks}, 0, func(j *job) {
		hooks := j.dotCursor() + "/hooks.json"
		before, dead := j.Read(hooks), false
		if _, err := j.call(&faultfs.FS{Before: func(op faultfs.Op) error {
			if dead = dead || strings.HasSuffix(op.Path, "journal.done"); dead { // the commit
				return os.ErrInvalid
			}
			return nil
		}}); err == nil {
			j.t.Fatal("the command was not stopped")
		}
		const mine, more = `{"command": "echo mine"}`, `{"command": "echo mine"}, {"command": "echo later"}`
		j.Edit(hooks, mine, more)
		j.nextCommand(&faultfs.FS{})
		if got, want := j.Read(hooks), strings.Replace(before, mine, more, 1); got != want {
			j.t.Fatalf("got %q\nwant %q", got, want)
		}
		j.Write(hooks, before)
		j.expect("after recovery", j.old)
	})
}

func TestADiskThatFillsUpGivesAClearErrorAndLosesNothing(t *testing.T) {
	total := counted(t, "moments at which the disk filled up")
	j := setUp(t, project, "update", 0)
	j.eachOperation(total, faultfs.Full, func(when string, _ []string, err error) {
		if err == nil || !strings.Contains(err.Error(), "the disk is full") || !strings.Contains(err.Error(), "Free some space") {
			t.Fatalf("%s, that is not said", when)
		}
		j.expect(when, j.old)
	})
}

// Recovery leaves a new script alone, so after a crash it is the next run of the command that completes the change.
func TestACommandThatAddsAScriptFailsAsAWholeAndFinishesAfterACrash(t *testing.T) {
	const hooks = "project/.cursor/hooks.json"
	total := counted(t, "operations failed while a script was added")
	for _, c := range []struct {
		action string
		mode   mode
		script string // what the new entry calls, if there is one
	}{
		{"init", project, "hooks/stop.sh"},
		{"init", bareProject, "hooks/stop.sh"},
		{"fix for Windows", project, "hooks/hookproof-run.cmd"},
		{"wrapper", project, ""},
	} {
		t.Run(c.action+" in a "+c.mode.name, func(t *testing.T) {
			t.Parallel()
			j := setUp(t, c.mode, "install", 0)
			j.action = c.action
			if c.action == "fix for Windows" {
				j.Script("project/.cursor/hooks/mine.sh", "#!/bin/sh\necho '{}'\n")
				j.Edit(hooks, "echo mine", ".cursor/hooks/mine.sh")
				j.old = j.now()
				j.save()
			}
			runAgain := func(when string, _ []string, _ error) {
				if j.now()[hooks] != j.old[hooks] && !j.Exists("project/.cursor/"+c.script) {
					t.Fatalf("%s, an entry calls a script that is not there", when)
				}
				_, err := j.call(&faultfs.FS{})
				j.check(err)
				j.expect(when, j.fresh)
				j.restore()
			}
			j.eachOperation(total, faultfs.FailOnce, func(when string, leftovers []string, err error) {
				if err != nil {
					j.expect(when, j.old)
				}
				runAgain(when, leftovers, err)
			})
			j.restore()
			j.eachOperation(total, faultfs.Crash, runAgain)
		})
	}
}
