// Package layout_test holds the order of the folders that docs/architecture.md describes.
package layout_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hookproof/hookproof/internal/testkit/scenario"
)

const module = "github.com/hookproof/hookproof/"

// topDown lists the folders of internal. Each may import itself and those after it.
var topDown = []string{
	"testkit", "cli", "author", "install", "trial", "doctor", "record", "loader", "plugin", "hook", "host", "disk", "text",
}

// folderOf returns the folder that a path in the module counts as. The public packages stand beside those they use.
func folderOf(path string) string {
	folder, _, _ := strings.Cut(strings.TrimPrefix(path, "internal/"), "/")
	switch folder {
	case "diag":
		return "text"
	case "schema":
		return "disk"
	}
	return folder
}

func TestAFolderImportsOnlyThoseBelowIt(t *testing.T) {
	checkFile := func(file string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go") {
			return err
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		name := filepath.ToSlash(strings.TrimPrefix(file, scenario.Repo()+string(filepath.Separator)))
		level := slices.Index(topDown, folderOf(name))
		if level < 0 {
			t.Errorf("%s lies in a folder that has no place in the order", name)
		}
		for _, spec := range parsed.Imports {
			imported, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module)
			if ours && slices.Index(topDown, folderOf(imported)) < level {
				t.Errorf("%s imports %s, which lies above it", name, imported)
			}
		}
		return nil
	}
	for _, root := range []string{"internal", "diag", "schema"} {
		if err := filepath.WalkDir(scenario.Repo(root), checkFile); err != nil {
			t.Fatal(err)
		}
	}
}
