// Package walk takes seeded random walks over hookproof's writing commands, the user's edits and git. After each
// command it checks that nothing was lost, leaked or falsely claimed, and that the advice works.
//
// Every step is a line of shell, so a failure is printed as a script. To cover a new command, add its lines to moves,
// and tell step.mayChange if its flags do not name its target as those of install do.
package walk

import (
	"flag"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hookproof/hookproof/internal/testkit/scenario"
)

var (
	seedFlag     = flag.Uint64("seed", 0, "take only the walk of this seed; with -duration, the first seed")
	durationFlag = flag.Duration("duration", 0, "take one walk after another for this long")
	programsFlag = flag.String("programs", "", "the absolute path of a folder with another build to walk over")
	shrinkFlag   = flag.Bool("shrink", false, "cut each failing walk down to the steps that matter")
)

const fixedSeeds = 8 // without flags, the seeds from 1 to this

func TestMain(m *testing.M) { scenario.Slow(m) }

// tally is what the walks of one run share.
type tally struct {
	walks, steps, commands, writes, trials atomic.Int64
	reported                               sync.Map // the kinds of faults
}

func TestWalk(t *testing.T) {
	programs := *programsFlag
	if programs == "" {
		programs = scenario.Bin(t)
	}
	first, deadline := max(*seedFlag, 1), time.Now().Add(*durationFlag)
	wanted := func(seed uint64) bool {
		switch {
		case *durationFlag > 0:
			return time.Now().Before(deadline)
		case *seedFlag > 0:
			return seed == first
		}
		return seed <= fixedSeeds
	}
	var total tally
	var workers sync.WaitGroup
	turns := make(chan struct{}, runtime.GOMAXPROCS(0))
	for seed := first; wanted(seed); seed++ {
		turns <- struct{}{}
		workers.Go(func() {
			defer func() { <-turns }()
			t.Run(fmt.Sprint("seed", seed), func(t *testing.T) { walk(t, programs, seed, &total) })
		})
	}
	workers.Wait()
	t.Logf("%d walks, %d steps: %d hookproof commands, of which %d changed something; %d advised commands tried",
		total.walks.Load(), total.steps.Load(), total.commands.Load(), total.writes.Load(), total.trials.Load())
}

// walk goes on after a fault, since no rule depends on the steps before having been right.
func walk(t *testing.T, programs string, seed uint64, total *tally) {
	w, d := newWorld(t, programs), newDice(seed)
	var lines []string
	for !d.done() {
		line := d.draw(w.now, w.advised)
		lines = append(lines, line)
		s, faults := w.step(line)
		total.steps.Add(1)
		if s.args == nil {
			continue
		}
		total.commands.Add(1)
		if len(s.changed) > 0 {
			total.writes.Add(1)
		}
		for _, f := range append(faults, w.tryAdvice(s)...) {
			if _, known := total.reported.LoadOrStore(f.kind(), true); known {
				continue
			}
			shown := lines
			if *shrinkFlag {
				shown, f = shrink(t, programs, lines, f)
			}
			t.Errorf("step %d; for a shorter script, run go test ./golden/walk -run TestWalk -seed %d -shrink\n%s",
				len(lines), seed, f.report(shown))
		}
	}
	total.walks.Add(1)
	total.trials.Add(int64(w.trials))
}
