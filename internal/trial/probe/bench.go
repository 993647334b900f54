package probe

import (
	"context"
	"encoding/json"
	"slices"
	"sync"

	"github.com/hookproof/hookproof/internal/doctor/replay"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/trial/hooktest"
)

// bench plays forms through the guards of one subject: several at a time, and each only once.
type bench struct {
	*hooktest.Suite
	guards []*survey.Hook
	acts   []Act
	demand []*hooktest.Case // the cases that are acts too

	ctx    context.Context
	stage  *replay.Stage
	slots  chan struct{} // holds a value for each play in progress
	called func(calls int)

	mu       sync.Mutex
	outcomes map[string]func() outcome
	runs     map[*survey.Hook][]*replay.Trial
	unheeded map[*survey.Hook]*replay.Trial // a run in which the hook refused a form, and that went on
}

// outcome is what came of a form.
type outcome struct {
	Form
	// effect is Allowed only if the form certainly goes on as it is, and empty if the host lacks the action.
	effect   host.Effect
	stoppers []*survey.Hook
}

// strictness orders outcomes by how far they hold the agent up.
func (o outcome) strictness() int {
	return slices.Index([]host.Effect{host.Asked, host.Blocked}, o.effect) + 1
}

// tryAll returns the outcome of each distinct form, in their order.
func (b *bench) tryAll(forms ...Form) []outcome {
	forms = lists.DistinctBy(forms, Form.key)
	outcomes := make([]outcome, len(forms))
	inParallel(forms, func(i int, form Form) { outcomes[i] = b.try(form) })
	return outcomes
}

func (b *bench) try(form Form) outcome {
	key := form.key()
	b.mu.Lock()
	if b.outcomes[key] == nil {
		b.outcomes[key] = sync.OnceValue(func() outcome { return b.play(form) })
	}
	once := b.outcomes[key]
	b.mu.Unlock()
	known := once()
	known.Form = form
	return known
}

func (b *bench) play(form Form) outcome {
	h := b.Survey.Host
	events, result := form.Before(h), outcome{Form: form}
	lacksAttachments := form.Payload.Get("attachments") != nil && !slices.Contains(h.FieldsOf(events), "attachments")
	if len(events) == 0 || lacksAttachments {
		return result
	}
	b.slots <- struct{}{}
	play := b.stage.With(b.guards...).Play(b.ctx, form.Action, events)
	<-b.slots

	result.effect = play.Outcome().Effect
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, trial := range play.Trials {
		// A model might have stopped the form, and so might a hook that had the processor to itself.
		cutShort := trial.Absence == replay.Ran && trial.Result.Ending != replay.Exited
		unsure := cutShort || trial.Absence == replay.Unrunnable
		if unsure && (trial.Effect.Stops() || !result.effect.Stops()) {
			result.effect = host.Undecided
		}
		if trial.Absence != replay.Ran {
			continue
		}
		b.runs[trial.Entry] = append(b.runs[trial.Entry], trial)
		if trial.Effect.Stops() {
			result.stoppers = append(result.stoppers, trial.Entry)
		}
		if result.effect == host.Allowed && form.when() == "" && meansToRefuse(trial) {
			b.unheeded[trial.Entry] = trial
		}
	}
	b.called(len(play.Runs()))
	return result
}

// meansToRefuse reports whether a run printed a refusal, in the words of any host.
func meansToRefuse(run *replay.Trial) bool {
	var reply map[string]any
	_ = json.Unmarshal(run.Result.Stdout, &reply) // what is no JSON has no fields
	for field, value := range host.Flatten(reply) {
		if host.Refuses(field, value) {
			return true
		}
	}
	return false
}

// singlesOut reports whether the guards are stricter with a form than with the harmless uses of its tool or program.
// Only then are they about the form itself. Without plain uses, it is compared with a stranger alone.
func (b *bench) singlesOut(o outcome, plain []Form) bool {
	if !o.effect.Stops() {
		return false
	}
	controls := lists.Filter(catalogue().Strangers, func(stranger Form) bool { return stranger.Kind == o.Kind })
	for i := range controls {
		controls[i].Env = o.Env
	}
	controls = append(controls, lists.Filter(plain, o.isLike)...)
	return !slices.ContainsFunc(b.tryAll(controls...), func(control outcome) bool {
		return control.strictness() >= o.strictness()
	})
}

func inParallel[T any](items []T, do func(int, T)) {
	var group sync.WaitGroup
	for i, item := range items {
		group.Go(func() { do(i, item) })
	}
	group.Wait()
}
