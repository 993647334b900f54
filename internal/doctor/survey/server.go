package survey

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/plugin/inventory"
	"github.com/hookproof/hookproof/internal/text/quote"
)

// Server is an MCP server of a plugin, and what it would execute.
type Server struct {
	inventory.Server
	// Probed is its command as Cursor starts it: from its cwd, or else from a folder that is not known.
	Probed command.Probed
	// FromRoot is the same as if it started in the plugin's root. It is zero if the server has an absolute cwd.
	FromRoot   command.Probed
	CwdMissing bool
	// Pruned says that it is in a plugin's source, in a file that a marketplace install would lack.
	Pruned bool
}

func (s *Survey) readServers(plugin *Plugin) {
	described := plugin.Described
	leaves := func(name string) bool { return s.leavesScope(filepath.Join(plugin.Root, name)) }
	if s.ProjectOnly && slices.ContainsFunc(described.ComponentFiles("mcpServers"), leaves) {
		return
	}
	servers, faults := described.Servers()
	plugin.ServerFaults = faults
	named, _ := described.Field("mcpServers")
	prunes := plugin.Kind == SourcePlugin && named == nil && described.ManifestPlace() == layout.Manifest
	for _, declared := range servers {
		server := s.probeServer(declared, plugin.Root)
		server.Pruned = prunes && filepath.Base(declared.Doc.Path) == cursor.PrunedServers
		plugin.Servers = append(plugin.Servers, server)
	}
}

func (s *Survey) probeServer(declared inventory.Server, root string) Server {
	server := Server{Server: declared}
	// Whether Cursor splits a command at its spaces is not established.
	if declared.Disabled || declared.Command.Str() == "" || strings.Contains(declared.Command.Text, " ") {
		return server
	}
	env := command.Env{OS: s.TargetOS(), Home: s.Home, PluginRoot: root}
	line := serverLine(env, declared.Words())
	if cwd, known := expandRoot(declared.Cwd.Str(), root); known && filepath.IsAbs(cwd) {
		env.Dir = filepath.Clean(cwd)
		server.CwdMissing = tree.Within(root, env.Dir) && !tree.IsFolder(env.Dir)
	}
	server.Probed = command.Probe(command.Resolve(line, env), s.machine)
	if env.Dir == "" {
		env.Dir = root
		server.FromRoot = command.Probe(command.Resolve(line, env), s.machine)
	}
	return server
}

// serverLine spells a server's words as a line for the command resolver. No shell starts a server, so each word is
// quoted. One that depends on a value from elsewhere becomes a variable, which the resolver takes for dynamic.
func serverLine(env command.Env, words []string) string {
	var line []string
	if env.OS == command.Windows {
		line = append(line, "&")
	}
	for _, word := range words {
		if text, known := expandRoot(word, env.PluginRoot); known {
			line = append(line, quote.For(env.OS, text))
		} else {
			line = append(line, `"$unknown"`)
		}
	}
	return strings.Join(line, " ")
}

// expandRoot puts the plugin's root into a value of a server, and reports whether it has no other variable.
func expandRoot(text, root string) (expanded string, known bool) {
	others := strings.Count(text, "${")
	for _, name := range command.RootVariables {
		others -= strings.Count(text, "${"+name+"}")
		text = strings.ReplaceAll(text, "${"+name+"}", root)
	}
	return text, others == 0
}
