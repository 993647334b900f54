package survey

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/plugin/inventory"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// Plugin is one plugin folder, with or without hooks.
type Plugin struct {
	Origin
	Kind    Kind
	Name    string // from its manifest, or else its folder
	Root    string
	Channel string // where it comes from, to follow "through": "plugins/local", "the marketplace acme"

	Described *inventory.Plugin // has only its Root if no manifest or marketplace that can be read describes it
	Fault     *jsondoc.Error    // why its manifest cannot be read
	// Nested is, for a folder without a manifest, a manifest or marketplace further down.
	Nested string
	// LinkTarget is where a local plugin's link leads, if that is outside plugins/local or nowhere.
	LinkTarget string
	// NotLoaded says why the host would not load the plugin, or is empty.
	NotLoaded string

	Components []Component
	Sources    []*Source
	Content
}

// description returns the plugin's manifest, or else the marketplace that lists it, or nil.
func (p *Plugin) description() *jsondoc.Doc {
	return cmp.Or(p.Described.Manifest, p.Described.Marketplace)
}

// Component is a path in a manifest, other than that of the hooks.
type Component struct {
	Field   string
	Doc     *jsondoc.Doc
	Node    *jsondoc.Node
	Outside bool // it leaves the plugin
	Missing bool
}

// Marketplace is a marketplace as its authors keep it.
type Marketplace struct {
	Origin
	Doc      *jsondoc.Doc // nil if it cannot be read
	Problems []*inventory.Problem
	Remote   int // entries that live in other repositories
}

// readPlugin reads the manifest of a plugin whose folder and channel are known, and adds it.
func (s *Survey) readPlugin(plugin *Plugin) {
	described, problem := inventory.ReadPluginFor(s.Host, plugin.Root)
	plugin.Described = described
	if problem != nil {
		plugin.Fault = problem.Detail
	} else if described == nil {
		plugin.Nested = s.nestedManifest(plugin.Root)
	}
	s.addPlugin(plugin)
}

func (s *Survey) nestedManifest(root string) string {
	candidates := []string{filepath.Join(root, layout.Marketplace)}
	for _, name := range s.folders(root) {
		candidates = append(candidates, filepath.Join(root, name, layout.Manifest))
	}
	return lists.Find(candidates, tree.Seen)
}

func (s *Survey) addPlugin(plugin *Plugin) {
	s.Plugins = append(s.Plugins, plugin)
	plugin.Described = cmp.Or(plugin.Described, &inventory.Plugin{Host: s.Host, Root: plugin.Root})
	described := plugin.Described
	plugin.Name, plugin.File = cmp.Or(described.Name, plugin.Name, filepath.Base(plugin.Root)), plugin.Root
	if doc := plugin.description(); doc != nil {
		plugin.File = doc.Path
	}
	origin := map[Kind]string{CachedPlugin: "cached ", CLIPlugin: "CLI ", ClaudePlugin: "Claude Code "}[plugin.Kind]
	if plugin.Kind == SourcePlugin && !s.IsCursor() && described.Manifest != nil {
		// Whether a host that falls back to another's manifest is ever given the plugin, only its author knows.
		plugin.MayBeInactive = described.ManifestPlace() != s.Host.Plugins.Manifests[0]
	}
	plugin.Downloaded = plugin.MayBeInactive && plugin.Kind.IsDownload()
	s.identify(&plugin.Origin, origin+"plugin "+plugin.Name, plugin.Channel)
	switch {
	case plugin.LinkTarget != "":
		plugin.NotLoaded = "Cursor rejects a local plugin that is linked from outside plugins/local"
	case plugin.Fault != nil:
		plugin.NotLoaded = "the plugin's manifest cannot be read"
	case plugin.description() == nil && !plugin.Kind.IsDownload(): // its marketplace may describe a download
		plugin.NotLoaded = "the plugin has no manifest"
	}
	if described.Manifest != nil {
		described.Manifest = s.drafted(described.Manifest)
	}
	plugin.Components = components(described)
	for _, hooks := range described.HooksSources() {
		wholeFile := hooks.Doc != nil && hooks.Root == hooks.Doc.Root
		sameFile := func(earlier *Source) bool { return earlier.File == hooks.Path }
		if s.outOfScope(hooks.Path) || wholeFile && slices.ContainsFunc(plugin.Sources, sameFile) {
			continue
		}
		source := &Source{
			Origin: plugin.Origin, Kind: plugin.Kind, Dir: plugin.Root, Plugin: plugin, Doc: hooks.Doc,
			Root: hooks.Root, NotLoaded: plugin.NotLoaded,
			AllowedEvents: s.InstallAt(plugin.Install).Recorded().AllowEvents,
		}
		if wholeFile {
			source.Doc = s.drafted(hooks.Doc)
			source.Root = source.Doc.Root
		}
		source.File = hooks.Path
		if hooks.Problem != nil {
			source.Fault, source.Missing = hooks.Problem.Detail, hooks.Problem.Kind != inventory.Unreadable
		}
		if source.Missing {
			source.File = source.Fault.Path
		}
		plugin.Sources = append(plugin.Sources, source)
		s.add(source)
	}
}

func components(plugin *inventory.Plugin) []Component {
	var found []Component
	for _, field := range append(slices.Clone(inventory.Components), "logo") {
		value, doc := plugin.Field(field)
		for _, node := range append([]*jsondoc.Node{value}, value.Elements()...) {
			written := node.Str()
			if field == "hooks" || written == "" || strings.Contains(written, "://") ||
				strings.HasPrefix(written, "data:") {
				continue
			}
			written, _ = expandRoot(written, ".")
			name, inside := inventory.Inside(written)
			if glob := strings.IndexAny(name, "*?{["); glob >= 0 {
				name = filepath.Dir(name[:glob] + "x")
			}
			component := Component{Field: field, Doc: doc, Node: node, Outside: !inside}
			if inside {
				_, err := os.Stat(filepath.Join(plugin.Root, name))
				component.Missing = tree.Absent(err)
			}
			found = append(found, component)
		}
	}
	return found
}

// ownSource is the Channel of a plugin that is developed in the project.
const ownSource = "this project's source"

// readPublished reads the marketplace or plugin that the project itself is.
func (s *Survey) readPublished() {
	if s.Project == "" {
		return
	}
	has := func(name string) bool { return tree.Seen(filepath.Join(s.Project, name)) }
	for i, place := range s.Host.Plugins.Marketplaces {
		if foreign := i > 0; s.Marketplace == nil && (!foreign || !has(s.Host.Plugins.Manifests[0])) {
			s.readMarketplace(place, foreign)
		}
	}
	isPlugin := slices.ContainsFunc(s.Host.Plugins.Manifests, func(place string) bool {
		// Many things have a plugin.json; a portable package also has skills or servers.
		return has(place) && !s.outOfScope(filepath.Join(s.Project, place)) &&
			(place != inventory.PortableManifest || has("skills") || has("mcp.json"))
	})
	if isPlugin && !s.hasPlugin(s.Project) {
		s.readPlugin(&Plugin{Kind: SourcePlugin, Root: s.Project, Channel: ownSource})
	}
}

func (s *Survey) readMarketplace(place string, foreign bool) {
	file := filepath.Join(s.Project, place)
	if s.outOfScope(file) {
		return
	}
	listed, problem := inventory.ReadMarketplaceFor(s.Host, s.Project, place)
	about := Origin{File: file, MayBeInactive: foreign}
	if problem != nil {
		s.identify(&about, "marketplace", "")
		s.Marketplace = &Marketplace{Origin: about, Problems: []*inventory.Problem{problem}}
	}
	if listed == nil {
		return
	}
	s.identify(&about, "marketplace "+listed.Name, "")
	s.Marketplace = &Marketplace{Origin: about, Doc: listed.Doc}
	var misnamed []string // manifests
	for _, entry := range listed.Entries {
		switch {
		case entry.Remote != nil, entry.Node.Get("source").Get("package") != nil:
			// Our installer takes no registry's package, but it is no fault.
			s.Marketplace.Remote++
		case entry.Problem != nil:
			// What our installer asks of names and folders beyond that, a lenient host does not.
			if kind := entry.Problem.Kind; !s.Host.Plugins.Lenient || kind == inventory.Missing || kind == inventory.Unreadable {
				s.Marketplace.Problems = append(s.Marketplace.Problems, entry.Problem)
			}
			if entry.Problem.Kind == inventory.Mismatch {
				misnamed = append(misnamed, entry.Problem.Detail.Path)
			}
		case entry.Plugin.Manifest == nil || !s.hasPlugin(entry.Plugin.Root):
			s.addPlugin(&Plugin{
				Kind: SourcePlugin, Root: entry.Plugin.Root, Described: entry.Plugin, Channel: ownSource,
			})
		}
	}
	// A wrong name must not hide a plugin's other faults until it is corrected.
	for _, manifest := range misnamed {
		endsIn := func(place string) bool { return strings.HasSuffix(filepath.ToSlash(manifest), "/"+place) }
		place := lists.Find(s.Host.Plugins.Manifests, endsIn)
		if root := filepath.Clean(manifest[:len(manifest)-len(place)]); !s.hasPlugin(root) {
			s.readPlugin(&Plugin{Kind: SourcePlugin, Root: root, Channel: ownSource})
		}
	}
}

// hasPlugin reports whether a folder is already surveyed, as it is when the project lies in plugins/local.
func (s *Survey) hasPlugin(root string) bool {
	return slices.ContainsFunc(s.Plugins, func(plugin *Plugin) bool {
		return plugin.Root == root ||
			plugin.Kind != SourcePlugin && plugin.LinkTarget == "" && tree.SameFile(plugin.Root, root)
	})
}
