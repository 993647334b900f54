package txn

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/text/advice"
)

// prepare builds and validates everything new, and leaves it durably in the slots.
func (x *transaction) prepare(ctx context.Context) error {
	if err := x.makeMarked(x.backup()); err != nil {
		return failed(x.inWork("."), err)
	}
	var trees, files []*step
	for _, s := range x.Steps {
		if s.New && s.Tree {
			trees = append(trees, s)
		} else if s.New {
			files = append(files, s)
		}
	}
	if err := x.stageTrees(ctx, trees); err != nil {
		return err
	}
	unsynced := []string{filepath.Join(x.backup(), markerName(x.Namespace)), x.backup()}
	for _, s := range files {
		if err := x.stageFile(s); err != nil {
			return failed(s.location, err)
		}
		unsynced = append(unsynced, s.slot, s.written)
	}
	synced := make(chan error, 1)
	go func() { synced <- x.flush(len(trees) > 0, unsynced) }()
	var sumErr error
	for _, s := range slices.Concat(trees, files) {
		var err error
		s.Sum, err = s.sum(s.slot)
		sumErr = cmp.Or(sumErr, failed(s.location, err))
	}
	return cmp.Or(failed(x.inWork("."), <-synced), sumErr)
}

// flush syncs the whole backup if it holds a tree, and otherwise only the named paths.
func (x *transaction) flush(whole bool, names []string) error {
	if whole {
		if err := x.FS.SyncTree(x.backup()); err != nil {
			return err
		}
		names = slices.DeleteFunc(names, func(name string) bool { return tree.Within(x.backup(), name) })
	}
	return tree.Parallel(len(names), func(at int) error { return x.FS.Sync(names[at]) })
}

func (x *transaction) stageFile(s *step) error {
	after := s.planned.(File).after()
	if s.Beside {
		if err := x.makeFolders(filepath.Dir(s.slot)); err != nil {
			return err
		}
	}
	if err := x.FS.Create(s.written, after.Mode, bytes.NewReader(after.Data)); err != nil {
		return err
	}
	return x.write(s.slot, after, s.location)
}

// write makes a file to take the place of the one at like, with its owner if
// possible. Only a file that replaces none is subject to the umask.
func (w *workspace) write(location string, content *Content, like string) error {
	if err := w.FS.Create(location, content.Mode, bytes.NewReader(content.Data)); err != nil {
		return err
	}
	if info, err := os.Stat(like); err == nil {
		return w.takeAfter(location, info, content.Mode)
	}
	return nil
}

func (w *workspace) writeDurably(location string, content *Content, like string) error {
	if err := w.write(location, content, like); err != nil {
		return err
	}
	return w.FS.Sync(location)
}

// takeAfter gives a new file its mode and, if this user may, the owner of the one that it replaces.
// It looks first, since some file systems have fixed modes and refuse even the one they show.
func (w *workspace) takeAfter(location string, old fs.FileInfo, mode fs.FileMode) error {
	if info, err := os.Lstat(location); err == nil && !sameOwner(info, old) {
		_ = w.FS.Chown(location, old)
	}
	if info, err := os.Stat(location); err == nil && info.Mode().Perm() == mode {
		return nil
	}
	return w.FS.Chmod(location, mode)
}

func (w *workspace) makeFolders(dir string) error {
	for _, dir := range missing(dir) {
		if err := w.FS.Mkdir(dir, plainFolder); err != nil && !isKind(dir, tree.Dir) {
			return err
		}
	}
	return nil
}

func (x *transaction) stageTrees(ctx context.Context, steps []*step) error {
	if len(steps) == 0 {
		return nil
	}
	if err := x.makeMarked(x.stage()); err != nil {
		return failed(x.inWork("."), err)
	}
	staged := func(s *step) string { return filepath.Join(x.stage(), filepath.FromSlash(s.Path)) }
	m := &meter{ctx: ctx, report: x.Progress}
	for _, s := range steps {
		for _, entry := range s.planned.(Tree).After {
			if entry.Origin == "" {
				m.total += entry.Length()
			}
		}
	}
	for _, s := range steps {
		if err := x.build(s, staged(s), m); err != nil {
			return err
		}
	}
	for _, s := range steps {
		if validate := s.planned.(Tree).Validate; validate != nil {
			if err := validate(x.stage()); err != nil {
				return err
			}
		}
	}
	for _, s := range steps {
		if err := x.FS.Rename(staged(s), s.slot); err != nil {
			return failed(s.location, err)
		}
	}
	return nil
}

// build writes a tree at top: folders, files, and last the links, so that nothing is written through one.
func (x *transaction) build(s *step, top string, m *meter) error {
	folders := map[string]tree.Entry{".": {Path: "."}}
	var files, links []tree.Entry
	for _, entry := range s.planned.(Tree).After {
		if !local(entry.Path) {
			return refused(advice.Collision, "", "%q %w %s, or is no valid name on this system",
				entry.Path, ErrOutside, s.location)
		}
		switch {
		case entry.Kind == tree.Dir:
			folders[entry.Path] = entry
		case entry.Kind == tree.Link:
			links = append(links, entry)
		case entry.Kind == tree.File || entry.Origin != "":
			files = append(files, entry)
		}
		for dir := path.Dir(entry.Path); folders[dir].Path == ""; dir = path.Dir(dir) {
			folders[dir] = tree.Entry{Path: dir}
		}
	}
	if err := x.makeFolders(filepath.Dir(top)); err != nil {
		return failed(s.location, err)
	}
	outermostFirst := func(a, b string) int { return cmp.Compare(filepath.Join(top, a), filepath.Join(top, b)) }
	for _, name := range slices.SortedFunc(maps.Keys(folders), outermostFirst) {
		if err := x.makeFolder(s, top, folders[name]); err != nil {
			return failed(filepath.Join(s.location, name), err)
		}
	}
	files, err := x.carry(s, top, files)
	if err != nil {
		return err
	}
	err = tree.Parallel(len(files), func(at int) error {
		file := files[at]
		return failed(filepath.Join(s.location, file.Path), x.copy(file, filepath.Join(top, file.Path), m))
	})
	if err != nil {
		return err
	}
	for _, link := range links {
		if err := x.FS.Symlink(filepath.FromSlash(link.Link), filepath.Join(top, link.Path)); err != nil {
			return failed(filepath.Join(s.location, link.Path), err)
		}
	}
	return nil
}

func (x *transaction) copy(entry tree.Entry, to string, m *meter) error {
	mode := cmp.Or(entry.Mode, plainFile)
	if entry.From == "" {
		return x.FS.Create(to, mode, &metered{bytes.NewReader(entry.Data), m})
	}
	// A running hook may rewrite its state in a tree that is being replaced; that calls for a new plan.
	carried := x.replaces(entry.From)
	changed := func() error {
		if carried {
			return conflict(entry.From)
		}
		return refused(advice.Drift, "Run the command again once the source is at rest.", "%s %w", entry.From, ErrDrift)
	}
	source, size, err := tree.Open(entry.From)
	if tree.Absent(err) {
		return changed()
	} else if err != nil {
		return &fs.PathError{Op: "read", Path: entry.From, Err: reasonOf(err)}
	}
	defer source.Close()
	content := &io.LimitedReader{R: source, N: size}
	if err := x.FS.Create(to, mode, &metered{content, m}); err != nil {
		return err
	}
	info, err := os.Stat(entry.From)
	listed := !entry.ModTime.IsZero()
	if err != nil || content.N > 0 || info.Size() != size ||
		listed && (size != entry.Size || !info.ModTime().Equal(entry.ModTime)) {
		return changed()
	}
	if !carried {
		return nil
	}
	if err := x.takeAfter(to, info, mode); err != nil {
		return err
	}
	return x.FS.Chtimes(to, info.ModTime())
}

// replaces reports whether a file lies in a tree that the transaction replaces.
func (x *transaction) replaces(file string) bool {
	for dir := filepath.Dir(file); dir != file; file, dir = dir, filepath.Dir(dir) {
		if x.trees[dir] {
			return true
		}
	}
	return false
}

// meter counts staged bytes, and ends a copy with its context.
type meter struct {
	ctx         context.Context
	report      func(done, total int64)
	mu          sync.Mutex
	done, total int64
}

type metered struct {
	source io.Reader
	*meter
}

func (r *metered) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := r.source.Read(p)
	if n > 0 && r.report != nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.done += int64(n)
		r.report(r.done, max(r.done, r.total))
	}
	return n, err
}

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
		location := filepath.Join(top, entry.Path)
		switch err := x.FS.Link(entry.Origin, location); {
		case err == nil:
			s.Shared[entry.Path] = inode(location)
			x.shared[entry.Origin] = s.Shared[entry.Path]
		case !tree.Exists(entry.Origin):
			return nil, conflict(entry.Origin)
		case entry.Kind == tree.Other:
			return nil, failed(filepath.Join(s.location, entry.Path), err)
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
	location := filepath.Join(top, folder.Path)
	if err := x.FS.Mkdir(location, cmp.Or(folder.Mode, plainFolder)|0o700); err != nil {
		return err
	}
	old, err := os.Lstat(cmp.Or(folder.Origin, filepath.Join(s.location, folder.Path)))
	if err != nil || !old.IsDir() {
		return nil //nolint:nilerr // the folder is new
	}
	return x.takeAfter(location, old, old.Mode().Perm()|0o700)
}
