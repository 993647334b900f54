// Package replay plays an action of the agent as its host would: it raises the events, runs the hooks that they call,
// judges each run and merges the replies. `doctor --run` and `test` both call Stage.Play, so they cannot disagree.
//
// A run always ends: time and output are bounded, a hook that is cut short
// loses its whole process tree, and a child that keeps the pipes open is not
// waited for. A payload is never run as shell code, even where Cursor would.
package replay

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/host/hosts"
	"github.com/hookproof/hookproof/internal/text/quote"
	"github.com/hookproof/hookproof/internal/text/secret"
	"github.com/hookproof/hookproof/internal/text/variables"
)

// The bounds of a run.
const (
	// OutputLimit is how much of each stream is kept. A hook that prints more to stdout is ended.
	OutputLimit = 1 << 20
	// LongestLimit bounds a hook's own timeout, which is often meant as milliseconds.
	LongestLimit = 5 * time.Minute
)

// markVariable is set, to a value of its own, for each run. It lets a hook tell
// a replay from a real event, and us find processes that left the hook's group.
const markVariable = "HOOKPROOF_REPLAY"

// Hook is one command hook.
type Hook struct {
	Event      host.Event
	Command    string // as written
	Dir        string // the working directory
	PluginRoot string // empty outside a plugin
	Timeout    time.Duration
	LoopLimit  int // zero if the entry has none, or NoLoopLimit
	FailClosed bool
	Background bool
	Claude     bool // declared in Claude Code's shape
}

// Limit returns how long the hook may run, and whether the host would end it then too.
func (h Hook) Limit() (limit time.Duration, own bool) {
	if h.Timeout <= 0 {
		return h.Event.Timeout, true
	}
	return min(h.Timeout, LongestLimit), h.Timeout <= LongestLimit
}

// Ending is how a run came to its end.
type Ending int

// The endings. After all but Exited and NotStarted, the process tree was ended.
const (
	Exited Ending = iota
	NotStarted
	TimedOut
	Flooded
	Interrupted
)

// Result is what was observed of one run.
type Result struct {
	Ending         Ending
	Err            error // why it was NotStarted
	ExitCode       int   // as a shell reports it: 128 plus the number of a fatal signal
	Elapsed        time.Duration
	Stdout, Stderr []byte
	StderrFlooded  bool
	Lingered       bool           // a child still held the pipes after the hook exited, and was ended
	Secrets        *secret.Values // of the command and its environment, which the output may repeat
}

func notStarted(err error) Result { return Result{Ending: NotStarted, Err: err} }

// Run runs a hook once with a payload, which is one line of JSON. Cancelling ctx ends it.
func (s Stage) Run(ctx context.Context, hook Hook, payload []byte) Result {
	if ctx.Err() != nil {
		return Result{Ending: Interrupted}
	}
	if event := hook.Event.Name; event != cursor.SessionStart && event != cursor.WorkspaceOpen {
		s.Environ = slices.Concat(s.Environ, s.session)
	}
	file, err := os.CreateTemp("", "hookproof-payload-*.json")
	if err != nil {
		return notStarted(err)
	}
	defer os.Remove(file.Name())
	_, err = file.Write(payload)
	if err = errors.Join(err, file.Close()); err != nil {
		return notStarted(err)
	}
	cmd, stdin, err := s.shellCommand(hook, file.Name())
	if err != nil {
		return notStarted(err)
	}
	defer stdin.Close()
	mark := markVariable + "=" + rand.Text()
	cmd.Dir, cmd.Env = hook.Dir, append(s.environment(hook), mark)
	limit, _ := hook.Limit()
	result := supervise(ctx, cmd, mark, limit)
	result.Secrets = secret.In(hook.Command)
	result.Secrets.AddEnvironment(s.Environ)
	return result
}

// substitute puts the plugin's root in the command as plain text, as the host does.
func substitute(hook Hook) string {
	text := hook.Command
	for _, variable := range hook.Event.Host.Variables {
		if variable.Holds == host.HoldsPluginRoot && hook.PluginRoot != "" {
			text = strings.ReplaceAll(text, "${"+variable.Name+"}", hook.PluginRoot)
		}
	}
	return text
}

// environment replaces whatever an enclosing session of any host has set.
func (s Stage) environment(hook Hook) []string {
	environ := slices.DeleteFunc(slices.Clone(s.Environ), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.ContainsFunc(hosts.All, func(h *host.Host) bool {
			variable, given := h.Variable(name)
			return given && variable.Holds != host.HoldsSetting
		})
	})
	h := hook.Event.Host
	values := map[host.Holding]string{
		host.HoldsProject: s.Workspace, host.HoldsPluginRoot: hook.PluginRoot,
		host.HoldsVersion: cmp.Or(s.Version, h.SampleVersion),
	}
	if hook.PluginRoot != "" {
		values[host.HoldsPluginData] = s.scratch
	}
	for _, variable := range h.Variables {
		if value := cmp.Or(variable.Value, values[variable.Holds]); value != "" {
			environ = append(environ, variable.Name+"="+value)
		}
	}
	return append(environ, "PWD="+hook.Dir)
}

// posixShell returns the user's shell, as Cursor uses it, unless that is no POSIX shell.
func posixShell(environ []string) string {
	shell := variables.Get(environ, "SHELL")
	if filepath.IsAbs(shell) && slices.Contains([]string{"bash", "zsh", "dash", "ksh", "sh"}, filepath.Base(shell)) {
		if _, err := exec.LookPath(shell); err == nil {
			return shell
		}
	}
	return "/bin/sh"
}

// powerShellScript runs a command in the form of Cursor's CLI, which adds no & before it, and keeps its exit code.
func powerShellScript(text, payloadFile string) string {
	return "$OutputEncoding = [Text.UTF8Encoding]::new($true); " +
		"Get-Content -Raw -Encoding UTF8 -LiteralPath " + quote.PowerShell(payloadFile) +
		" | & { $input | " + text + "; $global:ok = $? }\n" +
		"if ($null -ne $LASTEXITCODE) { exit $LASTEXITCODE }; if (-not $ok) { exit 1 }"
}

func powerShell(environ []string) (string, error) {
	folders := filepath.SplitList(variables.Get(environ, "PATH"))
	system := variables.Get(environ, "SystemRoot")
	folders = append(folders, filepath.Join(system, "System32", "WindowsPowerShell", "v1.0"))
	for _, name := range []string{"pwsh", "powershell"} {
		for _, folder := range folders {
			if found, err := exec.LookPath(filepath.Join(folder, name)); err == nil && filepath.IsAbs(folder) {
				return found, nil
			}
		}
	}
	return "", errors.New("neither pwsh nor powershell is on PATH")
}

// shellCommand returns the process that runs a hook on the payload in a file, and the stdin to close afterwards.
// PowerShell opens the file itself, so that is nil for it.
func (s Stage) shellCommand(hook Hook, payloadFile string) (cmd *exec.Cmd, stdin *os.File, err error) {
	if s.Survey.HostOS == command.Windows && hook.Event.Host.Shell.PowerShell {
		shell, err := powerShell(s.Environ)
		script := powerShellScript(substitute(hook), payloadFile)
		return exec.Command(shell, "-NoProfile", "-NonInteractive", "-Command", script), nil, err
	}
	cmd = exec.Command(posixShell(s.Environ), "-c", substitute(hook))
	stdin, _, err = tree.Open(payloadFile)
	cmd.Stdin = stdin
	return cmd, stdin, err
}
