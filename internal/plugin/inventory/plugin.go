package inventory

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/hook/hookfile"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/schema"
)

// PortableManifest is the manifest of an Agent Plugins package.
const PortableManifest = "plugin.json"

// Aside ends the name of a manifest or hooks file that the installer has put out
// of Cursor's sight, because it moved the plugin's hooks into a hooks file.
const Aside = ".hookproof-original"

// Manifests lists the places of a plugin's manifest, in the order that Cursor tries them.
var Manifests = cursor.Host.Plugins.Manifests

// Components lists the manifest fields that name parts of a plugin.
var Components = []string{"rules", "skills", "agents", "commands", "hooks", "mcpServers"}

// Plugin is a plugin folder and what describes it.
type Plugin struct {
	Host        *host.Host // for which it is read; nil is Cursor
	Name        string
	Root        string
	Manifest    *jsondoc.Doc  // nil if only the marketplace entry describes it
	Marketplace *jsondoc.Doc  // the marketplace that lists it, if any
	Entry       *jsondoc.Node // its entry there

	original bool // files that were set Aside are read in place of their successors
}

// ReadPlugin reads the plugin at root. It returns neither plugin nor problem if
// the folder has no manifest; Check judges what the manifest says.
func ReadPlugin(root string) (*Plugin, *Problem) { return (&Plugin{Root: root}).open() }

// ReadPluginFor is ReadPlugin for any host.
func ReadPluginFor(h *host.Host, root string) (*Plugin, *Problem) {
	return (&Plugin{Host: h, Root: root}).open()
}

func (p *Plugin) rules() host.Plugins { return cmp.Or(p.Host, cursor.Host).Plugins }

// ReadOriginal is ReadPlugin for an installed copy, as it was before its hooks were moved.
func ReadOriginal(root string) (*Plugin, *Problem) {
	return (&Plugin{Root: root, original: true}).open()
}

func (p *Plugin) open() (*Plugin, *Problem) {
	for _, place := range p.rules().Manifests {
		manifest, err := p.read(filepath.Join(p.Root, place))
		if tree.Absent(err) {
			continue
		}
		if err != nil {
			return nil, unreadable(err)
		}
		p.Name, p.Manifest = manifest.Root.Get("name").Str(), manifest
		return p, nil
	}
	return nil, nil
}

func (p *Plugin) read(file string) (*jsondoc.Doc, error) {
	if p.original {
		if doc, err := jsondoc.Read(file + Aside); !tree.Absent(err) {
			return doc, err
		}
	}
	return jsondoc.Read(file)
}

// Check returns a problem if the manifest gives the plugin no valid name, or its specification rejects it.
func (p *Plugin) Check() *Problem {
	if p.Manifest == nil {
		return nil
	}
	for _, violation := range schema.Plugin.Validate(p.Manifest.Root) {
		if violation.Field == "" || violation.Field == "name" {
			return violated(p.Manifest, violation)
		}
	}
	if p.Standard() {
		return checkStandard(p.Manifest)
	}
	return nil
}

// ManifestPlace returns which of Manifests the plugin has, or "" for none.
func (p *Plugin) ManifestPlace() string {
	if p.Manifest == nil {
		return ""
	}
	place, _ := filepath.Rel(p.Root, p.Manifest.Path)
	return filepath.ToSlash(place)
}

// Portable reports whether the plugin has only the manifest of an Agent Plugins package.
func (p *Plugin) Portable() bool { return p.ManifestPlace() == PortableManifest }

// Field returns a manifest field and the document that holds it. The manifest
// wins over the marketplace entry, unless its specification has no such field.
func (p *Plugin) Field(name string) (*jsondoc.Node, *jsondoc.Doc) {
	meaningless := p.Standard() && !slices.Contains(standardFields, name)
	if p.Manifest != nil && p.Manifest.Root.Get(name) != nil && !meaningless {
		return p.Manifest.Root.Get(name), p.Manifest
	}
	return p.Entry.Get(name), p.Marketplace
}

// Version returns the plugin's version, or "" if it has none.
func (p *Plugin) Version() string {
	version, _ := p.Field("version")
	return version.Str()
}

// HooksSource is one hooks document of a plugin.
type HooksSource struct {
	Path     string        // the file that holds it, or should
	Declared *jsondoc.Node // the manifest value that names it or is it; nil if found in hooks/
	Doc      *jsondoc.Doc  // nil if there is a Problem
	Root     *jsondoc.Node // the document within Doc, which is the manifest if it is inline
	Problem  *Problem      // Unsafe or Missing at the declaration, or Unreadable
}

// HooksSources reads the hooks that the host would load for the plugin: those that
// the manifest declares, and before them or in their place hooks/hooks.json.
func (p *Plugin) HooksSources() []HooksSource {
	declared, in := p.Field("hooks")
	var sources []HooksSource
	if (declared == nil || declared.Is(jsondoc.Null) || p.rules().AddsHooks) && !p.Portable() {
		source := p.readHooks(filepath.Join(p.Root, cursor.PluginHooks))
		if source.Problem == nil || !tree.Absent(source.Problem) {
			sources = append(sources, source)
		}
	}
	for _, value := range append([]*jsondoc.Node{declared}, declared.Elements()...) {
		if value.Is(jsondoc.Object) {
			sources = append(sources, HooksSource{Path: in.Path, Declared: value, Doc: in, Root: value})
		} else if value.Is(jsondoc.String) {
			sources = append(sources, p.declaredHooks(in, value))
		}
	}
	return sources
}

func (p *Plugin) declaredHooks(in *jsondoc.Doc, value *jsondoc.Node) HooksSource {
	name, inside := Inside(value.Text)
	if !inside {
		problem := problemAt(Unsafe, in, value, "the hooks file "+value.String()+" lies outside the plugin",
			"move it into the plugin, and name it by a relative path")
		return HooksSource{Path: in.Path, Declared: value, Problem: problem}
	}
	file := filepath.Join(p.Root, name)
	if tree.IsFolder(file) {
		file = filepath.Join(file, cursor.HooksFile)
	}
	source := p.readHooks(file)
	source.Declared = value
	if source.Problem != nil && tree.Absent(source.Problem) {
		source.Problem = problemAt(Missing, in, value, "the hooks file "+value.String()+" does not exist",
			"create it, or correct the path")
	}
	return source
}

func (p *Plugin) readHooks(file string) HooksSource {
	doc, err := p.read(file)
	if err != nil {
		return HooksSource{Path: file, Problem: unreadable(err)}
	}
	return HooksSource{Path: file, Doc: doc, Root: doc.Root}
}

// Hooks lists the plugin's hooks, passing over documents that cannot be read.
func (p *Plugin) Hooks() []hookfile.Hook {
	var hooks []hookfile.Hook
	for _, source := range p.HooksSources() {
		hooks = append(hooks, hookfile.Hooks(source.Root, hookfile.CursorOrClaude)...)
	}
	return hooks
}

// Inside cleans a relative path from a manifest or marketplace, written with
// either separator, and reports whether it stays in its folder on every OS.
func Inside(written string) (clean string, ok bool) {
	clean = path.Clean(strings.ReplaceAll(written, `\`, "/"))
	first, _, _ := strings.Cut(clean, "/")
	return clean, first != "" && first != ".." && !strings.ContainsAny(first, ":~") && !strings.ContainsRune(clean, 0)
}
