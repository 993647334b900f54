package check

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/text/pattern"
)

// plainSynonyms are the names that stand for the very text that their field holds. Others, such as files for
// file_path, want it in another shape.
var plainSynonyms = strings.Fields(`path file absolute_path target_file cmd command_line shell_command contents
	file_content tool mcp_tool server server_name mcp_server stdout user_prompt prompt_text agent_type agent_name
	subagent_name event event_name hook_event`)

// readEdits makes a read find the field that is meant. It renames the field if nothing else may need the old name,
// and otherwise adds the right one as a fallback.
func (h scriptedHook) readEdits(read *script.Read, meant string) []diag.Edit {
	old := read.Path[len(read.Path)-1]
	isOld := func(name string) bool { return host.SameName(name, old) }
	if read.AnyDepth || !isOld(host.Leaf(meant)) && !slices.ContainsFunc(plainSynonyms, isOld) {
		return nil
	}
	// All reads of the name change together, since one right one would hide the others from the check.
	var places []script.Place
	for _, other := range h.Reads {
		if other.Name() == read.Name() {
			places = append(places, other.Place)
		}
	}
	if slices.ContainsFunc(h.Reads, func(other *script.Read) bool {
		return other.Name() != read.Name() && slices.Contains(places, other.Place)
	}) {
		return nil // the same word also reads another part of the payload
	}
	var renames []diag.Edit
	if !h.hook.Claude && strings.TrimSuffix(read.Name(), old) == strings.TrimSuffix(meant, host.Leaf(meant)) {
		renames = rename(places, old, host.Leaf(meant))
	}
	mayBeNeeded := h.servesClaude() || len(read.Beside) > 0 || len(h.Gaps) > 0 || len(h.usesOf(old)) > len(renames)
	if renames == nil || mayBeNeeded {
		if fallbacks := h.fallbacks(places, read.Path, meant); fallbacks != nil {
			return fallbacks
		}
	}
	return renames
}

var importsModule = pattern.Lazy(`(require\(|from |import )['"]$`)

// fallbacks returns the edits that make some reads of a path try another if they find nothing.
func (h scriptedHook) fallbacks(places []script.Place, path []string, meant string) []diag.Edit {
	old := path[len(path)-1]
	if !isCursor(h.pass.Host) || slices.Contains(path, script.AnyElement) {
		return nil
	}
	// A test for the old name, as in has("path"), would keep the hook from the new one.
	if slices.ContainsFunc(h.usesOf(old), func(use wordInLine) bool {
		isKey := use.quote() != "" || strings.HasSuffix(use.before, `\"`) || h.Escapes && strings.HasSuffix(use.before, ".")
		return isKey && !slices.Contains(places, use.Place) && !importsModule().MatchString(use.before)
	}) {
		return nil
	}
	var edits []diag.Edit
	for _, at := range lists.Distinct(places) {
		word, found := wordAt(at, old)
		if !found || (meant == "command" || strings.Contains(meant, ".")) && h.servesMCPEvent(at.File) {
			return nil
		}
		edit, found := fallback(word, path[:len(path)-1], strings.Split(meant, "."))
		if !found {
			return nil
		}
		edits = append(edits, edit)
	}
	return edits
}

// servesMCPEvent reports whether a file runs on an event whose tool_input is text, and whose command is a server's.
func (h scriptedHook) servesMCPEvent(file *script.File) bool {
	return slices.ContainsFunc(h.pass.hooksLoading(file), func(hook *survey.Hook) bool { return eventOf(hook).MCP })
}

// fallback widens one read, in which the names of the objects that hold the word stand before it.
func fallback(w wordInLine, holders, meant []string) (diag.Edit, bool) {
	switch language := languageOf(w.File); {
	case language.IsJavaScript():
		return fallbackInJavaScript(w, holders, meant)
	case language == command.Python, language == command.Shell && w.quote() != "":
		return fallbackInPython(w, holders, meant)
	case language == command.Shell:
		return fallbackInJQ(w, holders, meant)
	}
	return diag.Edit{}, false
}

// steps returns a pattern for some names, each of which stands for NAME in a form.
func steps(form string, names []string) (pattern string) {
	for _, name := range names {
		pattern += strings.ReplaceAll(form, "NAME", regexp.QuoteMeta(name))
	}
	return pattern
}

var endsJavaScriptValue = pattern.Lazy(`^\s*(\|\||\?\?|[;,)}])`)

func fallbackInJavaScript(w wordInLine, holders, meant []string) (diag.Edit, bool) {
	// Without ?. the read of a member of what is absent throws, before any fallback.
	before := regexp.MustCompile(`([\w\]] *=|[(,:]|\|\||\?\?|\breturn ) *((\w+\??\.)` + steps(`NAME\?\.`, holders) + `)$`).
		FindStringSubmatch(w.before)
	after := endsJavaScriptValue().FindStringSubmatch(w.after)
	if before == nil || after == nil {
		return diag.Edit{}, false
	}
	// One expression cannot have both operators.
	operator := "??"
	if before[1] == "||" || after[1] == "||" {
		operator = "||"
	}
	if operator == "||" && after[1] != "||" {
		return w.widen(len(before[2]), 0, "("+before[2]+w.word+" ?? "+before[3]+strings.Join(meant, "?.")+")"), true
	}
	return w.widen(0, 0, w.word+" "+operator+" "+before[3]+strings.Join(meant, "?.")), true
}

var endsPythonGet = pattern.Lazy(`^['"](, *(?:None|'\w*'|"\w*"))?\)`)

func fallbackInPython(w wordInLine, holders, meant []string) (diag.Edit, bool) {
	before := regexp.MustCompile(`(?:^|[^\w.])(\w+)` + steps(`\.get\(['"]NAME['"], *\{\}\)`, holders) + `\.get\(['"]$`).
		FindStringSubmatch(w.before)
	after, q := endsPythonGet().FindStringSubmatch(w.after), w.quote()
	if before == nil || after == nil {
		return diag.Edit{}, false
	}
	other := before[1] + ".get(" + q + strings.Join(meant, q+", {}).get("+q) + q + after[1] + ")"
	return w.widen(0, len(after[0]), w.word+q+", "+other+")"), true
}

var endsJQValue = pattern.Lazy(`^( *//|['"])`)

func fallbackInJQ(w wordInLine, holders, meant []string) (diag.Edit, bool) {
	starts := regexp.MustCompile(`\bjq( +-[-\w]+)* +['"]` + steps(`\.NAME`, holders) + `\.$`)
	return w.widen(0, 0, w.word+" // ."+strings.Join(meant, ".")),
		starts.MatchString(w.before) && endsJQValue().MatchString(w.after)
}
