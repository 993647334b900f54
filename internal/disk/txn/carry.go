package txn

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/hookproof/hookproof/internal/disk/tree"
)

// carry brings files with an Origin into a new tree as hard links. Old and new tree then
// share each such file, so a hook that has it open loses no line, and a FIFO or a
// socket keeps working. It returns the entries that are still to be copied.
func (x *transaction) carry(s *step, top string, entries []tree.Entry) (toCopy []tree.Entry, err error) {
	s.Shared = map[string]uint64{}
	for _, entry := range entries {
		if entry.Origin == "" || (entry.Kind == tree.File && !sharesFiles) {
			toCopy = append(toCopy, entry)
			continue
		}
		name := entry.Path
		switch err := x.FS.Link(entry.Origin, filepath.Join(top, name)); {
		case err == nil:
			s.Shared[entry.Path] = inode(filepath.Join(top, name))
			x.shared[entry.Origin] = s.Shared[entry.Path]
		case !tree.Exists(entry.Origin):
			return nil, conflict(entry.Origin)
		case entry.Kind == tree.Other:
			return nil, failed(filepath.Join(s.location, name), err)
		default: // the file system has no hard links, or the file is another user's
			toCopy = append(toCopy, entry)
		}
	}
	return toCopy, nil
}

// unchanged reports whether an old tree's entry is as the planner saw it. A shared
// file may have been written to, since the new tree has those bytes too.
func (x *transaction) unchanged(planned, found tree.Entry) bool {
	if number, shared := x.shared[planned.From]; shared && planned.Kind == tree.File {
		return planned.Path == found.Path && inode(found.From) == number
	}
	return planned.Path == found.Path && planned.Kind == found.Kind && planned.Mode == found.Mode &&
		planned.Size == found.Size && planned.Link == found.Link && planned.ModTime.Equal(found.ModTime)
}

// stillShares reports whether no shared file of the tree at location was replaced by another.
func (s *step) stillShares(location string) bool {
	for name, number := range s.Shared {
		if inode(filepath.Join(location, name)) != number {
			return false
		}
	}
	return true
}

// makeFolder makes a folder of a new tree. One that takes the place of another,
// or has an Origin, gets that one's mode and, where allowed, its owner.
func (x *transaction) makeFolder(s *step, top string, folder tree.Entry) error {
	name := folder.Path
	location := filepath.Join(top, name)
	if err := x.FS.Mkdir(location, cmp.Or(folder.Mode, plainFolder)|0o700); err != nil {
		return err
	}
	old, err := os.Lstat(cmp.Or(folder.Origin, filepath.Join(s.location, name)))
	if err != nil || !old.IsDir() {
		return nil //nolint:nilerr // the folder is new
	}
	x.ensureOwner(location, old)
	return x.ensureMode(location, old.Mode().Perm()|0o700)
}

// ensureOwner gives a new file the owner of the one that it replaces, if this user may.
func (w *workspace) ensureOwner(location string, like os.FileInfo) {
	if info, err := os.Lstat(location); err == nil && !sameOwner(info, like) {
		_ = w.FS.Chown(location, like)
	}
}
