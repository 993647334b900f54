package author

import (
	"cmp"
	"path"
	"slices"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/host/hosts"
	"github.com/hookproof/hookproof/internal/plugin/inventory"
	"github.com/hookproof/hookproof/internal/text/advice"
)

// This file gives each host of a plugin a hooks file that no other host loads. Claude Code always loads the usual
// one, so it keeps that; the manifest of any other host can name a file in its place.

// place adds a host's hooks file to the site of a plugin. It plans the manifest if that is missing.
func (d *draft) place(h *host.Host, plugin *inventory.Plugin) error {
	usual := path.Join(d.root, cursor.PluginHooks)
	now, err := d.loadedBy(h, plugin)
	if err != nil && d.serves(h) {
		return err
	}
	if !d.serves(h) && !d.givesWay(h, now, usual) {
		return nil
	}
	file := hooksFile{host: h, path: usual}
	switch {
	case h.Plugins.AddsHooks:
		if d.vacated {
			file.start = []byte{}
		}
	case len(now.files) > 0 && !d.othersLoad(h, now.files[0]):
		file.path = now.files[0]
	case len(now.files) > 0 || h != cursor.Host || d.othersLoad(h, usual):
		return d.placeApart(h, now)
	}
	d.hooksFiles = append(d.hooksFiles, file)
	if now.known {
		return nil
	}
	return d.create(path.Join(d.root, h.Plugins.Manifests[0]), &txn.Content{Data: d.manifest()})
}

// loaded is what a host makes of a plugin as it is.
type loaded struct {
	known    bool         // the host takes the folder for a plugin
	manifest *jsondoc.Doc // the one that it reads, perhaps another host's; nil if there is none
	files    []string     // its hooks files below Request.Dir, which need not exist
}

func (d *draft) loadedBy(h *host.Host, plugin *inventory.Plugin) (now loaded, err error) {
	var declared *jsondoc.Node
	var in *jsondoc.Doc
	if h == cursor.Host { // for Cursor, a marketplace's entry counts too
		if plugin.Manifest == nil && plugin.Entry == nil {
			return now, nil
		}
		now.manifest = plugin.Manifest
		declared, in = plugin.Field("hooks")
		for _, source := range plugin.HooksSources() {
			if source.Problem != nil {
				return now, source.Problem
			}
		}
	} else {
		at := slices.IndexFunc(h.Plugins.Manifests, func(name string) bool { return tree.Exists(d.abs(d.root, name)) })
		if at < 0 {
			return now, nil
		}
		if now.manifest, err = jsondoc.Read(d.abs(d.root, h.Plugins.Manifests[at])); err != nil {
			return now, err
		}
		declared, in = now.manifest.Root.Get("hooks"), now.manifest
	}
	now.known, now.files = true, d.namedFiles(declared)
	switch {
	case declared == nil || declared.Is(jsondoc.Null) || h.Plugins.AddsHooks:
		now.files = []string{path.Join(d.root, cursor.PluginHooks)}
	case h != cursor.Host && declared.Is(jsondoc.Object) && len(declared.Members()) == 0:
		// An empty object keeps the host from loading the usual file, and holds nothing that could be lost.
	case len(now.files) < max(1, len(declared.Elements())):
		return now, in.Reject(declared, "names no hooks file to add to",
			`move these hooks into a file of their own, and give its path as "hooks"`)
	case slices.ContainsFunc(now.files, func(file string) bool { return !tree.Within(d.abs(d.root), d.abs(file)) }):
		return now, in.Reject(declared, "names a hooks file outside the plugin", "move that file into the plugin")
	}
	return now, nil
}

// namedFiles returns the paths in a manifest's "hooks".
func (d *draft) namedFiles(declared *jsondoc.Node) (files []string) {
	for _, value := range append([]*jsondoc.Node{declared}, declared.Elements()...) {
		if value.Is(jsondoc.String) {
			files = append(files, path.Join(d.root, value.Str()))
		}
	}
	return files
}

// takesUsual reports whether the new hook goes into the usual file for a host that cannot do without that file.
func (d *draft) takesUsual() bool {
	return slices.ContainsFunc(hosts.All, func(h *host.Host) bool { return h.Plugins.AddsHooks && d.serves(h) })
}

// givesWay reports whether a host that was not asked for has its own shape in the file that another one needs.
func (d *draft) givesWay(h *host.Host, now loaded, usual string) bool {
	if h.Document.Nested || !d.takesUsual() || !slices.Contains(now.files, usual) {
		return false
	}
	doc, err := jsondoc.Read(d.abs(usual))
	if err != nil {
		return false
	}
	flat, _ := shapes(doc.Root)
	return flat
}

// othersLoad reports whether a host beside this one may load the hooks file, now or once the hook is added.
func (d *draft) othersLoad(h *host.Host, file string) bool {
	isUsual := file == path.Join(d.root, cursor.PluginHooks)
	return slices.ContainsFunc(hosts.All, func(other *host.Host) bool {
		if other == h {
			return false
		}
		doc, err := jsondoc.Read(d.abs(d.root, other.Plugins.Manifests[0]))
		if err != nil {
			return isUsual && (!tree.Absent(err) || d.serves(other) && (other.Plugins.AddsHooks || other == cursor.Host))
		}
		return isUsual || slices.Contains(d.namedFiles(doc.Root.Get("hooks")), file)
	})
}

// placeApart gives a host a hooks file of its own. A manifest's value replaces
// the file that the host has loaded so far, so the new one starts as its copy.
func (d *draft) placeApart(h *host.Host, now loaded) error {
	name, manifest := "hooks/"+h.ID+"-hooks.json", h.Plugins.Manifests[0]
	file := hooksFile{host: h, path: path.Join(d.root, name)}
	fix := "Put " + h.Name + "'s hooks into a file of their own, name it as \"hooks\" in " + manifest +
		", and run the command again."
	if tree.Exists(d.abs(file.path)) {
		return advice.Refuse(advice.Collision, d.abs(file.path)+" already exists, and "+h.Name+" does not load it", fix)
	}
	if len(now.files) > 1 {
		return advice.Refuse("", "another host loads "+d.abs(now.files[0])+", the first of "+h.Name+"'s files", fix)
	}
	for _, shared := range now.files {
		before, err := d.target.Read(shared)
		if err != nil {
			return err
		}
		if jsondoc.Blank(before.Bytes()) {
			continue
		}
		doc, err := jsondoc.Parse(d.abs(shared), before.Bytes())
		if err != nil {
			return err
		}
		switch flat, nested := shapes(doc.Root); {
		case nested && !h.Document.Nested:
			return advice.Refuse("", d.abs(shared)+" has hooks in Claude Code's shape, and "+h.Name+" runs them "+
				"too: a file of its own would take the place of those hooks", fix)
		case nested:
			file.start = doc.Data
			d.warn(h.Name + " now loads " + name + ", which starts as a copy of " + shared + ". Keep the two alike.")
		case !flat || h.Document.Nested: // it holds nothing that this host runs
		case d.takesUsual() && shared == path.Join(d.root, cursor.PluginHooks):
			file.start, d.vacated = doc.Data, true
			d.warn(h.Name + "'s hooks have moved from " + shared + " to " + name + ".")
		default:
			file.start = doc.Data
			d.warn(h.Name + " now loads " + name + ", which starts as a copy of " + shared +
				". Only the other hosts load that one: take " + h.Name + "'s hooks out of it.")
		}
	}
	d.hooksFiles = append(d.hooksFiles, file)
	return d.edit(&d.last, path.Join(d.root, manifest), func(old []byte) ([]byte, error) {
		return d.withOwnHooks(old, h, now.manifest, name)
	})
}

// manifest returns a new manifest, with the name and the version that the plugin has for another host.
func (d *draft) manifest() []byte {
	name, version := cmp.Or(d.declared(d.root, "name")...), cmp.Or(d.declared(d.root, "version")...)
	return jsondoc.Format(newManifest(cmp.Or(name, d.Plugin), cmp.Or(version, firstVersion)))
}

// withOwnHooks returns a host's manifest with the name of its hooks file. One that is absent is made from the one
// that the host has read so far, which may be nil.
func (d *draft) withOwnHooks(old []byte, h *host.Host, read *jsondoc.Doc, hooks string) ([]byte, error) {
	if old == nil && read != nil {
		old = read.Data
		d.warn(h.Name + " now reads " + h.Plugins.Manifests[0] + ", a copy of Claude Code's. Keep their versions alike.")
	} else if old == nil {
		old = d.manifest()
	}
	doc, err := jsondoc.Parse(d.abs(d.root, h.Plugins.Manifests[0]), old)
	if err != nil {
		return nil, err
	}
	if !doc.Root.Is(jsondoc.Object) {
		return nil, doc.Reject(doc.Root, "is not an object", `write {"name": `+jsondoc.Quote(d.Plugin)+"}")
	}
	if err := doc.Unambiguous(); err != nil {
		return nil, err
	}
	value := jsondoc.NewString("./" + hooks)
	if declared := doc.Root.Get("hooks"); declared != nil {
		doc, err = doc.Edited(doc.Replace(declared, value))
	} else {
		doc, err = doc.Edited(doc.Append(doc.Root, jsondoc.Member("hooks", value))...)
	}
	if err != nil {
		return nil, err
	}
	return doc.Data, nil
}
