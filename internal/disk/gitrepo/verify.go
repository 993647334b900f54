package gitrepo

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/tree"
)

// Verify checks a repository that Commit built: its HEAD is commit, its objects
// are sound, and its files are that commit's, by blob id. Each problem is a
// short sentence. The error is for a check that could not be made.
func (g Git) Verify(ctx context.Context, dir, commit string) (problems []string, err error) {
	objects, problems, err := g.history(ctx, dir, commit)
	if err != nil || objects == nil {
		return problems, err
	}
	changes, err := compare(dir, objects)
	return append(problems, changes...), err
}

// Holds is Verify for the .git folder alone, whatever has become of the files beside it.
func (g Git) Holds(ctx context.Context, dir, commit string) bool {
	_, problems, err := g.history(ctx, dir, commit)
	return err == nil && len(problems) == 0
}

// history checks HEAD and the objects, and returns the commit's files if they can be read.
func (g Git) history(ctx context.Context, dir, commit string) (objects []object, problems []string, err error) {
	git, err := g.isolated(dir)
	if err != nil {
		return nil, nil, err
	}
	if !isCommitID(commit) {
		return nil, []string{fmt.Sprintf("%q is not a commit id", commit)}, nil
	}
	if _, err := os.Lstat(filepath.Join(dir, ".git")); tree.Absent(err) {
		return nil, []string{".git is missing"}, nil
	}
	current, err := git.output(ctx, "rev-parse", "--verify", "HEAD")
	if err == nil && current != commit {
		problems = append(problems, fmt.Sprintf("HEAD is %.12s, not %.12s", current, commit))
	}
	if err == nil {
		err = git.run(ctx, "fsck", "--full", "--no-dangling", "--no-progress")
	}
	if err == nil {
		objects, err = listCommit(ctx, git, commit)
	}
	if failed(err) {
		return nil, append(problems, "the repository is damaged: "+err.Error()), nil
	}
	return objects, problems, err
}

// compare returns how the files on disk differ from the committed ones.
func compare(dir string, objects []object) (changes []string, err error) {
	entries, err := tree.Scan(dir)
	if err != nil {
		return nil, err
	}
	onDisk := map[string]tree.Entry{}
	for _, entry := range entries {
		if entry.Kind != tree.Dir && entry.Path != ".git" && !strings.HasPrefix(entry.Path, ".git/") {
			onDisk[entry.Path] = entry
		}
	}
	for _, o := range objects {
		entry, found := onDisk[o.path]
		delete(onDisk, o.path)
		if !found {
			changes = append(changes, o.path+" is missing")
			continue
		}
		id, err := blobID(entry)
		if err != nil {
			return nil, err
		}
		if id != o.id || entry.Kind == tree.Other || (entry.Kind == tree.Link) != (o.mode == modeLink) {
			changes = append(changes, o.path+" was changed")
		} else if modeOf(entry) != o.mode && runtime.GOOS != "windows" {
			changes = append(changes, o.path+" has a changed run bit")
		}
	}
	for _, name := range slices.DeleteFunc(slices.Sorted(maps.Keys(onDisk)), tree.Litter) {
		changes = append(changes, name+" is not in the commit")
	}
	return changes, nil
}
