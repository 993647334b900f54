package source

import (
	"cmp"
	"errors"
	"path"

	"github.com/hookproof/hookproof/internal/disk/gitrepo"
	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/plugin/inventory"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/english"
)

// This file is about the entries of a marketplace that have a repository of their own.

// addressOf returns the repository of such an entry, and the plugin's folder in it.
func addressOf(entry inventory.Entry) (repository record.Source, folder string) {
	written := record.ParseSource(entry.Remote.URL)
	repository = record.Source{URL: cmp.Or(written.URL, entry.Remote.URL), Ref: cmp.Or(entry.Remote.Ref, written.Ref)}
	if written.URL == "" {
		return repository, entry.Remote.Path
	}
	return repository, path.Join(written.Path, entry.Remote.Path)
}

// RemoteOf returns where such an entry says that its plugin is, without credentials.
func RemoteOf(entry inventory.Entry) record.Source {
	repository, folder := addressOf(entry)
	repository.URL = gitrepo.Redact(repository.URL)
	if folder != "." {
		repository.Path = folder
	}
	return repository
}

// locate returns an entry's plugin and the checkout that holds it. An entry with
// a repository of its own is fetched at commit, if that is set.
func (r *Reader) locate(s *Source, entry inventory.Entry, commit string) (*inventory.Plugin, *checkout, error) {
	if entry.Remote == nil {
		return entry.Plugin, s.checkout, nil
	}
	repository, folder := addressOf(entry)
	repository.Commit = commit
	from, err := r.checkOut(repository)
	if problem, ok := errors.AsType[*advice.Problem](err); ok {
		problem.Cause = "for plugin " + jsondoc.Quote(entry.Name) + ", " + problem.Cause
	}
	if err != nil {
		return nil, nil, err
	}
	plugin, problem := s.marketplace.PluginIn(entry, from.Root, folder)
	if problem != nil {
		return nil, nil, advice.RefuseFor(advice.Unfit, problem)
	}
	return plugin, from, nil
}

// FetchEntries fetches the repositories of entries, and refuses with every one that cannot be had.
// It returns the names of the entries that float: they follow a branch, whatever their marketplace is pinned to.
func (r *Reader) FetchEntries(s *Source, entries []inventory.Entry) (floating []string, _ error) {
	repositories := map[record.Source]bool{}
	for _, entry := range entries {
		if entry.Remote != nil {
			repository, _ := addressOf(entry)
			repositories[repository] = true
		}
	}
	if len(repositories) > 1 {
		r.Say("the selected plugins lie in %d other repositories, which are fetched now; --plugin selects fewer",
			len(repositories))
	}
	var failures []error
	for _, entry := range entries {
		_, from, err := r.locate(s, entry, "")
		switch {
		case r.Ctx.Err() != nil:
			return nil, r.Ctx.Err()
		case err != nil:
			failures = append(failures, err)
		case entry.Remote != nil && !from.Pinned:
			floating = append(floating, entry.Name)
		}
	}
	if len(failures) <= 1 {
		return floating, errors.Join(failures...)
	}
	var details []string
	for _, failure := range failures {
		details = append(details, advice.ProblemOf(failure).Cause)
	}
	return nil, advice.Refuse(advice.Unfit, english.Plural(len(failures), "plugin")+" of "+s.Name+" cannot be had",
		"Check the URLs with `git ls-remote`, or leave a plugin out with --exclude NAME.", details...)
}
