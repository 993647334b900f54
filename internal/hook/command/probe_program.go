package command

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Program is the result of looking for a program.
type Program struct {
	Name     string
	Presence Presence
	// Manager names the version manager that alone provides the program, which
	// a Cursor that was started from the desktop may therefore not find.
	Manager string
	// Foreign says that the target system does not come with the program. It is
	// set only where the machine cannot be asked.
	Foreign bool
}

// program looks for a name on PATH, or for an absolute path.
func (m *Machine) program(env Env, name string) Program {
	if strings.ContainsAny(name, `/\`) {
		file := m.find(env, name)
		if file.Presence == Missing && env.OS == Windows {
			file = m.find(env, name+".exe")
		}
		return Program{Name: name, Presence: file.Presence, Foreign: m.lacks(env, name)}
	}
	if env.OS != m.OS || m.Confine != "" {
		return Program{Name: name, Foreign: m.lacks(env, name)}
	}
	found, ok := m.programs[name]
	if !ok {
		found = m.searchPath(name)
		if m.programs == nil {
			m.programs = map[string]Program{}
		}
		m.programs[name] = found
	}
	return found
}

func (m *Machine) searchPath(name string) Program {
	found := Program{Name: name, Presence: Missing}
	for _, dir := range filepath.SplitList(m.Path) {
		if !filepath.IsAbs(dir) || !m.holds(dir, name) {
			continue
		}
		manager := managerOf(dir)
		if manager == "" {
			return Program{Name: name, Presence: Present}
		}
		if found.Manager == "" {
			found = Program{Name: name, Presence: Present, Manager: manager}
		}
	}
	if found.Presence == Present || m.Home == "" {
		return found
	}
	// A shell's start-up files may put these on Cursor's PATH though ours lacks them.
	for _, manager := range managers {
		bins, _ := fs.Glob(os.DirFS(m.Home), manager.bin)
		if slices.ContainsFunc(bins, func(bin string) bool { return m.holds(filepath.Join(m.Home, bin), name) }) {
			return Program{Name: name, Presence: Present, Manager: manager.name}
		}
	}
	return found
}

// holds reports whether dir has a program of that name.
func (m *Machine) holds(dir, name string) bool {
	endings := []string{""}
	if m.OS == Windows {
		endings = []string{".exe", ".cmd", ".bat", ".com", ".ps1", ""}
	}
	return slices.ContainsFunc(endings, func(ending string) bool {
		info, err := os.Stat(filepath.Join(dir, name+ending))
		return err == nil && !info.IsDir() && (m.OS == Windows || info.Mode()&0o111 != 0)
	})
}

// managers lists version and package managers, each with the folder below home that holds its programs.
var managers = []struct{ name, bin string }{
	{"nvm", ".nvm/versions/node/*/bin"},
	{"fnm", ".local/share/fnm/node-versions/*/installation/bin"},
	{"volta", ".volta/bin"},
	{"asdf", ".asdf/shims"},
	{"mise", ".local/share/mise/shims"},
	{"pyenv", ".pyenv/shims"},
	{"rbenv", ".rbenv/shims"},
	{"nodenv", ".nodenv/shims"},
	{"rvm", ".rvm/rubies/*/bin"},
	{"cargo", ".cargo/bin"},
	{"nix-profile", ".nix-profile/bin"},
}

func managerOf(dir string) string {
	for part := range strings.SplitSeq(slashed(dir), "/") {
		part = strings.TrimSuffix(strings.TrimPrefix(part, "."), "_multishells")
		for _, manager := range managers {
			if part == manager.name {
				return part
			}
		}
	}
	return ""
}

// interpreter looks for what a #! line names, through env.
func (m *Machine) interpreter(env Env, dir string, shebang []string) Program {
	first := m.program(env, absolute(env.OS, dir, shebang[0]))
	runs := resolveWords(shebang, dir, "").Runs
	if first.Presence != Missing && len(runs) > 1 && runs[0].Launcher && !runs[1].ProgramUnsure {
		return m.program(env, runs[1].Program)
	}
	return first
}

// lacks reports whether the target is another system than this one, and does not come with a program.
// A host that runs commands in Git Bash there has what Linux and macOS share.
func (m *Machine) lacks(env Env, program string) bool {
	inGitBash := env.OS == Windows && !env.Agent().Shell.PowerShell
	shared := !foreignTo(Darwin, program) && !foreignTo(Linux, program)
	return env.OS != m.OS && foreignTo(env.OS, program) && (!inGitBash || !shared)
}

// foreignTo reports whether a program belongs to other systems than os.
func foreignTo(os, program string) bool {
	switch strings.TrimSuffix(program, ".exe") {
	case "bash", "sh", "zsh":
		return os == Windows
	case "/usr/bin/bash", "/usr/bin/sh", "/usr/bin/python", "/bin/env":
		return os != Linux
	}
	if os == Windows && strings.HasPrefix(program, "/") {
		return true
	}
	switch programName(program) {
	case "osascript", "afplay", "say", "pbcopy", "pbpaste", "terminal-notifier":
		return os != Darwin
	case "notify-send", "xdg-open", "paplay", "aplay", "xclip", "setsid", "flock":
		return os != Linux
	case "timeout":
		return os == Darwin
	case "cmd", "powershell", "wsl", "py":
		return os != Windows
	}
	return false
}
