package claude

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/nested"
)

var shape = nested.Shape{
	Types: map[string][]string{
		"command": {"command"}, "http": {"url"}, "mcp_tool": {"server", "tool"}, "prompt": {"prompt"}, "agent": {"prompt"},
	},
	Kinds: map[string]jsondoc.Kind{
		"command": jsondoc.String, "args": jsondoc.Array, "if": jsondoc.String, "timeout": jsondoc.Number,
		"async": jsondoc.Bool, "statusMessage": jsondoc.String, "onFailure": jsondoc.String,
	},
	NeedsList: true, // run
	Fatal:     func(e host.Event) bool { return e.Name == nested.Pre || e.Name == "PermissionRequest" },
	Own:       skipped,
}

// skipped returns why Claude Code never runs an entry that it can read, or nil.
func skipped(e host.Event, entry *jsondoc.Node) *host.Loss {
	kind, starts := entry.Get("type"), e.Name == "SessionStart" || e.Name == "Setup"
	switch {
	case entry.Get("if").Str() != "" && e.Subject != host.SubjectTool:
		return &host.Loss{At: entry.Get("if").Key, Of: entry,
			Cause: `"if" is about a tool's call, and ` + e.Name + " is not",
			Fix:   "remove it, and test the condition in the script"}
	case entry.Get("args") != nil && isShellText(entry.Get("command").Str()):
		return &host.Loss{At: entry.Get("command"), Of: entry, Fails: true,
			Cause: `beside "args" no shell reads the command, so all of it is taken for the name of a program`,
			Fix:   `name only the program, without quotes, and put the rest into "args"`}
	case starts && kind.Text != "command" && kind.Text != "mcp_tool", e.Name == "PermissionRequest" && kind.Text == "agent":
		return &host.Loss{At: kind, Of: entry, Cause: e.Name + " takes no " + kind.Text + " hook", Fix: "use a command"}
	}
	return nil
}

// isShellText reports whether a command can only be a line for a shell, and no path with a space in it.
func isShellText(command string) bool {
	first, _, several := strings.Cut(command, " ")
	return strings.HasPrefix(command, `"`) || several && !strings.ContainsAny(first, `/\$`)
}

// holds is a Document.If. The condition is one permission rule, such as Bash(git *) or Edit(*.ts).
func holds(rule, tool string, input *jsondoc.Node) (met, certain bool) {
	name, pattern, _ := strings.Cut(strings.TrimSuffix(rule, ")"), "(")
	line, file := input.Get("command").Str(), input.Get("file_path").Str()
	switch {
	case name != tool: // a rule may also stand for a server's tools, or for all that edit
		mayCover := strings.HasPrefix(tool, strings.TrimSuffix(name, "*")) || name == "Edit" && tool == "Write"
		return mayCover, !mayCover
	case pattern == "", pattern == "*":
		return true, true
	case line != "":
		commands := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(";&|\n", r) })
		met = slices.ContainsFunc(commands, func(one string) bool { return fits(pattern, strings.TrimSpace(one)) })
		plain := !strings.ContainsAny(line, "$`(=\"'\\") // what it cannot take apart, Claude Code lets the hook see
		return met || !plain, plain
	case file != "" && !strings.Contains(pattern, "/"):
		return fits(pattern, filepath.Base(file)), true
	}
	return true, false
}

// fits matches a text against a rule's pattern. "git *" and "git:*" also take a bare "git".
func fits(pattern, text string) bool {
	expression := strings.NewReplacer(` \*$`, `( .*)?$`, `:\*$`, `( .*)?$`, `\*`, ".*").
		Replace("^" + regexp.QuoteMeta(pattern) + "$")
	matched, _ := regexp.MatchString(expression, text)
	return matched
}
