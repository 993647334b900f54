package record

import (
	"bytes"
	"cmp"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/tree"
)

// Files records what an install wrote, by slash path below its base.
type Files struct {
	Sums        map[string]string `json:"files"`                 // SHA-256
	LFSums      map[string]string `json:"filesWithLF,omitempty"` // the same after tree.LF, for text that holds CRLF
	Links       map[string]string `json:"links,omitempty"`
	Executables []string          `json:"executables,omitempty"` // sorted
}

// Digest is the record of one file or link. It is zero for a path that has none.
type Digest struct {
	Sum, LFSum, Link string
	Executable       bool
}

// Paths returns every recorded path, sorted.
func (f Files) Paths() []string {
	return Union(slices.Collect(maps.Keys(f.Sums)), slices.Collect(maps.Keys(f.Links)))
}

// covers reports whether a path is recorded, or is reached through a recorded link.
func (f Files) covers(name string) bool {
	for at := name; at != "."; at = path.Dir(at) {
		if f.Sums[at] != "" || f.Links[at] != "" {
			return true
		}
	}
	return false
}

// Lists reports whether a path is recorded, or is a folder that holds a recorded file.
func (f Files) Lists(name string) bool {
	for file := range f.Sums {
		if strings.HasPrefix(file, name) && (file == name || file[len(name)] == '/') {
			return true
		}
	}
	return f.Links[name] != ""
}

// Digests returns the records by path.
func (f Files) Digests() map[string]Digest {
	digests := make(map[string]Digest, len(f.Sums)+len(f.Links))
	for name, sum := range f.Sums {
		digests[name] = Digest{Sum: sum, LFSum: f.LFSums[name]}
	}
	for _, name := range f.Executables {
		if digest, recorded := digests[name]; recorded {
			digest.Executable = true
			digests[name] = digest
		}
	}
	for name, target := range f.Links {
		digests[name] = Digest{Link: target}
	}
	return digests
}

// FilesOf is the inverse of Digests.
func FilesOf(digests map[string]Digest) Files {
	f := Files{Sums: map[string]string{}, LFSums: map[string]string{}, Links: map[string]string{}}
	for name, digest := range digests {
		if digest.Link != "" {
			f.Links[name] = digest.Link
			continue
		}
		f.Sums[name] = digest.Sum
		if digest.LFSum != "" {
			f.LFSums[name] = digest.LFSum
		}
		if digest.Executable {
			f.Executables = append(f.Executables, name)
		}
	}
	slices.Sort(f.Executables)
	return f
}

// Same reports whether two records have the same bytes or the same link target.
func (d Digest) Same(other Digest) bool { return d.Sum == other.Sum && d.Link == other.Link }

// Converted reports whether found is what git makes of d in a checkout: other
// line ends, or a text file in place of a link where links are off.
func (d Digest) Converted(found Digest) bool {
	if d.Link != "" {
		return found.Sum == tree.Sum([]byte(d.Link))
	}
	return found.Sum != "" && cmp.Or(d.LFSum, d.Sum) == cmp.Or(found.LFSum, found.Sum)
}

// NeedsLF reports whether the recorded file is a script that CRLF would keep from running.
func (d Digest) NeedsLF(name string) bool {
	return d.LFSum == "" && (d.Executable || path.Ext(name) == ".sh")
}

// DigestAll reads the files among the entries and returns their records in the
// same order; that of a folder is zero. Likely records, by path, save work.
func DigestAll(entries []tree.Entry, likely map[string]Digest) ([]Digest, error) {
	digests := make([]Digest, len(entries))
	err := tree.Parallel(len(entries), func(at int) (err error) {
		digests[at], err = digest(entries[at], likely[entries[at].Path])
		return err
	})
	return digests, err
}

// A larger file is never taken for converted text: reading it whole would cost its size in memory.
const maxTextSize = 16 << 20

// textSigns notes, of the bytes written to it, whether they may be text with CRLF.
type textSigns struct {
	zero, carriageReturn bool
	size                 int
}

func (s *textSigns) Write(data []byte) (int, error) {
	s.zero = s.zero || bytes.IndexByte(data, 0) >= 0
	s.carriageReturn = s.carriageReturn || bytes.IndexByte(data, '\r') >= 0
	s.size += len(data)
	return len(data), nil
}

func digest(entry tree.Entry, likely Digest) (Digest, error) {
	if entry.Kind != tree.File {
		return Digest{Link: entry.Link}, nil
	}
	record := Digest{Executable: entry.Executable()}
	content, err := entry.Open()
	if err != nil {
		return record, err
	}
	defer content.Close()
	var signs textSigns
	record.Sum, err = tree.SumOf(io.TeeReader(content, &signs))
	if record.Sum == likely.Sum {
		record.LFSum = likely.LFSum
	} else if err == nil && signs.carriageReturn && !signs.zero && signs.size <= maxTextSize {
		var text []byte
		if text, err = entry.Content(); bytes.Contains(text, []byte("\r\n")) {
			record.LFSum = tree.Sum(tree.LF(text))
		}
	}
	return record, err
}

// Cache reports whether a path is, or lies in, something that a tool makes again when it is gone.
func Cache(name string) bool {
	for part := range strings.SplitSeq(name, "/") {
		switch part {
		case "__pycache__", "node_modules", ".cache", ".venv", ".pytest_cache", ".mypy_cache", ".ruff_cache":
			return true
		}
	}
	return path.Ext(name) == ".pyc" || tree.Litter(name)
}

// Derived reports whether a file holds nobody's work for certain: Python's compiled
// form of a script, or what a file manager drops into a folder that is only looked at.
func Derived(name string) bool {
	return tree.Litter(name) || (path.Ext(name) == ".pyc" && path.Base(path.Dir(name)) == "__pycache__")
}
