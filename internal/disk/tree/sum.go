package tree

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"sync"
)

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
