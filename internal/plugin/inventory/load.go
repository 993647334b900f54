package inventory

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/host/cursor"
)

// Root is the managed root of a namespace in a project.
type Root struct {
	Project   string
	Namespace layout.Namespace
	Flags     string // those that name the install in an advised command
	// NodeLoader says that the earlier Node installer's loader serves it. Later versions
	// of that one keep each entry's source as the marketplace had it, and go by its name.
	NodeLoader bool
}

func (r Root) repair() string { return "run `hookproof repair " + r.Flags + "`" }

func (r Root) reinstall() string {
	return "run `hookproof repair --force " + r.Flags + "`, which keeps a copy and restores the install"
}

// Load verifies the root, and returns its plugins in the inventory's order. If there is
// any problem, the loader gives Cursor no plugin. Each entry adds at most one problem.
func (r Root) Load() ([]*Plugin, []*Problem) {
	root := filepath.Join(r.Project, r.Namespace.Root())
	file := filepath.Join(root, layout.Inventory)
	fix := "run this from the root of a project that has had `hookproof install SOURCE " + r.Flags + "`"
	problem := cmp.Or(r.checkKind(filepath.Join(r.Project, cursor.Folder), tree.Dir, fix),
		r.checkKind(root, tree.Dir, fix), r.checkKind(file, tree.File, r.repair()))
	if problem != nil {
		return nil, []*Problem{problem}
	}
	doc, err := jsondoc.Read(file)
	if err != nil {
		return nil, []*Problem{unreadable(err)}
	}
	entries, problem := readEntries(doc)
	if problem != nil {
		return nil, []*Problem{problem}
	}
	// Git keeps no empty folder, so an empty inventory may lack this one.
	problem = r.checkKind(filepath.Join(root, layout.Plugins), tree.Dir, r.repair())
	if problem != nil && (len(entries) > 0 || problem.Kind == Linked) {
		return nil, []*Problem{problem}
	}
	var plugins []*Plugin
	var problems []*Problem
	folders := map[string]string{}
	for _, entry := range entries {
		if plugin, problem := r.loadEntry(root, doc, entry, folders); problem != nil {
			problems = append(problems, problem)
		} else {
			plugins = append(plugins, plugin)
		}
	}
	return plugins, problems
}

func (r Root) loadEntry(root string, doc *jsondoc.Doc, entry Entry, folders map[string]string) (*Plugin, *Problem) {
	if entry.Problem != nil {
		return nil, entry.Problem
	}
	name, source := entry.Name, entry.Node.Get("source")
	folder := source.Str()
	if _, inside := Inside(folder); r.NodeLoader && inside && !plainName(folder) {
		folder = name
	}
	if !plainName(folder) {
		return nil, problemAt(Unsafe, doc, source, "its source is unsafe: it is not the name of one folder in plugins/",
			r.reinstall()).of(name)
	}
	if earlier, taken := folders[strings.ToLower(folder)]; taken {
		return nil, problemAt(Duplicate, doc, source, fmt.Sprintf("its source is a duplicate of that of %q", earlier),
			r.reinstall()).of(name)
	}
	folders[strings.ToLower(folder)] = name
	dir := filepath.Join(root, layout.Plugins, folder)
	file := filepath.Join(dir, layout.Manifest)
	problem := cmp.Or(r.checkKind(dir, tree.Dir, r.repair()), r.checkKind(filepath.Dir(file), tree.Dir, r.repair()),
		r.checkKind(file, tree.File, r.repair()))
	if problem != nil {
		return nil, problem.of(name)
	}
	manifest, err := jsondoc.Read(file)
	if err != nil {
		return nil, unreadable(err).of(name)
	}
	if problem := mismatch(manifest, name); problem != nil {
		return nil, problem
	}
	return &Plugin{Name: name, Root: dir, Manifest: manifest, Marketplace: doc}, nil
}

// plainName reports whether name means one child of a folder, and the same one on every OS.
func plainName(name string) bool {
	return filepath.IsLocal(name) && !strings.ContainsAny(name, `/\:`) && strings.TrimRight(name, ". ") == name &&
		!strings.ContainsFunc(name, func(r rune) bool { return r < ' ' })
}

// checkKind returns a problem unless path is itself a folder or file of the wanted kind.
func (r Root) checkKind(path string, wanted tree.Kind, ifMissing string) *Problem {
	noun := map[tree.Kind]string{tree.Dir: "folder", tree.File: "file"}[wanted]
	info, err := tree.Lstat(path)
	switch {
	case tree.Absent(err):
		return problemOf(Missing, path, "this "+noun+" is missing", ifMissing)
	case err != nil:
		return problemOf(Unreadable, path, "cannot be read: "+tree.Reason(err), "check its permissions")
	case tree.KindOf(info.Mode()) == tree.Link:
		return problemOf(Linked, path, "is a symbolic link, which could lead out of the project",
			"replace it with the real "+noun)
	case tree.KindOf(info.Mode()) != wanted:
		return problemOf(Missing, path, "is not a regular "+noun, r.reinstall())
	}
	return nil
}
