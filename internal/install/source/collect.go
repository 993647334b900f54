package source

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
)

// collector lists the files of one plugin as they are to be installed.
type collector struct {
	*Preparer
	from    *checkout
	root    string // the plugin's physical folder
	plugin  string // its name
	entries []tree.Entry
	ignored []ignoredEntry
	open    []string // the folders being walked, by which a cycle of links shows
}

func unfit(cause, fix string) error { return advice.Refuse(advice.Unfit, cause, fix) }

func (c *collector) walk(dir, prefix string) error {
	children, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	c.open = append(c.open, dir)
	defer func() { c.open = c.open[:len(c.open)-1] }()
	for _, child := range children {
		location := filepath.Join(dir, child.Name())
		if child.Name() == ".git" && c.For.Exact && dir != c.from.Root {
			return unfit(location+" is a nested git repository, which a commit cannot hold",
				"Remove it, or copy its files without it.")
		}
		if err := c.add(location, path.Join(prefix, child.Name())); err != nil {
			return err
		}
	}
	return c.Ctx.Err()
}

// add installs what is at location under the given name.
func (c *collector) add(location, name string) error {
	if c.leftOut(location) {
		return nil
	}
	if excluded, err := c.setAside(location, name); excluded || err != nil {
		return err
	}
	if !utf8.ValidString(name) {
		return unfit("the name of "+location+" is not UTF-8", "Rename it.")
	}
	entry, err := tree.Stat(location, name)
	if err != nil {
		return err
	}
	switch entry.Kind {
	case tree.Link:
		return c.addLink(location, entry)
	case tree.Other:
		c.Notes.Warn("%s is not a regular file, so it is left out.", c.inSource(location))
		return nil
	case tree.Dir:
		if slices.Contains(c.open, location) {
			return unfit("the link "+name+" in "+c.root+" leads to a folder that holds it", "Remove the link.")
		}
		entry.Mode = 0o755
		if err := c.keep(entry); err != nil {
			return err
		}
		return c.walk(location, name)
	}
	// The copy is ours to replace, and is no more open to others than the original.
	entry.Mode = entry.Mode&0o755 | 0o600
	if c.OS == command.Windows && c.index(c.from.Root)[c.inSource(location)] {
		entry.Mode |= 0o111
	}
	return c.keep(entry)
}

func (c *collector) keep(entry tree.Entry) error {
	c.entries = append(c.entries, entry)
	if entry.Kind != tree.Dir {
		c.files++
	}
	c.bytes += entry.Size
	const fix = "Select fewer plugins with --plugin, or install from a checkout without build output."
	if c.files > tree.MaxFiles || len(c.entries) > 2*tree.MaxFiles {
		return unfit("the plugins hold more than the limit of 200,000 files", fix)
	}
	if c.bytes > tree.MaxBytes {
		return unfit("the plugins hold more than the limit of 2 GB", fix)
	}
	return nil
}

// addLink keeps a link that stays inside the plugin, and copies what any other leads to.
func (c *collector) addLink(location string, entry tree.Entry) error {
	written := filepath.Join(filepath.Dir(location), filepath.FromSlash(entry.Link))
	if filepath.IsAbs(entry.Link) {
		written = filepath.Clean(entry.Link)
	}
	worksAsWritten := location == filepath.Join(c.root, filepath.FromSlash(entry.Path)) && !path.IsAbs(entry.Link) &&
		filepath.IsLocal(path.Join(path.Dir(entry.Path), entry.Link))
	mustBeReal := entry.Path == layout.Manifest || entry.Path == path.Dir(layout.Manifest)
	target, err := tree.Physical(location)
	switch {
	case err != nil && worksAsWritten && !mustBeReal && c.danglesInside(written):
		return c.keep(entry) // perhaps to something that a hook will make
	case err != nil && tree.Within(c.from.Root, written):
		return unfit("the link "+location+" leads to "+entry.Link+", which cannot be read",
			"Correct or remove the link.")
	case err != nil || !tree.Within(c.from.Root, target):
		return unfit("the link "+location+" leaves the source: it leads to "+entry.Link,
			"Remove it, or replace it with a copy. If git ignores it, install the committed files with SOURCE#HEAD.")
	case c.inLeftOut(target):
		return nil
	case mustBeReal || !tree.Within(c.root, target):
		return c.add(target, entry.Path)
	}
	if excluded, err := c.setAside(target, entry.Path); excluded || err != nil {
		return err
	}
	if resolved, err := tree.Physical(written); !worksAsWritten || err != nil || resolved != target {
		relative, err := filepath.Rel(filepath.Join(c.root, filepath.FromSlash(path.Dir(entry.Path))), target)
		if err != nil {
			return err
		}
		entry.Link = filepath.ToSlash(relative)
	}
	return c.keep(entry)
}

// danglesInside reports whether the nearest existing folder above a missing target is in the plugin.
func (c *collector) danglesInside(target string) bool {
	for ; tree.Within(c.root, target); target = filepath.Dir(target) {
		if physical, err := tree.Physical(target); err == nil {
			return tree.Within(c.root, physical)
		}
	}
	return false
}

// inLeftOut reports whether a link's target is, or lies in, something that is left out.
func (c *collector) inLeftOut(target string) bool {
	for ; target != c.from.Root && target != c.root; target = filepath.Dir(target) {
		if c.leftOut(target) {
			return true
		}
	}
	return false
}

func (c *collector) inSource(location string) string {
	name, _ := filepath.Rel(c.from.Root, location)
	return filepath.ToSlash(name)
}

func (c *collector) leftOut(location string) bool {
	if strings.EqualFold(filepath.Base(location), ".git") || c.partOfTarget(location) {
		return true
	}
	// What was fetched is all tracked.
	if c.from.Origin.URL != "" || !strings.Contains(location, ".env") {
		return false
	}
	name := c.inSource(location)
	above, rest, found := strings.Cut("/"+name, "/.env")
	if !found || slices.Contains(c.Options.Include, name) {
		return false
	}
	// The folder itself is asked, since it may be in a repository of its own.
	for tracked := range c.index(filepath.Join(c.from.Root, filepath.FromSlash(above))) {
		if strings.HasPrefix(tracked+"/", ".env"+rest+"/") {
			return false
		}
	}
	c.Notes.Did(advice.Leave, "out %s, which git does not track and which may hold secrets.", name)
	return true
}

// partOfTarget reports whether an install writes location, which happens when
// the project or the profile lies inside the source.
func (c *collector) partOfTarget(location string) bool {
	if !c.For.Committed {
		return location == c.For.Txn.Root
	}
	isNamespace := func(name string) bool {
		return name == c.For.Name || slices.ContainsFunc(c.For.Neighbours, func(other *record.Install) bool {
			return other.Name == name && other.Receipt != nil
		})
	}
	name := filepath.Base(location)
	switch filepath.Dir(location) {
	case c.For.Abs(cursor.Folder):
		// Stages and backups were swept before planning; the lock is there now.
		return name == cursor.HooksFile || name == txn.KeptDir || strings.HasPrefix(name, ".hookproof-") ||
			isNamespace(name)
	case c.For.Abs(layout.ProjectRules):
		return isNamespace(strings.TrimSuffix(name, ".mdc"))
	}
	return false
}
