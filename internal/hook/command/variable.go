package command

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// lookup returns the value of HOME or PWD, which are always set.
func (r *resolver) lookup(s state, name string) word {
	v, _ := r.variable(s, name)
	return v.word
}

// variable returns a variable if it is known whether it is set.
func (r *resolver) variable(s state, name string) (variable, bool) {
	if v, ok := s.vars[name]; ok {
		return v, true
	}
	if n, err := strconv.Atoi(name); err == nil && s.args != nil {
		if n >= len(s.args) {
			return variable{unset: true}, true
		}
		return variable{word: s.args[n]}, true
	}
	var value word
	switch given, _ := r.Env.Agent().Variable(name); {
	case name == "HOME", name == "USERPROFILE" && r.Env.OS == Windows:
		value.text = r.Env.Home
	case name == "PWD":
		value = s.dir.withText(s.workingDir())
	case given.Holds == host.HoldsProject:
		value = word{text: r.Env.ProjectRoot, workspace: true}
	case given.Holds == host.HoldsPluginRoot && r.Env.PluginRoot != "":
		value.text = r.Env.PluginRoot
	case given.PluginOnly && r.Env.PluginRoot != "":
	default:
		return variable{}, false
	}
	if value.text == "" {
		value = unknown("$" + name)
	}
	return variable{word: value}, true
}

// use returns the value of a variable that is expanded with no default, and
// remarks on one that its author wrongly expects from the host.
func (r *resolver) use(s state, name, source string) word {
	if v, ok := r.variable(s, name); ok {
		if v.dynamic {
			v.text = source
		}
		return v.word
	}
	value := unknown(source)
	given, set := r.Env.Agent().Variable(name)
	if (given.PluginOnly || !set && expectedOfHost(name)) && !r.sourced && !slices.Contains(r.tested, "$"+name) {
		value.neverSet = 1 + r.remark(NeverSet, name)
	}
	return value
}

// expectedOfHost reports whether a variable that nothing in the command sets
// looks like one that a host would provide. Others may be the user's own.
func expectedOfHost(name string) bool {
	switch name {
	case "CURSOR_API_KEY", "CLAUDE_CONFIG_DIR", "CURSOR_CONFIG_DIR",
		"http_proxy", "https_proxy", "no_proxy", "all_proxy":
		return false
	case "1", "2", "3", "FILE", "FILES", "FILENAME", "FILEPATH", "FILE_PATH", "FILE_PATHS", "FILE_NAME",
		"COMMAND", "PROMPT", "USER_PROMPT", "ARGUMENTS", "SESSION_ID", "CONVERSATION_ID",
		"PROJECT_DIR", "PROJECT_ROOT", "WORKSPACE_ROOT", "WORKSPACE_DIR", "WORKSPACE_FOLDER",
		"PLUGIN_ROOT", "PLUGIN_DIR",
		"TOOL_NAME", "TOOL_INPUT", "TOOL_OUTPUT", "HOOK_EVENT", "HOOK_EVENT_NAME", "HOOK_INPUT":
		return true
	}
	// The environment is upper case by custom, and editors' placeholders are not.
	prefixes := []string{"CURSOR_", "CLAUDE_", "TOOL_INPUT_", "EDITED_FILE", "CHANGED_FILE", "MODIFIED_FILE"}
	return name != "" && name[0] >= 'a' && name[0] <= 'z' ||
		slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// isPlaceholder reports whether an argument is what lint runners and editors replace with a file's name.
func isPlaceholder(arg string) bool {
	name := strings.NewReplacer("_", "", "-", "").Replace(strings.ToLower(strings.Trim(arg, "{ }")))
	return strings.HasPrefix(arg, "{") && strings.HasSuffix(arg, "}") &&
		lists.Has("file files filepath filepaths filename path editedfile changedfiles stagedfiles", name)
}

func (e *expansion) parameter(p *syntax.ParamExp, q quoting) {
	source := e.frame.source(p)
	if p.Param == nil || p.Excl || p.Length || p.Index != nil {
		e.add(unknown(source))
		return
	}
	name := p.Param.Value
	if name == "@" && p.Exp == nil && p.Slice == nil && e.state.args != nil {
		for i, arg := range e.state.args[1:] {
			e.open = e.open && i == 0
			e.addValue(arg, q)
		}
		return
	}
	if p.Exp != nil {
		switch p.Exp.Op {
		case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
			e.withDefault(p, q)
			return
		case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
			e.add(unknown(source))
			return
		}
	}
	value := e.use(*e.state, name, source)
	switch {
	case value.dynamic, p.Exp == nil && p.Slice == nil && p.Repl == nil:
	case p.Exp != nil && (p.Exp.Op == syntax.ErrorUnset || p.Exp.Op == syntax.ErrorUnsetOrNull):
	case p.Exp != nil && p.Exp.Op == syntax.RemSmallSuffix && p.Exp.Word != nil && p.Exp.Word.Lit() == "/":
		value.text = strings.TrimSuffix(value.text, "/")
	default:
		value = unknown(source)
	}
	e.addValue(value, q)
}

// withDefault expands ${NAME:-word} and its relatives. A variable that we know
// nothing about is assumed to be unset.
func (e *expansion) withDefault(p *syntax.ParamExp, q quoting) {
	name, op := p.Param.Value, p.Exp.Op
	v, known := e.variable(*e.state, name)
	orNull := op == syntax.DefaultUnsetOrNull || op == syntax.AssignUnsetOrNull
	guess := !known && !IsPluginRoot(name)
	given, _ := e.Env.Agent().Variable(name)
	switch {
	case v.dynamic, !known && (e.sourced || p.Exp.Word == nil || slices.Contains(e.tested, "$"+name)),
		!known && (lists.Has("PATH SHELL USER TMPDIR", name) || given.Holds == host.HoldsVersion):
		e.add(unknown(e.frame.source(p)))
	case known && !v.unset && (v.text != "" || !orNull):
		e.addValue(v.word, q)
	case op == syntax.AssignUnset || op == syntax.AssignUnsetOrNull:
		value := e.value(e.frame, e.state, p.Exp.Word)
		value.assumed = value.assumed || guess
		*e.state = e.state.assign(name, value, false)
		e.addValue(value, q)
	case p.Exp.Word == nil:
		e.addValue(word{}, q)
	default:
		first := len(e.fields)
		if e.open {
			first--
		}
		e.word(p.Exp.Word, q, true)
		for i := first; i < len(e.fields); i++ {
			e.fields[i].assumed = e.fields[i].assumed || guess
		}
	}
}
