package goal

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/gitrepo"
	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/install/source"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// Update returns the goal of holding the selected plugins of a source. With a nil source it reads the recorded one:
// at its ref, or only to add plugins, at the recorded commit.
func Update(current record.Current, reader *source.Reader, from *source.Source, request Request) (_ Goal, err error) {
	b := start(Updating, current, reader, request)
	if from == nil && current.Trusted() && len(b.newPlugins()) > 0 {
		return b.add()
	}
	if from == nil {
		address := current.Origin()
		address.Commit = "" // an update follows the ref
		if from, err = reader.Reopen(current, address); err != nil {
			return Goal{}, err
		}
	}
	return b.takeFrom(from)
}

func (b *builder) takeFrom(from *source.Source) (Goal, error) {
	if err := b.selectFrom(from); err != nil {
		return Goal{}, err
	}
	b.noteSource(from)
	b.recordSource(from.Origin)
	b.goal.Name, b.goal.Registers = from.Name, true
	skills, err := b.prepareFrom(from, b.goal.Options.Plugins)
	if err != nil {
		return Goal{}, err
	}
	if unknown := record.Without(b.goal.Options.Skills, skills); len(unknown) > 0 {
		return Goal{}, advice.Refuse(advice.Unfit, "no selected portable package has the skill "+unknown[0],
			"Choose with --skill among: "+cmp.Or(strings.Join(skills, ", "), "(none)")+".")
	}
	if err := b.takeRule(from); err != nil {
		return Goal{}, err
	}
	b.protectGuards()
	return b.finish()
}

// prepareFrom gives the goal the named plugins of a source, or with no names all, and returns their skills.
func (b *builder) prepareFrom(from *source.Source, names []string) (skills []string, _ error) {
	entries, err := from.Choose(names, b.goal.Options.Exclude)
	if err != nil {
		return nil, err
	}
	floating, err := b.reader.FetchEntries(from, entries)
	if err != nil {
		return nil, err
	}
	if from.Pinned && len(floating) > 0 {
		b.goal.Warn("The marketplace is pinned, but these entries follow a branch of their own repository: %s. "+
			"The receipt records their commits, and an update moves them on.", strings.Join(floating, ", "))
	}
	preparer := b.preparer()
	for _, entry := range entries {
		plugin, err := preparer.Prepare(from, entry, "")
		if err != nil {
			return nil, err
		}
		b.goal.Plugins = append(b.goal.Plugins, plugin)
	}
	return preparer.Skills, nil
}

func (b *builder) takeRule(from *source.Source) (err error) {
	b.goal.KeepRule = false
	if b.current.RuleFile != "" && !b.goal.Options.NoRule {
		b.goal.Rule, err = b.preparer().Rule(from)
	}
	return err
}

// checkName refuses to put another marketplace in the place of the installed one.
func (b *builder) checkName(name, origin string) error {
	installed := b.current.Was.Name
	switch {
	case installed == "" || installed == name || b.current.State == record.Legacy:
		return nil
	case !b.current.Committed:
		return advice.Refuse(advice.Collision, origin+" is called "+name+", but was installed as "+installed,
			"Uninstall "+installed+", then install it again.")
	}
	fix := "Run " + b.current.Flags.Command("uninstall") + " first."
	if b.request.Again != nil {
		beside := b.request.Again.With("--namespace", b.freeNamespace(name))
		fix = "To install " + name + " beside it, run " + beside.Command("install") + "."
	}
	return advice.Refuse(advice.Collision,
		b.current.BasePath+" holds "+installed+", and has room for one marketplace only", fix)
}

// freeNamespace returns a namespace for a marketplace: the one that holds it, or else a vacant one named after it.
func (b *builder) freeNamespace(name string) string {
	for _, other := range b.current.Neighbours {
		if other.Receipt != nil && other.Receipt.Name == name {
			return other.Name
		}
	}
	stem := strings.ReplaceAll(record.Slug(name), ".", "-")
	stem = strings.TrimRight(stem[:min(len(stem), 40)], "-")
	for ns, number := layout.Namespace(stem), 2; ; number++ {
		if ns.Check() == nil && record.InProject(b.current.Target, ns).State.Vacant() {
			return string(ns)
		}
		ns = layout.Namespace(fmt.Sprint(stem, "-", number))
	}
}

// noteSource tells what is remarkable about the source that an install now follows.
func (b *builder) noteSource(from *source.Source) {
	was, origin := b.current.Was.Source, from.Origin
	b.noteReplaced(origin)
	if b.current.Committed && origin.URL != "" && origin.URL != was.URL && (gitrepo.Remote{URL: origin.URL}).Local() {
		b.goal.Warn("The receipt records %s, which teammates may not have. "+
			"Install from a URL that they can reach before you commit.", origin.URL)
	}
	for _, other := range b.current.Neighbours {
		sameSource := other.Mode == b.current.Mode && other.Origin().String() == origin.String()
		if sameSource && other.Receipt != nil && other.Receipt.Name != from.Name {
			b.goal.Warn("This source is also installed under its earlier name, %s. "+
				"Uninstall that, or its hooks fire twice.", other.Receipt.Name)
		}
	}
}

// noteReplaced tells which source and commit an install leaves, since going back needs them.
func (b *builder) noteReplaced(origin record.Source) {
	if before := b.current.Origin().String(); before != "" && before != origin.String() {
		b.goal.Did(advice.Change, "the source, which was %s.", before)
	}
	if was := b.current.Was.Source.Commit; was != "" && origin.Commit != "" && was != origin.Commit {
		b.goal.Did(advice.Change, "the recorded commit, which was %.12s.", was)
	}
}

// recordSource stores a source where it belongs: a folder outside the project stays out of a committed receipt.
func (b *builder) recordSource(origin record.Source) {
	b.goal.Source, b.goal.LocalSource = origin, origin.String()
	if !b.current.Committed || origin.URL != "" {
		return
	}
	b.goal.Source = record.Source{}
	project := b.current.Target
	if inside, err := filepath.Rel(project, origin.Path); err == nil && tree.Within(project, origin.Path) {
		b.goal.Source.Path = filepath.ToSlash(inside)
	}
}

// selectFrom adds this run's selection to the recorded one, if the install can take the source.
func (b *builder) selectFrom(from *source.Source) error {
	request, options := b.request, &b.goal.Options
	err := cmp.Or(b.preparer().CheckApart(from.Origin.Folder()), b.checkName(from.Name, from.Origin.String()),
		from.CheckNames(slices.Concat(request.Plugins, request.Exclude)))
	if err != nil {
		return err
	}
	// Where all plugins are installed, naming one must not remove the others.
	if len(options.Plugins) > 0 || len(b.current.Was.Plugins) == 0 || b.current.State == record.Legacy {
		options.Plugins = record.Union(options.Plugins, request.Plugins)
	}
	options.Exclude = record.Union(record.Without(options.Exclude, request.Plugins), request.Exclude)
	if len(request.Skills) > 0 {
		options.Skills = record.Union(request.Skills)
	}
	if request.Rule != nil {
		options.NoRule = !*request.Rule
	}
	return b.selectIncluded(from)
}

// selectIncluded adds this run's --include to the recorded ones. The source must have each,
// since in a checkout that was not built, an update would take the build output away.
func (b *builder) selectIncluded(from *source.Source) error {
	isThere := func(name string) bool { return filepath.IsLocal(name) && tree.Seen(filepath.Join(from.Top, name)) }
	var included []string
	for _, name := range b.request.Include {
		if !isThere(name) {
			return advice.Refuse(advice.Unfit, from.Origin.String()+" has no "+name+" to include",
				"Give --include a path that is counted from the top of the source.")
		}
		included = append(included, path.Clean(filepath.ToSlash(name)))
	}
	for _, name := range b.goal.Options.Include {
		switch {
		case isThere(name):
			included = append(included, name)
		case b.request.Force:
			b.goal.Warn("The source has no %s any more, so the install no longer includes it.", name)
		default:
			return advice.Refuse(advice.Unfit, from.Origin.String()+" has no "+name+", which the install includes",
				"Build it first. If the plugins no longer need it, pass --force.")
		}
	}
	b.goal.Options.Include = record.Union(included)
	return nil
}

// newPlugins returns the plugins that the request names and that the install lacks.
func (b *builder) newPlugins() []string {
	return lists.Filter(b.request.Plugins, func(name string) bool { return b.current.WasPlugin[name] == nil })
}

// add returns the goal of holding further plugins, from the recorded commit. The others stay as they are.
func (b *builder) add() (Goal, error) {
	from, err := b.open()
	if err != nil {
		return Goal{}, err
	}
	if unknown := record.Without(b.newPlugins(), from.Names()); len(unknown) > 0 && from.Origin.Commit != "" {
		return Goal{}, advice.Refuse(advice.Unfit, from.Name+" has no plugin "+unknown[0]+" at the recorded commit",
			advice.DidYouMean(unknown[0], from.Names())+"Choose among those listed, or first update with "+
				b.current.Flags.Command("install")+".", from.Names()...)
	}
	if err := b.selectFrom(from); err != nil {
		return Goal{}, err
	}
	b.goal.Registers, b.goal.KeepRule = true, true
	staying := lists.Filter(b.current.Was.Plugins, func(plugin record.Plugin) bool {
		return !slices.Contains(b.goal.Options.Exclude, plugin.Name)
	})
	movesHooks := b.goal.Options.Hooks != b.current.Was.Options.Hooks
	if err := b.retain(staying, func(string) bool { return movesHooks }); err != nil {
		return Goal{}, err
	}
	if _, err := b.prepareFrom(from, b.newPlugins()); err != nil {
		return Goal{}, err
	}
	// In the source's order, which the next update would restore.
	places := map[string]int{}
	for at, name := range from.Names() {
		places[name] = at
	}
	slices.SortStableFunc(b.goal.Plugins, func(a, b *source.Plugin) int { return places[a.Name] - places[b.Name] })
	if b.request.Rule != nil {
		if err := b.takeRule(from); err != nil {
			return Goal{}, err
		}
	}
	return b.finish()
}
