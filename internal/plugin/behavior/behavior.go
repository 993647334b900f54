// Package behavior says what a plugin would run and what would steer the agent, by reading its files.
// It runs nothing. What a script builds while it runs is not seen, so an empty result never means "safe".
package behavior

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/hookfile"
	"github.com/hookproof/hookproof/internal/plugin/frontmatter"
	"github.com/hookproof/hookproof/internal/plugin/inventory"
	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/text/quote"
)

// Plugin is what one plugin would run. Files are slash paths below its root.
type Plugin struct {
	Hooks    []Hook   `json:"hooks,omitempty"`
	Servers  []Server `json:"mcpServers,omitempty"`
	Rules    []Rule   `json:"alwaysOnRules,omitempty"`
	Programs []string `json:"programs,omitempty"` // from PATH, but for the shell and its standard tools
	// These steer the agent only when it or the user picks them.
	Skills     []string `json:"skills,omitempty"`
	Commands   []string `json:"commands,omitempty"`
	Agents     []string `json:"agents,omitempty"`
	OtherRules []string `json:"otherRules,omitempty"`
	Remarks    []Remark `json:"remarks,omitempty"`

	files   files
	running []hookfile.Hook // Hooks as they are declared, without those of unknown events
}

// Place is where something is written.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line,omitempty"`
}

// Hook is one hook of a plugin.
type Hook struct {
	Event   string `json:"event"`
	Matcher string `json:"matcher,omitempty"`
	Command string `json:"command,omitempty"`
	Prompt  string `json:"prompt,omitempty"`
	Place
	Code
	UnknownEvent bool `json:"unknownEvent,omitempty"` // so it would not run, and its code was not read
}

// Server is one MCP server of a plugin.
type Server struct {
	Name     string `json:"name"`
	Command  string `json:"command,omitempty"` // with its arguments
	URL      string `json:"url,omitempty"`
	Disabled bool   `json:"disabled,omitempty"`
	Place
	Code

	settings *jsondoc.Node
}

// Code is the part of a plugin that a command uses.
type Code struct {
	// Files holds the scripts that the command names, then the files that those name in turn.
	Files []string `json:"files,omitempty"`
	// Dynamic says that only running the command would tell for sure what it starts.
	Dynamic bool `json:"dynamic,omitempty"`
}

// reader gathers a Plugin.
type reader struct {
	Plugin
	named        map[string][]string // by each file that was read, the files that it names
	interpreters map[string]string   // by script, if a command names one
	programs     map[string]bool
	functions    map[string]bool // of shell scripts; a call of one is no program
	remarked     map[Remark]bool // without their lines
}

// Read looks at a plugin whose files, as they are or will be installed, are entries.
// Hooks for allowedEvents count as running, although the events are unknown.
func Read(plugin *inventory.Plugin, entries []tree.Entry, allowedEvents []string) *Plugin {
	r := &reader{
		Plugin: Plugin{files: newFiles(plugin.Root, entries)}, named: map[string][]string{},
		interpreters: map[string]string{}, programs: map[string]bool{},
		functions: map[string]bool{}, remarked: map[Remark]bool{},
	}
	r.readHooks(plugin, allowedEvents)
	r.readServers(plugin)
	r.readRules(plugin)
	r.Skills = r.readPrompts(plugin, "skills")
	r.Commands = r.readPrompts(plugin, "commands")
	r.Agents = r.readPrompts(plugin, "agents")
	for _, name := range slices.Sorted(maps.Keys(r.programs)) {
		if !r.functions[name] {
			r.Programs = append(r.Programs, name)
		}
	}
	slices.SortStableFunc(r.Remarks, func(a, b Remark) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	return new(r.Plugin)
}

func (r *reader) readHooks(plugin *inventory.Plugin, allowedEvents []string) {
	for _, source := range plugin.HooksSources() {
		if source.Problem != nil {
			r.remark(Place{File: r.files.nameOf(source.Path)}, NotRead, "cannot be read, so its hooks are not known")
			continue
		}
		hooks := hookfile.Hooks(source.Root, hookfile.CursorOrClaude)
		if len(hooks) == 0 && strings.Contains(source.Root.Canonical(), `"command"`) {
			r.remark(r.placeOf(source.Doc, source.Root), NotRead,
				"has commands in a shape that Cursor is not known to read")
		}
		for _, found := range hooks {
			prompt, line := found.Node.Get("prompt").Str(), command.WithArgs(command.Linux, found.Command, found.Args)
			hook := Hook{
				Event: cmp.Or(found.Event, found.Key.Text), Matcher: found.Matcher,
				Command: line, Prompt: prompt,
				Place:        r.placeOf(source.Doc, cmp.Or(found.Node.Get("command"), found.Node)),
				UnknownEvent: found.Event == "" && !slices.Contains(allowedEvents, found.Key.Text),
			}
			if !hook.UnknownEvent {
				r.findHidden(origin{Place: hook.Place, oneLine: true}, prompt)
				hook.Code = r.readStart(hook.Place, ".", line)
				r.running = append(r.running, found)
			}
			r.Hooks = append(r.Hooks, hook)
		}
	}
}

func (r *reader) readServers(plugin *inventory.Plugin) {
	servers, problems := plugin.Servers()
	for _, problem := range problems {
		r.remark(Place{File: r.files.nameOf(problem.Detail.Path)}, NotRead,
			"cannot be read, so its MCP servers are not known")
	}
	for _, inSource := range servers {
		found, installed := r.asInstalled(inSource)
		if !installed {
			continue
		}
		line := strings.Join(lists.Map(found.Words(), quoteKeepingVariables), " ")
		server := Server{
			Name: found.Name, Command: line, URL: found.URL.Str(), Disabled: found.Disabled,
			Place: r.placeOf(found.Doc, cmp.Or(found.Command, found.URL, found.Node)), settings: found.Node,
		}
		if !server.Disabled {
			dir := strings.TrimPrefix(found.Node.Get("cwd").Str(), "${CURSOR_PLUGIN_ROOT}")
			server.Code = r.readStart(server.Place, path.Join(".", dir), line)
			r.findPassedCredentials(found.Doc, found.Node)
		}
		r.Servers = append(r.Servers, server)
	}
}

// asInstalled returns a server as it stands in the installed file, which for a portable package is rewritten.
// It returns false for an invalid server, which is left out of that file.
func (r *reader) asInstalled(server inventory.Server) (inventory.Server, bool) {
	entry, found := r.files.entries[r.files.nameOf(server.Doc.Path)]
	if !found || entry.From != "" {
		return server, true
	}
	doc, err := jsondoc.Parse(server.Doc.Path, entry.Data)
	if err != nil {
		return server, true
	}
	for _, rewritten := range inventory.ServersIn(doc, doc.Root) {
		if rewritten.Name == server.Name {
			return rewritten, true
		}
	}
	return server, server.Disabled
}

// quoteKeepingVariables makes a server's argument one shell word. Cursor fills in ${NAME}, as a shell would.
func quoteKeepingVariables(word string) string {
	if strings.Contains(word, "${") && !strings.ContainsAny(word, "\"\\`(") {
		return `"` + word + `"`
	}
	if plain := strings.ReplaceAll(word, "=", ""); quote.Sh(plain) == plain {
		return word
	}
	return quote.Sh(word)
}

func (r *reader) readRules(plugin *inventory.Plugin) {
	for _, name := range r.readPrompts(plugin, "rules") {
		entry, _ := r.files.find(name)
		text, _ := textOf(entry)
		matter, _ := frontmatter.Parse(bytes.NewReader(text))
		if text == nil && entry.From != "" { // too large to read whole
			matter, _ = frontmatter.Read(entry.From)
		}
		if alwaysOn(matter) {
			r.Rules = append(r.Rules, Rule{File: entry.Path, Bytes: entry.Length(), Heading: firstHeading(text)})
		} else {
			r.OtherRules = append(r.OtherRules, name)
		}
	}
}

// readPrompts lists the files of a component that is text for the agent.
func (r *reader) readPrompts(plugin *inventory.Plugin, component string) []string {
	var names []string
	for _, name := range plugin.ComponentFiles(component) {
		entry, installed := r.files.find(name)
		if !installed {
			continue
		}
		names = append(names, name)
		text, whyNot := textOf(entry)
		if whyNot != "" {
			r.remark(Place{File: name}, NotRead, "was not read: "+whyNot)
		}
		r.findHidden(origin{Place: Place{name, 1}}, string(text))
	}
	return names
}

func (r *reader) placeOf(doc *jsondoc.Doc, node *jsondoc.Node) Place {
	line, _ := doc.Position(node.Start)
	return Place{r.files.nameOf(doc.Path), line}
}
