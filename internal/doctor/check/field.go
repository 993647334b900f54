package check

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/host/matcher"
	"github.com/hookproof/hookproof/internal/text/english"
	"github.com/hookproof/hookproof/internal/text/page"
)

var (
	codeMisspeltField = define(diag.Code{ID: "HP112", Name: "misspelt-field",
		Summary: "A key of a hook or a manifest looks like a slip for one of the host's fields.",
		Explanation: "Hosts ignore keys that they do not know, so a guard with `failclosed` fails open, and a hook " +
			"with `match` runs on every occasion. The fields are `" +
			strings.Join(cursor.Host.Document.Fields, "`, `") + "`. " +
			"`--fix` corrects the letter case and known aliases."})
	codeUnsupportedField = define(diag.Code{ID: "HP113", Name: "unsupported-field",
		Summary: "A key of a hook asks for something that the host does not do.",
		Explanation: "There is no `args`, `env` or `cwd`: all of that goes into `command`. No key switches a hook " +
			"off or limits it to some files, and `loop_limit` counts only for `stop` and `subagentStop`. Keys that " +
			"merely describe a hook, such as `description`, are harmless and not reported.\n\n" +
			"In Claude's shape, Cursor passes `args` from version 3.31, and documents no `if`, `async` or " +
			"`asyncRewake`. Those are info, but for `args` where this machine's Cursor is older."})
	codeTimeout = define(diag.Code{ID: "HP114", Name: "timeout-in-milliseconds",
		Summary:     "A timeout looks like milliseconds, but the host counts seconds.",
		Explanation: "With `\"timeout\": 60000`, a hook that hangs holds the agent up for nearly 17 hours."})
)

func checkFields(p *Pass, hook *survey.Hook) {
	if hook.Event == "" && (hook.Claude || !p.Host.Document.StrictEvents) {
		return // the host skips it, and it may be meant for another
	}
	renamed, essential := map[string]bool{}, misspeltCommand(p.Host, hook.Node)
	for _, member := range hook.Node.Members() {
		name := member.Key.Text
		right, certain := meantField(p.Host, name)
		if member == essential {
			right = cmp.Or(right, "command")
		}
		standsIn := standsForMatcher(p, hook, member)
		if standsIn {
			right, certain = "matcher", true
		}
		if f, found := claudeField(p, hook, member); found {
			p.ReportHook(hook, member.Key, f)
		} else if effect, fix := unsupported(p, hook, member); effect != "" && !standsIn {
			p.ReportHook(hook, member.Key,
				codeUnsupportedField.Warnf("%s ignores %q%s", p.Host, name, effect).WithFix("%s", fix))
		} else if right != "" && hook.Node.Get(right) == nil {
			f := misspelt(p.Host, name, right, member == essential)
			if certain && !renamed[right] {
				f.Edits, renamed[right] = []diag.Edit{rewrite(hook.Source.Doc, member.Key, right)}, true
			}
			p.ReportHook(hook, member.Key, f)
		}
	}
	if seconds := hook.Timeout; looksLikeMilliseconds(seconds) {
		p.ReportHook(hook, hook.Node.Get("timeout"),
			codeTimeout.Warnf("timeout is in seconds, so %s is %s",
				hook.Node.Get("timeout").Text, describeSeconds(seconds)).
				WithFix("if you meant milliseconds, write %g", seconds/1000))
	}
}

// standsForMatcher reports whether a member of another name holds what the entry's matcher should.
// Such names are also given to patterns of files, which no matcher sees.
func standsForMatcher(p *Pass, hook *survey.Hook, member *jsondoc.Node) bool {
	names := []string{"pattern", "regex", "filter", "tool", "tools", "toolName", "tool_name"}
	text := member.Str()
	if !slices.Contains(names, member.Key.Text) || matcher.All(text) || hook.MatcherNode != nil || hook.Claude {
		return false
	}
	event := eventOf(hook)
	if _, err := matcher.Compile(p.Host.Matchers, text); event.Subject == host.SubjectCommand {
		return err == nil && !strings.HasPrefix(member.Key.Text, "tool")
	}
	named := words().FindAllString(text, -1)
	return event.Subject == host.SubjectTool && slices.ContainsFunc(named, func(word string) bool {
		return slices.Contains(p.Host.Tools, word) || namesMCP(p.Host, word) ||
			slices.ContainsFunc(p.Host.ForeignTools, func(pair [2]string) bool { return pair[0] == word })
	})
}

// claudeField remarks on a field that is right for Claude Code, and that Cursor may not honour.
func claudeField(p *Pass, hook *survey.Hook, member *jsondoc.Node) (diag.Finding, bool) {
	switch name := member.Key.Text; {
	case !hook.Claude:
	case name == "args" && len(member.Elements()) > 0:
		f := codeUnsupportedField.Infof(`Cursor passes "args" only from version %s`, cursor.ClaudeArgsFrom)
		if build, older := p.editorBefore(cursor.ClaudeArgsFrom); older && hook.Source.Kind != survey.SourcePlugin {
			return codeUnsupportedField.Warnf("%s, and this one is %s, going by %s: the command runs bare",
				f.Message, build.Version, build.From).WithFix("update Cursor, or put them into command"), true
		}
		return f.WithFix("to support older versions, put them into command"), true
	case name == "if":
		return codeUnsupportedField.Infof(`Cursor documents no "if", so the hook may run whenever its matcher fits`).
			WithFix("keep it for Claude Code, and test the condition in the script too"), true
	case (name == "async" || name == "asyncRewake") && member.True():
		return codeUnsupportedField.Infof("Cursor documents no %q, so the agent may wait for this hook", name), true
	}
	return diag.Finding{}, false
}

func misspelt(h *host.Host, name, right string, essential bool) diag.Finding {
	severity, effect := diag.Warning, map[string]string{
		h.Document.FailClosed: ": if the hook fails, the action goes on",
		"matcher":             ": the hook runs on every occasion",
	}[right]
	if essential {
		severity, effect = diag.Error, ": the entry has nothing to run"
	}
	return codeMisspeltField.Finding(severity, "%s reads %q, not %q%s", h, right, name, effect).
		WithFix("rename it to %s", right)
}

// meantField returns the field that an unknown key is a slip for, and whether that is certain.
func meantField(h *host.Host, name string) (right string, certain bool) {
	if slices.Contains(h.Document.Fields, name) || isAnnotation(name) {
		return "", false
	}
	if right, ok := h.FieldAlias(name); ok {
		return right, true
	}
	right, distance := english.Nearest(name, h.Document.Fields)
	if len(name) >= 5 && distance == 1 || len(name) >= 7 && distance == 2 {
		return right, false
	}
	return "", false
}

// misspeltCommand returns the member that stands in for an entry's absent command or prompt.
func misspeltCommand(h *host.Host, entry *jsondoc.Node) *jsondoc.Node {
	essential := "command"
	if entry.Get("type").Str() == "prompt" {
		essential = "prompt"
	}
	for _, member := range entry.Members() {
		if right, _ := meantField(h, member.Key.Text); right == essential && entry.Get(essential) == nil {
			return member
		}
	}
	if essential == "command" && entry.Get(essential) == nil {
		// What other tools call it; whether that is a whole command line is for the user to say.
		for _, name := range []string{"script", "run", "exec", "bash", "shell", "path"} {
			if member := entry.Get(name); member.Str() != "" {
				return member
			}
		}
	}
	return nil
}

// isAnnotation reports whether a key is plainly meant for readers or for other tools.
func isAnnotation(name string) bool {
	return strings.IndexAny(name, "_$/#") == 0 || strings.HasPrefix(name, "x-") ||
		slices.Contains([]string{"comment", "comments", "description", "metadata"}, name)
}

// unsupported says what follows from the host ignoring a member, or nothing if that is harmless.
func unsupported(p *Pass, hook *survey.Hook, member *jsondoc.Node) (effect, fix string) {
	if (member.Is(jsondoc.Array) || member.Is(jsondoc.Object)) && len(member.Items) == 0 {
		return "", ""
	}
	name := member.Key.Text
	if slices.Contains(p.Host.Document.Fields, name) {
		if event, known := p.Host.Event(hook.Event); name == "loop_limit" && known && !event.Loops &&
			!member.Is(jsondoc.Null) {
			return " on " + event.Name, "remove it: it counts only for stop and subagentStop"
		}
		return "", ""
	}
	switch name {
	case "args", "arguments":
		return ": the command runs without these arguments", "put them into command"
	case "env", "environment":
		return ": these variables are not set", "set them in the script, or start the command with env NAME=value"
	case "cwd", "workingDirectory", "working_directory":
		view := page.View{Project: p.Project, Home: p.Home}
		return ": the command runs from " + view.Folder(cmp.Or(hook.Dir, hook.Source.Dir)),
			"change the folder in the script"
	case "timeoutMs", "timeout_ms":
		return ": the hook has the default timeout", `use "timeout", in seconds`
	case "glob", "globs", "filePattern", "filePatterns", "pattern":
		return ": the hook runs on every occasion", "have the script test file_path in its payload"
	case "if":
		return ": the hook runs whenever its matcher fits", "test the condition in the script"
	case "enabled", "disabled":
		if member.Is(jsondoc.Bool) && member.True() == (name == "disabled") {
			return ": the hook still runs", "remove the entry to switch it off"
		}
	}
	return "", ""
}

// looksLikeMilliseconds spares long timeouts that are round as minutes or hours, such as 1800 and 3600.
func looksLikeMilliseconds(timeout float64) bool {
	return timeout >= 1000 && (math.Mod(timeout, 500) == 0 || math.Mod(timeout, 60) != 0)
}

func describeSeconds(seconds float64) string {
	if seconds < 2*3600 {
		return english.Plural(int(math.Round(seconds/60)), "minute")
	}
	return english.Plural(int(math.Round(min(seconds, math.MaxInt32)/3600)), "hour")
}
