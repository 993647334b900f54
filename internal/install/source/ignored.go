package source

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/gitrepo"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/page"
)

// This file keeps what a source's git ignores out of the installs that become commits.

// ignoredEntry is a file or folder that a plugin is installed without.
type ignoredEntry struct {
	location string // on disk
	name     string // below the plugin's root
}

// maxNamed is how many ignored files of a plugin a note names.
const maxNamed = 20

// excludes reports whether a file or folder of a checkout stays out of the install because git ignores it.
func (p *Preparer) excludes(from *checkout, location string) (bool, error) {
	becomesCommit, fetched := p.For.Committed || p.For.Exact, from.Origin.URL != ""
	if !becomesCommit || fetched {
		return false, nil
	}
	for _, name := range p.Options.Include {
		included := filepath.Join(from.Root, name)
		if tree.Within(included, location) || tree.Within(location, included) {
			return false, nil
		}
	}
	for at := location; at != from.Root; at = filepath.Dir(at) {
		ignored, err := p.ignoredAround(from, filepath.Dir(at))
		if err != nil || ignored[at] {
			return ignored[at], err
		}
	}
	return false, nil
}

// ignoredAround returns the locations that are ignored by the repository which holds a folder of a checkout.
func (r *Reader) ignoredAround(from *checkout, dir string) (map[string]bool, error) {
	if known := r.ignored[dir]; known != nil {
		return known, nil
	}
	if dir != from.Root && gitrepo.WorkTree(dir) != dir {
		ignored, err := r.ignoredAround(from, filepath.Dir(dir))
		r.ignored[dir] = ignored
		return ignored, err
	}
	names, err := r.Git.Ignored(r.Ctx, dir)
	if err != nil {
		return nil, advice.Refuse(advice.Unfit,
			"git cannot tell which files of "+dir+" it ignores, and so may be private",
			"Mend that, or pass --include . to copy them all.", err.Error())
	}
	r.ignored[dir] = map[string]bool{}
	for _, name := range names {
		r.ignored[dir][filepath.Join(dir, name)] = true
	}
	return r.ignored[dir], nil
}

// setAside reports whether a file or folder is left out because git ignores it, and if so remembers it.
func (c *collector) setAside(location, name string) (bool, error) {
	excluded, err := c.excludes(c.from, location)
	if !excluded || (c.Restoring && c.wasInstalled(name)) {
		return false, err
	}
	c.ignored = append(c.ignored, ignoredEntry{location, name})
	return true, nil
}

// wasInstalled reports whether the receipt lists a file of the plugin, or any file in a folder of it.
func (c *collector) wasInstalled(name string) bool {
	return c.For.Was.Lists(path.Join(c.For.PluginPath(c.plugin), name))
}

// noteIgnored names what was left out, and warns of what an earlier install had.
func (c *collector) noteIgnored() {
	var names []string
	for _, entry := range c.ignored {
		name := c.inSource(entry.location)
		switch {
		case tree.Litter(name) || path.Base(name) == "__pycache__":
		case c.wasInstalled(entry.name):
			c.Notes.Warn("%s was installed before and is now left out, since the source's git ignores it. "+
				"If %s needs it, pass %s. If it is private, see whether you have committed it.",
				name, c.plugin, c.includeFlag(entry))
		default:
			names = append(names, name)
		}
	}
	names = advice.Distinct(names)
	if more := len(names) - maxNamed; more > 0 {
		names = append(names[:maxNamed], fmt.Sprintf("and %d more", more))
	}
	if len(names) > 0 {
		c.Notes.Did(advice.Leave, "out what the source's git ignores: %s. --include PATH takes one in.",
			strings.Join(names, ", "))
	}
}

// unignoreIncluded lets a project's git take the included files, whatever the project's .gitignore or the
// plugin's own say of them. Without them in the commit, the hooks would fail in every clone.
func (c *collector) unignoreIncluded(plugin *Plugin) error {
	literal := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, " ", `\ `)
	for _, included := range c.Options.Include {
		name, inside := page.Below(c.root, filepath.Join(c.from.Root, included))
		if !c.For.Committed || !inside || plugin.Find(name) < 0 {
			continue
		}
		// The nearest .gitignore decides, and none counts below a folder that is ignored.
		for _, dir := range tree.Parents(name) {
			file := tree.Text(path.Join(dir, ".gitignore"), nil)
			if at := plugin.Find(file.Path); at >= 0 {
				file = plugin.Files[at]
			} else if dir != "." {
				continue
			}
			rules, err := file.Content()
			if err != nil {
				return err
			}
			text, rule := string(rules)+"\n# Included by hookproof\n", "!"
			for part := range strings.SplitSeq(strings.TrimPrefix(name, dir+"/"), "/") {
				rule += "/" + literal.Replace(part)
				text += rule + "\n"
			}
			plugin.Put(tree.Text(file.Path, []byte(text+rule+"/**\n")))
		}
	}
	return nil
}
