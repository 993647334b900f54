package txn

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/text/pattern"
)

const (
	// journalFormat 2 has shared files, whose sums a reader of format 1 would misjudge. Both are read.
	journalFormat = 2
	journalLimit  = 64 << 20

	journalName = ".hookproof-journal"
	// draftName is a journal that is still being written.
	draftName = journalName + ".new"
	// settledName is the journal after commit or rollback, when only clean-up remains.
	settledName = journalName + ".done"
)

// journal says what a transaction may have done. It holds no progress: how far
// each step got is read from its slot, so no rename and its record can disagree.
// Its paths are slash paths below Root, so a project may move.
type journal struct {
	Format    int    `json:"format"`
	Namespace string `json:"namespace"`
	ID        string `json:"id"`
	// Ready is set once every slot is filled and durable; no step is applied before.
	Ready   bool     `json:"ready"`
	Steps   []*step  `json:"steps"`
	Created []string `json:"created,omitempty"` // missing parents of the steps
	Prune   []string `json:"prune,omitempty"`
}

// step is one swap. The new file or tree waits in the slot; afterwards the old one
// is in the slot if the two were exchanged, and otherwise aside.
type step struct {
	Path string `json:"path"`
	Tree bool   `json:"tree,omitempty"`
	Old  bool   `json:"old,omitempty"` // something was there before
	New  bool   `json:"new,omitempty"` // something is there afterwards
	Sum  string `json:"sum,omitempty"` // of what is there afterwards
	// Beside puts the slot next to a file outside Work, which may be on another disk.
	Beside bool `json:"beside,omitempty"`
	// Shared holds, by path in the new tree, the inode of each file that is a hard link into an old tree.
	Shared map[string]uint64 `json:"shared,omitempty"`

	planned  Step   // nil during recovery
	location string // physical; empty if the path now leads somewhere else
	barred   bool   // recovery may not touch the location
	slot     string
	aside    string
	scratch  string // for undoing
	written  string // a copy of a new file, for Merge
}

// transaction is a journal bound to the disk.
type transaction struct {
	*workspace
	journal
	trees  map[string]bool   // the locations of the steps that are trees
	shared map[string]uint64 // the inodes of all steps' shared files, by their old location
}

// scratchName matches the name of a stage or backup, and captures its namespace and which of the two it is.
var scratchName = pattern.Lazy(`^\.([A-Za-z0-9_][A-Za-z0-9._-]*)-(stage|backup)-[0-9]+-[0-9]+$`)

func (x *transaction) stage() string  { return x.inWork("." + x.Namespace + "-stage-" + x.ID) }
func (x *transaction) backup() string { return x.inWork("." + x.Namespace + "-backup-" + x.ID) }

func (x *transaction) wellNamed() bool {
	match := scratchName().FindStringSubmatch("." + x.Namespace + "-stage-" + x.ID)
	return match != nil && match[1] == x.Namespace
}

// begin turns a plan into a transaction. It changes nothing.
func (w *workspace) begin(p Plan) (*transaction, error) {
	x := &transaction{workspace: w, trees: map[string]bool{}, shared: map[string]uint64{}}
	x.journal = journal{Format: journalFormat, Namespace: cmp.Or(p.Namespace, "hookproof"), Prune: p.Prune}
	// Not Exists: in a folder that cannot be looked into, that would hold for every name.
	for n := time.Now().UnixMilli(); x.ID == "" || tree.Seen(x.stage()) || tree.Seen(x.backup()); n++ {
		x.ID = fmt.Sprintf("%d-%d", os.Getpid(), n)
		if !x.wellNamed() {
			return nil, fmt.Errorf("%q cannot be a namespace", p.Namespace)
		}
	}
	for i, planned := range p.effective() {
		s, err := x.admit(planned)
		if err != nil {
			return nil, err
		}
		s.planned, s.Beside = planned, !tree.Within(x.inWork("."), s.location)
		x.trees[s.location] = s.Tree
		x.assignSlot(i, s)
		x.Steps = append(x.Steps, s)
		for _, dir := range missing(filepath.Dir(s.location)) {
			if !tree.Within(x.Root, dir) && !tree.Within(dir, x.Root) { // in a dry run, Root may be missing too
				return nil, refused("", "Fix or delete the link.",
					"%s is a link into %s, which does not exist", x.abs(s.Path), dir)
			}
			if name := x.relative(dir); !slices.Contains(x.Created, name) {
				x.Created = append(x.Created, name)
			}
		}
	}
	return x, nil
}

// writesReadOnly reports whether the step changes the content of a read-only file.
// As in other programs, root may do so.
func (f File) writesReadOnly() bool {
	return os.Geteuid() != 0 && f.Before != nil && f.Before.Mode&0o200 == 0 &&
		(f.After == nil || !bytes.Equal(f.Before.Data, f.After.Data))
}

func (x *transaction) locate(s *step) (string, error) {
	if !s.Tree {
		return x.resolve(s.Path)
	}
	if !tree.Within(x.inWork("."), x.abs(path.Dir(s.Path))) || s.Path == x.Work {
		return "", outside(s.Path, x.inWork("."))
	}
	return x.direct(s.Path)
}

func (x *transaction) assignSlot(i int, s *step) {
	base, suffix := filepath.Join(x.backup(), strconv.Itoa(i)), ""
	s.written = base + ".written"
	if s.Beside && s.location != "" {
		base, suffix = filepath.Join(filepath.Dir(s.location), fmt.Sprintf(".hookproof-%s-%d", x.ID, i)), ".tmp"
	}
	s.slot, s.aside, s.scratch = base+suffix, base+".old"+suffix, base+".undo"+suffix
}

// relative returns the slash path of a location below Root.
func (t Target) relative(location string) string {
	name, _ := filepath.Rel(t.Root, location)
	return filepath.ToSlash(name)
}

// save replaces the journal atomically and durably.
func (x *transaction) save() error {
	data, _ := json.MarshalIndent(x.journal, "", "  ") // texts and whole numbers always encode
	draft := x.inWork(draftName)
	return failed(x.inWork("."), inTurn(
		func() error { return x.FS.Create(draft, plainFile, bytes.NewReader(data)) },
		func() error { return x.FS.Sync(draft) },
		func() error { return x.FS.Replace(draft, x.inWork(journalName)) },
		func() error { return x.FS.Sync(x.inWork(".")) },
	))
}

// settle is the point of no return, for a commit and a rollback alike. It is a
// rename, so that it works on a full disk.
func (x *transaction) settle() error {
	if err := x.FS.Rename(x.inWork(journalName), x.inWork(settledName)); err != nil {
		return failed(x.inWork("."), err)
	}
	_ = x.FS.Sync(x.inWork(".")) // the rename has decided, whatever this says
	return nil
}

func (t Target) hasJournal() bool {
	return tree.Exists(t.inWork(journalName)) || tree.Exists(t.inWork(settledName))
}

// errBroken is a journal that no run of ours can have written.
var errBroken = errors.New("is not a valid journal")

// load reads a journal as untrusted input: it may have come with a git checkout.
func (w *workspace) load(location string) (*transaction, error) {
	if !isKind(location, tree.File) {
		return nil, errBroken
	}
	data, err := tree.ReadFile(location, journalLimit)
	if errors.Is(err, tree.ErrTooLarge) {
		return nil, errBroken
	} else if err != nil {
		return nil, fmt.Errorf("cannot read the journal of an interrupted run: %w", err)
	}
	x := &transaction{workspace: w}
	// A newer format may give other fields other types; the decoder still fills in Format.
	err = json.Unmarshal(data, &x.journal)
	if x.Format > journalFormat {
		return nil, refused("", "To recover it, upgrade hookproof.",
			"%s %w, whose run was interrupted", location, ErrNewerJournal)
	}
	if err != nil || x.Format < 1 || !x.wellNamed() {
		return nil, errBroken
	}
	for i, s := range x.Steps {
		if s == nil || !local(s.Path) {
			return nil, errBroken
		}
		if at, err := x.locate(s); err == nil && s.Beside != tree.Within(x.inWork("."), at) {
			s.location = at
		}
		s.barred = s.location == "" || !x.mayRecover(s)
		x.assignSlot(i, s)
		if !s.validSlots() {
			return nil, errBroken
		}
	}
	elsewhere := func(name string) bool { return !tree.Within(x.inWork("."), x.abs(name)) }
	x.Created, x.Prune = slices.DeleteFunc(x.Created, elsewhere), slices.DeleteFunc(x.Prune, elsewhere)
	return x, nil
}

// inTurn runs operations until one fails.
func inTurn(operations ...func() error) error {
	for _, operation := range operations {
		if err := operation(); err != nil {
			return err
		}
	}
	return nil
}

// Check returns the error for which Run would refuse a plan before writing
// anything, so that a dry run does not promise what cannot be done.
func (t Target) Check(p Plan) error {
	_, err := (&workspace{Target: t}).begin(p)
	return err
}

// admit turns a planned step into a journal's, if its path may be written.
func (x *transaction) admit(planned Step) (s *step, err error) {
	switch planned := planned.(type) {
	case File:
		s = &step{Path: planned.Path, Old: planned.Before != nil, New: planned.After != nil}
	case Tree:
		s = &step{Path: planned.Path, Old: planned.Before != nil, New: planned.After != nil, Tree: true}
	default:
		return nil, fmt.Errorf("a step is a File or a Tree, not a %T", planned)
	}
	s.location, err = x.locate(s)
	if err != nil {
		return nil, err
	}
	if file, ok := planned.(File); ok && file.writesReadOnly() {
		return nil, failed(s.location, ErrReadOnly)
	}
	return s, nil
}
