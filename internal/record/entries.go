package record

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/hookfile"
	"github.com/hookproof/hookproof/internal/hook/relocate"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/loader"
)

// Tag is the key under which a moved hook names its owner, plugin and version.
const Tag = relocate.Tag

// Owner returns the name by which tags refer to the install. It follows from
// the install's place, so its entries are known even without a receipt.
func (i *Install) Owner() string { return string(i.Mode) + "/" + i.Name }

// HasEntries reports whether the install relies on entries in its hooks file.
func (i *Install) HasEntries() bool {
	return i.Committed || i.Receipt != nil && len(i.Receipt.Entries) > 0
}

// LoaderEntry returns the workspaceOpen entry that the receipt's token stands for.
func (i *Install) LoaderEntry() hookfile.Entry {
	if i.State == Legacy {
		return hookfile.Command(cursor.WorkspaceOpen, i.Namespace().LegacyCommand(i.Receipt.Token))
	}
	return hookfile.Command(cursor.WorkspaceOpen, i.Namespace().Command(i.Receipt.Token))
}

// Tagged returns the entries of a hooks document that name the install as their owner.
func (i *Install) Tagged(document *jsondoc.Node) []hookfile.Entry {
	return slices.DeleteFunc(hookfile.Entries(document), func(entry hookfile.Entry) bool {
		return entry.Value.Get(Tag).Get("owner").Str() != i.Owner()
	})
}

// MissingEntries returns the moved hooks that the receipt records and the document lacks.
func (i *Install) MissingEntries(document *jsondoc.Node) []hookfile.Entry {
	return hookfile.Missing(i.Receipt.Entries, hookfile.Entries(document))
}

// LoaderCall reports which namespace of the project a workspaceOpen command
// would load, in any spelling: the launcher, the native loader, `hookproof
// load-plugins`, or, as legacy says, the earlier Node loader. A command that
// only mentions one of them, or that the loader would reject, is no call.
func LoaderCall(project, text string) (ns layout.Namespace, legacy, ok bool) {
	if !strings.Contains(text, layout.Loader) {
		return "", false, false
	}
	for _, run := range command.Resolve(text, command.Env{OS: command.Linux, Dir: project, ProjectRoot: project}).Runs {
		program := strings.TrimSuffix(filepath.Base(run.Program), ".exe")
		if program == "hookproof" && len(run.Args) > 0 && run.Args[0] == layout.Loader {
			if ns, err := loader.Namespace(run.Args[1:]); err == nil {
				return ns, false, true
			}
		}
		ns, err := loader.Namespace(run.Args)
		if err != nil || filepath.Dir(run.Script) != filepath.Join(project, filepath.FromSlash(ns.Root())) {
			continue
		}
		switch name := filepath.Base(run.Script); name {
		case layout.Launcher, layout.Loader, layout.NativeLoader(command.Windows), layout.LegacyLoader:
			return ns, name == layout.LegacyLoader, true
		}
	}
	return "", false, false
}

// A receipt can be deleted while other parts of its install stay. What follows goes by the traces that are left.

// StrandedIn returns the namespaces for which a project has an entry that only an installer would have written.
func StrandedIn(project string) []layout.Namespace {
	var namespaces []layout.Namespace
	document := readHooks(filepath.Join(project, layout.ProjectHooks))
	for _, entry := range document.Get("hooks").Get(cursor.WorkspaceOpen).Elements() {
		if ns, _, ours := OurShape(entry); ours && !slices.Contains(namespaces, ns) {
			namespaces = append(namespaces, ns)
		}
	}
	return namespaces
}

// OurShape reads an entry that is exactly what this installer or the earlier one writes.
func OurShape(entry *jsondoc.Node) (ns layout.Namespace, token string, ok bool) {
	text := entry.Get("command").Str()
	ns, token, ok = layout.ParseOwner(text[strings.LastIndex(text, " ")+1:])
	return ns, token, ok && len(entry.Items) == 1 && (text == ns.Command(token) || text == ns.LegacyCommand(token))
}

// TracedInProfile is InProfile, but counts an install as lost if only its stage or its entries remain.
func TracedInProfile(profile string, mode Mode, name string) *Install {
	i := InProfile(profile, mode, name)
	if i.State != Absent {
		return i
	}
	staged := i.Exact && tree.Seen(filepath.Join(i.Base, ".git")) &&
		tree.Seen(filepath.Join(i.Base, layout.Marketplace))
	// Entries that came with dotfiles from another machine point at no folder here.
	moved := slices.ContainsFunc(i.TaggedPlugins(), func(plugin string) bool { return tree.Seen(i.PluginRoot(plugin)) })
	if staged || moved {
		i.State, i.Err = Lost, errors.New(i.ReceiptPath+" does not exist")
	}
	return i
}

// OrphansInProfile returns the profile's installs of a mode that have no receipt file.
func OrphansInProfile(profile string, mode Mode) []*Install {
	var names []string
	stages, _ := os.ReadDir(filepath.Join(profile, filepath.FromSlash(layout.Marketplaces)))
	for _, stage := range stages {
		names = append(names, stage.Name())
	}
	for _, hook := range hookfile.Hooks(readHooks(filepath.Join(profile, cursor.HooksFile)), hookfile.CursorOnly) {
		_, name, _ := strings.Cut(hook.Node.Get(Tag).Get("owner").Str(), "/")
		names = append(names, name)
	}
	var orphans []*Install
	for _, name := range Union(names) {
		if name != Slug(name) || InProfile(profile, mode, name).State != Absent {
			continue
		}
		if i := TracedInProfile(profile, mode, name); i.State == Lost {
			orphans = append(orphans, i)
		}
	}
	return orphans
}

// TaggedPlugins returns the plugins that have an entry of the install in its hooks file.
func (i *Install) TaggedPlugins() []string {
	var names []string
	for _, entry := range i.Tagged(readHooks(i.Abs(i.HooksFile))) {
		if name := PluginOfEntry(entry.Value); name == Slug(name) {
			names = append(names, name)
		}
	}
	return Union(names)
}

// PluginOfEntry returns the plugin that a moved hook came from.
func PluginOfEntry(entry *jsondoc.Node) string { return entry.Get(Tag).Get("plugin").Str() }

func readHooks(file string) *jsondoc.Node {
	doc, err := jsondoc.Read(file)
	if err != nil {
		return nil
	}
	return doc.Root
}
