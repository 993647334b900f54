// Package goal says what an install should hold after a command. Update, Like, Repair, Switch and
// Remove are functions from the current state and a source to a Goal. They read, and write nothing.
package goal

import (
	"errors"
	"maps"
	"slices"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/hook/hookfile"
	"github.com/hookproof/hookproof/internal/install/source"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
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

// WithFiles returns the goal with further files that the receipt is to list.
func (g Goal) WithFiles(files ...tree.Entry) Goal {
	g.Files, g.Digests = slices.Concat(files, g.Files), maps.Clone(g.Digests)
	for _, file := range files {
		g.Digests[file.Path] = record.Digest{Sum: tree.Sum(file.Data), Executable: file.Executable()}
	}
	return g
}

// Running returns the hooks that Cursor has an event for, counting those of --allow-event.
func (g Goal) Running(hooks []hookfile.Hook) []hookfile.Hook {
	return slices.DeleteFunc(g.withAllowedEvents(hooks), func(hook hookfile.Hook) bool { return hook.Event == "" })
}

func (g Goal) withAllowedEvents(hooks []hookfile.Hook) []hookfile.Hook {
	hooks = slices.Clone(hooks)
	for at, hook := range hooks {
		if hook.Event == "" && slices.Contains(g.Options.AllowEvents, hook.Key.Text) {
			hooks[at].Event = hook.Key.Text
		}
	}
	return hooks
}
