package command

import (
	"slices"
	"sort"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/text/pattern"
)

// RootVariables are the names of the plugin root. In a plugin's commands, Cursor
// replaces ${NAME} as text, before any shell sees it.
var RootVariables = [...]string{"CURSOR_PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT"}

// IsPluginRoot reports whether name is one of RootVariables.
func IsPluginRoot(name string) bool { return slices.Contains(RootVariables[:], name) }

// rootMark stands for the plugin root while a command is parsed. It is as long
// as either ${NAME}, so that offsets hold, and means nothing to any shell.
const rootMark = "\ue000\ue001\ue001\ue001\ue001\ue001\ue002"

// markRoot puts rootMark for the plugin root, and slashes for the backslashes of a path below it.
func markRoot(h *host.Host, text string) string {
	for _, name := range RootVariables {
		if _, given := h.Variable(name); given {
			text = strings.ReplaceAll(text, "${"+name+"}", rootMark)
		}
	}
	return pathFromRoot().ReplaceAllStringFunc(text, slashed)
}

// pathFromRoot matches rootMark and the path below it, which may follow a closing quote.
// One or two backslashes before a name are a separator; any other escapes something.
var pathFromRoot = pattern.Lazy(rootMark + `("\\{1,2}[\w.])?([\w./-]|\\{1,2}[\w.])*`)

// rootUse is a place at which the plugin root is put into sh text.
type rootUse struct {
	offset int
	// quotes are those around it for each shell that reads it, outermost first.
	quotes []quoting
}

// special holds the characters at which a shell splits or expands a text within each kind of quotes.
var special = [...]string{unquoted: " \t\n\"'$`;&|<>()", doubleQuoted: "\"$`", singleQuoted: "'"}

// rootWithin remarks on a plugin root that would not stay as it is within one of these quotes.
func (r *resolver) rootWithin(quotes ...quoting) {
	for _, q := range quotes {
		if strings.ContainsAny(r.Env.PluginRoot, special[q]) {
			r.remark(RootUnquoted, r.Env.PluginRoot)
		}
	}
}

// rootUses lists the marks in text, which file is the syntax of, in order.
func rootUses(text string, file *syntax.File, depth int) []rootUse {
	var uses []rootUse
	for _, path := range pathFromRoot().FindAllStringIndex(text, -1) {
		uses = append(uses, rootUse{offset: path[0], quotes: []quoting{unquoted}})
	}
	if len(uses) == 0 {
		return nil
	}
	in := func(node syntax.Node) []rootUse {
		find := func(pos syntax.Pos) int {
			return sort.Search(len(uses), func(i int) bool { return uses[i].offset >= int(pos.Offset()) })
		}
		return uses[find(node.Pos()):max(find(node.Pos()), find(node.End()))]
	}
	set := func(node syntax.Node, q quoting) {
		for _, use := range in(node) {
			use.quotes[0] = q
		}
	}
	// Inner nodes come later, and override outer ones.
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.SglQuoted:
			set(node, singleQuoted)
		case *syntax.DblQuoted:
			set(node, doubleQuoted)
		case *syntax.CmdSubst:
			set(node, unquoted)
		case *syntax.Redirect:
			if node.Hdoc != nil && len(node.Hdoc.Parts) > 0 {
				set(node.Hdoc, doubleQuoted)
			}
		case *syntax.CallExpr:
			code := codeArgument(node)
			if code == nil || depth >= maxDepth {
				continue
			}
			inner, _ := literalText(code.Parts, unquoted, "x")
			if innerFile, err := parse(inner, syntax.LangBash); err == nil {
				if outer, nested := in(code), rootUses(inner, innerFile, depth+1); len(outer) == len(nested) {
					for i := range outer {
						outer[i].quotes = append(outer[i].quotes, nested[i].quotes...)
					}
				}
			}
		}
	}
	return uses
}

// codeArgument returns the word that a call hands to another sh as code, or nil.
func codeArgument(call *syntax.CallExpr) *syntax.Word {
	shell := false
	for i, arg := range call.Args[:max(0, len(call.Args)-1)] {
		text := arg.Lit()
		isShortOption := strings.HasPrefix(text, "-") && !strings.HasPrefix(text, "--")
		if i == 0 && text == "eval" || shell && isShortOption && strings.Contains(text, "c") {
			return call.Args[i+1]
		}
		if family(programName(text)) == "sh" {
			shell = true
		} else if name, _ := literalText(arg.Parts, unquoted, "x"); LanguageOfName(name) != "" {
			return nil
		}
	}
	return nil
}

// literalText returns the value of a word's parts, with root for a variable that holds the plugin's root, and a
// letter for any other expansion. It is fixed if the shell would expand nothing but that root.
func literalText(parts []syntax.WordPart, q quoting, root string) (text string, fixed bool) {
	var out strings.Builder
	fixed = true
	for _, part := range parts {
		value, known := "x", false
		switch part := part.(type) {
		case *syntax.Lit:
			value, known = unescape(part.Value, q), q != unquoted || !strings.ContainsAny(part.Value, "*?[{~")
		case *syntax.SglQuoted:
			value, known = part.Value, !part.Dollar
		case *syntax.DblQuoted:
			value, known = literalText(part.Parts, doubleQuoted, root)
			known = known && !part.Dollar
		case *syntax.ParamExp:
			if part.Short && part.Param != nil && IsPluginRoot(part.Param.Value) {
				value, known = root, true
			}
		}
		out.WriteString(value)
		fixed = fixed && known
	}
	return out.String(), fixed
}
