package hooktest

import (
	"context"
	"time"

	"github.com/hookproof/hookproof/internal/doctor/check"
	"github.com/hookproof/hookproof/internal/doctor/replay"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
)

// trial is the run of one case.
type trial struct {
	*replay.Play
	suite *Suite
	stage *replay.Stage
	of    *Case
}

// run runs the suite's cases one after the other, since two may write the same file.
func (s *Suite) run(ctx context.Context, finished func(CaseResult)) error {
	if len(s.Cases) == 0 {
		return ctx.Err()
	}
	stage, err := s.Stage()
	if err != nil {
		return err
	}
	defer stage.Close()
	s.Load(ctx, stage)
	for _, c := range s.Cases {
		if reason := c.lackedBy(s.Survey.Host); reason != "" {
			finished(s.skipped(c, reason))
			continue
		}
		if err := stage.Reset(); err != nil {
			return err
		}
		began := time.Now()
		t := &trial{stage.Play(ctx, c.Action, c.Events(s.Survey.Host)), s, stage, c}
		if err := ctx.Err(); err != nil {
			return err
		}
		for _, run := range t.Runs() {
			s.reached[run.Entry] = true
		}
		finished(t.result(time.Since(began)))
	}
	return nil
}

// Stage returns a stage for the suite, on which nothing has run yet. Close it when done.
func (s *Suite) Stage() (*replay.Stage, error) {
	// A plugin runs in other people's projects, so a hook that takes its own folder for the project must fail here.
	if s.plugin != nil {
		return replay.NewStage(s.Survey, s.Hooks, "")
	}
	return replay.NewStage(s.Survey, s.Hooks, s.Survey.Project)
}

// Load runs the loaders of the installed plugins, as Cursor does first. A plugin that none names fails every case.
func (s *Suite) Load(ctx context.Context, stage *replay.Stage) {
	open := replay.Action{Kind: host.ActionEvent, Target: cursor.WorkspaceOpen}
	for _, run := range stage.With(stage.Loaders()...).Play(ctx, open, open.Events(cursor.Host)).Runs() {
		lost := stage.Remember(run)
		if len(lost) == 0 {
			continue
		}
		cause := "its loader does not name it"
		if faults := check.RunFaults(run); len(faults) > 0 {
			cause = faults[0].Message
		}
		at := placeOf(run.Entry.Source.Doc, run.Entry.Place())
		s.reject(at, "Cursor would not load "+lost[0].Subject+", since "+cause)
	}
}

// remarks returns what fails the case whatever it expects, and the notes on what its result leaves out.
func (t *trial) remarks() (failures []Failure, notes []string) {
	waited := false // a hook listens to the events that were withheld
	for _, run := range t.Trials {
		switch {
		case run.Absence == replay.NoFile:
			waited = true
		case run.Absence == replay.Unrunnable && run.Entry.Needs() == "":
			failures = append(failures, Failure{Message: run.Skipped})
		case run.Absence == replay.Unrunnable:
			notes = append(notes, "a hook of "+run.Entry.Event+" was not run: "+run.Skipped)
		case run.Absence == replay.Ran && run.Doubt != "":
			notes = append(notes, "a hook was run that "+run.Entry.Source.Host.Name+" may not call: "+run.Doubt)
		}
	}
	for _, run := range t.Runs() {
		for _, fault := range check.RunFaults(run) {
			at := placeOf(run.Entry.Source.Doc, run.Entry.Place())
			failures = append(failures, Failure{Code: fault.Code, Message: fault.Message, Fix: fault.Fix, At: &at})
		}
	}
	// A write or a bare event may be there to test what follows it. Any other case tests the guards.
	aboutWhatFollows := t.Kind == host.ActionWrite || t.Kind == host.ActionEvent
	switch {
	case t.Withheld == "":
	case aboutWhatFollows && (waited || t.Leaves != nil) && t.of.Effect != host.Blocked &&
		t.of.Effect != Stopped:
		failures = append(failures, Failure{
			Message: t.Withheld, Fix: "to test the hooks after a write, name a file in the project that does not exist",
		})
	case aboutWhatFollows:
		notes = append(notes, t.Withheld)
	case waited:
		notes = append(notes, "the hooks after the action did not run, since its file is not the case's own")
	}
	return failures, append(notes, t.Left...)
}
