package author

import (
	"path"
	"slices"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/hook/hookfile"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/plugin/inventory"
	"github.com/hookproof/hookproof/internal/text/advice"
)

// This file keeps Cursor's shape out of the hooks files that a plugin's other hosts load.

// ownHooks is the hooks file that only Cursor's manifest names.
const ownHooks = "hooks/cursor-hooks.json"

var otherManifests = []string{".claude-plugin/plugin.json", ".codex-plugin/plugin.json"}

// othersLoad reports whether another host may load the hooks file: it is the usual one, or a manifest names it.
func (d *draft) othersLoad(where site) bool {
	return slices.ContainsFunc(otherManifests, func(name string) bool {
		doc, err := jsondoc.Read(d.abs(where.root, name))
		if err != nil {
			return !tree.Absent(err) && where.hooksFile == path.Join(where.root, cursor.PluginHooks)
		}
		declared := doc.Root.Get("hooks")
		loaded := []string{path.Join(where.root, cursor.PluginHooks), path.Join(where.root, declared.Str())}
		for _, file := range declared.Elements() {
			loaded = append(loaded, path.Join(where.root, file.Str()))
		}
		return slices.Contains(loaded, where.hooksFile)
	})
}

// apartFromOthers gives Cursor a hooks file of its own. A manifest's value
// replaces the file that Cursor has loaded so far, so the new one starts as its copy.
func (d *draft) apartFromOthers(where site, plugin *inventory.Plugin) (site, error) {
	shared, own := where.hooksFile, path.Join(where.root, ownHooks)
	fix := "Put Cursor's hooks into a file of their own, name it as \"hooks\" in " + layout.Manifest +
		", and run the command again."
	if tree.Exists(d.abs(own)) {
		return site{}, advice.Refuse(advice.Collision,
			"another host loads "+d.abs(shared)+", and "+d.abs(own)+" already exists", fix)
	}
	sources := plugin.HooksSources()
	if plugin.Manifest == nil && plugin.Entry == nil { // Cursor has loaded nothing of it
		sources = nil
	}
	for _, source := range sources {
		if source.Problem != nil {
			return site{}, source.Problem
		}
		hooks := hookfile.Hooks(source.Root, hookfile.CursorOrClaude)
		if len(sources) > 1 {
			return site{}, advice.Refuse("", "another host loads "+d.abs(shared)+", the first of Cursor's files", fix)
		}
		if slices.ContainsFunc(hooks, func(hook hookfile.Hook) bool { return hook.Claude }) {
			return site{}, advice.Refuse("", d.abs(shared)+" has hooks in Claude Code's shape, and Cursor runs them "+
				"too: a file of its own would take the place of those hooks", fix)
		}
		if len(hooks) > 0 {
			where.inherited = source.Doc.Data
			d.warn("Cursor now loads " + ownHooks + ", which starts as a copy of " + shared +
				". Only the other hosts load that one: take Cursor's hooks out of it.")
		}
	}
	step, err := d.nameOwnHooks(path.Join(where.root, layout.Manifest), plugin.Manifest)
	where.hooksFile, where.last = own, []txn.Step{step}
	return where, err
}

// nameOwnHooks plans Cursor's manifest. It is made from the one that Cursor has read so far, which may be nil.
func (d *draft) nameOwnHooks(name string, read *jsondoc.Doc) (txn.Step, error) {
	before, err := d.target.Read(name)
	if err != nil {
		return nil, err
	}
	data := before.Bytes()
	if before == nil && read != nil {
		data = read.Data
		d.warn("Cursor now reads " + layout.Manifest + ", a copy of Claude Code's. Keep their versions alike.")
	} else if before == nil {
		data = jsondoc.Format(newManifest(d.Plugin))
	}
	doc, err := jsondoc.Parse(d.abs(name), data)
	if err != nil {
		return nil, err
	}
	if !doc.Root.Is(jsondoc.Object) {
		return nil, doc.Reject(doc.Root, "is not an object", `write {"name": `+jsondoc.Quote(d.Plugin)+"}")
	}
	if err := doc.Unambiguous(); err != nil {
		return nil, err
	}
	value := jsondoc.NewString("./" + ownHooks)
	if declared := doc.Root.Get("hooks"); declared != nil {
		doc, err = doc.Edited(doc.Replace(declared, value))
	} else {
		doc, err = doc.Edited(doc.Append(doc.Root, jsondoc.Member("hooks", value))...)
	}
	if err != nil {
		return nil, err
	}
	return txn.File{Path: name, Before: before, After: txn.ContentOf(doc.Data)}, nil
}
