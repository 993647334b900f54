package behavior

import (
	"bytes"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/plugin/inventory"
)

// MaxText is the size of the largest file that is read, or shown as a diff.
const MaxText = 1000_000

// files is what a plugin installs. Nothing else is ever read, whatever a command or a link names.
type files struct {
	root     string
	entries  map[string]tree.Entry // the regular files, by path
	scripts  map[string][]string   // the paths of the scripts, by their last element
	inFolder map[string][]string   // the same, by their folder
	links    map[string]string     // their targets, by path
}

func newFiles(root string, entries []tree.Entry) files {
	f := files{
		root: root, entries: make(map[string]tree.Entry, len(entries)),
		links: map[string]string{}, scripts: map[string][]string{}, inFolder: map[string][]string{},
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
			f.scripts[path.Base(name)] = append(f.scripts[path.Base(name)], name)
			f.inFolder[path.Dir(name)] = append(f.inFolder[path.Dir(name)], name)
		}
	}
	return f
}

// nameOf returns an absolute path as a path below the root, or "" if it lies elsewhere.
func (f files) nameOf(location string) string {
	name, inside := diag.Below(f.root, location)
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
	if found || len(f.links) == 0 || !filepath.IsLocal(name) {
		return entry, found
	}
	root, _ := tree.Physical(f.root)
	target, _ := tree.Physical(filepath.Join(f.root, filepath.FromSlash(name)))
	if name, inside := diag.Below(root, target); inside {
		entry, found = f.entries[name]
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

const (
	shellExtensions      = ".sh .bash .zsh"
	javaScriptExtensions = ".js .mjs .cjs .ts .mts .cts .jsx .tsx"
	otherExtensions      = ".py .ps1 .psm1 .rb .pl .php .lua .cmd .bat .exe .wasm .jq .awk"
)

func hasScriptExtension(name string) bool {
	return listed(shellExtensions+" "+javaScriptExtensions+" "+otherExtensions, command.Extension(name))
}

func isScript(entry tree.Entry) bool {
	return hasScriptExtension(entry.Path) || (entry.Executable() && path.Ext(entry.Path) == "")
}

// namedBy returns the files that a word in a script in the folder dir may mean. What stands
// before the word's first slash may be a variable, so the word is tried with and without that.
func (f files) namedBy(word, dir string, javaScript bool) []string {
	word = strings.ReplaceAll(word, `\`, "/")
	_, afterVariable, hasSlash := strings.Cut(word, "/")
	if !hasSlash && !hasScriptExtension(word) {
		return nil
	}
	isImport := javaScript && (strings.HasPrefix(word, "./") || strings.HasPrefix(word, "../"))
	for _, name := range []string{
		path.Join(dir, word), path.Join(".", word), path.Join(dir, afterVariable), path.Join(".", afterVariable),
	} {
		// A word ends in a slash where a variable or a wildcard picks among the scripts of a folder.
		if strings.HasSuffix(word, "/") && name != "." && name != dir && len(f.inFolder[name]) > 0 {
			return f.inFolder[name]
		}
		// At the top, a name such as package.json more often means the user's file than the plugin's.
		entry, found := f.find(name)
		if found && (isScript(entry) || isImport || strings.Contains(name, "/")) {
			return []string{entry.Path}
		}
		if module := f.completed(name); isImport && module != nil {
			return module
		}
	}
	if !hasSlash && len(f.scripts[word]) == 1 { // as in join(root, "scripts", "check.py")
		return f.scripts[word]
	}
	return nil
}

// completed returns the script that a path means if its extension was left out, or is that of the compiled file.
func (f files) completed(name string) []string {
	for _, stem := range []string{name, strings.TrimSuffix(name, ".js"), name + "/index"} {
		for extension := range strings.FieldsSeq(javaScriptExtensions + " .sh .py") {
			if entry, found := f.find(stem + extension); found {
				return []string{entry.Path}
			}
		}
	}
	return nil
}

// pythonModule returns the files that importing a module would run, in a script in the folder dir.
func (f files) pythonModule(module, dir string) []string {
	name := strings.TrimLeft(module, ".")
	bases := []string{dir, path.Dir(dir), "."}
	if dots := len(module) - len(name); dots > 0 {
		bases = []string{path.Join(dir, strings.Repeat("../", dots-1))}
	}
	var found []string
	for _, at := range slices.Compact(bases) {
		for part := range strings.SplitSeq(name, ".") {
			at = path.Join(at, part)
			for _, candidate := range []string{at + ".py", at + "/__init__.py"} {
				if entry, exists := f.find(candidate); exists {
					found = append(found, entry.Path)
				}
			}
		}
		if found != nil {
			break
		}
	}
	return found
}
