package txn_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/testkit/faultfs"
)

func TestInstallThenUninstallGivesBackTheTree(t *testing.T) {
	needsUnix(t)
	dir := newDir(t, files{hooks: "-> ../shared.json", "shared.json": "user\n"})
	must(t, os.Chmod(filepath.Join(dir, "shared.json"), 0o660))
	before, target := snapshot(t, dir), txn.Project(dir)
	run(t, target, install(t, target, "1"))
	expect(t, "after the install", snapshot(t, dir), files{
		".cursor/": "", hooks: "-> ../shared.json", "shared.json": "ours\nuser\n", ".cursor/rules/": "", rule: "rule 1",
		root + "/": "", root + "/.managed-by-ns": marker, root + "/a/": "", root + "/a/version": "1", root + "/run": "1 (run)",
	})
	run(t, target, uninstall(t, target))
	expect(t, "after the uninstall", snapshot(t, dir), before)
	if got := mode(t, filepath.Join(dir, "shared.json")); got != 0o660 {
		t.Errorf("the mode became %o", got)
	}
}

func TestAnUpdateKeepsTheModesAndTimesOfWhatItCarriesOver(t *testing.T) {
	needsUnix(t)
	target := txn.Project(newDir(t, installed("ours\n")))
	folder, state, then := filepath.Join(target.Root, root), filepath.Join(target.Root, root, "state"), time.Unix(1e9, 0)
	must(t, errors.Join(os.Chmod(folder, 0o700), os.Chmod(state, 0o666), os.Chtimes(state, then, then)))
	run(t, target, install(t, target, "2"))
	carried, err := tree.Stat(state, "state")
	if err != nil || carried.Mode != 0o666 || !carried.ModTime.Equal(then) || mode(t, folder) != 0o700 {
		t.Errorf("got %+v, %v, in a folder of mode %o", carried, err, mode(t, folder))
	}
}

func TestRefusalsChangeNothing(t *testing.T) {
	create := func(name string) txn.Step { return txn.File{Path: name, After: text("x")} }
	holding := func(entries ...tree.Entry) txn.Step { return txn.Tree{Path: root, After: entries} }
	invalid := errors.New("invalid")
	for _, c := range []struct {
		name  string
		start files
		step  txn.Step
		want  error
	}{
		{"a path above the project", nil, create("../x"), txn.ErrOutside},
		{"a link that leaves the project", files{hooks: "-> ../../out/file"}, create(hooks), txn.ErrOutside},
		{"a dangling link that leaves the project", files{hooks: "-> ../../out/none"}, create(hooks), txn.ErrOutside},
		{"a folder link that leaves the project", files{".cursor/rules": "-> ../../out"}, create(rule), txn.ErrOutside},
		{"a .cursor that is a link", files{".cursor": "-> ../out"}, create("x"), txn.ErrLink},
		{"a tree that is a link", files{root: "-> ../../out"}, holding(tree.Text("x", nil)), txn.ErrLink},
		{"an entry that leaves its tree", nil, holding(tree.Text("../../../../x", nil)), txn.ErrOutside},
		{"a source that vanished", nil, holding(tree.Entry{Path: "x", From: "gone.go"}), txn.ErrDrift},
		{"a source that changed since it was listed", nil, holding(tree.Entry{Path: "x", From: "plan.go", Size: 1, ModTime: time.Unix(1, 0)}), txn.ErrDrift},
		{"a file that is never what the planner saw", files{hooks: "user"}, create(hooks), txn.ErrConflict},
		{"a stage that does not validate", nil, txn.Tree{Path: root, After: []tree.Entry{tree.Text("x", nil)}, Validate: func(stage string) error {
			if _, err := os.Stat(filepath.Join(stage, root, "x")); err != nil {
				return err
			}
			return invalid
		}}, invalid},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := newDir(t, files{"p/": "", "out/file": "outside"})
			put(t, filepath.Join(dir, "p"), c.start)
			before := snapshot(t, dir)
			if _, err := (txn.Engine{}).Run(t.Context(), txn.Project(filepath.Join(dir, "p")), steps(c.step), nil); !errors.Is(err, c.want) {
				t.Errorf("got %v, want %v", err, c.want)
			}
			expect(t, "after the refusal", snapshot(t, dir), before)
		})
	}
}

func TestADryRunRefusesALinkIntoAMissingFolderButNoMissingProfile(t *testing.T) {
	needsUnix(t)
	dir := newDir(t, files{"linked/hooks.json": "-> ../dotfiles/hooks.json"})
	plan := txn.Plan{Steps: []txn.Step{txn.File{Path: "hooks.json", After: text("x")}}}
	mentions(t, txn.Profile(filepath.Join(dir, "linked")).Check(plan), "dotfiles, which does not exist")
	must(t, txn.Profile(filepath.Join(dir, "new", ".cursor")).Check(plan))
}

func TestADryRunEndsThoughTheWorkFolderCannotBeLookedInto(t *testing.T) {
	needsUnix(t)
	target := txn.Project(newDir(t, files{".cursor": "-> .cursor"}))
	checked := make(chan error, 1)
	go func() { checked <- target.Check(txn.Plan{Steps: []txn.Step{txn.File{Path: "x", After: text("x")}}}) }()
	select {
	case <-checked:
	case <-time.After(10 * time.Second):
		t.Fatal("the check does not end")
	}
}

func TestOnlyRootReplacesAReadOnlyFileAndItsModeStays(t *testing.T) {
	target := txn.Project(newDir(t, files{hooks: "user"}))
	if err := os.Chmod(filepath.Join(target.Root, hooks), 0o444); err != nil {
		t.Fatal(err)
	}
	before, _ := target.Read(hooks)
	_, err := txn.Engine{}.Run(t.Context(), target, steps(txn.File{Path: hooks, Before: before, After: &txn.Content{Data: []byte("x")}}), nil)
	want, wantErr := "user", txn.ErrReadOnly
	if os.Geteuid() == 0 {
		want, wantErr = "x", nil
	}
	if after, _ := target.Read(hooks); !errors.Is(err, wantErr) || string(after.Data) != want || after.Mode != before.Mode {
		t.Errorf("got %q with mode %o, and %v", after.Data, after.Mode, err)
	}
}

func TestErrorsNameThePathTheStateAndTheFix(t *testing.T) {
	for cause, want := range map[error]string{syscall.ENOSPC: "Free some space", os.ErrPermission: "writable"} {
		target := txn.Project(newDir(t, nil))
		disk := &faultfs.FS{Before: func(op faultfs.Op) error {
			if op.Name == "Create" && strings.HasSuffix(op.Path, "version") {
				return cause
			}
			return nil
		}}
		_, err := txn.Engine{FS: disk}.Run(t.Context(), target, install(t, target, "1"), nil)
		mentions(t, err, filepath.Join(target.Root, root, "a/version"), "Nothing was changed", want)
	}
}

func TestALateWriteToTheDisplacedFileSurvives(t *testing.T) {
	needsUnix(t)
	target := txn.Project(newDir(t, files{hooks: "user\n"}))
	opened, err := os.OpenFile(filepath.Join(target.Root, hooks), os.O_WRONLY|os.O_APPEND, 0)
	must(t, err)
	_, err = txn.Engine{}.Run(t.Context(), target, install(t, target, "1"), sync.OnceValue(func() error {
		_, err := opened.WriteString("late\n")
		return errors.Join(err, opened.Close())
	}))
	must(t, err)
	if got := snapshot(t, target.Root)[hooks]; got != "ours\nuser\nlate\n" {
		t.Errorf("got %q", got)
	}
}

func TestOneFileMayChangeTwiceInAPlan(t *testing.T) {
	target := txn.Project(newDir(t, files{hooks: "a"}))
	before, first := snapshot(t, target.Root), edit(t, target, hooks, to("b"))
	plan := steps(first, txn.File{Path: hooks, Before: &txn.Content{Data: []byte("b"), Mode: first.Before.Mode}, After: text("c")})
	_, err := txn.Engine{}.Run(t.Context(), target, plan, func() error { return errors.New("refused") })
	mentions(t, err, "refused")
	expect(t, "after the rollback", snapshot(t, target.Root), before)
	run(t, target, plan)
	expect(t, "after the commit", snapshot(t, target.Root), files{".cursor/": "", hooks: "c"})
}

func TestAnEmptyPlanIsGatedAndWritesNoJournal(t *testing.T) {
	target := txn.Project(newDir(t, files{hooks: "user"}))
	var seen txn.Pending
	result, err := txn.Engine{}.Run(t.Context(), target, steps(edit(t, target, hooks, to("user"))), func() error { seen = txn.Inspect(target); return nil })
	if err != nil || result.Changed || !seen.Running || seen.Journal != "" {
		t.Errorf("got %+v, %v; the gate saw %+v", result, err, seen)
	}
}

func TestAWaiterSaysSoOnceAndCanBeCancelled(t *testing.T) {
	target := txn.Project(newDir(t, nil))
	_, err := txn.Engine{}.Run(t.Context(), target, steps(), func() error {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		var said []string
		_, err := txn.Engine{Notify: func(s string) { said = append(said, s); time.AfterFunc(60*time.Millisecond, cancel) }}.Run(ctx, target, steps(), nil)
		if !errors.Is(err, context.Canceled) || len(said) != 1 || !txn.Inspect(target).Running {
			t.Errorf("got %v, and was told %q", err, said)
		}
		return nil
	})
	must(t, err)
	expect(t, "afterwards", snapshot(t, target.Root), files{})
}

// As it leaves, the holder puts the tag beside the folder for whoever comes next.
func TestAWaiterLeavesTheTagWhereItIs(t *testing.T) {
	target := txn.Project(newDir(t, nil))
	_, err := txn.Engine{}.Run(t.Context(), target, steps(), func() error {
		const tag = ".hookproof-made-.cursor"
		put(t, target.Root, files{tag: ""})
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		_, err := txn.Engine{Notify: func(string) { cancel() }}.Run(ctx, target, steps(), nil)
		if !errors.Is(err, context.Canceled) || !tree.Exists(filepath.Join(target.Root, tag)) {
			t.Errorf("got %v, and the files %q", err, snapshot(t, target.Root))
		}
		return nil
	})
	must(t, err)
	expect(t, "afterwards", snapshot(t, target.Root), files{})
}

func TestConcurrentRunsTakeTurnsAndTheFirstOwnsTheFolder(t *testing.T) {
	target := txn.Project(newDir(t, nil))
	var group sync.WaitGroup
	for range 16 {
		group.Go(func() {
			_, err := txn.Engine{FS: &faultfs.FS{}}.Run(t.Context(), target, func(s txn.State) (txn.Plan, error) {
				return steps(edit(t, target, hooks, func(old string) string {
					if old == "" && !slices.Equal(s.Created, []string{".cursor"}) {
						t.Errorf("the first run was told %+v", s)
					}
					return old + "x"
				}))(s)
			}, nil)
			if err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	expect(t, "afterwards", snapshot(t, target.Root), files{".cursor/": "", hooks: strings.Repeat("x", 16)})
}

func TestProgressReachesTheTotal(t *testing.T) {
	target := txn.Project(newDir(t, nil))
	var done, total int64
	_, err := txn.Engine{Progress: func(d, t int64) { done, total = d, t }}.Run(t.Context(), target, install(t, target, "1"), nil)
	if want := int64(len(marker) + 2); err != nil || done != want || total != want {
		t.Errorf("got %d of %d, %v; want %d", done, total, err, want)
	}
}

func TestNextKeptComesAfterTheHighestNumber(t *testing.T) {
	dir := newDir(t, files{".cursor/hookproof-kept/9/": "", ".cursor/hookproof-kept/10/": "", ".cursor/hookproof-kept/notes": ""})
	if got := txn.Project(dir).NextKept(); got != ".cursor/hookproof-kept/11" {
		t.Errorf("got %s", got)
	}
}

func TestDescribeListsOnlyWhatDiffers(t *testing.T) {
	needsUnix(t)
	entry := func(name, content string) tree.Entry { return tree.Text(name, []byte(content)) }
	plan := txn.Plan{Steps: []txn.Step{
		txn.File{Path: "same", Before: &txn.Content{Data: []byte("x"), Mode: 0o600}, After: text("x")},
		txn.File{Path: "new", After: text("x\n")},
		txn.File{Path: "script", Before: &txn.Content{Mode: 0o644}, After: &txn.Content{Mode: 0o755}},
		txn.Tree{Path: "t",
			Before: []tree.Entry{entry("same", "x"), entry("gone", ""), entry("text", "a\n"), entry("binary", "\x00"), entry("run", "")},
			After:  []tree.Entry{entry("same", "x"), entry("new", "x"), entry("text", "b\n"), entry("binary", "\x01"), {Path: "run", Mode: 0o755}}},
	}}
	want := []txn.Change{
		{Path: "new", Action: "create", Diff: "--- /dev/null\n+++ b/new\n@@ -0,0 +1 @@\n+x\n"},
		{Path: "script", Action: "chmod"},
		{Path: "t/binary", Action: "update"},
		{Path: "t/gone", Action: "remove"},
		{Path: "t/new", Action: "create"},
		{Path: "t/run", Action: "chmod"},
		{Path: "t/text", Action: "update", Diff: "--- a/t/text\n+++ b/t/text\n@@ -1 +1 @@\n-a\n+b\n"},
	}
	if got := plan.Describe(); !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

// BenchmarkFreshInstall stages a tree about the size of Cursor's own marketplace.
func BenchmarkFreshInstall(b *testing.B) {
	content := files{}
	for i := range 430 {
		content[fmt.Sprintf("%d/%d/%d", i/18, i/3, i)] = strings.Repeat("x", 8<<10)
	}
	entries, err := tree.Scan(newDir(b, content))
	must(b, err)
	for b.Loop() {
		target := txn.Project(newDir(b, nil))
		_, err := txn.Engine{}.Run(b.Context(), target, steps(txn.Tree{Path: root, After: entries}, edit(b, target, rule, to("rule")), edit(b, target, hooks, withOurs)), nil)
		must(b, err)
	}
}
