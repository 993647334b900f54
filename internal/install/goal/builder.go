package goal

import (
	"cmp"
	"path"
	"slices"
	"sync"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/hook/hookfile"
	"github.com/hookproof/hookproof/internal/hook/launcher"
	"github.com/hookproof/hookproof/internal/hook/relocate"
	"github.com/hookproof/hookproof/internal/install/source"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
)

// builder puts one goal together.
type builder struct {
	goal    Goal
	current record.Current
	request Request
	reader  *source.Reader
	// known spares reading again what is taken from the installed copy. Its keys are absolute paths.
	known map[string]record.Digest
	// open opens the source, at the recorded commit, when it is first needed.
	open func() (*source.Source, error)
}

// start begins a goal with what the receipt records, and the flags that every command may change.
func start(action Action, current record.Current, reader *source.Reader, request Request) *builder {
	options := current.Was.Options
	options.Disabled = slices.Clone(options.Disabled)
	options.Hooks = cmp.Or(request.Hooks, options.Hooks)
	options.AllowEvents = record.Union(options.AllowEvents, request.AllowEvents)
	options.Ignore = record.Without(options.Ignore, slices.Concat(request.Ignore, request.Unignore))
	options.Accepted = slices.DeleteFunc(slices.Clone(options.Accepted), func(finding record.Accepted) bool {
		return slices.Contains(request.Unignore, finding.Code)
	})
	goal := Goal{
		Action: action, Force: request.Force, Name: current.Was.Name, Options: options,
		Source: current.Was.Source, LocalSource: current.Local.Source, Commit: current.Was.Commit,
		Untouched: map[string]bool{}, Digests: map[string]record.Digest{},
	}
	return &builder{
		goal: goal, current: current, request: request, reader: reader, known: map[string]record.Digest{},
		open: sync.OnceValues(func() (*source.Source, error) { return reader.Reopen(current, current.Origin()) }),
	}
}

func (b *builder) preparer() *source.Preparer {
	return &source.Preparer{
		Reader: b.reader, For: b.current, Options: b.goal.Options, Notes: &b.goal.Notes,
		Restoring: b.goal.Action != Updating,
	}
}

// finish derives the entries, the files and their digests from the plugins.
func (b *builder) finish() (Goal, error) {
	recordedEntries := map[string][]hookfile.Entry{}
	for _, entry := range b.current.Was.Entries {
		plugin := record.PluginOfEntry(entry.Value)
		recordedEntries[plugin] = append(recordedEntries[plugin], entry)
	}
	for _, plugin := range b.goal.Plugins {
		if b.goal.Untouched[plugin.Name] {
			b.goal.Entries = append(b.goal.Entries, recordedEntries[plugin.Name]...)
		} else if err := b.placeHooks(plugin); err != nil {
			return Goal{}, err
		}
		if plugin.Portable != nil && b.request.Attest && b.request.Selects(plugin.Name) {
			plugin.Portable = plugin.Portable.WithAttestation()
		}
		b.goal.Files = append(b.goal.Files, tree.Under(b.current.PluginPath(plugin.Name), plugin.Files)...)
	}
	return b.goal, b.digest()
}

// destination says where a plugin's hooks go if they are moved.
func (b *builder) destination(plugin *source.Plugin) relocate.Destination {
	to := relocate.Destination{
		OS: b.reader.OS, Root: b.current.PluginRoot(plugin.Name),
		Owner: b.current.Owner(), Plugin: plugin.Name, Version: plugin.Version, Holds: plugin.Holds,
	}
	if b.current.Committed {
		to.Project, to.Root = true, path.Join(b.current.BasePath, b.current.PluginPath(plugin.Name))
		to.Launcher = path.Join(b.current.BasePath, launcher.Name)
	}
	return to
}

// moveHooks gives the goal the entries that take the place of a plugin's own hooks.
func (b *builder) moveHooks(plugin *source.Plugin, hooks []hookfile.Hook) {
	entries, skipped, notes := relocate.Translate(b.goal.withAllowedEvents(hooks), b.destination(plugin))
	for _, hook := range skipped {
		b.goal.Warn("%s: skipping %s", plugin.Name, hook)
	}
	for _, note := range notes {
		b.goal.Warn("%s", advice.Sentence(note))
	}
	b.goal.Entries = append(b.goal.Entries, entries...)
}

func (b *builder) digest() error {
	for name, digest := range b.current.Recorded {
		if b.goal.Untouched[b.current.PluginOf(name)] {
			b.goal.Digests[name] = digest
		}
	}
	var unread []tree.Entry
	for _, file := range b.goal.Files {
		if digest, known := b.known[file.From]; known {
			b.goal.Digests[file.Path] = digest
		} else if file.Kind != tree.Dir {
			unread = append(unread, file)
		}
	}
	digests, err := record.DigestAll(unread, b.current.Recorded)
	for at, digest := range digests {
		b.goal.Digests[unread[at].Path] = digest
	}
	return advice.RefuseFor(advice.Unfit, err)
}
