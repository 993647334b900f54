package txn

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/hookproof/hookproof/internal/disk/tree"
)

// apply swaps one step in. Looking first spares a needless swap; looking at what
// was displaced closes the window between that look and the swap.
func (x *transaction) apply(s *step) error {
	if err := x.checkBefore(s, s.location); err != nil {
		return err
	}
	err := x.swap(s)
	if errors.Is(err, fs.ErrExist) || s.Old && errors.Is(err, fs.ErrNotExist) {
		return conflict(s.location)
	} else if err != nil {
		return err
	}
	return x.checkDisplaced(s)
}

func (x *transaction) swap(s *step) error {
	place := func() error { return x.FS.Rename(s.slot, s.location) }
	setAside := func() error { return x.FS.Rename(s.location, s.aside) }
	switch {
	case !s.Old:
		return inTurn(func() error { return x.makeFolders(filepath.Dir(s.location)) }, place)
	case !s.New:
		return setAside()
	}
	if err := x.FS.Exchange(s.slot, s.location); !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	if s.Tree {
		return inTurn(setAside, place)
	}
	// Two renames would leave the user without hooks if we were killed between
	// them. A hard link keeps the old file, and shows a late write to it.
	if x.FS.Link(s.location, s.aside) != nil {
		if err := x.writeDurably(s.aside, s.planned.(File).Before, s.location); err != nil {
			return err
		}
	}
	if err := x.checkBefore(s, s.location); err != nil {
		return err
	}
	return x.FS.Replace(s.slot, s.location)
}

func (x *transaction) checkDisplaced(s *step) error {
	switch {
	case !s.Old:
		return nil
	case tree.Exists(s.aside):
		return x.checkBefore(s, s.aside)
	}
	return x.checkBefore(s, s.slot)
}

// checkBefore gives a conflict unless what the planner saw is at location.
func (x *transaction) checkBefore(s *step, location string) error {
	same := false
	switch planned := s.planned.(type) {
	case File:
		same = holds(location, planned.Before)
	case Tree:
		if planned.Before == nil {
			same = !tree.Exists(location)
		} else if isKind(location, tree.Dir) {
			found, err := tree.Scan(location)
			if err != nil && !tree.Absent(err) {
				return err
			}
			same = err == nil && slices.EqualFunc(planned.Before, found, x.unchanged)
		}
	}
	if !same {
		return conflict(s.location)
	}
	return nil
}

func holds(location string, want *Content) bool {
	if want == nil {
		return !tree.Exists(location)
	}
	found, err := readContent(location)
	return err == nil && isKind(location, tree.File) && want.equal(found)
}

// sum identifies a file or a tree by names, modes and content, which all survive
// a copy of the project; it is empty for nothing. It guards against accident, not
// forgery, so each file counts by its size and a fast checksum. A shared file
// counts by its name alone, since hooks may go on writing to it.
func (s *step) sum(location string) (string, error) {
	top, err := tree.Stat(location, ".")
	if tree.Absent(err) {
		return "", nil
	}
	var entries []tree.Entry
	if err == nil && top.Kind == tree.Dir {
		entries, err = tree.Scan(location)
	}
	if errors.Is(err, fs.ErrPermission) {
		return "unreadable", nil
	} else if err != nil {
		return "", err
	}
	total, buffer := sha256.New(), make([]byte, 64<<10)
	for _, entry := range append(entries, top) {
		fmt.Fprintf(total, "%q %d %q\n", entry.Path, entry.Kind, entry.Link)
		if _, shared := s.Shared[entry.Path]; shared || entry.Kind != tree.File {
			continue
		}
		content := crc32.NewIEEE()
		file, _, err := tree.Open(entry.From)
		if err == nil {
			_, err = io.CopyBuffer(content, io.LimitReader(file, entry.Size), buffer)
			_ = file.Close()
		}
		if err != nil && !os.IsPermission(err) && !tree.Absent(err) {
			return "", err
		}
		fmt.Fprintf(total, "%o %d %x\n", entry.Mode, entry.Size, content.Sum32())
	}
	return fmt.Sprintf("%x", total.Sum(nil)), nil
}
