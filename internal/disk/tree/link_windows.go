package tree

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// Lstat describes a file without following a link. Of the other reparse points,
// one that opens elsewhere (a junction) is a link; one that opens in place (a
// OneDrive file or folder) is not, though os.Lstat calls both irregular.
func Lstat(name string) (fs.FileInfo, error) {
	info, err := os.Lstat(name)
	if err != nil || info.Mode()&fs.ModeIrregular == 0 && (!info.IsDir() || !isReparsePoint(name)) {
		return info, err
	}
	if redirects(name) {
		return withMode{info, info.Mode().Perm() | fs.ModeSymlink}, nil
	}
	return withMode{info, info.Mode() &^ fs.ModeIrregular}, nil
}

// Readlink returns the target of what Lstat calls a link.
func Readlink(name string) (string, error) {
	target, err := os.Readlink(name)
	if err != nil && isReparsePoint(name) && redirects(name) {
		return Physical(name)
	}
	return target, err
}

type withMode struct {
	fs.FileInfo
	mode fs.FileMode
}

func (w withMode) Mode() fs.FileMode { return w.mode }
func (w withMode) IsDir() bool       { return w.mode.IsDir() }

// isReparsePoint asks by name, the only way in which Wine tells of the host's links.
func isReparsePoint(name string) bool {
	wide, err := syscall.UTF16PtrFromString(name)
	if err != nil {
		return false
	}
	attributes, err := syscall.GetFileAttributes(wide)
	return err == nil && attributes&syscall.FILE_ATTRIBUTE_REPARSE_POINT != 0
}

func redirects(name string) bool {
	parent, _ := Physical(filepath.Dir(name))
	target, err := Physical(name)
	return err != nil || !strings.EqualFold(target, filepath.Join(parent, filepath.Base(name)))
}

// HardLinked reports whether a file has another name too.
func HardLinked(name string) bool {
	file, _, err := Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	var info syscall.ByHandleFileInformation
	return syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &info) == nil && info.NumberOfLinks > 1
}
