package hooktest

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/doctor/canary"
	"github.com/hookproof/hookproof/internal/doctor/check"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/host/hosts"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/secret"
)

// personalSettings lies in a project, but belongs to one user and is not committed.
const personalSettings = "settings.local.json"

// Suite is hooks that run together, and the cases for them: a project with its installs, or one plugin.
type Suite struct {
	Name    string // "project", "plugin guard"
	File    string // its usual test file, which need not exist
	Survey  *survey.Survey
	plugin  *survey.Plugin // nil for a project
	sources []*survey.Source
	Hooks   []*survey.Hook
	// rejections are the files that Cursor would not load. Each fails every case.
	rejections []Failure

	files   []string
	Cases   []*Case
	reached map[*survey.Hook]bool
}

// FindRoot returns the nearest folder at or above dir that is a project, a plugin or a marketplace, or "".
// The home directory is none of these: its .cursor is the profile.
func FindRoot(dir, home string) string {
	for _, candidate := range tree.Upward(dir) {
		if tree.SameFile(candidate, home) {
			break
		}
		if tree.HoldsAny(candidate, cursor.Folder, ".git", ".claude", ".codex") || isPublished(candidate) {
			return candidate
		}
	}
	return ""
}

// CheckRoot refuses a project in which a command, run in dir, cannot find what it needs, such as "cases".
func CheckRoot(where survey.Options, dir, command, needs string) error {
	switch {
	case where.Project == "":
		return &advice.Problem{
			Cause: "there are no " + needs + ": neither " + dir + " nor a folder above it is a project or a plugin",
			Fix:   "Name one with --project DIR, or start with `hookproof init EVENT`.",
		}
	case !tree.IsFolder(where.Project):
		return advice.Usagef("--project: %s is not a folder", where.Project)
	case tree.SameFile(where.Project, where.Home):
		return advice.Usagef("--project: the home directory holds your own hooks, which a %s never runs", command)
	}
	return nil
}

// projectOf returns the project in which a plugin's folder is installed, or else the folder itself.
// What an installed plugin's hooks do depends on that project, which must load them and may hold them itself.
func projectOf(dir string) string {
	project := filepath.Join(dir, "..", "..", "..", "..") // from .cursor/NS/plugins/NAME
	if !tree.Within(filepath.Join(project, cursor.Folder), dir) {
		return dir
	}
	for _, install := range record.AllInProject(project) {
		if tree.Within(install.Base, dir) {
			return project
		}
	}
	return dir
}

// isPublished reports whether a folder is a plugin or a marketplace.
func isPublished(dir string) bool {
	return tree.HoldsAny(dir, ".cursor-plugin", ".claude-plugin", ".codex-plugin")
}

// findSuites returns the suites of the named files, or else all those of the project, with or without a test file.
func findSuites(ctx context.Context, options Options) ([]*Suite, []Mistake) {
	if len(options.Files) == 0 && projectOf(options.Project) != options.Project {
		options.Files = []string{filepath.Join(options.Project, PluginFile)}
	}
	if len(options.Files) > 0 {
		return suitesOfFiles(ctx, options)
	}
	suites := suitesIn(ctx, options.Options, options.Project)
	mistakes := suites[0].unlisted()
	for _, s := range suites {
		if tree.Exists(s.File) {
			s.files = []string{s.File}
		}
	}
	if len(mistakes) == 0 && !slices.ContainsFunc(suites, func(s *Suite) bool { return len(s.files) > 0 }) {
		expected := suites[0]
		if len(expected.Hooks) == 0 {
			expected = suites[min(1, len(suites)-1)]
		}
		mistakes = append(mistakes, Mistake{Place{File: expected.File},
			"there are no cases, since this file does not exist",
			`create it with {"version": 1, "cases": [` + exampleCase + "]}, or start with `hookproof init EVENT`"})
	}
	return suites, mistakes
}

// unlisted tells of the plugins that the marketplace cannot list, which would drop out of the run with their cases.
func (s *Suite) unlisted() (mistakes []Mistake) {
	if marketplace := s.Survey.Marketplace; marketplace != nil && !marketplace.MayBeInactive {
		for _, problem := range marketplace.Problems {
			fault := problem.Detail
			mistakes = append(mistakes, Mistake{Place{fault.Path, fault.Line, fault.Column}, fault.Cause, fault.Fix})
		}
	}
	return mistakes
}

func suitesOfFiles(ctx context.Context, options Options) (chosen []*Suite, mistakes []Mistake) {
	byRoot := map[string][]*Suite{}
	for _, file := range options.Files {
		root := FindRoot(filepath.Dir(file), options.Home)
		inAPluginOfTheProject := isPublished(root) && tree.Within(options.Project, root)
		if root == "" || options.ProjectNamed && !inAPluginOfTheProject {
			root = options.Project
		}
		if root == "" {
			mistakes = append(mistakes,
				Mistake{Place{File: file}, "lies in no project or plugin", "name one with --project DIR"})
			continue
		}
		root = projectOf(root)
		if byRoot[root] == nil {
			byRoot[root] = suitesIn(ctx, options.Options, root)
		}
		s := ownerOf(file, byRoot[root])
		if !slices.Contains(chosen, s) {
			chosen = append(chosen, s)
		}
		if !slices.Contains(s.files, file) {
			s.files = append(s.files, file)
		}
	}
	return chosen, mistakes
}

// ownerOf picks the suite for a test file among those of suitesIn.
func ownerOf(file string, suites []*Suite) *Suite {
	project, owner := suites[0], suites[0]
	root := project.Survey.Project
	if tree.Within(filepath.Join(root, cursor.Folder), file) {
		return project
	}
	for _, s := range suites[1:] {
		switch {
		case s.plugin.Root != root && tree.Within(s.plugin.Root, file):
			return s
		case s.plugin.Root == root:
			owner = s
		}
	}
	return owner
}

// suitesIn surveys a folder. The first suite is that of the project, and one follows for each plugin developed there.
func suitesIn(ctx context.Context, options survey.Options, root string) []*Suite {
	options.Project, options.ProjectOnly = root, true
	options.Omit = survey.Parts{Evidence: true, Drift: true}
	surveyed := survey.Take(ctx, options)
	project := &Suite{Name: "project", File: projectFile(surveyed), Survey: surveyed}
	for _, source := range surveyed.Sources {
		if source.Kind != survey.SourcePlugin && filepath.Base(source.File) != personalSettings {
			project.sources = append(project.sources, source)
		}
	}
	suites := []*Suite{project}
	for _, plugin := range surveyed.Plugins {
		if plugin.Kind == survey.SourcePlugin {
			suites = append(suites, &Suite{
				Name: plugin.Subject, File: filepath.Join(plugin.Root, PluginFile), Survey: surveyed,
				plugin: plugin, sources: plugin.Sources,
			})
		}
	}
	rejecting := check.Run(surveyed, check.Experiments{}, func(f diag.Finding) bool { return !f.RejectsFile })
	for _, s := range suites {
		s.reached = map[*survey.Hook]bool{}
		s.findRejections(rejecting)
		for _, source := range s.sources {
			for _, hook := range source.Hooks {
				// Calling a canary would pass for Cursor's call in a --live that is waiting.
				if !canary.IsCommand(hook.Command) {
					s.Hooks = append(s.Hooks, hook)
				}
			}
		}
	}
	return suites
}

// findRejections notes what keeps Cursor from loading hooks of the suite. It takes the doctor's findings on that.
func (s *Suite) findRejections(findings []diag.Finding) {
	if s.plugin != nil && s.plugin.NotLoaded != "" {
		s.reject(Place{File: s.plugin.File}, s.plugin.NotLoaded)
		return
	}
	for _, source := range s.sources {
		at := slices.IndexFunc(findings, func(f diag.Finding) bool { return f.File == source.File && source.Off == nil })
		if at >= 0 {
			f := findings[at]
			failure := Failure{Code: f.Code, Message: f.Message, Fix: f.Fix, At: &Place{f.File, f.Line, f.Column}}
			if !strings.Contains(failure.Message, "rejects") && !strings.Contains(failure.Message, "refuses") {
				failure.Message = s.Survey.Host.Name + " rejects this file: " + failure.Message
			}
			s.rejections = append(s.rejections, failure)
		} else if source.NotLoaded != "" {
			s.reject(Place{File: source.File}, source.NotLoaded)
		}
	}
	for _, install := range s.Survey.Installs {
		if at := (Place{File: install.File}); s.plugin == nil && len(install.Problems) > 0 {
			s.reject(at, "the loader refuses "+install.Subject+", and with it all of its plugins")
		} else if s.plugin == nil && len(install.MissingEntries) > 0 {
			s.reject(at, "hooks that "+install.Subject+" moved into the project's hooks file are gone from it")
		}
	}
	for _, unseen := range s.Survey.Unseen {
		if s.owns(unseen.Path) {
			s.reject(Place{File: unseen.Path}, "it was not read: "+unseen.Reason)
		}
	}
}

func (s *Suite) reject(at Place, reason string) {
	s.rejections = append(s.rejections, Failure{Message: reason, Fix: "`hookproof doctor` says more", At: &at})
}

// owns reports whether a path that the survey left unread would hold hooks of the suite.
func (s *Suite) owns(path string) bool {
	if s.plugin != nil {
		return tree.Within(filepath.Join(s.plugin.Root, "hooks"), path)
	}
	inOwnFolder := filepath.Dir(path) == filepath.Join(s.Survey.Project, s.Survey.Host.Folder)
	return !s.Survey.IsCursor() && inOwnFolder && filepath.Base(path) != personalSettings ||
		path == filepath.Join(s.Survey.Project, cursor.Folder, cursor.HooksFile) ||
		path == filepath.Join(s.Survey.Project, ".claude", "settings.json")
}

func projectFile(s *survey.Survey) string {
	// One file serves all hosts. A project without Cursor may keep it in another host's folder.
	for _, h := range slices.Concat([]*host.Host{s.Host}, hosts.All) {
		if file := filepath.Join(s.Project, h.Folder, filepath.Base(ProjectFile)); tree.Exists(file) {
			return file
		}
	}
	return filepath.Join(s.Project, ProjectFile)
}

// unreached lists the hooks that ran in no case, but for the entries with which our installs load their plugins.
func (s *Suite) unreached() (hooks []Hook) {
	for _, hook := range s.Hooks {
		if !s.reached[hook] && hook.Loads == nil {
			hooks = append(hooks, Describe(hook, neverRuns(hook)))
		}
	}
	return hooks
}

// neverRuns says why no case could run a hook, or is empty.
func neverRuns(hook *survey.Hook) string {
	if why := cmp.Or(hook.Source.NotLoaded, hook.Skipped(), hook.Needs()); why != "" || hook.Command != "" {
		return why
	}
	if nestedCommands(hook) != "" {
		return `the command is nested in "hooks", as for Claude Code, and the entry itself has none`
	}
	return "the entry has no command"
}

// Describe names a hook for a report, with the reason if it did not run.
func Describe(hook *survey.Hook, reason string) Hook {
	text := cmp.Or(hook.Command, nestedCommands(hook))
	if hook.Prompt {
		text = hook.Node.Get("prompt").Str()
	}
	return Hook{
		Place: placeOf(hook.Source.Doc, hook.Place()), Subject: hook.Source.Subject,
		Event: hook.Key.Text, Command: excerpt(text, lineLimit, secret.Mask), Reason: reason,
		unloaded: hook.Source.NotLoaded != "",
	}
}

// nestedCommands returns the commands of an entry in Claude Code's shape, in a file that Cursor reads in its own.
func nestedCommands(hook *survey.Hook) string {
	var commands []string
	for _, entry := range hook.Node.Get("hooks").Elements() {
		if command := entry.Get("command").Str(); command != "" {
			commands = append(commands, command)
		}
	}
	return strings.Join(commands, "; ")
}

// Suites returns the project, and each plugin that is developed in it, for a command that brings actions of its own.
// A file that the host would not load is among the mistakes.
func Suites(ctx context.Context, options survey.Options) (suites []*Suite, mistakes []Mistake) {
	suites = suitesIn(ctx, options, projectOf(options.Project))
	mistakes = suites[0].unlisted()
	for _, s := range suites {
		mistakes = append(mistakes, s.Rejected()...)
		if tree.Exists(s.File) {
			var found []Mistake
			s.Cases, found = readCases(s.Survey.Host, s.File)
			found = slices.DeleteFunc(found, func(m Mistake) bool { return m.Message == noCases })
			mistakes = append(mistakes, found...)
		}
	}
	return suites, mistakes
}

// Rejected returns what is known so far to keep hooks of the suite from being loaded.
func (s *Suite) Rejected() (mistakes []Mistake) {
	for _, rejection := range s.rejections {
		mistakes = append(mistakes, Mistake{*rejection.At, rejection.Message, rejection.Fix})
	}
	return mistakes
}
