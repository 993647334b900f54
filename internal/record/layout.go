package record

import (
	"path"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/host/cursor"
)

// Mode says where an install lives.
type Mode string

// The modes.
const (
	ProjectMode     Mode = "project"
	LocalMode       Mode = "local"
	MarketplaceMode Mode = "marketplace"
)

// Layout says where an install of one mode has its parts. Paths are slash paths below the project or the profile.
type Layout struct {
	BasePath    string // the folder that the receipt's files are relative to
	ReceiptFile string
	HooksFile   string // holds the install's entries
	RuleFile    string // empty if the mode writes no rule
	MovedHooks  string // the value of --hooks that moves the plugins' hooks into HooksFile

	// Committed says that a team shares the install through git. It is loaded by a
	// workspaceOpen entry, and holds no path of this machine.
	Committed bool
	// Exact says that the base is one git commit, with no file that the receipt does not list.
	Exact bool
	// Loose says that the plugins lie directly in the base, among those of other people.
	Loose bool
}

// Layout returns the layout of the install with the given name.
func (m Mode) Layout(name string) Layout {
	inProfile := Layout{
		ReceiptFile: path.Join(layout.ProfileReceipts, string(m)+"-"+name+".json"),
		HooksFile:   cursor.HooksFile, MovedHooks: HooksUser,
	}
	switch m {
	case LocalMode:
		inProfile.BasePath, inProfile.Loose = cursor.LocalPlugins, true
		return inProfile
	case MarketplaceMode:
		inProfile.BasePath, inProfile.Exact = path.Join(layout.Marketplaces, name), true
		return inProfile
	}
	ns := layout.Namespace(name)
	return Layout{
		BasePath: ns.Root(), ReceiptFile: path.Join(ns.Root(), layout.Receipt), RuleFile: ns.Rule(),
		HooksFile: layout.ProjectHooks, MovedHooks: HooksProject, Committed: true,
	}
}

// PluginPath returns a plugin's folder as a slash path below the base.
func (l Layout) PluginPath(name string) string {
	if l.Loose {
		return name
	}
	return path.Join(layout.Plugins, name)
}

// PluginOf returns the plugin folder that holds a slash path below the base, or "".
func (l Layout) PluginOf(name string) string {
	if !l.Loose {
		below, inside := strings.CutPrefix(name, layout.Plugins+"/")
		if !inside {
			return ""
		}
		name = below
	}
	plugin, _, _ := strings.Cut(name, "/")
	return plugin
}

// ByPlugin sorts entries below the base by their plugin, with paths below its folder.
// A plugin whose folder is among them has a list that is not nil.
func (l Layout) ByPlugin(entries []tree.Entry) map[string][]tree.Entry {
	groups := map[string][]tree.Entry{}
	for _, entry := range entries {
		plugin := l.PluginOf(entry.Path)
		if name, inside := strings.CutPrefix(entry.Path, l.PluginPath(plugin)+"/"); inside {
			entry.Path = name
			groups[plugin] = append(groups[plugin], entry)
		} else if groups[plugin] == nil {
			groups[plugin] = []tree.Entry{}
		}
	}
	return groups
}
