package behavior

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/hook/command"
	source "github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/hook/script/ir"
	"github.com/hookproof/hookproof/internal/hook/script/parse"
	"github.com/hookproof/hookproof/internal/hook/script/shell"
	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/text/pattern"
)

// hole stands in a word for what only running would tell.
const hole = "$"

// maxNesting is how deep code within code is read, as in sh -c within sh -c.
const maxNesting = 4

// code is a text in one language. All of it is read, whether or not it would be reached.
type code struct {
	*script
	language command.Language
	start    origin
	text     string
	nesting  int
	seen     map[*ir.Node]bool
	aliases  map[string]string // what an import has bound to a name, such as "requests.post" to "post"
	assigned map[string]bool   // the variables that a shell has set so far
}

// read notes the files, the programs and the remarks of a text, and reports whether it could be parsed.
func (s *script) read(language command.Language, start origin, text string, nesting int) bool {
	if nesting > maxNesting {
		return false
	}
	root := parse.Text(language, text).Root
	c := &code{s, language, start, text, nesting, map[*ir.Node]bool{}, map[string]string{}, map[string]bool{}}
	c.walk(root, false)
	return root != nil
}

// walk reads a node and all below it. If asCode, the node's value or output is run as code.
func (c *code) walk(node *ir.Node, asCode bool) {
	if node == nil || c.seen[node] {
		return
	}
	c.seen[node] = true
	switch node.Kind {
	case ir.Text:
		c.noteFiles(node.Text, false)
	case ir.Name, ir.Member:
		c.noteVariable(node, c.nameOf(node))
	case ir.Import:
		c.noteModule(c.nameOf(node))
	case ir.Assign, ir.Declare:
		c.walk(node.Kid(1), asCode) // TOKEN=${TOKEN:-} still takes the value from the environment
		c.bind(node.Kid(0), c.nameOf(node.Kid(1)), c.isImported(node.Kid(1)))
		if node.Kid(1).Is(ir.Function) && node.Kid(0).Is(ir.Name) {
			c.functions[strings.TrimPrefix(node.Kid(0).Text, shell.FunctionPrefix)] = true
		}
	case ir.Call:
		asCode = c.readCall(node, asCode)
	case ir.Command:
		c.readCommand(node, node.Kids, asCode)
	case ir.Pipe:
		asCode = asCode || c.readerOfInput(node.Kids[len(node.Kids)-1]) != ""
	case ir.Redirect:
		c.readRedirect(node)
	case ir.Function:
		asCode = false
	}
	for _, kid := range node.Kids {
		c.walk(kid, asCode)
	}
}

func (c *code) at(node *ir.Node) origin {
	place := source.Place{File: &source.File{Text: c.text}, Offset: min(node.At, len(c.text))}
	if c.language.IsJavaScript() && node.Kid(0).Is(ir.Name) && node.Kid(1).Is(ir.Name) {
		place = place.Find(node.Kid(0).Text) // a call of names alone has the place of an earlier token
	}
	return c.start.after(c.text[:place.Offset])
}

// nameOf returns the full name of a variable, a member or a function, with imports resolved, or "".
// A call is named as its function is, so a session's post is requests.Session.post.
func (c *code) nameOf(node *ir.Node) string {
	const longest = 200
	for path := ""; node != nil && len(path) < longest; node = node.Kid(0) {
		switch {
		case node.Is(ir.Name):
			return cmp.Or(c.aliases[node.Text], node.Text) + path
		case node.Is(ir.Import):
			return strings.TrimPrefix(c.wordOf(node.Kid(0)), "node:") + path
		case node.Is(ir.Member) && node.Kid(1).Is(ir.Text):
			path = strings.TrimPrefix("."+node.Kid(1).Text, ".default") + path
		case node.Is(ir.Call) && c.isWrapper(node):
			return c.nameOf(node.Kid(1)) + path
		case !node.Is(ir.Call):
			return ""
		}
	}
	return ""
}

// isWrapper reports whether a call hands back the module or function that it is given, as a bundler's helpers do.
func (c *code) isWrapper(call *ir.Node) bool {
	function := call.Kid(0)
	return call.Kid(1).Is(ir.Import) || function.Is(ir.Name) && function.Text == "promisify" ||
		function.Is(ir.Member) && c.wordOf(function.Kid(1)) == "promisify"
}

// isImported reports whether a value comes from a module.
func (c *code) isImported(node *ir.Node) bool {
	for node.Is(ir.Member) || node.Is(ir.Call) && !c.isWrapper(node) {
		node = node.Kid(0)
	}
	return node.Is(ir.Import) || node.Is(ir.Call) || node.Is(ir.Name) && c.aliases[node.Text] != ""
}

// bind notes that a target, which may be a pattern, takes the thing of a name.
func (c *code) bind(target *ir.Node, name string, imported bool) {
	switch {
	case target.Is(ir.Name):
		c.assigned[target.Text], c.seen[target] = true, true
		if imported {
			c.aliases[target.Text] = name
			c.noteModule(name)
		}
	case target.Is(ir.Object):
		for _, pair := range target.Kids {
			member := strings.TrimSuffix(name+"."+c.wordOf(pair.Kid(0)), ".default")
			c.noteVariable(pair, member)
			c.bind(pair.Kid(1), member, imported)
		}
	}
}

func (c *code) noteModule(name string) {
	if c.language == command.Python { // two dots at the start are the folder above
		name = strings.ReplaceAll(strings.TrimLeft(name, "."), ".", "/")
	}
	c.noteFiles(name, true)
}

// noteVariable notes the use of a credential, if a name is that of an environment variable.
func (c *code) noteVariable(node *ir.Node, name string) {
	owner, variable := path.Split(strings.ReplaceAll(name, ".", "/"))
	isEnvironment := lists.Has("process/env/ Bun/env/ os/environ/ os/environ/get/ os/getenv/ Deno/env/get/", owner) ||
		c.language == command.Shell && !c.assigned[name]
	if isEnvironment && credentialVariable().MatchString(variable) {
		c.remark(c.at(node).Place, Credentials, "reads the credential "+variable)
	}
}

// wordOf returns the text of a value, with a hole for each part that is computed.
func (c *code) wordOf(node *ir.Node) string {
	switch {
	case node.Is(ir.Text):
		return node.Text
	case node.Is(ir.Concat):
		return strings.Join(lists.Map(node.Kids, c.wordOf), "")
	case node.Is(ir.Name) && c.language == command.Shell:
		return hole + "{" + node.Text + "}"
	case node.Is(ir.Unknown) && strings.HasPrefix(c.text[min(node.At, len(c.text)):], "~"):
		return strings.TrimRight(strings.Fields(c.text[node.At:min(node.At+200, len(c.text))])[0], `;)"`)
	}
	return hole
}

// textsIn returns the literals below a node, in their order.
func textsIn(node *ir.Node) (texts []string) {
	for below := range node.All() {
		if below.Is(ir.Text) {
			texts = append(texts, below.Text)
		}
	}
	slices.Reverse(texts)
	return texts
}

// The library functions that are worth a remark.
var (
	networkCall = pattern.Lazy(`^(?:(?:globalThis\.|node-|undici\.)?fetch|https?\.(?:request|get)|WebSocket|` +
		`(?:axios(?:\.create)?|(?:requests|httpx|aiohttp)(?:\.\w*(?:[Ss]ession|Client))?)` +
		`\.(?:get|post|put|patch|request)|axios|invoke-(?:webrequest|restmethod)|iwr|irm)$|` +
		`(?:^|\.)(?:urlopen|HTTPS?Connection|download(?:string|file))$`)
	launchCall = pattern.Lazy(`(?:^|(?i:child_?process)\.)(?:exec|execFile|spawn)(?:Sync)?$|^(?:execa(?:\.execa)?|` +
		`(?:shelljs|@actions/exec)\.exec|Bun\.spawn(?:Sync)?|os\.(?:system|popen)|` +
		`subprocess\.(?:run|call|check_call|check_output|Popen))$`)
	fileCall = pattern.Lazy(`(?:^|\.)(?:readFile(?:Sync)?|open|read_text|read_bytes|expanduser|join|get-content)$`)
)

// readCall reads the call of a function, and reports whether its arguments are run as code.
func (c *code) readCall(call *ir.Node, asCode bool) bool {
	name, first := c.nameOf(call.Kid(0)), call.Kid(1)
	if name == "" && call.Kid(0).Is(ir.Member) {
		name = "." + c.wordOf(call.Kid(0).Kid(1))
	}
	c.noteVariable(call, name+"."+c.wordOf(first))
	switch {
	case lists.Has("eval Function iex invoke-expression", name), name == "exec" && c.language == command.Python:
		return true
	case networkCall().MatchString(name):
		c.remarkRequest(c.at(call).Place, strings.Join(textsIn(call), " "), asCode)
	case fileCall().MatchString(name):
		c.findCredentialFile(c.at(call).Place, strings.Join(slices.DeleteFunc(textsIn(call), isSetting), "/"))
	case c.language == command.PowerShell && command.StartsOthers(name):
		c.readCommand(call, append([]*ir.Node{ir.Leaf(ir.Text, call.At, name)}, call.Kids[1:]...), asCode)
	case !launchCall().MatchString(name):
	case first.Is(ir.List):
		c.readCommand(call, first.Kids, asCode)
	case call.Kid(2).Is(ir.List):
		c.readCommand(call, append([]*ir.Node{first}, call.Kid(2).Kids...), asCode)
	default:
		c.read(command.Shell, origin{c.at(call).Place, true}, c.wordOf(first), c.nesting+1)
	}
	return asCode
}

// isSetting tells a method's name, a mode or an encoding from a part of a path.
func isSetting(text string) bool {
	return lists.Has("r rb utf8 utf-8 encoding path home homedir", text) || fileCall().MatchString(text)
}
