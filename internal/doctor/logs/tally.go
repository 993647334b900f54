package logs

import (
	"slices"
	"time"

	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
)

// NoExit stands for the exit code of a run that ended without one, as on a timeout.
const NoExit = -1 << 31

const maxTimes = 101

// Tally is the evidence on one hook since its entry last changed.
type Tally struct {
	Runs     int
	LastRun  time.Time
	LastExit int
	Exits    map[int]int // runs by exit code
	Edited   bool        // its script has changed since the last run

	Times []time.Duration // of the newest runs of its present script

	Blocked, Asked int // the runs that stopped their action
	LastRefusal    Refusal

	Requests int // of its event, whether or not the hook was loaded or would match

	// Missed counts the occasions in windows that had the hook loaded and never ran it.
	Missed     int
	LastMissed time.Time

	Loaded bool // some window was seen to load it
	Unread bool // it may have run in a part of a log that was not read
}

// Refusal is a run that blocked its action, or had the user asked.
type Refusal struct {
	At      time.Time
	Effect  host.Effect
	Slips   []host.SlipKind
	Exit    int
	Message string // one short line, without secrets and without what it quotes of the payload

	payload block // until the window is merged
}

// Silent reports whether the newest window with an occasion for the hook never ran it.
// An earlier run does not save it: that is how an update of Cursor looks.
func (t Tally) Silent() bool { return t.Missed > 0 && t.LastMissed.After(t.LastRun) }

// Usual returns the median of Times, the lower one of two. It is zero if there are none.
func (t Tally) Usual() time.Duration {
	if len(t.Times) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(t.Times))[(len(t.Times)-1)/2]
}

// count adds a run of the hook.
func (hook *watch) count(run *record) {
	hook.Runs, hook.LastRun, hook.LastExit = hook.Runs+1, run.at, run.exit
	hook.countExit(run.exit, 1)
	hook.Edited = !NotBefore(run.at, hook.ScriptChanged)
	if !hook.Edited && run.took >= 0 {
		hook.Times = append(hook.Times[max(0, len(hook.Times)-maxTimes+1):], run.took)
	}

	event, _ := cursor.Host.Event(hook.Event)
	if !event.Blocks || run.exit == 0 && hook.usualReply != "" && hook.usualReply == string(run.stdout.text) {
		return
	}
	answer, known := run.answer()
	answer.FailClosed, answer.Imported = hook.FailClosed, hook.Imported
	ruling := event.Judge(answer)
	if !known || !ruling.Effect.Stops() {
		if known && run.exit == 0 {
			hook.usualReply = string(run.stdout.text)
		}
		return
	}
	if ruling.Effect == host.Asked {
		hook.Asked++
	} else {
		hook.Blocked++
	}
	hook.LastRefusal = Refusal{
		At: run.at, Effect: ruling.Effect, Exit: run.exit, Message: ruling.Message, payload: run.stdin.clone(),
	}
	for _, slip := range ruling.Slips {
		hook.LastRefusal.Slips = append(hook.LastRefusal.Slips, slip.Kind)
	}
}

// add takes in what one window shows of a hook. The newest windows come first.
func (t *Tally) add(hook *watch) {
	if hook.Runs > 0 && !hook.LastRun.Before(t.LastRun) {
		t.LastRun, t.LastExit, t.Edited = hook.LastRun, hook.LastExit, hook.Edited
	}
	if last := hook.LastRefusal; last.At.After(t.LastRefusal.At) {
		last.Message, last.payload = ownWords(last.Message, last.payload, hook.Command), block{}
		t.LastRefusal = last
	}
	if hook.LastMissed.After(t.LastMissed) {
		t.LastMissed = hook.LastMissed
	}
	for exit, runs := range hook.Exits {
		t.countExit(exit, runs)
	}
	t.Times = append(t.Times, hook.Times[max(0, len(hook.Times)+len(t.Times)-maxTimes):]...)
	t.Runs, t.Requests, t.Missed = t.Runs+hook.Runs, t.Requests+hook.Requests, t.Missed+hook.Missed
	t.Blocked, t.Asked = t.Blocked+hook.Blocked, t.Asked+hook.Asked
	t.Loaded, t.Unread = t.Loaded || hook.Loaded, t.Unread || hook.Unread
}

func (t *Tally) countExit(exit, runs int) {
	if t.Exits == nil {
		t.Exits = map[int]int{}
	}
	if _, known := t.Exits[exit]; known || len(t.Exits) < 16 {
		t.Exits[exit] += runs
	}
}
