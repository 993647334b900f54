package doctor

import (
	"context"
	"errors"
	"os/signal"
	"syscall"
	"time"

	"github.com/hookproof/hookproof/internal/disk/profile"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/doctor/canary"
	"github.com/hookproof/hookproof/internal/record"
)

// Live says how to wait for a running Cursor to call the canaries.
type Live struct {
	Engine txn.Engine
	Wait   time.Duration
	Now    func() time.Time
	// Progress is called once the canaries are in place, and then several times a second.
	Progress func(Waiting)
	// Ended is called once the canaries are removed, or could not be planted.
	Ended func()
}

// Waiting is how a wait for Cursor stands. It names channels as a message would, such as "user hooks".
type Waiting struct {
	Planted []string // the channels that hold a canary
	Arrived []string // those of them that Cursor has called
	Left    time.Duration
}

// watch plants the canaries, waits for Cursor, and removes them.
func watch(ctx context.Context, options Options) (*canary.Outcome, error) {
	root, err := profile.Resolve(options.Profile)
	if err != nil {
		return nil, err
	}
	live := options.Live
	where := canary.Options{Profile: root, OS: options.HostOS, Wait: live.Wait, Now: live.Now}
	if options.Project != "" {
		if where.Project, err = tree.Physical(options.Project); err != nil {
			return nil, err
		}
		where.Installed = len(record.AllInProject(options.Project)) > 0
	}
	where.Progress = func(outcome *canary.Outcome, left time.Duration) {
		waiting := Waiting{Left: left}
		for _, probe := range outcome.Probes {
			if probe.Skipped == nil {
				waiting.Planted = append(waiting.Planted, probe.Channel.Hooks())
			}
			if probe.Delivered() {
				waiting.Arrived = append(waiting.Arrived, probe.Channel.Hooks())
			}
		}
		live.Progress(waiting)
	}

	// A reader of our output that goes away must not end us with the canaries in place.
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGPIPE)
	defer stop()
	outcome, err := canary.Watch(ctx, live.Engine, where)
	live.Ended()
	if errors.Is(err, context.Canceled) && !errors.Is(err, canary.ErrLeft) {
		return nil, errors.New("interrupted; the canaries were removed")
	}
	return outcome, err
}
