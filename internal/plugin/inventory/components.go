package inventory

import (
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/text/lists"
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

// Server is one MCP server of a plugin. Its fields are nodes of Doc, so each has its place; an absent one is nil.
type Server struct {
	Name string
	Doc  *jsondoc.Doc
	Node *jsondoc.Node // its object; Node.Key is its name

	Command, Cwd, URL *jsondoc.Node
	Args              []*jsondoc.Node
	Env               []*jsondoc.Node // members, each with its name in Key
	Disabled          bool
}

// Words returns the server's command and arguments as written, or nothing for a remote server.
func (s Server) Words() []string {
	if s.Command.Str() == "" {
		return nil
	}
	words := []string{s.Command.Text}
	for _, arg := range s.Args {
		words = append(words, arg.Text)
	}
	return words
}

// Servers reads the MCP servers that the manifest declares, inline or by path, or else those in the usual files.
// Of two with one name the first counts, since plugins often repeat theirs in a file for another host.
// The problems are files that cannot be read.
func (p *Plugin) Servers() ([]Server, []*Problem) {
	var servers []Server
	var problems []*Problem
	declared, manifest := p.Field("mcpServers")
	for _, value := range append([]*jsondoc.Node{declared}, declared.Elements()...) {
		servers = append(servers, ServersIn(manifest, value)...)
	}
	// The list is sorted; backwards, Cursor's mcp.json comes before another host's .mcp.json.
	for _, file := range slices.Backward(p.ComponentFiles("mcpServers")) {
		doc, err := jsondoc.Read(filepath.Join(p.Root, file))
		if err != nil {
			problems = append(problems, unreadable(err))
			continue
		}
		servers = append(servers, ServersIn(doc, doc.Root)...)
	}
	return lists.DistinctBy(servers, func(server Server) string { return server.Name }), problems
}

// ServersIn lists the servers of an object in doc, which holds them under "mcpServers" or directly.
func ServersIn(doc *jsondoc.Doc, container *jsondoc.Node) []Server {
	if wrapped := container.Get("mcpServers"); wrapped != nil {
		container = wrapped
	}
	var servers []Server
	for _, node := range container.Members() {
		if !node.Is(jsondoc.Object) {
			continue
		}
		enabled := node.Get("enabled")
		servers = append(servers, Server{
			Name: node.Key.Text, Doc: doc, Node: node,
			Command: node.Get("command"), Cwd: node.Get("cwd"), URL: node.Get("url"),
			Args: node.Get("args").Elements(), Env: node.Get("env").Members(),
			Disabled: node.Get("disabled").True() || enabled.Is(jsondoc.Bool) && !enabled.True(),
		})
	}
	return servers
}
