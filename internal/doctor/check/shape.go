package check

import (
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/schema"
)

var codeWrongShape = define(diag.Code{ID: "HP109", Name: "wrong-shape",
	Summary: "A hooks document does not have the shape that its host reads.",
	Explanation: "The shape is `{\"version\": 1, \"hooks\": {\"EVENT\": [{\"command\": \"…\"}]}}`; " +
		"`schema/hooks.schema.json` has the details. An entry has `command`, or `\"type\": \"prompt\"` with " +
		"`prompt`. Claude Code's nested `{\"matcher\", \"hooks\": […]}` works only in Claude's settings and in " +
		"plugins, and only under Claude's event names."})

func checkShape(p *Pass, source *survey.Source) {
	switch {
	case source.Root == nil:
	case !source.Root.Is(jsondoc.Object), source.Events != nil && !source.Events.Is(jsondoc.Object):
		place, name := source.Root, "the document"
		if place.Is(jsondoc.Object) {
			place, name = source.Events, "hooks"
		}
		f := codeWrongShape.Errorf("%s is %s, not an object", name, place.Kind).
			WithFix(`list hooks under their event: "hooks": {%s}`, sampleList(p.Host))
		f.RejectsFile = true
		p.ReportSource(source, place, f)
	case source.Events == nil:
		checkNoHooksKey(p, source)
	case p.Host.Document.Nested: // the host's description tells its losses
	case source.Claude:
		checkNestedShape(p, source)
	default:
		// The version has a check of its own, and a manifest may hold the events without a document around them.
		document := &jsondoc.Node{
			Kind: jsondoc.Object, Items: []*jsondoc.Node{jsondoc.Member("hooks", source.Events)},
		}
		for _, violation := range schema.Hooks.Validate(document) {
			reportViolation(p, source, violation)
		}
	}
}

func checkNoHooksKey(p *Pass, source *survey.Source) {
	f := codeWrongShape.Warnf(`the document has no "hooks" object`).WithFix(`add "hooks": {}, or delete the file`)
	place := source.Root
	for _, member := range source.Root.Members() {
		name := member.Key.Text
		if _, isEvent := p.Host.EventAlias(name); isEvent {
			f = codeWrongShape.Errorf(`the event %s stands outside "hooks"`, name).
				WithFix(`move the events into "hooks": {…}`)
		} else if strings.EqualFold(name, "hooks") {
			f = codeWrongShape.Errorf(`%s reads "hooks", not %q`, p.Host, name).WithFix(`spell the key "hooks"`).
				WithEdits(rewrite(source.Doc, member.Key, "hooks"))
		} else if len(member.Items) > 0 && !isAnnotation(name) {
			f = codeWrongShape.Errorf(`the document has no "hooks" object, and %s does not read %q`, p.Host, name).
				WithFix(`put the events in "hooks": {…}`)
		} else {
			continue
		}
		f.RejectsFile, place = true, member.Key
		break
	}
	p.ReportSource(source, place, f)
}

// reportViolation words a departure from the schema, unless another check explains it better.
func reportViolation(p *Pass, source *survey.Source, v schema.Violation) {
	node := v.Node
	f := codeWrongShape.Errorf("%s", v)
	switch {
	case node.Parent == source.Events:
		f = codeWrongShape.Errorf("%s is %s, not a list of hooks", node.Key.Text, node.Kind).
			WithFix(`write "%s": [{"command": "…"}]`, node.Key.Text)
	case node.Key == nil && !node.Is(jsondoc.Object):
		f = codeWrongShape.Errorf("this hook is %s, not an object", node.Kind).WithFix(`write {"command": "…"}`)
	case node.Key != nil:
		f = wrongValue(node, f)
	case node.Get("hooks") != nil:
		if _, known := p.Event(node.Parent.Key.Text); !known {
			return // a pasted block of Claude Code's is one fault, told at its event
		}
		f = codeWrongShape.Errorf("this entry has no command: it nests its hooks as Claude Code does").
			WithFix(`make each inner hook an entry of its own: {"command": "…", "matcher": "…"}`)
	case node.Get("type") != nil && !slices.Contains([]string{"command", "prompt"}, node.Get("type").Str()),
		misspeltCommand(p.Host, node) != nil:
		return
	case node.Get("type").Str() == "prompt":
		f = codeWrongShape.Errorf("this prompt hook has no prompt").WithFix(`add "prompt": "…"`)
	case node.Get("prompt") != nil:
		f = codeWrongShape.Errorf("this entry has a prompt but no command").WithFix(`add "type": "prompt"`)
	default:
		f = codeWrongShape.Errorf("this entry has no command").WithFix(`add "command": "…"`)
	}
	p.ReportSource(source, node, f)
}

// wrongValue words a field of an entry whose value the schema refuses.
func wrongValue(node *jsondoc.Node, fallback diag.Finding) diag.Finding {
	wanted, known := map[string]string{
		"command": "one line of shell text, arguments included", "prompt": "text", "model": "text",
		"type":    `"command" or "prompt"`,
		"matcher": "one regular expression, as text", "timeout": "a number of seconds above zero, without quotes",
		"loop_limit": "a number or null", "failClosed": "true or false, without quotes",
	}[node.Key.Text]
	if !known {
		return fallback
	}
	found := node.String()
	if len(found) > 20 || node.Is(jsondoc.Array) || node.Is(jsondoc.Object) {
		found = node.Kind.String()
	}
	return codeWrongShape.Errorf("%s cannot be %s", node.Key.Text, found).WithFix("make it %s", wanted)
}

// nestedList is how a document in Claude's shape lists the hooks of an event.
const nestedList = `"Event": [{"matcher": "…", "hooks": [{"type": "command", "command": "…"}]}]`

func sampleList(h *host.Host) string {
	if h.Document.Nested {
		return nestedList
	}
	return `"stop": [{"command": "…"}]`
}

// checkNestedShape judges what Cursor imports from Claude Code, and there only the events that it runs.
func checkNestedShape(p *Pass, source *survey.Source) {
	report := func(node *jsondoc.Node, message string) {
		p.ReportSource(source, node, codeWrongShape.Errorf("%s", message).WithFix("Claude's shape is %s", nestedList))
	}
	for _, event := range source.Events.Members() {
		if _, runs := cursor.FromClaudeEvent(event.Key.Text); !runs {
			continue
		}
		if !event.Is(jsondoc.Array) {
			report(event, event.Key.Text+" is "+event.Kind.String()+", not a list")
		}
		for _, group := range event.Elements() {
			if !group.Get("hooks").Is(jsondoc.Array) {
				report(group, `this group has no "hooks" list`)
			}
			matcher := group.Get("matcher")
			if matcher != nil && !matcher.Is(jsondoc.String) && !matcher.Is(jsondoc.Null) {
				report(matcher, "matcher is "+matcher.Kind.String()+", not text")
			}
			for _, entry := range group.Get("hooks").Elements() {
				kind := entry.Get("type").Str()
				isCommand := kind == "" || kind == "command"
				if isCommand && entry.Get("command").Str() == "" && misspeltCommand(p.Host, entry) == nil {
					report(entry, "this entry has no command")
				}
			}
		}
	}
}
