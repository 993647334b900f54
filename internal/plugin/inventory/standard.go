package inventory

import (
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// The $schema of each file of Agent Plugins 1.0.0. Section numbers here are those of that specification.
const (
	StandardManifestSchema = "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json"
	StandardServersSchema  = "https://agent-plugins.org/schemas/1.0.0/mcp.schema.json"
)

const longestStandardName = 64

var (
	standardTexts  = []string{"$schema", "name", "version", "description", "homepage", "repository", "license"}
	standardFields = append([]string{"author", "keywords", "extensions"}, standardTexts...)
)

// Standard reports whether the plugin is a portable package that names a $schema, and so is held to the
// specification. A root plugin.json without one is read as Cursor's own manifest would be.
func (p *Plugin) Standard() bool {
	return p.Manifest != nil && p.Manifest.Root.Get("$schema") != nil && p.Portable()
}

// IgnoredFields returns the members of a standard manifest that must be reported and given no meaning (5.2, 8.1).
func IgnoredFields(manifest *jsondoc.Node) []*jsondoc.Node {
	return slices.DeleteFunc(manifest.Members(), func(member *jsondoc.Node) bool {
		if member.Key.Text == "extensions" {
			return member.Is(jsondoc.Object)
		}
		return slices.Contains(standardFields, member.Key.Text)
	})
}

// checkStandard returns why the specification rejects a manifest whose name Cursor takes, or nil (5.2 to 5.5).
func checkStandard(doc *jsondoc.Doc) *Problem {
	root := doc.Root
	if declared := root.Get("$schema"); declared.Str() != StandardManifestSchema {
		return problemAt(Invalid, doc, declared, "$schema is not that of Agent Plugins 1.0.0, which hookproof reads",
			"write "+StandardManifestSchema+", or add a .cursor-plugin/plugin.json")
	}
	name := root.Get("name")
	if len(name.Text) > longestStandardName || strings.Contains(name.Text, "--") || strings.Contains(name.Text, "..") {
		return problemAt(Invalid, doc, name, "name is not valid in an Agent Plugins package",
			"use at most 64 characters, without -- or ..")
	}
	author, keywords := root.Get("author"), root.Get("keywords")
	if author != nil && !author.Is(jsondoc.Object) {
		return problemAt(Invalid, doc, author, "author is "+author.Kind.String()+", not an object", `write {"name": …}`)
	}
	if keywords != nil && (!keywords.Is(jsondoc.Array) || !AllText(keywords.Items)) {
		return problemAt(Invalid, doc, keywords, "keywords is no list of texts", `write ["one", "another"]`)
	}
	for _, member := range author.Members() {
		if !slices.Contains([]string{"name", "email", "url"}, member.Key.Text) {
			return problemAt(Invalid, doc, member.Key, "author has the unknown field "+member.Key.String(),
				"keep only name, email and url")
		}
	}
	wantsText := func(member *jsondoc.Node) bool { return slices.Contains(standardTexts, member.Key.Text) }
	for _, value := range append(lists.Filter(root.Members(), wantsText), author.Members()...) {
		if !value.Is(jsondoc.String) {
			return problemAt(Invalid, doc, value, value.Key.Text+" is "+value.Kind.String()+", not text",
				"put it in double quotes, or remove it")
		}
	}
	return nil
}

// AllText reports whether every value is a string.
func AllText(values []*jsondoc.Node) bool {
	return !slices.ContainsFunc(values, func(value *jsondoc.Node) bool { return !value.Is(jsondoc.String) })
}
