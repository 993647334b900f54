//go:build linux

package main

import (
	"cmp"
	"crypto/rand"
	"io"
	"os"
	"path/filepath"
)

// world is a scratch folder with a home and a project.
type world struct {
	root      string
	hookproof string
	err       *error // the first one of a row, which its worlds share
}

// another returns an empty world within this one.
func (w *world) another() *world {
	inner := &world{root: w.path("world"), hookproof: w.hookproof, err: w.err}
	w.note(os.MkdirAll(inner.path("home"), 0o755))
	w.note(os.MkdirAll(inner.path("project"), 0o755))
	return inner
}

func (w *world) note(err error) { *w.err = cmp.Or(*w.err, err) }

func (w *world) path(name string) string { return filepath.Join(w.root, name) }

func (w *world) write(name, content string) {
	w.note(os.MkdirAll(filepath.Dir(w.path(name)), 0o755))
	w.note(os.WriteFile(w.path(name), []byte(content), 0o755))
}

// writeNoise writes random bytes as a stream, since a child's peak memory counts from that of its parent.
func (w *world) writeNoise(name string, megabytes int) {
	file, err := os.Create(w.path(name))
	if err == nil {
		_, err = io.CopyN(file, rand.Reader, int64(megabytes)<<20)
		err = cmp.Or(err, file.Close())
	}
	w.note(err)
}

// program returns the work of running a command in the project.
// The environment is bare, since variables such as NODE_EXTRA_CA_CERTS slow the start of Node.
func (w *world) program(args ...string) *work {
	env := []string{"HOME=" + w.path("home"), "PATH=" + os.Getenv("PATH")}
	return &work{dir: w.path("project"), env: env, commands: [][]string{args}}
}

// timed is program for hookproof.
func (w *world) timed(args ...string) *work {
	return w.program(append([]string{w.hookproof}, args...)...)
}

// loader returns the work of running the loader that is installed in the project.
func (w *world) loader() *work { return w.program(w.path("project/.cursor/fusengine/load-plugins")) }

// do runs hookproof now, as a part of setting up.
func (w *world) do(args ...string) { w.note(w.timed(args...).run()) }

// afresh makes each run of a work start with nothing installed, and nothing left for the disk to write.
func (w *world) afresh(timed *work) *work {
	timed.prepare = func() error {
		return cmp.Or(os.RemoveAll(w.path("project/.cursor")), os.RemoveAll(w.path("home/.cursor")),
			command(nil, "sync", "-f", w.root))
	}
	return timed
}
