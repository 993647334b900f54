package command

import (
	"path"
	"slices"

	"github.com/hookproof/hookproof/internal/text/lists"
)

// FileTest is a test such as [ -x PATH ], and the result that a branch depends on.
type FileTest struct {
	Operator string // -e, -f, -d or -x
	Path     string // absolute
	Result   bool
}

// fileTest is the outcome of a test with one operand. Each branch needs its result, unless the file may be
// otherwise when the hook runs than it is now.
func (r *resolver) fileTest(s state, operator string, operand word) outcome {
	file := r.locate(s, operand)
	passed, failed := *decides(s).ok, *decides(s).failed
	if lists.Has("-e -f", operator) && !s.conditional {
		passed.ifPresent = file.text
	}
	unsure := file.dynamic || file.assumed || file.workspace && r.Env.PluginRoot != ""
	if lists.Has("-e -f -d -x", operator) && !unsure && !r.built && !r.covers(r.made, file.text) {
		passed.needs = append(slices.Clip(s.needs), FileTest{operator, file.text, true})
		failed.needs = append(slices.Clip(s.needs), FileTest{operator, file.text, false})
	}
	return outcome{&passed, &failed}
}

// rulesOut reports whether the disk shows that one of the tests does not have its result.
func (m *Machine) rulesOut(env Env, tests []FileTest) bool {
	return slices.ContainsFunc(tests, func(test FileTest) bool {
		file := m.find(env, test.Path)
		if file.Presence == Unchecked {
			return false
		}
		passes := file.Presence != Missing
		switch test.Operator {
		case "-f":
			passes = file.Presence == Present
		case "-d":
			passes = file.mode.IsDir()
		case "-x":
			passes = passes && (m.OS == Windows || file.mode&0o111 != 0)
		}
		return test.Result != passes
	})
}

// Output is a file that a redirection writes to. The shell creates the file, but not its folder.
type Output struct {
	Path, Folder string // absolute
	InWorkspace  bool   // Path was derived from Env.ProjectRoot
	Needs        []FileTest
}

// writes records the target of a redirection, unless an earlier step may have made or tested its folder.
func (r *resolver) writes(s state, target word) {
	file := r.locate(s, target)
	if file.dynamic || file.assumed || target.text == "" || Within(Linux, "/dev", file.text) {
		return
	}
	folder := path.Dir(slashed(file.text))
	inFolder := func(name string) bool { return Within(r.Env.OS, folder, name) }
	ranScript := slices.ContainsFunc(r.Runs, func(run Run) bool { return run.Script != "" })
	if r.built || r.sourced || ranScript || r.covers(r.made, folder) ||
		slices.ContainsFunc(r.made, inFolder) || slices.ContainsFunc(r.tested, inFolder) {
		return
	}
	r.Outputs = append(r.Outputs, Output{
		Path: file.text, Folder: folder, InWorkspace: file.workspace, Needs: s.needs,
	})
}

// unwritable returns the outputs that would be reached, and whose folder is not there.
func (m *Machine) unwritable(r Resolution) []Output {
	return lists.Filter(r.Outputs, func(output Output) bool {
		return m.find(r.Env, output.Folder).Presence == Missing && !m.rulesOut(r.Env, output.Needs)
	})
}
