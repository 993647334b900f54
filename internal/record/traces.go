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
	"github.com/hookproof/hookproof/internal/hook/hookfile"
	"github.com/hookproof/hookproof/internal/host/cursor"
)

// A receipt can be deleted while other parts of its install stay. This file goes by the traces that are left.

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
