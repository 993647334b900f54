package replay

import (
	"os"
	"testing"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
)

func emptyStage(t *testing.T) *Stage {
	t.Helper()
	stage, err := NewStage(&survey.Survey{Options: survey.Options{Host: cursor.Host}}, nil, "")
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
		got := stage.begin(Action{Kind: host.ActionEvent, Target: name}).payloadFor(event).String()
		if want := string(cursor.Host.Payload(name, stage.Occasion)); got != want {
			t.Errorf("%s sends\n%s\nand not the sample\n%s", name, got, want)
		}
	}
}

func TestATextBecomesTheActionOfItsEvent(t *testing.T) {
	stage := emptyStage(t)
	for _, test := range []struct{ event, match, kind, target string }{
		{"", "git push", host.ActionShell, "git push"},
		{"", "Read", host.ActionRead, stage.File},
		{"", "Task", host.ActionTool, "Task"},
		{"postToolUse", "MCP:drop", host.ActionMCP, "MCP:drop"},
		{"afterShellExecution", "Make", host.ActionShell, "Make"},
		{"beforeMCPExecution", "drop", host.ActionMCP, "drop"},
		{"afterFileEdit", "a.go", host.ActionWrite, stage.Absolute("a.go")},
		{"beforeSubmitPrompt", "Hello", host.ActionPrompt, "Hello"},
		{"subagentStart", "explore", host.ActionEvent, "subagentStart"},
	} {
		if got := stage.ActionFor(test.event, test.match); got.Kind != test.kind || got.Target != test.target {
			t.Errorf("%s about %q is %s %q, want %s %q",
				test.event, test.match, got.Kind, got.Target, test.kind, test.target)
		}
	}
}

func TestTheEventsBeforeAnActionMakeNoFile(t *testing.T) {
	stage := emptyStage(t)
	for _, kind := range []string{host.ActionRead, host.ActionWrite, host.ActionDelete} {
		action := Action{Kind: kind, Target: "a/b.txt", Content: jsondoc.TextMember("content", "text")}
		if play := stage.Play(t.Context(), action, action.Before(cursor.Host)); len(play.files) > 0 {
			t.Errorf("a %s made a file", kind)
		}
	}
	if entries, err := os.ReadDir(stage.Workspace); err != nil || len(entries) > 0 {
		t.Errorf("the workspace holds %v (%v)", entries, err)
	}
}
