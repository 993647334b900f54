package source

import (
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/gitrepo"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/plugin/behavior"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/text/page"
	"github.com/hookproof/hookproof/internal/text/pattern"
	"github.com/hookproof/hookproof/internal/text/quote"
)

// This file keeps what a source's git ignores out of the installs that become commits,
// and finds the ignored files that a plugin cannot run without.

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
	names = lists.Distinct(names)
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

// checkNeeded refuses a plugin whose hooks or servers need something that was left out.
func (c *collector) checkNeeded(plugin *Plugin) error {
	if len(c.ignored) == 0 {
		return nil
	}
	var details, flags []string
	all := c.withIgnored(plugin.Files)
	for _, user := range c.usersIn(plugin, all) {
		for _, entry := range c.ignored {
			if name := user.needs(entry, all); name != "" {
				details = append(details, user.what+" needs "+name)
				flags = append(flags, c.includeFlag(entry))
			}
		}
	}
	if len(details) == 0 {
		return nil
	}
	return advice.Refuse(advice.Unfit, plugin.Name+" cannot run without files that the source's git ignores",
		"If they may be committed, pass "+strings.Join(record.Union(flags), " ")+
			". If the plugin can do without them, move them out of the source.", lists.Distinct(details)...)
}

func (c *collector) includeFlag(entry ignoredEntry) string {
	return "--include " + quote.For(c.OS, c.inSource(entry.location))
}

// withIgnored returns a plugin's files and those that were left out. Of a cache or of packages it has only the folder.
func (c *collector) withIgnored(files []tree.Entry) []tree.Entry {
	all := slices.Clone(files)
	for _, entry := range c.ignored {
		if found, err := tree.Stat(entry.location, entry.name); err == nil {
			all = append(all, found)
		}
		if !record.Cache(entry.name) {
			below, _ := tree.Scan(entry.location) // a file has none
			all = append(all, tree.Under(entry.name, below)...)
		}
	}
	return all
}

// fileUser is a hook or a server, with the files that it leads to.
type fileUser struct {
	what  string
	files []string // below the plugin's root
	text  string   // its command, and the text of those files
}

// usersIn returns the hooks and servers that a plugin would have if all its files were installed.
func (c *collector) usersIn(plugin *Plugin, all []tree.Entry) []fileUser {
	texts := map[string]tree.Entry{}
	for _, file := range all {
		texts[file.Path] = file
	}
	var users []fileUser
	add := func(what, line, declaredIn string, code behavior.Code) {
		user := fileUser{what: what, files: append([]string{declaredIn}, code.Files...), text: line}
		for _, run := range behavior.Resolve(c.root, line).Runs {
			if name, err := filepath.Rel(c.root, run.Script); err == nil {
				user.files = append(user.files, filepath.ToSlash(name))
			}
		}
		for _, name := range code.Files {
			if file := texts[name]; file.Length() <= behavior.MaxText && !isData(file) {
				content, _ := file.Content() // what cannot be read names nothing
				user.text += "\n" + string(content)
			}
		}
		users = append(users, user)
	}
	runs := behavior.Read(plugin.Original, all, c.Options.AllowEvents)
	for _, hook := range runs.Hooks {
		add("its "+hook.Event+" hook", hook.Command, hook.File, hook.Code)
	}
	for _, server := range runs.Servers {
		// An ignored mcp.json is most often the author's own, with their tokens, and no part of the plugin.
		if !server.Disabled && (plugin.Holds(server.File) || c.wasInstalled(server.File)) {
			add("its MCP server "+server.Name, server.Command, server.File, server.Code)
		}
	}
	return users
}

// needs returns a file in an ignored entry that the hook or server cannot do without, or "".
func (u fileUser) needs(entry ignoredEntry, all []tree.Entry) string {
	for _, name := range u.files {
		if !strings.HasPrefix(name+"/", entry.name+"/") {
			continue
		}
		at := slices.IndexFunc(all, func(file tree.Entry) bool { return file.Path == name })
		if at < 0 || !isData(all[at]) || !u.getsByWithout(name) {
			return name
		}
	}
	if path.Base(entry.name) == "node_modules" {
		for _, imported := range packageImport().FindAllStringSubmatch(u.text, -1) {
			if tree.Seen(filepath.Join(entry.location, imported[1])) {
				return path.Join(entry.name, imported[1])
			}
		}
	}
	return ""
}

var (
	packageImport = pattern.Lazy(`\b(?:require|import|from)[\s(]*["']((?:@[\w.-]+/)?\w[\w.-]*)["'/]`)
	dataFile      = pattern.Lazy(`(?i)\.(json[cl]?|ndjson|ya?ml|toml|ini|conf|txt|csv|md|log|pid|lock|db|sqlite3?)$`)
	// The names of what a hook leaves behind when its author tries it.
	outputFile = pattern.Lazy(`(?i)\.(log|jsonl|ndjson|pid|lock|db|sqlite3?)$|(^|/)\.?(logs?|state|cache|tmp)[/.]`)
)

// writesOrTests matches what stands before a file's name in a line that writes it, or tests whether it is there.
const writesOrTests = `(?i)([^=]>\s*\S*|` +
	`\b(tee|touch|writeFile\w*|appendFile\w*|exists\w*|isfile)\b.*|(\[|\btest)[\s!]+-[efrs]\s+\S*)`

func isData(file tree.Entry) bool {
	return dataFile().MatchString(file.Path) || (path.Ext(file.Path) == "" && outputFile().MatchString(file.Path))
}

// getsByWithout reports whether a data file that the code names is its output, or is optional.
// To ask for such a file would be to ask for an audit log or a private setting to be committed.
func (u fileUser) getsByWithout(name string) bool {
	return outputFile().MatchString(name) ||
		regexp.MustCompile(writesOrTests+regexp.QuoteMeta(strings.ToValidUTF8(path.Base(name), ""))).MatchString(u.text)
}
