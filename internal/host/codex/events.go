package codex

import (
	"path/filepath"
	"strings"
	"time"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/nested"
	"github.com/hookproof/hookproof/internal/text/quote"
)

var events = append(nested.Events(differ),
	host.Event{Name: "Interrupt", When: "The user has interrupted a turn.", Timeout: time.Second},
	host.Event{Name: "PreModelRequest", When: "The model is about to be called.", Sketched: true},
	host.Event{Name: "PostModelRequest", When: "The model has answered.", Sketched: true},
)

// differ adds what is Codex's own.
func differ(e *host.Event) {
	switch e.Name {
	case "SessionStart":
		e.Sessionless = true
	case "SessionEnd":
		e.Sessionless, e.Timeout = true, time.Second
	case nested.Pre:
		e.Ask = host.AskIgnored
	case "PreCompact", "PostCompact":
		e.Reply = []string{nested.Continue}
	}
}

func sample(e host.Event, o host.Occasion) map[string]any {
	values := nested.Sample(e, o)
	values["turn_id"], values["tool_response"] = "00000000-0000-4000-8000-000000000002", "hello\n"
	return values
}

// patchTool makes every edit.
const patchTool = "apply_patch"

var toolInputs = map[string][]host.Field{
	"Bash": {nested.Text("command", "The command line.")},
	patchTool: {nested.Text("command",
		"The whole patch. Its paths follow *** Add File:, *** Update File:, *** Delete File: and *** Move to:.")},
}

// Codex has no tool that reads, so a read or a search is a shell command.
var actions = map[string]host.Chain{
	host.ActionShell: nested.Chain("Bash", "command"), host.ActionRead: nested.Chain("Bash", ""),
	host.ActionWrite: nested.Chain(patchTool, ""), host.ActionDelete: nested.Chain(patchTool, ""),
	host.ActionMCP: nested.Chain("", "tool_name"), host.ActionTool: nested.Chain("", ""),
	host.ActionGrep: nested.Chain("Bash", ""), host.ActionPrompt: nested.PromptChain,
}

func inputOf(call host.Call) *jsondoc.Node {
	text, path := call.Target, filepath.ToSlash(call.Target)
	if strings.HasPrefix(path, "~/") {
		path = call.File
	}
	switch call.Kind {
	case host.ActionRead:
		text = "cat " + quote.Sh(path)
	case host.ActionGrep:
		text = "rg . " + quote.Sh(path)
	case host.ActionDelete:
		text = patch("Delete File: " + path + "\n")
	case host.ActionWrite:
		added := "Add File: " + path + "\n"
		for line := range strings.Lines(call.Content) {
			added += "+" + strings.TrimSuffix(line, "\n") + "\n"
		}
		text = patch(added)
	}
	return jsondoc.NewObject(jsondoc.TextMember("command", text))
}

func patch(change string) string { return "*** Begin Patch\n*** " + change + "*** End Patch\n" }
