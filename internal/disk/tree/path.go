package tree

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Within reports whether name is root or lies below it. It compares whole
// components as this OS does, and does not look at the disk.
func Within(root, name string) bool {
	rel, err := filepath.Rel(root, name)
	return err == nil && rel != ".." && !strings.HasPrefix(rel, ".."+string(filepath.Separator))
}

// Physical returns the absolute path of an existing file with every link resolved.
func Physical(name string) (string, error) {
	absolute, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return resolve(absolute)
}

// Litter reports whether a file is one that Finder or Explorer drops into a folder that is only looked at.
func Litter(name string) bool {
	name = filepath.Base(name)
	return name == ".DS_Store" || name == "Thumbs.db"
}

// Contains is Within for existing paths. It asks the disk, and so sees through
// links, mounts and the letter case that macOS and Windows ignore.
func Contains(root, name string) bool {
	name, err := Physical(name)
	return err == nil && slices.ContainsFunc(Upward(name), func(above string) bool { return SameFile(root, above) })
}

// Upward lists a path and the folders above it, nearest first.
func Upward(name string) (paths []string) {
	for below := ""; name != below; name, below = filepath.Dir(name), name {
		paths = append(paths, name)
	}
	return paths
}

// Parents lists the folders above a relative slash path, from the nearest up to ".".
func Parents(name string) []string {
	var dirs []string
	for name = path.Clean(name); name != "." && name != "/"; {
		name = path.Dir(name)
		dirs = append(dirs, name)
	}
	return dirs
}

// NameIn returns the slash path below a folder at which one of its files really lies, so links within the folder
// are followed. A name that leads nowhere, or out of the folder, is returned as it is.
func NameIn(root, name string) string {
	root, errRoot := Physical(root)
	physical, err := Physical(filepath.Join(root, name))
	if errRoot == nil && err == nil && Within(root, physical) {
		name, _ = filepath.Rel(root, physical)
	}
	return filepath.ToSlash(name)
}

// Drafts holds files as they would be after a change that is not written yet, by their Location.
// The Path of a file that is to be renamed is its new one.
type Drafts map[string]Entry

// Of returns the draft that stands in for a file, under whichever name links give it.
func (d Drafts) Of(name string) (Entry, bool) {
	if len(d) == 0 {
		return Entry{}, false
	}
	draft, found := d[Location(name)]
	return draft, found
}

// Location returns the physical path of a file, or the one that it would have if it were created.
func Location(name string) string {
	if physical, err := Physical(name); err == nil {
		return physical
	}
	if folder, err := Physical(filepath.Dir(name)); err == nil {
		return filepath.Join(folder, filepath.Base(name))
	}
	return filepath.Clean(name)
}
