package plan

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/hook/hookfile"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/install/goal"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/english"
)

// hooksEdit is the planning of one change to the hooks file.
type hooksEdit struct {
	*Plan
	editor *hookfile.Editor
	adds   bool // an entry is new
}

// planHooks plans our entries in the hooks file, and reports whether any is new.
func (p *Plan) planHooks() (steps []txn.Step, adds bool, err error) {
	current, file := p.Current, p.Current.Hooks
	needsFile := !p.Goal.Gone && (current.Committed || len(p.Goal.Entries) > 0)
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
	h := &hooksEdit{Plan: p}
	after, err := h.edit(trace, needsFile)
	if err != nil {
		return nil, false, advice.RefuseFor("", err)
	}
	unchanged := bytes.Equal(after, file.Content.Bytes()) && (after == nil) == (file.Content == nil)
	if !p.Goal.Gone && !needsFile {
		p.Receipt.HooksFile = hookfile.Trace{}
	} else if !p.Goal.Gone && !unchanged {
		p.Receipt.HooksFile = h.editor.Trace
	}
	if unchanged {
		return nil, false, nil
	}
	if file.Link != "" && !current.Committed && h.adds {
		p.Warn("%s is a link to %s. The new entries hold this machine's paths: "+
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

// placeLoaderEntry leaves one workspaceOpen entry that loads the install, or none of ours if it goes.
func (h *hooksEdit) placeLoaderEntry() error {
	owned, token, err := h.ownedEntries()
	if err != nil {
		return err
	}
	if len(owned) > 1 {
		h.keepFile(h.Current.Hooks)
	}
	staying := min(len(owned), 1)
	if h.Goal.Gone {
		staying = 0
	}
	for _, index := range slices.Backward(owned[staying:]) {
		if err := h.editor.Remove(cursor.WorkspaceOpen, index); err != nil {
			return err
		}
	}
	if h.Goal.Gone {
		return h.noteRemoval(len(owned) > 0)
	}
	h.Receipt.Token = cmp.Or(token, h.Goal.Token)
	entry := hookfile.Command(cursor.WorkspaceOpen, h.Current.Namespace().Command(h.Receipt.Token))
	if len(owned) == 0 {
		return h.addLoaderEntry(entry)
	}
	h.Receipt.Occurrence = &owned[0]
	// While the entry is the only one of its kind, an outdated index does no harm, and spares a change to commit.
	if h.Current.Trusted() && len(owned) == 1 {
		h.Receipt.Occurrence = cmp.Or(h.Current.Was.Occurrence, &owned[0])
	}
	if h.editor.List(cursor.WorkspaceOpen)[owned[0]].Equal(entry.Value) {
		return nil
	}
	h.adds = true
	h.Did(advice.Replace, "the Node loader's entry in %s, with the same token.", h.Current.HooksFile)
	return h.editor.Replace(owned[0], entry)
}

func (h *hooksEdit) addLoaderEntry(entry hookfile.Entry) error {
	file := h.Current.HooksFile
	working, legacy := h.otherCalls()
	if working > 0 {
		h.Did(advice.Add, "no entry: %s already has a workspaceOpen command that loads this install. It stays yours.",
			file)
		return nil
	}
	if legacy > 0 {
		h.Warn("%s has an entry of yours that runs %s, which is gone. Remove it.", file, layout.LegacyLoader)
	}
	index, err := h.editor.Add(entry)
	h.Receipt.Occurrence, h.adds = &index, true
	h.Did(advice.Register, "the loader for workspaceOpen in %s.", file)
	return err
}

// noteRemoval says what became of the loader's entry, and of those that only resemble it.
func (h *hooksEdit) noteRemoval(removed bool) error {
	file := h.Current.HooksFile
	shaped, _ := h.entriesOfOurShape()
	working, legacy := h.otherCalls()
	if len(shaped) > 0 {
		h.Warn("%s has an entry for this install that no receipt records. It stays, and will fail; %s removes it.",
			file, h.Current.Flags.Command("uninstall --force"))
	} else if working+legacy > 0 {
		h.Warn("%s has an entry of yours for this install. It stays, and will fail: remove it.", file)
	}
	if removed {
		h.Did(advice.Remove, "the loader's entry from %s.", file)
		return nil
	}
	return h.editor.Leave(cursor.WorkspaceOpen)
}

// ownedEntries returns the indexes of our entries in workspaceOpen, and our
// token, if there is one yet. Only --force ever finds more than one.
func (h *hooksEdit) ownedEntries() (owned []int, token string, err error) {
	current, was := h.Current, h.Current.Was
	if was.Occurrence != nil {
		owned = hookfile.Find(h.editor.Root(), current.LoaderEntry())
	}
	// Only an installer writes an entry of our shape. It outlives its folder when git cleans that
	// away, and a merge may bring the entry of one install together with the receipt of another.
	shaped, theirToken := h.entriesOfOurShape()
	adopts := was.Occurrence == nil && h.Goal.Action != goal.Removing && current.State != record.Legacy
	switch {
	case was.Occurrence != nil && slices.Contains(owned, *was.Occurrence):
		return []int{*was.Occurrence}, was.Token, nil
	case len(owned) > 1 && !h.Goal.Force:
		return nil, "", advice.Refuse(advice.Collision,
			fmt.Sprintf("the loader's entry in %s has moved, and %d entries look exactly like it", current.HooksFile,
				len(owned)),
			"Remove the copies, or pass --force to keep a copy of the file and treat them all as ours.")
	case len(owned) == 0 && len(shaped) > 0 && h.Goal.Force:
		return shaped, theirToken, nil
	case len(shaped) > 0 && adopts:
		return shaped[:1], theirToken, nil
	}
	return owned, was.Token, nil
}

// entriesOfOurShape finds the entries that only an installer would have written, and the token of the first.
func (h *hooksEdit) entriesOfOurShape() (indexes []int, token string) {
	for index, entry := range h.editor.List(cursor.WorkspaceOpen) {
		if ns, found, ok := record.OurShape(entry); ok && ns == h.Current.Namespace() {
			indexes, token = append(indexes, index), cmp.Or(token, found)
		}
	}
	return indexes, token
}

// otherCalls counts the workspaceOpen entries that would load this namespace,
// and those that would need the Node loader.
func (h *hooksEdit) otherCalls() (working, legacy int) {
	for _, entry := range h.editor.List(cursor.WorkspaceOpen) {
		ns, needsNode, ok := record.LoaderCall(h.Current.Target, entry.Get("command").Str())
		switch {
		case !ok || ns != h.Current.Namespace():
		case needsNode:
			legacy++
		default:
			working++
		}
	}
	return working, legacy
}
