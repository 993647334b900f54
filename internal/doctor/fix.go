package doctor

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/doctor/change"
	"github.com/hookproof/hookproof/internal/doctor/check"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/launcher"
	"github.com/hookproof/hookproof/internal/text/quote"
)

// Repairs is what Fix did, or in a dry run would do.
type Repairs struct {
	Fixed   []diag.Finding
	Changes []txn.Change // with absolute paths
	Skipped []string     // why a repair that a finding offers was not made
	Notes   []string     // what is left for the user to do
}

// Fix repairs every finding that has one right answer, in one transaction for the
// project and one for the profile. A dry run writes nothing, not even a lock.
func Fix(ctx context.Context, options Options, engine txn.Engine, dryRun bool) (Repairs, error) {
	var all Repairs
	var targets []txn.Target
	places := fixPlaces(options)
	for _, place := range places {
		targets = append(targets, place.target)
	}
	writer, err := change.Begin(ctx, engine, "", dryRun, targets...)
	if err != nil {
		return all, err
	}
	for _, place := range places {
		draft, err := draftFixes(ctx, options, place)
		if err == nil && !dryRun && len(draft.fixed) > 0 {
			// Under the lock the files may read differently.
			_, err = writer.Apply(ctx, place.target, func(txn.State) (txn.Plan, error) {
				var err error
				draft, err = draftFixes(ctx, options, place)
				return draft.plan(), err
			}, nil)
		}
		if err != nil {
			return all, writer.End(err)
		}
		all.Fixed, all.Skipped = append(all.Fixed, draft.fixed...), append(all.Skipped, draft.skipped...)
		for _, change := range draft.plan().Describe() {
			change.Path = filepath.Join(place.root, change.Path)
			all.Changes = append(all.Changes, change)
		}
		if !dryRun {
			all.Notes = append(all.Notes, draft.commitNotes(options.HostOS)...)
		}
	}
	slices.Sort(all.Skipped)
	all.Skipped = slices.Compact(all.Skipped)
	return all, nil
}

// A fixPlace is a project or a profile.
type fixPlace struct {
	root      string // as the user spelt it
	except    string // a folder within it that is another place
	target    txn.Target
	isProject bool
}

func fixPlaces(options Options) []fixPlace {
	var places []fixPlace
	profile := options.Profile
	if options.ProjectOnly {
		profile = ""
	}
	if physical, err := tree.Physical(options.Project); err == nil && options.Project != "" {
		places = append(places, fixPlace{options.Project, profile, txn.Project(physical), true})
	}
	if physical, err := tree.Physical(profile); err == nil && profile != "" {
		places = append(places, fixPlace{profile, "", txn.Profile(physical), false})
	}
	return places
}

func (p fixPlace) holds(file string) bool {
	return tree.Within(p.root, file) && (p.except == "" || !tree.Within(p.except, file))
}

// A draft is the repaired state of a place, in memory.
type draft struct {
	place   fixPlace
	files   map[string]*txn.File    // by path below the target
	docs    map[string]*jsondoc.Doc // the edited documents, by the path that the survey knows
	scripts map[string][]byte       // the same for scripts
	fixed   []diag.Finding
	skipped []string
}

// One repair can uncover the next: an event's name, then its script's path, then that script's run bit.
const maxRounds = 8

func draftFixes(ctx context.Context, options Options, place fixPlace) (*draft, error) {
	d := &draft{place: place, files: map[string]*txn.File{}, docs: map[string]*jsondoc.Doc{},
		scripts: map[string][]byte{}}
	options.Drafts, options.ScriptDrafts = d.docs, d.scripts
	// No repair depends on these.
	options.Omit = survey.Parts{Evidence: true, Transactions: true, Drift: true, Surroundings: true}
	systems := options.Systems
	if len(systems) == 0 {
		systems = []string{options.OS}
	}
	for range maxRounds {
		before := len(d.fixed)
		for _, system := range systems {
			options.OS = system
			s := survey.Take(ctx, options.Options)
			report, err := judge(s, check.Experiments{}, options)
			if err != nil {
				return d, err
			}
			if err := d.round(s, report.Findings); err != nil {
				return d, err
			}
		}
		if len(d.fixed) == before {
			break
		}
	}
	return d, nil
}

// round takes each finding's edits whole or not at all. One that overlaps an earlier one waits for the next round.
func (d *draft) round(s *survey.Survey, findings []diag.Finding) error {
	surveyed := map[string]*jsondoc.Doc{}
	for _, source := range s.Sources {
		if source.Doc != nil {
			surveyed[source.Doc.Path] = source.Doc
		}
	}
	scripts := s.ScriptTexts()
	splices := map[string][]jsondoc.Edit{}
	spliced := map[*txn.File]string{} // a file that links give two names is edited under one
	cannotApply := func(edit diag.Edit) bool {
		file := d.open(s, edit)
		if file == nil || edit.SetRunBit || edit.Create {
			return file == nil
		}
		text, read := scripts[edit.File]
		if doc := surveyed[edit.File]; doc != nil {
			text, read = string(doc.Data), true
		}
		name := spliced[file]
		overlaps := func(taken jsondoc.Edit) bool { return edit.Start <= taken.End && taken.Start <= edit.End }
		return !read || text != string(file.After.Data) || (name != "" && name != edit.File) ||
			slices.ContainsFunc(splices[edit.File], overlaps)
	}
	for _, f := range findings {
		if slices.ContainsFunc(f.Edits, cannotApply) {
			continue
		}
		changed := false
		for _, edit := range f.Edits {
			switch file := d.open(s, edit); {
			case file.After == nil:
				changed, file.After = true, &txn.Content{Data: []byte(edit.Text), Mode: 0o755}
			case edit.Create && s.HostOS == command.Windows: // it is there, and has no run bit to set
			case edit.SetRunBit || edit.Create:
				changed = changed || file.After.Mode&0o100 == 0
				file.After.Mode = tree.WithRunBit(file.After.Mode)
			default:
				splice := jsondoc.Edit{Start: edit.Start, End: edit.End, Text: edit.Text}
				splices[edit.File] = append(splices[edit.File], splice)
				changed, spliced[file] = true, edit.File
			}
		}
		if changed {
			d.fixed = append(d.fixed, f)
		}
	}
	for file, name := range spliced {
		if surveyed[name] == nil {
			file.After.Data = applyEdits(file.After.Data, splices[name])
			d.scripts[name] = file.After.Data
			continue
		}
		doc, err := surveyed[name].Edited(splices[name]...)
		if err != nil {
			return fmt.Errorf("a repair would break %s, so nothing was changed: %w", name, err)
		}
		d.docs[name], file.After.Data = doc, doc.Data
	}
	return nil
}

// applyEdits returns a script with edits that do not overlap.
func applyEdits(data []byte, edits []jsondoc.Edit) []byte {
	slices.SortFunc(edits, func(a, b jsondoc.Edit) int { return b.Start - a.Start })
	for _, edit := range edits {
		data = slices.Concat(data[:edit.Start], []byte(edit.Text), data[edit.End:])
	}
	return data
}

// open returns the step that changes the file of an edit, or nil if the file is not this place's to change.
func (d *draft) open(s *survey.Survey, edit diag.Edit) *txn.File {
	name := edit.File
	if !d.place.holds(name) {
		return nil
	}
	skip := func(reason string) *txn.File {
		d.skipped = append(d.skipped, name+" was left alone: "+reason)
		return nil
	}
	physical, err := tree.Physical(name)
	if edit.Create && !tree.Seen(name) {
		physical, err = tree.Physical(filepath.Dir(name))
		physical = filepath.Join(physical, filepath.Base(name))
	}
	if err != nil {
		return skip(tree.Reason(err))
	}
	target := d.place.target
	path, _ := filepath.Rel(target.Root, physical)
	written, _ := filepath.Rel(d.place.root, name)
	switch {
	case s.Managed(physical):
		return skip("it is a link into an installed plugin")
	case filepath.ToSlash(written) == target.Follow:
		path = written
	case !tree.Within(target.Root, physical):
		return skip("a link leads out of " + d.place.root)
	}
	path = filepath.ToSlash(path)
	if d.files[path] == nil {
		content, err := target.Read(path)
		if err != nil || content == nil && !edit.Create {
			return skip("it cannot be read")
		}
		d.files[path] = &txn.File{Path: path, Before: content}
		if content != nil {
			d.files[path].After = new(*content)
		}
	}
	file := d.files[path]
	if edit.Create && file.Before != nil && !launcher.Recognise(file.Before.Data) {
		return skip("it is not hookproof's launcher, so no hook was pointed at it; rename it")
	}
	return file
}

// commitNotes says how to commit each launcher that the draft adds to a project. Without the run bit,
// which git does not see on Windows, the hooks would stop working on macOS and Linux.
func (d *draft) commitNotes(hostOS string) []string {
	var notes []string
	for _, path := range slices.Sorted(maps.Keys(d.files)) {
		if file := d.files[path]; file.Before == nil && file.After != nil && d.place.isProject {
			notes = append(notes, "Commit the launcher with its run bit: git add --chmod=+x "+
				quote.For(hostOS, filepath.Join(d.place.root, path)))
		}
	}
	return notes
}

func (d *draft) plan() txn.Plan {
	var plan txn.Plan
	for _, path := range slices.Sorted(maps.Keys(d.files)) {
		file := d.files[path]
		switch {
		case file.After == nil: // it was to be created for a repair that was not made
		case file.Before == nil: // a new launcher comes first, so that no entry ever calls one that is not there yet
			plan.Steps = slices.Insert(plan.Steps, 0, txn.Step(*file))
		case file.Before.Mode != file.After.Mode || !bytes.Equal(file.Before.Data, file.After.Data):
			plan.Steps = append(plan.Steps, *file)
		}
	}
	return plan
}
