package survey

import (
	"path/filepath"
	"slices"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/hook/command"
)

// InWorkspace is what is special about a plugin's hook that the host runs from the workspace.
type InWorkspace struct {
	// Missed lists the plugin's own scripts that the command looks for in the workspace, below the plugin's root.
	Missed []string
	// Anchored is the command with the plugin root before those, or empty if that cannot be written.
	Anchored string
	// Unsure says that a relative script which the plugin lacks may be there when the hook runs.
	Unsure bool
}

// probeInWorkspace looks up what such a hook would execute. A relative script that the workspace
// lacks was probably meant to be the plugin's, and is judged there, so that one round of fixes is enough.
func (s *Survey) probeInWorkspace(hook *Hook, env command.Env) {
	root := hook.Source.Dir
	anchored, missed := command.Anchor(s.Host, hook.Command, func(name string) bool {
		return tree.Exists(filepath.Join(root, name)) && !tree.IsFolder(filepath.Join(root, name))
	})
	hook.InWorkspace = &InWorkspace{Missed: missed}
	if anchored != hook.Command {
		hook.InWorkspace.Anchored = anchored
	}
	fromPlugin := command.Resolve(hook.Command, env)
	env.Dir = env.ProjectRoot
	hook.Probed = command.Probe(command.Resolve(hook.Command, env), s.machine)
	lost := slices.ContainsFunc(fromPlugin.Runs, func(run command.Run) bool { return isLost(run, hook.Probed) })
	if lost || len(missed) > 0 {
		hook.Probed = command.Probe(fromPlugin, s.machine)
		hook.InWorkspace.Unsure = env.ProjectRoot == "" || len(missed) > 0
	}
}

// isLost reports whether the script of a run depends on the working directory, and is not found from the workspace.
func isLost(fromPlugin command.Run, fromWorkspace command.Probed) bool {
	for _, run := range fromWorkspace.Runs {
		found := run.Written == fromPlugin.Written && run.Facts.Script.Presence == command.Present
		if found || run.Script == fromPlugin.Script {
			return false
		}
	}
	return fromPlugin.Script != ""
}
