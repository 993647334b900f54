package source

import (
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
)

// TakeHooks gives the plugin the hooks of its documents, which lie below root.
func (p *Plugin) TakeHooks(root string, documents []inventory.HooksSource) {
	p.Hooks, p.HooksFiles = nil, nil
	for _, document := range documents {
		p.Hooks = append(p.Hooks, hookfile.Hooks(document.Root, hookfile.CursorOrClaude)...)
		if document.Declared.Is(jsondoc.Object) {
			p.HooksFiles = append(p.HooksFiles, layout.Manifest)
		} else if document.Doc != nil {
			name, _ := filepath.Rel(root, document.Path) // one was joined from the other
			p.HooksFiles = append(p.HooksFiles, strings.TrimSuffix(tree.NameIn(root, name), inventory.Aside))
		}
	}
}

// Holds reports whether the plugin has a file.
func (p *Plugin) Holds(name string) bool {
	at := p.Find(name)
	return at >= 0 && p.Files[at].Kind != tree.Dir
}

// AnchorHooks lets the hooks that run from the workspace find the plugin's scripts, by putting the plugin's
// root before their relative paths. No other byte of their files changes. It returns the hooks that it changed.
func (p *Plugin) AnchorHooks() (changed []hookfile.Hook, err error) {
	for _, name := range p.HooksFiles {
		hooks, err := p.anchorFile(name)
		if err != nil {
			return nil, err
		}
		changed = append(changed, hooks...)
	}
	p.Hooks = slices.Clone(p.Hooks)
	for at, hook := range p.Hooks {
		if text := p.anchored(hook); text != hook.Command {
			p.Hooks[at] = hook.WithCommand(text)
		}
	}
	return changed, nil
}

func (p *Plugin) anchored(hook hookfile.Hook) string {
	if event, _ := cursor.Host.Event(hook.Event); !event.InWorkspace {
		return hook.Command
	}
	text, _ := command.Anchor(cursor.Host, hook.Command, p.Holds)
	return text
}

func (p *Plugin) anchorFile(name string) (changed []hookfile.Hook, _ error) {
	at := p.Find(name)
	if at < 0 || p.Files[at].Kind != tree.File {
		return nil, nil
	}
	content, err := p.Files[at].Content()
	if err != nil {
		return nil, err
	}
	doc, err := jsondoc.Parse(name, content)
	if err != nil {
		return nil, err
	}
	documents := []*jsondoc.Node{doc.Root}
	if declared := doc.Root.Get("hooks"); name == layout.Manifest {
		documents = append([]*jsondoc.Node{declared}, declared.Elements()...)
	}
	var edits []jsondoc.Edit
	for _, document := range documents {
		for _, hook := range hookfile.Hooks(document, hookfile.CursorOrClaude) {
			if text := p.anchored(hook); text != hook.Command {
				edits = append(edits, doc.Replace(hook.Node.Get("command"), jsondoc.NewString(text)))
				changed = append(changed, hook)
			}
		}
	}
	if len(edits) > 0 {
		p.Files[at] = tree.Entry{Path: name, Mode: p.Files[at].Mode, Data: jsondoc.Apply(content, edits...)}
	}
	return changed, nil
}
