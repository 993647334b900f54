package goal

import (
	"slices"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/install/source"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
)

// anchorHooks mends the hooks that would look for a plugin's scripts in the workspace.
// A staged marketplace keeps the bytes of its source.
func (b *builder) anchorHooks(plugin *source.Plugin) error {
	if b.current.Exact {
		return nil
	}
	before := record.Switches(plugin.Name, plugin.Hooks)
	changed, err := plugin.AnchorHooks()
	if err != nil {
		return err
	}
	var events []string
	for _, hook := range changed {
		events = append(events, hook.Event)
	}
	for _, event := range record.Union(events) {
		b.goal.Prepared(plugin.Name, advice.Put,
			"${CURSOR_PLUGIN_ROOT} before the script of %s's %s hook, which runs from the workspace.",
			plugin.Name, event)
	}
	// A hook that was switched off under its former text stays off.
	after := record.Switches(plugin.Name, plugin.Hooks)
	for at, off := range b.goal.Options.Disabled {
		if was := slices.Index(before, off); was >= 0 {
			b.goal.Options.Disabled[at] = after[was]
		}
	}
	return nil
}

// withAnchoredCopies returns a plugin's files, and then those that anchoring would rewrite as it would leave them.
// A receipt may record either.
func withAnchoredCopies(plugin source.Plugin) ([]tree.Entry, error) {
	files := slices.Clone(plugin.Files)
	plugin.Files = slices.Clone(plugin.Files)
	if _, err := plugin.AnchorHooks(); err != nil {
		return nil, err
	}
	for _, file := range plugin.Files {
		if file.Data != nil && slices.Contains(plugin.HooksFiles, file.Path) {
			files = append(files, file)
		}
	}
	return files, nil
}
