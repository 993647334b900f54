package survey

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/tree"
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
		if plugin.Described == nil || plugin.Kind.IsDownload() {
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
