package replay

import (
	"context"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/matcher"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// Play is an action, and what came of it.
type Play struct {
	Action
	Raised []string // the events, in order
	Trials []*Trial // one for each hook of the events, raised or not
	// Withheld, if set, says which file could not be made, so that the events after the action were not raised.
	Withheld string
	Written  *string  // the file of a Write after the hooks; nil if there is none
	Left     []string // what the play made and could not remove, and why

	stage Stage
	input *jsondoc.Node // the tool's input, which a hook may rewrite; nil for a Prompt and an Event
	files []*scratchFile
}

// Absence is why a hook did not run.
type Absence int

// The absences.
const (
	Ran        Absence = iota // it did run
	TurnedAway                // its matcher does not accept the action
	Stopped                   // the action was blocked, or put to the user, before its event
	Barred                    // the host would not call it for any action
	Unrunnable                // the host would call it, and we cannot
	NoFile                    // it would have been handed a file that the play did not make
)

// Trial is the part that one hook has in a play.
type Trial struct {
	Entry   *survey.Hook
	Absence Absence
	Skipped string // the absence in words
	Doubt   string // why the host may not call the hook, if that is not established
	// Input says what the payload is about, such as its command line. It may be empty.
	Input string
	// Unmatched says that the action insisted on a hook which the host would not have called for it.
	Unmatched bool
	// Repeats says that the hook sent a follow-up, and did so again when it was run with its last loop_count.
	Repeats bool
	Verdict

	payload []byte
}

// Play raises events of an action for as long as the host would go on with it, runs the hooks that they call, one at
// a time, and removes the files that it made for them. No payload holds the content of a file of the user's, and
// none that follows the action names one.
//
// With only the events of Action.Before it touches no file, and several plays may run at once.
func (s Stage) Play(ctx context.Context, action Action, events []string) *Play {
	p := s.begin(action)
	defer p.removeFiles(ctx)
	absence, why := Ran, ""
	var err error
	if p.stage.Environ, err = s.environFor(action); err != nil {
		absence, why = Unrunnable, action.Missing+" could not be hidden: "+err.Error()
	}
	for _, name := range events {
		event, _ := s.Survey.Event(name)
		payload := p.payloadFor(event)
		trials := p.trialsOf(event, payload)
		if absence == Ran && ctx.Err() == nil && !p.provideFiles(event, payload, trials, events) {
			absence, why = NoFile, p.Withheld
		}
		p.Trials = append(p.Trials, trials...)
		for _, trial := range trials {
			if trial.Absence == Ran && absence != Ran {
				trial.Absence, trial.Skipped = absence, why
			} else if trial.Absence == Ran {
				trial.Verdict = Judge(trial.Hook, p.stage.Run(ctx, trial.Hook, trial.payload))
			}
		}
		if absence != Ran {
			continue
		}
		p.Raised = append(p.Raised, name)
		switch outcome := p.Outcome(); {
		case outcome.Effect == host.Blocked:
			absence, why = Stopped, "the action was blocked at "+name
		case outcome.Effect == host.Asked:
			absence, why = Stopped, "the action waits for the user's answer"
		case event.Subject == host.SubjectTool && event.Blocks && p.input != nil:
			p.input = jsondoc.With(p.input, NodeOf(outcome.Rewrite).Members()...)
		}
	}
	return p
}

// MayRun returns a trial, not yet run, for each hook that a Play with the same arguments could run.
func (s Stage) MayRun(action Action, events []string) (trials []*Trial) {
	p, mayRewrite := s.begin(action), false
	for _, name := range events {
		event, _ := s.Survey.Event(name)
		// An earlier hook may rewrite the command to one that any matcher accepts.
		p.Insist = action.Insist || event.Subject == host.SubjectCommand && mayRewrite
		trials = append(trials, running(p.trialsOf(event, p.payloadFor(event)))...)
		mayRewrite = mayRewrite || event.Subject == host.SubjectTool && len(trials) > 0
	}
	return trials
}

func (s Stage) begin(action Action) *Play {
	p := &Play{Action: action, stage: s}
	p.input = p.toolInput()
	return p
}

// trialsOf says which hooks of an event are to run. All get the same payload, as they run at once in a host.
func (p *Play) trialsOf(event host.Event, payload *jsondoc.Node) (trials []*Trial) {
	var line []byte
	if payload != nil {
		line = []byte(payload.String())
	}
	text, _ := event.MatcherText(line)
	input := p.Match
	if event.Subject == host.SubjectCommand || input == "" && event.Subject != host.SubjectFixed {
		input = text
	}
	if p.Marked {
		line = append([]byte(marks), line...)
	}
	surveyed := p.stage.Survey
	for _, hook := range p.stage.Hooks {
		if hook.Event != event.Name {
			continue
		}
		t := &Trial{Entry: hook, Input: input, payload: line}
		t.Hook = p.stage.runnable(event, hook)
		answer, why := hook.Matches(event, text)
		if rule := hook.Condition(); rule != "" && answer != matcher.No {
			if met, certain := event.Host.Document.If(rule, text, payload.Get("tool_input")); !met {
				answer, why = matcher.No, "its condition "+rule+" is not met"
			} else if !certain {
				answer, why = matcher.Maybe, "it is not certain that its condition "+rule+" is met"
			}
		}
		t.Unmatched = answer == matcher.No
		unconditional := *hook
		unconditional.Matcher = ""
		switch fires, bar := unconditional.Fires(event, text); {
		case t.Unmatched && !p.Insist:
			t.Absence, t.Skipped = TurnedAway, why
		case fires == matcher.No:
			t.Absence, t.Skipped = Barred, bar
		case p.stage.unloaded[hook.Source.Plugin]:
			t.Absence, t.Skipped = Barred, "the loader did not name its plugin, so Cursor would not load it"
		case hook.Needs() != "":
			t.Absence, t.Skipped = Unrunnable, hook.Needs()
		case surveyed.TargetOS() != surveyed.HostOS:
			t.Absence, t.Skipped = Unrunnable, "a hook for "+surveyed.TargetOS()+" can only be run there"
		case payload == nil:
			t.Absence, t.Skipped = Unrunnable, "there is no sample for this event; give one with --payload"
		case answer == matcher.Maybe:
			t.Doubt = why
		}
		trials = append(trials, t)
	}
	return trials
}

// Runs returns the trials of the hooks that ran, in order.
func (p *Play) Runs() []*Trial { return running(p.Trials) }

func running(trials []*Trial) []*Trial {
	return lists.Filter(trials, func(t *Trial) bool { return t.Absence == Ran })
}

// NodeOf returns a reply, or a part of one, as a document. One that is nested past jsondoc's limit counts as empty.
func NodeOf(value any) *jsondoc.Node {
	node := jsondoc.NewObject()
	_ = node.UnmarshalJSON([]byte(host.JSON(value)))
	return node
}
