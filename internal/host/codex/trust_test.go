//go:build unix

package codex

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/tomldoc"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/testkit/realhost"
	"github.com/hookproof/hookproof/internal/testkit/scenario"
)

func TestMain(m *testing.M) { realhost.Main(m) }

// Each hook creates the file that is named after it, if Codex runs it.
const reviewed = `{"hooks": {
  "SessionStart": [{"matcher": "startup", "hooks": [{"type": "command", "command": "touch start"}]}],
  "UserPromptSubmit": [{"matcher": "idle", "hooks": [{"type": "command", "command": "touch prompt"}]}],
  "PreToolUse": [
    {"matcher": "", "hooks": [{"type": "command", "command": "touch pre && : '<é>'", "timeout": 5}]},
    {"matcher": "*", "hooks": [
      {"type": "command", "command": "touch star", "statusMessage": "Checking"},
      {"type": "command", "command": "touch stale"},
      {"type": "command", "command": "touch off"},
      {"type": "command", "command": "touch new"}]}],
  "PostToolUse": [{"hooks": [{"type": "command", "command": "touch post"}]}],
  "Stop": [{"matcher": "idle", "hooks": [{"type": "command", "command": "touch stop"}]}]}}`

func TestTrustIsWhatTheRealCodexMakesOfIt(t *testing.T) {
	realhost.Need(t, Host.ID)
	w := scenario.New(t)
	w.Write("project/.codex/hooks.json", reviewed)
	w.Sh("git init -q .")
	file := filepath.Join(w.Project, folder, "hooks.json")
	doc, err := jsondoc.Read(file)
	if err != nil {
		t.Fatal(err)
	}
	hooks := []struct {
		name, event, key string
		group, entry     int
		want             host.Trust
	}{
		{"start", "SessionStart", "session_start", 0, 0, host.Trusted},
		{"prompt", "UserPromptSubmit", "user_prompt_submit", 0, 0, host.Trusted},
		{"pre", "PreToolUse", "pre_tool_use", 0, 0, host.Trusted},
		{"star", "PreToolUse", "pre_tool_use", 1, 0, host.Trusted},
		{"stale", "PreToolUse", "pre_tool_use", 1, 1, host.TrustStale},
		{"off", "PreToolUse", "pre_tool_use", 1, 2, host.Disabled},
		{"new", "PreToolUse", "pre_tool_use", 1, 3, host.Untrusted},
		{"post", "PostToolUse", "post_tool_use", 0, 0, host.Trusted},
		{"stop", "Stop", "stop", 0, 0, host.Trusted},
	}
	states, entries := "", map[string]*jsondoc.Node{}
	for _, h := range hooks {
		group := doc.Root.Get("hooks").Get(h.event).Items[h.group]
		entries[h.name] = group.Get("hooks").Items[h.entry]
		hashed := entries[h.name]
		if h.want == host.TrustStale {
			hashed = entries["star"]
		}
		if sum, _ := hash(h.key, group, hashed); h.want != host.Untrusted {
			states += fmt.Sprintf("[hooks.state.\"%s:%s:%d:%d\"]\ntrusted_hash = %q\nenabled = %t\n",
				file, h.key, h.group, h.entry, sum, h.want != host.Disabled)
		}
	}

	realhost.Run(t, w, Host.ID, realhost.Action{Shell: "touch done", Trust: states})
	user, err := tomldoc.Read(filepath.Join(w.Home, folder, "config.toml"))
	if err != nil || !trustsFolder(user.Root, w.Project) {
		t.Fatalf("the project does not count as trusted (%v)", err)
	}
	for _, h := range hooks {
		ran := tree.Exists(filepath.Join(w.Project, h.name))
		if got := trust(user.Root, []string{file}, entries[h.name]); got != h.want || ran != (got == host.Trusted) {
			t.Errorf("%s: the trust is %d, want %d; Codex ran it: %t", h.name, got, h.want, ran)
		}
	}
}
