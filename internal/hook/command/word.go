package command

import (
	"cmp"
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookproof/hookproof/internal/hook/script/shell"
	"github.com/hookproof/hookproof/internal/text/pattern"
)

// word is the value of an argument or a variable, and how well it is known.
type word struct {
	text      string // a dynamic part stands as it was written
	span      Span
	dynamic   bool
	assumed   bool // it rests on a default or a guess
	workspace bool // it comes from the project root
	neverSet  int  // one more than the index of the remark on a variable in it
}

func unknown(source string) word { return word{text: source, dynamic: true} }

func (w *word) inherit(from word) {
	w.dynamic = w.dynamic || from.dynamic
	w.assumed = w.assumed || from.assumed
	w.workspace = w.workspace || from.workspace
	w.neverSet = cmp.Or(w.neverSet, from.neverSet)
}

func (w *word) add(part word) {
	w.inherit(part)
	if len(w.text)+len(part.text) > maxText {
		w.dynamic = true
		return
	}
	w.text += part.text
}

func (w word) withText(text string) word {
	w.text = text
	return w
}

// assignment splits a word of the form NAME=value.
func (w word) assignment() (name string, value word, ok bool) {
	name, w.text, ok = strings.Cut(w.text, "=")
	return name, w, ok && syntax.ValidName(name)
}

// join makes one word of several, with spaces between them.
func join(words []word) word {
	if len(words) == 0 {
		return word{}
	}
	joined := words[0]
	for _, w := range words[1:] {
		joined.add(w.withText(" " + w.text))
	}
	joined.span = spanOf(words)
	return joined
}

func spanOf(words []word) Span {
	span := words[0].span
	for _, w := range words[1:] {
		span = Span{min(span.Start, w.span.Start), max(span.End, w.span.End)}
	}
	return span
}

// plain returns w's text with the plugin root filled in.
func (r *resolver) plain(w word) string {
	if r.Env.PluginRoot == "" {
		return w.text
	}
	return strings.ReplaceAll(w.text, rootMark, r.Env.PluginRoot)
}

// expansion turns the parts of shell words into fields.
type expansion struct {
	*resolver
	frame  frame
	state  *state
	split  bool // unquoted values are split at blanks, and patterns are live
	span   Span
	fields []word
	open   bool // the last field may still grow
}

// fields expands the words of a command.
func (r *resolver) fields(f frame, s *state, words []*syntax.Word) []word {
	e := expansion{resolver: r, frame: f, state: s, split: true}
	for _, w := range words {
		e.span, e.open = f.spanOf(w), false
		e.word(w, unquoted, false)
	}
	return e.fields
}

// value expands a word where the shell does not split, as in an assignment.
func (r *resolver) value(f frame, s *state, w *syntax.Word) word {
	if w == nil {
		return word{}
	}
	e := expansion{resolver: r, frame: f, state: s, span: f.spanOf(w)}
	e.add(word{})
	e.word(w, unquoted, false)
	return join(e.fields)
}

func (e *expansion) add(part word) {
	if !e.open && len(e.fields) < maxSteps {
		e.fields, e.open = append(e.fields, word{span: e.span}), true
	}
	part.dynamic = part.dynamic || !e.open
	e.fields[len(e.fields)-1].add(part)
}

// addValue adds the result of an expansion, which is split unless it is quoted.
func (e *expansion) addValue(value word, q quoting) {
	e.work += len(value.text)
	if e.work > maxWork {
		value = unknown("")
	}
	if q != unquoted || !e.split || value.dynamic {
		e.add(value)
		return
	}
	value.dynamic = strings.ContainsAny(value.text, "*?")
	for i, piece := range strings.Split(strings.NewReplacer("\t", " ", "\n", " ").Replace(value.text), " ") {
		e.open = e.open && i == 0
		if piece != "" {
			e.add(value.withText(piece))
		}
	}
}

// word expands w. The text of a default, as in ${X:-a b}, is split like a value.
func (e *expansion) word(w *syntax.Word, q quoting, isDefault bool) {
	for i, part := range w.Parts {
		lit, ok := part.(*syntax.Lit)
		if !ok {
			e.part(part, q)
			continue
		}
		text := lit.Value
		if i == 0 && q == unquoted && strings.HasPrefix(text, "~") {
			if user, _, slash := strings.Cut(text, "/"); user == "~" && (slash || len(w.Parts) == 1) {
				e.add(e.lookup(*e.state, "HOME"))
				text = text[1:]
			} else if user != "~" {
				e.add(unknown(""))
			}
		}
		value := word{text: unescape(text, q)}
		if isDefault && !strings.Contains(text, `\`) {
			e.addValue(value, q)
			continue
		}
		value.dynamic = e.split && q == unquoted && strings.ContainsAny(text, "*?[{") && severalWords().MatchString(text)
		e.add(value)
	}
}

func (e *expansion) part(part syntax.WordPart, q quoting) {
	switch part := part.(type) {
	case *syntax.SglQuoted:
		e.add(word{text: part.Value, dynamic: part.Dollar && strings.Contains(part.Value, `\`)})
	case *syntax.DblQuoted:
		if len(part.Parts) == 0 {
			e.add(word{})
		}
		e.word(&syntax.Word{Parts: part.Parts}, doubleQuoted, false)
	case *syntax.ParamExp:
		e.parameter(part, q)
	case *syntax.CmdSubst:
		e.addValue(e.output(part), q)
	case *syntax.ProcSubst:
		e.subshell(e.frame, *e.state, part.Stmts...)
		e.add(unknown(e.frame.source(part)))
	default:
		e.add(unknown(e.frame.source(part)))
	}
}

// output follows a command substitution, and knows the output of the few that
// hooks use to find their folder.
func (e *expansion) output(subst *syntax.CmdSubst) word {
	result := unknown(e.frame.source(subst))
	s := *e.state
	var call *syntax.CallExpr
	if len(subst.Stmts) == 1 {
		stmt := subst.Stmts[0]
		or, ok := stmt.Cmd.(*syntax.BinaryCmd)
		if ok && or.Op == syntax.OrStmt && strings.HasPrefix(e.frame.source(or), "git ") {
			stmt = or.X // what follows is for a project that is not a repository
		}
		call, _ = stmt.Cmd.(*syntax.CallExpr)
	}
	if call == nil || len(call.Args) == 0 || len(call.Assigns) > 0 {
		e.subshell(e.frame, s, subst.Stmts...)
		return result
	}
	switch call.Args[0].Lit() {
	case "pwd":
		return e.lookup(s, "PWD")
	case "echo", "printf", "dirname":
		argv := e.resolver.fields(e.frame, &s, call.Args)
		last := argv[len(argv)-1]
		switch {
		case last.dynamic || strings.Contains(last.text, `\`) || isOption(last):
		case len(argv) == 2 && argv[0].text == "dirname":
			return last.withText(path.Dir(strings.TrimSuffix(e.plain(last), "/")))
		case len(argv) == 2 && argv[0].text == "echo",
			len(argv) == 3 && argv[0].text == "printf" && argv[1].text == "%s":
			return last
		}
		return result
	}
	e.subshell(e.frame, s, subst.Stmts...)
	if strings.HasPrefix(e.frame.source(call), "git rev-parse --show-toplevel") && e.Env.PluginRoot == "" &&
		Within(e.Env.OS, e.Env.ProjectRoot, s.workingDir()) {
		return word{text: e.Env.ProjectRoot, assumed: true, workspace: true}
	}
	return result
}

// unescape removes the backslashes that sh would remove.
func unescape(text string, q quoting) string {
	if q == doubleQuoted {
		return shell.Unescape(text, shell.InQuotes)
	}
	return shell.Unescape(text, shell.Unquoted)
}

// severalWords matches unquoted text that may stand for several words: it has a glob or braces that are not escaped.
var severalWords = pattern.Lazy(`(?s)^(\\.|[^\\])*([*?]|\[.*\]|\{.*(,|\.\.).*\})`)
