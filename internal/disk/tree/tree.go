// Package tree describes folders as values and reads them safely: it follows
// no link while listing, and never blocks on a FIFO or a device.
package tree

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"
)

// Limits on what one install may hold.
const (
	MaxFiles = 200_000
	MaxBytes = 2 << 30
)

// Kind tells what an Entry is.
type Kind int

// The kinds of entries. Other is a FIFO, socket or device.
const (
	File Kind = iota
	Dir
	Link
	Other
)

// Entry is one file, folder or link, either found on disk or still to be written.
type Entry struct {
	Path    string // slash-separated, relative to the top of the tree
	Kind    Kind
	Mode    fs.FileMode // permission bits
	Size    int64
	ModTime time.Time
	From    string // the file on disk that holds the content; empty when Data does
	Data    []byte
	Link    string // a link's target
	// Origin is set if the entry is not to be made anew, but carried over from this
	// absolute path: with its owner and mode, and open to whoever has it open.
	Origin string
}

// Text returns an entry for a plain file with the given content.
func Text(name string, data []byte) Entry {
	return Entry{Path: name, Mode: 0o644, Size: int64(len(data)), Data: data}
}

// Holding returns a file with the same path and mode, and other content.
func (e Entry) Holding(data []byte) Entry { return Entry{Path: e.Path, Mode: e.Mode, Data: data} }

// Executable reports whether the entry is a file with its run bit set.
func (e Entry) Executable() bool { return e.Kind == File && e.Mode&0o100 != 0 }

// Length returns the size of a file's content, wherever that is.
func (e Entry) Length() int64 { return max(e.Size, int64(len(e.Data))) }

// Content returns a file's bytes.
func (e Entry) Content() ([]byte, error) {
	if e.From == "" {
		return e.Data, nil
	}
	return ReadFile(e.From, NoLimit)
}

// KindOf classifies a mode from Lstat. Go reports a Windows junction as
// irregular; it redirects like a link, so it counts as one.
func KindOf(mode fs.FileMode) Kind {
	switch {
	case mode&(fs.ModeSymlink|fs.ModeIrregular) != 0:
		return Link
	case mode.IsDir():
		return Dir
	case mode.IsRegular():
		return File
	}
	return Other
}

// Stat describes the file at location without following a link, under the given name.
func Stat(location, name string) (Entry, error) {
	info, err := Lstat(location)
	if err != nil {
		return Entry{}, err
	}
	entry := Entry{Path: name, Kind: KindOf(info.Mode()), Mode: info.Mode().Perm()}
	switch entry.Kind {
	case File:
		entry.Size, entry.ModTime, entry.From = info.Size(), info.ModTime(), location
	case Link:
		target, err := Readlink(location)
		if err != nil {
			return Entry{}, err
		}
		entry.Link = filepath.ToSlash(target)
	}
	return entry, nil
}

// Scan lists everything below dir, each folder before its content, in a stable
// order. The list of an empty folder is empty but not nil.
func Scan(dir string) ([]Entry, error) {
	if info, err := os.Stat(dir); err != nil {
		return nil, err
	} else if !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", dir)
	}
	return appendBelow([]Entry{}, dir, "")
}

func appendBelow(entries []Entry, dir, prefix string) ([]Entry, error) {
	children, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, child := range children {
		at := filepath.Join(dir, child.Name())
		entry, err := Stat(at, path.Join(prefix, child.Name()))
		if Absent(err) {
			continue // a running hook removed its temporary file
		}
		if err != nil {
			return nil, err
		}
		entries = append(entries, entry)
		if entry.Kind == Dir {
			if entries, err = appendBelow(entries, at, entry.Path); err != nil {
				return nil, err
			}
		}
	}
	return entries, nil
}

// Under returns the entries with prefix put before each path.
func Under(prefix string, entries []Entry) []Entry {
	moved := make([]Entry, len(entries))
	for i, entry := range entries {
		entry.Path = path.Join(prefix, entry.Path)
		moved[i] = entry
	}
	return moved
}

// WithRunBit returns a mode that lets the owner, and whoever may read the file, run it too.
func WithRunBit(mode fs.FileMode) fs.FileMode { return mode | 0o100 | mode&0o044>>2 }

// RemoveScratch removes a temporary file or folder of ours, if it is there. It follows no link.
func RemoveScratch(location string) error {
	err := os.RemoveAll(location)
	if top, statErr := Stat(location, ""); statErr != nil || top.Kind != Dir {
		return err
	}
	// Under Wine, os.RemoveAll cannot empty a folder.
	entries, _ := Scan(location)
	for _, entry := range slices.Backward(entries) {
		_ = os.Remove(filepath.Join(location, filepath.FromSlash(entry.Path))) // what stays fails the last removal
	}
	return os.Remove(location)
}
