package record

import (
	"cmp"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/gitrepo"
	"github.com/hookproof/hookproof/internal/plugin/inventory"
)

// Source says where plugins came from: a git repository, or else a folder.
type Source struct {
	URL    string `json:"url,omitempty"` // without credentials
	Ref    string `json:"ref,omitempty"`
	Commit string `json:"commit,omitempty"`
	// Path is a folder: in the repository, relative to the project, or absolute.
	// A project keeps an absolute one in local.json.
	Path string `json:"path,omitempty"`
}

// ParseSource reads a SOURCE argument.
func ParseSource(argument string) Source {
	if remote, folder, ok := gitrepo.ParseLocation(argument); ok {
		return Source{URL: remote.URL, Ref: remote.Ref, Path: folder}
	}
	return Source{Path: argument}
}

// String names a source for the user, without credentials.
func (s Source) String() string {
	if s.URL == "" {
		return s.Path
	}
	if s.Path != "" {
		return gitrepo.Redact(s.URL) + "#" + s.Ref + ":" + s.Path
	}
	return gitrepo.Remote{URL: s.URL, Ref: s.Ref}.String()
}

// SamePlace reports whether two sources are one folder or repository, whatever their refs.
func (s Source) SamePlace(other Source) bool {
	plain := func(url string) string { return strings.TrimSuffix(strings.TrimSuffix(url, "/"), ".git") }
	return plain(s.URL) == plain(other.URL) && s.Path == other.Path
}

// Folder returns the folder of this machine that a source is read from, if it is one.
func (s Source) Folder() string {
	address, err := url.Parse(s.URL)
	if err != nil || address.Scheme != "file" {
		return cmp.Or(s.URL, s.Path)
	}
	if withDrive := filepath.FromSlash(strings.TrimPrefix(address.Path, "/")); filepath.IsAbs(withDrive) {
		return withDrive
	}
	return address.Path
}

// Origin returns where an install came from, or a zero Source if this machine does not know.
func (i *Install) Origin() Source {
	origin := cmp.Or(i.Receipt, i.Salvage, &Receipt{}).Source
	if !i.Committed || origin.URL != "" {
		return origin
	}
	if folder, inside := inventory.Inside(origin.Path); origin.Path != "" && inside {
		return Source{Path: i.Abs(folder)}
	}
	return ParseSource(i.ReadLocal().Source)
}
