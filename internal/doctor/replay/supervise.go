package replay

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"time"
)

// pipeGrace is how long the pipes may stay open after the hook has exited.
const pipeGrace = time.Second

// supervise runs cmd to one of the endings.
func supervise(ctx context.Context, cmd *exec.Cmd, mark string, limit time.Duration) Result {
	outPipe, outErr := cmd.StdoutPipe()
	errPipe, errErr := cmd.StderrPipe()
	if err := errors.Join(outErr, errErr); err != nil {
		return notStarted(err)
	}
	began := time.Now()
	family, err := start(cmd, mark)
	if err != nil {
		return notStarted(err)
	}
	defer family.release()
	stdout, stderr := newCapture(outPipe), newCapture(errPipe)

	var state *os.ProcessState
	exited := make(chan struct{})
	go func() {
		state, _ = cmd.Process.Wait() // cmd.Wait would close the pipes before they are read to their end
		close(exited)
	}()
	var result Result
	select {
	case <-exited:
		result.ExitCode = exitCode(state)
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
	result.Stdout, overflowed = stdout.end()
	if overflowed && result.Ending == Exited {
		result.Ending = Flooded
	}
	result.Stderr, result.StderrFlooded = stderr.end()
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
	pipe    io.Closer
	data    []byte
	full    chan struct{} // closed when the limit is passed
	drained chan struct{} // closed when every writer is gone
}

func newCapture(pipe io.ReadCloser) *capture {
	c := &capture{pipe: pipe, full: make(chan struct{}), drained: make(chan struct{})}
	go func() {
		defer close(c.drained)
		c.data, _ = io.ReadAll(io.LimitReader(pipe, OutputLimit+1)) // an error is the end of the stream
		if len(c.data) > OutputLimit {
			close(c.full)
			_, _ = io.Copy(io.Discard, pipe)
		}
	}()
	return c
}

// end stops reading, and returns what was kept.
func (c *capture) end() (data []byte, overflowed bool) {
	_ = c.pipe.Close()
	<-c.drained
	return slices.Clone(c.data[:min(len(c.data), OutputLimit)]), len(c.data) > OutputLimit
}
