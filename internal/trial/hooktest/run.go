package hooktest

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/doctor"
	"github.com/hookproof/hookproof/internal/doctor/check"
	"github.com/hookproof/hookproof/internal/doctor/replay"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/host/matcher"
)

// run runs the suite's cases one after the other, since two may write the same file.
func (s *suite) run(ctx context.Context, finished func(CaseResult)) error {
	if len(s.cases) == 0 {
		return ctx.Err()
	}
	scratch, err := os.MkdirTemp("", "hookproof-test-")
	if err != nil {
		return err
	}
	defer func() { _ = tree.RemoveScratch(scratch) }()
	occasion := host.Occasion{
		Workspace:  s.survey.Project,
		File:       filepath.Join(scratch, host.SampleFileName),
		Transcript: filepath.Join(scratch, "transcript.jsonl"),
	}
	// A plugin runs in other people's projects, so a hook that takes its own folder for the project must fail here.
	if s.plugin != nil {
		occasion.Workspace = filepath.Join(scratch, "project")
	}
	for _, c := range s.cases {
		if err := s.prepare(occasion); err != nil {
			return err
		}
		t := &trial{suite: s, call: newCall(c, occasion, s.survey.Home), skipped: map[*survey.Hook]string{}}
		began := time.Now()
		t.play(ctx)
		if err := ctx.Err(); err != nil {
			return err
		}
		finished(t.result(time.Since(began)))
	}
	return nil
}

// prepare gives a case fresh sample files and, for a plugin, an empty workspace.
func (s *suite) prepare(occasion host.Occasion) error {
	// The files are made anew, not truncated: on ext4 that would wait for the disk.
	err := errors.Join(os.RemoveAll(occasion.File), os.RemoveAll(occasion.Transcript),
		os.WriteFile(occasion.File, []byte(host.SampleFileContent), 0o600),
		os.WriteFile(occasion.Transcript, nil, 0o600))
	if s.plugin != nil {
		err = errors.Join(err, tree.RemoveScratch(occasion.Workspace), os.Mkdir(occasion.Workspace, 0o700))
	}
	return err
}

// trial is the run of one case.
type trial struct {
	suite *suite
	call  *call

	raised   []string
	runs     []hookRun
	skipped  map[*survey.Hook]string // the hooks of raised events that did not run, and why
	stopped  string                  // why the remaining events were not raised
	written  *string                 // the file of a write after the hooks; nil if there is none
	failures []Failure
	notes    []string
}

type hookRun struct {
	hook    *survey.Hook
	verdict replay.Verdict
}

// play raises the events of the action for as long as Cursor would go on with it.
func (t *trial) play(ctx context.Context) {
	var file scratchFile
	defer func() {
		if left := file.remove(); left != "" {
			t.notes = append(t.notes, left)
		}
	}()
	chain := t.call.chain()
	for _, event := range chain.before {
		if event == "beforeReadFile" && t.call.action == actionRead {
			t.provideRead(&file)
		}
		t.raise(ctx, event)
		if effect, _ := t.merged(); effect == replay.Blocked {
			t.stopped = "the action was blocked at " + event
			return
		}
	}
	if effect, _ := t.merged(); effect == replay.Asked {
		t.stopped = "the action waits for the user's answer"
		return
	}
	if ctx.Err() != nil || t.call.action == actionWrite && !t.provideWrite(&file) {
		return
	}
	for _, event := range chain.after {
		t.raise(ctx, event)
	}
	if t.call.action == actionWrite {
		if text, err := readInside(t.call.occasion.Workspace, t.call.file()); err == nil {
			t.written = &text
		}
	}
}

// provideRead settles what a read finds. The case's own content is also put on disk if the name is free.
func (t *trial) provideRead(file *scratchFile) {
	workspace := t.call.occasion.Workspace
	if t.call.content != nil {
		t.call.fileText = t.call.content.Text
		_ = file.create(workspace, t.call.file(), t.call.fileText) // the payload has the content in any case
		return
	}
	var err error
	t.call.fileText, err = readInside(workspace, t.call.file())
	if err != nil && !tree.Absent(err) && !errors.Is(err, errOutside) {
		t.notes = append(t.notes, "the hooks got no content, since the file cannot be read: "+tree.Reason(err))
	}
}

// provideWrite makes the file of a write, and reports whether it did. Without it the later events are not raised,
// since a formatter would change a file of the user's. That fails the case only if something depends on them.
func (t *trial) provideWrite(file *scratchFile) bool {
	err := file.create(t.call.occasion.Workspace, t.call.file(), t.call.input.Get("content").Str())
	if err == nil {
		return true
	}
	t.stopped = "the file was not written"
	cause := t.call.target + " was not written: it " + err.Error()
	needed := t.call.expect.content != nil || slices.ContainsFunc(t.call.chain().after, t.callsAHook)
	if needed && t.call.expect.effect != replay.Blocked {
		t.failures = append(t.failures, Failure{
			Message: cause, Fix: "to test the hooks after a write, name a file in the project that does not exist",
		})
	} else {
		t.notes = append(t.notes, cause)
	}
	return false
}

func (t *trial) callsAHook(name string) bool {
	event, _ := cursor.Host.Event(name)
	text, _ := event.MatcherText(t.call.payloadFor(event))
	return slices.ContainsFunc(t.suite.hooks, func(hook *survey.Hook) bool {
		answer, _ := hook.Fires(event, text)
		return answer != matcher.No
	})
}

// raise runs the hooks that Cursor would call for an event. All get the same payload, as they run at once in Cursor.
func (t *trial) raise(ctx context.Context, name string) {
	t.raised = append(t.raised, name)
	event, _ := cursor.Host.Event(name)
	payload := t.call.payloadFor(event)
	text, _ := event.MatcherText(payload)
	for _, hook := range t.suite.hooks {
		if hook.Event != name {
			continue
		}
		switch answer, why := hook.Fires(event, text); {
		case answer == matcher.No:
			t.skipped[hook] = why
		case hook.Prompt:
			t.skipped[hook] = neverRuns(hook)
			t.notes = append(t.notes, "a prompt hook of "+name+" was not run, since it needs Cursor's model")
		default:
			if answer == matcher.Maybe {
				t.notes = append(t.notes, "a hook was run that Cursor may not call: "+why)
			}
			t.runHook(ctx, event, hook, payload)
		}
	}
	if _, reply := t.merged(); name == "preToolUse" && reply.Get("updated_input") != nil {
		t.call.rewrite(reply.Get("updated_input"))
	}
}

func (t *trial) runHook(ctx context.Context, event host.Event, hook *survey.Hook, payload []byte) {
	surveyed, workspace := t.suite.survey, t.call.occasion.Workspace
	runnable := doctor.Runnable(hook, workspace)
	if t.suite.plugin != nil {
		runnable.Dir = event.PluginDir(t.suite.plugin.Root, workspace)
	}
	setting := replay.Setting{OS: surveyed.HostOS, Environ: surveyed.Env, Workspace: workspace}
	verdict := replay.Judge(runnable, replay.Run(ctx, runnable, setting, payload))
	t.suite.reached[hook] = true
	t.runs = append(t.runs, hookRun{hook, verdict})
	for _, fault := range check.RunFaults(event, verdict) {
		failure := failureOf(fault)
		failure.At = new(placeOf(hook.Source.Doc, hook.Place()))
		t.failures = append(t.failures, failure)
	}
}

// merged returns what the hooks so far have decided together, and their joined reply.
func (t *trial) merged() (replay.Effect, *jsondoc.Node) {
	verdicts := make([]replay.Verdict, len(t.runs))
	for i, run := range t.runs {
		verdicts[i] = run.verdict
	}
	outcome, reply := replay.Merge(verdicts), jsondoc.NewObject()
	// Only a reply that is nested past jsondoc's limit cannot be converted. It then counts as empty.
	if text, err := json.Marshal(outcome.Reply); err == nil {
		_ = json.Unmarshal(text, reply)
	}
	if outcome.Effect == replay.Proceeds {
		return replay.Allowed, reply
	}
	return outcome.Effect, reply
}
