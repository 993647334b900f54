package gitrepo

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/text/lists"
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
	return lists.Find(tree.Upward(dir), func(folder string) bool { return tree.HoldsAny(folder, ".git") })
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

// Audit tells what a teammate's clone would lack. Of the given slash paths
// below dir it returns the files that git ignores and does not track, and the
// executables that it records, or with core.fileMode off would record, without
// the run bit. Outside a repository, or without git, there are none.
func (g Git) Audit(
	ctx context.Context, dir string, files, executables []string,
) (ignored, withoutRunBit []string, err error) {
	git, ok := g.inWorkTree(dir)
	if !ok || len(files)+len(executables) == 0 {
		return nil, nil, nil
	}
	var (
		matched   map[string]bool
		ignoreErr error
		wg        sync.WaitGroup
	)
	wg.Go(func() { matched, ignoreErr = matchIgnoreRules(ctx, git, slices.Concat(files, executables)) })
	modes, err := indexModes(ctx, git)
	fileMode := ""
	if err == nil && slices.ContainsFunc(executables, func(name string) bool { return modes[name] == "" }) {
		fileMode, err = git.output(ctx, "config", "--bool", "core.fileMode")
	}
	wg.Wait()
	if noRepository(err) {
		return nil, nil, nil
	}
	if err := errors.Join(unlessEmpty(err), ignoreErr); err != nil {
		return nil, nil, err
	}
	for _, name := range files {
		if matched[name] && modes[name] == "" {
			ignored = append(ignored, name)
		}
	}
	for _, name := range executables {
		if modes[name] == modeFile || modes[name] == "" && fileMode == "false" && !matched[name] {
			withoutRunBit = append(withoutRunBit, name)
		}
	}
	return ignored, withoutRunBit, nil
}

// matchIgnoreRules returns the paths that an ignore rule covers, tracked or
// not: with the index, git would search all of it once for each path.
func matchIgnoreRules(ctx context.Context, git program, names []string) (map[string]bool, error) {
	var in, out bytes.Buffer
	for _, name := range names {
		in.WriteString("./" + name + "\x00") // a leading colon would be pathspec magic
	}
	git = git.setting("GIT_FLUSH=0")
	err := git.stream(ctx, &in, &out, "check-ignore", "--no-index", "--stdin", "-z")
	matched := map[string]bool{}
	for _, record := range records(out.String()) {
		matched[strings.TrimPrefix(record, "./")] = true
	}
	return matched, unlessEmpty(err)
}
