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

	"github.com/hookproof/hookproof/internal/disk/tree"
)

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
