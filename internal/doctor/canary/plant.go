package canary

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/hook/hookfile"
	"github.com/hookproof/hookproof/internal/host/cursor"
)

// grace is how long past its wait a canary counts as running, for planting and removal take time too.
const grace = time.Minute

// plant puts the site's canaries in place, as many as it can.
func (s site) plant(ctx context.Context, engine txn.Engine, options Options) (probes []Probe, planted bool) {
	// A hooks file that is read-only, or a linked plugins folder, must not cost the other channel.
	attempts := [][]Channel{{User, Local}, {Local}, {User}}
	if !s.isProfile() {
		attempts = [][]Channel{{Project}}
		if options.Installed {
			attempts = [][]Channel{{Project, Opened}}
		}
	}
	_, unswept := s.sweep(ctx, engine)
	skipped := map[Channel]error{}
	for _, attempt := range attempts {
		if unswept != nil || planted || ctx.Err() != nil {
			break
		}
		plan := func(state txn.State) (txn.Plan, error) { return s.plan(options, attempt, state) }
		_, err := engine.Run(ctx, s.Target, plan, nil)
		planted = err == nil
		for _, channel := range attempt {
			skipped[channel] = err
		}
	}
	for _, channel := range attempts[0] {
		probes = append(probes, Probe{Channel: channel, Skipped: cmp.Or(unswept, skipped[channel])})
	}
	return probes, planted
}

// plan puts the record first and the entries last, so that nothing is ever called before it can answer.
func (s site) plan(options Options, channels []Channel, state txn.State) (txn.Plan, error) {
	dir := s.abs(s.inFolder("."))
	if tree.Exists(dir) {
		return txn.Plan{}, fmt.Errorf("%s is in the way", dir)
	}
	rec := record{PID: os.Getpid(), Expires: options.Now().Add(options.Wait + grace), Sibling: options.Profile}
	if s.isProfile() {
		rec.Sibling = options.Project
	}
	rec.Created = slices.DeleteFunc(s.folders(), func(folder string) bool {
		return tree.Exists(s.abs(folder)) && !slices.Contains(state.Created, folder)
	})
	hook := script{os: options.OS, dir: dir}
	folder := []tree.Entry{
		hook.file(rec), tree.Text(".gitignore", []byte("*\n")), {Path: arrivalsDir, Kind: tree.Dir, Mode: 0o755},
	}

	var steps []txn.Step
	var entries []hookfile.Entry
	for _, channel := range channels {
		switch channel {
		case Local:
			if tree.Exists(s.abs(localPlugin)) {
				return txn.Plan{}, fmt.Errorf("%s is in the way", s.abs(localPlugin))
			}
			rec.Plugin = true
			steps = append(steps, txn.Tree{Path: localPlugin, After: plugin(Name, hook.entries(Local))})
		case Opened:
			folder = append(folder, tree.Under(openedDir, plugin(Name+"-opened", hook.entries(Opened)))...)
			entries = append(entries, hook.entry(Opened, cursor.WorkspaceOpen))
		default:
			entries = append(entries, hook.entries(channel)...)
		}
	}
	if len(entries) > 0 {
		step, err := s.addEntries(entries, &rec)
		if err != nil {
			return txn.Plan{}, err
		}
		steps = append(steps, step)
	}
	data, err := json.MarshalIndent(rec, "", "  ")
	folder = append(folder, tree.Text(recordFile, append(data, '\n')))
	return txn.Plan{Steps: slices.Insert(steps, 0, txn.Step(txn.Tree{Path: s.inFolder("."), After: folder}))}, err
}

// addEntries returns the change to the hooks file, and notes in rec how to undo it.
func (s site) addEntries(entries []hookfile.Entry, rec *record) (txn.Step, error) {
	location := s.abs(s.hooksFile())
	before, err := s.Read(s.hooksFile())
	if err != nil {
		return nil, err
	}
	editor, err := hookfile.Edit(location, before.Bytes(), hookfile.Trace{})
	if err != nil {
		return nil, err
	}
	dormant, err := editor.RequireVersion()
	if err != nil {
		return nil, err
	}
	if len(dormant) > 0 && !s.isProfile() {
		return nil, fmt.Errorf(
			"%s has no version, and adding one would switch on hooks that Cursor now rejects", location)
	}
	if err := editor.AddAll(entries); err != nil {
		return nil, err
	}
	if info, err := os.Stat(location); err == nil {
		rec.Digest, rec.Changed = tree.Sum(before.Bytes()), info.ModTime()
	}
	after, err := editor.Content()
	rec.Trace = editor.Trace
	return txn.File{Path: s.hooksFile(), Before: before, After: &txn.Content{Data: after}}, err
}

// plugin returns the files of a plugin that holds nothing but the entries.
func plugin(name string, entries []hookfile.Entry) []tree.Entry {
	editor, _ := hookfile.Edit("", nil, hookfile.Trace{}) // nothing can be wrong with a new file
	_ = editor.AddAll(entries)
	const description = "Temporary: hookproof doctor --live is checking that plugin hooks arrive."
	manifest := jsondoc.NewObject(
		jsondoc.TextMember("name", name),
		jsondoc.TextMember("description", description),
		jsondoc.TextMember("hooks", "./"+cursor.PluginHooks))
	return []tree.Entry{
		tree.Text(layout.Manifest, jsondoc.Format(manifest)),
		tree.Text(cursor.PluginHooks, jsondoc.Format(editor.Root())),
	}
}
