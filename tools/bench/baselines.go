//go:build linux

package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const emptyNode = "an empty Node script"

// baselines returns the rows that hold hookproof against other programs.
func (b *bench) baselines() []row {
	return []row{
		{"loader, 25 plugins", emptyNode, 0.25, 0, b.Runs, func(w *world) (*work, *work) {
			w.do(b.installOfficial(w)...)
			return w.loader(), w.emptyScript("node")
		}},
		{"doctor, 25 plugins", emptyNode, 0.6, 0, b.Runs, func(w *world) (*work, *work) {
			w.do(b.installOfficial(w)...)
			return w.timed("doctor"), w.emptyScript("node")
		}},
		{"doctor --host all, 25 plugins", "for Cursor alone", 1.5, 0, b.Runs, func(w *world) (*work, *work) {
			w.do(b.installOfficial(w)...)
			return w.timed("doctor", "--host", "all"), w.timed("doctor")
		}},
		{"fresh install, gate included", "`cp -a` and `sync -f`", 2, 0, b.Runs, b.installAndCopy},
		{"starter guard, sh", emptyNode, 1, 0, b.Runs, guardAndEmpty("sh", "node")},
		{"starter guard, node", emptyNode, 1.5, 0, b.Runs, guardAndEmpty("node", "node")},
		{"starter guard, python", "an empty Python script", 1.5, 0, b.Runs, guardAndEmpty("python", "python3")},
		// A run takes many seconds.
		{"probe, a Node guard", "that guard as often, from `sh`", 0.7, 0, b.Runs / 15, probeAndCalls},
	}
}

// installOfficial returns the arguments that install Cursor's own marketplace into the project.
func (b *bench) installOfficial(w *world) []string {
	if b.Marketplace == "" {
		err := command(nil, "../shared/tools/cases", "unpack", "../shared/corpus/repositories.jsonl", "cursor/plugins",
			w.path("official"))
		if err != nil {
			w.note(fmt.Errorf("%w\nPass --marketplace with a checkout of cursor/plugins", err))
		}
	}
	return []string{"install", cmp.Or(b.Marketplace, w.path("official/project")), "--project", "."}
}

func (w *world) emptyScript(interpreter string) *work {
	w.write("project/empty", "")
	return w.program(interpreter, "empty")
}

func (b *bench) installAndCopy(w *world) (install, plain *work) {
	arguments, empty := b.installOfficial(w), w.another()
	w.do(arguments...)
	plain = empty.afresh(empty.program("cp", "-a", w.path("project/.cursor"), "."))
	plain.commands = append(plain.commands, []string{"sync", "-f", "."})
	return empty.afresh(empty.timed(arguments...)), plain
}

// harmlessCall passes every rule of a guard, as most calls do.
const harmlessCall = `{"hook_event_name": "beforeShellExecution", "conversation_id": "1", "cursor_version": "3.0.0",
"command": "git status --short && npm test -- --run", "cwd": "/project", "workspace_roots": ["/project"]}`

// guardAndEmpty shows what a starter guard adds to a tool call. Both sides start as a hook does, through a shell.
func guardAndEmpty(language, interpreter string) func(*world) (*work, *work) {
	return func(w *world) (guard, empty *work) {
		var added struct{ HookCommand string }
		w.note(w.timed("init", "beforeShellExecution", "--lang", language, "--project", ".", "--json").decode(&added))
		w.write("project/empty", "")
		guard, empty = w.program("sh", "-c", added.HookCommand), w.program("sh", "-c", interpreter+" empty")
		guard.stdin, empty.stdin = harmlessCall, harmlessCall
		if language == "python" {
			w.withoutPythonShim(guard, empty)
		}
		return guard, empty
	}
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

// nodeGuard stops several acts, and lets some of their forms pass.
const nodeGuard = `const text = require("fs").readFileSync(0, "utf8");
const {command} = JSON.parse(text.slice(text.indexOf("{")));
const risky = /rm -rf|git push.*--force|reset --hard|--no-verify|DROP TABLE|\.env\b/.test(command);
console.log(JSON.stringify(risky ? {permission: "deny"} : {}));
`

// probeAndCalls holds a full probe against as many calls of its guard, one after the other.
func probeAndCalls(w *world) (probe, calls *work) {
	w.write("project/.cursor/guard.js", nodeGuard)
	w.write("project/.cursor/hooks.json",
		`{"version": 1, "hooks": {"beforeShellExecution": [{"command": "node .cursor/guard.js"}]}}`)
	w.write("payload.json", `{"command": "ls"}`)
	probe = w.timed("probe", "--yes", "--json")
	probe.exitCode = 1 // the guard is broken
	var report struct{ Calls int }
	w.note(probe.decode(&report))
	return probe, w.program("sh", "-c", `for _ in $(seq "$0"); do sh -c 'node .cursor/guard.js' <"$1"; done`,
		fmt.Sprint(report.Calls), w.path("payload.json"))
}
