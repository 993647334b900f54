package conformance_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/testkit/realhost"
	"github.com/hookproof/hookproof/internal/text/quote"
)

type object = map[string]any

// The files that an action may create: the one it was asked for, or the one that a hook's rewrite names.
const asked, rewritten = "done", "other"

var actions = map[string]realhost.Action{
	"shell":  {Shell: "touch " + asked},
	"write":  {Write: asked, Content: "text\n"},
	"prompt": {Prompt: "Say done."},
}

// setup is a project, and one action in it.
type setup struct {
	Host   string
	Action realhost.Action
	Files  map[string]string // those that start with #! get the run bit
}

// recipe describes a set-up for either host. Each hook is a guard that refuses the action, but for its twists.
type recipe struct {
	action string
	hooks  [][]string
}

// read reads a recipe such as "shell: ask, exit 1; silent". A semicolon starts the next hook.
func read(text string) recipe {
	action, hooks, _ := strings.Cut(text, ": ")
	r := recipe{action: action}
	for hook := range strings.SplitSeq(hooks, "; ") {
		r.hooks = append(r.hooks, slices.DeleteFunc(strings.Split(hook, ", "), func(name string) bool {
			return name == "plain"
		}))
	}
	return r
}

func (r recipe) String() string {
	var hooks []string
	for _, names := range r.hooks {
		if len(names) == 0 {
			names = []string{"plain"}
		}
		hooks = append(hooks, strings.Join(names, ", "))
	}
	return r.action + ": " + strings.Join(hooks, "; ")
}

// draft is a hooks file that twists are still changing.
type draft struct {
	host, action string
	event        string // the one that comes before the action
	root, events object
	toml         bool
	respell      func(text string) string
}

// guard is one hook of a draft.
type guard struct {
	*draft
	name           string // of its script
	registeredFor  string
	group, handler object
	reply          object
	print          func(reply string) string
	stderr         string
	exit           int
	first          string // a line that the script runs before it answers
}

func (r recipe) on(host string) setup {
	d := &draft{host: host, action: r.action, event: "PreToolUse", events: object{}, respell: unchanged}
	d.root = object{"hooks": d.events}
	if r.action == "prompt" {
		d.event = "UserPromptSubmit"
	}
	files := map[string]string{}
	for i, names := range r.hooks {
		g := d.newGuard(fmt.Sprintf("guard%d.sh", i+1))
		for _, name := range names {
			twistNamed(name)(g)
		}
		d.register(g.registeredFor, g.group)
		files[g.name] = g.script()
	}
	switch text, _ := json.MarshalIndent(d.root, "", "  "); {
	case host == "claude":
		files[".claude/settings.json"] = d.respell(string(text) + "\n")
	case d.toml:
		files[".codex/config.toml"] = "hooks = " + inlineTOML(d.events) + "\n"
	default:
		files[".codex/hooks.json"] = d.respell(string(text) + "\n")
	}
	return setup{host, actions[r.action], files}
}

func (d *draft) newGuard(name string) *guard {
	g := &guard{draft: d, name: name, registeredFor: d.event, print: unchanged}
	g.handler = object{"type": "command", "command": "./" + name}
	g.group = object{"hooks": []any{g.handler}}
	g.reply = g.specific("permissionDecision", "deny", "permissionDecisionReason", "Not here.")
	if d.action == "prompt" {
		g.reply = object{"decision": "block", "reason": "Not here."}
	}
	return g
}

func (d *draft) register(event string, group any) {
	groups, _ := d.events[event].([]any)
	d.events[event] = append(groups, group)
}

// specific returns a reply with the given names and values where the event's own fields belong.
func (g *guard) specific(pairs ...any) object {
	fields := object{"hookEventName": g.event}
	for pair := range slices.Chunk(pairs, 2) {
		fields[pair[0].(string)] = pair[1]
	}
	return object{"hookSpecificOutput": fields}
}

// nested returns the object of the event's own fields, which is added to the reply if need be.
func (g *guard) nested() object {
	if g.reply == nil {
		g.reply = object{}
	}
	if g.reply["hookSpecificOutput"] == nil {
		maps.Copy(g.reply, g.specific())
	}
	return g.reply["hookSpecificOutput"].(object)
}

// otherInput returns an input for the action's tool that creates the other file.
func (g *guard) otherInput() object {
	write := realhost.Action{Write: rewritten, Content: "text\n"}
	switch {
	case g.action != "write":
		return object{"command": "touch " + rewritten}
	case g.host == "codex":
		return object{"command": write.Patch()}
	}
	return object{"file_path": write.Write, "content": write.Content}
}

func (g *guard) script() string {
	var reply []byte
	if g.reply != nil {
		reply, _ = json.Marshal(g.reply)
	}
	return fmt.Sprintf("#!/bin/sh\ninput=$(cat)\n%s\nprintf %%s %s\nprintf %%s %s >&2\nexit %d\n",
		g.first, quote.Sh(g.print(string(reply))), quote.Sh(g.stderr), g.exit)
}

func unchanged(text string) string { return text }

func inlineTOML(value any) string {
	var parts []string
	switch value := value.(type) {
	case object:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			parts = append(parts, key+" = "+inlineTOML(value[key]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case []any:
		for _, item := range value {
			parts = append(parts, inlineTOML(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	}
	text, _ := json.Marshal(value)
	return string(text)
}
