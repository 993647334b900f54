package author

import (
	"path"
	"path/filepath"
	"slices"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/plugin/inventory"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/schema"
)

const testsFile = "hooks.test.json"

// site says where the parts of a hook go, as slash paths.
type site struct {
	root                 string // the project or the plugin, below Request.Dir
	hooksFile, testsFile string // below Request.Dir
	scripts              string // below root

	// If Cursor gets a hooks file of its own:
	inherited []byte     // the one that it has loaded so far
	last      []txn.Step // name the new one in its manifest
}

// findSite returns the place of the project's hooks, or of the plugin's. For a new plugin it plans the manifest.
func (d *draft) findSite() (site, error) {
	if d.Plugin == "" {
		if tree.Seen(d.abs(layout.Manifest)) {
			d.warn("This folder is a plugin, and the hook is no part of it. For one that is, pass --plugin NAME.")
		}
		if link := survey.LinkTo(d.abs(cursor.Folder, cursor.HooksFile)); link != "" {
			d.warn(link + " is a link, so Cursor refuses the hooks file and runs none of its hooks (HP260). " +
				"Put what it leads to in the link's place; other places may link to that.")
		}
		return site{
			root: ".", scripts: path.Join(cursor.Folder, "hooks"),
			hooksFile: path.Join(cursor.Folder, cursor.HooksFile), testsFile: path.Join(cursor.Folder, testsFile),
		}, nil
	}
	plugin, err := d.findPlugin()
	if err != nil {
		return site{}, err
	}
	if plugin == nil && layout.WindowsRefuses(d.Plugin) {
		return site{}, advice.Refuse("", "Windows has reserved the name "+d.Plugin+", and could not hold the folder",
			"Give the plugin another name.")
	}
	if plugin == nil {
		return d.newPlugin()
	}
	where, err := d.siteOf(plugin)
	if err != nil || !d.othersLoad(where) {
		return where, err
	}
	return d.apartFromOthers(where, plugin)
}

// newPlugin plans the manifest of a plugin that Cursor does not know yet, though another host may.
func (d *draft) newPlugin() (site, error) {
	where := pluginSite(d.Plugin)
	if d.othersLoad(where) {
		return d.apartFromOthers(where, &inventory.Plugin{Root: d.abs(d.Plugin)})
	}
	manifest := &txn.Content{Data: jsondoc.Format(newManifest(d.Plugin))}
	return where, d.create(path.Join(d.Plugin, layout.Manifest), manifest)
}

func pluginSite(root string) site {
	return site{
		root: root, scripts: "scripts",
		hooksFile: path.Join(root, cursor.PluginHooks), testsFile: path.Join(root, "hooks", testsFile),
	}
}

func newManifest(name string) *jsondoc.Node {
	return jsondoc.NewObject(
		jsondoc.Member("name", jsondoc.NewString(name)), jsondoc.Member("version", jsondoc.NewString("0.1.0")))
}

func checkPluginName(name string) error {
	if len(schema.Plugin.Validate(newManifest(name))) > 0 {
		return advice.Usagef("--plugin: %q is no name for a plugin; %s", name, inventory.NameRule)
	}
	return nil
}

// findPlugin returns the plugin of the requested name: the one that a marketplace in Dir lists, or Dir itself,
// or its folder of that name. It returns nil if there is none yet.
func (d *draft) findPlugin() (*inventory.Plugin, error) {
	marketplace, problem := inventory.ReadMarketplace(d.Dir, layout.Marketplace)
	if problem != nil {
		return nil, problem
	}
	if marketplace != nil {
		listed := slices.IndexFunc(marketplace.Entries, func(e inventory.Entry) bool { return e.Name == d.Plugin })
		if listed >= 0 {
			return listedPlugin(marketplace.Entries[listed])
		}
		d.warn("The marketplace does not list this plugin yet. Add it to " + layout.Marketplace + ".")
	}
	here, problem := inventory.ReadPlugin(d.Dir)
	switch {
	case problem != nil:
		return nil, problem
	case here != nil && here.Name == d.Plugin:
		return here, nil
	case here != nil && marketplace == nil && !here.Portable():
		return nil, advice.Refuse("", d.Dir+" is the plugin "+jsondoc.Quote(here.Name)+", and cannot hold another",
			"Pass that name to --plugin, or run the command in another folder.")
	}
	below, problem := inventory.ReadPlugin(d.abs(d.Plugin))
	if problem != nil {
		return nil, problem
	}
	return below, nil
}

func listedPlugin(entry inventory.Entry) (*inventory.Plugin, error) {
	switch {
	case entry.Problem != nil:
		return nil, entry.Problem
	case entry.Remote != nil:
		return nil, advice.Refuse("", "the marketplace keeps the plugin "+entry.Name+" in another repository",
			"Run the command in a checkout of that one.")
	}
	return entry.Plugin, nil
}

// siteOf returns the places in a plugin that exists, whose manifest may name its hooks file.
func (d *draft) siteOf(plugin *inventory.Plugin) (site, error) {
	if plugin.Portable() {
		return site{}, advice.Refuse("", plugin.Root+" is a portable package, and those have no hooks",
			"Give it a "+layout.Manifest+" first.")
	}
	where := pluginSite(d.below(plugin.Root))
	declared, in := plugin.Field("hooks")
	if declared == nil || declared.Is(jsondoc.Null) {
		return where, nil
	}
	for _, source := range plugin.HooksSources() {
		if source.Problem != nil {
			return site{}, source.Problem
		}
		if source.Declared.Is(jsondoc.String) {
			where.hooksFile = d.below(source.Path)
			return where, nil
		}
	}
	return site{}, in.Reject(declared, "names no hooks file to add to",
		"move these hooks into "+cursor.PluginHooks+`, and remove "hooks" here`)
}

// below turns a path that was joined to Dir into a slash path below it.
func (d *draft) below(location string) string {
	relative, _ := filepath.Rel(d.Dir, location) // both are absolute, on one volume
	return filepath.ToSlash(relative)
}
