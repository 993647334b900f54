package portable

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/plugin/inventory"
)

const (
	// ServersFile is the one place of a package's MCP servers.
	ServersFile = "mcp.json"
	// dataFolder lies in the plugin, where an update carries added files over and an uninstall keeps a copy.
	dataFolder = ".plugin-data"

	rootVariable   = "${PLUGIN_ROOT}"
	dataVariable   = "${PLUGIN_DATA}"
	cursorVariable = "${CURSOR_PLUGIN_ROOT}"
	claudeVariable = "${CLAUDE_PLUGIN_ROOT}"
)

// resolveServers does for each local server what the format asks of a host and
// Cursor (seen in 3.18.25) does not: it expands the format's two variables, sets
// them in the environment, and starts from the plugin's root. Cursor's own
// variable stands for a root that is not known yet. All other bytes stay.
func (p *Prepared) resolveServers(pkg bundle, to string, standard bool) error {
	doc, err := p.validServers(pkg, standard)
	if doc == nil || err != nil {
		return err
	}
	root := cmp.Or(filepath.ToSlash(to), cursorVariable)
	var edits []jsondoc.Edit
	local := false
	for _, server := range inventory.ServersIn(doc, doc.Root) {
		if server.Disabled {
			p.DisabledServers = append(p.DisabledServers, server.Name)
		} else {
			p.Servers = append(p.Servers, server.Name)
			p.noteProgram(pkg, server.Name, server.Command.Str())
		}
		if server.Command != nil {
			local = true
			edits = append(edits, expand(doc, server.Node, root)...)
		}
	}
	if !local {
		return nil
	}
	if to == "" && strings.Contains(doc.Root.String(), dataVariable) {
		p.note("%s is the folder %s in the plugin; a copy in Cursor's cache starts empty with each new version",
			dataVariable, dataFolder)
	}
	doc, err = doc.Edited(edits...)
	if err != nil {
		return err
	}
	doc, err = addDefaults(doc, root)
	if err != nil {
		return err
	}
	pkg.rewrite(ServersFile, doc.Data)
	// The file also makes the folder survive a commit.
	return pkg.put(tree.Text(dataFolder+"/.gitignore", []byte("*\n!.gitignore\n")))
}

// validServers returns the package's mcp.json without the servers that must be skipped, or nil if it has no use.
// A fault of the whole file costs a standard package its servers, and is an error in any other.
func (p *Prepared) validServers(pkg bundle, standard bool) (*jsondoc.Doc, error) {
	doc, err := pkg.document(ServersFile)
	if doc != nil && err == nil {
		if fault := CheckFile(doc); fault != nil {
			err = fault
		}
	}
	if err != nil && standard {
		p.note("No MCP server is installed: %s", err)
		pkg.remove(ServersFile)
		return nil, nil
	}
	if doc == nil || err != nil {
		return nil, err
	}
	var skipped []*jsondoc.Node
	for _, server := range doc.Root.Get("mcpServers").Members() {
		if fault := CheckServer(doc, server); fault != nil {
			p.note("The MCP server %q is skipped: %s", server.Key.Text, fault)
			skipped = append(skipped, server)
		}
	}
	if len(skipped) == 0 {
		return doc, nil
	}
	doc, err = doc.Edited(doc.Remove(skipped...)...)
	if err == nil {
		pkg.rewrite(ServersFile, doc.Data)
	}
	return doc, err
}

// inPackage returns the path within the package that a command or cwd names.
func inPackage(text string) (string, bool) {
	for _, start := range []string{".", rootVariable, cursorVariable, claudeVariable} {
		if rest, ok := strings.CutPrefix(text+"/", start+"/"); ok {
			return path.Join(".", rest), true
		}
	}
	return path.Clean(text), climbs(text)
}

func (p *Prepared) noteProgram(pkg bundle, server, command string) {
	if inside, ok := inPackage(command); ok && !pkg.has(inside) {
		p.note("The MCP server %q starts %q, which is not in the package", server, command)
	}
}

// expand returns the edits that put root into a server's references to it.
func expand(doc *jsondoc.Doc, server *jsondoc.Node, root string) (edits []jsondoc.Edit) {
	// One pass, so that a root whose name spells a variable is not expanded again.
	variables := strings.NewReplacer(rootVariable, root, cursorVariable, root, claudeVariable, root,
		dataVariable, root+"/"+dataFolder)
	command, cwd := server.Get("command"), server.Get("cwd")
	values := slices.Concat([]*jsondoc.Node{command, cwd}, server.Get("args").Elements(), server.Get("env").Members())
	for _, value := range values {
		text := value.Str()
		if inside, ok := inPackage(text); ok && (value == command || value == cwd) {
			text = path.Join(rootVariable, inside)
		}
		if text := variables.Replace(text); text != value.Str() {
			edits = append(edits, doc.Replace(value, jsondoc.NewString(text)))
		}
	}
	return edits
}

// addDefaults gives each local server the folder and the variables that it may rely on.
func addDefaults(doc *jsondoc.Doc, root string) (*jsondoc.Doc, error) {
	defaults := []struct {
		within, key string
		value       *jsondoc.Node
	}{
		{"", "cwd", jsondoc.NewString(root)},
		{"", "env", jsondoc.NewObject()},
		{"env", "PLUGIN_ROOT", jsondoc.NewString(root)},
		{"env", "PLUGIN_DATA", jsondoc.NewString(root + "/" + dataFolder)},
	}
	for _, d := range defaults {
		var edits []jsondoc.Edit
		for _, server := range doc.Root.Get("mcpServers").Members() {
			container := server
			if d.within != "" {
				container = server.Get(d.within)
			}
			if server.Get("command") != nil && container.Get(d.key) == nil {
				edits = append(edits, doc.Append(container, jsondoc.Member(d.key, d.value))...)
			}
		}
		var err error
		doc, err = doc.Edited(edits...)
		if err != nil {
			return nil, err
		}
	}
	return doc, nil
}
