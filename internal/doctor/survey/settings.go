package survey

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/text/quote"
)

// This file reads a host whose settings hold its hooks, and say which plugins and which hooks may run.

// Off is a setting that turns the hooks of a source off.
type Off struct {
	Name string
	Doc  *jsondoc.Doc
	Node *jsondoc.Node
}

// settingsFile is one that could be read.
type settingsFile struct {
	*jsondoc.Doc
	scope host.Scope
}

func (s *Survey) takeBySettings() {
	s.readFiles(nil, nil)
	if s.Profile != "" {
		s.readEnabledPlugins(s.Host, s.Profile)
	}
	s.readPublished()
	slices.SortStableFunc(s.Sources, func(a, b *Source) int { return int(a.Kind - b.Kind) })
	s.applySwitches()
	s.applyEnvironment()
	if s.Profile != "" && s.Host.Settings.Trust != nil {
		s.readTrust()
	}
	s.findUnreadFiles()
	s.readScripts(s.Hooks())
}

func readPlace(file host.File) (*jsondoc.Doc, error) {
	if file.Read != nil {
		return file.Read(file.Path)
	}
	return jsondoc.Read(file.Path)
}

// holdsHooks reports whether settings have "hooks", for more than the host's own notes on them.
func (s *Survey) holdsHooks(settings *jsondoc.Node) bool {
	hooks := settings.Get("hooks")
	onlyState := len(hooks.Members()) == 1 && hooks.Get(s.Host.Settings.State) != nil
	return hooks != nil && !onlyState
}

// enabledIn returns the sorted ids of the plugins that settings switch on. The first file that names one counts.
func enabledIn(files []settingsFile, key string) []string {
	enabled := map[string]bool{}
	for _, file := range slices.Backward(files) {
		for _, plugin := range file.Root.Get(key).Members() {
			enabled[plugin.Key.Text] = plugin.True() || plugin.Get("enabled").True()
		}
	}
	maps.DeleteFunc(enabled, func(_ string, on bool) bool { return !on })
	return slices.Sorted(maps.Keys(enabled))
}

// readEnabledPlugins adds the plugins that the settings switch on, from the profile of the agent that installed them.
// That is the host itself, or Claude Code, whose plugins Cursor imports.
func (s *Survey) readEnabledPlugins(agent *host.Host, profile string) {
	rules := agent.Settings
	s.managed = append(s.managed, filepath.Join(profile, rules.Cache))
	enabled := enabledIn(s.settings, rules.Enabled)
	var installed *jsondoc.Node
	if rules.Installed != "" && len(enabled) > 0 {
		installed = s.readList(filepath.Join(profile, rules.Installed)).Get("plugins")
	}
	for _, id := range enabled {
		name, marketplace, _ := strings.Cut(id, "@")
		root := s.claudeInstallPath(installed.Get(id))
		if rules.Installed == "" && filepath.IsLocal(marketplace) && filepath.IsLocal(name) {
			root = s.highestVersion(filepath.Join(profile, rules.Cache, marketplace, name))
		}
		if root == "" {
			continue
		}
		plugin := &Plugin{
			Kind: CachedPlugin, Name: name, Root: s.pathFrom(profile, root), Channel: "the marketplace " + marketplace,
		}
		if agent != s.Host {
			plugin.Kind, plugin.Channel = ClaudePlugin, strings.TrimSpace("Claude Code's marketplace "+marketplace)
			plugin.MayBeInactive = true
			plugin.Remedy = "disable the plugin with `claude plugin disable " + quote.For(s.HostOS, id) + "`"
		}
		s.readImported(plugin, agent.Name+" has the plugin "+id+" enabled")
	}
}

func (s *Survey) highestVersion(dir string) string {
	names := s.folders(dir)
	if len(names) == 0 {
		return ""
	}
	return filepath.Join(dir, slices.MaxFunc(names, func(a, b string) int {
		return cmp.Or(slices.Compare(versionRank(a), versionRank(b)), cmp.Compare(a, b))
	}))
}

// applySwitches marks the sources that a setting turns off. A plugin's source will run under other settings.
func (s *Survey) applySwitches() {
	for _, rule := range s.Host.Settings.Switches {
		for _, file := range s.settings {
			node, managed := file.Root, file.scope == host.ScopeMachine
			for _, key := range rule.Path {
				node = node.Get(key)
			}
			if !node.Is(jsondoc.Bool) || rule.OnlyManaged && !managed {
				continue
			}
			reachesEnterprise := managed && rule.All
			for _, source := range s.Sources {
				spared := source.Kind == SourcePlugin || source.Kind == Enterprise && !reachesEnterprise
				if node.True() == rule.Off && !spared && source.NotLoaded == "" && len(source.Hooks) > 0 {
					source.Off = &Off{strings.Join(rule.Path, "."), file.Doc, node}
					source.NotLoaded = source.Off.Name + " in " + filepath.Base(file.Path) + " turns hooks off"
				}
			}
			break
		}
	}
}

// applyEnvironment withdraws the remarks on variables that the settings set.
func (s *Survey) applyEnvironment() {
	for _, hook := range s.Hooks() {
		hook.Probed.Remarks = slices.DeleteFunc(hook.Probed.Remarks, func(remark command.Remark) bool {
			return remark.Kind == command.NeverSet && slices.ContainsFunc(s.settings, func(file settingsFile) bool {
				return file.Root.Get(s.Host.Settings.Environment).Get(remark.Text) != nil
			})
		})
	}
}

// readTrust notes which hooks of the project and the user the host would skip for want of trust. Nothing is noted
// where that cannot be known: the host was never used here, its settings cannot be read, or it keeps a work tree's
// trust under another path.
func (s *Survey) readTrust() {
	at := slices.IndexFunc(s.settings, func(file settingsFile) bool { return file.scope == host.ScopeUser })
	if at < 0 {
		return
	}
	s.TrustKnown = true
	user, rules := s.settings[at].Root, s.Host.Settings
	git, err := os.Stat(filepath.Join(s.Project, ".git"))
	inWorkTree := err == nil && !git.IsDir()
	for _, source := range s.Sources {
		if source.NotLoaded != "" || source.Kind != User && (source.Kind != Project || inWorkTree) {
			continue
		}
		if source.Kind == Project {
			folders := slices.Concat(spellings(s.Project), spellings(Repository(s.Project)))
			source.Distrusted = !slices.ContainsFunc(folders, func(dir string) bool { return rules.TrustsFolder(user, dir) })
		}
		paths := spellings(source.File)
		for _, hook := range source.Hooks {
			if hook.Command != "" && hook.Lost == "" {
				hook.Trust = rules.Trust(user, paths, hook.Node)
			}
		}
	}
}

// spellings returns a path as it is, with the links above it resolved, and with all resolved.
func spellings(path string) []string {
	dir, _ := tree.Physical(filepath.Dir(path))
	physical, _ := tree.Physical(path)
	return []string{path, filepath.Join(dir, filepath.Base(path)), physical}
}

// findUnreadFiles looks for hooks where people put them by mistake. Beside hooks that the project does register,
// such a file is more likely a template.
func (s *Survey) findUnreadFiles() {
	proper := s.Host.SharedFile(s.Project).Path
	if !s.hasProject() || s.source(Project) != nil || len(s.Plugins) > 0 {
		return
	}
	for _, name := range s.Host.Mistaken {
		file := filepath.Join(s.Project, name)
		if s.leavesScope(file) {
			continue
		}
		if doc, err := jsondoc.Read(file); err == nil && claudeShaped(doc.Root.Get("hooks")) {
			stray := Stray{Origin: Origin{File: file}, Proper: proper}
			s.identify(&stray.Origin, "misplaced hooks", name)
			s.Strays = append(s.Strays, stray)
		}
	}
}
