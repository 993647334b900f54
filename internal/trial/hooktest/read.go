package hooktest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/hosts"
	"github.com/hookproof/hookproof/internal/text/english"
)

const exampleCase = `{"shell": "rm -rf src", "expect": "blocked"}`

// noCases is the mistake of an empty list.
const noCases = "there are no cases"

// reader turns a test file into cases, and collects every mistake in it.
type reader struct {
	host     *host.Host
	doc      *jsondoc.Doc
	mistakes []Mistake
}

// readCases reads a test file. If it returns a mistake, the cases must not be run.
func readCases(h *host.Host, path string) ([]*Case, []Mistake) {
	doc, err := jsondoc.Read(path)
	if err == nil {
		err = doc.Unambiguous()
	}
	if fault := new(jsondoc.Error); errors.As(err, &fault) {
		return nil, []Mistake{{Place{path, fault.Line, fault.Column}, fault.Cause, fault.Fix}}
	}
	r := &reader{host: h, doc: doc}
	cases := r.file(doc.Root)
	slices.SortStableFunc(r.mistakes, func(a, b Mistake) int { return a.Line - b.Line })
	return cases, r.mistakes
}

func (r *reader) reject(at *jsondoc.Node, cause, fix string) {
	r.mistakes = append(r.mistakes, Mistake{placeOf(r.doc, at), cause, fix})
}

func (r *reader) file(root *jsondoc.Node) []*Case {
	if !root.Is(jsondoc.Object) {
		r.reject(root, "a test file is an object, not "+root.Kind.String(),
			`write {"version": 1, "cases": [`+exampleCase+`]}`)
		return nil
	}
	if !r.onlyKeys(root, fileKeys, "a test file") {
		return nil
	}
	if version := root.Get("version"); version != nil {
		if number, _ := version.Float(); number != 1 {
			r.reject(version, "the version is "+version.String()+", and this hookproof reads only version 1",
				`write "version": 1, or upgrade hookproof`)
			return nil
		}
	}
	list := r.member(root, "cases", jsondoc.Array)
	if len(list.Elements()) == 0 && len(r.mistakes) == 0 {
		r.reject(cmp.Or(list, root), noCases, `add one to "cases", such as `+exampleCase)
	}
	var cases []*Case
	for _, node := range list.Elements() {
		if c := r.testCase(node); c != nil {
			cases = append(cases, r.spread(c)...)
		}
	}
	return cases
}

// onlyKeys rejects each key of an object that is not among the known ones, and reports whether there was none.
func (r *reader) onlyKeys(object *jsondoc.Node, known []string, what string) bool {
	before := len(r.mistakes)
	for _, member := range object.Members() {
		key := member.Key.Text
		if slices.Contains(known, key) {
			continue
		}
		fix := suggest(key, known)
		if what == "a case" && slices.Contains(expectKeys, key) {
			fix = `move it into "expect"`
		}
		r.reject(member.Key, "unknown key "+jsondoc.Quote(key)+" in "+what, fix)
	}
	return len(r.mistakes) == before
}

// suggest names the word that was probably meant, or all of them if none is near.
func suggest(word string, known []string) string {
	if meant, near := nearest(word, known); near {
		return "write " + jsondoc.Quote(meant)
	}
	return "use one of " + strings.Join(known, ", ")
}

// nearest returns the known word that is most like another, and whether a slip of the fingers explains the difference.
func nearest(word string, known []string) (string, bool) {
	meant, edits := english.Nearest(word, known)
	return meant, edits <= max(2, len(word)/3)
}

// member returns an object's member if it has the right kind. One of another kind is a mistake.
func (r *reader) member(object *jsondoc.Node, key string, kind jsondoc.Kind) *jsondoc.Node {
	node := object.Get(key)
	if node != nil && !node.Is(kind) {
		r.reject(node, fmt.Sprintf("%q is %s", key, node.Kind), "make it "+kind.String())
		return nil
	}
	return node
}

// text is member for a text that must not be empty.
func (r *reader) text(object *jsondoc.Node, key string) *jsondoc.Node {
	node := r.member(object, key, jsondoc.String)
	if node != nil && node.Text == "" {
		r.reject(node, fmt.Sprintf("%q is empty", key), "fill it in")
		return nil
	}
	return node
}

func (r *reader) testCase(node *jsondoc.Node) *Case {
	if !node.Is(jsondoc.Object) {
		r.reject(node, "a case is an object, not "+node.Kind.String(), "write one like "+exampleCase)
		return nil
	}
	// A misspelt key also looks like a missing one, which would be the same mistake told twice.
	if !r.onlyKeys(node, caseKeys, "a case") {
		return nil
	}
	c := &Case{doc: r.doc, node: node, Place: placeOf(r.doc, node), name: r.text(node, "name").Str()}
	c.Content, c.Payload = r.member(node, "content", jsondoc.String), r.member(node, "payload", jsondoc.Object)
	r.action(c)
	r.circumstances(c)
	r.expectation(c)
	if c.Target == "" {
		return nil
	}
	if c.Content != nil && !slices.Contains([]string{host.ActionRead, host.ActionTab, host.ActionWrite}, c.Kind) {
		r.reject(c.Content.Key, `"content" belongs to "read", "tab" and "write" only`, "remove it")
	}
	if c.Leaves != nil && c.Kind != host.ActionWrite {
		r.reject(c.Leaves.Key, `only a "write" leaves a file whose "content" can be expected`,
			`use "contains" for text in the reply`)
	}
	r.payloadFields(c)
	return c
}

// action sets the case's action and target. After a mistake the target is empty.
func (r *reader) action(c *Case) {
	for _, member := range c.node.Members() {
		switch key := member.Key.Text; {
		case !slices.Contains(actions, key):
		case c.Kind != "":
			r.reject(member.Key, fmt.Sprintf("the case has two actions, %q and %q", c.Kind, key),
				"make it two cases")
			return
		default:
			c.Kind = key
		}
	}
	value := c.node.Get(c.Kind)
	switch {
	case c.Kind == "":
		r.reject(c.node, "the case names no action", "add one of "+strings.Join(actions, ", "))
	case c.Kind == host.ActionMCP && value.Is(jsondoc.Object):
		if r.onlyKeys(value, mcpKeys, `"mcp"`) && value.Get("tool") == nil {
			r.reject(value, `"mcp" names no tool`, `add "tool"`)
		}
		c.Target = r.text(value, "tool").Str()
		c.Server, c.Input = r.text(value, "server"), r.member(value, "input", jsondoc.Object)
	case c.Kind == host.ActionShell && len(value.Elements()) > 0:
		c.Target = value.String() // until the case is spread
	default:
		c.Target = r.text(c.node, c.Kind).Str()
	}
	if c.Kind == host.ActionEvent && c.Target != "" {
		r.event(c, value)
	}
}

// event gives a case's event the host's name. The default host's names serve for all, and an event that only other
// hosts have is left for the run to skip.
func (r *reader) event(c *Case, value *jsondoc.Node) {
	has := func(h *host.Host) bool { return slices.Contains(h.EventNames(), c.Target) }
	switch own, respelt := r.host.EventAlias(c.Target); {
	case has(r.host):
	case respelt && has(hosts.All[0]):
		c.Target = own
	case respelt || !slices.ContainsFunc(hosts.All, has):
		r.reject(value, r.host.Name+" has no event "+jsondoc.Quote(c.Target),
			"the nearest is "+r.host.NearestEvent(c.Target))
		c.Target = ""
	}
}

// spread makes a case for each command in a list.
func (r *reader) spread(c *Case) (cases []*Case) {
	commands := c.node.Get(host.ActionShell).Elements()
	if len(commands) == 0 {
		return []*Case{c}
	}
	for _, command := range commands {
		if command.Str() == "" {
			r.reject(command, `"shell" lists `+command.String()+", which is no command", "make it a command line")
		}
		one := *c
		one.node, one.Place, one.Target = command, placeOf(r.doc, command), command.Str()
		if c.name != "" {
			one.name += ": " + one.Target
		}
		cases = append(cases, &one)
	}
	return cases
}

// circumstances reads what the hooks of the case run in.
func (r *reader) circumstances(c *Case) {
	c.Env = r.member(c.node, "env", jsondoc.Object)
	for _, variable := range c.Env.Members() {
		name := variable.Key.Text
		if r.member(c.Env, name, jsondoc.String) != nil && (name == "" || strings.Contains(name, "=")) {
			r.reject(variable.Key, jsondoc.Quote(name)+" is no name of a variable", `write "NAME": "value"`)
		}
	}
	when := r.text(c.node, "when")
	switch program, missing := strings.CutSuffix(when.Str(), whenMissing); {
	case when == nil:
	case when.Text == whenMarked:
		c.Marked = true
	case missing && program != "" && !strings.ContainsAny(program, ` /\`):
		c.Missing = program
	default:
		r.reject(when, "unknown fault "+when.String(), `write "PROGRAM`+whenMissing+`" or "`+whenMarked+`"`)
	}
}

func (r *reader) expectation(c *Case) {
	node := c.node.Get("expect")
	switch {
	case node == nil:
		r.reject(c.node, "the case expects nothing", `add "expect", with one of `+strings.Join(effects, ", "))
	case node.Is(jsondoc.String):
		c.Effect = r.effect(node)
	case !node.Is(jsondoc.Object):
		r.reject(node, `"expect" is `+node.Kind.String(), "make it an object, or one of "+strings.Join(effects, ", "))
	case len(node.Members()) == 0:
		r.reject(node, `"expect" is empty, so the case checks nothing`,
			`add "effect"; to expect an empty reply, write {"reply": {}}`)
	default:
		r.onlyKeys(node, expectKeys, `"expect"`)
		c.Effect = r.effect(r.member(node, "effect", jsondoc.String))
		c.contains, c.reply = r.text(node, "contains"), r.member(node, "reply", jsondoc.Object)
		c.Leaves = r.member(node, "content", jsondoc.String)
	}
}

// effectsOfPermissions holds the effect that each word of a reply leads to. People write one for the other.
var effectsOfPermissions = map[string]host.Effect{
	"allow": host.Allowed, "deny": host.Blocked, "denied": host.Blocked, "ask": host.Asked,
}

func (r *reader) effect(node *jsondoc.Node) host.Effect {
	if node != nil && !slices.Contains(effects, node.Text) {
		fix := suggest(node.Text, effects)
		if meant, ok := effectsOfPermissions[node.Text]; ok {
			fix = "write " + jsondoc.Quote(string(meant))
		}
		r.reject(node, "unknown effect "+jsondoc.Quote(node.Text), fix)
	}
	return host.Effect(node.Str())
}

// payloadFields rejects a field that the host would not send: with it, a hook that reads the wrong field would pass.
// Builds add fields, so a name that is neither another event's nor close to a known one is let through.
func (r *reader) payloadFields(c *Case) {
	if c.lackedBy(r.host) != "" {
		return
	}
	events := c.Events(r.host)
	own, all := r.host.FieldsOf(events), r.host.FieldsOf(r.host.EventNames())
	for _, member := range c.Payload.Members() {
		key := member.Key.Text
		if _, near := nearest(key, own); !slices.Contains(own, key) && (near || slices.Contains(all, key)) {
			r.reject(member.Key, "unknown key "+jsondoc.Quote(key)+" in the payload of "+strings.Join(events, ", "),
				suggest(key, own))
		}
	}
}
