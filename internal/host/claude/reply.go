package claude

import "github.com/hookproof/hookproof/internal/host/nested"

// replies are Claude Code's rules for exit codes and output (doc). golden/conformance holds those that bear on a
// tool call or a prompt to the real program.
var replies = nested.Rules{
	AnyExitCode: true, RefusesNull: true, StartsJSON: "{",
	TextIsTold: []string{"SessionStart", "UserPromptSubmit", "UserPromptExpansion", "PostModelSwitch"},
}
