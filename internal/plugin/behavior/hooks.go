package behavior

import (
	"cmp"
	"slices"

	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/hookfile"
)

// HookChange is a hook that runs from now on, runs other code, or runs no more.
type HookChange struct {
	Change   Change `json:"change,omitempty"`
	Event    string `json:"event"`
	Matcher  string `json:"matcher,omitempty"`
	Command  string `json:"command"`
	Disabled bool   `json:"disabled,omitempty"` // the user has switched it off
}

// DescribeHook names a hook by its event, matcher and command.
func DescribeHook(hook hookfile.Hook) HookChange {
	text := cmp.Or(command.WithArgs(command.Linux, hook.Command, hook.Args), "prompt: "+hook.Node.Get("prompt").Str())
	return HookChange{Event: cmp.Or(hook.Event, hook.Key.Text), Matcher: hook.Matcher, Command: text}
}

// compareHooks knows a hook by its event, matcher and command. Those that share all three pair up in order.
func (u Update) compareHooks() (changes []HookChange) {
	note := func(hook hookfile.Hook, change Change) {
		described := DescribeHook(hook)
		described.Change, described.Disabled = change, u.Off[hook.Node]
		changes = append(changes, described)
	}
	unpaired := map[HookChange][]hookfile.Hook{}
	for _, hook := range u.Before.running {
		unpaired[DescribeHook(hook)] = append(unpaired[DescribeHook(hook)], hook)
	}
	for _, hook := range u.Hooks {
		earlier := unpaired[DescribeHook(hook)]
		if len(earlier) == 0 {
			note(hook, Added)
			continue
		}
		unpaired[DescribeHook(hook)] = earlier[1:]
		if !earlier[0].Node.Equal(hook.Node) {
			note(hook, SettingsChanged)
		}
		if slices.ContainsFunc(Resolve(u.After.files.root, hook.Command).Runs, func(run command.Run) bool {
			return u.differs(u.After.files.nameOf(run.Script))
		}) {
			note(hook, ScriptChanged)
		}
	}
	for _, hook := range u.Before.running {
		if left := unpaired[DescribeHook(hook)]; len(left) > 0 && left[0].Node == hook.Node {
			unpaired[DescribeHook(hook)] = left[1:]
			note(hook, Removed)
		}
	}
	return changes
}
