package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/hookproof/hookproof/internal/disk/profile"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/doctor/canary"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/page"
)

// Live says how to wait for a running Cursor to call the canaries.
type Live struct {
	Engine txn.Engine
	Wait   time.Duration
	Now    func() time.Time
	// Notes is told what to do in Cursor, and then what has arrived and how much time is left.
	Notes    *page.Page
	Terminal bool // Notes is shown on a terminal, where one line can count down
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
	meter := &countdown{Live: live, project: options.Project, told: map[string]bool{}}
	where.Progress = meter.show

	// A reader of our output that goes away must not end us with the canaries in place.
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGPIPE)
	defer stop()
	outcome, err := canary.Watch(ctx, live.Engine, where)
	meter.clear()
	if errors.Is(err, context.Canceled) && !errors.Is(err, canary.ErrLeft) {
		return nil, errors.New("interrupted; the canaries were removed")
	}
	return outcome, err
}

// countdown tells how a wait for Cursor stands.
type countdown struct {
	*Live
	project string
	told    map[string]bool // the channels whose arrival was announced
	begun   bool
	seconds int // as last shown
	width   int // of the line that a terminal is showing
}

func (c *countdown) show(outcome *canary.Outcome, left time.Duration) {
	seconds := int((left + time.Second - 1) / time.Second)
	if !c.begun {
		c.begun, c.seconds = true, seconds
		c.instruct(outcome.Probes)
	}
	for _, probe := range outcome.Probes {
		if channel := probe.Channel.Hooks(); probe.Delivered() && !c.told[channel] {
			c.told[channel] = true
			c.clear()
			c.Notes.Line("arrived: %s", channel)
		}
	}
	line := timeLeft(seconds)
	switch {
	case seconds == 0:
	case c.Terminal && (seconds != c.seconds || c.width == 0):
		c.clear()
		fmt.Fprint(c.Notes, line)
		c.width = len(line)
	case seconds != c.seconds && seconds%10 == 0:
		c.Notes.Line("%s", line)
	}
	c.seconds = seconds
}

func (c *countdown) instruct(probes []canary.Probe) {
	var channels []string
	for _, probe := range probes {
		if probe.Skipped == nil {
			channels = append(channels, probe.Channel.Hooks())
		}
	}
	p := c.Notes
	p.Line("A harmless canary is among your %s. Now, in Cursor:", strings.Join(channels, ", "))
	p.Line(`  1. With %s open, run "Developer: Reload Window" from the command palette, so that plugins load.`,
		p.Shorten(cmp.Or(c.project, "any workspace")))
	p.Line(`  2. Ask the agent to use a tool, such as: run "echo hello" in the terminal.`)
	p.Line("%s. Ctrl-C stops; either way the canaries are removed.", timeLeft(c.seconds))
}

func timeLeft(seconds int) string { return fmt.Sprintf("Waiting for Cursor: %ds left", seconds) }

func (c *countdown) clear() {
	if c.width > 0 {
		fmt.Fprintf(c.Notes, "\r%*s\r", c.width, "")
		c.width = 0
	}
}
