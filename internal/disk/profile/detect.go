package profile

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/tree"
)

// Presence says which of Cursor's two programs are installed. It says nothing
// of their versions, or of whether they work.
type Presence struct {
	Editor bool `json:"cursor_editor"` // cursor, or the desktop application
	Agent  bool `json:"cursor_agent"`  // cursor-agent, the command-line client
}

// Detect looks for Cursor on PATH and where its installers put it. A .cursor
// folder proves nothing, and neither does a program that is merely called "agent".
func Detect(goos, home string, getenv func(string) string) Presence {
	return machine{goos: goos, top: "/", home: home, getenv: getenv}.detect()
}

type machine struct {
	goos, top, home string
	getenv          func(string) string
}

func (m machine) detect() Presence {
	agents := m.programs("cursor-agent",
		filepath.Join(m.home, ".local", "bin"), filepath.Join(m.getenv("LOCALAPPDATA"), "cursor-agent"))
	editor := slices.ContainsFunc(m.programs("cursor"), func(name string) bool { return !belongsToAgent(name, agents) })
	return Presence{Editor: editor || m.hasApplication(), Agent: len(agents) > 0}
}

// programs lists the programs of that name on PATH and in the further folders.
func (m machine) programs(name string, folders ...string) (found []string) {
	separator, extensions := ":", []string{""}
	if m.goos == "windows" {
		separator, extensions = ";", []string{".exe", ".cmd", ".bat", ".ps1"}
	}
	for _, folder := range append(strings.Split(m.getenv("PATH"), separator), folders...) {
		for _, extension := range extensions {
			if location := filepath.Join(strings.Trim(folder, `"`), name+extension); m.isProgram(location) {
				found = append(found, location)
			}
		}
	}
	return found
}

func (m machine) isProgram(location string) bool {
	if !filepath.IsAbs(location) {
		return false
	}
	info, err := os.Stat(location)
	return err == nil && info.Mode().IsRegular() && (m.goos == "windows" || info.Mode()&0o111 != 0)
}

// belongsToAgent recognises a "cursor" that came with the command-line client:
// a link to it, or its script that only looks for an editor.
func belongsToAgent(location string, agents []string) bool {
	physical, _ := tree.Physical(location)
	for _, agent := range agents {
		if target, err := tree.Physical(agent); err == nil && target == physical {
			return true
		}
	}
	script, _ := tree.ReadFile(location, 16<<10)
	return bytes.Contains(script, []byte("No Cursor IDE installation found"))
}

func (m machine) hasApplication() bool {
	switch m.goos {
	case "darwin":
		return slices.ContainsFunc([]string{m.top, m.home}, func(folder string) bool {
			return folder != "" && tree.IsFolder(filepath.Join(folder, "Applications", "Cursor.app"))
		})
	case "windows":
		return m.isProgram(filepath.Join(m.getenv("LOCALAPPDATA"), "Programs", "cursor", "Cursor.exe")) ||
			m.isProgram(filepath.Join(m.getenv("ProgramFiles"), "Cursor", "Cursor.exe"))
	}
	return m.hasProgram(m.top, "usr/share/cursor/cursor") || m.hasProgram(m.top, "opt/[cC]ursor/cursor") ||
		m.hasProgram(m.top, "opt/cursor.appimage") || m.hasProgram(m.home, "Applications/[cC]ursor*.[aA]pp[iI]mage") ||
		m.hasMenuEntry(m.home, ".local") || m.hasMenuEntry(m.top, "usr")
}

func (m machine) hasProgram(root, pattern string) bool {
	names, _ := fs.Glob(os.DirFS(root), pattern) // the patterns are well formed
	return slices.ContainsFunc(names, func(name string) bool { return m.isProgram(filepath.Join(root, name)) })
}

// hasMenuEntry follows a desktop entry to its program, since the entry often outlives it.
func (m machine) hasMenuEntry(root, prefix string) bool {
	entry, _ := tree.ReadFile(filepath.Join(root, prefix, "share", "applications", "cursor.desktop"), 64<<10)
	for line := range strings.Lines(string(entry)) {
		if command, ok := strings.CutPrefix(strings.TrimSpace(line), "Exec="); ok {
			end := " "
			command, quoted := strings.CutPrefix(command, `"`)
			if quoted {
				end = `"`
			}
			program, _, _ := strings.Cut(command, end)
			return m.isProgram(program)
		}
	}
	return false
}
