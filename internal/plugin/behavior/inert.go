package behavior

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/plugin/inventory"
)

const (
	documentNames      = "readme changelog changes history license licence copying notice contributing authors"
	documentExtensions = ".md .markdown .rst .txt"
	mediaExtensions    = ".png .jpg .jpeg .gif .webp .ico .svg .mp4 .mov .woff .woff2 .ttf"
)

// forPeople reports whether a file is, by its name, a picture or a document about the plugin.
func forPeople(entry tree.Entry) bool {
	name := strings.ToLower(entry.Path)
	extension := path.Ext(name)
	isDocument := listed(documentExtensions, extension)
	return listed(mediaExtensions, extension) || isDocument && strings.HasPrefix(name, "docs/") ||
		listed(documentNames, stem(name)) && (isDocument || extension == "" && !entry.Executable())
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
	inert := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !forPeople(p.files.entries[name]) })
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
		if forPeople(entry) || listed(".md .mdc", path.Ext(name)) || slices.Contains(inventory.Manifests, name) {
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
