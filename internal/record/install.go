// Package record reads our installs from disk: whose a folder is, what its
// receipt says, and how the files differ from it. It changes nothing.
package record

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/disk/profile"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/plugin/inventory"
	"github.com/hookproof/hookproof/internal/text/advice"
)

// State says what stands in an install's place.
type State string

// The states. Only Recorded, Legacy and Unmarked come with a receipt.
const (
	Absent   State = "absent"
	Recorded State = "installed"
	Legacy   State = "legacy"       // made by the earlier Node installer
	Remnant  State = "remnant"      // nothing but files of ours that git ignores, as after a branch switch
	Lost     State = "receipt-lost" // ours, but its receipt is absent or unreadable
	Newer    State = "receipt-newer"
	Unmarked State = "marker-lost" // it has a receipt, but not our marker
	Foreign  State = "foreign"     // a link, a file, or somebody else's folder
)

// Vacant reports whether no install is there, though files that git ignores may be.
func (s State) Vacant() bool { return s == Absent || s == Remnant }

// Install is the place of one install, and what was found there.
type Install struct {
	Layout
	Mode        Mode
	Name        string // the namespace in a project; the slug of the source's name in a profile
	Target      string // the project or the profile, as the caller spelt it
	Base        string // the folder that the receipt's files are relative to
	ReceiptPath string
	State       State
	Receipt     *Receipt
	// Salvage stands in for a Receipt that is not to be had:
	// all that can still be said of the install, but no plugin and no file.
	Salvage *Receipt
	Err     error // a *jsondoc.Error, for Lost and Newer
}

// InProject reads the install of a namespace.
func InProject(project string, ns layout.Namespace) *Install {
	i := place(ProjectMode, string(ns), project)
	if info, err := tree.Lstat(i.Base); tree.Absent(err) {
		return i
	} else if err != nil || tree.KindOf(info.Mode()) != tree.Dir {
		i.State = Foreign
		return i
	}
	marker, _ := tree.ReadFile(filepath.Join(i.Base, ns.Marker()), jsondoc.MaxSize)
	i.readReceipt()
	if string(tree.LF(marker)) == ns.MarkerText() || i.State == Newer {
		return i
	}
	if i.State == Recorded && !i.hasOtherMarker() {
		i.State = Unmarked
	} else {
		i.State, i.Receipt, i.Salvage = i.unmarkedState(), nil, nil
	}
	return i
}

// hasOtherMarker reports whether the folder is somebody's copy of another namespace's root.
func (i *Install) hasOtherMarker() bool {
	children, _ := os.ReadDir(i.Base)
	return slices.ContainsFunc(children, func(c os.DirEntry) bool {
		return strings.HasPrefix(c.Name(), layout.Namespace("").Marker()) && c.Name() != i.Namespace().Marker()
	})
}

// unmarkedState judges a root with neither marker nor receipt by the files that git leaves behind.
func (i *Install) unmarkedState() State {
	children, err := os.ReadDir(i.Base)
	if err != nil || slices.ContainsFunc(children, func(c os.DirEntry) bool {
		return !MachineFile(c.Name()) && !Cache(c.Name()) && c.Name() != layout.Plugins
	}) {
		return Foreign
	}
	if slices.ContainsFunc(children, func(c os.DirEntry) bool { return MachineFile(c.Name()) }) {
		return Remnant
	}
	// In a clone there is no file of ours to go by, only what its hooks have cached.
	entries, err := tree.Scan(i.Base)
	files := slices.DeleteFunc(entries, func(e tree.Entry) bool { return e.Kind == tree.Dir })
	if err != nil || (len(files) == 0 && len(children) > 0) || slices.ContainsFunc(files, func(e tree.Entry) bool {
		return !tree.Litter(e.Path) && (i.PluginOf(e.Path) == "" || !Cache(e.Path))
	}) {
		return Foreign
	}
	return Remnant
}

// MachineFile reports whether a path in a managed root is one of ours that git ignores.
func MachineFile(name string) bool {
	return name == layout.Loader || name == layout.NativeLoader("windows") || name == layout.Local
}

// AllInProject reads every install of a project, in the order of their
// namespaces, but for those named. Folders that are somebody else's, or empty, are left out.
func AllInProject(project string, except ...string) []*Install {
	children, _ := os.ReadDir(filepath.Join(project, cursor.Folder))
	var installs []*Install
	for _, child := range children {
		ns := layout.Namespace(child.Name())
		if !child.IsDir() || ns.Check() != nil || slices.Contains(except, child.Name()) {
			continue
		}
		i := InProject(project, ns)
		if i.State != Foreign && i.State != Absent && (i.State != Remnant || i.ReadLocal().Format > 0) {
			installs = append(installs, i)
		}
	}
	return installs
}

// InProfile reads one install of a profile.
func InProfile(profile string, mode Mode, name string) *Install {
	i := place(mode, name, profile)
	if tree.Exists(i.ReceiptPath) {
		i.readReceipt()
	}
	return i
}

// AllInProfile reads every install of a profile.
func AllInProfile(profile string) []*Install {
	children, _ := os.ReadDir(filepath.Join(profile, filepath.FromSlash(layout.ProfileReceipts)))
	var installs []*Install
	for _, child := range children {
		stem, isJSON := strings.CutSuffix(child.Name(), ".json")
		mode, name, _ := strings.Cut(stem, "-")
		if isJSON && (Mode(mode) == LocalMode || Mode(mode) == MarketplaceMode) && name == Slug(name) {
			installs = append(installs, InProfile(profile, Mode(mode), name))
		}
	}
	return installs
}

func place(mode Mode, name, target string) *Install {
	i := &Install{Layout: mode.Layout(name), Mode: mode, Name: name, Target: target, State: Absent}
	i.Base, i.ReceiptPath = i.Abs(i.BasePath), i.Abs(i.ReceiptFile)
	return i
}

// Abs returns the absolute form of a slash path below the target.
func (i *Install) Abs(name string) string { return filepath.Join(i.Target, filepath.FromSlash(name)) }

// Namespace returns the namespace of a project install.
func (i *Install) Namespace() layout.Namespace { return layout.Namespace(i.Name) }

// ID returns the path by which findings know the install. Local installs share one base, so theirs is the receipt.
func (i *Install) ID() string {
	if i.Loose {
		return i.Abs(i.ReceiptFile)
	}
	return i.Abs(i.BasePath)
}

// Narrow adds to the flags of a place what a command needs to mean this install, and none of the others there.
func (i *Install) Narrow(place advice.Target, others []*Install) advice.Target {
	alone := !slices.ContainsFunc(others, func(other *Install) bool {
		return other.Mode == i.Mode && other.Name != i.Name
	})
	switch {
	case i.Committed && (!alone || i.Namespace() != layout.DefaultNamespace):
		return place.With("--namespace", i.Name)
	case !alone:
		return place.With("--name", i.Name)
	}
	return place
}

// Root returns the managed root of a project install, as its loader reads it.
func (i *Install) Root(flags advice.Target) inventory.Root {
	return inventory.Root{
		Project: i.Target, Namespace: i.Namespace(), Flags: strings.Join(flags, " "), NodeLoader: i.State == Legacy,
	}
}

// PluginRoot returns a plugin's absolute folder.
func (i *Install) PluginRoot(name string) string {
	return filepath.Join(i.Base, filepath.FromSlash(i.PluginPath(name)))
}

// ReadLocal reads the local.json of a project install; it is zero if there is none.
// Nobody edits that file and no finding points into it, so it does without jsondoc, which takes four times as long.
func (i *Install) ReadLocal() Local {
	var local Local
	data, err := tree.ReadFile(filepath.Join(i.Base, layout.Local), maxReceiptSize)
	if err != nil || json.Unmarshal(data, &local) != nil {
		return Local{}
	}
	return local
}

// CheckBinding returns an error if a profile install was made in another
// physical folder than the one in which its receipt now lies.
func (i *Install) CheckBinding() error {
	if i.Receipt == nil || i.Receipt.Profile == nil {
		return nil
	}
	bound := i.Receipt.Profile
	root, err := profile.Resolve(i.Target)
	if err != nil {
		return err
	}
	if root != bound.Path {
		return fmt.Errorf("%s was installed in the profile %s, but its receipt now lies in %s", i.Name, bound.Path,
			root)
	}
	if identity, err := profile.Identify(root); err != nil {
		return err
	} else if identity != bound.Identity {
		return fmt.Errorf("the profile %s was replaced by another folder since %s was installed", root, i.Name)
	}
	return nil
}
