package tree

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
)

// NoLimit lets ReadFile read a file of any size.
const NoLimit = math.MaxInt64 - 1

// Reasons for which a file is not read, wrapped in a *fs.PathError.
var (
	ErrNotRegular = errors.New("not a regular file")
	ErrTooLarge   = errors.New("file too large")
)

// Absent reports whether err says that nothing is at a path, which includes a
// file standing where one of its folders should be.
func Absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// Open opens a regular file, following links, and returns its size. It checks
// the open handle, so a FIFO that is swapped in at any moment cannot block it.
func Open(name string) (*os.File, int64, error) {
	file, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err == nil && info.Mode().Type()&^fs.ModeIrregular != 0 { // a OneDrive file is irregular
		err = &fs.PathError{Op: "read", Path: name, Err: ErrNotRegular}
	}
	if err != nil {
		_ = file.Close()
		return nil, 0, err
	}
	return file, info.Size(), nil
}

// ReadFile reads a regular file of at most limit bytes.
func ReadFile(name string, limit int64) ([]byte, error) {
	file, size, err := Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if size <= limit {
		content := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
		size, err = content.ReadFrom(io.LimitReader(file, limit+1))
		if err != nil {
			return nil, err
		}
		if size <= limit {
			return content.Bytes(), nil
		}
	}
	return nil, &fs.PathError{Op: "read", Path: name, Err: ErrTooLarge}
}

// Reason returns the cause of a file error without the operation and path around it.
func Reason(err error) string {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return err.Error()
}

// Exists reports whether a path may be taken, which is what a writer must know.
// A dangling link counts, and so does what cannot be looked at.
func Exists(name string) bool {
	_, err := Lstat(name)
	return !Absent(err)
}

// Seen reports whether something is at a path for certain, which is what a claim needs. A dangling link counts.
func Seen(name string) bool {
	_, err := Lstat(name)
	return err == nil
}

// IsFolder reports whether a path leads to a folder, through links too.
func IsFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

// SameFile reports whether two paths lead to one file or folder.
func SameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// SameContent compares two files without holding either in memory. One that cannot be read equals no other.
func SameContent(a, b Entry) bool {
	if a.Length() != b.Length() {
		return false
	}
	first, errFirst := a.Open()
	if errFirst != nil {
		return false
	}
	defer first.Close()
	second, errSecond := b.Open()
	if errSecond != nil {
		return false
	}
	defer second.Close()
	size := min(a.Length()+1, 128<<10)
	left, right := make([]byte, size), make([]byte, size)
	for {
		n, err := io.ReadFull(first, left)
		m, _ := io.ReadFull(second, right)
		if !bytes.Equal(left[:n], right[:m]) {
			return false
		}
		if err != nil {
			return err == io.EOF || err == io.ErrUnexpectedEOF
		}
	}
}

// Open is Content as a stream.
func (e Entry) Open() (io.ReadCloser, error) {
	if e.From == "" {
		return io.NopCloser(bytes.NewReader(e.Data)), nil
	}
	file, _, err := Open(e.From)
	return file, err
}

// Sum returns the SHA-256 of data in hex.
func Sum(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// LF returns data with each CRLF turned into LF, as git does on the way into a commit.
func LF(data []byte) []byte { return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")) }

type chunk [64 << 10]byte

var chunks = sync.Pool{New: func() any { return new(chunk) }}

// SumOf is Sum for a stream.
func SumOf(content io.Reader) (string, error) {
	hash := sha256.New()
	buffer := chunks.Get().(*chunk)
	defer chunks.Put(buffer)
	_, err := io.CopyBuffer(hash, content, buffer[:])
	return hex.EncodeToString(hash.Sum(nil)), err
}

// HoldsAny reports whether one of some names is Seen in a folder.
func HoldsAny(dir string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return Seen(filepath.Join(dir, name)) })
}
