package logs

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
)

// Machine is where logs and programs are looked for.
type Machine host.Machine

// Places returns where to read: the named folder or file if there is one, and
// otherwise the editor's logs. The plugins log of a remote window is always on this machine.
func (m Machine) Places(named string) []Place {
	var places []Place
	if named != "" {
		places = append(places, Place{Path: named, Whole: true})
	}
	if m.Home == "" {
		return places
	}
	if named == "" {
		places = append(places, Place{Path: cursor.DesktopLogs(m.OS, m.Home, m.Getenv)})
	}
	return append(places, Place{Path: cursor.ServerLogs(m.Home)})
}

// Sighting is a Cursor that seems to be in use, and what gives it away.
type Sighting struct {
	cursor.Build
	From string // "the environment", "its logs" or "its installed files"
}

// Builds returns the Cursors that show themselves: the editor, a server for remote windows, and the command-line agent.
// The environment tells what runs now, the logs what ran last, and files only what could be started.
func (m Machine) Builds(report Report) []Sighting {
	var editor, beside, agent Sighting
	learn := func(version, from string) {
		into := &editor
		if (cursor.Build{Version: version}).CLI() {
			into = &agent
		}
		if into.Version == "" && cursor.IsVersion(version) {
			into.Version, into.From = version, from
		}
	}
	learn(m.Getenv("CURSOR_VERSION"), "the environment")
	learn(report.Version, "its logs")

	const files = "its installed files"
	remoteFrom := ""
	switch {
	case m.inRemoteWindow():
		remoteFrom = "the environment"
	case report.Remote:
		remoteFrom = "its logs"
	}
	if m.Home != "" {
		server := filepath.Join(m.Home, cursor.ServerFolder)
		launched := tree.IsFolder(cursor.DesktopLogs(m.OS, m.Home, m.Getenv))
		if remoteFrom == "" && !launched && tree.IsFolder(server) {
			remoteFrom = files
		}
		// An editor installed for the whole machine is this user's only once they have started it.
		programs := slices.DeleteFunc(cursor.DesktopPrograms(m.OS, m.Home, m.Getenv), func(dir string) bool {
			return !launched && !tree.Within(m.Home, dir)
		})
		if remoteFrom != "" {
			programs = serverPrograms(server)
		}
		learn(newestProduct(programs), files)
		// A machine that also has an editor of its own may be used either way. A server is of its client's version.
		if remoteFrom == "" && tree.IsFolder(server) {
			if version := cmp.Or(newestProduct(serverPrograms(server)), editor.Version); cursor.IsVersion(version) {
				beside = Sighting{cursor.Build{Version: version, Remote: true, OS: m.OS}, files}
			}
		}
		versions, _ := os.ReadDir(filepath.Join(m.Home, filepath.FromSlash(cursor.CLIVersions))) // usually absent
		for _, entry := range slices.Backward(versions) {
			learn(entry.Name(), files)
		}
	}
	editor.Remote = remoteFrom != ""
	if editor.From == "" {
		editor.From = remoteFrom
	}
	editor.OS, agent.OS, agent.GitBash = m.OS, m.OS, m.Getenv("MSYSTEM") != ""
	return slices.DeleteFunc([]Sighting{editor, beside, agent}, func(s Sighting) bool { return s.From == "" })
}

// inRemoteWindow recognises the environment of a hook, or of a terminal, in a remote window.
func (m Machine) inRemoteWindow() bool {
	return m.Getenv("CURSOR_CODE_REMOTE") == "true" ||
		strings.Contains(m.Getenv("VSCODE_GIT_ASKPASS_NODE"), cursor.ServerFolder) ||
		m.Getenv("VSCODE_IPC_HOOK_CLI") != "" && strings.Contains(m.Getenv("PATH"), cursor.ServerFolder)
}

func serverPrograms(server string) []string {
	var dirs []string
	for _, pattern := range cursor.ServerPrograms {
		matches, _ := fs.Glob(os.DirFS(server), pattern) // the patterns are well formed
		for _, match := range matches {
			dirs = append(dirs, filepath.Join(server, filepath.FromSlash(match)))
		}
	}
	return dirs
}

// newestProduct returns the version of the program installed last; a server keeps its old ones.
func newestProduct(dirs []string) string {
	var version string
	var newest time.Time
	for _, dir := range dirs {
		for _, name := range []string{"product.json", "package.json"} {
			file := filepath.Join(dir, name)
			info, err := os.Stat(file)
			if err != nil || info.ModTime().Before(newest) {
				continue
			}
			var product struct{ Version string }
			data, err := tree.ReadFile(file, 1<<20)
			if err == nil && json.Unmarshal(data, &product) == nil && product.Version != "" {
				version, newest = product.Version, info.ModTime()
				break
			}
		}
	}
	return version
}
