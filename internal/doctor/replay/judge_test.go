package replay

import (
	"slices"
	"testing"
	"time"

	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
)

func on(name string) host.Event {
	event, _ := cursor.Host.Event(name)
	return event
}

func TestJudge(t *testing.T) {
	shell, tool := Hook{Event: on("beforeShellExecution"), Timeout: time.Second}, Hook{Event: on("preToolUse")}
	closed := shell
	closed.FailClosed = true
	says := func(stdout string) Result { return Result{Stdout: []byte(stdout)} }
	const claudeDeny = `{"hookSpecificOutput":{"permissionDecision":"deny"}}`
	for _, test := range []struct {
		name   string
		hook   Hook
		result Result
		effect host.Effect
		faults []any // of host.SlipKind, and the complaint
	}{
		{"no opinion allows", shell, says("{}\r\n"), host.Allowed, nil},
		{"a null field is no field", shell, says(`{"permission":"ask","user_message":null}`), host.Asked, nil},
		{"exit 2 blocks", shell, Result{ExitCode: 2, Stderr: []byte("not here")}, host.Blocked, nil},
		{"so does Python without its script", shell,
			Result{ExitCode: 2, Stderr: []byte("python3: can't open file 'x'")}, host.Blocked,
			[]any{"python3: can't open file 'x'"}},
		{"exit 1 does not block, whatever the reply", shell,
			Result{ExitCode: 1, Stdout: []byte(`{"permission":"deny"}`)}, host.Allowed, []any{host.Crashed}},
		{"a crash blocks under failClosed", closed, Result{ExitCode: 1}, host.Blocked, []any{host.Crashed}},
		{"a timeout lets the action go on", shell, Result{Ending: TimedOut}, host.Allowed, nil},
		{"so does Cursor's default timeout", tool, Result{Ending: TimedOut}, host.Allowed, nil},
		{"our own time limit decides nothing", Hook{Event: on("preToolUse"), Timeout: time.Hour}, Result{Ending: TimedOut},
			host.Undecided, nil},
		{"a flood of text blocks", shell, Result{Ending: Flooded, Stdout: []byte("y\ny")}, host.Blocked, nil},
		{"a huge reply decides nothing", shell, Result{Ending: Flooded, Stdout: []byte(`{"a":"`)}, host.Undecided, nil},
		{"two objects are not JSON", shell, says("{}\n{}"), host.Blocked, []any{host.NotJSON}},
		{"null is no object", shell, says("null"), host.Blocked, []any{host.NotJSON}},
		{"white space is empty", closed, says(" \n"), host.Blocked, []any{host.Silent}},
		{"fields are case-sensitive", shell, says(`{"Permission":"deny"}`), host.Allowed, []any{host.Misnamed}},
		{"preToolUse cannot ask", tool, says(`{"permission":"ask"}`), host.Allowed, []any{host.AsksInVain}},
		{"asking denies a subagent", Hook{Event: on("subagentStart")}, says(`{"permission":"ask"}`), host.Blocked,
			[]any{host.AsksInVain}},
		{"ask is outside the schema of a read", Hook{Event: on("beforeReadFile")}, says(`{"permission":"ask"}`), host.Blocked,
			[]any{host.BadValue}},
		{"an unknown permission blocks", shell, says(`{"permission":"approve"}`), host.Blocked, []any{host.BadValue}},
		{"so does a field of the wrong type", shell, says(`{"permission":"allow","user_message":1}`), host.Blocked,
			[]any{host.BadValue}},
		{"but not on a prompt", Hook{Event: on("beforeSubmitPrompt")}, says(`{"continue":"no"}`), host.Allowed,
			[]any{host.BadValue}},
		{"preToolUse can rewrite", tool, says(`{"updated_input":{"command":"ls"}}`), host.Rewritten, nil},
		{"a refusal outweighs a rewrite", tool, says(`{"permission":"deny","updated_input":{}}`), host.Blocked, nil},
		{"an unknown field is ignored", shell, says(`{"a":1}`), host.Allowed, []any{host.Unread}},
		{"no other event can rewrite", shell, says(`{"updated_input":{}}`), host.Allowed, []any{host.WrongEvent}},
		{"continue stops a prompt", Hook{Event: on("beforeSubmitPrompt")}, says(`{"continue":false}`), host.Blocked, nil},
		{"continue does not stop a command", shell, says(`{"continue":false}`), host.Allowed, []any{host.Misnamed}},
		{"an edit cannot be denied afterwards", Hook{Event: on("afterFileEdit")}, says(`{"permission":"deny"}`), host.Proceeds,
			[]any{host.WrongEvent}},
		{"Claude's shape is a fault in Cursor's file", tool, says(claudeDeny), host.Allowed, []any{host.Unsure}},
		{"and is read from Claude's", Hook{Event: on("preToolUse"), Claude: true}, says(claudeDeny), host.Blocked, nil},
		{"both shapes at once are fine", tool, says(`{"permission":"deny","decision":"block","reason":"no"}`), host.Blocked,
			nil},
	} {
		t.Run(test.name, func(t *testing.T) {
			verdict := Judge(test.hook, test.result)
			var faults []any
			for _, slip := range verdict.Slips {
				faults = append(faults, slip.Kind)
			}
			if verdict.Complaint != "" {
				faults = append(faults, verdict.Complaint)
			}
			if verdict.Effect != test.effect || !slices.Equal(faults, test.faults) {
				t.Errorf("%s with %+v", verdict.Effect, faults)
			}
		})
	}
}

func TestTheSampleSuitsTheMatcher(t *testing.T) {
	for _, test := range []struct {
		event, matcher, want string
		found                bool
	}{
		{"preToolUse", "", "Shell", true},
		{"preToolUse", "^(Write|Delete)$", "Write", true},
		{"preToolUse", "^(?!Shell)", "Read", true},
		{"preToolUse", "MCP:create_.*", "MCP:create_", true},
		{"preToolUse", "create_issue", "MCP:create_issue", true},
		{"beforeShellExecution", `^git\s+(push|commit)\b`, "git push", true},
		{"beforeShellExecution", "(?<=a)b", "echo hello", false},
		{"afterFileEdit", `\.ts$`, "", false},
	} {
		event, _ := cursor.Host.Event(test.event)
		if got, found := SampleFor(event, test.matcher); got != test.want || found != test.found {
			t.Errorf("%s %s: %q, %v", test.event, test.matcher, got, found)
		}
	}
}
