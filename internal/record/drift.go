package record

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/plugin/inventory"
)

// Drift is how an install's files differ from its receipt. Paths are slash paths below Base, sorted.
type Drift struct {
	Found     map[string]Digest // the present content of the recorded paths
	Missing   []string
	Edited    []string // other content, or another kind of file
	Converted []string // only changed by a git checkout, which is no edit
	NoRunBit  []string
	// Stale files are as an earlier install on this machine wrote them, while
	// the receipt has since come to list them with other content, or not at all.
	Stale []string
}

// Damaged returns the paths that only the source can put right, sorted.
func (d Drift) Damaged() []string { return Union(d.Missing, d.Edited, d.Stale) }

// Scan lists what is on disk of the install, below Base. In a profile's local
// plugins that is the recorded plugins' folders, each with an entry of its own.
func (i *Install) Scan() ([]tree.Entry, error) {
	if !i.Loose {
		entries, err := tree.Scan(i.Base)
		if tree.Absent(err) {
			return nil, nil
		}
		return entries, err
	}
	var entries []tree.Entry
	for _, plugin := range i.Plugins() {
		top, err := tree.Stat(i.PluginRoot(plugin.Name), plugin.Name)
		if tree.Absent(err) {
			continue
		}
		var below []tree.Entry
		if err == nil && top.Kind == tree.Dir {
			below, err = tree.Scan(i.PluginRoot(plugin.Name))
		}
		if err != nil {
			return nil, err
		}
		entries = append(append(entries, top), tree.Under(plugin.Name, below)...)
	}
	return entries, nil
}

// Plugins returns the receipt's plugins, or none if there is no receipt.
func (i *Install) Plugins() []Plugin {
	if i.Receipt == nil {
		return nil
	}
	return i.Receipt.Plugins
}

// Bookkeeping reports whether a path below Base is ours without being in the receipt.
func (i *Install) Bookkeeping(name string) bool {
	switch i.Mode {
	case ProjectMode:
		return MachineFile(name) || name == layout.Receipt || name == i.Namespace().Marker()
	case MarketplaceMode:
		if tree.Litter(name) && i.Receipt != nil && i.Receipt.Sums[name] == "" {
			return true
		}
		return strings.HasPrefix(name+"/", ".git/")
	}
	return false
}

// Compare reads every recorded file and compares it with the receipt.
func (i *Install) Compare() (Drift, error) {
	drift := Drift{Found: map[string]Digest{}}
	if i.Receipt == nil {
		return drift, nil
	}
	names, recorded := i.Receipt.Paths(), i.Receipt.Digests()
	present := make([]*Digest, len(names))
	errs := make([]error, len(names)) // one unreadable file must not make the others look missing
	_ = tree.Parallel(len(names), func(at int) error {
		entry, err := tree.Stat(filepath.Join(i.Base, filepath.FromSlash(names[at])), names[at])
		if err == nil && entry.Kind != tree.Dir {
			var found Digest
			if found, err = digest(entry, recorded[names[at]]); err == nil {
				present[at] = &found
			}
		}
		if !tree.Absent(err) {
			errs[at] = err
		}
		return nil
	})
	for at, name := range names {
		drift.note(name, recorded[name], present[at])
	}
	if i.Committed {
		drift.Stale = i.stale(recorded, drift)
		drift.Edited = slices.DeleteFunc(drift.Edited, drift.IsStale)
	}
	return drift, cmp.Or(errs...)
}

// stale returns the files that this machine wrote, that nobody has changed since, and that the receipt disowns.
func (i *Install) stale(recorded map[string]Digest, drift Drift) []string {
	var stale []string
	for name, written := range i.ReadLocal().Written.Digests() {
		_, listed := recorded[name]
		_, differs := slices.BinarySearch(drift.Edited, name)
		if (listed && !differs) || !fs.ValidPath(name) || i.PluginOf(name) == "" {
			continue
		}
		entry, err := tree.Stat(filepath.Join(i.Base, filepath.FromSlash(name)), name)
		if err != nil || (entry.Kind != tree.File && entry.Link == "") {
			continue
		}
		if found, err := digest(entry, written); err == nil && found.Same(written) {
			stale = append(stale, name)
		}
	}
	slices.Sort(stale)
	return stale
}

// IsStale reports whether a path is among the Stale ones.
func (d Drift) IsStale(name string) bool {
	_, found := slices.BinarySearch(d.Stale, name)
	return found
}

// Unlisted counts as missing each file that a listing from Scan lacks: it was
// only reached through a link that stands in the place of one of its folders.
func (d *Drift) Unlisted(entries []tree.Entry) {
	listed := make(map[string]bool, len(entries))
	for _, entry := range entries {
		listed[entry.Path] = true
	}
	for name := range d.Found {
		if !listed[name] {
			delete(d.Found, name)
			d.Missing = append(d.Missing, name)
		}
	}
	slices.Sort(d.Missing)
	d.Stale = slices.DeleteFunc(d.Stale, func(name string) bool { return !listed[name] })
}

func (d *Drift) note(name string, want Digest, found *Digest) {
	if found == nil {
		d.Missing = append(d.Missing, name)
		return
	}
	d.Found[name] = *found
	switch {
	case want.Same(*found):
	case want.Converted(*found):
		d.Converted = append(d.Converted, name)
	default:
		d.Edited = append(d.Edited, name)
		return
	}
	if want.Executable && !found.Executable && runtime.GOOS != "windows" {
		d.NoRunBit = append(d.NoRunBit, name)
	}
}

// AddedComponents lists the files in the installed plugins that Cursor would load, and that
// the receipt does not list. They are slash paths below Base, sorted.
func (i *Install) AddedComponents() []string {
	var added []string
	for _, record := range i.Plugins() {
		plugin, _ := inventory.ReadPlugin(i.PluginRoot(record.Name))
		if plugin == nil { // until its manifest is restored, the usual places are the best guess
			plugin = &inventory.Plugin{Root: i.PluginRoot(record.Name)}
		}
		for _, field := range inventory.Components {
			for _, file := range plugin.ComponentFiles(field) {
				if name := i.PluginPath(record.Name) + "/" + file; !i.Receipt.covers(name) {
					added = append(added, name)
				}
			}
		}
	}
	return Union(added)
}

// CopiedTo reports whether dir, such as a folder in Cursor's cache, holds the
// files of a plugin as they were installed, and no others.
func (i *Install) CopiedTo(plugin, dir string) bool {
	recorded := i.Receipt.Digests()
	present, err := tree.Scan(dir)
	if err != nil || slices.ContainsFunc(present, func(e tree.Entry) bool {
		_, ours := recorded[i.PluginPath(plugin)+"/"+e.Path]
		return !ours && e.Kind != tree.Dir && e.Path != cursor.CacheComplete && !Cache(e.Path) &&
			!strings.HasPrefix(e.Path, ".git/")
	}) {
		return false
	}
	var entries []tree.Entry
	var wanted []Digest
	for name, digest := range recorded {
		if below, inside := strings.CutPrefix(name, i.PluginPath(plugin)+"/"); inside && digest.Link == "" {
			entries = append(entries, tree.Entry{From: filepath.Join(dir, filepath.FromSlash(below))})
			wanted = append(wanted, digest)
		}
	}
	found, err := DigestAll(entries, nil)
	return err == nil && len(found) > 0 && slices.EqualFunc(wanted, found, Digest.Same)
}
