package author

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/hosts"
	"github.com/hookproof/hookproof/internal/plugin/inventory"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/trial/hooktest"
	"github.com/hookproof/hookproof/schema"
)

// site says where the parts of a hook go, as slash paths.
type site struct {
	root       string // the project or the plugin, below Request.Dir
	testsFile  string // below Request.Dir
	scripts    string // below root
	hooksFiles []hooksFile
	vacated    bool       // the hooks of the plugin's usual file move to another
	last       []txn.Step // name new hooks files in their manifests
}

// hooksFile is the file of one host.
type hooksFile struct {
	host  *host.Host
	path  string // below Request.Dir
	start []byte // if not nil, it stands for the file's present content
}

// findSite sets the site to the place of the project's hooks, or of the plugin's.
func (d *draft) findSite() error {
	if d.Plugin == "" {
		d.projectSite()
		return nil
	}
	plugin, err := d.findPlugin()
	switch {
	case err != nil:
		return err
	case plugin == nil && layout.WindowsRefuses(d.Plugin):
		return advice.Refuse("", "Windows has reserved the name "+d.Plugin+", and could not hold the folder",
			"Give the plugin another name.")
	case plugin == nil: // Cursor knows none yet
		plugin = &inventory.Plugin{Root: d.abs(d.Plugin)}
	case plugin.Portable():
		return advice.Refuse("", plugin.Root+" is a portable package, and those have no hooks",
			"Give it a "+layout.Manifest+" first.")
	}
	d.root, d.scripts = d.below(plugin.Root), "scripts"
	d.testsFile = path.Join(d.root, hooktest.PluginFile)
	for _, h := range hosts.All {
		if err := d.place(h, plugin); err != nil {
			return err
		}
	}
	return nil
}

// projectSite puts the script into the folder of the first host, unless that of another has it already.
func (d *draft) projectSite() {
	if name := cmp.Or(d.declared(".", "name")...); name != "" {
		d.warn("This folder is a plugin, but the hook is for those who work in it, and does not ship with it. " +
			"For one that does, pass --plugin " + name + ".")
	}
	d.root, d.testsFile = ".", hooktest.ProjectFile
	for _, h := range hosts.All {
		if folder := path.Join(h.Folder, "hooks"); d.scripts == "" && tree.Exists(d.abs(folder, d.hook.File)) {
			d.scripts = folder
		}
	}
	for _, h := range d.Hosts {
		if !d.serves(h) {
			continue
		}
		file := h.SharedFile(d.Dir)
		d.scripts = cmp.Or(d.scripts, path.Join(h.Folder, "hooks"))
		d.hooksFiles = append(d.hooksFiles, hooksFile{host: h, path: d.below(file.Path)})
		if link := survey.LinkTo(file.Path); link != "" && file.RefusesLink {
			d.warn(link + " is a link, so " + h.Name + " refuses the hooks file and runs none of its hooks (HP260). " +
				"Put what it leads to in the link's place; other places may link to that.")
		}
	}
}

// declared returns the texts that a folder's manifests, of any host, have for a field.
func (d *draft) declared(root, field string) (texts []string) {
	for _, h := range hosts.All {
		if doc, err := jsondoc.Read(d.abs(root, h.Plugins.Manifests[0])); err == nil {
			texts = append(texts, doc.Root.Get(field).Str())
		}
	}
	return texts
}

const firstVersion = "0.1.0"

func newManifest(name, version string) *jsondoc.Node {
	return jsondoc.NewObject(
		jsondoc.TextMember("name", name), jsondoc.TextMember("version", version))
}

func checkPluginName(name string) error {
	if len(schema.Plugin.Validate(newManifest(name, firstVersion))) > 0 {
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
		for _, entry := range marketplace.Entries {
			switch {
			case entry.Name != d.Plugin:
			case entry.Problem != nil:
				return nil, entry.Problem
			case entry.Remote != nil:
				return nil, advice.Refuse("", "the marketplace keeps the plugin "+entry.Name+" in another repository",
					"Run the command in a checkout of that one.")
			default:
				return entry.Plugin, nil
			}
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
	if slices.Contains(d.declared(".", "name"), d.Plugin) { // a plugin that only another host knows
		return &inventory.Plugin{Root: d.Dir}, nil
	}
	below, problem := inventory.ReadPlugin(d.abs(d.Plugin))
	if problem != nil {
		return nil, problem
	}
	return below, nil
}

// below turns a path that was joined to Dir into a slash path below it.
func (d *draft) below(location string) string {
	relative, _ := filepath.Rel(d.Dir, location) // both are absolute, on one volume
	return filepath.ToSlash(relative)
}
