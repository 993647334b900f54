package txn

import (
	"bytes"
	"cmp"
	"runtime"
	"slices"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"github.com/hookproof/hookproof/internal/disk/tree"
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
	for _, step := range p.Steps {
		if !step.idle() {
			changes = append(changes, step.describe()...)
		}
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
