package replay

import (
	"slices"
	"testing"
	"time"

	"github.com/hookproof/hookproof/internal/host/cursor"
)

func TestJudge(t *testing.T) {
	shell, tool := Hook{Event: "beforeShellExecution", Timeout: time.Second}, Hook{Event: "preToolUse"}
	closed := shell
	closed.FailClosed = true
	says := func(stdout string) Result { return Result{Stdout: []byte(stdout)} }
	const claudeDeny = `{"hookSpecificOutput":{"permissionDecision":"deny"}}`
	for _, test := range []struct {
		name   string
		hook   Hook
		result Result
		effect Effect
		faults []FaultKind
	}{
		{"no opinion allows", shell, says("{}\r\n"), Allowed, nil},
		{"a null field is no field", shell, says(`{"permission":"ask","user_message":null}`), Asked, nil},
		{"exit 2 blocks", shell, Result{ExitCode: 2, Stderr: []byte("not here")}, Blocked, nil},
		{"so does Python without its script", shell,
			Result{ExitCode: 2, Stderr: []byte("python3: can't open file 'x'")}, Blocked, []FaultKind{AccidentalBlock}},
		{"exit 1 does not block, whatever the reply", shell,
			Result{ExitCode: 1, Stdout: []byte(`{"permission":"deny"}`)}, Allowed, []FaultKind{Crashes}},
		{"a crash blocks under failClosed", closed, Result{ExitCode: 1}, Blocked, []FaultKind{Crashes}},
		{"a timeout lets the action go on", shell, Result{Ending: TimedOut}, Allowed, []FaultKind{Hangs}},
		{"so does Cursor's default timeout", tool, Result{Ending: TimedOut}, Allowed, []FaultKind{Hangs}},
		{"our own time limit decides nothing", Hook{Event: "preToolUse", Timeout: time.Hour}, Result{Ending: TimedOut},
			Undecided, []FaultKind{Hangs}},
		{"a flood of text blocks", shell, Result{Ending: Flooded, Stdout: []byte("y\ny")}, Blocked,
			[]FaultKind{Floods}},
		{"a huge reply decides nothing", shell, Result{Ending: Flooded, Stdout: []byte(`{"a":"`)}, Undecided,
			[]FaultKind{Floods}},
		{"two objects are not JSON", shell, says("{}\n{}"), Blocked, []FaultKind{NotJSON}},
		{"null is no object", shell, says("null"), Blocked, []FaultKind{NotJSON}},
		{"white space is empty", closed, says(" \n"), Blocked, []FaultKind{Empty}},
		{"fields are case-sensitive", shell, says(`{"Permission":"deny"}`), Allowed, []FaultKind{IgnoredField}},
		{"preToolUse cannot ask", tool, says(`{"permission":"ask"}`), Allowed, []FaultKind{AskIgnored}},
		{"asking denies a subagent", Hook{Event: "subagentStart"}, says(`{"permission":"ask"}`), Blocked,
			[]FaultKind{AskDenies}},
		{"ask is outside the schema of a read", Hook{Event: "beforeReadFile"}, says(`{"permission":"ask"}`), Blocked,
			[]FaultKind{BadValue}},
		{"an unknown permission blocks", shell, says(`{"permission":"approve"}`), Blocked, []FaultKind{BadValue}},
		{"so does a field of the wrong type", shell, says(`{"permission":"allow","user_message":1}`), Blocked,
			[]FaultKind{BadValue}},
		{"but not on a prompt", Hook{Event: "beforeSubmitPrompt"}, says(`{"continue":"no"}`), Allowed,
			[]FaultKind{BadValue}},
		{"preToolUse can rewrite", tool, says(`{"updated_input":{"command":"ls"}}`), Rewritten, nil},
		{"a refusal outweighs a rewrite", tool, says(`{"permission":"deny","updated_input":{}}`), Blocked, nil},
		{"many unread fields are one fault", shell, says(`{"a":1,"b":2,"c":3}`), Allowed, []FaultKind{IgnoredField}},
		{"no other event can rewrite", shell, says(`{"updated_input":{}}`), Allowed, []FaultKind{IgnoredField}},
		{"continue stops a prompt", Hook{Event: "beforeSubmitPrompt"}, says(`{"continue":false}`), Blocked, nil},
		{"continue does not stop a command", shell, says(`{"continue":false}`), Allowed, []FaultKind{IgnoredField}},
		{"an edit cannot be denied afterwards", Hook{Event: "afterFileEdit"}, says(`{"permission":"deny"}`), Proceeds,
			[]FaultKind{IgnoredField}},
		{"Claude's shape is a fault in Cursor's file", tool, says(claudeDeny), Allowed, []FaultKind{ClaudeShape}},
		{"and is read from Claude's", Hook{Event: "preToolUse", Claude: true}, says(claudeDeny), Blocked, nil},
		{"both shapes at once are fine", tool, says(`{"permission":"deny","decision":"block","reason":"no"}`), Blocked,
			nil},
	} {
		t.Run(test.name, func(t *testing.T) {
			verdict := Judge(test.hook, test.result)
			var faults []FaultKind
			for _, fault := range verdict.Faults {
				faults = append(faults, fault.Kind)
			}
			if verdict.Effect != test.effect || !slices.Equal(faults, test.faults) {
				t.Errorf("%s with %+v", verdict.Effect, verdict.Faults)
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
