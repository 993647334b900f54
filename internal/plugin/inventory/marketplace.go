package inventory

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/schema"
)

// ClaudeMarketplace is the place of a marketplace that was written for Claude Code.
const ClaudeMarketplace = ".claude-plugin/marketplace.json"

// Marketplace is a marketplace as its authors keep it.
type Marketplace struct {
	Name    string
	Root    string
	Doc     *jsondoc.Doc
	Entries []Entry

	host *host.Host
}

// Entry is one plugin of a marketplace. Exactly one of Plugin, Remote and Problem is set.
type Entry struct {
	Name    string
	Node    *jsondoc.Node
	Plugin  *Plugin
	Remote  *Remote
	Problem *Problem
}

// Remote is a plugin that is kept in another git repository.
type Remote struct {
	URL, Ref string
	Path     string // its folder in that repository; "." for the top
}

// ReadMarketplace reads the marketplace file at place, a slash-separated path
// below root, and the plugins that it keeps there. It returns neither
// marketplace nor problem if that file is absent.
func ReadMarketplace(root, place string) (*Marketplace, *Problem) {
	return ReadMarketplaceFor(cursor.Host, root, place)
}

// ReadMarketplaceFor is ReadMarketplace for any host.
func ReadMarketplaceFor(h *host.Host, root, place string) (*Marketplace, *Problem) {
	doc, err := jsondoc.Read(filepath.Join(root, place))
	if tree.Absent(err) {
		return nil, nil
	}
	if err != nil {
		return nil, unreadable(err)
	}
	entries, problem := readEntries(doc)
	if problem != nil {
		return nil, problem
	}
	m := &Marketplace{Name: doc.Root.Get("name").Str(), Root: root, Doc: doc, Entries: entries, host: h}
	for i, entry := range entries {
		if entry.Problem == nil {
			m.resolve(&entries[i])
		}
	}
	return m, nil
}

func (m *Marketplace) resolve(entry *Entry) {
	source := entry.Node.Get("source")
	written := cmp.Or(source.Str(), source.Get("path").Str())
	url := cmp.Or(source.Get("url").Str(), source.Get("repo").Str())
	ownerAndRepo := source.Get("url").Str() == "" ||
		source.Get("source").Str() == "git-subdir" && strings.Count(url, "/") == 1 && strings.IndexAny(url, "./~") != 0
	if url != "" && ownerAndRepo && !isURL(url) {
		url = "https://github.com/" + strings.TrimSuffix(url, ".git") + ".git"
	}
	if isURL(source.Str()) {
		url, written = source.Text, ""
	}
	folder, inside := Inside(written)
	switch {
	case url == "" && written == "":
		entry.Problem = m.badSource(*entry, Invalid, "its source names no folder and no git repository",
			`give it "path", "repo" or "url"`)
	case url != "" && inside:
		ref := cmp.Or(source.Get("sha").Str(), source.Get("commit").Str(), source.Get("ref").Str(),
			source.Get("tag").Str(), source.Get("branch").Str())
		entry.Remote = &Remote{URL: url, Ref: ref, Path: folder}
	case url != "":
		entry.Problem = m.escapes(*entry)
	default:
		entry.Plugin, entry.Problem = m.local(*entry, written)
	}
}

func isURL(text string) bool {
	server, _, scp := strings.Cut(text, ":")
	return strings.Contains(text, "://") ||
		(scp && (server == "github" || strings.Contains(server, "@")) && !strings.Contains(server, "/"))
}

// local finds a plugin below metadata.pluginRoot. Some marketplaces repeat that
// prefix in their sources, so a source that is not found with it is tried without.
func (m *Marketplace) local(entry Entry, written string) (*Plugin, *Problem) {
	prefix := m.Doc.Root.Get("metadata").Get("pluginRoot").Str()
	bare, bareInside := Inside(written)
	folder, inside := Inside(path.Join(prefix, bare))
	if !inside || (!bareInside && !strings.HasPrefix(bare, "..")) {
		return nil, m.escapes(entry)
	}
	_, err := os.Stat(filepath.Join(m.Root, folder))
	if err != nil && bareInside && strings.HasPrefix(bare+"/", path.Clean(prefix)+"/") {
		folder = bare
	}
	return m.PluginIn(entry, m.Root, folder)
}

// PluginIn reads the plugin of an entry from a folder below root, which is the
// marketplace's own root or a checkout of the entry's Remote.
func (m *Marketplace) PluginIn(entry Entry, root, folder string) (*Plugin, *Problem) {
	dir := filepath.Join(root, folder)
	if !tree.IsFolder(dir) {
		return nil, m.badSource(entry, Missing, "its folder "+jsondoc.Quote(folder)+" is missing",
			"add the folder, or correct the source")
	}
	physicalRoot, _ := tree.Physical(root)
	if physical, err := tree.Physical(dir); err != nil || !tree.Within(physicalRoot, physical) {
		return nil, m.escapes(entry)
	}
	plugin, problem := ReadPluginFor(m.host, dir)
	switch {
	case problem != nil:
		return nil, problem.of(entry.Name)
	case plugin != nil && plugin.Name != "" && m.Doc.Path == filepath.Join(m.Root, ClaudeMarketplace):
		plugin.Name = entry.Name // Claude Code lets the two differ, and its users know a plugin by its entry
	case plugin != nil:
		if problem := mismatch(plugin.Manifest, entry.Name); problem != nil {
			return nil, problem
		}
	case hasComponents(entry.Node, dir):
		plugin = &Plugin{Host: m.host, Name: entry.Name, Root: dir}
	default:
		return nil, m.badSource(entry, Missing, "its folder "+jsondoc.Quote(folder)+" has no manifest and no component",
			"add "+m.host.Plugins.Manifests[0]+" there")
	}
	plugin.Marketplace, plugin.Entry = m.Doc, entry.Node
	return plugin, nil
}

func (m *Marketplace) escapes(entry Entry) *Problem {
	return m.badSource(entry, Unsafe, "its source is unsafe: it leads out of the repository",
		"keep the plugin inside, and name it by a relative path")
}

func (m *Marketplace) badSource(entry Entry, kind Kind, cause, fix string) *Problem {
	return problemAt(kind, m.Doc, entry.Node.Get("source"), cause, fix).of(entry.Name)
}

// hasComponents reports whether an entry and its folder make a plugin without a manifest.
func hasComponents(entry *jsondoc.Node, dir string) bool {
	if strict := entry.Get("strict"); strict.Is(jsondoc.Bool) && !strict.True() { // Claude Code's word for it
		return true
	}
	names := slices.Concat(Components, []string{"mcp.json", ".mcp.json", "SKILL.md"})
	return slices.ContainsFunc(names, func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil || entry.Get(name) != nil
	})
}

// MaxPlugins is the most entries that a marketplace may have.
const MaxPlugins = 5000

// NameRule says in words what the schemas' pattern for a name allows.
const NameRule = "use lower-case letters, digits, . and -, starting and ending with a letter or digit"

// readEntries validates a marketplace document. It returns the first problem of the
// document as a whole, or else its entries, each with its first problem and not yet resolved.
func readEntries(doc *jsondoc.Doc) ([]Entry, *Problem) {
	if err := doc.Unambiguous(); err != nil {
		return nil, unreadable(err)
	}
	list := doc.Root.Get("plugins")
	count := len(list.Elements())
	if count > MaxPlugins {
		cause := fmt.Sprintf("lists %d plugins, more than the limit of %d", count, MaxPlugins)
		return nil, problemAt(Invalid, doc, list, cause, "split the marketplace")
	}
	entries, index := make([]Entry, count), make(map[*jsondoc.Node]*Entry, count)
	names := make(map[string]string, count)
	for i, node := range list.Elements() {
		name := node.Get("name").Str()
		entries[i], index[node] = Entry{Name: name, Node: node}, &entries[i]
		if earlier, taken := names[strings.ToLower(name)]; taken && name != "" {
			cause := fmt.Sprintf("its name is a duplicate of the earlier %q", earlier)
			entries[i].Problem = problemAt(Duplicate, doc, node.Get("name"), cause,
				"remove or rename one; letter case does not tell them apart").of(name)
		}
		names[strings.ToLower(name)] = name
	}
	for _, violation := range schema.Marketplace.Validate(doc.Root) {
		problem, node := violated(doc, violation), violation.Node
		for node != nil && index[node] == nil {
			node = node.Parent
		}
		entry := index[node]
		if entry == nil {
			return nil, problem
		}
		if entry.Name != "" {
			problem = problem.of(entry.Name)
		}
		entry.Problem = cmp.Or(entry.Problem, problem)
	}
	return entries, nil
}

func violated(doc *jsondoc.Doc, violation schema.Violation) *Problem {
	switch violation.Keyword {
	case "pattern":
		return problemAt(Invalid, doc, violation.Node, violation.Field+" is not a valid plugin name", NameRule)
	case "required":
		return problemAt(Invalid, doc, violation.Node, violation.String(), "add what is missing")
	}
	return problemAt(Invalid, doc, violation.Node, violation.String(), "correct the value")
}

func mismatch(manifest *jsondoc.Doc, entry string) *Problem {
	name := manifest.Root.Get("name")
	if name.Str() == entry {
		return nil
	}
	if name == nil {
		return problemAt(Mismatch, manifest, manifest.Root, "its manifest has no name",
			fmt.Sprintf(`add "name": %q`, entry)).of(entry)
	}
	return problemAt(Mismatch, manifest, name, "its manifest has the name "+name.String(),
		"give the marketplace entry and the manifest the same name").of(entry)
}
