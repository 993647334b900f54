package doctor

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/doctor/canary"
	"github.com/hookproof/hookproof/internal/doctor/replay"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/host/matcher"
)

// Replay says how to run the hooks, as Cursor would.
type Replay struct {
	Payload Payload // if it is empty, each hook gets a sample
	Dir     string  // stands in for the workspace where there is no project
	// Confirm is shown the hooks that are about to run, which may be none. If it returns an error, none runs.
	Confirm func([]HookRun) error
}

// HookRun is a hook that a replay runs.
type HookRun struct {
	Hook    *survey.Hook
	Dir     string // its working directory
	payload []byte
	// latePayload is the same with the hook's last loop_count, for a sample of an event that loops.
	latePayload []byte
}

// replayHooks runs the hooks that the options select. It returns a trial for each, also for those that it skips.
func replayHooks(ctx context.Context, s *survey.Survey, options Options) (map[*survey.Hook]*replay.Trial, error) {
	// Formatters and linters act on the file in the payload, so it exists, and is none of the user's.
	scratch, err := os.MkdirTemp("", "hookproof-replay-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = tree.RemoveScratch(scratch) }()
	occasion := host.Occasion{
		Workspace:  cmp.Or(s.Project, options.Replay.Dir),
		Match:      options.Match,
		File:       filepath.Join(scratch, host.SampleFileName),
		Transcript: filepath.Join(scratch, "transcript.jsonl"),
	}
	if builds := s.Evidence.Builds; len(builds) > 0 {
		occasion.Version = builds[0].Version
	}
	given := options.Replay.Payload
	trials, runs := selection{cmp.Or(given.Event, options.Trace), given.JSON, occasion}.plan(s)
	if err := options.Replay.Confirm(runs); err != nil {
		return nil, err
	}
	setting := replay.Setting{OS: s.HostOS, Environ: s.Env, Workspace: occasion.Workspace, Version: occasion.Version}
	// The env of a sessionStart reply goes to the later hooks of the session.
	startsSession := func(run HookRun) bool { return run.Hook.Event == cursor.SessionStart }
	later := slices.DeleteFunc(slices.Clone(runs), startsSession)
	runs = append(slices.DeleteFunc(runs, func(run HookRun) bool { return !startsSession(run) }), later...)
	var sessionEnv []string
	// One at a time: hooks that share the processor would spoil each other's timing.
	for _, run := range runs {
		err := errors.Join(
			os.WriteFile(occasion.File, []byte(host.SampleFileContent), 0o600),
			os.WriteFile(occasion.Transcript, nil, 0o600))
		if err != nil {
			return nil, err
		}
		if !startsSession(run) && run.Hook.Event != cursor.WorkspaceOpen {
			setting.Environ = slices.Concat(s.Env, sessionEnv)
		} else {
			setting.Environ = s.Env
		}
		trial := trials[run.Hook]
		trial.Verdict = replay.Judge(trial.Hook, replay.Run(ctx, trial.Hook, setting, run.payload))
		sessionEnv = append(sessionEnv, trial.Environ()...)
		if trial.FollowsUp() && run.latePayload != nil {
			trial.Repeats = replay.Judge(trial.Hook, replay.Run(ctx, trial.Hook, setting, run.latePayload)).FollowsUp()
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return trials, nil
}

// selection says which hooks to run, and with what input.
type selection struct {
	event    string // empty for all
	payload  []byte // nil for samples
	occasion host.Occasion
}

// plan returns a trial for each selected hook, and the hooks among them that can be run.
func (c selection) plan(s *survey.Survey) (map[*survey.Hook]*replay.Trial, []HookRun) {
	trials := map[*survey.Hook]*replay.Trial{}
	var runs []HookRun
	for _, hook := range s.Hooks() {
		event, known := s.Event(hook.Event)
		if !known || (c.event != "" && c.event != event.Name) || (hook.Command == "" && !hook.Prompt) {
			continue
		}
		// Calling a canary would pass for Cursor's call in a --live that is waiting.
		if canary.IsCommand(hook.Command) {
			continue
		}
		trial, payload := c.input(event, hook)
		if trial == nil {
			continue
		}
		trials[hook] = trial
		switch {
		case hook.Source.NotLoaded != "":
			trial.Skipped = hook.Source.NotLoaded
		case hook.Prompt:
			trial.Skipped = "a prompt hook needs Cursor's model"
		case s.TargetOS() != s.HostOS:
			trial.Skipped = "a hook for " + s.TargetOS() + " can only be run there"
		case payload == nil:
			trial.Skipped = "there is no sample for this event; give one with --payload"
		default:
			trial.Hook = Runnable(hook, c.occasion.Workspace)
			run := HookRun{Hook: hook, Dir: trial.Hook.Dir, payload: payload}
			if event.Loops && c.payload == nil && trial.Hook.LastLoop() > 0 {
				late := c.occasion
				late.Match, late.LoopCount = trial.Input, trial.Hook.LastLoop()
				run.latePayload = cursor.Host.Payload(event.Name, late)
			}
			runs = append(runs, run)
		}
	}
	return trials, runs
}

// Runnable returns a surveyed command hook as replay runs it in a workspace.
func Runnable(hook *survey.Hook, workspace string) replay.Hook {
	return replay.Hook{
		Event: hook.Event, Command: hook.Command, FailClosed: hook.FailClosed, Claude: hook.Claude,
		Dir: cmp.Or(hook.Dir, workspace), PluginRoot: hook.Source.PluginRoot(),
		Timeout: time.Duration(min(hook.Timeout, 1e9) * float64(time.Second)), LoopLimit: loopLimit(hook),
	}
}

// loopLimit returns an entry's loop_limit as a replay.Hook holds it.
func loopLimit(hook *survey.Hook) int {
	limit := hook.Node.Get("loop_limit")
	if limit.Is(jsondoc.Null) {
		return replay.NoLoopLimit
	}
	if number, ok := limit.Float(); ok {
		return int(max(1, min(number, 1e9)))
	}
	return 0
}

// input returns a hook's trial and payload. The trial is nil if the hook's matcher turns the user's input away.
func (c selection) input(event host.Event, hook *survey.Hook) (*replay.Trial, []byte) {
	occasion, payload := c.occasion, c.payload
	// Unless an event is named, --match is a tool or a command line, and does not apply to events about files.
	if c.event == "" && event.Subject != host.SubjectTool && event.Subject != host.SubjectCommand {
		occasion.Match = ""
	}
	if payload == nil && occasion.Match == "" {
		sample, matched := replay.SampleFor(event, hook.Matcher)
		occasion.Match = sample
		// Only the default sample is certain to go to every hook that accepts it.
		usual, _ := replay.SampleFor(event, "")
		trial := &replay.Trial{Input: sample, Shared: c.event != "" && matched && sample == usual, Unmatched: !matched}
		return trial, cursor.Host.Payload(event.Name, occasion)
	}
	if payload == nil {
		payload = cursor.Host.Payload(event.Name, occasion)
	}
	text, _ := event.MatcherText(payload)
	if answer, _ := matcher.Fires(event, hook.Matcher, text); answer == matcher.No {
		return nil, nil
	}
	if event.Subject == host.SubjectFixed {
		text = ""
	}
	return &replay.Trial{Input: cmp.Or(occasion.Match, text), Shared: true}, payload
}
