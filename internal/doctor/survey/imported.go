package survey

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
)

// readClaudeSettings adds the hooks in Claude Code's settings, which Cursor imports.
func (s *Survey) readClaudeSettings() {
	hasProject := s.Project != "" && (s.ProjectOnly || !tree.SameFile(s.Project, s.Home))
	for _, file := range cursor.ClaudeFiles(s.places()) {
		switch imported := (Origin{MayBeInactive: true}); {
		case file.Scope == host.ScopeProject && hasProject:
			s.readFile(&Source{Origin: imported, Kind: ClaudeProject}, file)
		case file.Scope == host.ScopeProject && s.Project != "":
			// Opened as a workspace, the home directory has local settings too, which switch plugins on and off.
			if doc, err := jsondoc.Read(file.Path); err == nil {
				s.settings = append(s.settings, settingsFile{doc, file.Scope})
			}
		case file.Scope == host.ScopeUser && s.Home != "" && !s.ProjectOnly:
			s.readFile(&Source{Origin: imported, Kind: ClaudeUser}, file)
		}
	}
}

// claudeInstallPath picks among a plugin's installs the one for this project, or else the one for all projects.
// Version 1 of Claude Code's list has a single install in place of several.
func (s *Survey) claudeInstallPath(installs *jsondoc.Node) string {
	forAll := installs.Get("installPath").Str()
	for _, install := range installs.Elements() {
		project, path := install.Get("projectPath").Str(), install.Get("installPath").Str()
		if project == "" || install.Get("scope").Str() == "user" {
			forAll = cmp.Or(forAll, path)
		} else if tree.SameFile(project, s.Project) {
			return path
		}
	}
	return forAll
}

// readCLIPlugins adds the folders that the settings of Cursor's command-line agent name.
func (s *Survey) readCLIPlugins() {
	enabled := s.readList(filepath.Join(s.Profile, cursor.CLISettings)).Get(cursor.CLIEnabled)
	for _, entry := range slices.Concat(enabled.Elements(), enabled.Members()) {
		written, on := cmp.Or(entry.Str(), entry.Get("path").Str()), entry.Get("enabled")
		if written == "" || on.Is(jsondoc.Bool) && !on.True() {
			continue
		}
		s.readImported(&Plugin{
			Origin: Origin{MayBeInactive: true}, Kind: CLIPlugin, Root: s.pathFrom(s.Profile, written),
			Channel: cursor.CLIEnabled,
		}, cursor.CLIEnabled+" names it")
	}
}

// readList reads a file that lists plugins. It returns nil for one that is absent or cannot be read.
func (s *Survey) readList(file string) *jsondoc.Node {
	doc, err := jsondoc.Read(file)
	if err == nil {
		return doc.Root
	}
	var fault *jsondoc.Error
	if errors.As(err, &fault) && !tree.Absent(err) && fault.Fault != jsondoc.Empty {
		reason := "the file " + fault.Cause + ", so the plugins that it lists were not checked"
		s.Unseen = append(s.Unseen, Unseen{Path: file, Line: fault.Line, Reason: reason, Failed: true})
	}
	return nil
}

// readImported adds a plugin that a list names, unless its folder is absent or already surveyed.
func (s *Survey) readImported(plugin *Plugin, listed string) {
	switch {
	case !tree.IsFolder(plugin.Root):
		s.Unseen = append(s.Unseen, Unseen{Path: plugin.Root, Reason: listed + ", but this folder is not there"})
	case !s.hasPlugin(plugin.Root):
		s.readPlugin(plugin)
	}
}

// pathFrom makes a path from a settings file absolute.
func (s *Survey) pathFrom(folder, written string) string {
	if rest, found := strings.CutPrefix(filepath.ToSlash(written), "~/"); found {
		return filepath.Join(s.Home, rest)
	}
	if filepath.IsAbs(written) {
		return filepath.Clean(written)
	}
	return filepath.Join(folder, written)
}

// findTeamFolders notes where Cursor has synced a team's hooks. Their layout is not known, so they are not read.
func (s *Survey) findTeamFolders() {
	managed := filepath.Join(s.Profile, cursor.ManagedFolder)
	s.managed = append(s.managed, managed)
	for _, name := range s.folders(managed) {
		folder := filepath.Join(managed, name, cursor.TeamHooks)
		if strings.HasPrefix(name, cursor.TeamPrefix) && tree.IsFolder(folder) {
			s.TeamFolders = append(s.TeamFolders, folder)
		}
	}
}

// dropClaudeCopies marks the hooks of Claude Code's user file that Cursor leaves out,
// because one of its own files has the same command text for the same event.
func (s *Survey) dropClaudeCopies() {
	type registration struct{ event, command string }
	own, hooks := map[registration]bool{}, s.Hooks()
	for _, hook := range hooks {
		source := hook.Source
		if hook.Command != "" && source.NotLoaded == "" && !source.Kind.IsPlugin() && !source.Kind.IsClaude() {
			own[registration{hook.Event, hook.Command}] = true
		}
	}
	for _, hook := range hooks {
		hook.Dropped = hook.Source.Kind == ClaudeUser && own[registration{hook.Event, hook.Command}]
	}
}
