package doctor

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/launcher"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/text/quote"
)

// A draft is a place after some repairs, in memory. Further repairs make another draft, and leave this one as it is.
type draft struct {
	place fixPlace
	files map[string]txn.File // those that the repairs change, by location
	moved map[string]string   // the new location of each that has another name
	fixed []diag.Finding

	// What the doctor makes of the draft, on every system that it was asked about:
	surveys []*survey.Survey
	texts   map[string]string // the content that edits refer to, by path
	faults  []diag.Finding    // the warnings and errors, and the remarks that offer a repair
}

// splices holds the changes of bytes that lead from one draft to the next, by location.
type splices map[string][]jsondoc.Edit

func spliceOf(edit diag.Edit) jsondoc.Edit {
	return jsondoc.Edit{Start: edit.Start, End: edit.End, Text: edit.Text}
}

// conflicts reports whether an edit touches bytes that a different one changes.
func (s splices) conflicts(edit diag.Edit) bool {
	return edit.IsSplice() && slices.ContainsFunc(s[tree.Location(edit.File)], func(taken jsondoc.Edit) bool {
		return taken != spliceOf(edit) && edit.Start <= taken.End && taken.Start <= edit.End
	})
}

// with returns the draft after the repairs of some findings, not yet examined. It takes each finding's edits
// whole or not at all: one that conflicts with an earlier one is left out of taken.
func (d *draft) with(findings []diag.Finding) (next *draft, taken []diag.Finding, made splices, err error) {
	next = &draft{place: d.place, files: maps.Clone(d.files), moved: maps.Clone(d.moved), fixed: slices.Clone(d.fixed)}
	made, documents := splices{}, map[string]bool{}
	for _, f := range findings {
		if slices.ContainsFunc(f.Edits, made.conflicts) {
			continue
		}
		changed := false
		for _, edit := range f.Edits {
			file, err := next.open(edit)
			if err != nil {
				return nil, nil, nil, err
			}
			location := tree.Location(edit.File)
			switch {
			case edit.MoveTo != "":
				changed = true
				next.move(file, edit)
				continue
			case file.After == nil:
				changed, file.After = true, &txn.Content{Data: []byte(edit.Text), Mode: 0o755}
			case edit.Create && d.surveys[0].HostOS == command.Windows: // it is there, and has no run bit to set
			case !edit.IsSplice():
				changed = changed || file.After.Mode&0o100 == 0
				file.After.Mode = tree.WithRunBit(file.After.Mode)
			case d.texts[edit.File] != string(file.After.Data):
				return nil, nil, nil, errors.New("it changed while it was being read")
			case !slices.Contains(made[location], spliceOf(edit)):
				changed, made[location] = true, append(made[location], spliceOf(edit))
				documents[location] = d.isDocument(edit.File)
			}
			next.files[location] = file
		}
		if taken = append(taken, f); changed {
			next.fixed = append(next.fixed, f)
		}
	}
	for location, edits := range made {
		content := next.files[location].After
		content.Data = jsondoc.Apply(content.Data, edits...)
		if !documents[location] {
			continue
		}
		if _, err := jsondoc.Parse(location, content.Data); err != nil {
			return nil, nil, nil, fmt.Errorf("the repair would break it: %w", err)
		}
	}
	return next, taken, made, nil
}

// costOf estimates the work of examining the draft after some changes.
func (d *draft) costOf(made splices) int {
	cost := surveyCost
	for _, hook := range d.surveys[0].Hooks() {
		if code := hook.Script; code != nil && slices.ContainsFunc(code.Files, made.changes) {
			for _, file := range code.Files {
				cost += len(file.Text)
			}
		}
	}
	return cost
}

func (s splices) changes(file *script.File) bool { return s[tree.Location(file.Path)] != nil }

// isDocument reports whether a file is JSON that declares hooks.
func (d *draft) isDocument(file string) bool {
	return slices.ContainsFunc(d.surveys[0].Sources, func(source *survey.Source) bool {
		return source.Doc != nil && source.Doc.Path == file
	})
}

// open returns a copy of the step that changes the file of an edit, or says why this place cannot change that file.
func (d *draft) open(edit diag.Edit) (txn.File, error) {
	location, target := tree.Location(edit.File), d.place.target
	file, opened := d.files[location]
	if !opened {
		path, _ := filepath.Rel(target.Root, location)
		if written, _ := filepath.Rel(d.place.root, edit.File); filepath.ToSlash(written) == target.Follow {
			path = written
		} else if !tree.Within(target.Root, location) {
			return file, errors.New("a link leads out of " + d.place.root)
		}
		content, err := target.Read(filepath.ToSlash(path))
		if err != nil || content == nil && !edit.Create {
			return file, errors.New("it cannot be read")
		}
		file = txn.File{Path: filepath.ToSlash(path), Before: content, After: content}
	}
	if edit.Create && file.Before != nil && !launcher.Recognise(file.Before.Data) {
		return file, errors.New("it is not hookproof's launcher, so no hook was pointed at it; rename it")
	}
	if file.After != nil {
		file.After = new(*file.After)
	}
	return file, nil
}

// contents returns the changed files in the form in which a survey takes them.
func (d *draft) contents() tree.Drafts {
	drafts := tree.Drafts{}
	for location := range d.files {
		path := cmp.Or(d.moved[location], location)
		content := d.files[path].After
		drafts[location] = tree.Entry{Path: path, Kind: tree.File, Mode: content.Mode, Data: content.Data}
	}
	return drafts
}

// commitNotes says how to commit each launcher that the draft adds to a project. Without the run bit,
// which git does not see on Windows, the hooks would stop working on macOS and Linux.
func (d *draft) commitNotes(hostOS string) []string {
	var notes []string
	for _, location := range slices.Sorted(maps.Keys(d.files)) {
		if file := d.files[location]; file.Before == nil && d.place.isProject &&
			launcher.Recognise(file.After.Data) {
			notes = append(notes, "Commit the launcher with its run bit: git add --chmod=+x "+
				quote.For(hostOS, filepath.Join(d.place.root, file.Path)))
		}
	}
	return notes
}

func (d *draft) plan() txn.Plan {
	var plan txn.Plan
	for _, location := range slices.Sorted(maps.Keys(d.files)) {
		switch file := d.files[location]; {
		case file.Before == nil: // a new file comes first, so that no entry ever calls a launcher that is not there yet
			plan.Steps = slices.Insert(plan.Steps, 0, txn.Step(file))
		case file.After == nil || file.Before.Mode != file.After.Mode || !bytes.Equal(file.Before.Data, file.After.Data):
			plan.Steps = append(plan.Steps, file)
		}
	}
	return plan
}
