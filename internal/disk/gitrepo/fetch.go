package gitrepo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/text/advice"
)

// Fetched describes what Fetch wrote.
type Fetched struct {
	Commit   string
	Pinned   bool     // the ref is a tag or a commit, and no branch
	Warnings []string // what the files lack: submodules, LFS content, links

	// Executable holds the slash paths that have the run bit, which Windows cannot show on disk.
	Executable Index
}

// ErrNoRef says that a repository lacks the branch or tag that was asked for.
var ErrNoRef = errors.New("it has no branch or tag")

const checkURL = "Check the URL, and that `git ls-remote` can read it."

// fetchedRef is where the scratch repository keeps what was asked for.
const fetchedRef = "refs/hookproof/source"

// Fetch writes the files of a remote's branch, tag or commit into the empty
// folder dir, exactly as its blobs hold them, and leaves no repository behind.
func (g Git) Fetch(ctx context.Context, remote Remote, dir string) (fetched Fetched, err error) {
	git, errRemote := g.toward(remote, dir)
	local, errLocal := g.isolated(dir)
	if err := cmp.Or(errRemote, errLocal, requireEmpty(dir)); err != nil {
		return Fetched{}, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(filepath.Join(dir, ".git"))) }()

	fetched.Commit, err = download(ctx, git, remote, "sha1")
	if says(err, "mismatched algorithms") {
		fetched.Commit, err = download(ctx, git, remote, "sha256")
	}
	if err == nil {
		heads, _ := os.ReadFile(filepath.Join(dir, ".git", "FETCH_HEAD"))
		byID := isCommitID(remote.Ref) && strings.HasPrefix(fetched.Commit, strings.ToLower(remote.Ref))
		fetched.Pinned = byID || strings.Contains(string(heads), "\ttag '")
		err = fetched.extract(ctx, local)
	} else if failed(err) {
		err = advice.Fixable(err, checkURL)
	}
	if err != nil {
		return Fetched{}, fmt.Errorf("cannot fetch %s: %w", remote, err)
	}
	return fetched, nil
}

// download makes a new repository, brings the remote's ref into it and returns its commit.
func download(ctx context.Context, git program, remote Remote, hash string) (string, error) {
	if err := os.RemoveAll(filepath.Join(git.dir, ".git")); err != nil {
		return "", err
	}
	if err := git.setting("GIT_DEFAULT_HASH="+hash).run(ctx, "init", "--quiet", "--bare", "--template="); err != nil {
		return "", err
	}
	fetch := func(args ...string) error {
		args = append([]string{"fetch", "--progress", "--no-tags", "--no-recurse-submodules"}, args...)
		return git.with("-c", "fetch.unpackLimit=1").streamWatched(ctx, nil, args...)
	}

	name, refspec := fetchedRef, "+"+cmp.Or(remote.Ref, "HEAD")+":"+fetchedRef
	err := fetch("--depth=1", "--", remote.URL, refspec)
	if says(err, "does not support shallow") {
		err = fetch("--", remote.URL, refspec)
	}
	unknown := says(err, "couldn't find remote ref", "not our ref", "unadvertised object")
	switch {
	case unknown && isCommitID(remote.Ref):
		// A server knows no shortened id, and may serve only the tips of its branches.
		name = remote.Ref
		err = fetch("--", remote.URL, "+refs/heads/*:refs/remotes/source/*", "+refs/tags/*:refs/tags/*")
	case unknown && remote.Ref == "":
		return "", errors.New("it has no default branch: name a branch or tag after a #")
	case unknown:
		return "", fmt.Errorf("%w %q", ErrNoRef, remote.Ref)
	}
	if err != nil {
		return "", err
	}
	commit, err := git.output(ctx, "rev-parse", "--quiet", "--verify", name+"^{commit}")
	if failed(err) {
		return "", fmt.Errorf("it has no commit %q", remote.Ref)
	}
	return commit, err
}

// says reports whether git failed with one of these messages.
func says(err error, messages ...string) bool {
	return failed(err) && slices.ContainsFunc(messages, func(s string) bool { return strings.Contains(err.Error(), s) })
}

func requireEmpty(dir string) error {
	children, err := os.ReadDir(dir)
	if err == nil && len(children) > 0 {
		return fmt.Errorf("%s is not empty", dir)
	}
	return err
}
