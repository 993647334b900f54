//go:build linux

package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// guard is a row that holds the starter guard of a language against an empty script.
type guard struct {
	language, against string
	interpreter       string // of the empty script
	limit             float64
}

var guards = []guard{
	{"sh", emptyNode, "node", 1},
	{"node", emptyNode, "node", 1.5},
	{"python", "an empty Python script", "python3", 1.5},
}

// harmlessCall passes every rule of a guard, as most calls do.
const harmlessCall = `{"hook_event_name": "beforeShellExecution", "conversation_id": "1", "cursor_version": "3.0.0",
"command": "git status --short && npm test -- --run", "cwd": "/project", "workspace_roots": ["/project"]}`

// compareGuards prints what a starter guard adds to a tool call. Both sides start as a hook does, through a shell.
func (b *bench) compareGuards() error {
	for _, g := range guards {
		name := "starter guard, " + g.language
		if !b.selects("baselines", name) {
			continue
		}
		w := b.newWorld("guard-" + g.language)
		w.do("init", "beforeShellExecution", "--lang", g.language, "--project", ".")
		w.write("project/empty", "")
		hook, empty := w.hookCall(w.guardCommand()), w.hookCall(g.interpreter+" empty")
		if g.language == "python" {
			w.withoutPythonShim(hook, empty)
		}
		if w.err != nil {
			return w.err
		}
		if err := b.print(comparison{name, g.against, hook, empty, g.limit, 0}, b.Runs); err != nil {
			return err
		}
	}
	return nil
}

// guardCommand returns the command that init registered, with its launcher if it has one.
func (w *world) guardCommand() string {
	var file struct {
		Hooks struct{ BeforeShellExecution [1]struct{ Command string } }
	}
	content, err := os.ReadFile(w.path("project/.cursor/hooks.json"))
	w.note(cmp.Or(err, json.Unmarshal(content, &file)))
	return file.Hooks.BeforeShellExecution[0].Command
}

// hookCall returns the work of piping harmlessCall into a command line.
func (w *world) hookCall(line string) *work {
	call := w.program("sh", "-c", line)
	call.stdin = harmlessCall
	return call
}

// withoutPythonShim puts Python itself first on the PATH. A shim, such as pyenv's, takes longer than any guard.
func (w *world) withoutPythonShim(works ...*work) {
	python, err := exec.Command("python3", "-c", "import sys; print(sys.executable)").Output()
	w.note(err)
	folder := filepath.Dir(strings.TrimSpace(string(python)))
	for _, timed := range works {
		timed.env = append(timed.env, fmt.Sprintf("PATH=%s:%s", folder, os.Getenv("PATH")))
	}
}
