package txn

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/disk/tree"
)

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
