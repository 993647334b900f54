package command

import "slices"

// FileTest is a test such as [ -x PATH ], and the result that a branch depends on.
type FileTest struct {
	Operator string // -e, -f, -d or -x
	Path     string // absolute
	Result   bool
}

// fileTest adds a test of a file to what each of its two branches needs. It leaves
// out a file that may be otherwise when the hook runs than it is now.
func (r *resolver) fileTest(result outcome, operator string, file word) outcome {
	if !listed("-e -f -d -x", operator) || file.dynamic || file.assumed || r.built || r.covers(r.made, file.text) ||
		file.workspace && r.Env.PluginRoot != "" {
		return result
	}
	needing := func(s state, wanted bool) *state {
		s.needs = append(slices.Clip(s.needs), FileTest{operator, file.text, wanted})
		return &s
	}
	return outcome{needing(*result.ok, true), needing(*result.failed, false)}
}

// rulesOut reports whether the disk shows that one of the tests does not have its result.
func (m *Machine) rulesOut(env Env, tests []FileTest) bool {
	return slices.ContainsFunc(tests, func(test FileTest) bool {
		file, info := m.find(env, test.Path)
		if file.Presence == Unchecked {
			return false
		}
		passes := file.Presence != Missing
		switch test.Operator {
		case "-f":
			passes = file.Presence == Present
		case "-d":
			passes = passes && info.IsDir()
		case "-x":
			passes = passes && (m.OS == Windows || info.Mode()&0o111 != 0)
		}
		return test.Result != passes
	})
}
