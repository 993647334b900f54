//go:build linux

package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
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
	stdout   io.Writer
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
		cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stdout = w.dir, w.env, strings.NewReader(w.stdin), w.stdout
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

// decode runs a copy of the work, and reads the JSON that it prints.
func (w *work) decode(into any) error {
	var output strings.Builder
	once := *w
	once.stdout = &output
	return cmp.Or(once.run(), json.Unmarshal([]byte(output.String()), into))
}

// milliseconds returns the median time, leaving out the first run, which warms the caches.
func (w *work) milliseconds() float64 {
	times := slices.Sorted(slices.Values(w.times[1:]))
	return times[len(times)/2].Seconds() * 1000
}

// row is one comparison of a table.
type row struct {
	name, against string
	limit         float64 // the target for the work's time over the baseline's
	limitMB       int64   // the target for the work's memory, if there is one
	runs          int
	setUp         func(*world) (work, baseline *work)
}

// measure runs the two sides in turn, so that a change in the machine's load touches both alike.
func (r row) measure(w *world) (string, error) {
	defer os.RemoveAll(w.root)
	work, baseline := r.setUp(w)
	for run := 0; run <= max(r.runs, 1) && *w.err == nil; run++ {
		w.note(cmp.Or(baseline.run(), work.run()))
	}
	if *w.err != nil {
		return "", *w.err
	}
	ratio := work.milliseconds() / baseline.milliseconds()
	target, met := fmt.Sprintf("%g×", r.limit), ratio <= r.limit
	if r.limitMB > 0 {
		target += fmt.Sprintf(", %d MB", r.limitMB)
		met = met && work.peakKB>>10 < r.limitMB
	}
	verdict := map[bool]string{true: "met", false: "missed"}[met]
	return fmt.Sprintf("| %s | %s | %s | %s | %.2f× | %s | %s |",
		r.name, work.cells(), r.against, baseline.cells(), ratio, target, verdict), nil
}

// cells returns the work's time and memory, as two cells of a row.
func (w *work) cells() string { return fmt.Sprintf("%.1f | %d", w.milliseconds(), w.peakKB>>10) }
