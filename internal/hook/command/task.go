package command

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// Task is a script of package.json, as in `npm run NAME`.
type Task struct {
	Name string
	// OrProgram says that the package manager falls back on a program or a file of that name.
	OrProgram bool
}

// TaskFacts is what was found of a Task.
type TaskFacts struct {
	Missing  bool
	Manifest string   // the package.json that lacks it, or "" if there is none
	Scripts  []string // the scripts that Manifest does have
}

// taskOf returns the task that a package manager's arguments name. It returns none
// where an option may select another package, or excuse the task's absence.
func taskOf(manager string, args []word) Task {
	if !lists.Has("npm pnpm yarn bun", manager) {
		return Task{}
	}
	var operands []string
	for _, arg := range args {
		if arg.text == "--" || manager != "npm" && len(operands) > 0 && !lists.Has("run run-script", operands[0]) ||
			manager != "npm" && len(operands) == 2 {
			break // the rest is the task's own
		}
		switch {
		case lists.Has("-s --silent -q --quiet --bun -b --loglevel=silent --loglevel=error", arg.text):
		case isOption(arg), arg.dynamic && len(operands) < 2:
			return Task{}
		default:
			operands = append(operands, arg.text)
		}
	}
	switch {
	case len(operands) == 0:
	case lists.Has("run run-script", operands[0]):
		// npm has defaults for start, restart and env, and pnpm reads /…/ as a pattern.
		if len(operands) > 1 && !lists.Has("start restart env", operands[1]) &&
			!strings.ContainsAny(operands[1], `/\.*`) {
			return Task{Name: operands[1], OrProgram: manager == "yarn" || manager == "bun"}
		}
	case operands[0] == "test" && manager != "bun":
		return Task{Name: "test"}
	case manager != "npm" && namesNoProgram(operands[0]) && !lists.Has("build check test", operands[0]):
		return Task{Name: operands[0], OrProgram: true}
	}
	return Task{}
}

// namesNoProgram reports whether a name is of the kind that people give to tasks, and not to programs.
func namesNoProgram(name string) bool {
	return strings.Contains(name, ":") && !strings.ContainsAny(name, `/\`) ||
		lists.Has("build check fix fmt format lint test typecheck type-check validate verify", name)
}

// task looks for a run's task in the nearest package.json, from its folder upward.
func (m *Machine) task(env Env, run Run) TaskFacts {
	if run.Task.Name == "" || run.Dir == "" || run.Task.OrProgram && !namesNoProgram(run.Task.Name) {
		return TaskFacts{}
	}
	var found TaskFacts
	for dir := run.Dir; m.sees(env, dir); dir = filepath.Dir(dir) {
		program := m.find(env, filepath.Join(dir, "node_modules", ".bin", run.Task.Name))
		if run.Task.OrProgram && (program.Presence == Present || m.hasModule(env, dir, run.Task.Name)) {
			return TaskFacts{}
		}
		manifest := m.find(env, filepath.Join(dir, "package.json"))
		if manifest.Presence == Present && found.Manifest == "" {
			doc, err := jsondoc.Read(manifest.Path)
			if err != nil {
				return TaskFacts{}
			}
			found.Manifest = manifest.Path
			for _, script := range doc.Root.Get("scripts").Members() {
				found.Scripts = append(found.Scripts, script.Key.Text)
			}
			// Yarn finds a name with a colon in any package of a workspace.
			shared := programName(run.Program) == "yarn" && strings.Contains(run.Task.Name, ":") &&
				doc.Root.Get("workspaces") != nil
			if shared || slices.Contains(found.Scripts, run.Task.Name) {
				return TaskFacts{}
			}
		}
		if filepath.Dir(dir) == dir {
			break
		}
	}
	found.Missing = m.sees(env, run.Dir)
	return found
}

// hasModule reports whether bun would find a file for a name without extension.
func (m *Machine) hasModule(env Env, dir, name string) bool {
	return m.script(env, Run{Interpreter: "bun"}, filepath.Join(dir, name)).Presence == Present
}
