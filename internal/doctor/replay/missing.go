package replay

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/text/variables"
)

// marks is what Windows has been seen to put before a payload.
const marks = "\uFEFF\uFEFF"

// environFor returns the environment of an action's hooks. If the action has a program missing, each folder of PATH
// that holds it gives way to one with links to all else in it.
func (s Stage) environFor(action Action) ([]string, error) {
	environ := slices.Clone(s.Environ)
	for _, variable := range action.Env.Members() {
		environ = append(environ, variable.Key.Text+"="+variable.Str())
	}
	if action.Missing == "" {
		return environ, nil
	}
	path := variables.Get(environ, "PATH")
	once, _ := s.paths.LoadOrStore([2]string{path, action.Missing},
		sync.OnceValues(func() (string, error) { return s.pathWithout(path, action.Missing) }))
	path, err := once.(func() (string, error))()
	return append(environ, "PATH="+path), err
}

func (s Stage) pathWithout(path, program string) (string, error) {
	isProgram := func(entry os.DirEntry) bool {
		rest, found := strings.CutPrefix(entry.Name(), program)
		return found && slices.Contains([]string{"", ".exe", ".cmd", ".bat"}, strings.ToLower(rest))
	}
	var folders, mirrored []string
	for _, folder := range filepath.SplitList(path) {
		entries, _ := os.ReadDir(folder) // a folder that cannot be read hides nothing
		if !filepath.IsAbs(folder) || !slices.ContainsFunc(entries, isProgram) {
			folders = append(folders, folder)
			continue
		}
		// /bin is often a link to /usr/bin, which has thousands of files.
		if slices.ContainsFunc(mirrored, func(other string) bool { return tree.SameFile(other, folder) }) {
			continue
		}
		mirror, err := os.MkdirTemp(s.scratch, "path-")
		if err != nil {
			return "", err
		}
		for _, entry := range slices.DeleteFunc(entries, isProgram) {
			if err := os.Symlink(filepath.Join(folder, entry.Name()), filepath.Join(mirror, entry.Name())); err != nil {
				return "", err
			}
		}
		folders, mirrored = append(folders, mirror), append(mirrored, folder)
	}
	return strings.Join(folders, string(os.PathListSeparator)), nil
}
