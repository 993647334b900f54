package place

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/gitrepo"
	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/install/goal"
	"github.com/hookproof/hookproof/internal/install/plan"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// marketplace stages each install as a git repository, which the user adds in Cursor once.
type marketplace struct{ inProfile }

// Marketplace returns the place of a profile's staged marketplaces. Root is physical.
func Marketplace(root string, setting Setting) Place {
	return marketplace{inProfile{setting, root, record.MarketplaceMode}}
}

func (p marketplace) Observe(name string, state txn.State) (record.Current, error) {
	found := record.TracedInProfile(p.root, p.mode, name)
	if found.State == record.Absent && tree.Seen(found.Base) {
		return record.Current{}, advice.Refuse(advice.Collision,
			found.Base+" exists, and hookproof has no receipt for it", "Move it away.")
	}
	current, err := p.observe(p, found, record.AllInProfile(p.root), state)
	if err != nil || len(current.Entries) == 0 {
		return current, err
	}
	stage := record.Stage{Problems: []string{"its receipt is lost"}}
	stage.OwnWork = slices.ContainsFunc(historyOf(current), isOwnWork)
	if found.State == record.Recorded {
		stage.Problems, stage.Err = p.Git.Verify(p.Ctx, found.Base, current.Was.Commit)
	}
	stage.Sound = stage.Err == nil && len(stage.Problems) == 0
	current.Stage = stage
	return current, nil
}

// historyOf returns the stage's .git folder.
func historyOf(current record.Current) []tree.Entry {
	return lists.Filter(current.Entries, func(e tree.Entry) bool { return strings.HasPrefix(e.Path, ".git/") })
}

// isOwnWork reports whether a file in .git holds more than the branch main,
// which is all that a new commit carries over.
func isOwnWork(file tree.Entry) bool {
	switch file.Path {
	case ".git/config":
		config, _ := file.Content()
		return bytes.Count(config, []byte("[")) > 1
	case ".git/packed-refs":
		refs, _ := file.Content()
		return bytes.Count(refs, []byte(" refs/")) > bytes.Count(refs, []byte(" refs/heads/main\n"))
	}
	return file.Kind != tree.Dir && file.Path != ".git/refs/heads/main" &&
		(strings.HasPrefix(file.Path, ".git/refs/") || strings.HasPrefix(file.Path, ".git/hooks/"))
}

func (p marketplace) Complete(current record.Current, wanted *goal.Goal) error {
	stage := current.Stage
	// An uninstall gets by without git, since the files were compared with the receipt.
	if stage.Err != nil && (!wanted.Gone || !errors.Is(stage.Err, gitrepo.ErrNoGit)) {
		return advice.RefuseFor("", stage.Err)
	}
	if wanted.Gone {
		if stage.OwnWork || len(stage.Problems) > 0 {
			wanted.Replaced = historyOf(current)
		}
		return nil
	}
	if err := p.complete(current, wanted); err != nil {
		return err
	}
	if len(wanted.Entries) > 0 {
		wanted.Warn("These hooks run inside the staged repository. " +
			"One that writes beside itself changes the stage; --mode local has no such limit.")
	}
	listed := tree.Text(layout.Marketplace, inventoryOf(wanted, current.Name, "./"+layout.Plugins+"/"))
	wanted.AddFiles(attributes(), listed)
	// Git keeps no empty folder.
	wanted.Files = slices.DeleteFunc(wanted.Files, func(e tree.Entry) bool { return e.Kind == tree.Dir })
	// If the recorded commit still holds these files it stays, and so does Cursor's registration.
	sameFiles := maps.Equal(wanted.Digests, current.Recorded)
	if sameFiles && (stage.Sound || p.Git.Holds(p.Ctx, current.Base, wanted.Commit)) {
		wanted.Unlisted = historyOf(current)
		return nil
	}
	return p.commit(current, wanted)
}

// commit gives a goal its new commit, on top of the old ones if they can be read.
func (p marketplace) commit(current record.Current, wanted *goal.Goal) error {
	message := "Stage " + current.Name
	commitOn := func(previous string) error {
		scratch, err := p.Scratch()
		if err != nil {
			return err
		}
		wanted.Commit, wanted.Unlisted, err = p.Git.Commit(p.Ctx, scratch, previous, wanted.Files, message)
		return err
	}
	previous := ""
	if slices.ContainsFunc(current.Entries, func(e tree.Entry) bool { return e.Path == ".git" }) {
		previous = current.Base
	}
	err := commitOn(previous)
	unreadable := errors.Is(err, gitrepo.ErrHistory)
	if unreadable {
		err = commitOn("")
	}
	if unreadable || current.Stage.OwnWork {
		wanted.Replaced = historyOf(current)
	}
	return cmp.Or(p.Ctx.Err(), advice.RefuseFor("", err))
}

// Steps replaces the repository as a whole.
func (p marketplace) Steps(d *plan.Plan) ([]txn.Step, error) {
	current, wanted := d.Current, d.Goal
	// A repair continues the history, so without an edit to drop it loses nothing.
	harmless := wanted.Action == goal.Repairing && len(d.Conflicts) == 0
	if len(current.Stage.Problems) > 0 && !harmless && !wanted.Force {
		return nil, advice.Refuse(advice.Collision, "the staged marketplace "+current.Base+" was changed",
			"Pass --force to keep a copy of the changes and go on.", current.Stage.Problems...)
	}
	step := txn.Tree{Path: current.BasePath, Before: current.Entries}
	sameCommit := wanted.Commit == current.Was.Commit
	switch {
	case wanted.Gone:
		return withReceipt(d, step)
	case current.Stage.Sound && sameCommit && len(d.Dirty) == 0:
		return withReceipt(d)
	case sameCommit:
		d.Did(advice.Restore, "the files of commit %.12s.", wanted.Commit)
	default:
		d.Did(advice.Commit, "%.12s in %s.", wanted.Commit, current.Base)
	}
	if err := checkVersions(d); err != nil {
		return nil, err
	}
	step.After = slices.Concat(d.Files, wanted.Unlisted)
	step.Validate = func(stage string) error {
		problems, err := p.Git.Verify(p.Ctx, filepath.Join(stage, filepath.FromSlash(step.Path)), wanted.Commit)
		if len(problems) > 0 {
			return advice.Refuse(advice.Drift, "the staged files are not those of the commit",
				"Run the command again once the source is at rest.", problems...)
		}
		return err
	}
	d.Verified = []string{"Every staged file has the blob id that the commit records."}
	return withReceipt(d, step)
}

// checkVersions refuses other content under a version that Cursor may have cached already.
func checkVersions(d *plan.Plan) error {
	if d.Goal.Force || d.Goal.Options.Hooks != d.Current.Was.Options.Hooks {
		return nil
	}
	for _, plugin := range d.Goal.Plugins {
		old := d.Current.WasPlugin[plugin.Name]
		if old != nil && old.Version != "" && old.Version == plugin.Version && len(d.Differing[plugin.Name]) > 0 {
			return advice.Refuse(advice.Collision,
				plugin.Name+" "+plugin.Version+
					" is already staged with other content, and Cursor caches plugins by version",
				"Raise the plugin's version, or pass --force to make a new commit all the same.")
		}
	}
	return nil
}

func (marketplace) NextStep(d *plan.Plan, changed bool, findings []diag.Finding) string {
	registered := slices.ContainsFunc(findings, func(f diag.Finding) bool {
		return f.Code == "AB7324" && f.State == diag.Registered
	})
	switch {
	case d.Goal.Action == goal.Removing && changed:
		return "Remove it in Cursor too, under Customize → Plugins: Cursor keeps a copy of its own."
	case d.Goal.Action != goal.Removing && !registered:
		return `In Cursor, open Customize → Plugins → "Add Plugins from Local Repository", and pick ` +
			d.Current.Base
	}
	return ""
}
