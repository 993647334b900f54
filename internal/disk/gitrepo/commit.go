package gitrepo

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/tree"
)

// ErrHistory says that the previous repository is too damaged to build on.
// Commit still works without it.
var ErrHistory = errors.New("its git history cannot be read")

const (
	branch = "refs/heads/main"
	// A fixed author and date give equal content an equal commit id.
	committer = "hookproof <hookproof@localhost> 946684800 +0000"
	// info/attributes outranks every .gitattributes file and the user's configuration.
	noConversion = "* -text -eol -crlf -filter -ident -working-tree-encoding -export-ignore -export-subst\n"
)

// Commit builds, in the empty folder scratch, a repository whose HEAD holds
// exactly these files. If previous names a repository's folder, its HEAD becomes
// the parent; it is only read. The same input always gives the same commit id.
// The returned entries are the .git folder, to be placed beside the files; they
// refer to scratch, which must outlive them.
func (g Git) Commit(
	ctx context.Context, scratch, previous string, files []tree.Entry, message string,
) (commit string, gitDir []tree.Entry, err error) {
	git, err := g.isolated(scratch)
	if err != nil {
		return "", nil, err
	}
	if err := requireEmpty(scratch); err != nil {
		return "", nil, err
	}
	git = git.with("--work-tree=.", "-c", "core.logAllRefUpdates=false", "-c", "core.ignoreCase=false",
		"-c", "core.precomposeUnicode=false", "-c", "fastimport.unpackLimit=0", "-c", "fetch.unpackLimit=1")
	if err := create(ctx, git); err != nil {
		return "", nil, err
	}
	if previous != "" {
		if err := inherit(ctx, git, previous); err != nil {
			return "", nil, err
		}
	}
	if err := importFiles(ctx, git, files, message, previous != ""); err != nil {
		return "", nil, err
	}
	if err := git.run(ctx, "read-tree", branch); err != nil {
		return "", nil, err
	}
	commit, err = git.output(ctx, "rev-parse", "--verify", branch)
	if err != nil {
		return "", nil, err
	}
	gitDir, err = tree.Scan(filepath.Join(git.dir, ".git"))
	for i := range gitDir {
		gitDir[i].Mode |= 0o200 // Windows cannot replace git's read-only packs
	}
	return commit, append([]tree.Entry{{Path: ".git", Kind: tree.Dir, Mode: 0o755}}, tree.Under(".git", gitDir)...), err
}

func create(ctx context.Context, git program) error {
	if err := git.run(ctx, "init", "--quiet", "--template="); err != nil {
		return err
	}
	return errors.Join(forbidConversion(git), git.run(ctx, "config", "core.autocrlf", "false"),
		os.WriteFile(filepath.Join(git.dir, ".git", "HEAD"), []byte("ref: "+branch+"\n"), 0o644))
}

func forbidConversion(git program) error {
	info := filepath.Join(git.dir, ".git", "info")
	return cmp.Or(os.MkdirAll(info, 0o755), os.WriteFile(filepath.Join(info, "attributes"), []byte(noConversion), 0o644))
}

// inherit copies the history of previous, so that a clone of it can fast-forward.
func inherit(ctx context.Context, git program, previous string) error {
	// The git that serves a repository gets none of the options of the one that fetches.
	err := git.run(ctx, "fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--update-head-ok",
		"--upload-pack=git "+littleMemory+" upload-pack", "--", filepath.Join(previous, ".git"), "HEAD:"+branch)
	if failed(err) {
		return fmt.Errorf("%s: %w: %w", previous, ErrHistory, err)
	}
	if err != nil {
		return err
	}
	return os.Remove(filepath.Join(git.dir, ".git", "FETCH_HEAD"))
}

// importFiles commits through fast-import, which takes bytes as they are and
// knows nothing of attributes, filters, ignore files or hooks.
func importFiles(ctx context.Context, git program, files []tree.Entry, message string, hasParent bool) error {
	pipe, in := io.Pipe()
	written := make(chan error, 1)
	go func() {
		err := writeImport(bufio.NewWriterSize(in, 64<<10), files, strings.TrimSuffix(message, "\n")+"\n", hasParent)
		_ = in.Close()
		written <- err
	}()
	err := git.stream(ctx, pipe, nil, "fast-import", "--quiet", "--done")
	_ = pipe.Close()
	if cause := <-written; cause != nil && !errors.Is(cause, io.ErrClosedPipe) {
		return cause
	}
	return err
}

func writeImport(w *bufio.Writer, files []tree.Entry, message string, hasParent bool) error {
	fmt.Fprintf(w, "commit %s\ncommitter %s\ndata %d\n%s", branch, committer, len(message), message)
	if hasParent {
		fmt.Fprintf(w, "from %s^0\ndeleteall\n", branch)
	}
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	for _, entry := range files {
		switch err := checkPath(entry.Path); {
		case err != nil:
			return err
		case entry.Kind == tree.Other:
			return fmt.Errorf("%q is not a regular file, so a commit cannot hold it", entry.Path)
		case entry.Kind == tree.Dir:
			continue
		}
		fmt.Fprintf(w, "M %s inline \"%s\"\n", modeOf(entry), quote.Replace(entry.Path))
		if err := writeBlob(w, "data %d\n", entry); err != nil {
			return err
		}
		fmt.Fprintln(w)
	}
	fmt.Fprintln(w, "done")
	return w.Flush()
}
