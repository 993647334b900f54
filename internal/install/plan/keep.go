package plan

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/record"
)

const (
	wasEdited    = "was edited since it was installed"
	moveToSource = "Move your edits to the source"
)

// conflict notes an edit that the plan drops; name is the file's slash path below the target.
func (d *Draft) conflict(name, what, fix string) {
	d.Conflicts = append(d.Conflicts, Conflict{What: d.Current.Show(name) + " " + what, Fix: fix})
}

// Keep saves what the plan replaces or removes in the base.
func (d *Draft) Keep(entries ...tree.Entry) {
	for _, entry := range entries {
		// The folders above it keep their modes, so that what was private stays so.
		for _, dir := range tree.Parents(entry.Path) {
			d.keepAs(path.Join(d.Current.BasePath, dir), d.carried(tree.Entry{Path: dir, Kind: tree.Dir}))
		}
		d.keepAs(path.Join(d.Current.BasePath, entry.Path), d.carried(entry))
	}
}

// keepFile is Keep for a file that was read whole.
func (d *Draft) keepFile(file record.File) {
	content := file.Content
	d.keepAs(file.Path, tree.Entry{Mode: content.Mode, Size: int64(len(content.Data)), Data: content.Data})
}

func (d *Draft) keepAs(name string, entry tree.Entry) {
	// Without the leading .cursor, no copy of a rule lies where Cursor would find it.
	entry.Path = strings.TrimPrefix(name, d.Current.Txn.Work+"/")
	d.kept[entry.Path] = entry
}

// carried marks an entry of the base as one that goes into a new tree as it is.
func (d *Draft) carried(entry tree.Entry) tree.Entry {
	entry.Origin = filepath.Join(d.Current.Base, filepath.FromSlash(entry.Path))
	return entry
}

func (d *Draft) planKept() []txn.Step {
	if len(d.kept) == 0 {
		return nil
	}
	d.Kept = d.Current.KeptFolder
	entries := []tree.Entry{txn.KeptIgnore()}
	for _, name := range slices.Sorted(maps.Keys(d.kept)) {
		entries = append(entries, d.kept[name])
	}
	return []txn.Step{txn.Tree{Path: d.Kept, After: entries}}
}
