package doctor

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/doctor/canary"
	"github.com/hookproof/hookproof/internal/doctor/check"
	"github.com/hookproof/hookproof/internal/doctor/replay"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/text/page"
)

// Replay says how to run the hooks, as Cursor would.
type Replay struct {
	Payload replay.Action // from ReadPayload; zero for samples
	Dir     string        // stands in for the workspace where there is no project
	// PayloadFile is where Payload was read, as the user spelt it.
	PayloadFile string
	// Notes is shown the hooks that may be about to run. If Confirm then returns an error, none runs.
	Notes   *page.Page
	Confirm func() error
}

// scene is one action of a replay.
type scene struct {
	action replay.Action
	events []string
	hooks  []*survey.Hook
	role   check.Role
}

// replayHooks plays the actions that the options select.
func replayHooks(ctx context.Context, s *survey.Survey, options Options) (*check.Replay, error) {
	hooks := slices.DeleteFunc(s.Hooks(), func(hook *survey.Hook) bool {
		_, known := s.Event(hook.Event)
		// Calling a canary would pass for Cursor's call in a --live that is waiting.
		return !known || hook.Command == "" && hook.Needs() == "" || canary.IsCommand(hook.Command)
	})
	stage, err := replay.NewStage(s, hooks, cmp.Or(s.Project, options.Replay.Dir))
	if err != nil {
		return nil, err
	}
	defer stage.Close()
	if builds := s.Evidence.Builds; len(builds) > 0 {
		stage.Version = builds[0].Version
	}
	scenes := withOpening(stage, scenesFor(stage, options))
	if err := options.Replay.announce(mayRun(stage, scenes)); err != nil {
		return nil, err
	}
	played := &check.Replay{Trials: map[*survey.Hook]*replay.Trial{}}
	// One at a time: hooks that share the processor would spoil each other's timing.
	for _, c := range scenes {
		if err := stage.Reset(); err != nil {
			return nil, err
		}
		play := stage.With(c.hooks...).Play(ctx, c.action, c.events)
		for _, trial := range play.Runs() {
			stage.Remember(trial)
			if trial.FollowsUp() && !c.action.Whole && trial.Hook.LastLoop() > 0 {
				late := stage.With(trial.Entry)
				late.LoopCount = trial.Hook.LastLoop()
				trial.Repeats = late.Play(ctx, c.action, c.events).Trials[0].FollowsUp()
			}
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		played.Add(play, c.role)
	}
	return played, nil
}

// scenesFor turns --payload, --match and --trace into actions.
func scenesFor(stage *replay.Stage, options Options) (scenes []scene) {
	switch given := options.Replay.Payload; {
	case given.Whole:
		return []scene{{given, given.Events(stage.Survey.Host), stage.Hooks, check.Chosen}}
	case options.Match != "" && options.Trace != "":
		return []scene{tracedScene(stage, options.Trace, options.Match)}
	case options.Trace != "":
		return tracedSamples(stage, options.Trace)
	case options.Match != "":
		action := stage.ActionFor("", options.Match)
		for _, hook := range stage.Hooks {
			if hook.Event == cursor.SessionStart {
				scenes = append(scenes, sampleScene(stage, hook, check.Opening))
			}
		}
		return append(scenes, scene{action, action.Events(stage.Survey.Host), stage.Hooks, check.Chosen})
	}
	for _, hook := range stage.Hooks {
		scenes = append(scenes, sampleScene(stage, hook, check.Sampled))
	}
	return scenes
}

// tracedSamples has the hooks of an event meet its usual sample together. Each that does not accept it meets its own.
func tracedSamples(stage *replay.Stage, name string) (scenes []scene) {
	event, _ := stage.Survey.Event(name)
	usual, _ := replay.SampleFor(event, "")
	together := tracedScene(stage, name, usual)
	if !event.Blocks { // no guard is to keep a sample from the hooks that were asked for
		together.events = []string{name}
	}
	accepted := false
	for _, hook := range stage.Hooks {
		if hook.Event != name {
			continue
		}
		switch sample, matched := replay.SampleFor(event, hook.Matcher); {
		case matched && sample == usual:
			accepted = true
		case matched && event.Blocks:
			own := tracedScene(stage, name, sample)
			own.role = check.Sampled
			own.hooks = lists.Filter(own.hooks, func(other *survey.Hook) bool { return other.Event != name || other == hook })
			scenes = append(scenes, own)
		default:
			scenes = append(scenes, sampleScene(stage, hook, check.Sampled))
		}
	}
	if accepted || len(scenes) == 0 {
		return append([]scene{together}, scenes...)
	}
	return scenes
}

// tracedScene is the action of an event, with all that could stop it. Of what follows, it has only that event.
func tracedScene(stage *replay.Stage, event, match string) scene {
	action := stage.ActionFor(event, match)
	events := action.Before(stage.Survey.Host)
	if !slices.Contains(events, event) {
		events = append(events, event)
	}
	return scene{action, events, stage.Hooks, check.Chosen}
}

// sampleScene calls one hook alone, with a sample that its matcher accepts if there is one.
func sampleScene(stage *replay.Stage, hook *survey.Hook, role check.Role) scene {
	event, _ := stage.Survey.Event(hook.Event)
	sample, _ := replay.SampleFor(event, hook.Matcher)
	action := replay.Action{Kind: host.ActionEvent, Target: hook.Event, Match: sample, Insist: true}
	return scene{action, action.Events(stage.Survey.Host), []*survey.Hook{hook}, role}
}

// withOpening puts first the scenes on which the others depend: the loaders of their plugins, then sessionStart.
func withOpening(stage *replay.Stage, scenes []scene) []scene {
	var called []*survey.Hook
	for _, trial := range mayRun(stage, scenes) {
		called = append(called, trial.Entry)
	}
	for _, loader := range stage.With(called...).Loaders() {
		if !slices.Contains(called, loader) {
			scenes = append(scenes, sampleScene(stage, loader, check.Opening))
		}
	}
	order := []string{cursor.SessionStart, cursor.WorkspaceOpen}
	slices.SortStableFunc(scenes, func(a, b scene) int {
		return slices.Index(order, b.events[0]) - slices.Index(order, a.events[0])
	})
	return scenes
}

// mayRun returns the hooks that the scenes could run, each once, in the survey's order.
func mayRun(stage *replay.Stage, scenes []scene) (trials []*replay.Trial) {
	found := map[*survey.Hook]*replay.Trial{}
	for _, c := range scenes {
		for _, trial := range stage.With(c.hooks...).MayRun(c.action, c.events) {
			found[trial.Entry] = trial
		}
	}
	for _, hook := range stage.Hooks {
		if found[hook] != nil {
			trials = append(trials, found[hook])
		}
	}
	return trials
}

// ReadPayload sets Payload from a file. Its event is the one that it names, or else the traced one.
func (r *Replay) ReadPayload(file string, options Options) error {
	doc, err := jsondoc.Read(file)
	if err != nil {
		return err
	}
	if !doc.Root.Is(jsondoc.Object) || !json.Valid(doc.Data[doc.Root.Start:doc.Root.End]) {
		return fmt.Errorf("%s: a payload is one JSON object, without comments or trailing commas", file)
	}
	named := doc.Root.Get("hook_event_name").Str()
	event := cmp.Or(options.Trace, named)
	switch described, known := options.Event(event); {
	case event == "":
		return advice.Usagef("%s has no hook_event_name: add one, or name the event with --trace", file)
	case named != "" && named != event:
		return advice.Usagef("%s is a payload for %s, but --trace names %s", file, named, event)
	case !known:
		return advice.Usagef("%s is a payload for %s, which is no event of %s's", file, named, described.Host)
	}
	r.Payload = replay.Action{Kind: host.ActionEvent, Target: event, Payload: doc.Root, Whole: true}
	return nil
}
