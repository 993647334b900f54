// Package guess holds all that script reading concludes from mere words, and cannot know.
//
// Each guess wins a finding or spares a false one, and has a fixture in internal/doctor/testdata/scripts that shows it.
package guess

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/text/pattern"
)

// Guess is a conclusion that is drawn from a text which matches a pattern.
type Guess struct {
	Name    string
	Reason  string
	Pattern func() *regexp.Regexp
}

// Holds reports whether the guess applies to a text.
func (g *Guess) Holds(text string) bool { return g.Pattern().MatchString(text) }

// HoldsByWords is Holds for a pattern that only lists words. On a whole file it is many times faster.
func (g *Guess) HoldsByWords(text string) bool {
	words := strings.Split(g.Pattern().String(), "|")
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

// All lists the guesses.
var All []*Guess

func define(name, reason, expression string) *Guess {
	g := &Guess{name, reason, pattern.Lazy(expression)}
	All = append(All, g)
	return g
}

// Guesses by which a branch is left out. The summary then says that it was not read.
var (
	OtherHostsVariable = define("other-hosts-variable", "only another agent sets it",
		`^(CLAUDECODE|CLAUDE_CODE_\w+|CLAUDE_ENV_FILE|PLUGIN_DATA|(COPILOT|CODEX|GEMINI|QODER|WINDSURF|OPENCODE|KIRO)`+
			`(_(CLI|PROJECT_DIR|PLUGIN_\w+|SESSION_ID|THREAD_ID|SANDBOX))?)$`)
	AuthorsSwitch = define("authors-switch", "its author sets it only to try the script",
		`(^|_)(DEBUG|VERBOSE|DRY_?RUN|SELF_?TEST)(_MODE)?$`)
	OtherHostsName = define("other-hosts-name", "the script's way to tell agents apart is taken to work",
		`^(claude([-_]code)?|codex|copilot|cursor|gemini|windsurf|opencode)$`)
	TestsIfStarted = define("tests-if-started", "the module seems to ask whether it was started, and it is imported",
		`(?i)argv|main|direct|cli|entry|invoked`)
)

// Guesses about code.
var (
	MadeLater = define("made-later", "a build or an install fills this folder, so a fresh clone lacks its files",
		`(^|/)(node_modules|dist|build|out|target|generated|\.?venv)(/|$)`)
	PartOfAHook = define("part-of-a-hook", "a module that names a payload or a reply matters even in a large hook",
		`stdin|tool_name|tool_input|hook_event_name|hookSpecificOutput|user_message|agent_message|followup_message|`+
			`additional_context|"permission"|permission:`)
	SuppliesRequire = define("supplies-require", "the code gives an ES module a require of its own",
		`createRequire|\brequire\s*=|function require\b`)
	DropsMark = define("drops-mark", "code that names the byte-order mark removes it",
		`(?i)\x{feff}|feff|utf-8-sig`)
	ProjectFile = define("project-file", "a file of this name belongs to a project, not to a hook",
		`^(\./)?((\.git|\.cursor|\.claude|src|docs|node_modules)(/|$)|(package|tsconfig|composer)\.json$|`+
			`(pyproject|Cargo)\.toml$|go\.mod$|Makefile$|Gemfile$|(README|AGENTS|CLAUDE)\.md$)`)
	TellsSystems = define("tells-systems", "code that names macOS, or GNU's grep there, has a way for it",
		`(?i)darwin|\bggrep\b`)
	ForClaude = define("for-claude", "a branch that names Claude Code, or only leaves, is not meant for Cursor",
		`(?im)^claude([-_ ]?code)?$|^(process\.)?exit$`)
	NamesUncheckedAgent = define("names-unchecked-agent", "a guard that names a further agent has a reply for it",
		`(?m)^(copilot|gemini|antigravity|windsurf|opencode)([-_][a-z]+)?$`)
	ForCursor = define("for-cursor", "a branch that names Cursor, or a field of its replies, is meant for it",
		`(?im)^cursor$|additional_context|followup_message|"?permission"?(:|$)`)
)

// Guesses about the English that a script prints.
var (
	AddressesReader = define("addresses-reader", "text that tells its reader what to do is meant for the agent",
		`(?i)\b(remind\w*|remember|must|should|please|consider|make sure|(do not|don't) forget|suggest\w*|you|your)\b|`+
			`(^|[.,:\]\n] +)(run|update|use|review|read|fix|add|ensure|verify):? [a-z`+"`'\"]")
	Reminds = define("reminds", "a reminder is meant for the agent, on any event",
		`(?i)\b(remind\w*|remember)\b`)
	TellsProgress = define("tells-progress", "nobody misses a note on what the script itself is doing",
		`(?i)^\W*(\[[^\]]*\]\W*|[\w-]+:\W*)?([a-z]+ing\b.*(\.\.\.|…)$|(done|ok|error|warn\w*) *([:.!]|$)|`+
			`(install|load|check|start|runn|sett|initiali[sz]|build|fetch|sync|updat|download|prepar)ing\b)|`+
			`\b(installed|not found|skipp\w+|failed|complete\w*|successfully|ready)\b|\[(info|warn|debug|error)\]`)
	SaysBlocked = define("says-blocked", "a guard says this as it refuses",
		`(?i)\b(block(ed|ing)|denied|refus\w+|reject\w+|forbidden|prohibited|not (allowed|permitted)|do not|never|`+
			`protected|dangerous)\b`)
	GivesUp = define("gives-up", "a script says this when it cannot work, and may well mean to let the action go on",
		`(?i)not (found|installed|set|available|a |in )|no such|missing|required|install|usage|invalid|pars(e|ing)|`+
			`empty|no input|could ?n.t|cannot|unable|unknown|unexpected|does not exist|`+
			`upload|\b(send|post|connect)(ing|ion)?\b|network|timed? ?out|unreachable`)
)
