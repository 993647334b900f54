package author

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hookproof/hookproof/internal/author/starter"
	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/launcher"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
)

// This file spells the command that starts the script, for each host.

// handler returns the object with which the event's host starts the script. It plans the launcher if that is used.
func (d *draft) handler(event host.Event) (*jsondoc.Node, error) {
	document := event.Host.Document
	spell := d.cursorCommand
	if document.Nested {
		spell = d.nestedCommand
	}
	members, usesLauncher := spell(event)
	// Where a host allows an event only a moment, a longer timeout is a fault.
	if time.Duration(d.hook.Timeout)*time.Second <= event.Timeout {
		members = append(members, jsondoc.Member("timeout", jsondoc.NewNumber(d.hook.Timeout)))
	}
	if d.hook.Guards {
		value, _ := jsondoc.Parse("", []byte(document.FailClosedValue)) // it is part of the program
		members = append(members, jsondoc.Member(document.FailClosed, value.Root))
	}
	if usesLauncher {
		return jsondoc.NewObject(members...), d.addLauncher()
	}
	return jsondoc.NewObject(members...), nil
}

// interpreter returns the words before a script. With -B, Python leaves no __pycache__ beside the helper.
func (d *draft) interpreter(goos string) string {
	switch {
	case d.Language == starter.Node:
		return "node"
	case d.Language == starter.Python && goos == command.Windows:
		return "python -B" // there, python3 usually opens the Microsoft Store
	case d.Language == starter.Python:
		return "python3 -B"
	}
	return "sh"
}

// cursorCommand returns one command for every system.
func (d *draft) cursorCommand(event host.Event) (members []*jsondoc.Node, usesLauncher bool) {
	needsRoot := d.Plugin != "" && event.InWorkspace
	spell := func(file string) string {
		switch file = path.Join(d.scripts, file); {
		case needsRoot:
			return `"${CURSOR_PLUGIN_ROOT}/` + file + `"`
		case d.Plugin != "":
			return "./" + file
		}
		return file
	}
	words := []string{spell(d.hook.File)}
	switch {
	case d.Language != starter.Sh:
		words = slices.Insert(words, 0, d.interpreter(d.OS))
	case needsRoot && d.OS != command.Windows:
		d.warn("In Cursor this hook will not run on Windows, where a command cannot start with the quoted plugin " +
			"root. One made with --lang node runs everywhere.")
	default:
		if needsRoot {
			d.warn("On Windows a command cannot start with a quote, so this one fails if the plugin's path has a " +
				"space. One made with --lang node runs everywhere.")
		}
		usesLauncher = true
		words = slices.Insert(words, 0, strings.Trim(spell(launcher.Name), `"`))
	}
	return []*jsondoc.Node{jsondoc.TextMember("command", strings.Join(words, " "))}, usesLauncher
}

// nestedCommand returns a command that finds the script from any folder, and one for Windows if the host has a
// field for that.
func (d *draft) nestedCommand(event host.Event) (members []*jsondoc.Node, usesLauncher bool) {
	h := event.Host
	root, rootOnWindows := d.rootIn(h)
	spell := func(root, file string) string { return `"` + root + "/" + path.Join(d.scripts, file) + `"` }
	goos := d.OS
	if len(h.Document.OnWindows) > 0 {
		goos = "linux"
	}
	text := d.interpreter(goos) + " " + spell(root, d.hook.File)
	if d.Plugin == "" && h.Folder == cursor.ClaudeFolder {
		// Cursor starts this too, and on Windows without the variable. Python's answer to a missing file would block.
		if d.Language == starter.Python {
			text = `cd "` + root + `" && ` + d.interpreter(goos) + " " + path.Join(d.scripts, d.hook.File)
		}
		text += " " + starter.SkipInCursor
	}
	members = []*jsondoc.Node{jsondoc.TextMember("type", "command"), jsondoc.TextMember("command", text)}
	if len(h.Document.OnWindows) == 0 {
		return members, false
	}
	start := d.interpreter(command.Windows)
	if d.Language == starter.Sh {
		start = "& " + spell(rootOnWindows, launcher.Name)
	}
	onWindows := jsondoc.TextMember(h.Document.OnWindows[0], start+" "+spell(rootOnWindows, d.hook.File))
	return append(members, onWindows), d.Language == starter.Sh
}

// rootIn spells the root of the plugin or the project, for sh and for PowerShell.
func (d *draft) rootIn(h *host.Host) (sh, powerShell string) {
	name := h.VariableFor(host.HoldsProject)
	if d.Plugin != "" {
		name = h.VariableFor(host.HoldsPluginRoot)
	}
	if name != "" {
		return "${" + name + "}", "$env:" + name
	}
	// Outside a repository the host finds the hooks file only from the project's own folder.
	below := filepath.ToSlash(strings.TrimPrefix(d.Dir, survey.Repository(d.Dir)))
	below = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`").Replace(below)
	return "$(git rev-parse --show-toplevel || pwd)" + below, "$(git rev-parse --show-toplevel)" + below
}

// addLauncher plans the file through which an sh script starts on Windows, unless it is there or planned.
func (d *draft) addLauncher() error {
	name := path.Join(d.root, d.scripts, launcher.Name)
	present, err := d.target.Read(name)
	if d.hasLauncher || err == nil && launcher.Recognise(present.Bytes()) {
		return nil
	}
	d.hasLauncher = true
	if d.OS == command.Windows {
		d.warn("Git does not see run bits on Windows, and macOS and Linux need them. " +
			"Add the script and the launcher with `git add --chmod=+x`.")
	}
	return d.create(name, &txn.Content{Data: []byte(launcher.Script), Mode: 0o755})
}
