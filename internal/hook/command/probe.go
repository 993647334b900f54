package command

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/hookproof/hookproof/internal/disk/tree"
)

// Machine is the computer on which Probe looks. It remembers PATH look-ups, so
// use one for a whole survey, from one goroutine.
type Machine struct {
	OS   string // the system that we run on, which may differ from Env.OS
	Path string // the value of PATH
	Home string
	// Confine, if set, is the only folder that is looked into.
	Confine string
	// Drafts stand in for the presence and the run bit of scripts.
	Drafts tree.Drafts

	programs map[string]Program
}

// Probed is a resolution whose runs have their Facts. A launcher has those of its Script.
type Probed struct {
	Resolution
	// Unwritable are the outputs whose folder does not exist.
	Unwritable []Output
}

// Facts is what was found for one run.
type Facts struct {
	Program    Program // not looked up for a script that is run directly
	Script     File
	DirMissing bool // the command changes into a folder that is not there
	// Unreached says that a test of a file, as the disk is now, keeps the command from getting here.
	Unreached bool
	Task      TaskFacts
	// Meant lists the files that a missing script was probably meant to be.
	Meant []Candidate
}

// Presence says what is at a path.
type Presence int

// What may be at a path.
const (
	Unchecked  Presence = iota // outside Machine.Confine, on another system, or not readable
	Missing                    // nothing, or a link that leads nowhere
	Present                    // a regular file
	NotRegular                 // a folder or a device, where a file is needed
)

// File describes a script.
type File struct {
	Presence Presence
	Path     string // as spelt on disk
	Physical string // with links resolved
	// OtherCase says that Path differs in letter case from what was written,
	// which the target system forgives and Linux does not.
	OtherCase bool
	NoRunBit  bool // never set where the machine has no run bits
	Binary    bool
	CRLF      bool // the first line ends in CR LF
	BOM       bool // a byte-order mark stands before the #! line
	BatchOnly bool // it opens with "@echo off", which only cmd understands
	// WindowsTwin says that it has no extension, and that Windows would run a file beside it that has one.
	WindowsTwin bool
	// Shebang holds the words of the #! line, and Interpreter is what they name.
	// The latter is looked up only for a script that is run directly.
	Shebang     []string
	Interpreter Program

	mode os.FileMode
}

// Probe looks up everything that r names. It only reads, and never blocks.
func Probe(r Resolution, m *Machine) Probed {
	r.Runs, r.Launchers = slices.Clone(r.Runs), slices.Clone(r.Launchers)
	for i, run := range r.Runs {
		facts := &r.Runs[i].Facts
		if !run.Direct {
			facts.Program = m.program(r.Env, run.Program)
		}
		facts.DirMissing = run.Dir != r.Env.Dir && m.find(r.Env, run.Dir).Presence == Missing
		facts.Unreached = m.rulesOut(r.Env, run.Needs)
		if !facts.DirMissing {
			facts.Task = m.task(r.Env, run)
		}
		if run.Script != "" {
			facts.Script = m.script(r.Env, run, run.Script)
		}
		lost := facts.Script.Presence == Missing || facts.Script.Presence == NotRegular ||
			run.Script == "" && facts.Program.Presence != Present && !run.ProgramUnsure
		if lost && !facts.DirMissing && !run.Launcher {
			facts.Meant = m.candidates(r, run)
		}
	}
	for i, run := range r.Launchers {
		r.Launchers[i].Facts.Script = m.script(r.Env, run, run.Script)
	}
	return Probed{r, m.unwritable(r)}
}

// script describes the file that run would load if it were given name.
func (m *Machine) script(env Env, run Run, name string) File {
	file := m.find(env, name)
	if file.Presence == Missing || file.Presence == NotRegular || env.OS == Windows && run.OpensOnWindows() {
		for _, implied := range impliedNames(env.OS, run, name) {
			if other := m.find(env, implied); other.Presence == Present {
				file = other
				break
			}
		}
	}
	draft, drafted := m.Drafts.Of(cmp.Or(file.Path, name))
	if drafted && file.Presence == Missing {
		return File{Presence: Present, Path: filepath.Clean(name), Physical: draft.Path}
	}
	if file.Presence != Present {
		return file
	}
	file.Physical, _ = tree.Physical(file.Path)
	file.NoRunBit = m.OS != Windows && file.mode&0o111 == 0 && !draft.Executable()
	file.ReadHead()
	if run.Direct && Extension(file.Path) == "" {
		file.WindowsTwin = slices.ContainsFunc(impliedNames(Windows, Run{Direct: true}, file.Path), func(twin string) bool {
			return m.find(env, twin).Presence == Present
		})
	}
	if run.Direct && env.OS != Windows && len(file.Shebang) > 0 {
		file.Interpreter = m.interpreter(env, run.Dir, file.Shebang)
	}
	return file
}

// impliedNames lists what a program tries when it is given a name that is not a file.
func impliedNames(os string, run Run, name string) []string {
	var names []string
	switch {
	case run.Direct && os == Windows && !run.InSh:
		names = []string{".ps1", ".exe", ".bat", ".cmd", ".com"}
	case run.Interpreter == "node":
		names = []string{".js", "/index.js", "/package.json"}
	case run.Interpreter == "bun" || run.Interpreter == "tsx":
		name = strings.TrimSuffix(name, ".js") // TypeScript is imported under the name of its output
		names = []string{".ts", ".tsx", ".js", ".mjs", ".cjs", "/index.ts", "/index.js", "/package.json"}
	case run.Interpreter == "python":
		names = []string{"/__main__.py"}
	}
	for i, ending := range names {
		names[i] = name + ending
	}
	return names
}

// ReadHead fills in what the first line of the file at Path tells, and reports whether the file could be opened.
func (f *File) ReadHead() bool {
	handle, _, err := tree.Open(f.Path)
	if err != nil {
		return false
	}
	defer handle.Close()
	head, _ := io.ReadAll(io.LimitReader(handle, 512))
	f.Binary = bytes.IndexByte(head, 0) >= 0
	if f.Binary {
		return true
	}
	line, _, _ := strings.Cut(string(head), "\n")
	line, f.CRLF = strings.CutSuffix(line, "\r")
	f.BOM = strings.HasPrefix(line, "\ufeff#!")
	f.BatchOnly = strings.EqualFold(strings.TrimSpace(line), "@echo off")
	f.Shebang = shebang(line)
	return true
}

// sees reports whether the machine can tell what name is on the target system.
func (m *Machine) sees(env Env, name string) bool {
	if !filepath.IsAbs(name) || m.Confine != "" && !Within(m.OS, m.Confine, name) {
		return false
	}
	return env.OS == m.OS || slices.ContainsFunc([]string{env.Dir, env.ProjectRoot, env.PluginRoot, env.Home},
		func(root string) bool { return Within(m.OS, root, name) })
}

// find looks at name, minding letter case as the target system does.
func (m *Machine) find(env Env, name string) File {
	if hasVolume(name) && env.OS != Windows && m.OS != Windows {
		return File{Presence: Missing}
	}
	name = filepath.Clean(name)
	if !m.sees(env, name) {
		return File{}
	}
	file := File{Path: name}
	info, err := os.Stat(name)
	if foldsCase(m.OS) && err == nil || foldsCase(env.OS) && tree.Absent(err) {
		if actual := respell(env, name); actual != "" && actual != name {
			if !foldsCase(env.OS) {
				return File{Presence: Missing}
			}
			file.Path, file.OtherCase = actual, true
			info, err = os.Stat(actual)
		}
	}
	if file.Presence = PresenceOf(info, err); err == nil {
		file.mode = info.Mode()
	}
	return file
}

// PresenceOf says what is at a path, given what os.Stat returns for it.
func PresenceOf(info os.FileInfo, err error) Presence {
	switch {
	case tree.Absent(err), errors.Is(err, syscall.ELOOP):
		return Missing
	case err != nil:
		return Unchecked
	case info.Mode().IsRegular():
		return Present
	}
	return NotRegular
}

func foldsCase(os string) bool { return os == Windows || os == Darwin }

// respell returns name in the letter case that it has on disk, or "" if it has
// none. The roots in env are taken as they are: the command did not spell them.
func respell(env Env, name string) string {
	parent, base := filepath.Dir(name), filepath.Base(name)
	if parent == name || name == env.Dir || name == env.ProjectRoot || name == env.PluginRoot || name == env.Home {
		return name
	}
	parent = respell(env, parent)
	if parent == "" {
		return ""
	}
	entries, _ := os.ReadDir(parent)
	actual := ""
	for _, entry := range entries {
		if entry.Name() == base || actual == "" && strings.EqualFold(entry.Name(), base) {
			actual = filepath.Join(parent, entry.Name())
		}
	}
	return actual
}
