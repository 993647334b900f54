package claude

import (
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/nested"
)

// replies are Claude Code's rules for exit codes and output (doc). golden/conformance holds those that bear on a
// tool call or a prompt to the real program.
var replies = nested.Rules{
	AnyExitCode: true,
	TextIsTold:  []string{"SessionStart", "UserPromptSubmit", "UserPromptExpansion", "PostModelSwitch"},
	Stops:       func(host.Event) bool { return true },
}
