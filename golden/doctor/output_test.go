package doctor_test

import (
	"strings"
	"testing"

	"github.com/hookproof/hookproof/internal/testkit/scenario"
)

// troubled sets up a project, a profile and plugins with faults of several kinds.
func troubled(t *testing.T) *scenario.World {
	w := scenario.New(t)
	w.Write(projectHooks, hooks(
		`"afterFileEdit": [{"command": "./hooks/format.sh", "timeout": 30000}]`,
		`"preToolUse": [{"command": ".cursor/hooks/guard.sh", "matcher": "Bash", "failclosed": true},
      {"command": ".cursor/hooks/audit.sh", "matcher": "Shell|Write"},
      {"command": ".cursor/hooks/gone.sh"}]`))
	for _, name := range []string{"format", "guard", "audit"} {
		w.Script("project/.cursor/hooks/"+name+".sh", script)
	}
	w.Write(userHooks, hooks(`"PreToolUse": [{"command": "true"}]`, `"beforeFileEdit": [{"command": "true"}]`))
	plugin(w, local+"guard", "guard", `"preToolUse": [{"command": "sh hooks/a.sh", "matcher": "^Shell$"}]`)
	w.Write("project/.claude/settings.json",
		`{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "echo {}"}]}]}}`)
	return w
}

func TestHealthyIsShort(t *testing.T) {
	w := scenario.New(t)
	w.Run("doctor")
	w.Write(projectHooks, hooks(`"stop": [{"command": ".cursor/a.sh"}]`, `"sessionEnd": [{"command": ".cursor/a.sh"}]`))
	w.Script("project/.cursor/a.sh", script)
	w.Mkdir("project/src/deep")
	w.Dir = w.Path("project/src/deep")
	w.Run("hookproof", "doctor", "--strict")
	w.Run("hookproof", "doctor", "--scope", "project", "--format", "json")
	w.Golden()
}

func TestText(t *testing.T) {
	w := troubled(t)
	w.Run("doctor")
	w.Run("doctor", "--scope", "project", "--ignore", "HP201", "--ignore", "misspelt-field,HP121")
	w.Golden()
}

func TestTrace(t *testing.T) {
	w := troubled(t)
	w.Run("doctor", "--trace", "preToolUse", "--match", "Shell")
	w.Run("doctor", "--trace", "preToolUse", "--scope", "project")
	w.Run("doctor", "--trace", "stop")
	w.Golden()
	if trace := examine(t, w, "--trace", "preToolUse", "--match", "Read").Trace; len(trace.Hooks) != 7 {
		t.Errorf("the JSON trace has %d hooks", len(trace.Hooks))
	}
}

func TestPathsForCIAreRelativeToTheRepository(t *testing.T) {
	w := scenario.New(t)
	w.Mkdir("project/.git")
	w.Write("project/my app, v2/.cursor/hooks.json",
		"{\n  \"hooks\": {\"stop\": [{\"command\": \"true\", \"timeout\": 5000}]}\n}\n")
	w.Run("doctor", "--project", "my app, v2", "--scope", "project", "--format", "sarif")
	w.Run("doctor", "--project", "my app, v2", "--scope", "project", "--format", "github")
	w.Golden(`(?m)^( {10}"version": ).*`, `$1"VERSION"`)
}

func TestUsersTextCannotActOrLeak(t *testing.T) {
	w := scenario.New(t)
	w.Write(projectHooks, `{"hooks": {
  "x\n::error::forged \u001b[2J ##[group]`+"\u009b\u202e"+`": [],
  "preToolUse": [{"command": "API_TOKEN=hunter2hunter2 ./gone.sh --password \"hunter2 two\" `+
		`https://me:hunter2@example.com/%0A"},
    {"command": "true", "env": {"MY_SECRET": "hunter2"}}]}}`)
	w.Write(local+"::error::\x1b[31m"+manifest, `{"name": "\u001b]0;title\u0007\n::warning::x"}`)
	for _, args := range []string{
		"", "--format github", "--format json", "--format sarif", "--trace preToolUse", "--fix --dry-run",
	} {
		run := w.Exec
		if args == "" || args == "--format github" {
			run = w.Run
		}
		output := run("doctor", strings.Fields(args)...).Output()
		w.Omits(output, "\x1b", "\a", "\u009b", "\u202e", "hunter2", "##[")
		for line := range strings.Lines(output) {
			annotation := args == "--format github" && strings.Contains(line, "title=")
			if strings.HasPrefix(strings.TrimSpace(line), "::") && !annotation {
				t.Errorf("doctor %s printed the command %q", args, line)
			}
		}
	}
	w.Golden()
}

func TestUsage(t *testing.T) {
	w := scenario.New(t)
	for _, args := range []string{
		"--explain hp114", "--explain HP999", "--ignore nonsense", "--trace PreToolUse", "--match Shell",
		"--project gone", "--scope project", "--host vim", "--os plan9", "--dry-run",
	} {
		w.Run("doctor", strings.Fields(args)...)
	}
	w.Golden()
}
