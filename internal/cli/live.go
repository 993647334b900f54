package cli

import (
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

// live returns what --live asks of the doctor, or nil without that flag.
func (f liveFlags) live(host *Host) *doctor.Live {
	if !f.Live {
		return nil
	}
	return &doctor.Live{
		Engine: host.Engine(), Wait: f.Wait, Now: host.Now, Notes: host.notes(""), Terminal: host.Terminal(host.Stderr),
	}
}
