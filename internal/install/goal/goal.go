// Package goal says what an install should hold after a command. Update, Like, Repair, Switch and
// Remove are functions from the current state and a source to a Goal. They read, and write nothing.
package goal

import (
	"cmp"
	"errors"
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
	"github.com/hookproof/hookproof/internal/text/lists"
)

// Action is the command that a goal comes from.
type Action int

// The actions. Updating includes a first install.
const (
	Updating Action = iota
	Repairing
	Removing
	Disabling
	Enabling
)

// Switches reports whether the command is disable or enable, which is about some hooks and not the whole install.
func (a Action) Switches() bool { return a == Disabling || a == Enabling }

// Request holds the flags that shape a goal.
type Request struct {
	Plugins, Exclude, Skills      []string
	Include                       []string // paths in the source
	Ignore, Unignore, AllowEvents []string
	Hooks                         string // empty keeps the recorded choice
	Rule                          *bool  // nil keeps the recorded choice
	Force, Attest, Rebind         bool
	// Again is what follows "install" in a command that repeats this one, but for its namespace.
	Again advice.Target
}

// Selects reports whether the command is about a plugin.
func (r Request) Selects(plugin string) bool {
	return len(r.Plugins) == 0 || slices.Contains(r.Plugins, plugin)
}

// Goal is an install as it should be.
type Goal struct {
	Action Action
	Force  bool // edits may be dropped, once a copy is kept
	Gone   bool // nothing of the install is to remain

	Name        string // of the marketplace, or of the single plugin
	Options     record.Options
	Source      record.Source // for the receipt
	LocalSource string        // for local.json

	Plugins   []*source.Plugin
	Untouched map[string]bool // plugins that stay exactly as they are on disk, whatever that is
	// Registers says that plugins or their hooks are registered anew, so no other install may hold them.
	Registers bool
	Entries   []hookfile.Entry // the plugins' hooks, if they are moved into the hooks file
	Rule      []byte           // nil for none
	KeepRule  bool             // the rule stays as it is, whatever Rule says

	// What the base folder holds and the receipt lists, by slash path below the base.
	Files   []tree.Entry
	Digests map[string]record.Digest

	// The place fills in the rest.
	Unlisted []tree.Entry    // what the base holds and no receipt lists: a native loader, or .git
	Replaced []tree.Entry    // what was there in their place, if a copy of it must be kept
	Adopted  []string        // plugins whose folders are there already, and become the install's
	Token    string          // for a loader's entry, unless one is found
	Commit   string          // of a staged marketplace
	Binding  *record.Binding // of an install in a profile

	advice.Notes
}

// ErrNothingToDo says that a command does not concern an install.
var ErrNothingToDo = errors.New("nothing to do")

// AddFiles adds files that the receipt is to list.
func (g *Goal) AddFiles(files ...tree.Entry) {
	g.Files = slices.Concat(files, g.Files)
	for _, file := range files {
		g.Digests[file.Path] = record.Digest{Sum: tree.Sum(file.Data), Executable: file.Executable()}
	}
}

// Running returns the hooks that Cursor has an event for, counting those of --allow-event.
func (g *Goal) Running(hooks []hookfile.Hook) []hookfile.Hook {
	return slices.DeleteFunc(g.withAllowedEvents(hooks), func(hook hookfile.Hook) bool { return hook.Event == "" })
}

func (g *Goal) withAllowedEvents(hooks []hookfile.Hook) []hookfile.Hook {
	hooks = slices.Clone(hooks)
	for at, hook := range hooks {
		if hook.Event == "" && slices.Contains(g.Options.AllowEvents, hook.Key.Text) {
			hooks[at].Event = hook.Key.Text
		}
	}
	return hooks
}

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
	options.Accepted = lists.Filter(options.Accepted, func(finding record.Accepted) bool {
		return !slices.Contains(request.Unignore, finding.Code)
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
func (b *builder) moveHooks(plugin *source.Plugin) {
	entries, skipped, notes := relocate.Translate(b.goal.withAllowedEvents(plugin.On), b.destination(plugin))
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
