package install

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/doctor/change"
	"github.com/hookproof/hookproof/internal/hook/hookfile"
	"github.com/hookproof/hookproof/internal/hook/launcher"
	"github.com/hookproof/hookproof/internal/hook/wrapper"
	"github.com/hookproof/hookproof/internal/plugin/inventory"
	"github.com/hookproof/hookproof/internal/text/advice"
)

// wrapperLauncher is where the launcher lies in a plugin: beside the script.
const wrapperLauncher = "scripts/" + launcher.Name

// WrapperRequest asks for the script with which a plugin finds its own runtime.
type WrapperRequest struct {
	Plugin    string // the plugin's folder, absolute
	Shown     string // the same as the user typed it
	Profile   string
	Package   string // NAME@VERSION
	Namespace string // empty for that of the script that is there, or else the default
	DryRun    bool
}

// WrapperResult is what WriteWrapper did, or in a dry run would do.
type WrapperResult struct {
	change.Outcome
	Script string // its path, as the user would type it
	// Launcher is the same for the launcher that starts the script on Windows, if that is new.
	Launcher string
	Pin      wrapper.Pin
	Next     string // what is still missing for Cursor to call the script, if anything
}

// WriteWrapper writes the script into a plugin. It replaces only a script of ours that was not edited.
func (in *Installer) WriteWrapper(ctx context.Context, request WrapperRequest) (WrapperResult, error) {
	pin, err := wrapper.ParsePin(request.Package, cmp.Or(request.Namespace, string(layout.DefaultNamespace)))
	if err != nil {
		return WrapperResult{}, advice.Usagef("%v", err)
	}
	root, err := tree.Physical(request.Plugin)
	if err != nil || !tree.IsFolder(root) {
		return WrapperResult{}, advice.Refuse("", request.Shown+" is not a folder",
			"Name the plugin's folder, the one that holds "+layout.Manifest)
	}
	result := WrapperResult{Script: filepath.Join(request.Shown, wrapper.File), Pin: pin}
	target := txn.Project(root)
	plan := func(state txn.State) (txn.Plan, error) {
		before, err := target.Read(wrapper.File)
		if err != nil {
			return txn.Plan{}, err
		}
		if before != nil {
			old, err := replaceablePin(before.Data, result.Script)
			if err != nil {
				return txn.Plan{}, err
			}
			result.Pin.Namespace = cmp.Or(request.Namespace, old.Namespace)
		}
		after := &txn.Content{Data: wrapper.Script(result.Pin), Mode: 0o755}
		var steps []txn.Step
		// Only a new script brings the launcher, so that an author who removes it is not given it again.
		result.Launcher = ""
		if before == nil && !tree.Seen(filepath.Join(root, wrapperLauncher)) {
			result.Launcher = filepath.Join(request.Shown, wrapperLauncher)
			content := &txn.Content{Data: []byte(launcher.Script), Mode: 0o755}
			steps = append(steps, txn.File{Path: wrapperLauncher, After: content})
		}
		steps = append(steps, txn.File{Path: wrapper.File, Before: before, After: after})
		return txn.Plan{Steps: steps, Prune: state.Created}, nil
	}
	// Planning first keeps a refusal and a dry run from touching the folder, even for a lock.
	preview, err := plan(txn.State{})
	if err != nil || request.DryRun {
		result.Changes = preview.Describe()
		return result, err
	}
	writer, err := change.Begin(ctx, in.Engine, request.Profile, false)
	if err != nil {
		return result, err
	}
	result.Outcome, err = writer.Apply(ctx, target, plan, nil)
	result.Next = missingForWrapper(root)
	return result, writer.End(err)
}

// replaceablePin returns the pin of an existing script, or refuses to replace it.
func replaceablePin(script []byte, name string) (wrapper.Pin, error) {
	const fix = "Move the file away, then run the command again"
	pin, edited, ours := wrapper.Recognise(script)
	switch {
	case !ours:
		return pin, advice.Refuse(advice.Collision, name+" was not written by hookproof", fix)
	case edited:
		return pin, advice.Refuse(advice.Collision, name+" was edited since hookproof wrote it", fix)
	}
	return pin, nil
}

func missingForWrapper(root string) string {
	plugin, _ := inventory.ReadPlugin(root)
	if plugin == nil {
		return "The folder has no readable " + layout.Manifest + " yet, which a plugin needs."
	}
	callsWrapper := func(hook hookfile.Hook) bool { return strings.Contains(hook.Command, wrapper.File) }
	if slices.ContainsFunc(plugin.Hooks(), callsWrapper) {
		return ""
	}
	call := "./" + wrapper.File
	if present, err := txn.Project(root).Read(wrapperLauncher); err == nil && launcher.Recognise(present.Bytes()) {
		call = "./" + wrapperLauncher + " " + call
	}
	return `No hook of the plugin calls it yet. Add {"command": ` + jsondoc.Quote(call) +
		`} to an event in its hooks file.` +
		" For stop and subagentStop, which run from the workspace, start each path with ${CURSOR_PLUGIN_ROOT}."
}
