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
	"github.com/hookproof/hookproof/internal/text/lists"
)

// reconcile weighs each file on disk against the goal: it is replaced, carried over, or kept as a copy.
// Only what our records prove to be ours is removed without a copy.
func (p *Plan) reconcile() {
	current, wanted := p.Current, p.Goal
	staying := map[string]bool{}
	for _, plugin := range wanted.Plugins {
		staying[plugin.Name] = true
	}
	p.placeWanted()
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
			p.Files = append(p.Files, p.carried(entry))
		case current.Bookkeeping(entry.Path):
			p.keepIfDoubtful(entry)
		case entry.Kind == tree.Dir && (ourFolder || !canStay):
		case current.Drift.IsStale(entry.Path):
			p.Dirty[plugin] = true
		case recorded:
			p.weighRecorded(entry)
		case wanted.Action != goal.Removing && slices.Contains(current.Components, entry.Path):
			p.Dirty[plugin] = true
			p.Keep(entry)
			p.Did(advice.Take, "out %s, which was added and which Cursor would load.", current.Show(p.inTarget(entry)))
		case canStay:
			p.Files = append(p.Files, p.carried(entry))
		default:
			p.Dirty[plugin] = true
			p.displace(entry, staying[plugin])
		}
	}
	p.Keep(wanted.Replaced...)
	replaced := lists.Filter(current.Drift.Stale, func(name string) bool {
		return !wanted.Untouched[current.PluginOf(name)]
	})
	if len(replaced) > 0 && !wanted.Gone {
		p.Did(advice.Replace, "what an earlier install had left: %s.", english.Plural(len(replaced), "file"))
	}
	if missing := len(current.Drift.Missing); missing > 0 && wanted.Action == goal.Updating && len(p.Differing) == 0 {
		p.Did(advice.Restore, "%s.", english.Plural(missing, "missing file"))
	}
}

// Written returns what the plugins' folders will hold of hookproof's own writing, for this machine's record.
func (p *Plan) Written() record.Files {
	written := maps.Clone(p.Goal.Digests)
	maps.DeleteFunc(written, func(name string, _ record.Digest) bool { return p.Current.PluginOf(name) == "" })
	earlier := p.Current.Local.Written.Digests()
	for _, name := range p.Current.Drift.Stale {
		if p.Goal.Untouched[p.Current.PluginOf(name)] {
			written[name] = earlier[name]
		}
	}
	return record.FilesOf(written)
}

// placeWanted takes the goal's files. One that is there already may be open in a hook, so it is carried over.
func (p *Plan) placeWanted() {
	for _, file := range p.Goal.Files {
		switch {
		case file.Kind == tree.Dir:
		case !p.inPlace(file.Path):
			p.Dirty[p.Current.PluginOf(file.Path)] = true
			if asItStands := p.carried(file); asItStands.Origin == file.From && !p.Current.Trusted() {
				file = asItStands
			}
		case !p.Current.Exact && p.Current.Drift.Found[file.Path].Same(p.Goal.Digests[file.Path]):
			file = p.carried(file)
		}
		p.Files = append(p.Files, file)
	}
}

// inPlace reports whether a wanted file needs no writing.
func (p *Plan) inPlace(name string) bool {
	want, recorded := p.Goal.Digests[name], p.Current.Recorded[name]
	found, exists := p.Current.Drift.Found[name]
	runBitDiffers := want.Executable != found.Executable && (want.Executable || recorded.Executable)
	if !exists || (runBitDiffers && runtime.GOOS != command.Windows) {
		return false
	}
	return want.Same(found) || (want.Same(recorded) && want.Converted(found) && !want.NeedsLF(name))
}

// weighRecorded deals with a file that the receipt lists.
func (p *Plan) weighRecorded(entry tree.Entry) {
	current := p.Current
	want, stays := p.Goal.Digests[entry.Path]
	if !stays {
		p.Dirty[current.PluginOf(entry.Path)] = true
	}
	_, edited := slices.BinarySearch(current.Drift.Edited, entry.Path)
	if edited && !current.Drift.Found[entry.Path].Same(want) {
		fix := map[string]string{
			".gitignore":     "Move your rules to the project's own .gitignore",
			layout.Inventory: "Undo the edit and select with --plugin or --exclude",
		}[entry.Path]
		p.conflict(p.inTarget(entry), wasEdited, cmp.Or(fix, moveToSource))
		p.Keep(entry)
	}
	if current.Was.InstalledOverItself(current.BasePath) && (!stays || !p.inPlace(entry.Path)) {
		p.Keep(entry)
	}
}

// displace deals with a file that the receipt does not list, and that cannot be carried over.
func (p *Plan) displace(entry tree.Entry, pluginStays bool) {
	current := p.Current
	found, read := current.Unrecorded[entry.Path]
	sameAsWanted := read && found.Same(p.Goal.Digests[entry.Path]) && current.State != record.Lost
	if sameAsWanted || tree.Litter(entry.Path) || (record.Derived(entry.Path) && !current.Exact) {
		return
	}
	if current.Trusted() && current.Exact {
		p.conflict(p.inTarget(entry), "was added to the stage", moveToSource)
	} else if current.Trusted() && pluginStays {
		p.conflict(p.inTarget(entry), "stands where the source has a file or folder", moveToSource)
	}
	p.Keep(entry)
}

// keepIfDoubtful keeps a copy of a bookkeeping file whose content may be somebody's work.
func (p *Plan) keepIfDoubtful(entry tree.Entry) {
	var doubtful bool
	switch current := p.Current; current.State {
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
		p.Keep(entry)
	}
}

func (p *Plan) inTarget(entry tree.Entry) string { return path.Join(p.Current.BasePath, entry.Path) }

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
	orForce      = ", or pass --force to keep a copy and go on."
)

// conflict notes an edit that the plan drops; name is the file's slash path below the target.
func (p *Plan) conflict(name, what, fix string) {
	p.Conflicts = append(p.Conflicts, advice.Refuse(advice.Collision, p.Current.Show(name)+" "+what, fix+orForce))
}

// Keep saves what the plan replaces or removes in the base.
func (p *Plan) Keep(entries ...tree.Entry) {
	for _, entry := range entries {
		// The folders above it keep their modes, so that what was private stays so.
		for _, dir := range tree.Parents(entry.Path) {
			p.keepAs(path.Join(p.Current.BasePath, dir), p.carried(tree.Entry{Path: dir, Kind: tree.Dir}))
		}
		p.keepAs(path.Join(p.Current.BasePath, entry.Path), p.carried(entry))
	}
}

// keepFile is Keep for a file that was read whole.
func (p *Plan) keepFile(file record.File) {
	content := file.Content
	p.keepAs(file.Path, tree.Entry{Mode: content.Mode, Size: int64(len(content.Data)), Data: content.Data})
}

func (p *Plan) keepAs(name string, entry tree.Entry) {
	// Without the leading .cursor, no copy of a rule lies where Cursor would find it.
	entry.Path = strings.TrimPrefix(name, p.Current.Txn.Work+"/")
	p.kept[entry.Path] = entry
}

// carried marks an entry of the base as one that goes into a new tree as it is.
func (p *Plan) carried(entry tree.Entry) tree.Entry {
	entry.Origin = filepath.Join(p.Current.Base, filepath.FromSlash(entry.Path))
	return entry
}

func (p *Plan) planKept() []txn.Step {
	if len(p.kept) == 0 {
		return nil
	}
	p.Kept = p.Current.KeptFolder
	entries := []tree.Entry{txn.KeptIgnore()}
	for _, name := range slices.Sorted(maps.Keys(p.kept)) {
		entries = append(entries, p.kept[name])
	}
	return []txn.Step{txn.Tree{Path: p.Kept, After: entries}}
}
