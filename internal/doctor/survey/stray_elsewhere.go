package survey

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/gitrepo"
	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/host/cursor"
)

// lookInSettings adds a stray for hooks in a settings file, where other agents keep theirs.
func (s *Survey) lookInSettings(stray Stray, file string) {
	if s.leavesScope(file) {
		return
	}
	doc, err := jsondoc.Read(file)
	if err != nil {
		return
	}
	for _, key := range []string{"hooks", "cursor.hooks"} {
		hooks := doc.Root.Get(key)
		// A link to Claude Code's settings, or a copy of hooks that are read, loses none.
		isRead := func(source *Source) bool { return source.Events.Equal(hooks) }
		if (namesEvent(hooks) || namesEvent(hooks.Get("hooks"))) && !slices.ContainsFunc(s.Sources, isRead) {
			stray.File, stray.Settings, stray.Key = file, doc, hooks.Key
			stray.Claude = claudeShaped(hooks) || claudeShaped(hooks.Get("hooks"))
			s.Strays = append(s.Strays, stray)
		}
	}
}

// namesEvent reports whether an object lists hooks under something like the name of an event.
func namesEvent(events *jsondoc.Node) bool {
	return slices.ContainsFunc(events.Members(), func(list *jsondoc.Node) bool {
		_, isEvent := cursor.Host.EventAlias(list.Key.Text)
		return isEvent && len(list.Items) > 0
	})
}

// findNestedHooks lists the hooks files of the project's subfolders. It asks git, since a walk could take minutes.
func (s *Survey) findNestedHooks(ctx context.Context) {
	var names []string
	names, s.NestedErr = gitrepo.Git{Env: s.Env}.TrackedInSubfolders(ctx, s.Project, layout.ProjectHooks)
	for _, name := range names {
		if file := filepath.Join(s.Project, name); !strings.HasPrefix(name, cursor.Folder+"/") && tree.Seen(file) {
			s.NestedHooks = append(s.NestedHooks, file)
		}
	}
}

// lookForPlugins adds a stray for each plugin in some folders below root that nothing loads or runs.
func (s *Survey) lookForPlugins(subject, root string, places []string) {
	for _, place := range places {
		parent := filepath.Join(root, place)
		if !tree.IsFolder(parent) || s.leavesScope(parent) {
			continue
		}
		for _, name := range s.folders(parent) {
			plugin := filepath.Join(parent, name)
			manifest := filepath.Join(plugin, layout.Manifest)
			if tree.Seen(manifest) && !s.hasPlugin(plugin) && !s.mayLoad(plugin) {
				s.Strays = append(s.Strays, Stray{
					Origin: Origin{Subject: subject, File: manifest}, Whole: true,
					Proper: filepath.Join(cmp.Or(s.Profile, filepath.Join("~", cursor.Folder)), cursor.LocalPlugins),
				})
			}
		}
	}
}

// mayLoad reports whether a plugin may be in use from where it lies: a hook runs its scripts or could name it to
// Cursor, or it is the source of a plugin that is loaded.
func (s *Survey) mayLoad(root string) bool {
	name := filepath.Base(root)
	runsIt := func(run command.Run) bool { return tree.Within(root, run.Script) }
	return slices.ContainsFunc(s.Plugins, func(plugin *Plugin) bool { return plugin.Name == name }) ||
		slices.ContainsFunc(s.Hooks(), func(hook *Hook) bool {
			return hook.Event == cursor.WorkspaceOpen && hook.Loads == nil ||
				slices.ContainsFunc(hook.Probed.Runs, runsIt)
		})
}
