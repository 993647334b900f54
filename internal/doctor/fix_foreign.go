package doctor

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/hook/script/follow"
	"github.com/hookproof/hookproof/internal/host/foreign"
	"github.com/hookproof/hookproof/internal/text/page"
)

// foreignCode is the code that the hooks of other agents may reach. The reader of scripts cannot tell that, as it
// passes over what Cursor would not run. So this goes by words, and errs towards too much: whatever a hooks file
// or a reached file seems to name is reached.
type foreignCode struct {
	survey *survey.Survey
	roots  []string
	// Each of these gives the hooks file from which it is reached.
	files    map[string]string // by location
	names    map[string]string // words that name no file where they were looked for, without folder and extension
	anything string            // set if there was too much to read
}

const maxForeignFiles = 500

func findForeignCode(s *survey.Survey) *foreignCode {
	c := &foreignCode{survey: s, files: map[string]string{}, names: map[string]string{}}
	if s.Project != "" {
		c.roots = append(c.roots, s.Project)
	}
	if s.Home != "" && !s.ProjectOnly {
		c.roots = append(c.roots, s.Home)
	}
	var declaring []string
	for _, root := range c.roots {
		for _, pattern := range foreign.HooksFiles {
			declaring = append(declaring, matching(root, pattern)...)
		}
	}
	for _, source := range s.Sources {
		if source.Claude {
			declaring = append(declaring, source.File)
		}
	}
	for _, file := range declaring {
		if text := c.read(file); strings.Contains(text, "hooks") {
			// One folder up is the root of a plugin.
			folders := append([]string{filepath.Dir(file), filepath.Dir(filepath.Dir(file))}, c.roots...)
			c.search(declaration(file, text), folders, file)
		}
	}
	return c
}

// declaration returns the part of a file that may declare hooks: of Markdown, the front matter if it has that key.
func declaration(file, text string) string {
	if filepath.Ext(file) != ".md" {
		return text
	}
	front, _, _ := strings.Cut(text, "\n---")
	_, hooks, _ := strings.Cut(front, "\nhooks:")
	return hooks
}

// reaches returns the file that makes a script another agent's too, or "".
func (c *foreignCode) reaches(file string) string {
	location := tree.Location(file)
	view := page.View{Project: c.survey.Project, Home: c.survey.Home}
	for _, through := range []string{
		c.manifestAbove(file), c.files[location], c.names[stem(file)], c.names[stem(location)], c.anything,
	} {
		if through != "" {
			return view.Path(through)
		}
	}
	return ""
}

// manifestAbove returns the manifest for another agent of a plugin that holds a file, or "".
func (c *foreignCode) manifestAbove(file string) string {
	for dir := filepath.Dir(file); c.survey.Fixable(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		for _, name := range foreign.Manifests {
			if manifest := filepath.Join(dir, name); tree.Seen(manifest) {
				return manifest
			}
		}
	}
	return ""
}

var pathWord = script.Pattern(`[\pL\pN_.*/@+-]+`)

// taskFiles names the file in which a program that runs tasks finds them.
var taskFiles = map[string]string{
	"npm": "package.json", "pnpm": "package.json", "yarn": "package.json", "bun": "package.json",
	"make": "Makefile", "just": "justfile", "uv": "pyproject.toml", "poetry": "pyproject.toml",
}

// search notes what a text names, from any of some folders or from one that it has named before.
func (c *foreignCode) search(text string, folders []string, through string) {
	seen := map[string]bool{}
	for _, word := range pathWord().FindAllString(strings.ReplaceAll(text, `\`, "/"), -1) {
		if word = strings.Trim(word, "/"); seen[word] || strings.Trim(word, "*/.") == "" && word != ".." {
			continue
		}
		seen[word] = true
		named := false
		for _, found := range lookUp(word, folders) {
			if !tree.IsFolder(found) {
				named = true
				c.visit(found, through)
			} else if !slices.Contains(folders, found) {
				folders = append(folders, found)
			}
		}
		if !named {
			c.names[stem(word)] = through
			if !strings.Contains(word, "/") { // the last name of a Python module
				c.names[strings.TrimPrefix(path.Ext(word), ".")] = through
			}
		}
	}
	delete(c.names, "")
}

func (c *foreignCode) visit(file, through string) {
	location := tree.Location(file)
	switch {
	case c.files[location] != "":
	case len(c.files) == maxForeignFiles:
		c.anything = through
	default:
		c.files[location] = through
		if ext := filepath.Ext(file); ext != ".md" && (ext != ".json" || filepath.Base(file) == "package.json") {
			c.search(c.read(file), append([]string{filepath.Dir(file), filepath.Dir(location)}, c.roots...), through)
		}
	}
}

// read returns the text of a file below one of the roots, or "".
func (c *foreignCode) read(file string) string {
	location := tree.Location(file)
	if !slices.ContainsFunc(c.roots, func(root string) bool { return tree.Within(tree.Location(root), location) }) {
		return ""
	}
	data, _ := tree.ReadFile(file, follow.MaxHookSize)
	if slices.Contains(data, 0) {
		return ""
	}
	return string(data)
}

// lookUp returns what a word may name in some folders: as a path, whose first part may be a variable, as a
// pattern, as a module, or as a program that runs tasks.
func lookUp(word string, folders []string) (found []string) {
	names := []string{word}
	if _, rest, nested := strings.Cut(word, "/"); nested && !strings.HasPrefix(word, ".") {
		names = append(names, rest)
	} else if !nested && word != ".." {
		names = append(names, strings.TrimLeft(strings.ReplaceAll(word, ".", "/"), "/"))
	}
	if file, runsTasks := taskFiles[word]; runsTasks {
		names = append(names, file)
	}
	names = slices.Compact(names)
	for _, folder := range folders {
		for _, name := range names {
			if strings.Contains(name, "*") {
				found = append(found, matching(folder, name)...)
				continue
			}
			for _, ending := range []string{"", ".js", ".ts", ".py", "/index.js", "/__init__.py", "/__main__.py"} {
				if file := filepath.Join(folder, name+ending); tree.Exists(file) {
					found = append(found, file)
				}
			}
		}
	}
	if tree.Exists("/"+word) && strings.Contains(word, "/") {
		found = append(found, filepath.Clean("/"+word))
	}
	return found
}

// matching returns the files below a folder that fit a pattern with slashes.
func matching(folder, pattern string) []string {
	names, _ := fs.Glob(os.DirFS(folder), path.Clean(pattern))
	for i, name := range names {
		names[i] = filepath.Join(folder, name)
	}
	return names
}

func stem(file string) string { return strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)) }
