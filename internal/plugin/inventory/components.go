package inventory

import (
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/host/cursor"
)

// ComponentFiles lists the files that Cursor would load for one of Components, as slash paths
// below the plugin's root. A manifest's value replaces discovery in the usual places.
func (p *Plugin) ComponentFiles(field string) []string {
	component := cursor.PluginComponents[field]
	places := component.Places
	if field == "mcpServers" && p.Standard() {
		places = []string{component.Main}
	}
	if declared, _ := p.Field(field); declared != nil && !declared.Is(jsondoc.Null) {
		places = nil
		for _, value := range append([]*jsondoc.Node{declared}, declared.Elements()...) {
			if name, inside := Inside(value.Str()); inside && value.Str() != "" {
				places = append(places, name)
			}
		}
	}
	var files []string
	for _, place := range places {
		files = append(files, p.filesAt(place, component)...)
	}
	return slices.Compact(slices.Sorted(slices.Values(files)))
}

// filesAt returns place itself if it is a file, and otherwise the component's files in that folder.
func (p *Plugin) filesAt(place string, component cursor.PluginComponent) []string {
	location := filepath.Join(p.Root, place)
	switch info, err := os.Stat(location); {
	case err != nil:
		return nil
	case !info.IsDir():
		return []string{place}
	case component.Main != "" && tree.Seen(filepath.Join(location, component.Main)):
		return []string{path.Join(place, component.Main)}
	}
	var files []string
	children, _ := os.ReadDir(location)
	for _, child := range children {
		name := path.Join(place, child.Name())
		switch {
		case component.Main != "":
			if tree.Seen(filepath.Join(location, child.Name(), component.Main)) {
				files = append(files, path.Join(name, component.Main))
			} else if component.Nested && child.IsDir() && child.Name() != "node_modules" && child.Name()[0] != '.' {
				files = append(files, p.filesAt(name, component)...)
			}
		case child.IsDir():
			files = append(files, p.filesAt(name, component)...)
		case slices.Contains(component.Extensions, path.Ext(name)):
			files = append(files, name)
		}
	}
	return files
}
