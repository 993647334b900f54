package record

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/layout"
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
