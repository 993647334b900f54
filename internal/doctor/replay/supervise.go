package replay

import (
	"context"
	"io"
	"os"
	"os/exec"
	"slices"
	"sync"
	"time"
)

// pipeGrace is how long the pipes may stay open after the hook has exited.
const pipeGrace = time.Second

// supervise runs cmd to one of the endings.
func supervise(ctx context.Context, cmd *exec.Cmd, mark string, limit time.Duration) Result {
	var streams [2]*capture
	for i := range streams {
		stream, err := newCapture()
		if err != nil {
			return Result{Ending: NotStarted, Err: err}
		}
		defer stream.close()
		streams[i] = stream
	}
	stdout, stderr := streams[0], streams[1]
	// With files of our own as its streams, Wait returns when the hook exits, not when its last child does.
	cmd.Stdout, cmd.Stderr = stdout.writer, stderr.writer
	began := time.Now()
	family, err := start(cmd, mark)
	if err != nil {
		return Result{Ending: NotStarted, Err: err}
	}
	defer family.release()
	_, _ = stdout.writer.Close(), stderr.writer.Close()

	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait() // the exit code is read from ProcessState
		close(exited)
	}()
	var result Result
	select {
	case <-exited:
		result.ExitCode = exitCode(cmd.ProcessState)
	case <-time.After(limit):
		result.Ending = TimedOut
	case <-stdout.full:
		result.Ending = Flooded
	case <-ctx.Done():
		result.Ending = Interrupted
	}
	result.Elapsed = time.Since(began)

	result.Lingered = result.Ending == Exited && !closedSoon(stdout.drained, stderr.drained)
	if result.Ending != Exited || result.Lingered {
		family.end()
		closedSoon(exited, stdout.drained, stderr.drained)
	}
	var overflowed bool
	result.Stdout, overflowed = stdout.kept()
	if overflowed && result.Ending == Exited {
		result.Ending = Flooded
	}
	result.Stderr, result.StderrFlooded = stderr.kept()
	return result
}

// closedSoon reports whether all the channels are closed within pipeGrace.
func closedSoon(channels ...chan struct{}) bool {
	deadline := time.After(pipeGrace)
	for _, channel := range channels {
		select {
		case <-channel:
		case <-deadline:
			return false
		}
	}
	return true
}

// capture is a pipe that is read to its end, of which the first OutputLimit bytes are kept.
type capture struct {
	writer  *os.File
	full    chan struct{} // closed when the limit is passed
	drained chan struct{} // closed when every writer is gone

	mu         sync.Mutex
	data       []byte
	overflowed bool
}

func newCapture() (*capture, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	c := &capture{writer: writer, full: make(chan struct{}), drained: make(chan struct{})}
	go func() {
		defer close(c.drained)
		defer reader.Close()
		_, _ = io.Copy(c, reader)
	}()
	return c, nil
}

func (c *capture) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	room := OutputLimit - len(c.data)
	c.data = append(c.data, p[:min(room, len(p))]...)
	if len(p) > room && !c.overflowed {
		c.overflowed = true
		close(c.full)
	}
	return len(p), nil
}

func (c *capture) kept() (data []byte, overflowed bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.data), c.overflowed
}

// close lets the reader finish if no process was started.
func (c *capture) close() { _ = c.writer.Close() }
