package replay

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/text/quote"
	"github.com/hookproof/hookproof/internal/text/variables"
)

// Stage is the Cursor window in which actions are played. A copy may be changed, and shares its files.
type Stage struct {
	Survey  *survey.Survey
	Hooks   []*survey.Hook // those that take part, in the survey's order
	Environ []string
	host.Occasion

	scratch  string
	session  []string                // the variables that sessionStart hooks have set
	unloaded map[*survey.Plugin]bool // the installed plugins that their loader did not name
	paths    *sync.Map               // for environFor
}

// NewStage makes a stage with the sample files, which are none of the user's. Call Close when done.
// Without a workspace it gets an empty folder as one.
func NewStage(s *survey.Survey, hooks []*survey.Hook, workspace string) (*Stage, error) {
	scratch, err := os.MkdirTemp("", "hookproof-replay-")
	if err != nil {
		return nil, err
	}
	stage := &Stage{Survey: s, Hooks: hooks, Environ: s.Env, scratch: scratch, unloaded: map[*survey.Plugin]bool{}}
	stage.paths = new(sync.Map)
	stage.Workspace = cmp.Or(workspace, filepath.Join(scratch, "project"))
	stage.File = filepath.Join(scratch, host.SampleFileName)
	stage.Transcript = filepath.Join(scratch, "transcript.jsonl")
	if err := stage.Reset(); err != nil {
		stage.Close()
		return nil, err
	}
	return stage, nil
}

// Reset undoes what hooks have done to the stage's own files.
func (s Stage) Reset() error {
	// The files are made anew, not truncated: on ext4 that would wait for the disk.
	err := errors.Join(os.RemoveAll(s.File), os.RemoveAll(s.Transcript),
		os.WriteFile(s.File, []byte(host.SampleFileContent), 0o600), os.WriteFile(s.Transcript, nil, 0o600))
	if tree.Within(s.scratch, s.Workspace) {
		err = errors.Join(err, tree.RemoveScratch(s.Workspace), os.Mkdir(s.Workspace, 0o700))
	}
	return err
}

// Close removes the stage's own files.
func (s Stage) Close() { _ = tree.RemoveScratch(s.scratch) }

// With returns the stage with other hooks.
func (s Stage) With(hooks ...*survey.Hook) Stage {
	s.Hooks = hooks
	return s
}

// Loaders returns the workspaceOpen entries through which Cursor would come by the stage's installed plugins.
func (s Stage) Loaders() (entries []*survey.Hook) {
	for _, hook := range s.Hooks {
		if source := hook.Source; source.Kind == survey.InstalledPlugin && source.NotLoaded == "" {
			if entry := s.Survey.InstallAt(source.Install).Entry; !slices.Contains(entries, entry) {
				entries = append(entries, entry)
			}
		}
	}
	return entries
}

// Remember keeps for later plays what Cursor keeps of a run: the variables of a sessionStart hook, and which plugins
// a loader named. It returns the plugins with hooks that a loader failed to name, whose hooks no longer run.
func (s *Stage) Remember(trial *Trial) (lost []*survey.Plugin) {
	s.session = slices.Concat(s.session, trial.Environ())
	install := trial.Entry.Loads
	if install == nil || trial.Absence != Ran {
		return nil
	}
	for _, plugin := range s.Survey.Plugins {
		isRoot := func(path string) bool { return tree.SameFile(path, plugin.Root) }
		if plugin.Install == install.Install && len(plugin.Sources) > 0 && !slices.ContainsFunc(trial.PluginPaths, isRoot) {
			s.unloaded[plugin], lost = true, append(lost, plugin)
		}
	}
	return lost
}

// Absolute spells a path as Cursor sends it.
func (s Stage) Absolute(path string) string {
	if rest, inHome := strings.CutPrefix(path, "~/"); inHome && s.Survey.Home != "" {
		return filepath.Join(s.Survey.Home, rest)
	}
	if filepath.IsAbs(path) || strings.HasPrefix(path, "/") {
		return filepath.Clean(path)
	}
	return filepath.Join(s.Workspace, path)
}

// runnable returns a surveyed command hook as it is run here.
func (s Stage) runnable(event host.Event, entry *survey.Hook) Hook {
	hook := Hook{
		Event: event, Command: entry.Command, FailClosed: entry.FailClosed, Claude: entry.Claude,
		Background: entry.Background,
		Dir:        cmp.Or(entry.Dir, s.Workspace), PluginRoot: entry.Source.PluginRoot(),
		Timeout: time.Duration(min(entry.Timeout, 1e9) * float64(time.Second)),
	}
	if entry.CannotStart {
		hook.Command = quote.Sh(entry.CommandNode.Text)
	}
	if hook.PluginRoot != "" {
		hook.Dir = event.PluginDir(hook.PluginRoot, s.Workspace)
	}
	if limit := entry.Node.Get("loop_limit"); limit.Is(jsondoc.Null) {
		hook.LoopLimit = NoLoopLimit
	} else if number, ok := limit.Float(); ok {
		hook.LoopLimit = int(max(1, min(number, 1e9)))
	}
	return hook
}

// marks is what Windows has been seen to put before a payload.
const marks = "\uFEFF\uFEFF"

// environFor returns the environment of an action's hooks. If the action has a program missing, each folder of PATH
// that holds it gives way to one with links to all else in it.
func (s Stage) environFor(action Action) ([]string, error) {
	environ := slices.Clone(s.Environ)
	for _, variable := range action.Env.Members() {
		environ = append(environ, variable.Key.Text+"="+variable.Str())
	}
	if action.Missing == "" {
		return environ, nil
	}
	path := variables.Get(environ, "PATH")
	once, _ := s.paths.LoadOrStore([2]string{path, action.Missing},
		sync.OnceValues(func() (string, error) { return s.pathWithout(path, action.Missing) }))
	path, err := once.(func() (string, error))()
	return append(environ, "PATH="+path), err
}

func (s Stage) pathWithout(path, program string) (string, error) {
	isProgram := func(entry os.DirEntry) bool {
		rest, found := strings.CutPrefix(entry.Name(), program)
		return found && slices.Contains([]string{"", ".exe", ".cmd", ".bat"}, strings.ToLower(rest))
	}
	var folders, mirrored []string
	for _, folder := range filepath.SplitList(path) {
		entries, _ := os.ReadDir(folder) // a folder that cannot be read hides nothing
		if !filepath.IsAbs(folder) || !slices.ContainsFunc(entries, isProgram) {
			folders = append(folders, folder)
			continue
		}
		// /bin is often a link to /usr/bin, which has thousands of files.
		if slices.ContainsFunc(mirrored, func(other string) bool { return tree.SameFile(other, folder) }) {
			continue
		}
		mirror, err := os.MkdirTemp(s.scratch, "path-")
		if err != nil {
			return "", err
		}
		for _, entry := range slices.DeleteFunc(entries, isProgram) {
			if err := os.Symlink(filepath.Join(folder, entry.Name()), filepath.Join(mirror, entry.Name())); err != nil {
				return "", err
			}
		}
		folders, mirrored = append(folders, mirror), append(mirrored, folder)
	}
	return strings.Join(folders, string(os.PathListSeparator)), nil
}
