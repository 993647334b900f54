// Package portable turns an Agent Plugins package (a root plugin.json, skills/
// and mcp.json) into a Cursor plugin. It writes nothing, so
// it can touch no mcp.json but the package's own.
package portable

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/hook/hookfile"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/plugin/inventory"
)

// Prepared is a package as Cursor should get it.
type Prepared struct {
	Files           []tree.Entry // ordered by path
	Skills          []string
	AllSkills       []string // also those that were not chosen
	Servers         []string // the MCP servers that are not disabled
	DisabledServers []string
	Notes           []string // what the user should know, each a sentence
}

func (p *Prepared) note(format string, args ...any) {
	p.Notes = append(p.Notes, fmt.Sprintf(format, args...)+".")
}

// Prepare returns the files to install for a package: its own, less the skills
// that were not chosen (unless it has none of the chosen), with a Cursor manifest and an
// mcp.json that Cursor can resolve. The given entries are not changed.
// Whether the specification rejects the whole package is for inventory.Plugin.Check to say.
// To is the absolute folder of a local install, and empty for files that must hold no path of this machine.
func Prepare(found *inventory.Plugin, files []tree.Entry, skills []string, to string) (Prepared, error) {
	pkg := bundle{found.Root, map[string]tree.Entry{}}
	for _, entry := range files {
		pkg.entries[entry.Path] = entry
	}
	manifest, err := pkg.document(inventory.PortableManifest)
	if err != nil {
		return Prepared{}, err
	}
	if manifest == nil {
		return Prepared{}, fmt.Errorf("the package has no %s at its top", inventory.PortableManifest)
	}
	if manifest.Root.Get("name").Str() == "" {
		return Prepared{}, manifest.Reject(manifest.Root, "has no name", `add "name": "my-plugin"`)
	}
	var p Prepared
	narrowed := p.chooseSkills(pkg, skills)
	// As inventory.Plugin.Standard: a host's own manifest comes before the portable one.
	standard := manifest.Root.Get("$schema") != nil &&
		inventory.Manifests[slices.IndexFunc(inventory.Manifests, pkg.has)] == inventory.PortableManifest
	if err := p.resolveServers(pkg, to, standard); err != nil {
		return Prepared{}, err
	}
	// An author's own Cursor manifest knows better than one that we derive.
	if !pkg.has(layout.Manifest) {
		fields := manifest.Root
		if standard {
			fields = p.standardFields(pkg, fields, found.Entry)
		}
		if err := pkg.put(tree.Text(layout.Manifest, p.manifest(fields, narrowed))); err != nil {
			return Prepared{}, err
		}
	}
	p.Files = slices.SortedFunc(maps.Values(pkg.entries), func(a, b tree.Entry) int {
		return cmp.Compare(a.Path, b.Path)
	})
	return p, nil
}

// standardFields returns a standard manifest without what would come alive in Cursor's: it loses its unknown
// fields, and declares empty hooks and servers where Cursor would otherwise discover another host's.
// The parts that its entry in a marketplace has listed are not hidden.
func (p *Prepared) standardFields(pkg bundle, manifest, listed *jsondoc.Node) *jsondoc.Node {
	ignored := map[*jsondoc.Node]bool{}
	for _, member := range inventory.IgnoredFields(manifest) {
		p.note("The field %q of plugin.json is ignored, as Agent Plugins asks", member.Key.Text)
		ignored[member] = true
	}
	members := slices.DeleteFunc(manifest.Members(), func(member *jsondoc.Node) bool { return ignored[member] })
	if pkg.has(cursor.PluginHooks) && listed.Get("hooks") == nil {
		p.note("%s is not loaded: a portable package has no hooks, unless it also has a %s",
			cursor.PluginHooks, layout.Manifest)
		members = append(members, jsondoc.Member("hooks", hookfile.Document(nil)))
	}
	if pkg.has(".mcp.json") && len(p.Servers)+len(p.DisabledServers) == 0 && listed.Get("mcpServers") == nil {
		members = append(members, jsondoc.Member("mcpServers", jsondoc.NewObject()))
	}
	return jsondoc.NewObject(members...)
}

// manifest derives Cursor's manifest, naming the components so that no second
// file, such as another host's .mcp.json, is discovered beside them.
func (p *Prepared) manifest(source *jsondoc.Node, skillsChosen bool) []byte {
	var members []*jsondoc.Node
	for _, member := range source.Members() {
		if key := member.Key.Text; key != "$schema" && key != "extensions" && (key != "skills" || !skillsChosen) {
			members = append(members, jsondoc.Member(key, member))
		}
	}
	if len(p.Skills) > 0 && (skillsChosen || source.Get("skills") == nil) {
		members = append(members, jsondoc.TextMember("skills", "./skills"))
	}
	if len(p.Servers)+len(p.DisabledServers) > 0 && source.Get("mcpServers") == nil {
		members = append(members, jsondoc.TextMember("mcpServers", "./"+ServersFile))
	}
	return jsondoc.Format(jsondoc.NewObject(members...))
}

// chooseSkills drops the skills that were not chosen. A folder without a
// SKILL.md is no skill, and stays: the others may share its files.
func (p *Prepared) chooseSkills(pkg bundle, chosen []string) (narrowed bool) {
	folder := tree.NameIn(pkg.root, "skills")
	for name := range pkg.entries {
		if path.Dir(name) != folder {
			continue
		}
		if file, ok := pkg.find(name + "/SKILL.md"); ok && file.Kind == tree.File {
			p.AllSkills = append(p.AllSkills, path.Base(name))
		}
	}
	slices.Sort(p.AllSkills)
	narrowed = slices.ContainsFunc(p.AllSkills, func(name string) bool { return slices.Contains(chosen, name) })
	for _, name := range p.AllSkills {
		if !narrowed || slices.Contains(chosen, name) {
			p.Skills = append(p.Skills, name)
		} else {
			pkg.remove(path.Join(folder, name))
		}
	}
	return narrowed
}

// bundle is a package's folder, and by path those of its entries that are to be installed.
type bundle struct {
	root    string
	entries map[string]tree.Entry
}

func (b bundle) find(name string) (tree.Entry, bool) {
	entry, found := b.entries[tree.NameIn(b.root, name)]
	return entry, found
}

// document parses a JSON object. It returns nil for a file that is absent.
func (b bundle) document(name string) (*jsondoc.Doc, error) {
	if _, present := b.entries[name]; !present {
		return nil, nil
	}
	entry, found := b.find(name)
	if !found || entry.Kind != tree.File {
		return nil, fmt.Errorf("%s is not a regular file of the package", name)
	}
	doc, err := jsondoc.Read(entry.From)
	if err != nil {
		return nil, err
	}
	if !doc.Root.Is(jsondoc.Object) {
		return nil, doc.Reject(doc.Root, "is "+doc.Root.Kind.String()+", not an object",
			"put its fields between { and }")
	}
	return doc, doc.Unambiguous()
}

// put adds or replaces a file in a top-level folder, or at the top.
func (b bundle) put(entry tree.Entry) error {
	if folder, found := b.entries[path.Dir(entry.Path)]; found && folder.Kind != tree.Dir {
		return fmt.Errorf("cannot add %s: %s is not a folder", entry.Path, folder.Path)
	}
	b.entries[entry.Path] = entry
	return nil
}

// rewrite gives a file at the top other content, and keeps its mode.
func (b bundle) rewrite(name string, data []byte) {
	original, _ := b.find(name)
	b.entries[name] = tree.Entry{Path: name, Mode: cmp.Or(original.Mode, 0o644), Data: data}
}

func (b bundle) has(name string) bool {
	_, found := b.find(name)
	return found
}

func (b bundle) remove(folder string) {
	maps.DeleteFunc(b.entries, func(name string, _ tree.Entry) bool { return strings.HasPrefix(name+"/", folder+"/") })
}
