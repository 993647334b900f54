// Package relocate turns a plugin's hooks into entries for the user's or the
// project's hooks file, where Cursor knows nothing of the plugin.
//
// Each entry stands alone: it sets the plugin root as a variable, starts in the
// folder that Cursor would have used, hands on the payload and the exit code, and names
// only an event that Cursor knows, since one foreign name would disable the whole file.
package relocate

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/hookfile"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/host/matcher"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// Tag is the key of the object that marks an entry as ours, with the members
// owner, plugin and version.
const Tag = "_hookproof"

// Destination says where the entries go, and whose they are.
type Destination struct {
	// OS is the system whose shell runs a user's entries. A project's are the same on all.
	OS string
	// Root is the installed plugin's root: absolute for a user's entries, and for
	// a project's relative to the project root, with slashes.
	Root    string
	Project bool
	// Launcher, for a project, is the slash path from its root at which plain commands find the launcher.
	Launcher string

	Owner, Plugin, Version string
	// Holds says whether the plugin has a file, which is named by its slash path below Root. It may be nil.
	Holds func(name string) bool
}

// Skipped is a hook that has no counterpart among the entries.
type Skipped struct {
	Event  string `json:"event"` // as the plugin wrote it
	Reason string `json:"reason"`
}

// String names the hook and says why it was left out.
func (s Skipped) String() string { return s.Event + ": " + s.Reason }

// Translate returns an entry for each of a plugin's hooks that can have one, in
// order. Notes are sentences for the user about entries that were made.
func Translate(hooks []hookfile.Hook, to Destination) (entries []hookfile.Entry, skipped []Skipped, notes []string) {
	for _, hook := range hooks {
		text, err := commandFor(hook, to)
		if err != nil {
			skipped = append(skipped, Skipped{Event: hook.Key.Text, Reason: err.Error()})
			continue
		}
		pattern, matcherNote := matcherFor(hook)
		entries = append(entries, entry(hook, text, pattern, to))
		for _, note := range []string{matcherNote, replyNote(hook), windowsNote(hook, text, to)} {
			if note != "" {
				notes = append(notes, fmt.Sprintf("the %s hook of %s %s", hook.Event, to.Plugin, note))
			}
		}
	}
	return entries, skipped, lists.Distinct(notes)
}

// commandFor returns the entry's command, which for a prompt hook is "".
func commandFor(hook hookfile.Hook, to Destination) (string, error) {
	switch {
	case hook.Event == "" && hook.Claude:
		return "", errors.New("this event of Claude Code has no counterpart in Cursor")
	case hook.Event == "":
		return "", errors.New("it is not one of Cursor's events")
	case hook.Type == "prompt" && strings.TrimSpace(hook.Node.Get("prompt").Str()) != "":
		return "", nil
	case hook.Type == "prompt":
		return "", errors.New("the entry has no prompt")
	case hook.Type != "command":
		return "", fmt.Errorf("hooks of type %q have no counterpart in Cursor", hook.Type)
	case strings.TrimSpace(hook.Command) == "":
		return "", errors.New("the entry has no command")
	}
	text, err := selfContained(hook, to)
	if err != nil {
		return "", fmt.Errorf("its command cannot be carried over: %w", err)
	}
	return text, nil
}

// matcherFor returns the matcher for an entry that had Claude's shape, or "" for none. Cursor's own shape
// lacks what Claude tests on some events.
func matcherFor(hook hookfile.Hook) (pattern, note string) {
	if !hook.Claude || hook.Matcher == "" || hook.Matcher == "*" {
		return "", ""
	}
	switch event, _ := cursor.Host.Event(hook.Event); event.Subject {
	case host.SubjectNone, host.SubjectFixed:
		return "", fmt.Sprintf("runs on every occasion: its matcher %q has no counterpart in Cursor", hook.Matcher)
	case host.SubjectTool:
		if !slices.ContainsFunc(cursor.Host.Tools, func(tool string) bool {
			answer, _ := matcher.Fires(event, hook.Matcher, tool)
			return answer != matcher.No
		}) {
			note = fmt.Sprintf("may never run: its matcher %q names none of Cursor's documented tools", hook.Matcher)
		}
	}
	return hook.Matcher, note
}

// replyNote warns of a hook whose answer Cursor is documented to read only while it has Claude's shape.
func replyNote(hook hookfile.Hook) string {
	event, _ := cursor.Host.Event(hook.Event)
	if !hook.Claude || !cursor.ReadsClaudeReply(event) {
		return ""
	}
	return "now has Cursor's shape, so a reply in Claude Code's may not be read"
}

// entry copies a hook's fields in their order, then those that it has from its group.
func entry(hook hookfile.Hook, text, pattern string, to Destination) hookfile.Entry {
	var members []*jsondoc.Node
	for _, member := range slices.Concat(hook.Node.Members(), hook.Group.Members()) {
		switch name := member.Key.Text; {
		case name == Tag, name == "hooks", member != hook.Field(name):
		case name == "args" && len(hook.Args) > 0: // they are part of the command now
		case name == "command" && text != "":
			members = append(members, jsondoc.TextMember(name, text))
		case name == "matcher" && hook.Claude:
			if pattern != "" {
				members = append(members, jsondoc.TextMember(name, pattern))
			}
		default:
			members = append(members, jsondoc.Member(name, member))
		}
	}
	// Claude's shape has no limit on follow-ups, where Cursor's has a default.
	if event, _ := cursor.Host.Event(hook.Event); hook.Claude && event.Loops && hook.Field("loop_limit") == nil {
		members = append(members, jsondoc.Member("loop_limit", &jsondoc.Node{Kind: jsondoc.Null, Text: "null"}))
	}
	tag := jsondoc.NewObject(
		jsondoc.TextMember("owner", to.Owner),
		jsondoc.TextMember("plugin", to.Plugin),
		jsondoc.TextMember("version", to.Version))
	return hookfile.Entry{Event: hook.Event, Value: jsondoc.NewObject(append(members, jsondoc.Member(Tag, tag))...)}
}

// windowsNote says why an entry that may meet Windows will not run there. It
// names the script and never the command, which may hold a secret.
func windowsNote(hook hookfile.Hook, text string, to Destination) string {
	if text == "" || !to.Project && to.OS != command.Windows {
		return ""
	}
	name := ""
	inPlugin := command.Env{OS: command.Linux, Dir: "/plugin", PluginRoot: "/plugin"}
	for _, run := range command.Resolve(command.WithArgs(command.Linux, hook.Command, hook.Args), inPlugin).Runs {
		if script, ok := strings.CutPrefix(run.Script, "/plugin/"); ok {
			name = "(" + script + ") "
		}
	}
	resolved := command.Resolve(text, command.Env{OS: command.Windows, Dir: "/project"})
	switch {
	case to.Project && strings.HasPrefix(text, to.Launcher+" "):
		return ""
	case resolved.Has(command.NotPowerShell):
		return name + "will not run on Windows: PowerShell reads its command differently"
	case to.Project:
		return name + "will not run on Windows, unless sh is on PATH there and Cursor uses PowerShell 7"
	case slices.ContainsFunc(resolved.Runs, command.Run.OpensOnWindows):
		return name + "will not run on Windows, which opens such a script instead of running it"
	}
	return ""
}
