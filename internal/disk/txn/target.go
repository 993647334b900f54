package txn

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/text/advice"
)

// KeptDir is the folder in Target.Work for copies that the user may still want.
const KeptDir = "hookproof-kept"

// Target is the place that a transaction may change.
type Target struct {
	Root   string // physical, absolute folder; nothing outside it is written
	Work   string // slash path below Root that holds lock, journal, stages and backups
	Follow string // the one path whose link may leave Root
	// LinkedWork lets Work be a link to another folder in Root. The link itself is never removed.
	LinkedWork bool
}

// Project returns the target for the project at root.
func Project(root string) Target { return Target{Root: root, Work: ".cursor"} }

// Profile returns the target for the profile at root, which need not exist yet.
func Profile(root string) Target { return Target{Root: root, Work: ".", Follow: "hooks.json"} }

// Read returns the regular file at a slash path below Root, or nil if there is
// none. A link that leaves Root gives ErrOutside, unless the path is Follow.
func (t Target) Read(name string) (*Content, error) {
	location, err := t.resolve(name)
	if err != nil {
		return nil, err
	}
	return readContent(location)
}

// NextKept returns the next free "<Work>/hookproof-kept/<n>", as a slash path below Root.
func (t Target) NextKept() string {
	last := 0
	children, _ := os.ReadDir(t.inWork(KeptDir))
	for _, child := range children {
		if n, err := strconv.ParseInt(child.Name(), 10, 31); err == nil {
			last = max(last, int(n))
		}
	}
	return path.Join(t.Work, KeptDir, strconv.Itoa(last+1))
}

func (t Target) abs(name string) string { return filepath.Join(t.Root, name) }

func (t Target) inWork(name string) string { return t.abs(path.Join(t.Work, name)) }

// local reports whether name is a clean slash path that stays below its root on this OS.
func local(name string) bool {
	native := filepath.FromSlash(name)
	return filepath.IsLocal(native) && filepath.ToSlash(filepath.Clean(native)) == name
}

// direct returns the location of a folder that is reached through no link. It need not exist.
func (t Target) direct(name string) (string, error) {
	if !local(name) {
		return "", outside(name, t.Root)
	}
	for at := name; at != "."; at = path.Dir(at) {
		info, err := tree.Lstat(t.abs(at))
		switch {
		case tree.Absent(err):
		case err != nil:
			return "", err
		case tree.KindOf(info.Mode()) == tree.Link && at == t.Work && t.followsWork():
		case tree.KindOf(info.Mode()) == tree.Link:
			return "", refused(advice.Collision, "Replace it with a real folder.", "%s %w", t.abs(at), ErrLink)
		case !info.IsDir():
			return "", refused("", "Move it away.", "%s is not a folder", t.abs(at))
		}
	}
	return t.abs(name), nil
}

func (t Target) followsWork() bool {
	folder, err := follow(t.Root, t.Work)
	return t.LinkedWork && err == nil && folder != t.Root && tree.Within(t.Root, folder) && isKind(folder, tree.Dir)
}

// resolve returns the physical location of a file, which need not exist.
func (t Target) resolve(name string) (string, error) {
	if !local(name) || name == "." {
		return "", outside(name, t.Root)
	}
	location, err := follow(t.Root, name)
	if err != nil {
		return "", err
	}
	if name != t.Follow && !tree.Within(t.Root, location) {
		return "", refused(advice.Collision, "", "%s %w %s, through a link to %s",
			t.abs(name), ErrOutside, t.Root, location)
	}
	return location, nil
}

// follow walks name from dir as the OS would. Unlike filepath.EvalSymlinks it
// follows junctions, and links to what does not exist yet.
func follow(dir, name string) (string, error) {
	at, rest := dir, strings.Split(name, "/")
	for links := 0; len(rest) > 0; {
		next := filepath.Join(at, rest[0])
		rest = rest[1:]
		info, err := tree.Lstat(next)
		if err != nil && !tree.Absent(err) {
			return "", err
		}
		if err != nil || tree.KindOf(info.Mode()) != tree.Link {
			at = next
			continue
		}
		links++
		if links > 40 {
			return "", &fs.PathError{Op: "read", Path: filepath.Join(dir, name),
				Err: errors.New("its links form a loop")}
		}
		to, err := tree.Readlink(next)
		if err != nil {
			return "", err
		}
		volume := filepath.VolumeName(to)
		to = filepath.ToSlash(to[len(volume):])
		if volume == "" {
			volume = filepath.VolumeName(at)
		}
		if path.IsAbs(to) {
			at = volume + string(filepath.Separator)
		}
		rest = append(strings.Split(to, "/"), rest...)
	}
	return at, nil
}

// missing lists dir and those of its ancestors that do not exist, outermost first.
func missing(dir string) []string {
	var dirs []string
	for ; !tree.Exists(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		dirs = append(dirs, dir)
	}
	slices.Reverse(dirs)
	return dirs
}

func isKind(location string, kind tree.Kind) bool {
	info, err := tree.Lstat(location)
	return err == nil && tree.KindOf(info.Mode()) == kind
}

func readContent(location string) (*Content, error) {
	data, err := tree.ReadFile(location, tree.NoLimit)
	var info fs.FileInfo
	if err == nil {
		info, err = os.Stat(location)
	}
	if tree.Absent(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return &Content{data, info.Mode().Perm()}, nil
}
