package cli

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/hookproof/hookproof/internal/doctor"
	"github.com/hookproof/hookproof/internal/text/advice"
)

type liveFlags struct {
	Live bool          `help:"Put a harmless hook in each channel, and report which of them Cursor calls."`
	Wait time.Duration `default:"60s" placeholder:"60s" help:"How long --live waits for Cursor."`
	Logs string        `placeholder:"DIR" help:"Read all of Cursor's logs there: a logs folder, one launch or one file."`
}

// checkLive refuses flags that --live cannot work with. Call it before anything is written.
func (f liveFlags) checkLive(profileDir string, dryRun bool) error {
	switch {
	case f.Wait < 0:
		return advice.Usagef("--wait takes a time to wait, such as 90s or 2m")
	case f.Live && dryRun:
		return advice.Usagef("--live has no dry run: it has to put its canaries where Cursor finds them")
	case f.Live && profileDir == "":
		return advice.Usagef("--live needs a profile: set HOME, or pass --profile")
	}
	return nil
}

// live returns what --live asks of the doctor, or nil without that flag. The project may be "".
func (f liveFlags) live(host *Host, project string) *doctor.Live {
	if !f.Live {
		return nil
	}
	meter := &countdown{host: host, project: project, told: map[string]bool{}}
	return &doctor.Live{Engine: host.Engine(), Wait: f.Wait, Now: host.Now, Progress: meter.show, Ended: meter.clear}
}

// countdown tells the user what to do in Cursor, and then what has arrived and how much time is left.
type countdown struct {
	host    *Host
	project string
	told    map[string]bool // the channels whose arrival was announced
	begun   bool
	seconds int // as last shown
	width   int // of the line that a terminal is showing
}

func (c *countdown) show(waiting doctor.Waiting) {
	seconds := int((waiting.Left + time.Second - 1) / time.Second)
	if !c.begun {
		c.begun, c.seconds = true, seconds
		c.instruct(waiting.Planted)
	}
	for _, channel := range waiting.Arrived {
		if !c.told[channel] {
			c.told[channel] = true
			c.clear()
			c.host.Notify("arrived: " + channel)
		}
	}
	line := timeLeft(seconds)
	switch {
	case seconds == 0:
	case c.host.Terminal(c.host.Stderr) && (seconds != c.seconds || c.width == 0):
		c.clear()
		fmt.Fprint(c.host.Stderr, line)
		c.width = len(line)
	case seconds != c.seconds && seconds%10 == 0:
		c.host.Notify(line)
	}
	c.seconds = seconds
}

func (c *countdown) instruct(channels []string) {
	c.host.Notify("A harmless canary is among your " + strings.Join(channels, ", ") + ". Now, in Cursor:")
	c.host.Notify("  1. With " + cmp.Or(c.project, "any workspace") +
		` open, run "Developer: Reload Window" from the command palette, so that plugins load.`)
	c.host.Notify(`  2. Ask the agent to use a tool, such as: run "echo hello" in the terminal.`)
	c.host.Notify(timeLeft(c.seconds) + ". Ctrl-C stops; either way the canaries are removed.")
}

func timeLeft(seconds int) string { return fmt.Sprintf("Waiting for Cursor: %ds left", seconds) }

func (c *countdown) clear() {
	if c.width > 0 {
		fmt.Fprintf(c.host.Stderr, "\r%*s\r", c.width, "")
		c.width = 0
	}
}
