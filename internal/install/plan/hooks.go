package plan

import (
	"bytes"
	"slices"

	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/hook/hookfile"
	"github.com/hookproof/hookproof/internal/install/goal"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/english"
)

// hooksEdit is the planning of one change to the hooks file.
type hooksEdit struct {
	*Draft
	editor *hookfile.Editor
	adds   bool // an entry is new
}

// planHooks plans our entries in the hooks file, and reports whether any is new.
func (d *Draft) planHooks() (steps []txn.Step, adds bool, err error) {
	current, file := d.Current, d.Current.Hooks
	needsFile := !d.Goal.Gone && (current.Committed || len(d.Goal.Entries) > 0)
	if !needsFile && !current.Committed && len(current.Was.Entries) == 0 && current.State != record.Lost {
		return nil, false, nil
	}
	if file.Err != nil {
		return nil, false, file.Err
	}
	// Installs that share a file pass on what was added to it, so that the last to leave takes that out.
	trace := current.Was.HooksFile
	for _, other := range current.Neighbours {
		if other.Receipt != nil {
			trace = trace.With(other.Receipt.HooksFile)
		}
	}
	h := &hooksEdit{Draft: d}
	after, err := h.edit(trace, needsFile)
	if err != nil {
		return nil, false, advice.RefuseFor("", err)
	}
	unchanged := bytes.Equal(after, file.Content.Bytes()) && (after == nil) == (file.Content == nil)
	if !d.Goal.Gone && !needsFile {
		d.Receipt.HooksFile = hookfile.Trace{}
	} else if !d.Goal.Gone && !unchanged {
		d.Receipt.HooksFile = h.editor.Trace
	}
	if unchanged {
		return nil, false, nil
	}
	if file.Link != "" && !current.Committed && h.adds {
		d.Warn("%s is a link to %s. The new entries hold this machine's paths: "+
			"do not share that file with another machine.", current.Show(file.Path), file.Link)
	}
	return []txn.Step{txn.File{Path: file.Path, Before: file.Content, After: txn.ContentOf(after)}}, h.adds, nil
}

// edit returns the file's new content, or nil if it should not exist.
func (h *hooksEdit) edit(trace hookfile.Trace, needsFile bool) (_ []byte, err error) {
	file := h.Current.Hooks
	if h.editor, err = hookfile.Edit(h.Current.Abs(file.Path), file.Content.Bytes(), trace); err != nil {
		return nil, err
	}
	// An uninstall must work whatever the file's version is.
	if needsFile && (h.Goal.Action != goal.Removing || h.editor.Root() == nil) {
		if err := h.requireVersion(); err != nil {
			return nil, err
		}
	}
	if err := h.placeMoved(); err != nil {
		return nil, err
	}
	if h.Current.Committed {
		if err := h.placeLoaderEntry(); err != nil {
			return nil, err
		}
	}
	return h.editor.Content()
}

func (h *hooksEdit) requireVersion() error {
	lacked := h.editor.Root() != nil && h.editor.Root().Get("version") == nil
	dormant, err := h.editor.RequireVersion()
	if err == nil && lacked {
		h.adds, h.Woken = true, dormant
		h.Did(advice.Add, `the missing "version": 1 to %s.`, h.Current.Show(h.Current.HooksFile))
	}
	return err
}

// placeMoved makes the entries that bear our tag the wanted ones. An outdated
// entry is replaced where it stands, so the user's order holds.
func (h *hooksEdit) placeMoved() error {
	untouched := func(entry hookfile.Entry) bool { return h.Goal.Untouched[record.PluginOfEntry(entry.Value)] }
	standing := slices.DeleteFunc(h.Current.Tagged(h.editor.Root()), untouched)
	wanted := slices.DeleteFunc(slices.Clone(h.Goal.Entries), untouched)
	fresh, outdated := hookfile.Subtract(wanted, standing), hookfile.Subtract(standing, wanted)
	for _, entry := range hookfile.Missing(outdated, h.Current.Was.Entries) {
		h.keepUnrecorded(entry)
	}
	file := h.Current.Show(h.Current.HooksFile)
	if len(fresh) > 0 {
		h.adds = true
		h.Did(advice.Register, "%s in %s, in place of the plugins' own, so none fires twice.",
			english.Plural(len(fresh), "hook"), file)
	} else if len(outdated) > 0 {
		h.Did(advice.Remove, "%s from %s.", english.Plural(len(outdated), "hook"), file)
	}
	return h.editor.Swap(outdated, fresh)
}

// keepUnrecorded deals with an entry that bears our tag, has to go, and is not what the receipt records.
func (h *hooksEdit) keepUnrecorded(entry hookfile.Entry) {
	current := h.Current
	h.keepFile(current.Hooks)
	what := "has an entry of " + record.PluginOfEntry(entry.Value) + " for " + entry.Event + " that "
	switch {
	case current.Trusted():
		h.conflict(current.HooksFile, what+wasEdited, moveToSource)
	case h.Goal.Action == goal.Removing || !current.Committed: // a profile's file may be shared with another machine
		h.conflict(current.HooksFile, what+"no receipt records", moveToSource)
	}
}
