package survey

import (
	"bytes"
	"cmp"
	"context"
	"os"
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

// Stray is a hooks file in a place that Cursor does not read.
type Stray struct {
	Origin
	Proper string  // where it would be read
	Plugin *Plugin // the plugin that it lies in, if any
	Claude bool    // its hooks are in Claude Code's shape, which only a plugin may have
	Whole  bool    // it is a whole plugin, and File its manifest

	Settings *jsondoc.Doc  // the file, if it holds settings of which the hooks are only a part
	Key      *jsondoc.Node // that part's key
}

// Places where people put a hooks file by mistake, as slash paths.
var (
	straysInFolder = []string{
		"hooks/hooks.json", "hook.json", "hooks.jsonc", "hooks.json5", "hooks.json.txt", "hooks.json.json",
		"hooks.local.json", "hooks.yaml", "hooks.yml", "hooks.toml", "rules/hooks.json",
		"config/hooks.json", ".cursor/hooks.json",
	}
	straysInProject = []string{
		"hooks.json", "cursor/hooks.json", ".cursor-hooks.json", ".cursorhooks.json", ".vscode/hooks.json",
		".Cursor/hooks.json",
	}
	straysInHome = []string{
		"hooks.json", ".cursor-server/hooks.json", ".config/cursor/hooks.json", ".config/Cursor/hooks.json",
		".config/Cursor/User/hooks.json", "Library/Application Support/Cursor/hooks.json",
		"Library/Application Support/Cursor/User/hooks.json", "AppData/Roaming/Cursor/User/hooks.json",
	}
	// Folders into which people put a whole plugin: beside plugins/local, or at its like in a project.
	pluginsInProfile = []string{"plugins", ".", "plugin", "extensions", "../.cursor-plugin", "../.cursor-plugins"}
	pluginsInProject = []string{
		".cursor-plugin", ".cursor-plugins", ".cursor", ".cursor/plugin", ".cursor/plugins", ".cursor/plugins/local",
	}
	straysInPlugin = []string{"hooks.json", cursor.PluginHooks}
	// Names under which a plugin for several hosts keeps its hooks for Cursor.
	straysForCursor = []string{
		".cursor-plugin/hooks.json", ".cursor-plugin/hooks/hooks.json", "hooks/cursor-hooks.json",
		"hooks/hooks-cursor.json", "hooks/hooks.cursor.json", "hooks/cursor.hooks.json", "hooks/cursor.json",
		"hooks/cursor/hooks.json", "hooks-cursor.json", "cursor-hooks.json",
	}
)

func (s *Survey) findStrays() {
	if folder := filepath.Join(s.Project, cursor.Folder); s.hasProject() {
		template := Stray{Origin: Origin{Subject: "project"}, Proper: filepath.Join(folder, cursor.HooksFile)}
		s.lookForStrays(template, folder, strayCandidates(folder))
		s.lookInSettings(template, filepath.Join(folder, "settings.json"))
		s.lookInSettings(template, filepath.Join(s.Project, ".vscode", "settings.json"))
		if !s.hasPlugin(s.Project) {
			s.lookForStrays(template, s.Project, straysInProject)
		}
		if !s.hasPlugin(s.Project) && s.Marketplace == nil {
			s.lookForPlugins("project", s.Project, pluginsInProject)
		}
	}
	if s.Profile != "" {
		template := Stray{Origin: Origin{Subject: "profile"}, Proper: filepath.Join(s.Profile, cursor.HooksFile)}
		s.lookForStrays(template, s.Profile, strayCandidates(s.Profile))
		s.lookInSettings(template, filepath.Join(s.Profile, cursor.CLISettings))
		if s.Home != "" {
			s.lookInSettings(template, cursor.EditorSettings(s.HostOS, s.Home, s.Getenv))
		}
		s.lookForPlugins("profile", s.Profile, pluginsInProfile)
		if s.Home != "" && !s.hasPlugin(s.Home) {
			s.lookForStrays(template, s.Home, straysInHome)
		}
	}
	for _, plugin := range s.Plugins {
		if plugin.description() == nil || plugin.Kind.IsDownload() {
			continue
		}
		template := Stray{Origin: plugin.Origin, Proper: filepath.Join(plugin.Root, cursor.PluginHooks), Plugin: plugin}
		declared, _ := plugin.Described.Field("hooks")
		inCursorsShape := func(source *Source) bool { return !source.Claude }
		switch {
		case len(plugin.Sources) == 0 && declared == nil:
			s.lookForStrays(template, plugin.Root, slices.Concat(straysInPlugin, straysForCursor))
		case len(plugin.Sources) > 0 && !slices.ContainsFunc(plugin.Sources, inCursorsShape):
			s.lookForStrays(template, plugin.Root, straysForCursor)
		}
	}
}

// strayCandidates returns the places in a .cursor folder that may hold a stray file. Where the
// real file is absent, that is any JSON file with "hook" in its name, but for samples.
func strayCandidates(folder string) []string {
	places := slices.Clone(straysInFolder)
	lacking := !tree.Seen(filepath.Join(folder, cursor.HooksFile))
	for _, dir := range []string{".", "hooks"} {
		entries, _ := os.ReadDir(filepath.Join(folder, dir))
		for _, entry := range entries {
			name := strings.ToLower(entry.Name())
			has := func(part string) bool { return strings.Contains(name, part) }
			sample := slices.ContainsFunc([]string{"ample", "template", "disabled", "bak", "backup", "old"}, has)
			wrongCase := name == cursor.HooksFile && entry.Name() != name
			if wrongCase || lacking && has("hook") && strings.HasSuffix(name, ".json") && !sample {
				places = append(places, filepath.Join(dir, entry.Name()))
			}
		}
	}
	return places
}

func (s *Survey) lookForStrays(template Stray, root string, places []string) {
	for _, place := range places {
		file := filepath.Join(root, place)
		if !tree.Seen(file) || s.outOfScope(file) || !holdsHooks(file) {
			continue
		}
		// A link to a file that is read, or a copy of one, loses no hook.
		doc, _ := jsondoc.Read(file)
		isRead := func(source *Source) bool {
			isCopy := doc != nil && source.File == template.Proper && source.Root.Equal(doc.Root)
			return isCopy || tree.SameFile(source.File, file)
		}
		isListed := func(earlier Stray) bool { return tree.SameFile(earlier.File, file) }
		if slices.ContainsFunc(s.Sources, isRead) || slices.ContainsFunc(s.Strays, isListed) {
			continue
		}
		template.File, template.Claude = file, doc != nil && claudeShaped(doc.Root.Get("hooks"))
		s.Strays = append(s.Strays, template)
	}
}

// holdsHooks reports whether a file names one of Cursor's events under "hooks". Other tools have a hooks.json too.
func holdsHooks(file string) bool {
	data, err := tree.ReadFile(file, jsondoc.MaxSize)
	if err != nil {
		return false
	}
	doc, err := jsondoc.Parse(file, data)
	if err != nil {
		has := func(word string) bool { return bytes.Contains(data, []byte(word)) }
		return has("hooks") && slices.ContainsFunc(cursor.Host.EventNames(), has)
	}
	return namesEvent(doc.Root.Get("hooks"))
}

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
