// Package txn applies a plan of file changes as one transaction. After an error
// or a kill at any step, each file and each tree is the old one or the new one,
// and the next run undoes whatever had not passed the gate. A change that
// another program makes meanwhile survives, and nothing is written outside the
// target.
package txn

import (
	"bytes"
	"cmp"
	"io/fs"
	"runtime"
	"slices"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"github.com/hookproof/hookproof/internal/disk/tree"
)

// Content is a regular file. A nil *Content is an absent one.
type Content struct {
	Data []byte
	// Mode holds the permission bits. In File.After, zero keeps those of
	// Before, or gives a new file the usual ones.
	Mode fs.FileMode
}

// ContentOf returns a file that holds data, or an absent one for nil.
func ContentOf(data []byte) *Content {
	if data == nil {
		return nil
	}
	return &Content{Data: data}
}

// Bytes is the inverse of ContentOf: it returns nil for an absent file, and only for that.
func (c *Content) Bytes() []byte {
	if c == nil {
		return nil
	}
	return append([]byte{}, c.Data...)
}

func (c *Content) equal(other *Content) bool {
	if c == nil || other == nil {
		return c == other
	}
	return c.Mode == other.Mode && bytes.Equal(c.Data, other.Data)
}

// Plan is everything that one transaction changes.
type Plan struct {
	// Namespace names the stage and the backup; empty means "hookproof".
	Namespace string
	// Steps are applied in order and undone in reverse.
	Steps []Step
	// Prune lists folders that are removed after the commit if they are empty.
	// It may hold Target.Work, which goes after the lock.
	Prune []string
}

// effective returns the steps that change something.
func (p Plan) effective() []Step { return slices.DeleteFunc(slices.Clone(p.Steps), Step.idle) }

// Step is a File or a Tree.
type Step interface {
	// idle reports whether the step would change nothing.
	idle() bool
	describe() []Change
}

// File creates, replaces or removes one file, or changes its mode. A link at
// Path is written through and stays a link.
type File struct {
	Path          string // slash path below Target.Root
	Before, After *Content
}

// after returns After with its mode filled in.
func (f File) after() *Content {
	switch {
	case f.After == nil || f.After.Mode != 0:
		return f.After
	case f.Before != nil:
		return &Content{f.After.Data, f.Before.Mode}
	}
	return &Content{f.After.Data, plainFile}
}

func (f File) idle() bool { return f.Before.equal(f.after()) }

// Tree creates, replaces or removes a whole folder. A nil listing is an absent folder.
type Tree struct {
	Path string // slash path below Target.Root, through no link
	// Before is the planner's tree.Scan. After may leave out folders, and may
	// take content from a tree that the plan replaces.
	Before, After []tree.Entry
	// Validate, if set, judges the new tree at <stage>/<Path> before anything is replaced.
	Validate func(stage string) error
}

func (t Tree) idle() bool { return t.Before == nil && t.After == nil }

// Modes of what is made without one; the umask narrows them.
const (
	plainFile   fs.FileMode = 0o644
	plainFolder fs.FileMode = 0o777
)

// Change is what a plan does to one file.
type Change struct {
	Path   string `json:"path"`
	Action string `json:"action"` // "create", "update", "remove" or "chmod"
	Diff   string `json:"diff,omitempty"`
}

// smallFile is the largest file of a tree that gets a diff.
const smallFile = 64 << 10

// Describe lists the files that the plan really changes, in the order of its
// steps. Text files come with a unified diff; within a tree only the small,
// updated ones do.
func (p Plan) Describe() []Change {
	changes := []Change{}
	for _, step := range p.effective() {
		changes = append(changes, step.describe()...)
	}
	return changes
}

func (f File) describe() []Change {
	switch {
	case f.Before == nil:
		return []Change{{f.Path, "create", diff("/dev/null", "b/"+f.Path, nil, f.After.Data)}}
	case f.After == nil:
		return []Change{{f.Path, "remove", diff("a/"+f.Path, "/dev/null", f.Before.Data, nil)}}
	case bytes.Equal(f.Before.Data, f.After.Data):
		return []Change{{Path: f.Path, Action: "chmod"}}
	}
	return []Change{{f.Path, "update", diff("a/"+f.Path, "b/"+f.Path, f.Before.Data, f.After.Data)}}
}

func (t Tree) describe() []Change {
	var changes []Change
	old := map[string]tree.Entry{}
	for _, entry := range tree.Under(t.Path, t.Before) {
		if entry.Kind != tree.Dir {
			old[entry.Path] = entry
		}
	}
	for _, entry := range tree.Under(t.Path, t.After) {
		if entry.Kind == tree.Dir {
			continue
		}
		change := Change{Path: entry.Path, Action: "create"}
		if before, ok := old[change.Path]; ok {
			delete(old, change.Path)
			change.Action, change.Diff = compare(before, entry)
		}
		if change.Action != "" {
			changes = append(changes, change)
		}
	}
	for name := range old {
		changes = append(changes, Change{Path: name, Action: "remove"})
	}
	slices.SortFunc(changes, func(a, b Change) int { return cmp.Compare(a.Path, b.Path) })
	return changes
}

// compare returns no action for entries that are the same.
func compare(before, after tree.Entry) (action, patch string) {
	switch {
	case before.Kind != after.Kind || before.Link != after.Link:
		return "update", ""
	case before.Kind != tree.File:
	case (after.From == "" || after.From != before.From) && !tree.SameContent(before, after):
		if max(before.Length(), after.Length()) <= smallFile {
			old, oldErr := before.Content()
			if fresh, err := after.Content(); oldErr == nil && err == nil {
				patch = diff("a/"+before.Path, "b/"+before.Path, old, fresh)
			}
		}
		return "update", patch
	// The other bits depend on the umask, and Windows has no run bit.
	case runtime.GOOS != "windows" && before.Executable() != after.Executable():
		return "chmod", ""
	}
	return "", ""
}

func diff(oldLabel, newLabel string, old, fresh []byte) string {
	for _, data := range [][]byte{old, fresh} {
		if !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
			return ""
		}
	}
	return udiff.Unified(oldLabel, newLabel, string(old), string(fresh))
}
