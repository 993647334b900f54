package gitrepo

import (
	"bytes"
	"context"
	"crypto/sha1"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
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
	if !tree.Exists(filepath.Join(dir, ".git")) {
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

// The modes by which git tells its entries apart.
const (
	modeFile       = "100644"
	modeExecutable = "100755"
	modeLink       = "120000"
	modeSubmodule  = "160000"
)

// object is one entry of a commit.
type object struct {
	mode, id, path string
	size           int64
}

func listCommit(ctx context.Context, git program, commit string) ([]object, error) {
	out, err := git.output(ctx, "ls-tree", "-r", "-z", "-l", "--full-tree", commit)
	if err != nil {
		return nil, err
	}
	var objects []object
	for _, record := range records(out) {
		about, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(about)
		if len(fields) != 4 {
			return nil, fmt.Errorf("git ls-tree printed %q", record)
		}
		size, _ := strconv.ParseInt(fields[3], 10, 64) // a submodule has "-"
		objects = append(objects, object{mode: fields[0], id: fields[2], path: name, size: size})
	}
	return objects, nil
}

func modeOf(entry tree.Entry) string {
	switch {
	case entry.Kind == tree.Link:
		return modeLink
	case entry.Executable():
		return modeExecutable
	}
	return modeFile
}

// writeBlob writes the bytes that git stores for a file or link, after a header
// made from their count.
func writeBlob(w io.Writer, header string, entry tree.Entry) error {
	data := entry.Data
	if entry.Kind == tree.Link {
		data = []byte(entry.Link)
	}
	content, size := io.Reader(bytes.NewReader(data)), int64(len(data))
	if entry.Kind == tree.File && entry.From != "" {
		file, length, err := tree.Open(entry.From)
		if err != nil {
			return err
		}
		defer file.Close()
		content, size = file, length
	}
	if _, err := fmt.Fprintf(w, header, size); err != nil {
		return err
	}
	if _, err := io.CopyN(w, content, size); err != nil {
		return fmt.Errorf("cannot copy %s: %w", entry.Path, err)
	}
	return nil
}

// blobID computes an entry's id without git, so that no filter changes it.
func blobID(entry tree.Entry) (string, error) {
	sum := sha1.New()
	err := writeBlob(sum, "blob %d\x00", entry)
	return hex.EncodeToString(sum.Sum(nil)), err
}

// checkPath refuses a path that leaves its folder, or that some file system takes for ".git".
func checkPath(name string) error {
	for part := range strings.SplitSeq(strings.ReplaceAll(name, `\`, "/"), "/") {
		if part == "" || part == "." || part == ".." {
			return fmt.Errorf("the path %q does not stay in its folder", name)
		}
		if short := strings.ToLower(strings.TrimRight(upTo(part, ":"), ". ")); short == ".git" || short == "git~1" {
			return fmt.Errorf("%q belongs to a nested git repository, which a commit cannot hold: remove it", name)
		}
	}
	return nil
}
