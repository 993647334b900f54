package txn

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// rollback undoes the steps that were applied. Unless something has changed since,
// it only renames, so it needs no free space. It can be killed and begun again.
func (x *transaction) rollback() error {
	if x.Ready {
		for _, s := range slices.Backward(x.Steps) {
			if err := x.undo(s); err != nil {
				return failed(x.abs(s.Path), err)
			}
		}
		if err := x.settle(); err != nil {
			return err
		}
	}
	x.cleanUp(x.Created, false)
	return nil
}

func (x *transaction) undo(s *step) error {
	old, applied, err := s.progress()
	switch {
	case err != nil || !applied:
		return err
	case s.barred:
		return x.leaveAlone(s, old, "is not a place that recovery may change")
	case s.Tree:
		err = x.undoTree(s, old)
	default:
		err = x.undoFile(s, old)
	}
	if dir := filepath.Dir(s.location); err == nil && tree.Exists(dir) {
		return x.FS.Sync(dir)
	}
	return err
}

// progress reads from the slots whether a step has touched its path, and where
// what it displaced is now.
func (s *step) progress() (old string, applied bool, err error) {
	switch {
	case !s.Old:
		return "", !tree.Exists(s.slot), nil
	case tree.Exists(s.aside):
		// A file is linked aside, not moved, and stays in place until its slot is empty.
		return s.aside, s.Tree || !tree.Exists(s.slot), nil
	}
	found, err := s.sum(s.slot)
	return s.slot, found != "" && found != s.Sum, err
}

func (x *transaction) undoTree(s *step, old string) error {
	current, err := s.sum(s.location)
	kept := ""
	placed := s.New && (old == s.slot || !tree.Exists(s.slot))
	switch {
	case err != nil:
		return err
	case current == "":
	case !placed:
		return x.leaveAlone(s, old, "was made again meanwhile")
	case current != s.Sum || !s.stillShares(s.location):
		kept, err = x.keepChanged(s, s.location)
	default:
		taken := s.slot
		if old != s.slot {
			err = x.FS.Rename(s.location, taken)
		} else if err = x.FS.Exchange(old, s.location); err == nil {
			old = ""
		} else if errors.Is(err, errors.ErrUnsupported) {
			taken = s.scratch
			err = x.FS.Rename(s.location, taken)
		}
		if err == nil {
			current, err = s.sum(taken)
			if err == nil && (current != s.Sum || !s.stillShares(taken)) {
				kept, err = x.keepChanged(s, taken)
			}
		}
	}
	if err == nil && old != "" {
		err = x.putBack(old, s.location)
	}
	if err == nil && kept != "" && s.Old {
		x.carryBack(s, kept)
	}
	return err
}

func (x *transaction) putBack(old, location string) error {
	if err := x.makeFolders(filepath.Dir(location)); err != nil {
		return err
	}
	return x.FS.Rename(old, location)
}

func (x *transaction) undoFile(s *step, old string) error {
	for range attempts {
		if tree.Exists(s.location) && !isKind(s.location, tree.File) {
			break
		}
		current, currentErr := readContent(s.location)
		found, sumErr := s.sum(s.location)
		var before *Content
		var err error
		if old != "" {
			before, err = readContent(old)
		}
		if err := cmp.Or(currentErr, sumErr, err); err != nil || current.equal(before) {
			return err
		}
		if tree.Exists(s.scratch) {
			if err := x.FS.Remove(s.scratch); err != nil {
				return err
			}
		}
		source := old
		if found != s.Sum {
			merged, ok := x.merge(s, before, current)
			if !ok {
				break
			}
			if merged.equal(current) {
				return nil
			}
			source = ""
			if merged != nil {
				source = s.scratch
				if err := x.writeDurably(source, merged, s.location); err != nil {
					return err
				}
			}
		}
		if done, err := x.replaceIf(s, source, current); done || err != nil {
			return err
		}
	}
	return x.leaveAlone(s, old, "was changed meanwhile")
}

// merge takes our change out of a file that someone else has changed too.
func (x *transaction) merge(s *step, before, current *Content) (*Content, bool) {
	if x.Merge == nil || current == nil {
		return nil, false
	}
	written, err := readContent(s.written)
	if err != nil || s.New != (written != nil) {
		return nil, false
	}
	merged, ok := x.Merge(s.Path, written, before, current)
	if merged == nil {
		return nil, ok && !s.Old
	}
	return &Content{merged.Data, current.Mode}, ok
}

// replaceIf puts source, or nothing if that is empty, in the place of a file that still holds current.
func (x *transaction) replaceIf(s *step, source string, current *Content) (done bool, err error) {
	switch {
	case current == nil:
		if err := x.putBack(source, s.location); !errors.Is(err, fs.ErrExist) {
			return true, err
		}
		return false, nil
	case source == "":
		// Into the slot, which marks the step as not applied.
		if err := x.FS.Rename(s.location, s.slot); err != nil || holds(s.slot, current) {
			return true, err
		}
		return false, x.FS.Rename(s.slot, s.location)
	case source != s.aside: // whatever is aside counts as old, so nothing new may get there
		err := x.FS.Exchange(source, s.location)
		if err == nil && !holds(source, current) {
			return false, x.FS.Exchange(source, s.location)
		}
		if !errors.Is(err, errors.ErrUnsupported) {
			return true, err
		}
	}
	if !holds(s.location, current) {
		return false, nil
	}
	return true, x.FS.Replace(source, s.location)
}

// KeptIgnore returns the file that keeps a folder of copies out of commits: state that hooks wrote may hold anything.
func KeptIgnore() tree.Entry { return tree.Text(".gitignore", []byte("*\n")) }

// leaveAlone gives up on a step, and keeps what it displaced.
func (x *transaction) leaveAlone(s *step, old, why string) error {
	if old == "" {
		x.Say("%s %s and was left as it is", x.abs(s.Path), why)
		return nil
	}
	kept, err := x.keep(x.NextKept(), old, path.Base(s.Path))
	if err == nil {
		x.Say("%s %s and was left as it is; its earlier version is kept in %s", x.abs(s.Path), why, kept)
	}
	return err
}

func (x *transaction) keepChanged(s *step, location string) (string, error) {
	kept, err := x.keep(x.NextKept(), location, path.Base(s.Path))
	if err == nil {
		x.Say("%s was changed before it could be rolled back; that version is kept in %s", s.location, kept)
	}
	return kept, err
}

// keep moves something into a folder from NextKept, and returns where it is now.
func (w *workspace) keep(folder, location, name string) (string, error) {
	dir, err := w.direct(folder)
	if err == nil {
		err = w.makeFolders(dir)
	}
	if err != nil {
		return "", err
	}
	// A rollback must get by on a full disk, so this file may fail.
	_ = w.FS.Create(filepath.Join(dir, KeptIgnore().Path), plainFile, bytes.NewReader(KeptIgnore().Data))
	kept := filepath.Join(dir, name)
	if tree.Within(w.inWork("."), location) {
		return kept, w.FS.Rename(location, kept)
	}
	// A slot outside Work may be on another disk.
	content, err := readContent(location)
	if err != nil || content == nil {
		return kept, err
	}
	return kept, inTurn(
		func() error { return w.writeDurably(kept, content, location) },
		func() error { return w.FS.Remove(location) },
	)
}

// carryBack copies into a restored tree the files that were written, in the tree
// now kept, after we had placed it: they are newer than anything of ours. It is
// best effort, since the kept copy has them too.
func (x *transaction) carryBack(s *step, kept string) {
	journal, errJournal := os.Stat(x.inWork(journalName))
	entries, errScan := tree.Scan(kept)
	if errJournal != nil || errScan != nil {
		return
	}
	files := slices.DeleteFunc(entries, func(e tree.Entry) bool { return e.Kind != tree.File })
	later := lists.Filter(files, func(e tree.Entry) bool { return e.ModTime.After(journal.ModTime()) })
	if len(later) == len(files) { // the project was copied, so times tell nothing
		return
	}
	for _, file := range later {
		name := path.Join(s.Path, file.Path)
		dir, err := x.direct(path.Dir(name))
		content, errRead := readContent(file.From)
		if err != nil || errRead != nil || content == nil || tree.SameFile(file.From, x.abs(name)) {
			continue
		}
		draft := s.scratch + ".file"
		_ = x.FS.Remove(draft)
		_ = inTurn(
			func() error { return x.makeFolders(dir) },
			func() error { return x.writeDurably(draft, content, file.From) },
			func() error { return x.FS.Replace(draft, filepath.Join(dir, path.Base(file.Path))) },
		)
	}
}
