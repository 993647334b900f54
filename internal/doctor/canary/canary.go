// Package canary finds out which channels a running Cursor delivers hooks through,
// by putting a harmless hook in each and seeing which of them are called.
//
// A canary answers {} and records no prompt or content. No lock is held while it waits.
// It is taken out byte for byte, keeping whatever others changed meanwhile. If its
// process is killed it stops recording, needs no program of ours, and Sweep removes it.
package canary

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// Name is that of the throwaway local plugin, and of the folder that holds the rest of a canary.
const Name = "hookproof-canary"

// Channel is one way for a hook to reach Cursor.
type Channel string

// The channels that are tried.
const (
	User    Channel = "user"    // the profile's hooks file
	Project Channel = "project" // the project's
	Local   Channel = "local"   // a plugin in plugins/local
	Opened  Channel = "opened"  // a plugin named in the reply to workspaceOpen
)

// Hooks names the hooks of the channel, for a message.
func (c Channel) Hooks() string {
	switch c {
	case Local:
		return "local plugin hooks"
	case Opened:
		return cursor.WorkspaceOpen + " plugin hooks"
	}
	return string(c) + " hooks"
}

// Events are those that every channel listens for.
var Events = []string{"preToolUse", "postToolUse"}

// Arrival is one call of a canary.
type Arrival struct {
	Event     string
	Version   string // Cursor's; empty if it did not say
	Dir       string // the working directory
	Workspace string // empty if Cursor did not say
	Remote    bool
}

// Probe is what became of one channel.
type Probe struct {
	Channel  Channel
	Skipped  error // why no canary could be put there
	Arrivals []Arrival
}

// Heard reports whether an event arrived.
func (p Probe) Heard(event string) bool {
	return slices.ContainsFunc(p.Arrivals, func(a Arrival) bool { return a.Event == event })
}

// Delivered reports whether any of Events arrived.
func (p Probe) Delivered() bool { return slices.ContainsFunc(Events, p.Heard) }

// settled reports whether there is nothing more to wait for in this channel.
func (p Probe) settled() bool {
	return p.Skipped != nil || !slices.ContainsFunc(Events, func(event string) bool { return !p.Heard(event) })
}

// Outcome is the result of one watch.
type Outcome struct {
	Started time.Time
	Wait    time.Duration
	Project string // the physical root, or empty
	Probes  []Probe
}

// Probe returns the probe of a channel; its Channel is empty if that was not tried.
func (o *Outcome) Probe(channel Channel) Probe {
	return lists.Find(o.Probes, func(probe Probe) bool { return probe.Channel == channel })
}

// Options say where to put canaries, and for how long.
type Options struct {
	Profile   string // physical; need not exist
	Project   string // physical; empty if there is none
	Installed bool   // the project has an install, whose plugins come through workspaceOpen
	OS        string
	Wait      time.Duration
	Now       func() time.Time

	// Progress is called once the canaries are in place, and then at every look.
	Progress func(outcome *Outcome, left time.Duration)
}

const pollInterval = 100 * time.Millisecond

// Watch plants the canaries, waits until all were called or the time is up, and removes
// them. If ctx is cancelled it still removes them, and returns the context's error.
func Watch(ctx context.Context, engine txn.Engine, options Options) (outcome *Outcome, err error) {
	sites := []site{{txn.Profile(options.Profile)}}
	if options.Project != "" {
		sites = append(sites, site{txn.Project(options.Project)})
	}
	for _, site := range sites {
		if trace := Inspect(site.Target, options.Now()); trace.Running {
			cause := fmt.Sprintf("another hookproof (process %d) is already waiting for Cursor", trace.PID)
			return nil, advice.Refuse("", cause, "Let it finish, or end it, then run the command again")
		}
	}
	outcome = &Outcome{Started: options.Now(), Wait: options.Wait, Project: options.Project}
	for _, site := range sites {
		probes, planted := site.plant(ctx, engine, options)
		outcome.Probes = append(outcome.Probes, probes...)
		if planted {
			defer func() { err = errors.Join(err, site.remove(context.WithoutCancel(ctx), engine, true)) }()
		}
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if !slices.ContainsFunc(outcome.Probes, func(p Probe) bool { return p.Skipped == nil }) {
		return nil, fmt.Errorf("no canary could be put in place: %w", outcome.Probes[0].Skipped)
	}

	seen := map[string]bool{}
	for deadline := options.Now().Add(options.Wait); ; {
		left := max(deadline.Sub(options.Now()), 0)
		for _, site := range sites {
			site.collect(outcome, seen)
		}
		options.Progress(outcome, left)
		if left == 0 || !slices.ContainsFunc(outcome.Probes, func(p Probe) bool { return !p.settled() }) {
			return outcome, nil
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(min(left, pollInterval)):
		}
	}
}

// collect adds the arrivals that are not in seen. Each is a file named
// <channel>.<event>.<process>, with four fields that each end in a NUL.
func (s site) collect(outcome *Outcome, seen map[string]bool) {
	dir := s.abs(s.inFolder(arrivalsDir))
	files, _ := os.ReadDir(dir) // absent where nothing was planted
	for _, file := range files {
		path := filepath.Join(dir, file.Name())
		if seen[path] {
			continue
		}
		data, err := tree.ReadFile(path, 64<<10)
		name, fields := strings.Split(file.Name(), "."), strings.Split(string(data), "\x00")
		if err != nil || len(name) != 3 || len(fields) != 5 {
			continue // it is still being written
		}
		seen[path] = true
		arrival := Arrival{Event: name[1], Dir: fields[1], Workspace: fields[2], Remote: fields[3] == "true"}
		if version, _, _ := strings.Cut(fields[0], "\n"); cursor.IsVersion(version) {
			arrival.Version = version
		}
		if physical, err := tree.Physical(arrival.Workspace); err == nil && arrival.Workspace != "" {
			arrival.Workspace = physical
		}
		for i, probe := range outcome.Probes {
			if string(probe.Channel) == name[0] {
				outcome.Probes[i].Arrivals = append(probe.Arrivals, arrival)
			}
		}
	}
}
