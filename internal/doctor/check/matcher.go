package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/host/matcher"
	"github.com/hookproof/hookproof/internal/text/english"
	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/text/pattern"
)

var (
	codeMatcherInvalid = define(diag.Code{ID: "HP120", Name: "matcher-invalid",
		Summary: "A matcher is not a JavaScript regular expression.",
		Explanation: "A matcher is an unanchored regular expression in JavaScript's dialect. Lookahead is legal; " +
			"globs such as `*.ts` and inline flags such as `(?i)` are not. A literal `(`, `[` or `+` needs a " +
			"backslash, written twice in JSON. To match every occasion, leave the matcher out, or write `*`."})
	codeMatcherDead = define(diag.Code{ID: "HP121", Name: "matcher-never-matches",
		Summary: "A matcher cannot match what its event offers.",
		Explanation: "Claude Code and Codex test the tool's name alone, so `Bash(git *)` fits nothing, and " +
			"Codex has no `Read`. In Cursor, tool events test the tool's name (`" + strings.Join(cursor.Host.Tools, "`, `") +
			"`, `MCP:<name>`), " +
			"and shell events the command line. `afterFileEdit` tests the word `Write` and `beforeReadFile` the word " +
			"`Read`, never the file's name: to act on some files only, have the script read `file_path` from its " +
			"payload. Claude Code's `Bash` and `Edit` are translated only in files of Claude's shape. Try a matcher " +
			"with `--trace EVENT --match TEXT`. In a file of Cursor's own shape, `--fix` writes `Shell` for `Bash`."})
	codeMatcherIdle = define(diag.Code{ID: "HP122", Name: "matcher-undocumented",
		Summary: "Cursor documents nothing that this event's matcher is tested against.",
		Explanation: "The hook may run on every occasion, or on none. Leave the matcher out, and decide in the " +
			"script. The same goes for `mcp__…` in a hook that Cursor imports from Claude Code."})
	codeMatcherNoTool = define(diag.Code{ID: "HP130", Name: "matcher-names-no-known-tool",
		Summary: "A matcher fits none of the tools that the host is known to have.",
		Explanation: "Tool events test the matcher against the tool's name, never against a file, a command or the " +
			"hook's purpose. It is info, because an MCP tool or a newer tool may have such a name. An MCP tool is " +
			"`MCP:<name>` in Cursor, and `mcp__<server>__<name>` in Claude Code and Codex."})
)

const filterInScript = "remove the matcher, and have the script test file_path in its payload"

func checkMatchers(p *Pass) {
	// In Claude's shape, a group of hooks shares one matcher.
	for _, hook := range lists.DistinctBy(p.Hooks(), func(h *survey.Hook) *jsondoc.Node { return h.MatcherNode }) {
		if hook.Matcher == "" || hook.Claude && hook.Event == "" {
			continue
		}
		if f, faulty := judgeMatcher(hook); faulty {
			p.ReportHook(hook, hook.MatcherNode, f)
		}
	}
}

func judgeMatcher(hook *survey.Hook) (diag.Finding, bool) {
	h := hook.Source.Host
	m, err := matcher.Compile(h.Matchers, hook.Matcher)
	event, known := h.Event(hook.Event)
	switch {
	case err != nil:
		f := codeMatcherInvalid.Errorf("the matcher is not a %s regular expression: %v", h.Matchers.Language, err)
		isGlob := strings.HasPrefix(hook.Matcher, "*") && filePattern().MatchString(hook.Matcher)
		if isGlob && event.Subject != host.SubjectCommand {
			return f.WithFix("no matcher is tested against a file's name: %s", filterInScript), true
		}
		return f.WithFix(`write .* for any text, and \\ before a literal ( [ * + or ?`), true
	case m == nil || !known:
		return diag.Finding{}, false
	case event.Subject == host.SubjectNone && !hook.Claude:
		return codeMatcherIdle.Infof("%s documents no matcher for %s", h, event.Name).
			WithFix("leave the matcher out"), true
	case event.Subject == host.SubjectTool && hook.ImportsMCPMatcher():
		return codeMatcherIdle.Infof("%s does not apply an imported mcp__ matcher as written, so the hook may run for "+
			"any MCP tool, or for none", h).WithFix("have the script test tool_name too"), true
	}
	answered := true
	matches := func(text string) bool {
		found, err := m.Test(text)
		answered = answered && err == nil
		return found
	}
	message, fix := deadMatcher(event, hook.Matcher, func(text string) bool {
		return matches(text) || h.Document.Nested && runsElsewhereFor(hook, text)
	})
	if message == "" && event.Subject == host.SubjectTool && !namesMCP(h, hook.Matcher) &&
		!slices.ContainsFunc(h.Tools, matches) {
		return codeMatcherNoTool.Infof("the matcher fits no known tool of %s, so only an MCP tool could match", h).
			WithFix("match one of %s, or %s", strings.Join(h.Tools, ", "), h.MCPPrefix+h.MCPName), answered
	}
	// A matcher that was written for Claude Code may well match there.
	f := codeMatcherDead.Finding(warnIf(!hook.Claude), "%s", message).WithFix("%s", fix)
	if event.Subject == host.SubjectTool && !matches(h.Tools[0]) {
		f.Edits = shellNameEdits(hook)
	}
	return f, message != "" && answered
}

var plainNames = pattern.Lazy(`^(\^?\(?)(\w+(?:\|\w+)*)(\)?\$?)$`)

// shellNameEdits gives the shell its host's name in a matcher that only lists names. Other tools are left alone,
// since one that stands in for another agent's may do more. So is Claude's shape, which several hosts read.
func shellNameEdits(hook *survey.Hook) []diag.Edit {
	h, parts := hook.Source.Host, plainNames().FindStringSubmatch(hook.Matcher)
	if parts == nil || hook.Claude || h.Document.Nested {
		return nil
	}
	shell, names := h.Tools[0], strings.Split(parts[2], "|")
	for i, name := range names {
		if strings.EqualFold(name, shell) || slices.ContainsFunc(h.ForeignTools, func(pair [2]string) bool {
			return pair[1] == shell && strings.EqualFold(pair[0], name)
		}) {
			names[i] = shell
		}
	}
	if !slices.Contains(names, shell) {
		return nil
	}
	edit := rewrite(hook.Source.Doc, hook.MatcherNode, parts[1]+strings.Join(lists.Distinct(names), "|")+parts[3])
	edit.Wakes = true
	return []diag.Edit{edit}
}

// runsElsewhereFor reports whether another group of a hook's event starts the same command for a tool.
func runsElsewhereFor(hook *survey.Hook, tool string) bool {
	return slices.ContainsFunc(hook.Source.Hooks, func(other *survey.Hook) bool {
		if other.Event != hook.Event || other.Command != hook.Command || other.MatcherNode == hook.MatcherNode {
			return false
		}
		answer, _ := other.Fires(eventOf(hook), tool)
		return answer == matcher.Yes
	})
}

// toFindTheFile returns what a script needs beyond the host's name for another agent's tool: a tool that takes a
// patch or a command line names no file.
func toFindTheFile(h *host.Host, foreign string) string {
	kind := map[string]string{
		"Read": host.ActionRead, "Grep": host.ActionRead, "Glob": host.ActionRead,
		"Write": host.ActionWrite, "Edit": host.ActionWrite, "MultiEdit": host.ActionWrite,
	}[foreign]
	if kind == "" || h.Actions[kind].Target != "" {
		return ""
	}
	return ", and have the script look for the file's name in tool_input.command"
}

var (
	filePattern = pattern.Lazy(`(?:\\|\*)\.(?:[({]|\w{1,6}(?:\W|$))|\w\.\w{1,4}\$|^\.\w{1,4}\$?$|/`)
	words       = pattern.Lazy(`\\.|\w+`)
)

// deadMatcher says why a matcher misses what it is plainly after, or nothing.
func deadMatcher(event host.Event, pattern string, matches func(string) bool) (message, fix string) {
	switch event.Subject {
	case host.SubjectFixed:
		if matches(event.Word) {
			break
		}
		message = "the matcher never matches: " + event.Name + " tests it against the word " + event.Word
		if slices.Contains(event.Payload, "file_path") && filePattern().MatchString(pattern) {
			return message + ", not the file's name", filterInScript
		}
		return message, "remove the matcher, and decide in the script"
	case host.SubjectCommand:
		name := strings.Trim(pattern, "^$()")
		if slices.Contains([]string{"Shell", "Bash", "Shell|Bash", "Bash|Shell"}, name) {
			return event.Name + " tests the matcher against the command line, not the tool's name",
				"remove the matcher to see every command"
		}
	case host.SubjectTool:
		return deadToolMatcher(event, pattern, matches)
	}
	return "", ""
}

// namesMCP reports whether a matcher has the word by which the host marks the tools of MCP servers.
func namesMCP(h *host.Host, pattern string) bool {
	return strings.Contains(pattern, strings.TrimRight(h.MCPPrefix, ":_"))
}

// deadToolMatcher needs a positive sign of a slip, because the list of tools is not closed.
func deadToolMatcher(event host.Event, pattern string, matches func(string) bool) (message, fix string) {
	h, shell := event.Host, event.Host.Tools[0]
	named := words().FindAllString(pattern, -1)
	anyTool := slices.ContainsFunc(h.Tools, matches)
	for _, pair := range h.ForeignTools {
		foreign, own := pair[0], pair[1]
		if slices.Contains(named, foreign) && !matches(own) &&
			(matches(foreign) || strings.HasPrefix(pattern, foreign+"(")) {
			instead, toFind := ": it is called ", toFindTheFile(h, foreign)
			if own == shell && toFind != "" {
				instead = ": it reads files through "
			}
			return h.Name + " has no tool " + foreign + instead + own, "match " + own + toFind
		}
	}
	// Where a matcher may be a list of exact names, a server's name alone fits none of its tools.
	for _, name := range strings.FieldsFunc(pattern, func(r rune) bool { return strings.ContainsRune("|, ", r) }) {
		server, isMCP := strings.CutPrefix(name, h.MCPPrefix)
		server = strings.TrimSuffix(server, "__")
		if h.Matchers.InLists != "" && isMCP && !strings.Contains(server, "__") && server != "" &&
			!strings.ContainsAny(pattern, `.*+?[(^$\`) && !matches(name+"__x") {
			return name + " is taken for a tool's whole name, and so fits no tool of that server",
				"match " + h.MCPPrefix + server + "__.*"
		}
	}
	for _, tool := range h.Tools {
		if lower := strings.ToLower(tool); !anyTool && slices.Contains(named, lower) && matches(lower) {
			return "matchers heed letter case, and the tool is called " + tool, "match " + tool
		}
	}
	switch never := "the matcher never matches: " + event.Name + " tests it against the tool's name"; {
	case anyTool || namesMCP(h, pattern):
	case strings.Contains(pattern, "mcp__"):
		return h.Name + " calls an MCP tool " + h.MCPPrefix + h.MCPName + ", not mcp__<server>__<name>",
			"match " + h.MCPPrefix + " and the tool's name"
	case strings.Contains(pattern, "bash") && matches("bash"):
		return h.Name + " has no tool bash: it is called " + shell, "match " + shell
	case len(named) > 1 && slices.Contains(h.Tools, named[0]) && slices.Contains(h.Tools, named[1]):
		return never + ", one at a time", "separate the names with | and no spaces"
	case filePattern().MatchString(pattern):
		return never + ", not a file's", "match Write or Read, and have the script test the path in tool_input"
	case strings.Contains(pattern, " ") || strings.Contains(pattern, `\s`) || strings.HasPrefix(pattern, shell+"("):
		if better, ok := h.BeforeCommand(); ok {
			return never + ", not the command line", "use " + better.Name + ", whose matcher sees the command line"
		}
		return never + ", not the command line", "match " + shell + ", and have the script test the command"
	}
	return "", ""
}

var codeMatcherSlow = define(diag.Code{ID: "HP123", Name: "matcher-slow",
	Summary: "A matcher backtracks for too long to be checked.",
	Explanation: fmt.Sprintf("A repetition inside another, as in `(.*)*`, can take time that doubles with each "+
		"character of the text. The doctor gives up on a matcher after %v on one text, and gives all slow "+
		"matchers of a run %v together. After that it tests only lists of names, such as `Shell|Write`. "+
		"A matcher without an answer counts as one that may match. How long Cursor takes on it is not known.",
		matcher.TestLimit, matcher.RunLimit)})

func checkSlowMatchers(p *Pass) {
	report := func(hook *survey.Hook, format string, args ...any) {
		f := codeMatcherSlow.Infof(format, args...)
		p.ReportHook(hook, hook.MatcherNode, f.WithFix("simplify it: look for a repetition inside another"))
	}
	var slowest *survey.Hook
	var most matcher.Cost
	skipped := 0
	for _, hook := range lists.DistinctBy(p.Hooks(), func(hook *survey.Hook) string { return hook.Matcher }) {
		cost := matcher.CostOf(hook.Matcher)
		if cost.GivenUp {
			report(hook, "the matcher was not checked: it backtracks for more than %v on one text", matcher.TestLimit)
		}
		if cost.Skipped {
			skipped++
		}
		if cost.Spent > most.Spent {
			slowest, most = hook, cost
		}
	}
	if skipped > 0 && slowest != nil {
		report(slowest, "this matcher spent the most of the %v that a run has for slow ones, which left %s unchecked",
			matcher.RunLimit, english.Plural(skipped, "matcher"))
	}
}
