package realhost

import (
	"cmp"
	"fmt"

	"github.com/hookproof/hookproof/internal/testkit/scenario"
)

// program says how one host is started and spoken to.
type program struct {
	module string // on npm
	binary string // below node_modules
	// prepare points the host at the stand-in model, and returns its arguments and the variables that it needs.
	prepare func(*scenario.World, Action) (args, env []string)
	// respond returns the events with which the model answers a request.
	respond func(*model, request) []object
}

var programs = map[string]program{
	"claude": {
		module: "@anthropic-ai/claude-code", binary: "@anthropic-ai/claude-code-linux-x64/claude",
		prepare: prepareClaude, respond: (*model).messages,
	},
	"codex": {
		module: "@openai/codex", binary: "@openai/codex-linux-x64/vendor/x86_64-unknown-linux-musl/bin/codex",
		prepare: prepareCodex, respond: (*model).responses,
	},
}

func (a Action) prompt() string { return cmp.Or(a.Prompt, "Carry on.") }

func prepareClaude(_ *scenario.World, action Action) (args, env []string) {
	return []string{"--print", action.prompt(), "--allowedTools", "Bash,Write"},
		[]string{"ANTHROPIC_BASE_URL=" + URL, "ANTHROPIC_API_KEY=none", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"}
}

// codexConfig names a model that Codex knows, since it offers apply_patch to no other.
const codexConfig = `model = "gpt-5.5"
model_provider = "local"
model_providers.local = { name = "local", base_url = "%s/v1", wire_api = "responses" }
projects.%q.trust_level = "trusted"
analytics.enabled = false
check_for_update_on_startup = false
features.plugins = false
`

func prepareCodex(w *scenario.World, action Action) (args, env []string) {
	w.Write("home/.codex/config.toml", fmt.Sprintf(codexConfig, URL, w.Project)+action.Trust)
	args = []string{"exec", "--sandbox", "danger-full-access"}
	if action.Trust == "" {
		args = append(args, "--dangerously-bypass-hook-trust")
	}
	return append(args, action.prompt()), nil
}
