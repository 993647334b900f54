package gitrepo

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/tree"
)

// Index holds the paths that git tracks below a folder, slash-separated and
// relative to it, and for each whether it has the run bit. A submodule is one path.
type Index map[string]bool

// Index reads what git tracks in a folder. Outside a repository, or if git is
// absent or refuses to read it, that is nothing.
func (g Git) Index(ctx context.Context, dir string) Index {
	index := Index{}
	if git, ok := g.inWorkTree(dir); ok {
		modes, _ := indexModes(ctx, git)
		for name, mode := range modes {
			index[name] = mode == modeExecutable
		}
	}
	return index
}

// TrackedInSubfolders returns the files that git tracks as name, a slash path without wildcards, in any
// folder below dir. They are relative to dir. Outside a repository, or without git, there are none.
// The error says why git would not read the repository.
func (g Git) TrackedInSubfolders(ctx context.Context, dir, name string) ([]string, error) {
	git, ok := g.inWorkTree(dir)
	if !ok {
		return nil, nil
	}
	out, err := git.output(ctx, "ls-files", "-z", "--deduplicate", "--", "*/"+name)
	if noRepository(err) {
		return nil, nil
	}
	return records(out), err
}

// OtherOwner reports whether git refused a checkout because it belongs to another user.
func OtherOwner(err error) bool { return says(err, "dubious ownership", "unsafe repository") }

// Ignored returns what git ignores and does not track below a physical folder, as slash paths relative to it.
// A folder stands for all that it holds. A repository that ignores dir itself has no say in it.
func (g Git) Ignored(ctx context.Context, dir string) ([]string, error) {
	if WorkTree(dir) == "" {
		return nil, nil
	}
	git, err := g.asUser(dir)
	if err != nil {
		return nil, err
	}
	git = git.setting("GIT_NO_LAZY_FETCH=1")
	out, err := git.output(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	// ls-files fails below an ignored folder.
	if err != nil && (noRepository(err) || git.run(ctx, "check-ignore", "--quiet", ".") == nil) {
		return nil, nil
	}
	return records(out), err
}

func noRepository(err error) bool { return says(err, "not a git repository", "invalid gitfile") }

// inWorkTree prepares git for dir, unless there is no git or no repository to ask.
func (g Git) inWorkTree(dir string) (program, bool) {
	dir, err := tree.Physical(dir)
	if err != nil || WorkTree(dir) == "" {
		return program{}, false
	}
	git, err := g.asUser(dir)
	return git.setting("GIT_NO_LAZY_FETCH=1"), err == nil
}

// WorkTree returns the nearest folder, from dir upward, that has a .git, or "" if none has.
func WorkTree(dir string) string {
	for {
		if tree.Seen(filepath.Join(dir, ".git")) {
			return dir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
}

// indexModes maps each path that the index has below git's folder to its mode.
func indexModes(ctx context.Context, git program) (map[string]string, error) {
	out, err := git.output(ctx, "ls-files", "--stage", "-z")
	modes := map[string]string{}
	for _, record := range records(out) {
		about, name, _ := strings.Cut(record, "\t")
		modes[name] = upTo(about, " ")
	}
	return modes, err
}
