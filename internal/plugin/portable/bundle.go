package portable

import (
	"fmt"
	"maps"
	"path"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/tree"
)

// bundle is a package's folder, and by path those of its entries that are to be installed.
type bundle struct {
	root    string
	entries map[string]tree.Entry
}

func (b bundle) find(name string) (tree.Entry, bool) {
	entry, found := b.entries[tree.NameIn(b.root, name)]
	return entry, found
}

// document parses a JSON object. It returns nil for a file that is absent.
func (b bundle) document(name string) (*jsondoc.Doc, error) {
	if _, present := b.entries[name]; !present {
		return nil, nil
	}
	entry, found := b.find(name)
	if !found || entry.Kind != tree.File {
		return nil, fmt.Errorf("%s is not a regular file of the package", name)
	}
	doc, err := jsondoc.Read(entry.From)
	if err != nil {
		return nil, err
	}
	if !doc.Root.Is(jsondoc.Object) {
		return nil, doc.Reject(doc.Root, "is "+doc.Root.Kind.String()+", not an object",
			"put its fields between { and }")
	}
	return doc, doc.Unambiguous()
}

// put adds or replaces a file in a top-level folder, or at the top.
func (b bundle) put(entry tree.Entry) error {
	if folder, found := b.entries[path.Dir(entry.Path)]; found && folder.Kind != tree.Dir {
		return fmt.Errorf("cannot add %s: %s is not a folder", entry.Path, folder.Path)
	}
	b.entries[entry.Path] = entry
	return nil
}

// rewrite gives a file at the top other content, and keeps its mode.
func (b bundle) rewrite(name string, data []byte) {
	entry := tree.Text(name, data)
	if original, _ := b.find(name); original.Mode != 0 {
		entry.Mode = original.Mode
	}
	b.entries[name] = entry
}

func (b bundle) has(name string) bool {
	_, found := b.find(name)
	return found
}

func (b bundle) remove(folder string) {
	maps.DeleteFunc(b.entries, func(name string, _ tree.Entry) bool { return strings.HasPrefix(name+"/", folder+"/") })
}
