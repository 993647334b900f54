package gitrepo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/variables"
)

// TimeoutVariable names the seconds for which a download may stand still; 0 is for ever.
const TimeoutVariable = "HOOKPROOF_GIT_TIMEOUT"

const (
	defaultPatience = time.Minute
	// At a terminal, git may be waiting for a password or a login in the browser.
	terminalPatience = 5 * time.Minute
	// looks is how often a download must be found unchanged, at even intervals, to count as stalled.
	looks = 10
)

// patience returns for how long a download may stand still, or 0 for no limit.
func (g Git) patience() (time.Duration, error) {
	value := variables.Get(g.Env, TimeoutVariable)
	switch {
	case value == "" && g.Progress != nil:
		return terminalPatience, nil
	case value == "":
		return defaultPatience, nil
	}
	seconds, err := strconv.ParseUint(value, 10, 28)
	if err != nil {
		return 0, fmt.Errorf("%s is %q: set it to a whole number of seconds, or to 0 for no limit",
			TimeoutVariable, value)
	}
	return time.Duration(seconds) * time.Second, nil
}

// streamWatched is stream for a download into the repository at .git. It ends
// git once, for the time of patience, git has reported no progress and the
// repository has not grown. A download that moves may take any time.
func (p program) streamWatched(ctx context.Context, out io.Writer, args ...string) error {
	patience := p.patience
	if patience == 0 {
		return p.stream(ctx, nil, out, args...)
	}
	repository := filepath.Join(p.dir, ".git")
	// Git reports no progress on the list of refs, so its log of packets makes the repository grow meanwhile.
	p = p.setting("GIT_TRACE_PACKET=" + filepath.Join(repository, "packets.log"))
	// Git's helper for HTTP outlives git. This ends it, a little after we have given up.
	p = p.with("-c", "http.lowSpeedLimit=1", "-c", fmt.Sprintf("http.lowSpeedTime=%.0f", 2*patience.Seconds()+5))
	progress := &counter{}
	p.progress = io.MultiWriter(progress, p.progress)

	watched, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		awaitStandstill(watched, patience, func() int64 { return progress.bytes.Load() + sizeOf(repository) })
		cancel()
	}()
	err := p.stream(watched, nil, out, args...)
	if errors.Is(err, context.Canceled) && ctx.Err() == nil {
		return advice.Fixable(fmt.Errorf("the server sent nothing for %.0f s", patience.Seconds()),
			"Check the network and the URL, or allow more seconds with "+TimeoutVariable+".")
	}
	return err
}

// awaitStandstill returns when measure has not changed for the time of patience, or when ctx ends.
// It counts looks, not the time between them, so a laptop's sleep is no standstill.
func awaitStandstill(ctx context.Context, patience time.Duration, measure func() int64) {
	var last int64
	for unchanged := 0; unchanged < looks; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(patience / looks):
		}
		unchanged++
		if now := measure(); now != last {
			last, unchanged = now, 0
		}
	}
}

// sizeOf returns the bytes in the files of a folder, or 0 if git is just rearranging it.
func sizeOf(dir string) (size int64) {
	entries, _ := tree.Scan(dir)
	for _, entry := range entries {
		size += entry.Size
	}
	return size
}

// counter counts the bytes that are written to it.
type counter struct{ bytes atomic.Int64 }

func (c *counter) Write(data []byte) (int, error) {
	c.bytes.Add(int64(len(data)))
	return len(data), nil
}
