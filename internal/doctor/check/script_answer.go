package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/host"
)

// This file turns what a script may print into answers, so that the judge of real runs rules on them too.

// possibleReply is an output with one value chosen for each of its fields, and the host's ruling on that.
type possibleReply struct {
	host.Ruling
	output *script.Output
	choice int
	answer host.Answer
	fields map[string]any // by their paths
}

// possibleReplies returns enough replies for each known value of each field to stand in one.
func (h scriptedHook) possibleReplies() []possibleReply {
	if known, done := h.pass.possibleReplies[h.hook]; done {
		return known
	}
	var replies []possibleReply
	for _, output := range h.Outputs {
		if !output.Stderr && output.Form == script.Reply {
			replies = append(replies, h.repliesOf(output, 0)...)
		}
	}
	h.pass.possibleReplies[h.hook] = replies
	return replies
}

func (h scriptedHook) repliesOf(output *script.Output, exitCode int) []possibleReply {
	choices := 1
	for _, f := range output.Fields {
		if host.Decides(f.Name) {
			choices = max(choices, len(f.Values))
		}
	}
	replies := make([]possibleReply, choices)
	for choice := range replies {
		answer := h.answer(exitCode)
		answer.Reply = map[string]any{}
		for _, f := range output.Fields { // the members of an object come before it
			if outer, inner, nested := strings.Cut(f.Name, "."); nested {
				if _, made := answer.Reply[outer].(map[string]any); !made {
					answer.Reply[outer] = map[string]any{}
				}
				answer.Reply[outer].(map[string]any)[inner] = h.chosenValue(f, choice)
			} else if answer.Reply[f.Name] == nil {
				answer.Reply[f.Name] = h.chosenValue(f, choice)
			}
		}
		replies[choice] = possibleReply{h.event.Judge(answer), output, choice, answer, host.Flatten(answer.Reply)}
	}
	return replies
}

// answer returns an answer of the hook that is as yet without output.
func (h scriptedHook) answer(exitCode int) host.Answer {
	return host.Answer{ExitCode: exitCode, FailClosed: h.hook.FailClosed, Imported: h.hook.Claude}
}

// chosenValue returns one of the values of a field that decides. Of any other, the text that says most is enough.
func (h scriptedHook) chosenValue(f script.Field, choice int) any {
	switch {
	case len(f.Values) == 0, f.Varies && !host.Decides(f.Name):
		return host.Unknown{}
	case host.Decides(f.Name):
		return valueOf(f.Values[choice%len(f.Values)])
	case slices.ContainsFunc(f.Values, func(value script.Literal) bool { return value.Text == h.event.Name }):
		return h.event.Name // a script for several events names the one that it answers
	}
	return valueOf(slices.MaxFunc(f.Values, func(a, b script.Literal) int { return len(a.Text) - len(b.Text) }))
}

func valueOf(literal script.Literal) any {
	if literal.Text == "true" || literal.Text == "false" {
		return literal.Text == "true"
	}
	return literal.Text
}

func (r possibleReply) field(path string) script.Field {
	for _, f := range r.output.Fields {
		if f.Name == path {
			return f
		}
	}
	return script.Field{Place: r.output.Place}
}

// placeOf returns where a slip is written: at the value if that is what is wrong, and otherwise at the name.
func (r possibleReply) placeOf(slip host.Slip) script.Place {
	f := r.field(slip.Field)
	if (slip.Kind == host.BadValue || slip.Kind == host.AsksInVain) && len(f.Values) > 0 {
		return f.Values[r.choice%len(f.Values)].Place
	}
	return f.Place
}

// refuses reports whether an output is a reply that may mean to stop the action, whatever the host makes of it.
func refuses(output *script.Output) bool {
	return !output.Stderr && slices.ContainsFunc(output.Fields, func(f script.Field) bool {
		return slices.ContainsFunc(f.Values, func(value script.Literal) bool { return host.Refuses(f.Name, valueOf(value)) })
	})
}

// refusesSurely reports whether some reply stops the action as it means to or, at the end of a turn, follows up.
func (h scriptedHook) refusesSurely() bool {
	return slices.ContainsFunc(h.possibleReplies(), func(reply possibleReply) bool {
		return reply.Effect.Stops() && refuses(reply.output) || h.event.Loops && len(reply.Reply) > 0
	})
}

// replies reports whether some reply of the hook has one of the fields.
func (h scriptedHook) replies(names ...string) bool {
	return slices.ContainsFunc(h.possibleReplies(), func(reply possibleReply) bool {
		return slices.ContainsFunc(names, func(name string) bool { return reply.fields[name] != nil })
	})
}

// blocksAnyway reports whether each exit that may follow an output is the one that blocks.
func (h scriptedHook) blocksAnyway(output *script.Output) bool {
	return h.event.Blocks && !slices.ContainsFunc(h.Exits, func(exit script.Exit) bool {
		return exit.Code != host.ExitBlocks && slices.Contains(exit.May, output)
	})
}

// slipOfHook identifies a slip, whether reading found it or a run.
type slipOfHook struct {
	hook  *survey.Hook
	kind  host.SlipKind
	field string
}

// reportSlip is report for a finding that a run of the hook may show too, and that is then told once.
func (h scriptedHook) reportSlip(slip host.Slip, at script.Place, f diag.Finding) {
	key := slipOfHook{h.hook, slip.Kind, slip.Field}
	if f.Code != codeTextBlocks.ID && f.Code != codePermissionValue.ID { // these block, whatever other hooks do
		f = h.besideTwin(f)
	}
	if placed, told := h.report(at, f); told {
		h.pass.slipsRead[key] = append(h.pass.slipsRead[key], placed)
	}
}

// tellOnce settles between a finding of a run and those from reading that are about the same slip. What was observed
// prevails, with the place in the script added. It returns false if the run only has a remark on a warning.
func (p *Pass) tellOnce(hook *survey.Hook, run *runFinding) bool {
	if run.slip == nil {
		return true
	}
	read := p.slipsRead[slipOfHook{hook, run.slip.Kind, run.slip.Field}]
	if len(read) == 0 {
		return true
	}
	if run.Severity < read[0].Severity {
		return false
	}
	if read[0].File != hook.Source.Doc.Path {
		run.Message += fmt.Sprintf(" (%s:%d)", p.shortPath(hook, read[0].File), read[0].Line)
	}
	p.findings = slices.DeleteFunc(p.findings, func(f diag.Finding) bool {
		return slices.ContainsFunc(read, func(same diag.Finding) bool {
			return f.Code == same.Code && f.File == same.File && f.Offset == same.Offset
		})
	})
	return true
}
