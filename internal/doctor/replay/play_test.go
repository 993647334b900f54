package replay

import (
	"os"
	"testing"

	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host/cursor"
)

func emptyStage(t *testing.T) *Stage {
	t.Helper()
	stage, err := NewStage(&survey.Survey{}, nil, "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stage.Close)
	return stage
}

func TestABareEventSendsItsSample(t *testing.T) {
	stage := emptyStage(t)
	for _, name := range cursor.Host.EventNames() {
		event, _ := cursor.Host.Event(name)
		got := stage.begin(Action{Kind: Event, Target: name}).payloadFor(event).String()
		if want := string(cursor.Host.Payload(name, stage.Occasion)); got != want {
			t.Errorf("%s sends\n%s\nand not the sample\n%s", name, got, want)
		}
	}
}

func TestATextBecomesTheActionOfItsEvent(t *testing.T) {
	stage := emptyStage(t)
	for _, test := range []struct{ event, match, kind, target string }{
		{"", "git push", Shell, "git push"},
		{"", "Read", Read, stage.File},
		{"", "Task", Tool, "Task"},
		{"postToolUse", "MCP:drop", MCP, "MCP:drop"},
		{"afterShellExecution", "Make", Shell, "Make"},
		{"beforeMCPExecution", "drop", MCP, "drop"},
		{"afterFileEdit", "a.go", Write, stage.Absolute("a.go")},
		{"beforeSubmitPrompt", "Hello", Prompt, "Hello"},
		{"subagentStart", "explore", Event, "subagentStart"},
	} {
		if got := stage.ActionFor(test.event, test.match); got.Kind != test.kind || got.Target != test.target {
			t.Errorf("%s about %q is %s %q, want %s %q",
				test.event, test.match, got.Kind, got.Target, test.kind, test.target)
		}
	}
}

func TestTheEventsBeforeAnActionMakeNoFile(t *testing.T) {
	stage := emptyStage(t)
	for _, kind := range []string{Read, Write, Delete} {
		action := Action{Kind: kind, Target: "a/b.txt", Content: textMember("content", "text")}
		if play := stage.Play(t.Context(), action, action.Before()); len(play.files) > 0 {
			t.Errorf("a %s made a file", kind)
		}
	}
	if entries, err := os.ReadDir(stage.Workspace); err != nil || len(entries) > 0 {
		t.Errorf("the workspace holds %v (%v)", entries, err)
	}
}
