package survey

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/hookproof/hookproof/internal/disk/gitrepo"
	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/doctor/canary"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/hookfile"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/plugin/inventory"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// Install is one of our installs, or the place of one that a workspaceOpen entry names.
type Install struct {
	Origin
	Found *record.Install
	Flags advice.Target // what an advised command needs to mean this install and no other
	// SourceKnown says that this machine has a record of where the install came from.
	SourceKnown bool

	Hooks          *Source           // the file that holds its entries; nil if there is none
	Disabled       []record.Disabled // each hook that is switched off
	MissingEntries []hookfile.Entry  // moved hooks that are gone from it
	Drift          record.Drift
	DriftErr       error
	Added          []string // files that Cursor would load and the receipt does not list; slash paths below the base

	// Of a project install:
	Entry                   *Hook                // the workspaceOpen entry that loads it, if any
	Problems                []*inventory.Problem // what the loader refuses
	Loaded                  int                  // the number of plugins in its inventory that the loader accepts
	Loader                  Loader
	RuleMissing, RuleEdited bool
	GitIgnored              []string // slash paths below the project
	GitLacksRunBit          []string
	GitErr                  error // why git told neither

	// Of a profile install:
	Binding error    // why it is not in the profile that it was made in
	Deleted []string // plugins whose folder is gone
	Stage   Stage
}

// Recorded returns the options that the install was made with.
func (i *Install) Recorded() record.Options {
	if i == nil || i.Found.Receipt == nil {
		return record.Options{}
	}
	return i.Found.Receipt.Options
}

// LostLink reports whether a file was installed as a link, and a checkout has made a text file of it.
func (i *Install) LostLink(file string) bool {
	name, err := filepath.Rel(i.Found.Base, file)
	name = filepath.ToSlash(name)
	return err == nil && slices.Contains(i.Drift.Converted, name) && i.Found.Receipt.Links[name] != ""
}

// InstallAt returns the install that findings know by root, or nil.
func (s *Survey) InstallAt(root string) *Install {
	return lists.Find(s.Installs, func(install *Install) bool { return install.Install == root })
}

// Loader describes the programs that a launcher can run.
type Loader struct {
	Path     string // of the native loader
	Present  bool
	NoRunBit bool
	BuiltFor record.Platform // zero if it is no program
	Wanted   record.Platform
	Fallback command.Presence // of hookproof on PATH
}

// Transaction is what unfinished work has left in a project or a profile.
type Transaction struct {
	Root string
	txn.Pending
}

// readProjectInstalls must follow readFiles. What takes time goes on in the background.
func (s *Survey) readProjectInstalls(ctx context.Context, found []*record.Install) {
	hooks := s.source(Project)
	loaders := map[*record.Install][]*Hook{}
	for _, hook := range s.Hooks() {
		if hook.Source != hooks || hook.Event != cursor.WorkspaceOpen {
			continue
		}
		ns, legacy, ok := record.LoaderCall(s.Project, hook.Command)
		if !ok {
			continue
		}
		called := lists.Find(found, func(i *record.Install) bool { return i.Namespace() == ns })
		if called == nil {
			called = record.InProject(s.Project, ns)
			found = append(found, called)
		}
		if !legacy || called.State != record.Recorded {
			loaders[called] = append(loaders[called], hook)
		}
	}
	for _, one := range found {
		install := s.addInstall(one, "install "+one.Name, hooks)
		install.Flags = one.Narrow(s.Commands.InProject(), found)
		s.managed = append(s.managed, one.Base)
		for _, hook := range loaders[one] {
			install.Entry, hook.Install, hook.Loads = hook, one.Base, install
		}
		if !one.State.Vacant() {
			s.auditInGit(ctx, install)
			s.readManagedRoot(install)
		}
	}
}

func (s *Survey) source(kind Kind) *Source {
	return lists.Find(s.Sources, func(source *Source) bool { return source.Kind == kind })
}

// addInstall adds an install, and claims the entries that it moved into hooks.
func (s *Survey) addInstall(found *record.Install, subject string, hooks *Source) *Install {
	root := found.ID()
	install := &Install{Origin: Origin{File: root, Install: root}, Found: found, Hooks: hooks}
	s.identify(&install.Origin, subject, string(found.Mode))
	install.SourceKnown = found.Origin() != record.Source{}
	install.Disabled = found.DisabledHooks()
	s.Installs = append(s.Installs, install)
	var document *jsondoc.Node
	if hooks != nil {
		document = hooks.Root
		for _, hook := range hooks.Hooks {
			if hook.Owner == found.Owner() {
				hook.Install = root
			}
		}
	}
	if found.Receipt == nil || found.State == record.Legacy {
		return install
	}
	if hooks == nil || hooks.Doc != nil {
		install.MissingEntries = found.MissingEntries(document)
	}
	if found.Mode != record.MarketplaceMode { // git tells of what was added to a stage
		s.background.Go(func() { install.Added = found.AddedComponents() })
	}
	if !s.Omit.Drift {
		s.background.Go(func() { install.Drift, install.DriftErr = found.Compare() })
	}
	return install
}

func (s *Survey) readManagedRoot(install *Install) {
	found := install.Found
	plugins, problems := found.Root(install.Flags).Load()
	install.Problems, install.Loaded = problems, len(plugins)
	notLoaded := ""
	switch {
	case len(problems) > 0:
		notLoaded = "the loader refuses " + install.Subject + ", and with it all of its plugins"
	case install.Hooks != nil && install.Hooks.NotLoaded != "":
		notLoaded = "Cursor rejects the project's hooks file, which holds the entry that loads the plugin"
	case install.Entry == nil:
		notLoaded = "no workspaceOpen entry loads " + install.Subject
	}
	for _, plugin := range plugins {
		s.addPlugin(&Plugin{
			Origin: Origin{Install: install.Install}, Kind: InstalledPlugin, Root: plugin.Root, Described: plugin,
			Channel: install.Subject, NotLoaded: notLoaded,
		})
	}
	if found.State == record.Recorded && found.Receipt.Rule != "" {
		rule, err := tree.ReadFile(found.Abs(found.Namespace().Rule()), jsondoc.MaxSize)
		install.RuleMissing = tree.Absent(err)
		install.RuleEdited = err == nil && tree.Sum(tree.LF(rule)) != found.Receipt.Rule
	}
	loader := Loader{
		Path:   filepath.Join(found.Base, layout.NativeLoader(s.HostOS)),
		Wanted: record.Platform{OS: s.HostOS, Arch: runtime.GOARCH},
	}
	if info, err := os.Stat(loader.Path); err == nil {
		loader.Present, loader.NoRunBit = true, s.HostOS != command.Windows && info.Mode()&0o100 == 0
		loader.BuiltFor, _ = record.PlatformOf(loader.Path) // one that cannot be read is no program either
	}
	if (!loader.Present || loader.NoRunBit) && !s.ProjectOnly {
		fallback := command.Resolve("hookproof", command.Env{OS: s.HostOS})
		loader.Fallback = command.Probe(fallback, s.machine).Runs[0].Facts.Program.Presence
	}
	install.Loader = loader
}

// auditInGit asks git what a teammate's clone would lack. Outside a repository no program is started.
func (s *Survey) auditInGit(ctx context.Context, install *Install) {
	found := install.Found
	if found.State != record.Recorded || gitrepo.WorkTree(s.Project) == "" {
		return
	}
	inBase := func(name string) string { return path.Join(found.BasePath, name) }
	files := append(lists.Map(found.Receipt.Paths(), inBase), found.ReceiptFile, layout.ProjectHooks)
	if found.Receipt.Rule != "" {
		files = append(files, found.Namespace().Rule())
	}
	git, executables := gitrepo.Git{Env: s.Env}, lists.Map(found.Receipt.Executables, inBase)
	s.background.Go(func() {
		install.GitIgnored, install.GitLacksRunBit, install.GitErr = git.Audit(ctx, s.Project, files, executables)
	})
}

// Repository returns the top of the git work tree that holds a project, or else the project.
func Repository(project string) string { return cmp.Or(gitrepo.WorkTree(project), project) }

// findLeftovers looks for the canaries and transactions of our own runs in a project or a profile.
func (s *Survey) findLeftovers(root string, target func(string) txn.Target) {
	if root == "" || s.Omit.Evidence {
		return
	}
	if trace := canary.Inspect(target(root), s.Now); trace.Path != "" {
		s.Evidence.Canaries = append(s.Evidence.Canaries, trace)
	}
	if physical, err := tree.Physical(root); err == nil {
		s.Transactions = append(s.Transactions, Transaction{root, txn.Inspect(target(physical))})
	}
}
