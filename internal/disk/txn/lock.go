package txn

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/hookproof/hookproof/internal/disk/tree"
)

const (
	lockName = ".hookproof-lock"
	// tagName marks a Work folder that is to go again if it ends up empty. While
	// the folder is being made or removed the tag lies beside it, so that neither
	// a kill nor a second installer takes the folder for the user's own.
	tagName = ".hookproof-made"

	lockPoll = 15 * time.Millisecond
)

func (t Target) tags() (inside, beside string) {
	work := t.inWork(".")
	return filepath.Join(work, tagName), filepath.Join(filepath.Dir(work), tagName+"-"+filepath.Base(work))
}

func (w *workspace) madeWork() bool {
	inside, beside := w.tags()
	// In this order, because the tag moves inwards.
	return w.ownsWork || tree.Exists(beside) || tree.Exists(inside)
}

func newLock(location string) *flock.Flock { return flock.New(location, flock.SetFlag(lockFlags)) }

// lock waits for its turn. The OS drops the lock of a killed process, so a file that is left over is harmless.
func (w *workspace) lock(ctx context.Context) error {
	errs, said := 0, false
	for try := 1; ; try++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		work, err := w.direct(w.Work)
		if err != nil {
			return err
		}
		if info, err := os.Lstat(w.inWork(lockName)); err == nil && !info.Mode().IsRegular() {
			return refused("", "Delete it.", "%s is not a regular file", w.inWork(lockName))
		}
		err = w.makeWork(work)
		if err == nil {
			err = w.tryLock()
		}
		if w.held != nil {
			w.moveTagInwards()
			return nil
		}
		// The last holder removes the lock file, and perhaps the folder: try again.
		errs++
		if err == nil {
			errs = 0
		} else if errs == 50 || !errors.Is(err, fs.ErrNotExist) && !inUse(err) {
			return failed(work, err)
		}
		// Not at the first try: Inspect holds the lock for a moment too.
		if try > 1 && err == nil && !said {
			w.Say("waiting for another hookproof to finish in %s", work)
			said = true
		}
		if err := pause(ctx, lockPoll); err != nil {
			return err
		}
	}
}

func (w *workspace) makeWork(work string) error {
	_, beside := w.tags()
	for _, dir := range missing(work) {
		if dir == work {
			if err := w.touch(beside); err != nil {
				return err
			}
		}
		switch err := w.FS.Mkdir(dir, plainFolder); {
		case errors.Is(err, fs.ErrExist):
		case err != nil:
			return err
		case dir == work:
			w.ownsWork = true
		default:
			w.above = append(w.above, dir)
		}
	}
	return nil
}

// moveTagInwards is for the lock's holder only. A run that still waits would take
// away the tag that the holder has put out for its successor.
func (w *workspace) moveTagInwards() {
	if inside, beside := w.tags(); isKind(beside, tree.File) {
		_ = w.FS.Replace(beside, inside) // the tag counts in either place
	}
}

func (w *workspace) tryLock() error {
	location := w.inWork(lockName)
	if err := w.touch(location); err != nil {
		return err
	}
	lock := newLock(location)
	if ok, err := lock.TryLock(); !ok {
		return err
	}
	held, heldErr := lock.Stat()
	onDisk, err := os.Stat(location)
	if heldErr != nil || err != nil || !os.SameFile(held, onDisk) {
		return errors.Join(heldErr, err, lock.Unlock())
	}
	w.held = lock
	return nil
}

// touch makes an empty file unless there is one.
func (w *workspace) touch(location string) error {
	if tree.Exists(location) {
		return nil
	}
	if err := w.FS.Create(location, plainFile, bytes.NewReader(nil)); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

// unlock removes the lock and the tags, and Work itself if it is ours and holds nothing else.
func (w *workspace) unlock() {
	work, err := w.direct(w.Work)
	// A run that failed to lock tidies up only if nobody else is at work.
	if err != nil || w.held == nil && w.locked() {
		return
	}
	inside, beside := w.tags()
	children, _ := os.ReadDir(work)
	drop := w.madeWork() && !isKind(work, tree.Link) && !slices.ContainsFunc(children, func(child fs.DirEntry) bool {
		return child.Name() != lockName && child.Name() != tagName
	})
	if drop {
		_ = w.touch(beside) // without it, only a kill just now would leave the empty folder
	} else {
		w.discard(beside)
	}
	// The run that finishes our rollback or clean-up still needs to know.
	if drop || !w.hasJournal() && len(w.marked()) == 0 {
		w.discard(inside)
	}
	w.removeLock()
	if !drop {
		return
	}
	w.discardIfEmpty(work)
	if !tree.Exists(w.inWork(lockName)) { // or else the next holder inherits the tag
		w.discard(beside)
	}
	for _, dir := range slices.Backward(w.above) {
		w.discardIfEmpty(dir)
	}
}

func (w *workspace) removeLock() {
	location := w.inWork(lockName)
	if w.held == nil {
		// Only a holder may remove the file.
		if !isKind(location, tree.File) || w.tryLock() != nil || w.held == nil {
			return
		}
	}
	if removesOpenFiles {
		w.discard(location)
	}
	_ = w.held.Unlock()
	if !removesOpenFiles {
		// If the next holder has it open, that one removes it.
		if err := w.FS.Remove(location); !inUse(err) {
			w.noteLeftover(location, err)
		}
	}
}

// locked reports whether a transaction holds the lock.
func (t Target) locked() bool {
	if !isKind(t.inWork(lockName), tree.File) {
		return false
	}
	lock := newLock(t.inWork(lockName))
	free, err := lock.TryRLock()
	_ = lock.Unlock()
	return err == nil && !free
}
