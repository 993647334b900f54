package source

import (
	"bytes"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/hookfile"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/plugin/inventory"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// Plugin is one plugin as it is to be installed.
type Plugin struct {
	record.Plugin
	Files []tree.Entry // by path below the plugin's root
	Hooks []hookfile.Hook
	On    []hookfile.Hook // those of Hooks that are not switched off, once a goal has placed them
	// Original is where its hooks and other parts are declared: in a source, or in an installed copy.
	Original *inventory.Plugin
	// Found is the plugin as a source has it, before its manifest is completed. It is nil for an installed copy.
	Found *inventory.Plugin
}

// Find returns the index of a file, or -1.
func (p *Plugin) Find(name string) int {
	return slices.IndexFunc(p.Files, func(e tree.Entry) bool { return e.Path == name })
}

// Put adds a file, or replaces the one with its path.
func (p *Plugin) Put(file tree.Entry) {
	if at := p.Find(file.Path); at >= 0 {
		p.Files[at] = file
	} else {
		p.Files = append(p.Files, file)
	}
}

// completeManifest gives the plugin a .cursor-plugin/plugin.json that stands
// alone: the installed inventory carries no component of the source's entry.
func (p *Plugin) completeManifest(found *inventory.Plugin, root string) (doc *jsondoc.Doc, err error) {
	var content []byte
	at := p.Find(layout.Manifest)
	switch {
	case at >= 0:
		if content, err = p.Files[at].Content(); err != nil {
			return nil, err
		}
	case found.Manifest != nil:
		content = found.Manifest.Data
	default:
		members := slices.DeleteFunc(found.Entry.Members(), func(member *jsondoc.Node) bool {
			return member.Key.Text == "source" || member.Key.Text == "strict"
		})
		content = jsondoc.Format(jsondoc.NewObject(members...))
	}
	doc, err = jsondoc.Parse(filepath.Join(root, filepath.FromSlash(layout.Manifest)), content)
	for _, name := range inventory.Components {
		if declared := found.Entry.Get(name); err == nil && declared != nil && doc.Root.Get(name) == nil {
			doc, err = doc.Edited(doc.Append(doc.Root, jsondoc.Member(name, declared))...)
		}
	}
	if err == nil && found.Entry != nil {
		// The loader wants one name for each plugin, and a marketplace of Claude Code's may give it two.
		if name := doc.Root.Get("name"); name != nil && name.Str() != p.Name {
			doc, err = doc.Edited(jsondoc.Edit{Start: name.Start, End: name.End, Text: jsondoc.Quote(p.Name)})
		}
	}
	if err == nil && (at < 0 || !bytes.Equal(doc.Data, content)) {
		p.Put(tree.Text(layout.Manifest, doc.Data))
	}
	return doc, err
}

// Declare leaves Cursor only the given hooks to find in the plugin, and notes there which were switched off.
// The files that declared them all are set aside under other names, so this can be undone without the source.
func (p *Plugin) Declare(hooks []hookfile.Hook, off []record.Disabled) error {
	at := p.Find(layout.Manifest)
	content, err := p.Files[at].Content()
	if err != nil {
		return err
	}
	doc, err := jsondoc.Parse(layout.Manifest, content)
	if err != nil {
		return err
	}
	document := hookfile.Document(hooks)
	if len(off) > 0 {
		var note jsondoc.Node
		if err := note.UnmarshalJSON(record.Encode(map[string]any{"disabled": off})); err != nil {
			return err
		}
		document.Items = append(document.Items, jsondoc.Member(record.Tag, &note))
	}
	edits := doc.Append(doc.Root, jsondoc.Member("hooks", document))
	if declared := doc.Root.Get("hooks"); declared != nil {
		edits = []jsondoc.Edit{doc.Replace(declared, document)}
	}
	p.Files[at].Path += inventory.Aside
	p.Put(tree.Text(layout.Manifest, jsondoc.Apply(content, edits...)))
	// The manifest's value already replaces discovery, so a file that a link needs can stay.
	linkedTo := slices.ContainsFunc(p.Files, func(e tree.Entry) bool {
		return e.Kind == tree.Link && path.Join(path.Dir(e.Path), e.Link) == cursor.PluginHooks
	})
	if at := p.Find(cursor.PluginHooks); at >= 0 && !linkedTo {
		p.Files[at].Path += inventory.Aside
	}
	return nil
}

// DisabledIn returns the note that Declare has left in an installed plugin.
func DisabledIn(root string) (off []record.Disabled) {
	if doc, err := jsondoc.Read(filepath.Join(root, layout.Manifest)); err == nil {
		if note := doc.Root.Get("hooks").Get(record.Tag).Get("disabled"); note != nil && note.Decode(&off) == nil {
			return off
		}
	}
	return nil
}

// EnableHooks is the inverse of Declare.
func (p *Plugin) EnableHooks() {
	for _, name := range []string{layout.Manifest, cursor.PluginHooks} {
		if at := p.Find(name + inventory.Aside); at >= 0 {
			original := p.Files[at]
			original.Path = name
			p.Files = slices.Delete(p.Files, at, at+1)
			p.Put(original)
		}
	}
}

// Holds reports whether the plugin has a file.
func (p *Plugin) Holds(name string) bool {
	at := p.Find(name)
	return at >= 0 && p.Files[at].Kind != tree.Dir
}

// AnchorHooks lets the hooks that run from the workspace find the plugin's scripts, by putting the plugin's root
// before their relative paths. No other byte of their files changes. It returns the events of those that it rewrote.
func (p *Plugin) AnchorHooks() (events []string) {
	if !slices.ContainsFunc(p.Hooks, func(hook hookfile.Hook) bool { return p.anchored(hook) != hook.Command }) {
		return nil
	}
	p.Hooks, p.Files = slices.Clone(p.Hooks), slices.Clone(p.Files)
	for at, hook := range p.Hooks {
		if text := p.anchored(hook); text != hook.Command {
			p.Hooks[at] = hook.WithCommand(text)
		}
	}
	for _, name := range lists.Distinct(lists.Map(p.Original.HooksSources(), p.fileOf)) {
		if at := p.Find(name); at >= 0 && p.Files[at].Length() <= jsondoc.MaxSize {
			events = append(events, p.anchorFile(&p.Files[at])...)
		}
	}
	return record.Union(events)
}

func (p *Plugin) anchored(hook hookfile.Hook) string {
	if event, _ := cursor.Host.Event(hook.Event); !event.InWorkspace {
		return hook.Command
	}
	text, _ := command.Anchor(cursor.Host, hook.Command, p.Holds)
	return text
}

// fileOf returns the name of the file that holds a document of hooks.
func (p *Plugin) fileOf(document inventory.HooksSource) string {
	if document.Declared.Is(jsondoc.Object) {
		return layout.Manifest
	}
	name, _ := filepath.Rel(p.Original.Root, document.Path) // one was joined from the other
	return strings.TrimSuffix(tree.NameIn(p.Original.Root, name), inventory.Aside)
}

// anchorFile parses the file itself: what Original has read may be another copy, with other line ends.
func (p *Plugin) anchorFile(file *tree.Entry) (events []string) {
	content, _ := file.Content() // what cannot be read or parsed holds no hook
	doc, err := jsondoc.Parse(file.Path, content)
	if err != nil {
		return nil
	}
	documents := []*jsondoc.Node{doc.Root}
	if declared := doc.Root.Get("hooks"); file.Path == layout.Manifest {
		documents = append([]*jsondoc.Node{declared}, declared.Elements()...)
	}
	var edits []jsondoc.Edit
	for _, document := range documents {
		for _, hook := range hookfile.Hooks(document, hookfile.CursorOrClaude) {
			if text := p.anchored(hook); text != hook.Command {
				edits = append(edits, doc.Replace(hook.Node.Get("command"), jsondoc.NewString(text)))
				events = append(events, hook.Event)
			}
		}
	}
	if len(edits) > 0 {
		*file = file.Holding(jsondoc.Apply(content, edits...))
	}
	return events
}
