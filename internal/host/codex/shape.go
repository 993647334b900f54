package codex

import (
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/nested"
)

var shape = nested.Shape{
	Types: map[string][]string{"command": {"command"}, "mcp_tool": {"server", "tool"}, "prompt": nil, "agent": nil},
	Kinds: map[string]jsondoc.Kind{
		"command": jsondoc.String, "commandWindows": jsondoc.String, "timeout": jsondoc.Number, "async": jsondoc.Bool,
		"statusMessage": jsondoc.String, "additionalContextLimit": jsondoc.Number, "onFailure": jsondoc.String,
	},
	NullIsAbsent: []string{"matcher", "commandWindows", "timeout", "statusMessage", "additionalContextLimit"},
	Fatal:        func(host.Event) bool { return true },
	Own:          skipped,
}

// skipped returns why Codex never runs an entry whose fields are of the right kinds, or nil.
func skipped(e host.Event, entry *jsondoc.Node) *host.Loss {
	switch kind, timeout := entry.Get("type"), entry.Get("timeout"); {
	case kind.Text == "prompt", kind.Text == "agent", kind.Text == "mcp_tool" && e.Name == "SessionEnd":
		return &host.Loss{At: kind, Of: entry, Cause: e.Name + " takes no " + kind.Text + " hook", Fix: "use a command"}
	case timeout.Is(jsondoc.Number) && strings.Trim(timeout.Text, "0123456789") != "":
		return &host.Loss{At: timeout, Cause: "timeout is no whole number", Fix: "write whole seconds"}
	case nested.IsBlank(entry):
		return &host.Loss{At: entry, Of: entry, Cause: "this entry's command is empty", Fix: "remove the entry"}
	}
	return nil
}
