package command

import (
	"path/filepath"
	"slices"
	"strings"
)

// Candidate is a file that exists, and that a slip in the command explains.
type Candidate struct {
	File
	Slip Slip
}

// Slip is a way to miss a file that is there.
type Slip int

// The slips that Probe recognises.
const (
	UnquotedSpace Slip = iota + 1
	LetterCase
	Backslashes // Windows separators, in sh
	OtherBase   // the path is right from another folder
	NoDotSlash  // a bare name, which is looked for on PATH only
)

// maxSpaces bounds the search for the end of a path that was split.
const maxSpaces = 8

// candidates returns the files that the likeliest slip explains.
func (m *Machine) candidates(r Resolution, run Run) []Candidate {
	env, written, span := r.Env, run.Written, run.ScriptSpan
	if run.Script == "" {
		written, span, run.Direct = run.Program, run.ProgramSpan, true
	}
	var found []Candidate
	try := func(slip Slip, name string) bool {
		file := m.script(env, run, name)
		known := slices.ContainsFunc(found, func(c Candidate) bool { return c.Physical == file.Physical })
		if file.Presence == Present && !known {
			found = append(found, Candidate{File: file, Slip: slip})
		}
		return len(found) > 0
	}

	for n := 1; n <= min(len(run.Args), maxSpaces); n++ {
		if try(UnquotedSpace, absolute(env.OS, run.Dir, written+" "+strings.Join(run.Args[:n], " "))) {
			return found
		}
	}
	source := strings.Trim(r.Text[span.Start:span.End], `"'`)
	if env.OS != Windows && strings.Contains(source, `\`) &&
		(try(Backslashes, absolute(Windows, run.Dir, source)) ||
			try(Backslashes, absolute(Windows, run.Dir, written))) {
		return found
	}
	if run.Script == "" {
		// A folder often holds a file with the name of an ordinary program.
		if Extension(written) == "" || try(NoDotSlash, absolute(env.OS, run.Dir, written)) {
			return found
		}
	} else if m.sees(env, run.Script) && try(LetterCase, respell(env, filepath.Clean(run.Script))) {
		return found
	}
	relative := written
	if absolute(env.OS, "", written) != "" {
		// A path below a root's variable, or a relative one with a stray slash.
		relative = strings.TrimPrefix(written, "/")
		for _, root := range []string{env.Home, env.ProjectRoot, env.PluginRoot} {
			if rest, ok := strings.CutPrefix(written, root+"/"); ok && root != "" {
				relative = rest
			}
		}
	}
	for _, bases := range otherBases(env) {
		for _, base := range bases {
			try(OtherBase, absolute(env.OS, base, relative))
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}

// otherBases lists the folders that people take for the working directory, in
// groups of falling likelihood: those of the hook's own source come first.
func otherBases(env Env) [][]string {
	below := func(root string, names ...string) []string {
		for i, name := range names {
			names[i] = absolute(env.OS, root, name)
		}
		return names
	}
	own := env.Agent().Folder
	return [][]string{
		below(env.Dir, ".", own),
		below(env.Dir, own+"/hooks", "hooks", own+"-plugin", ".claude", ".claude/hooks"),
		below(env.Dir, ".."),
		append(below(env.ProjectRoot, ".", own), below(env.Home, own, ".")...),
	}
}
