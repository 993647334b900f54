// Package survey reads a project and a profile once, into values: everything that
// a host would load hooks from, and what each hook would execute. It writes nothing,
// runs no hook, and does not fail: what cannot be read is part of the result.
package survey

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/script/follow"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/claude"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// Options say what to survey, and on which machine. Paths are absolute, as the user spelt them.
type Options struct {
	// Host is the agent whose hooks are surveyed. Take reads nil as Cursor.
	Host *host.Host

	Project string // empty if there is none
	Profile string // the user's folder of the host, such as ~/.cursor; empty if there is none
	Home    string
	// Commands spells the commands that findings advise.
	Commands advice.Commands
	// ProjectOnly reads nothing outside the project.
	ProjectOnly bool
	// Omit names the parts that the caller has no use for.
	Omit Parts
	// AllStaged reads every plugin of a staged marketplace, also one of which Cursor has its own copy.
	AllStaged bool
	// DependenciesPending says that dependencies may not be installed yet, so a missing one is at most a warning.
	DependenciesPending bool

	HostOS string // the system that we run on, as in runtime.GOOS
	OS     string // the system that the user asks about; empty for HostOS
	Env    []string
	Getenv func(string) string
	Now    time.Time

	AllowEvents []string // events of a newer release of the host
	Logs        string   // a folder to read Cursor's logs from, in place of the usual one

	// Drafts lets --fix judge its edits before it writes any.
	Drafts tree.Drafts
	// Earlier, if set, differs only by Drafts or by Host. The code that they leave alone is not followed again.
	Earlier *Survey
}

// Parts selects among the optional parts of a survey.
type Parts struct {
	Evidence     bool // Cursor's logs and builds, and what our runs have left: canaries, locks and journals
	Drift        bool // the comparison of installed files with their receipts
	Surroundings bool // what bears on no install: hooks of subfolders, the rules and skills of .cursor folders
}

// TargetOS returns the system for which commands are judged.
func (o Options) TargetOS() string {
	return cmp.Or(o.OS, o.HostOS)
}

// Event returns what is known of an event, which for one of AllowEvents is only its name.
func (o Options) Event(name string) (host.Event, bool) {
	event, known := cmp.Or(o.Host, cursor.Host).Event(name)
	return event, known || slices.Contains(o.AllowEvents, name)
}

// IsCursor reports whether the host is Cursor. Installs, logs, canaries and the import of Claude Code's hooks
// are its alone.
func (s *Survey) IsCursor() bool { return s.Host == cursor.Host }

// Survey is what was found.
type Survey struct {
	Options
	Sources []*Source // ordered by Kind
	Plugins []*Plugin
	// Marketplace is the one that the project itself publishes, if any.
	Marketplace *Marketplace
	Strays      []Stray
	Unseen      []Unseen
	Folders     []*Folder
	TeamFolders []string // where a team's hooks are synced to
	NestedHooks []string // the hooks files of the project's subfolders
	NestedErr   error    // why git did not list them

	Installs     []*Install
	Transactions []Transaction

	// Evidence is what was observed of Cursor itself.
	Evidence Evidence

	// TrustKnown says that the hooks' Trust was looked up.
	TrustKnown bool

	settings        []settingsFile // in the order of the host's files
	managed         []string       // folders that an installer owns, ours or Cursor's
	physicalProject string         // with links resolved; set if ProjectOnly
	machine         *command.Machine
	reader          *follow.Reader
	subjects        map[string]bool
	background      sync.WaitGroup // digests, git and scripts, which take longer than all the rest
}

// Unseen is a place that may hold hooks, and was not read.
type Unseen struct {
	Path, Reason string
	Line         int  // of a fault in the file, or zero
	Failed       bool // reading was tried and failed; otherwise it was left out on purpose
}

// Take surveys what the options name.
func Take(ctx context.Context, options Options) *Survey {
	s := newSurvey(options)
	if s.IsCursor() {
		s.takeForCursor(ctx)
	} else {
		s.takeBySettings()
	}
	return s
}

func newSurvey(options Options) *Survey {
	s := &Survey{Options: options, subjects: map[string]bool{}}
	s.Host = cmp.Or(s.Host, cursor.Host)
	s.machine = &command.Machine{OS: s.HostOS, Path: s.Getenv("PATH"), Home: s.Home, Drafts: s.Drafts}
	if s.ProjectOnly {
		s.machine.Confine, s.Profile = s.Project, ""
		s.physicalProject, _ = tree.Physical(s.Project)
	}
	return s
}

// takeForCursor reads what every host has, and with it what is Cursor's alone.
func (s *Survey) takeForCursor(ctx context.Context) {
	var inProject, inProfile []*record.Install
	if s.Project != "" {
		inProject = record.AllInProject(s.Project)
	}
	if s.Profile != "" {
		inProfile = record.AllInProfile(s.Profile)
	}
	if s.Project != "" && !s.Omit.Surroundings {
		s.background.Go(func() { s.findNestedHooks(ctx) })
	}
	s.readFiles(inProject, inProfile)
	s.readProjectInstalls(ctx, inProject)
	if s.Profile != "" {
		s.readProfileInstalls(ctx, inProfile)
		s.readLocalPlugins()
		s.readCachedPlugins()
	}
	s.readPublished()
	if s.Profile != "" {
		s.readCLIPlugins()
		s.findTeamFolders()
	}
	s.readClaudeSettings()
	s.dropClaudeCopies()
	if s.Home != "" && !s.ProjectOnly {
		s.readEnabledPlugins(claude.Host, filepath.Join(s.Home, cursor.ClaudeFolder))
	}
	hooks := s.Hooks()
	s.background.Go(func() { s.readScripts(hooks) })
	s.readContent()
	s.findStrays()
	slices.SortStableFunc(s.Sources, func(a, b *Source) int { return int(a.Kind - b.Kind) })
	s.findLeftovers(s.Project, txn.Project)
	s.findLeftovers(s.Profile, txn.Profile)
	s.background.Wait()
	s.observe()
}

// identify gives a thing its ID, and a subject that nothing else in the survey has, with the qualifier if needed.
func (s *Survey) identify(thing *Origin, name, qualifier string) {
	unique := name
	if s.subjects[unique] {
		unique = name + " (" + qualifier + ")"
	}
	for n := 2; s.subjects[unique]; n++ {
		unique = fmt.Sprintf("%s (%s, %d)", name, qualifier, n)
	}
	s.subjects[unique] = true
	thing.ID, thing.Subject = len(s.subjects), unique
}

// leavesScope reports whether a path of the project leads out of it when nothing else may be read.
func (s *Survey) leavesScope(path string) bool {
	if !s.ProjectOnly {
		return false
	}
	physical, err := tree.Physical(path)
	return err == nil && !tree.Within(s.physicalProject, physical)
}

// outOfScope is leavesScope for a place that may hold hooks, which it notes as unseen.
func (s *Survey) outOfScope(path string) bool {
	if !s.leavesScope(path) {
		return false
	}
	s.Unseen = append(s.Unseen, Unseen{Path: path, Reason: "it is a link that leaves the project"})
	return true
}

// folders lists the names in dir that may be folders, but for hidden ones.
func (s *Survey) folders(dir string) []string {
	entries, err := os.ReadDir(dir)
	if err != nil && !tree.Absent(err) {
		s.Unseen = append(s.Unseen, Unseen{Path: dir, Reason: tree.Reason(err), Failed: true})
	}
	var names []string
	for _, entry := range entries {
		kind := tree.KindOf(entry.Type())
		if (kind == tree.Dir || kind == tree.Link) && !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, entry.Name())
		}
	}
	return names
}

// Hooks returns the hooks of all sources.
func (s *Survey) Hooks() []*Hook {
	var hooks []*Hook
	for _, source := range s.Sources {
		hooks = append(hooks, source.Hooks...)
	}
	return hooks
}

// Fixable reports whether --fix may change a file: one in the project or the
// profile that neither we nor Cursor installed. It goes by the path's text.
func (s *Survey) Fixable(file string) bool {
	within := func(root string) bool { return root != "" && tree.Within(root, file) }
	return (within(s.Project) || within(s.Profile)) && !slices.ContainsFunc(s.managed, within)
}

// Managed reports whether a physical path lies in a folder that an installer owns, however a link leads there.
func (s *Survey) Managed(physical string) bool {
	return slices.ContainsFunc(s.managed, func(root string) bool {
		root, err := tree.Physical(root)
		return err == nil && tree.Within(root, physical)
	})
}

// For returns the options for another host, whose profile is where that host looks for it.
func (o Options) For(h *host.Host) Options {
	if h == cmp.Or(o.Host, cursor.Host) {
		o.Host = h
		return o
	}
	o.Host, o.Profile = h, ""
	if moved := o.Getenv(h.FolderVariable); h.FolderVariable != "" && filepath.IsAbs(moved) {
		o.Profile = moved
	} else if o.Home != "" {
		o.Profile = filepath.Join(o.Home, h.Folder)
	}
	return o
}

// SignOfUse returns a file of the host's own that holds hooks, enables plugins or publishes one, or "" if there is
// none. It is much cheaper than a survey.
func (o Options) SignOfUse() string {
	s := newSurvey(o)
	for _, file := range s.files() {
		if !s.leavesScope(file.Path) && s.declaresHooks(file) {
			return file.Path
		}
	}
	var signs []string
	if rules := s.Host.Plugins; s.Project != "" {
		signs = []string{filepath.Join(s.Project, rules.Manifests[0]), filepath.Join(s.Project, rules.Marketplaces[0])}
	}
	if s.IsCursor() && s.Profile != "" {
		signs = append(signs,
			filepath.Join(s.Profile, cursor.LocalPlugins), filepath.Join(s.Profile, cursor.PluginCache))
	}
	return lists.Find(signs, tree.Seen)
}

// declaresHooks reports whether a file may bring hooks. One that cannot be read may.
func (s *Survey) declaresHooks(file host.File) bool {
	if !file.Settings {
		return tree.Seen(file.Path)
	}
	doc, err := readPlace(file)
	if err != nil {
		fault, ok := errors.AsType[*jsondoc.Error](err)
		return !tree.Absent(err) && (!ok || fault.Fault != jsondoc.Empty)
	}
	return s.holdsHooks(doc.Root) ||
		!s.ProjectOnly && len(enabledIn([]settingsFile{{Doc: doc}}, s.Host.Settings.Enabled)) > 0
}
