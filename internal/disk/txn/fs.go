package txn

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"sync"
	"syscall"
	"time"

	"github.com/hookproof/hookproof/internal/disk/tree"
)

// FS is the seam through which every change to the disk passes, so that a test
// can fail each in turn. It is called from several goroutines.
type FS interface {
	Mkdir(name string, perm fs.FileMode) error
	// Create writes a file that must not exist yet. A failure may leave a part of it.
	Create(name string, perm fs.FileMode, content io.Reader) error
	Symlink(target, name string) error
	Link(from, to string) error
	// Rename fails with fs.ErrExist rather than replace anything.
	Rename(from, to string) error
	// Replace renames a file over another.
	Replace(from, to string) error
	// Exchange swaps two paths atomically, or fails with errors.ErrUnsupported.
	Exchange(a, b string) error
	// Remove removes a file, a link or an empty folder.
	Remove(name string) error
	Chmod(name string, perm fs.FileMode) error
	// Chown gives name the owner of the file that like describes.
	Chown(name string, like fs.FileInfo) error
	Chtimes(name string, modified time.Time) error
	// Sync makes a file, or the names in a folder, durable.
	Sync(name string) error
	// SyncTree makes everything below a folder durable.
	SyncTree(dir string) error
}

// Disk returns the real file system.
func Disk() FS { return disk{} }

type disk struct{}

var buffers = sync.Pool{New: func() any { return new([256 << 10]byte) }}

func (disk) Create(name string, perm fs.FileMode, content io.Reader) error {
	if perm&0o111 != 0 {
		// A child forked just now would inherit the open file, and running the
		// staged program would then fail with "text file busy".
		syscall.ForkLock.RLock()
		defer syscall.ForkLock.RUnlock()
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	handOver(name)
	buffer := buffers.Get().(*[256 << 10]byte)
	defer buffers.Put(buffer)
	// The wrapper hides ReadFrom, which would allocate a buffer for each file.
	_, err = io.CopyBuffer(struct{ io.Writer }{file}, content, buffer[:])
	return errors.Join(err, file.Close())
}

func (disk) Symlink(target, name string) error {
	if err := os.Symlink(target, name); err != nil {
		return err
	}
	if !tree.Exists(name) { // Wine reports success and makes nothing
		return linkError("symlink", target, name, errors.ErrUnsupported)
	}
	handOver(name)
	return nil
}

func (disk) Mkdir(name string, perm fs.FileMode) error {
	if err := os.Mkdir(name, perm); err != nil {
		return err
	}
	handOver(name)
	return nil
}

func (disk) Link(from, to string) error                { return os.Link(from, to) }
func (disk) Chmod(name string, perm fs.FileMode) error { return os.Chmod(name, perm) }

func (disk) Chtimes(name string, modified time.Time) error {
	return os.Chtimes(name, time.Time{}, modified)
}

func linkError(op, from, to string, err error) error {
	if err == nil {
		return nil
	}
	return &os.LinkError{Op: op, Old: from, New: to, Err: err}
}
