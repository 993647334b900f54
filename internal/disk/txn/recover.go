package txn

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/disk/tree"
)

// Pending is what transactions have left in a target.
type Pending struct {
	Running     bool       // the lock is held, perhaps by the caller
	Interrupted bool       // a run that had not passed its gate was killed; the next writing command undoes it
	Journal     string     // the absolute path of that run's, or the running one's, journal
	Leftovers   []Leftover // unless Running
	// Untidy is set by all of the above, and by what is not worth reporting, such as
	// a dead run's lock file. Any Run, even of an empty plan, tidies up.
	Untidy bool
}

// Inspect looks at a target and changes nothing.
func Inspect(t Target) Pending {
	var p Pending
	if _, err := t.direct(t.Work); err != nil {
		return p
	}
	// The lock is looked at before and after, so that a run that begins or ends just now is not called interrupted.
	p.Running = t.locked()
	if journal := t.inWork(journalName); tree.Exists(journal) {
		p.Journal = journal
	}
	leftovers := t.marked()
	p.Running = p.Running || t.locked()
	if !p.Running {
		p.Interrupted = p.Journal != "" && tree.Exists(p.Journal)
		p.Leftovers = slices.DeleteFunc(leftovers, func(left Leftover) bool { return !tree.Exists(left.Path) })
	}
	inside, beside := t.tags()
	traces := []string{t.inWork(lockName), t.inWork(draftName), inside, beside}
	p.Untidy = p.Running || len(leftovers) > 0 || t.hasJournal() || slices.ContainsFunc(traces, tree.Exists)
	return p
}

// recoverInterrupted finishes the clean-up of a settled run, and undoes any other.
func (w *workspace) recoverInterrupted() error {
	for _, name := range []string{settledName, journalName} {
		location := w.inWork(name)
		if !tree.Exists(location) {
			continue
		}
		x, err := w.load(location)
		switch {
		case errors.Is(err, errBroken):
			err = w.setAsideBroken(location)
		case err != nil:
		case name == settledName:
			x.removeScratch()
			w.prune(slices.Concat(x.Created, x.Prune))
			err = failed(location, w.FS.Remove(location))
		default:
			err = x.undoInterrupted()
		}
		if err != nil {
			return err
		}
	}
	if draft := w.inWork(draftName); tree.Exists(draft) {
		return failed(draft, w.remove(draft))
	}
	return nil
}

func (x *transaction) undoInterrupted() error {
	message := "rolled back an interrupted run in %s"
	if x.Ready && !isMarked(x.backup(), x.Namespace) {
		x.Steps = nil // empty slots would read as steps that were applied
		message = "removed the journal of an interrupted run in %s; its backup is gone, so nothing could be rolled back"
	}
	if err := x.rollback(); err != nil {
		return stuck(nil, err)
	}
	if x.hasJournal() {
		return stuck(nil, errors.New("its journal cannot be removed"))
	}
	x.Say(message, x.inWork("."))
	return nil
}

// setAsideBroken keeps a journal that cannot be followed, and the backups that only it could explain.
func (w *workspace) setAsideBroken(journal string) error {
	folder := w.NextKept()
	for _, left := range append(w.marked(), Leftover{Path: journal}) {
		if _, err := w.keep(folder, left.Path, filepath.Base(left.Path)); err != nil {
			return failed(left.Path, err)
		}
	}
	w.Say("%s %v; nothing was rolled back, and it is kept in %s with any backup", journal, errBroken, w.abs(folder))
	return nil
}

// mayRecover bounds what a journal from the disk can do. In a project, which takes
// files from other people, it makes and removes only what hookproof installs.
// Elsewhere it can only turn back an edit (doctor --fix) to a file outside .git.
func (x *transaction) mayRecover(s *step) bool {
	if x.Work == "." {
		return true
	}
	name := x.relative(s.location)
	for part := range strings.SplitSeq(strings.ToLower(name), "/") {
		// Windows ignores trailing dots and spaces, and knows .git as git~1 too.
		if part := strings.TrimRight(part, ". "); part == ".git" || part == "git~1" {
			return false
		}
	}
	if !s.Tree && s.Old && s.New && s.Sum != "" {
		return true
	}
	name, inWork := strings.CutPrefix(name, x.Work+"/")
	top, _, _ := strings.Cut(name, "/")
	root := x.inWork(x.Namespace)
	installed := top == x.Namespace && (isMarked(root, top) || s.Tree && top == name && !tree.Exists(root))
	return inWork && (installed || name == "hooks.json" || name == "rules/"+x.Namespace+".mdc" ||
		strings.Contains(name, "hookproof"))
}

// validSlots reports whether the slots hold only what a transaction puts there, and so no link.
func (s *step) validSlots() bool {
	kind := tree.File
	if s.Tree {
		kind = tree.Dir
	}
	return !slices.ContainsFunc([]string{s.slot, s.aside, s.scratch, s.written}, func(location string) bool {
		return tree.Exists(location) && !isKind(location, kind)
	})
}

// Leftover is a stage or backup, marked as ours, that an earlier run left behind.
type Leftover struct {
	Path string // absolute
	// Restores is the managed root that this backup is the only copy of, or "". The
	// earlier Node installer renamed the root to the backup's name, and had no journal.
	Restores string

	namespace string
	backup    bool
}

// marked lists the stages and backups that are ours beyond doubt, the newest first.
func (t Target) marked() []Leftover {
	var found []Leftover
	children, _ := os.ReadDir(t.inWork("."))
	for _, child := range children {
		name := child.Name()
		if !strings.Contains(name, "-stage-") && !strings.Contains(name, "-backup-") {
			continue // spares the doctor compiling the pattern
		}
		match := scratchName().FindStringSubmatch(name)
		if match == nil || !isMarked(t.inWork(name), match[1]) {
			continue
		}
		left := Leftover{Path: t.inWork(name), namespace: match[1], backup: match[2] == "backup"}
		wasRoot := left.backup && t.Work != "." && layout.Namespace(left.namespace).Check() == nil &&
			slices.ContainsFunc([]string{layout.Plugins, layout.Inventory, layout.Receipt}, func(part string) bool {
				return tree.Seen(filepath.Join(left.Path, part))
			})
		if root := t.inWork(left.namespace); wasRoot && !tree.Exists(root) {
			left.Restores = root
		}
		found = append(found, left)
	}
	// A name ends in the time at which it was made.
	made := func(left Leftover) string { return left.Path[strings.LastIndex(left.Path, "-"):] }
	slices.SortStableFunc(found, func(a, b Leftover) int { return strings.Compare(made(b), made(a)) })
	return found
}

// sweep deals with the leftovers that no journal explains. A stage holds only copies, and goes.
// A backup may hold the only copy of something, so it is restored or kept.
func (w *workspace) sweep() error {
	for _, left := range w.marked() {
		children, err := os.ReadDir(left.Path)
		switch onlyMarker := err == nil && len(children) == 1; {
		case !left.backup || onlyMarker:
			w.removeMarked(left.Path, left.namespace)
			if !tree.Exists(left.Path) {
				w.Say("removed %s, which an earlier run left behind", left.Path)
			}
		case left.Restores != "" && !tree.Exists(left.Restores):
			if err := w.FS.Rename(left.Path, left.Restores); err != nil {
				return failed(left.Restores, err)
			}
			w.Say("restored %s from %s, where an interrupted run had left it", left.Restores, left.Path)
		default:
			kept, err := w.keep(w.NextKept(), left.Path, filepath.Base(left.Path))
			w.noteLeftover(left.Path, err)
			if err == nil {
				w.Say("an earlier run left the backup %s; it is kept in %s",
					filepath.Base(left.Path), filepath.Dir(kept))
			}
		}
	}
	return nil
}
