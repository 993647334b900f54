package page

import (
	"fmt"
	"path/filepath"
	"strings"
)

// View is how things are shown. The zero value prints absolute paths, without colour and at any width.
type View struct {
	Project    string // paths below it are shown as relative ones
	Home       string // and paths below this with a tilde
	Repository string // paths for CI are relative to it
	Color      bool
	Width      int  // the terminal's columns, to which commands and source lines are cut; zero for no terminal
	Verbose    bool // nothing is cut or left out
}

// Path shortens an absolute path for a reader.
func (v View) Path(name string) string {
	if rel, ok := Below(v.Project, name); ok && rel != "." {
		return rel
	}
	if rel, ok := Below(v.Home, name); ok && rel != "." {
		return "~/" + rel
	}
	return name
}

// Folder names a working directory for a reader.
func (v View) Folder(dir string) string {
	if dir == v.Project {
		return "the project root"
	}
	return v.Path(dir)
}

// Place spells a position as editors and terminals understand it. A line or column of zero is left out.
func (v View) Place(file string, line, column int) string {
	place := v.Path(file)
	for _, n := range []int{line, column} {
		if n > 0 {
			place += fmt.Sprintf(":%d", n)
		}
	}
	return place
}

// At is Place as the start of a message, or "" without a file.
func (v View) At(file string, line, column int) string {
	if file == "" {
		return ""
	}
	return v.Place(file, line, column) + ": "
}

// Shorten spells the paths in a message from ~, but not in backquotes: a command is pasted, and not every shell
// knows ~.
func (v View) Shorten(message string) string {
	if len(v.Home) <= 1 {
		return message
	}
	parts := strings.Split(" "+message, "`")
	for at := 0; at < len(parts); at += 2 {
		for _, before := range []string{" ", "("} {
			parts[at] = strings.ReplaceAll(parts[at], before+v.Home+"/", before+"~/")
		}
	}
	return strings.Join(parts, "`")[1:]
}

// Below returns name relative to root, with slashes, if it lies there.
func Below(root, name string) (string, bool) {
	if root == "" || name == "" {
		return "", false
	}
	rel, err := filepath.Rel(root, name)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}
