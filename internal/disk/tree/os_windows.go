package tree

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"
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

// resolve asks Windows for the name of the open file, which also settles letter
// case and short names. filepath.EvalSymlinks does not follow junctions.
func resolve(name string) (string, error) {
	wide, err := LongPath(name)
	if err != nil {
		return "", &fs.PathError{Op: "resolve", Path: name, Err: err}
	}
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	handle, err := windows.CreateFile(wide, 0, shareAll, nil, windows.OPEN_EXISTING,
		windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	if err != nil {
		return "", &fs.PathError{Op: "resolve", Path: name, Err: err}
	}
	defer windows.CloseHandle(handle)
	buffer := make([]uint16, windows.MAX_PATH)
	for {
		size, err := windows.GetFinalPathNameByHandle(handle, &buffer[0], uint32(len(buffer)), 0)
		if err != nil { // some virtual drives have no such name
			return filepath.EvalSymlinks(name)
		}
		if int(size) < len(buffer) {
			break
		}
		buffer = make([]uint16, size+1)
	}
	final := windows.UTF16ToString(buffer)
	if share, ok := strings.CutPrefix(final, `\\?\UNC\`); ok {
		return `\\` + share, nil
	}
	return strings.TrimPrefix(final, `\\?\`), nil
}

// LongPath spells a path for Windows, lifting the limit of 260 characters as package os does for its own calls.
func LongPath(name string) (*uint16, error) {
	if len(name) >= 248 && filepath.IsAbs(name) && !strings.HasPrefix(name, `\\`) {
		name = `\\?\` + name
	}
	return windows.UTF16PtrFromString(name)
}
