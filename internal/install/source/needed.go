package source

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/plugin/behavior"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/pattern"
	"github.com/hookproof/hookproof/internal/text/quote"
)

// This file finds the ignored files that a plugin cannot run without.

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
			". If the plugin can do without them, move them out of the source.", advice.Distinct(details)...)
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
