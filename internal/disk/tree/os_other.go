//go:build !windows

package tree

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// Lstat describes a file without following a link.
func Lstat(name string) (fs.FileInfo, error) { return os.Lstat(name) }

// Readlink returns the target of what Lstat calls a link.
func Readlink(name string) (string, error) { return os.Readlink(name) }

// HardLinked reports whether a file has another name too.
func HardLinked(name string) bool {
	var stat syscall.Stat_t
	return syscall.Stat(name, &stat) == nil && stat.Nlink > 1
}

func resolve(name string) (string, error) { return filepath.EvalSymlinks(name) }
