package hooktest

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/tree"
)

// The reasons for which a case may not have a file. They read on from "it".
var (
	errExists  = errors.New("exists already, and a case never overwrites a file")
	errOutside = errors.New("lies outside the project")
)

// scratchFile is a file that a case made in the workspace, with the folders that it needed.
type scratchFile struct {
	root *os.Root
	made []string // relative to root, each folder before its content
}

// create writes a new file below the workspace. Whether or not it fails, call remove afterwards.
func (s *scratchFile) create(workspace, path, content string) error {
	name, err := filepath.Rel(workspace, path)
	if err != nil || !inside(workspace, path) {
		return errOutside
	}
	if tree.Seen(path) {
		return errExists
	}
	// Through a root, no link can lead the write, or the removal, out of the workspace.
	if s.root, err = os.OpenRoot(workspace); err != nil {
		return cannotWrite(err)
	}
	for _, folder := range slices.Backward(tree.Parents(filepath.ToSlash(name))) {
		if _, err := s.root.Lstat(folder); !errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err := s.root.Mkdir(folder, 0o777); err != nil {
			return cannotWrite(err)
		}
		s.made = append(s.made, folder)
	}
	file, err := s.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return cannotWrite(err)
	}
	s.made = append(s.made, name)
	_, err = file.WriteString(content)
	if err = errors.Join(err, file.Close()); err != nil {
		return cannotWrite(err)
	}
	return nil
}

func cannotWrite(err error) error { return errors.New("cannot be written: " + tree.Reason(err)) }

// remove takes away what create made, and says what had to stay. A folder stays if something else was put into it.
func (s *scratchFile) remove() (left string) {
	if s.root == nil {
		return ""
	}
	defer s.root.Close()
	for _, name := range slices.Backward(s.made) {
		// The root vouches that no link leads elsewhere. Its own Remove does nothing under Wine.
		_, err := s.root.Lstat(name)
		if err == nil {
			err = os.Remove(filepath.Join(s.root.Name(), name))
		}
		if err != nil && !tree.Absent(err) {
			return filepath.ToSlash(name) + ", which the case made, is still there: " + tree.Reason(err)
		}
	}
	return ""
}

// inside reports whether a path, which need not exist, lies in the workspace once its links are followed.
func inside(workspace, path string) bool {
	existing := path
	for !tree.Seen(existing) && existing != filepath.Dir(existing) {
		existing = filepath.Dir(existing)
	}
	physical, err := tree.Physical(existing)
	if err != nil {
		physical = filepath.Dir(existing) // a link that leads nowhere
	}
	return tree.Within(workspace, path) && tree.Contains(workspace, physical)
}

// readInside returns the text of a file in the workspace. No file outside it is opened.
func readInside(workspace, path string) (string, error) {
	if !inside(workspace, path) {
		return "", errOutside
	}
	data, err := tree.ReadFile(path, jsondoc.MaxSize)
	return string(data), err
}
