package behavior

import (
	"bytes"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/plugin/inventory"
	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/text/page"
)

// MaxText is the size of the largest file that is read, or shown as a diff.
const MaxText = 1000_000

// files is what a plugin installs. Nothing else is ever read, whatever a command or a link names.
type files struct {
	root      string
	entries   map[string]tree.Entry // the regular files, by path
	spellings map[string][]string   // the scripts, by the other ways in which code names them
	links     map[string]string     // their targets, by path
}

func newFiles(root string, entries []tree.Entry) files {
	f := files{
		root: root, entries: make(map[string]tree.Entry, len(entries)),
		links: map[string]string{}, spellings: map[string][]string{},
	}
	for _, entry := range entries {
		if entry.Kind == tree.Link {
			f.links[entry.Path] = entry.Link
		}
		// A file that was set aside is the author's, and takes the place of the installer's.
		name := AuthorsName(entry.Path)
		if _, taken := f.entries[name]; entry.Kind != tree.File || (taken && name == entry.Path) {
			continue
		}
		entry.Path = name
		f.entries[name] = entry
		if isScript(entry) {
			for _, spelling := range spellingsOf(name) {
				f.spellings[spelling] = append(f.spellings[spelling], name)
			}
		}
	}
	return f
}

// nameOf returns an absolute path as a path below the root, or "" if it lies elsewhere.
func (f files) nameOf(location string) string {
	name, inside := page.Below(f.root, location)
	if !inside {
		return ""
	}
	return AuthorsName(name)
}

// AuthorsName returns the name that a file had before the installer set it aside, which it does to only two.
func AuthorsName(name string) string {
	original := strings.TrimSuffix(name, inventory.Aside)
	if original == layout.Manifest || original == cursor.PluginHooks {
		return original
	}
	return name
}

// shown returns a file as a diff shows it, or nil. A link is a line that names its target.
func (f files) shown(name string) *tree.Entry {
	if entry, found := f.entries[name]; found {
		return &entry
	}
	if target, found := f.links[name]; found {
		return new(tree.Text(name, []byte("a link to "+target+"\n")))
	}
	return nil
}

// find returns the file at a path, or the one that a link there leads to.
func (f files) find(name string) (tree.Entry, bool) {
	entry, found := f.entries[name]
	if !found && len(f.links) > 0 && filepath.IsLocal(name) {
		entry, found = f.entries[tree.NameIn(f.root, name)]
	}
	return entry, found
}

// textOf returns a file's content, or why it is not read.
func textOf(entry tree.Entry) (text []byte, whyNot string) {
	if entry.Length() > MaxText {
		return nil, "it holds " + Size(entry.Length()) + ", more than the limit of 1 MB"
	}
	text, err := entry.Content()
	if err != nil {
		return nil, tree.Reason(err)
	}
	if bytes.IndexByte(text, 0) >= 0 {
		return nil, "it is not text"
	}
	return text, ""
}

func isScript(entry tree.Entry) bool {
	return command.LanguageOfName(entry.Path) != "" || entry.Executable() && path.Ext(entry.Path) == "" ||
		lists.Has(".lua .cmd .bat .exe .wasm", command.Extension(entry.Path))
}

// spellingsOf returns a script's path without its extension, as compiled, and in any folder ("*/").
// A package's entry point is also named by its folder.
func spellingsOf(name string) []string {
	bare := strings.TrimSuffix(name, path.Ext(name))
	spellings := []string{bare, bare + ".js", "*/" + path.Base(name), "*/" + stem(name)}
	if lists.Has("index __init__ __main__", stem(name)) {
		spellings = append(spellings, path.Dir(name))
	}
	return slices.Compact(spellings)
}

// meant returns the files that a path below the root means.
func (f files) meant(name string) []string {
	if entry, found := f.find(name); found {
		return []string{entry.Path}
	}
	return f.spellings[name]
}

// Resolve reads a command of the plugin at root as sh would. It does so on every OS, since
// what is committed must not depend on who installed it.
func Resolve(root, text string) command.Resolution {
	return command.Resolve(text, command.Env{OS: command.Linux, Dir: root, PluginRoot: root})
}

const packageFile = "package.json"

// task returns the command of `npm run NAME`, or "".
func (f files) task(name string) string {
	if entry, found := f.find(packageFile); found && name != "" {
		text, _ := textOf(entry)
		if doc, err := jsondoc.Parse(packageFile, text); err == nil {
			return doc.Root.Get("scripts").Get(name).Str()
		}
	}
	return ""
}

const (
	documentNames      = "readme changelog changes history license licence copying notice contributing authors"
	documentExtensions = ".md .markdown .rst .txt"
	mediaExtensions    = ".png .jpg .jpeg .gif .webp .ico .svg .mp4 .mov .woff .woff2 .ttf"
)

// forPeople reports whether a file is, by its name, a picture or a document about the plugin.
func forPeople(entry tree.Entry) bool {
	name := strings.ToLower(entry.Path)
	extension := path.Ext(name)
	isDocument := lists.Has(documentExtensions, extension)
	return lists.Has(mediaExtensions, extension) || isDocument && strings.HasPrefix(name, "docs/") ||
		lists.Has(documentNames, stem(name)) && (isDocument || extension == "" && !entry.Executable())
}

func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// runsCode reports whether the plugin starts anything on this machine unasked.
func (p *Plugin) runsCode() bool {
	return slices.ContainsFunc(p.Hooks, func(hook Hook) bool { return hook.Command != "" }) ||
		slices.ContainsFunc(p.Servers, func(server Server) bool { return server.Command != "" && !server.Disabled })
}

// inertAmong returns those of the files that are for people, and that nothing which may run
// refers to: by name, by folder or by a wildcard. What cannot be read may refer to any.
func (p *Plugin) inertAmong(names []string) []string {
	inert := lists.Filter(names, func(name string) bool { return forPeople(p.files.entries[name]) })
	strike := func(text []byte) {
		inert = slices.DeleteFunc(inert, func(name string) bool {
			marks := []string{path.Base(name), "*" + path.Ext(name)}
			if folder, _, nested := strings.Cut(name, "/"); nested {
				marks = append(marks, "/"+folder, folder+"/", `"`+folder+`"`, "'"+folder+"'")
			}
			return slices.ContainsFunc(marks, func(mark string) bool {
				return mark != "*" && bytes.Contains(text, []byte(mark))
			})
		})
	}
	for _, hook := range p.Hooks {
		strike([]byte(hook.Command))
	}
	for _, server := range p.Servers {
		strike([]byte(server.Command))
	}
	for name, entry := range p.files.entries {
		if len(inert) == 0 {
			break
		}
		if forPeople(entry) || lists.Has(".md .mdc", path.Ext(name)) || slices.Contains(inventory.Manifests, name) {
			continue
		}
		text, whyNot := textOf(entry)
		if whyNot != "" && isScript(entry) {
			return nil
		}
		strike(text)
	}
	return inert
}
