package command

import (
	"maps"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/text/lists"
)

// state is what a shell knows at one point of a command. It is a value: changing
// a copy leaves the original alone.
type state struct {
	dir         word
	vars        map[string]variable
	args        []word // $0, $1 and so on
	conditional bool
	ifPresent   string     // the file whose presence is the only condition, if that is so
	needs       []FileTest // what must hold for this point to be reached
	ownPath     bool       // PATH is no longer the one that Cursor passed
}

type variable struct {
	word
	exported, unset bool
}

// outcome holds the states after a command's success and failure. Nil is for
// one that cannot happen, or after which nothing runs.
type outcome struct{ ok, failed *state }

// succeeds is the outcome of a command that is taken to succeed.
func succeeds(s state) outcome { return outcome{ok: &s} }

// mayFail is the outcome of a program: what follows its success is the normal branch.
func mayFail(s state) outcome {
	failed := s
	failed.conditional, failed.ifPresent = true, ""
	return outcome{&s, &failed}
}

// decides is the outcome of a test, after which neither branch is the normal one.
func decides(s state) outcome {
	s.conditional, s.ifPresent = true, ""
	return outcome{&s, &s}
}

func (o outcome) either() *state { return merge(o.ok, o.failed) }

func (o outcome) or(other outcome) outcome {
	return outcome{merge(o.ok, other.ok), merge(o.failed, other.failed)}
}

// merge returns what holds whichever of two branches was taken.
func merge(a, b *state) *state {
	if a == nil {
		return b
	}
	if b == nil {
		return a
	}
	s := *a
	s.conditional = a.conditional && b.conditional
	if a.ifPresent != b.ifPresent {
		s.ifPresent = ""
	}
	s.needs = lists.Filter(a.needs, func(t FileTest) bool { return slices.Contains(b.needs, t) })
	s.ownPath = a.ownPath || b.ownPath
	s.dir.dynamic = a.dir.dynamic || b.dir.dynamic || a.dir.text != b.dir.text
	if !maps.Equal(a.vars, b.vars) {
		s.vars = map[string]variable{}
		for _, vars := range []map[string]variable{a.vars, b.vars} {
			for name, v := range vars {
				if a.vars[name] != b.vars[name] {
					v = variable{word: unknown("$" + name), exported: true}
				}
				s.vars[name] = v
			}
		}
	}
	return &s
}

func (s state) with(name string, v variable) state {
	vars := make(map[string]variable, len(s.vars)+1)
	maps.Copy(vars, s.vars)
	vars[name] = v
	s.vars, s.ownPath = vars, s.ownPath || strings.EqualFold(name, "PATH")
	return s
}

func (s state) assign(name string, value word, export bool) state {
	return s.with(name, variable{word: value, exported: export || s.vars[name].exported})
}

// child returns the state in which a new shell starts. A variable that was not
// exported may or may not be in the environment, so it becomes dynamic.
func (s state) child(args []word) state {
	for name, v := range s.vars {
		if !v.exported && !v.unset {
			s = s.with(name, variable{word: unknown("$" + name)})
		}
	}
	s.args = args
	return s
}

func (s state) workingDir() string {
	if s.dir.dynamic {
		return ""
	}
	return s.dir.text
}

// locate returns the absolute path that w names, as a word.
func (r *resolver) locate(s state, w word) word {
	if w.dynamic {
		return w
	}
	name := r.plain(w)
	if absolute(r.Env.OS, "", name) == "" {
		w.inherit(s.dir)
	}
	if !w.dynamic {
		w.text = absolute(r.Env.OS, s.workingDir(), name)
	}
	return w
}
