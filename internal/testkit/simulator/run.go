package simulator

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/hookproof/hookproof/internal/host"
)

func (w *Window) run(event string, hook hook, payload []byte) Call {
	call := Call{Channel: hook.source.channel, Dir: w.dirOf(event, hook), Command: hook.Command}
	for _, arg := range hook.Args {
		call.Command += " '" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
	}
	if root := hook.source.dir; call.Channel == pluginChannel {
		roots := strings.NewReplacer("${CURSOR_PLUGIN_ROOT}", root, "${CLAUDE_PLUGIN_ROOT}", root)
		call.Command = roots.Replace(call.Command)
	}
	timeout := time.Duration(cmp.Or(hook.Timeout, 60) * float64(time.Second))
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	hereDocument := " <<'CURSOR_HOOK_EOF'\n" + string(payload) + "\nCURSOR_HOOK_EOF"
	cmd := exec.CommandContext(ctx, "sh", "-c", call.Command+hereDocument)
	if w.PlainStdin {
		cmd = exec.CommandContext(ctx, "sh", "-c", call.Command)
		cmd.Stdin = bytes.NewReader(payload)
	}
	cmd.Env = slices.Concat(w.Env, []string{
		"HOME=" + w.Home, "CURSOR_VERSION=" + w.Version,
		"CURSOR_PROJECT_DIR=" + w.Workspace, "CLAUDE_PROJECT_DIR=" + w.Workspace,
	})
	if call.Channel == pluginChannel {
		cmd.Env = append(cmd.Env, "CURSOR_PLUGIN_ROOT="+hook.source.dir)
	}
	if w.Remote {
		cmd.Env = append(cmd.Env, "CURSOR_CODE_REMOTE=true")
	}
	var stdout, stderr strings.Builder
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = call.Dir, &stdout, &stderr, 200*time.Millisecond
	began := time.Now()
	_ = cmd.Run() // the exit code tells; it is -1 for a hook that did not start or was ended
	call.Exit, call.Stdout, call.Stderr = cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()
	w.log.run(event, call, payload, time.Since(began))
	return call
}

// dirOf returns the folder that a hook runs from.
func (w *Window) dirOf(event string, hook hook) string {
	if hook.source.channel == pluginChannel && (event == "stop" || event == "subagentStop") {
		return w.Workspace
	}
	return hook.source.dir
}

// take merges a hook's exit code and reply into the outcome.
func (o *Outcome) take(event host.Event, hook hook, call Call) {
	o.Calls = append(o.Calls, call)
	var reply struct {
		Permission  *string
		Continue    *bool
		UserMessage string `json:"user_message"`
		FollowUp    string `json:"followup_message"`
		PluginPaths []string
	}
	var blocks, asks bool
	switch {
	case call.Exit == 2:
		blocks = true
	case call.Exit != 0, strings.TrimSpace(call.Stdout) == "":
		blocks = hook.FailClosed
	case json.Unmarshal([]byte(call.Stdout), &reply) != nil:
		blocks = hook.FailClosed || len(event.Permissions) > 0
	case len(event.Permissions) == 0:
		blocks = reply.Continue != nil && !*reply.Continue
		o.FollowUp = cmp.Or(reply.FollowUp, o.FollowUp)
		o.pluginPaths = append(o.pluginPaths, reply.PluginPaths...)
	case reply.Permission == nil:
	case *reply.Permission == "ask":
		asks = event.Ask == host.AskEnforced
		blocks = !asks && event.Ask != host.AskIgnored
	default:
		blocks = *reply.Permission != "allow"
	}
	if event.Blocks {
		o.Blocked = o.Blocked || blocks
		o.Asked = (o.Asked || asks) && !o.Blocked
		o.Message = strings.TrimSpace(o.Message + "\n" + reply.UserMessage)
	}
}
