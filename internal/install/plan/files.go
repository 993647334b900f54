package plan

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/install/goal"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/english"
)

// reconcile weighs each file on disk against the goal: it is replaced, carried over, or kept as a copy.
// Only what our records prove to be ours is removed without a copy.
func (d *Draft) reconcile() {
	current, wanted := d.Current, d.Goal
	staying := map[string]bool{}
	for _, plugin := range wanted.Plugins {
		staying[plugin.Name] = true
	}
	d.placeWanted()
	wantedPaths, ourPaths := pathsOf(wanted.Digests), pathsOf(current.Recorded)
	for _, name := range current.Drift.Stale {
		ourPaths.add(name)
	}
	for _, entry := range current.Entries {
		plugin := current.PluginOf(entry.Path)
		_, recorded := current.Recorded[entry.Path]
		_, ourFolder := ourPaths[entry.Path]
		pluginGoes := current.WasPlugin[plugin] != nil && !staying[plugin]
		canStay := !wanted.Gone && current.Trusted() && !current.Exact && !pluginGoes && wantedPaths.free(entry)
		switch {
		case wanted.Untouched[plugin]:
			d.Files = append(d.Files, d.carried(entry))
		case current.Bookkeeping(entry.Path):
			d.keepIfDoubtful(entry)
		case entry.Kind == tree.Dir && (ourFolder || !canStay):
		case current.Drift.IsStale(entry.Path):
			d.Dirty[plugin] = true
		case recorded:
			d.weighRecorded(entry)
		case wanted.Action != goal.Removing && slices.Contains(current.Components, entry.Path):
			d.Dirty[plugin] = true
			d.Keep(entry)
			d.Did(advice.Take, "out %s, which was added and which Cursor would load.", current.Show(d.inTarget(entry)))
		case canStay:
			d.Files = append(d.Files, d.carried(entry))
		default:
			d.Dirty[plugin] = true
			d.displace(entry, staying[plugin])
		}
	}
	d.Keep(wanted.Replaced...)
	replaced := slices.DeleteFunc(slices.Clone(current.Drift.Stale), func(name string) bool {
		return wanted.Untouched[current.PluginOf(name)]
	})
	if len(replaced) > 0 && !wanted.Gone {
		d.Did(advice.Replace, "what an earlier install had left: %s.", english.Plural(len(replaced), "file"))
	}
	if missing := len(current.Drift.Missing); missing > 0 && wanted.Action == goal.Updating && len(d.Differing) == 0 {
		d.Did(advice.Restore, "%s.", english.Plural(missing, "missing file"))
	}
}

// Written returns what the plugins' folders will hold of hookproof's own writing, for this machine's record.
func (d *Draft) Written() record.Files {
	written := maps.Clone(d.Goal.Digests)
	maps.DeleteFunc(written, func(name string, _ record.Digest) bool { return d.Current.PluginOf(name) == "" })
	earlier := d.Current.Local.Written.Digests()
	for _, name := range d.Current.Drift.Stale {
		if d.Goal.Untouched[d.Current.PluginOf(name)] {
			written[name] = earlier[name]
		}
	}
	return record.FilesOf(written)
}

// placeWanted takes the goal's files. One that is there already may be open in a hook, so it is carried over.
func (d *Draft) placeWanted() {
	for _, file := range d.Goal.Files {
		switch {
		case file.Kind == tree.Dir:
		case !d.inPlace(file.Path):
			d.Dirty[d.Current.PluginOf(file.Path)] = true
			if asItStands := d.carried(file); asItStands.Origin == file.From && !d.Current.Trusted() {
				file = asItStands
			}
		case !d.Current.Exact && d.Current.Drift.Found[file.Path].Same(d.Goal.Digests[file.Path]):
			file = d.carried(file)
		}
		d.Files = append(d.Files, file)
	}
}

// inPlace reports whether a wanted file needs no writing.
func (d *Draft) inPlace(name string) bool {
	want, recorded := d.Goal.Digests[name], d.Current.Recorded[name]
	found, exists := d.Current.Drift.Found[name]
	runBitDiffers := want.Executable != found.Executable && (want.Executable || recorded.Executable)
	if !exists || (runBitDiffers && runtime.GOOS != command.Windows) {
		return false
	}
	return want.Same(found) || (want.Same(recorded) && want.Converted(found) && !want.NeedsLF(name))
}

// weighRecorded deals with a file that the receipt lists.
func (d *Draft) weighRecorded(entry tree.Entry) {
	current := d.Current
	want, stays := d.Goal.Digests[entry.Path]
	if !stays {
		d.Dirty[current.PluginOf(entry.Path)] = true
	}
	_, edited := slices.BinarySearch(current.Drift.Edited, entry.Path)
	if edited && !current.Drift.Found[entry.Path].Same(want) {
		fix := map[string]string{
			".gitignore":     "Move your rules to the project's own .gitignore",
			layout.Inventory: "Undo the edit and select with --plugin or --exclude",
		}[entry.Path]
		d.conflict(d.inTarget(entry), wasEdited, cmp.Or(fix, moveToSource))
		d.Keep(entry)
	}
	if current.Was.InstalledOverItself(current.BasePath) && (!stays || !d.inPlace(entry.Path)) {
		d.Keep(entry)
	}
}

// displace deals with a file that the receipt does not list, and that cannot be carried over.
func (d *Draft) displace(entry tree.Entry, pluginStays bool) {
	current := d.Current
	found, read := current.Unrecorded[entry.Path]
	sameAsWanted := read && found.Same(d.Goal.Digests[entry.Path]) && current.State != record.Lost
	if sameAsWanted || tree.Litter(entry.Path) || (record.Derived(entry.Path) && !current.Exact) {
		return
	}
	if current.Trusted() && current.Exact {
		d.conflict(d.inTarget(entry), "was added to the stage", moveToSource)
	} else if current.Trusted() && pluginStays {
		d.conflict(d.inTarget(entry), "stands where the source has a file or folder", moveToSource)
	}
	d.Keep(entry)
}

// keepIfDoubtful keeps a copy of a bookkeeping file whose content may be somebody's work.
func (d *Draft) keepIfDoubtful(entry tree.Entry) {
	var doubtful bool
	switch current := d.Current; current.State {
	case record.Lost:
		doubtful = !record.MachineFile(entry.Path) && !strings.HasPrefix(entry.Path, ".git/")
	case record.Remnant:
		isOurs := slices.Contains(current.Programs, entry.Path) ||
			(entry.Path == layout.Local && current.Local.Format > 0)
		doubtful = !isOurs
	case record.Unmarked:
		doubtful = entry.Path == current.Namespace().Marker()
	}
	if doubtful {
		d.Keep(entry)
	}
}

func (d *Draft) inTarget(entry tree.Entry) string { return path.Join(d.Current.BasePath, entry.Path) }

// paths maps each path that a set of files takes up to whether it is a folder.
type paths map[string]bool

func pathsOf(files map[string]record.Digest) paths {
	taken := make(paths, len(files))
	for name := range files {
		taken.add(name)
	}
	return taken
}

// add takes up the path of a file, and the folders above it.
func (taken paths) add(file string) {
	taken[file] = false
	for dir := path.Dir(file); dir != "." && !taken[dir]; dir = path.Dir(dir) {
		taken[dir] = true
	}
}

// free reports whether an entry can stand among the files.
func (taken paths) free(entry tree.Entry) bool {
	if folder, used := taken[entry.Path]; used {
		return folder && entry.Kind == tree.Dir
	}
	for dir := path.Dir(entry.Path); dir != "."; dir = path.Dir(dir) {
		if folder, used := taken[dir]; used {
			return folder
		}
	}
	return true
}

const (
	wasEdited    = "was edited since it was installed"
	moveToSource = "Move your edits to the source"
)

// conflict notes an edit that the plan drops; name is the file's slash path below the target.
func (d *Draft) conflict(name, what, fix string) {
	d.Conflicts = append(d.Conflicts, Conflict{What: d.Current.Show(name) + " " + what, Fix: fix})
}

// Keep saves what the plan replaces or removes in the base.
func (d *Draft) Keep(entries ...tree.Entry) {
	for _, entry := range entries {
		// The folders above it keep their modes, so that what was private stays so.
		for _, dir := range tree.Parents(entry.Path) {
			d.keepAs(path.Join(d.Current.BasePath, dir), d.carried(tree.Entry{Path: dir, Kind: tree.Dir}))
		}
		d.keepAs(path.Join(d.Current.BasePath, entry.Path), d.carried(entry))
	}
}

// keepFile is Keep for a file that was read whole.
func (d *Draft) keepFile(file record.File) {
	content := file.Content
	d.keepAs(file.Path, tree.Entry{Mode: content.Mode, Size: int64(len(content.Data)), Data: content.Data})
}

func (d *Draft) keepAs(name string, entry tree.Entry) {
	// Without the leading .cursor, no copy of a rule lies where Cursor would find it.
	entry.Path = strings.TrimPrefix(name, d.Current.Txn.Work+"/")
	d.kept[entry.Path] = entry
}

// carried marks an entry of the base as one that goes into a new tree as it is.
func (d *Draft) carried(entry tree.Entry) tree.Entry {
	entry.Origin = filepath.Join(d.Current.Base, filepath.FromSlash(entry.Path))
	return entry
}

func (d *Draft) planKept() []txn.Step {
	if len(d.kept) == 0 {
		return nil
	}
	d.Kept = d.Current.KeptFolder
	entries := []tree.Entry{txn.KeptIgnore()}
	for _, name := range slices.Sorted(maps.Keys(d.kept)) {
		entries = append(entries, d.kept[name])
	}
	return []txn.Step{txn.Tree{Path: d.Kept, After: entries}}
}
