package cli

import (
	"debug/buildinfo"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/tree"
)

const installProgram = "github.com/hookproof/hookproof/cmd/install"

// withoutShadow moves a folder to the end of PATH if our own `install` lies in it. pre-commit builds all
// our programs into one folder and puts that first, where hooks would find ours in place of the system's.
func withoutShadow(environ []string, folder string) []string {
	if built, err := buildinfo.ReadFile(filepath.Join(folder, "install")); err != nil || built.Path != installProgram {
		return environ
	}
	environ = slices.Clone(environ)
	for at, pair := range environ {
		if list, isPath := strings.CutPrefix(pair, "PATH="); isPath {
			var others, ours []string
			for _, entry := range filepath.SplitList(list) {
				if tree.SameFile(entry, folder) {
					ours = append(ours, entry)
				} else {
					others = append(others, entry)
				}
			}
			environ[at] = "PATH=" + strings.Join(append(others, ours...), string(os.PathListSeparator))
		}
	}
	return environ
}
