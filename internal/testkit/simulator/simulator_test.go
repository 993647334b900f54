//go:build unix

package simulator

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func put(t *testing.T, root, name, text string) {
	t.Helper()
	path := filepath.Join(root, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func document(event, fields string) string {
	return fmt.Sprintf(`{"version": 1, "hooks": {%q: [{%s}]}}`, event, fields)
}

func scratch(t *testing.T) Config {
	return Config{Home: t.TempDir(), Workspace: t.TempDir(), Env: []string{"PATH=" + os.Getenv("PATH")}}
}

func TestEachGapLosesItsHooks(t *testing.T) {
	for _, c := range []struct {
		name string
		gaps Gaps
		want string
	}{
		{"without a gap everything arrives", Gaps{}, "project user local cached opened stop end"},
		{"a remote window loses local plugins", Gaps{LocalPluginHooks: true}, "project user cached opened stop end"},
		{"an old CLI loses every plugin", Gaps{PluginHooks: true}, "project user stop end"},
		{"a dead workspaceOpen loses its plugins", Gaps{WorkspaceOpen: true}, "project user local cached stop end"},
		{"a cloud agent loses the user's hooks and sessions", Gaps{CloudAgent: true}, "project local cached stop"},
	} {
		t.Run(c.name, func(t *testing.T) {
			config := scratch(t)
			config.Gaps = c.gaps
			put(t, config.Home, ".cursor/hooks.json", document("postToolUse", `"command": "echo user"`))
			opened := filepath.Join(config.Home, "opened")
			put(t, config.Workspace, "reply", fmt.Sprintf(`{"pluginPaths": [%q]}`, opened))
			put(t, config.Workspace, ".cursor/hooks.json", `{"version": 1, "hooks": {
				"workspaceOpen": [{"command": "cat reply"}], "postToolUse": [{"command": "echo project"}],
				"stop": [{"command": "echo stop"}], "sessionEnd": [{"command": "echo end"}]}}`)
			for name, root := range map[string]string{
				"local": ".cursor/plugins/local/a", "cached": ".cursor/plugins/cache/m/b/1", "opened": "opened",
			} {
				put(t, config.Home, root+"/.cursor-plugin/plugin.json", `{"name": "p"}`)
				put(t, config.Home, root+"/.cache-complete", name)
				put(t, config.Home, root+"/hooks/hooks.json",
					`{"hooks": {"PostToolUse": [{"matcher": "Bash", "hooks": [{"command": "cat .cache-complete"}]}]}}`)
			}
			w := Open(t, config)
			var heard []string
			for _, outcome := range []Outcome{w.Shell("ls -l"), w.Step("stop", ""), w.Step("sessionEnd", "")} {
				for _, call := range outcome.Calls {
					heard = append(heard, strings.TrimSpace(call.Stdout))
				}
			}
			if got := strings.Join(heard, " "); got != c.want {
				t.Errorf("heard %q, want %q", got, c.want)
			}
		})
	}
}

func TestWhatBlocks(t *testing.T) {
	guard := func(fields string) string { return document("beforeShellExecution", fields) }
	const fallback = `"command": "grep -q 'rm -rf' && exit 2; echo {}"`
	for _, c := range []struct {
		name, file string
		stdin      bool
		want       bool
	}{
		{name: "exit 2 blocks", file: guard(`"command": "exit 2"`), want: true},
		{name: "exit 1 does not", file: guard(`"command": "exit 1"`)},
		{name: "but for failClosed", file: guard(`"command": "exit 1", "failClosed": true`), want: true},
		{
			name: "as does a timeout then", want: true,
			file: guard(`"command": "exec sleep 5", "timeout": 0.05, "failClosed": true`),
		},
		{name: "a reply that is not JSON blocks", file: guard(`"command": "echo hello"`), want: true},
		{name: "a matcher that misses does not run", file: guard(`"command": "exit 2", "matcher": "^(?!rm)"`)},
		{
			name: "an unknown event rejects the file",
			file: `{"version": 1, "hooks": {"onSave": [], "beforeShellExecution": [{"command": "exit 2"}]}}`,
		},
		{name: "so does a missing version", file: `{"hooks": {"beforeShellExecution": [{"command": "exit 2"}]}}`},
		{name: "plain stdin reaches the first program", file: guard(fallback), stdin: true, want: true},
		{name: "a here-document reaches only the last", file: guard(fallback)},
	} {
		t.Run(c.name, func(t *testing.T) {
			config := scratch(t)
			config.PlainStdin = c.stdin
			w := Open(t, config)
			put(t, config.Workspace, ".cursor/hooks.json", c.file) // it reloads on save
			if got := w.Shell("rm -rf build").Blocked; got != c.want {
				t.Errorf("blocked = %v, want %v", got, c.want)
			}
		})
	}
}

func TestPluginsWaitForAReload(t *testing.T) {
	config := scratch(t)
	w := Open(t, config)
	put(t, config.Home, ".cursor/plugins/local/a/.cursor-plugin/plugin.json",
		`{"name": "a", "hooks": `+document("preToolUse", `"command": "exit 2"`)+`}`)
	before := w.Shell("ls -l").Blocked
	w.Reload()
	after := w.Shell("ls -l").Blocked
	if before || !after {
		t.Errorf("blocked before the reload: %v, after it: %v", before, after)
	}
}

func TestRepliesAreMergedWhateverTheirSource(t *testing.T) {
	for _, c := range []struct {
		name, event, user string
		blocked, asked    bool
	}{
		{"the user's deny beats the project's allow", "beforeShellExecution", "deny", true, false},
		{"so does ask", "beforeShellExecution", "ask", false, true},
		{"a value outside the schema blocks", "beforeShellExecution", "approve", true, false},
		{"preToolUse does not ask", "preToolUse", "ask", false, false},
		{"ask denies a subagent", "subagentStart", "ask", true, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			config := scratch(t)
			put(t, config.Workspace, ".cursor/hooks.json", document(c.event, `"command": "cat reply"`))
			put(t, config.Workspace, "reply", `{"permission": "allow", "user_message": "one"}`)
			put(t, config.Home, ".cursor/hooks.json", document(c.event, `"command": "cat reply"`))
			put(t, config.Home, ".cursor/reply", fmt.Sprintf(`{"permission": %q, "user_message": "two"}`, c.user))
			got := Open(t, config).Step(c.event, "")
			if got.Blocked != c.blocked || got.Asked != c.asked || got.Message != "one\ntwo" {
				t.Errorf("%+v", got)
			}
		})
	}
}

func TestClaudesUserFileGetsItsArgsAndLosesItsDuplicates(t *testing.T) {
	config := scratch(t)
	config.ThirdParty = true
	put(t, config.Home, ".cursor/hooks.json", document("stop", `"command": "echo same"`))
	put(t, config.Home, ".claude/settings.json", document("Stop",
		`"hooks": [{"command": "echo same"}, {"command": "echo", "args": ["it's  $one"]}]`))
	calls := Open(t, config).Step("stop", "").Calls
	if len(calls) != 2 || calls[0].Channel != "user" || calls[1].Stdout != "it's  $one\n" {
		t.Errorf("%+v", calls)
	}
}
