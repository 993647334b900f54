package matcher

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/dlclark/regexp2"
)

const (
	// TestLimit is how long one matcher may take on one text.
	TestLimit = 50 * time.Millisecond
	// RunLimit is how long the slow tests of one run may take together.
	RunLimit = time.Second
	// quick is far more than a sound matcher needs. A test within it is free,
	// so that no number of them spends the budget.
	quick = time.Millisecond
)

// By default regexp2 looks at the clock only every 100 ms.
func init() { regexp2.SetTimeoutCheckPeriod(TestLimit / 5) }

// ErrSlow says that a matcher has no answer, because it or others backtracked for too long.
var ErrSlow = errors.New("takes too long to evaluate")

// Cost is what a pattern has had of the run's budget.
type Cost struct {
	Spent   time.Duration
	GivenUp bool // a test passed TestLimit, so it is not tested again
	Skipped bool // a test was left out, because the budget was spent
}

// budget is the time that matchers may spend on backtracking.
type budget struct {
	mu      sync.Mutex
	left    time.Duration
	costs   map[string]Cost // by pattern
	slowest string
}

// thisRun is shared by all that a command does, since an install tests the same
// matchers when it moves hooks and again in its gate.
var thisRun = newBudget(RunLimit)

func newBudget(limit time.Duration) *budget { return &budget{left: limit, costs: map[string]Cost{}} }

// CostOf returns what a pattern has cost in this run.
func CostOf(pattern string) Cost {
	thisRun.mu.Lock()
	defer thisRun.mu.Unlock()
	return thisRun.costs[pattern]
}

// test runs one test of a matcher, if the budget allows it.
func (b *budget) test(m *Matcher, text string) (bool, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	cost := b.costs[m.pattern]
	if cost.GivenUp {
		return false, fmt.Errorf("its matcher %s %w", m.pattern, ErrSlow)
	}
	if b.left <= 0 && mayBacktrack(m.pattern) {
		cost.Skipped = true
		b.costs[m.pattern] = cost
		return false, fmt.Errorf("its matcher was not tested, because the matcher %s %w", b.slowest, ErrSlow)
	}
	found, timedOut, first := attempt(m.re, text)
	took := first
	if first > quick {
		// On a busy machine any test may be held up, but hardly twice in a row.
		found, timedOut, took = attempt(m.re, text)
	}
	if took <= quick && !timedOut {
		return found, nil
	}
	b.left -= first + took
	cost.Spent += first + took
	cost.GivenUp = timedOut
	b.costs[m.pattern] = cost
	if cost.Spent > b.costs[b.slowest].Spent {
		b.slowest = m.pattern
	}
	if timedOut {
		return false, fmt.Errorf("its matcher %s %w", m.pattern, ErrSlow)
	}
	return found, nil
}

// mayBacktrack is false for a list of names, such as Shell|Write, which needs no budget.
func mayBacktrack(pattern string) bool { return strings.ContainsAny(pattern, "(*+?{") }

func attempt(re *regexp2.Regexp, text string) (found, timedOut bool, took time.Duration) {
	start := time.Now()
	found, err := re.MatchString(text)
	return found, err != nil, time.Since(start)
}
