package goal

import (
	"bytes"
	"cmp"
	"sync"

	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/install/source"
	"github.com/hookproof/hookproof/internal/plugin/inventory"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
)

// Repair returns the goal of holding what the receipt records. It reads a source, the given
// one or else the recorded one, only for what the installed copy cannot give.
func Repair(current record.Current, reader *source.Reader, given *source.Source, request Request) (Goal, error) {
	b := start(Repairing, current, reader, request)
	if given != nil {
		b.open = sync.OnceValues(func() (*source.Source, error) { return b.openGiven(given) })
	}
	switch vacant := current.State.Vacant(); {
	case vacant && !current.Stranded:
		return Goal{}, ErrNothingToDo
	case vacant && (!request.Force || given == nil):
		return Goal{}, advice.Refuse(advice.Collision,
			current.BasePath+" is gone, but "+current.HooksFile+" still has its entry",
			"Restore it from git, or run "+current.Flags.Command("install SOURCE --force")+
				" or "+current.Flags.Command("uninstall --force")+".")
	case !current.Trusted():
		return b.rebuild()
	}
	if given != nil && given.Origin.URL == "" && current.Was.Source.URL == "" { // the folder may have moved
		b.goal.LocalSource = given.Origin.String()
		if !current.Committed { // a repair changes nothing that is committed
			b.goal.Source = given.Origin
		}
	}
	b.goal.Registers = request.Hooks == record.HooksUser
	// Where hooks are registered, and under which path, holds for an install as a whole.
	restores := func(name string) bool { return request.Selects(name) || request.Hooks != "" || request.Rebind }
	if err := b.retain(current.Was.Plugins, restores); err != nil {
		return Goal{}, err
	}
	for _, name := range current.Drift.Missing {
		plugin := current.PluginOf(name)
		if current.Committed && b.goal.Untouched[plugin] && name == current.PluginPath(plugin)+"/"+layout.Manifest {
			return Goal{}, advice.Refuse("",
				"the plugin "+plugin+" is damaged too, and the loader takes all plugins or none",
				"Repair without --plugin.")
		}
	}
	if err := b.repairRule(); err != nil {
		return Goal{}, err
	}
	return b.finish()
}

// openGiven returns the source that a repair was given: if that is the recorded one, at the recorded commit.
func (b *builder) openGiven(given *source.Source) (*source.Source, error) {
	was := b.current.Was.Source
	if was.URL != "" && was.SamePlace(given.Origin) && cmp.Or(given.Origin.Ref, was.Ref) == was.Ref {
		was.URL = given.Address.URL // which may hold the credentials
		return b.reader.Open(was)
	}
	return given, nil
}

func (b *builder) repairRule() error {
	b.goal.KeepRule = true
	current := b.current
	if current.Was.Rule == "" || len(b.request.Plugins) > 0 || current.RuleIntact() {
		return nil
	}
	if current.Rule.Err != nil {
		return current.Rule.Err
	}
	from, err := b.open()
	if err != nil { // the rest of the install is worth repairing without it
		state, flags := "missing", current.Flags
		if current.Rule.Content != nil {
			state, flags = "edited", flags.With("--force")
		}
		b.goal.Warn("%s is %s, and its source is not at hand. Run %s to restore it.",
			current.RuleFile, state, flags.Command("repair SOURCE"))
		return b.reader.Ctx.Err()
	}
	err = b.takeRule(from)
	if tree.Sum(b.goal.Rule) != current.Was.Rule {
		b.goal.Warn("The source's AGENTS.md has changed since %s was recorded, so the rule follows it.",
			current.RuleFile)
	}
	return err
}

// rebuild returns the goal for an install whose receipt lists no files: it is
// installed afresh from its source, or else recorded as it stands.
func (b *builder) rebuild() (Goal, error) {
	var standing []*inventory.Plugin // those that a managed root's loader would give to Cursor
	if b.current.Committed {
		if plugins, problems := b.current.Root(b.current.Flags).Load(); len(problems) == 0 {
			standing = plugins
		}
	}
	var names []string
	for _, plugin := range standing {
		names = append(names, plugin.Name)
		// A manifest is also set aside for disabled hooks, and then only the tagged entries tell of a move.
		if tree.Seen(plugin.Manifest.Path+inventory.Aside) && len(source.DisabledIn(plugin.Root)) == 0 {
			b.goal.Options.Hooks = cmp.Or(b.request.Hooks, record.HooksProject)
		}
	}
	from, err := b.open()
	if err == nil {
		if len(record.Without(from.Names(), names)) > 0 {
			b.goal.Options.Plugins = names
		}
		return b.takeFrom(from)
	}
	if len(standing) == 0 || b.current.State == record.Legacy || b.reader.Ctx.Err() != nil {
		return Goal{}, err
	}
	return b.recordAsItStands(standing)
}

func (b *builder) recordAsItStands(standing []*inventory.Plugin) (Goal, error) {
	b.goal.Name = cmp.Or(standing[0].Marketplace.Root.Get("name").Str(), b.current.Name)
	b.goal.Warn("The source is not at hand, so the plugins are recorded as they stand. Run %s to make sure of them.",
		b.current.Flags.Command("install SOURCE"))
	onDisk := b.current.ByPlugin(b.current.Entries)
	for _, loaded := range standing {
		plugin := &source.Plugin{Plugin: record.Plugin{Name: loaded.Name, Version: loaded.Version()}}
		err := cmp.Or(b.copyInstalled(plugin, onDisk[plugin.Name], b.current.Unrecorded), b.readHooks(plugin))
		if err != nil {
			return Goal{}, err
		}
		b.goal.Plugins = append(b.goal.Plugins, plugin)
	}
	if rule := tree.LF(b.current.Rule.Content.Bytes()); bytes.HasPrefix(rule, []byte(source.RuleHeader)) {
		b.goal.Rule = rule
	}
	return b.finish()
}
