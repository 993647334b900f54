package gitrepo

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/tree"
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

const maxLink = 4096

const lfsPointer = "version https://git-lfs.github.com/spec/"

// extract has git write the commit's files, with no conversion. Git writes a link as a text file,
// and links are made last, so nothing is written through one.
func (f *Fetched) extract(ctx context.Context, git program) error {
	objects, err := listCommit(ctx, git, f.Commit)
	if err := cmp.Or(err, checkObjects(objects), forbidConversion(git)); err != nil {
		return err
	}
	git = git.with("--work-tree=.", "-c", "core.symlinks=false")
	if err := git.run(ctx, "read-tree", f.Commit); err != nil {
		return err
	}
	if err := git.run(ctx, "checkout-index", "--all"); says(err, "already exists") {
		return fmt.Errorf("two of its files have the same name on this file system: %w", err)
	} else if err != nil {
		return err
	}
	return f.complete(git.dir, objects)
}

// complete notes the run bits and what the files lack, and then makes the links.
func (f *Fetched) complete(dir string, objects []object) error {
	f.Executable = Index{}
	links := map[object][]byte{}
	for _, o := range objects {
		if o.mode == modeExecutable {
			f.Executable[o.path] = true
		}
		if o.mode == modeSubmodule {
			f.warn(o, "is a submodule, which is not fetched: "+
				"clone with --recurse-submodules and install from that folder")
		} else if o.mode == modeLink || o.size < 1024 {
			content, err := os.ReadFile(filepath.Join(dir, o.path))
			switch {
			case err != nil:
				return err
			case o.mode == modeLink:
				links[o] = content
			case bytes.HasPrefix(content, []byte(lfsPointer)):
				f.warn(o, "is a Git LFS pointer, not the file itself: clone with git-lfs and install from that folder")
			}
		}
	}
	for o, target := range links {
		location := filepath.Join(dir, o.path)
		err := cmp.Or(os.Remove(location), os.Symlink(filepath.FromSlash(string(target)), location))
		if err != nil && runtime.GOOS == "windows" {
			f.warn(o, "is a link, which this account may not create; "+
				"the file holds the link's target instead: turn on Developer Mode")
			err = os.WriteFile(location, target, 0o644)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *Fetched) warn(o object, text string) {
	f.Warnings = append(f.Warnings, fmt.Sprintf("%q %s", o.path, text))
}

func checkObjects(objects []object) error {
	// A small download can unpack to any size, so the limits of an install apply before a file is written.
	if len(objects) > tree.MaxFiles {
		return fmt.Errorf("it has %d files, and the limit is 200,000", len(objects))
	}
	var total int64
	for _, o := range objects {
		if err := checkPath(o.path); err != nil {
			return err
		}
		if _, err := filepath.Localize(o.path); err != nil {
			return fmt.Errorf("%q is not a valid file name on this system", o.path)
		}
		if o.mode == modeLink && o.size > maxLink {
			return fmt.Errorf("the target of the link %q is too long", o.path)
		}
		total += o.size
		if total > tree.MaxBytes {
			return errors.New("its files exceed the limit of 2 GB")
		}
	}
	return nil
}
