//go:build linux

package main

import (
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// work is one thing to time: a few commands, after a preparation that is not timed.
type work struct {
	dir      string
	env      []string
	commands [][]string
	stdin    string
	exitCode int // with which each command must end
	prepare  func() error

	times  []time.Duration
	peakKB int64
}

func (w *work) run() error {
	if w.prepare != nil {
		if err := w.prepare(); err != nil {
			return err
		}
	}
	var total time.Duration
	for _, args := range w.commands {
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Dir, cmd.Env, cmd.Stdin = w.dir, w.env, strings.NewReader(w.stdin)
		start := time.Now()
		if err := cmd.Run(); cmd.ProcessState.ExitCode() != w.exitCode {
			return errors.Join(fmt.Errorf("%q in %s did not end with status %d", args, w.dir, w.exitCode), err)
		}
		total += time.Since(start)
		w.peakKB = max(w.peakKB, cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	}
	w.times = append(w.times, total)
	return nil
}

// milliseconds returns the median time, leaving out the first run, which warms the caches.
func (w *work) milliseconds() float64 {
	times := slices.Sorted(slices.Values(w.times[1:]))
	return times[len(times)/2].Seconds() * 1000
}

// comparison is one row of the table.
type comparison struct {
	name, against  string
	work, baseline *work
	limit          float64 // the target for work's time over the baseline's
	limitMB        int64   // the target for work's memory, if there is one
}

// measure runs the two sides in turn, so that a change in the machine's load touches both alike.
func (c comparison) measure(runs int) (row string, err error) {
	work, baseline := *c.work, *c.baseline
	for range runs + 1 {
		if err := baseline.run(); err != nil {
			return "", err
		}
		if err := work.run(); err != nil {
			return "", err
		}
	}
	ratio := work.milliseconds() / baseline.milliseconds()
	target, met := fmt.Sprintf("%g×", c.limit), ratio <= c.limit
	if c.limitMB > 0 {
		target += fmt.Sprintf(", %d MB", c.limitMB)
		met = met && work.peakKB>>10 < c.limitMB
	}
	verdict := map[bool]string{true: "met", false: "missed"}[met]
	return fmt.Sprintf("| %s | %s | %s | %s | %.2f× | %s | %s |",
		c.name, work.cells(), c.against, baseline.cells(), ratio, target, verdict), nil
}

// cells returns the work's time and memory, as two cells of a row.
func (w *work) cells() string { return fmt.Sprintf("%.1f | %d", w.milliseconds(), w.peakKB>>10) }
