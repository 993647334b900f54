package record

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// Current is an install and its surroundings, as they were observed at one moment.
// Nothing changes it afterwards, and planning needs nothing else from the disk.
type Current struct {
	*Install
	Txn        txn.Target
	Neighbours []*Install    // the other installs of the project or the profile
	Flags      advice.Target // what an advised command needs to mean this install

	Was       *Receipt           // the receipt, or what is presumed in its place; never nil
	WasPlugin map[string]*Plugin // its plugins, by name
	Recorded  map[string]Digest  // its files

	// What is in the base. Paths are slash paths below it.
	Entries    []tree.Entry
	Drift      Drift
	Unrecorded map[string]Digest // of all files, or with a Trusted receipt of those that Extend names
	Components []string          // added files that Cursor would load; listed only for --force

	Hooks, Rule, StoredReceipt, StoredLocal File
	// Stranded says that there is no receipt, but a workspaceOpen entry that only an installer would have written.
	Stranded bool
	// OurFolders are the folders above the install's parts that do not exist, or only for the sake of our installs.
	OurFolders map[string]bool
	KeptFolder string // where copies would be kept, below the target

	// Of a project install:
	Local       Local
	Programs    []string // in a remnant, the files that are programs
	LoaderBuilt bool     // the base holds the native loader of this very build

	Stage Stage // of a staged marketplace
}

// File is one file of the target. Its error counts only if a plan needs the file.
type File struct {
	Path    string       // below the target
	Content *txn.Content // nil if it is absent
	Link    string       // its target, if it is a link
	Err     error
}

// Stage is what git says of a staged marketplace.
type Stage struct {
	Sound    bool     // it is exactly the recorded commit
	Problems []string // what differs
	Err      error    // why git could not be asked
	OwnWork  bool     // somebody has put a branch, a tag, a stash, a remote or a hook into its .git
}

// Observe reads what is on disk of an install. Created lists the folders that the running transaction has made.
func Observe(i *Install, target txn.Target, neighbours []*Install, created []string) (Current, error) {
	c := Current{Install: i, Txn: target, Neighbours: neighbours, KeptFolder: target.NextKept()}
	c.Hooks, c.StoredReceipt = c.read(i.HooksFile, jsondoc.MaxSize), c.read(i.ReceiptFile, maxReceiptSize)
	if i.Committed {
		c.Rule, c.Local = c.read(i.RuleFile, jsondoc.MaxSize), i.ReadLocal()
		c.StoredLocal = c.read(path.Join(i.BasePath, layout.Local), maxReceiptSize)
		c.Stranded = i.Receipt == nil && slices.Contains(StrandedIn(i.Target), i.Namespace())
	}
	c.OurFolders = map[string]bool{}
	for _, part := range []string{path.Join(i.BasePath, "plugin"), i.ReceiptFile, i.RuleFile} {
		for _, dir := range tree.Parents(part) {
			inherited := slices.ContainsFunc(neighbours, func(other *Install) bool {
				return other.Receipt != nil && slices.Contains(other.Receipt.Folders, dir)
			})
			c.OurFolders[dir] = inherited || slices.Contains(created, dir) || !tree.Exists(i.Abs(dir))
		}
	}
	return c.withFiles(i.presumed())
}

// presumed returns the receipt, or what can be said of the install without one.
func (i *Install) presumed() *Receipt {
	if i.Receipt != nil {
		return i.Receipt
	}
	was := *cmp.Or(i.Salvage, &Receipt{Mode: i.Mode, Options: Options{Hooks: HooksManifest}})
	if (i.State == Lost || i.Committed) && len(i.TaggedPlugins()) > 0 {
		was.Options.Hooks = i.MovedHooks
	}
	return &was
}

// withFiles reads the base, and compares it with a receipt.
func (c Current) withFiles(was *Receipt) (_ Current, err error) {
	c.Was, c.Recorded, c.WasPlugin = was, was.Digests(), map[string]*Plugin{}
	for at, plugin := range was.Plugins {
		c.WasPlugin[plugin.Name] = &was.Plugins[at]
	}
	// The listing comes first: the transaction checks it again, and so notices any edit made since.
	if c.Entries, err = c.Scan(); err != nil {
		return c, unreadable(err)
	}
	if c.Drift, err = c.Compare(); err != nil {
		return c, unreadable(err)
	}
	c.Drift.Unlisted(c.Entries)
	// With no record to go by, the files themselves say what is there.
	return c.withUnrecorded(func(name string) bool { return !c.Trusted() && !Cache(name) })
}

func (c Current) withUnrecorded(wanted func(name string) bool) (Current, error) {
	files := lists.Filter(c.Entries, func(e tree.Entry) bool {
		_, recorded := c.Recorded[e.Path]
		_, known := c.Unrecorded[e.Path]
		return (e.Kind == tree.File || e.Kind == tree.Link) && !recorded && !known && !c.Bookkeeping(e.Path) &&
			wanted(e.Path)
	})
	digests, err := DigestAll(files, nil)
	if err != nil {
		return c, unreadable(err)
	}
	c.Unrecorded = maps.Collect(maps.All(c.Unrecorded)) // a copy that is never nil
	for at, file := range files {
		c.Unrecorded[file.Path] = digests[at]
	}
	return c, nil
}

// Extend returns the state with what only a goal can name: the folders of plugins that the install
// takes over, none of whose files is recorded, and unrecorded files in the places of the wanted ones.
func (c Current) Extend(adopted []string, wanted map[string]Digest) (_ Current, err error) {
	if len(adopted) > 0 {
		install, was := *c.Install, *c.Was
		was.Plugins = slices.Clone(was.Plugins)
		for _, name := range adopted {
			was.Plugins = append(was.Plugins, Plugin{Name: name})
		}
		install.Receipt, c.Install = &was, &install
		if c, err = c.withFiles(&was); err != nil {
			return c, err
		}
	}
	return c.withUnrecorded(func(name string) bool { return wanted[name] != Digest{} })
}

func unreadable(err error) error { return advice.Refuse("", err.Error(), "Make it readable.") }

// read refuses a link that leaves the target.
func (c Current) read(name string, limit int64) File {
	file := File{Path: name}
	if info, err := os.Stat(c.Abs(name)); err == nil && info.Size() > limit {
		cause := fmt.Sprintf("%s is larger than the limit of %d MB", c.Abs(name), limit>>20)
		file.Err = advice.Refuse("", cause, "Make it smaller.")
		return file
	}
	if entry, err := tree.Stat(c.Abs(name), name); err == nil {
		file.Link = entry.Link
	}
	var err error
	if file.Content, err = c.Txn.Read(name); err != nil {
		file.Err = advice.Refuse(advice.Collision, advice.ProblemOf(err).Cause,
			"hookproof needs "+c.Show(name)+" to be absent, or a readable file that lies in "+c.Txn.Root+".")
	}
	return file
}

// Trusted reports whether the receipt lists the installed files, so that all others were added.
func (c Current) Trusted() bool { return c.State == Recorded || c.State == Unmarked }

// Show spells a slash path below the target for the user.
func (c Current) Show(name string) string {
	if c.Committed {
		return name
	}
	return c.Abs(name)
}

// Before returns the digest that a file had: the recorded one, or without a record its present one.
func (c Current) Before(name string) Digest {
	if c.Trusted() {
		return c.Recorded[name]
	}
	return c.Unrecorded[name]
}

// RuleIntact reports whether the rule is as it was written, line ends aside. The
// earlier Node installer recorded its digest with the line ends as they were.
func (c Current) RuleIntact() bool {
	rule := c.Rule.Content
	return rule != nil && (c.Was.Rule == tree.Sum(tree.LF(rule.Data)) || c.Was.Rule == tree.Sum(rule.Data))
}
