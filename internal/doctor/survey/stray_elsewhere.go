package survey

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/gitrepo"
	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/disk/tree"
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
