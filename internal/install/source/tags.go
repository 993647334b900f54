package source

import (
	"sync"

	"github.com/hookproof/hookproof/internal/disk/gitrepo"
)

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
