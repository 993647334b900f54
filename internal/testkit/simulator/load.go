package simulator

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dlclark/regexp2"
	"github.com/tailscale/hujson"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/host/cursor"
)

const pluginChannel = "claude-plugin"

// source is a hooks file or a plugin.
type source struct {
	channel string
	file    string
	dir     string
	local   bool

	read    bool
	refused bool
	content []byte
	hooks   map[string][]entry
}

func (s *source) ofClaudeCode() bool { return strings.HasPrefix(s.channel, "claude") }

type entry struct {
	Command    string
	Matcher    string
	Timeout    float64
	FailClosed bool
	Args       []string // Claude's shape
	Hooks      []entry  // Claude's shape
}

type hook struct {
	entry
	source *source
}

func (w *Window) profile(parts ...string) string {
	return filepath.Join(append([]string{w.Home, ".cursor"}, parts...)...)
}

func (w *Window) hooksFiles() []*source {
	var files []*source
	add := func(wanted bool, channel, dir string, file ...string) {
		if wanted {
			path := filepath.Join(append([]string{dir}, file...)...)
			files = append(files, &source{channel: channel, dir: dir, file: path})
		}
	}
	add(true, "project", w.Workspace, ".cursor", "hooks.json")
	add(true, "user", w.profile(), "hooks.json")
	add(w.ThirdParty, "claude-project-local", w.Workspace, ".claude", "settings.local.json")
	add(w.ThirdParty, "claude-project", w.Workspace, ".claude", "settings.json")
	add(w.ThirdParty, "claude-user", filepath.Join(w.Home, ".claude"), "settings.json")
	return files
}

// refresh loads a hooks file if it was saved since the last look.
func (w *Window) refresh(file *source) {
	if strings.Contains(file.channel, "project") && w.linked(file.file) {
		if file.channel == "project" && !file.refused {
			w.log.line("%s", cursor.LogLinkRefused)
		}
		file.read, file.refused, file.hooks = false, true, nil
		return
	}
	file.refused = false
	content, missing := os.ReadFile(file.file)
	if file.read && bytes.Equal(content, file.content) {
		return
	}
	claude := file.ofClaudeCode()
	hooks, err := parseHooks(content, claude, file.channel == "project" || file.channel == "user")
	file.read, file.content, file.hooks = true, content, hooks
	switch {
	case claude:
	case missing != nil && file.channel == "project":
		w.log.line("ERROR: Failed to parse project hooks configuration")
	case missing != nil:
		w.log.line("No %s hooks configuration found", file.channel)
	case err != nil:
		w.log.line("ERROR: Invalid %s config: %v", file.channel, err)
		w.log.line("ERROR: Failed to parse %s hooks configuration", file.channel)
	default:
		count := len(slices.Concat(slices.Collect(maps.Values(hooks))...))
		events := strings.Join(slices.Sorted(maps.Keys(hooks)), ", ")
		w.log.line("Loaded %d %s hook(s) for steps: %s", count, file.channel, events)
	}
}

// linked reports whether a file of the workspace exists, and is reached through a link below the workspace's root.
func (w *Window) linked(file string) bool {
	root, rootErr := filepath.EvalSymlinks(w.Workspace)
	target, targetErr := filepath.EvalSymlinks(file)
	return rootErr == nil && targetErr == nil && target != filepath.Join(root, strings.TrimPrefix(file, w.Workspace))
}

// decode is lenient about comments and a byte-order mark, on which Cursor's behaviour is not established.
func decode(content []byte, into any) error {
	standard, err := hujson.Standardize(slices.Concat(bytes.TrimPrefix(content, []byte("\uFEFF")), []byte("\n")))
	if err != nil {
		return err
	}
	return json.Unmarshal(standard, into)
}

func parseHooks(content []byte, claudeShape, needsVersion bool) (map[string][]entry, error) {
	var document struct {
		Version any
		Hooks   map[string][]entry
	}
	if err := decode(content, &document); err != nil {
		return nil, err
	}
	version, numeric := document.Version.(float64)
	if needsVersion && !numeric || numeric && !cursor.ValidVersion(version) {
		return nil, errors.New("version must be a number")
	}
	hooks := map[string][]entry{}
	for _, name := range slices.Sorted(maps.Keys(document.Hooks)) {
		event, mapped := cursor.FromClaudeEvent(name)
		_, native := cursor.Host.Event(name)
		switch {
		case native:
			for _, own := range document.Hooks[name] {
				own.Args = nil
				hooks[name] = append(hooks[name], own)
			}
		case claudeShape && mapped:
			for _, group := range document.Hooks[name] {
				for _, inner := range group.Hooks {
					inner.Matcher = cursor.FromClaudeMatcher(group.Matcher)
					hooks[event] = append(hooks[event], inner)
				}
			}
		case !claudeShape || !cursor.IsClaudeEvent(name):
			valid := strings.Join(cursor.Host.EventNames(), ", ")
			return nil, fmt.Errorf("%s: %s. Valid types are: %s", "Unknown hook type", name, valid)
		}
	}
	return hooks, nil
}

func (w *Window) localPlugins() []*source {
	if w.Gaps.LocalImports {
		return nil
	}
	var plugins []*source
	local := w.profile("plugins", "local")
	home, _ := tree.Physical(local) // with no folder there are no entries
	entries, _ := os.ReadDir(local)
	for _, item := range entries {
		root := filepath.Join(local, item.Name())
		if target, err := tree.Physical(root); err == nil && !tree.Within(home, target) {
			w.log.plugin("loadUserLocalPlugin %s rejected: symlink target %s is outside %s", item.Name(), target, local)
		} else if plugin := loadPlugin(root); plugin != nil {
			w.log.plugin("loadUserLocalPlugin %s loaded in 1ms", item.Name())
			plugin.local = true
			plugins = append(plugins, plugin)
		}
	}
	return plugins
}

// cachedPlugins takes every complete download for enabled.
func (w *Window) cachedPlugins() []*source {
	var plugins []*source
	pattern := w.profile("plugins", "cache", "*", "*", "*", cursor.CacheComplete)
	marks, _ := filepath.Glob(pattern) // the pattern is well formed
	for _, mark := range marks {
		if plugin := loadPlugin(filepath.Dir(mark)); plugin != nil {
			plugins = append(plugins, plugin)
		}
	}
	return plugins
}

// loadPlugin returns nil for a folder that is no plugin.
func loadPlugin(root string) *source {
	for _, folder := range []string{".cursor-plugin", ".claude-plugin", "."} {
		content, err := os.ReadFile(filepath.Join(root, folder, "plugin.json"))
		if err != nil {
			continue
		}
		var manifest struct {
			Name  string
			Hooks json.RawMessage
		}
		if decode(content, &manifest) != nil || manifest.Name == "" {
			return nil
		}
		document, path := []byte(manifest.Hooks), ""
		if document == nil || json.Unmarshal(document, &path) == nil {
			document, _ = os.ReadFile(filepath.Join(root, cmp.Or(path, cursor.PluginHooks))) // a plugin need have none
		}
		hooks, _ := parseHooks(document, true, false) // a rejected document leaves the plugin without hooks
		return &source{channel: pluginChannel, dir: root, hooks: hooks}
	}
	return nil
}

func matches(pattern, subject string) bool {
	re, err := regexp2.Compile(pattern, regexp2.ECMAScript)
	if err != nil {
		return pattern == "*"
	}
	found, _ := re.MatchString(subject) // it fails only on a time limit, and there is none
	return found
}
