package replay

import (
	"slices"

	"github.com/hookproof/hookproof/internal/host"
)

// Outcome is what the hooks of one event decide together.
type Outcome struct {
	Effect host.Effect
	// Reply holds the fields that the host would act on, under its own names. It is never nil.
	Reply map[string]any
	// Decider is the index of the verdict that Effect comes from, or -1 if there are none.
	Decider int
}

// byStrictness puts last what prevails.
var byStrictness = []host.Effect{host.Proceeds, host.Allowed, host.Rewritten, host.Asked, host.Undecided, host.Blocked}

// Merge joins the verdicts of the hooks that one event called: the strictest prevails, whatever its source, and the
// host joins the fields. Give the verdicts in the order of a survey's hooks. With none, the effect is Allowed.
func Merge(verdicts []Verdict) Outcome {
	outcome := Outcome{Effect: host.Allowed, Reply: map[string]any{}, Decider: -1}
	for i, verdict := range verdicts {
		stricter := slices.Index(byStrictness, verdict.Effect) > slices.Index(byStrictness, outcome.Effect)
		laterRewrite := verdict.Effect == host.Rewritten && outcome.Effect == host.Rewritten
		if i == 0 || stricter || laterRewrite {
			outcome.Effect, outcome.Decider = verdict.Effect, i
		}
		for name, value := range verdict.Reply {
			outcome.Reply[name] = verdict.Hook.Event.Host.MergeField(name, outcome.Reply[name], value)
		}
	}
	return outcome
}
