// Package source opens a marketplace or a plugin, in a folder or a git repository,
// and lists each plugin's files as they are to be installed. It writes only to temporary folders.
package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/hookproof/hookproof/internal/disk/gitrepo"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
)

// Reader opens the sources of one command, and fetches each repository once. Close it afterwards.
type Reader struct {
	Ctx context.Context
	Git gitrepo.Git
	OS  string
	Say func(format string, args ...any) // progress

	scratch []string
	fetched map[gitrepo.Remote]*checkout
	failed  map[gitrepo.Remote]advice.Problem
	indexes map[string]gitrepo.Index                // by folder
	ignored map[string]map[string]bool              // by folder; see ignoredAround
	tags    map[string]func() (gitrepo.Tags, error) // by URL
}

// checkout is a folder that plugins are copied from. Nothing outside it is.
type checkout struct {
	Root     string        // physical
	Origin   record.Source // as a receipt records it
	Pinned   bool          // its ref is a tag or a commit
	warnings []string
}

// checkOut opens a folder, or fetches a repository: at its commit if that is set, else at its ref.
func (r *Reader) checkOut(origin record.Source) (*checkout, error) {
	if origin.URL == "" {
		root, err := tree.Physical(origin.Path)
		if err != nil || !tree.IsFolder(origin.Path) {
			return nil, unfit("the source "+withoutPassword(origin.Path)+" is not a folder",
				"Name the top folder of a marketplace or a plugin, "+
					"or a git URL such as https://host/team/plugins.git#v1.")
		}
		return &checkout{Root: root, Origin: record.Source{Path: root}}, nil
	}
	remote := gitrepo.Remote{URL: origin.URL, Ref: cmp.Or(origin.Commit, origin.Ref)}
	if known := r.fetched[remote]; known != nil {
		same := *known
		same.Origin.Ref = origin.Ref // two refs may have been recorded at one commit
		return &same, nil
	}
	if problem, known := r.failed[remote]; known {
		return nil, &problem
	}
	dir, err := r.Scratch()
	if err != nil {
		return nil, err
	}
	r.Say("fetching %s", remote)
	fetched, err := r.Git.Fetch(r.Ctx, remote, dir)
	if err != nil {
		err = advice.RefuseFor(advice.Unfit, err)
		r.failed[remote] = *advice.ProblemOf(err)
		return nil, cmp.Or(r.Ctx.Err(), err)
	}
	origin = record.Source{URL: gitrepo.Redact(origin.URL), Ref: origin.Ref, Commit: fetched.Commit}
	r.fetched[remote] = &checkout{Root: dir, Origin: origin, Pinned: fetched.Pinned, warnings: fetched.Warnings}
	r.indexes[dir] = fetched.Executable
	return r.fetched[remote], nil
}

// NewReader returns a reader that has opened nothing yet.
func NewReader(ctx context.Context, git gitrepo.Git, goos string, say func(string, ...any)) *Reader {
	return &Reader{
		Ctx: ctx, Git: git, OS: goos, Say: say,
		fetched: map[gitrepo.Remote]*checkout{}, failed: map[gitrepo.Remote]advice.Problem{},
		indexes: map[string]gitrepo.Index{}, ignored: map[string]map[string]bool{},
		tags: map[string]func() (gitrepo.Tags, error){},
	}
}

// withoutPassword hides what may be the credentials of a URL that lacks its scheme.
func withoutPassword(name string) string {
	if before, after, found := strings.Cut(name, "@"); found && strings.Contains(filepath.Base(before), ":") {
		return "***@" + after
	}
	return name
}

// index returns what git tracks in a folder.
func (r *Reader) index(dir string) gitrepo.Index {
	if _, known := r.indexes[dir]; !known {
		r.indexes[dir] = r.Git.Index(r.Ctx, dir)
	}
	return r.indexes[dir]
}

// Relabel names each fetched file in an error's problems by its repository: the temporary folder will be gone.
func (r *Reader) Relabel(err error) error {
	for _, one := range advice.Split(err) {
		if problem, ok := errors.AsType[*advice.Problem](one); ok {
			r.relabel(problem)
		}
	}
	return err
}

func (r *Reader) relabel(problem *advice.Problem) {
	for _, fetched := range r.fetched {
		label := fetched.Origin.String()
		named := strings.NewReplacer(fetched.Root+string(filepath.Separator), label+": ", fetched.Root, label)
		problem.Cause = named.Replace(problem.Cause)
		for at, detail := range problem.Details {
			problem.Details[at] = named.Replace(detail)
		}
	}
}

// Scratch returns a new temporary folder that lasts until Close.
func (r *Reader) Scratch() (string, error) {
	dir, err := os.MkdirTemp("", "hookproof-")
	if err != nil {
		return "", fmt.Errorf("cannot make a temporary folder: %w", err)
	}
	r.scratch = append(r.scratch, dir)
	return tree.Physical(dir)
}

// Close removes the temporary folders.
func (r *Reader) Close() {
	for _, dir := range r.scratch {
		_ = tree.RemoveScratch(dir)
	}
}

// NewestTag returns the highest version among the tags of a source's repository, or "". It asks each repository once.
func (r *Reader) NewestTag(s *Source) (string, error) {
	url := s.Address.URL
	if url == "" {
		return "", nil
	}
	if r.tags[url] == nil {
		dir, err := r.Scratch()
		if err != nil {
			return "", err
		}
		r.tags[url] = sync.OnceValues(func() (gitrepo.Tags, error) { return r.Git.Tags(r.Ctx, url, dir) })
	}
	tags, err := r.tags[url]()
	return tags.Newest(s.Origin.Ref, s.Name), err
}
