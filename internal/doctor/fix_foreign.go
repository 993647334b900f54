package doctor

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/script/follow"
	"github.com/hookproof/hookproof/internal/host/foreign"
)

// foreignCode is the code that the hooks of other agents may reach. The reader of scripts cannot tell that, as it
// passes over what Cursor would not run. So this goes by words, and errs towards too much: a file or a folder is
// theirs if it lies in a folder of theirs, and its name is a word of their hooks file or of code that is theirs.
type foreignCode struct {
	hooksFile string
	roots     []string // the project and the home folder, by location; nothing outside them is read
	words     map[string]bool
	patterns  []string        // such as *.sh
	reached   map[string]bool // files and folders, by location
	unnamed   []string        // what else lies in those folders
	size      int
}

// With more bytes of code than this, or more files and folders, everything counts as theirs.
const maxForeignSize, maxForeignFiles = 1 << 20, 200

func (c *foreignCode) isEndless() bool {
	return c.size > maxForeignSize || len(c.reached) > maxForeignFiles
}

// sharedThrough returns the manifest or hooks file that makes a script another agent's too, or "".
func (p *prover) sharedThrough(s *survey.Survey, file string) string {
	for dir := filepath.Dir(file); s.Fixable(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		for _, name := range foreign.Manifests {
			if manifest := filepath.Join(dir, name); tree.Seen(manifest) {
				return manifest
			}
		}
	}
	if p.foreign == nil {
		p.foreign = findForeignCode(s)
	}
	for _, c := range p.foreign {
		if c.reached[tree.Location(file)] || c.isEndless() {
			return c.hooksFile
		}
	}
	return ""
}

func findForeignCode(s *survey.Survey) []*foreignCode {
	var roots, hooksFiles []string
	for _, root := range []string{s.Project, s.Home} {
		if root == "" || root != s.Project && s.ProjectOnly {
			continue
		}
		roots = append(roots, tree.Location(root))
		for _, pattern := range foreign.HooksFiles {
			names, _ := fs.Glob(os.DirFS(root), pattern)
			for _, name := range names {
				hooksFiles = append(hooksFiles, filepath.Join(root, name))
			}
		}
	}
	for _, source := range s.Sources {
		if source.Claude && !slices.Contains(hooksFiles, source.File) {
			hooksFiles = append(hooksFiles, source.File)
		}
	}
	found := []*foreignCode{}
	for _, file := range hooksFiles {
		c := &foreignCode{hooksFile: file, roots: roots, words: map[string]bool{}, reached: map[string]bool{}}
		text := c.read(tree.Location(file))
		if filepath.Ext(file) == ".md" { // only its front matter may declare hooks
			front, _, _ := strings.Cut(text, "\n---")
			_, text, _ = strings.Cut(front, "\nhooks:")
		} else if !strings.Contains(text, "hooks") {
			continue
		}
		if text != "" {
			c.search(text)
			found = append(found, c)
		}
	}
	return found
}

// search finds all that the text of the hooks file leads to.
func (c *foreignCode) search(text string) {
	c.learn(strings.ReplaceAll(text, `"hooks":`, "")) // that key names no folder
	for _, folder := range append([]string{filepath.Dir(c.hooksFile)}, c.roots...) {
		c.reach(folder)
	}
	for known := 0; known < len(c.reached) && !c.isEndless(); {
		known = len(c.reached)
		candidates := c.unnamed
		c.unnamed = nil
		for _, path := range candidates {
			if c.names(filepath.Base(path)) {
				c.reach(path)
			} else {
				c.unnamed = append(c.unnamed, path)
			}
		}
	}
}

// reach takes in a file or a folder, and the folders above it.
func (c *foreignCode) reach(path string) {
	location := tree.Location(path)
	if c.reached[location] || c.isEndless() || !c.mayRead(location) {
		return
	}
	c.reached[location] = true
	c.reach(filepath.Dir(location))
	name := filepath.Base(location)
	if !tree.IsFolder(location) {
		if command.LanguageOfName(name) != "" || filepath.Ext(name) == "" || taskFiles[name] != nil {
			c.learn(c.read(location))
		}
	} else if name != "node_modules" && name != ".git" {
		entries, _ := os.ReadDir(location)
		for _, entry := range entries {
			c.unnamed = append(c.unnamed, filepath.Join(location, entry.Name()))
		}
	}
}

// taskFiles has the programs that run what a file of tasks says.
var taskFiles = map[string][]string{
	"package.json": {"npm", "pnpm", "yarn", "bun"}, "pyproject.toml": {"uv", "poetry"},
	"Makefile": {"make"}, "justfile": {"just"},
}

// names reports whether the code may mean a file or a folder. A module is named without its extension.
func (c *foreignCode) names(name string) bool {
	stem := strings.TrimSuffix(name, filepath.Ext(name))
	isWord := func(word string) bool { return c.words[word] }
	return isWord(name) || stem != "" && !slices.ContainsFunc(wordsOf(stem), func(w string) bool { return !isWord(w) }) ||
		slices.Contains([]string{"index", "__init__", "__main__"}, stem) || slices.ContainsFunc(taskFiles[name], isWord) ||
		slices.ContainsFunc(c.patterns, func(pattern string) bool {
			fits, _ := filepath.Match(pattern, name)
			return fits
		})
}

func (c *foreignCode) learn(text string) {
	c.size += len(text)
	for _, word := range wordsOf(text) {
		c.words[word] = true
		for part := range strings.SplitSeq(word, ".") {
			c.words[part] = true
		}
		c.words[strings.TrimSuffix(word, filepath.Ext(word))] = true
	}
	for field := range strings.FieldsSeq(text) {
		if strings.Contains(field, "*.") || strings.Index(field, "/*") > 0 { // a comment starts its field
			for _, word := range wordsOf(field) {
				if strings.Contains(word, "*") && !slices.Contains(c.patterns, word) {
					c.patterns = append(c.patterns, word)
				}
			}
		}
	}
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_.*-", r)
	})
}

func (c *foreignCode) mayRead(location string) bool {
	return slices.ContainsFunc(c.roots, func(root string) bool { return tree.Within(root, location) })
}

func (c *foreignCode) read(location string) string {
	if !c.mayRead(location) {
		return ""
	}
	data, _ := tree.ReadFile(location, follow.MaxHookSize)
	return string(data)
}
