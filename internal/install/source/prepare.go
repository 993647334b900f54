package source

import (
	"bytes"
	"cmp"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/hookfile"
	"github.com/hookproof/hookproof/internal/plugin/behavior"
	"github.com/hookproof/hookproof/internal/plugin/inventory"
	"github.com/hookproof/hookproof/internal/plugin/portable"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
)

// Preparer turns the entries of a source into the plugins of one install.
type Preparer struct {
	*Reader
	For     record.Current
	Options record.Options
	Notes   *advice.Notes
	// Restoring says that what the receipt lists is taken, even if the source's git ignores it.
	Restoring bool
	// Skills collects those of all portable packages that were prepared, whether selected or not.
	Skills []string

	files int // counted against the limits of an install
	bytes int64
}

// Previewer returns a preparer for no install, with which to see what any would get.
func (r *Reader) Previewer(notes *advice.Notes) *Preparer {
	nowhere := record.Current{Install: &record.Install{}}
	return &Preparer{Reader: r, For: nowhere, Options: record.Options{Hooks: record.HooksManifest}, Notes: notes}
}

// Prepare returns the plugin of an entry. One with a repository of its own is read at commit, if that is set.
func (p *Preparer) Prepare(s *Source, entry inventory.Entry, commit string) (*Plugin, error) {
	if p.OS == command.Windows && layout.WindowsRefuses(entry.Name) {
		return nil, unfit("Windows reserves the name "+entry.Name+", so that plugin can have no folder here",
			"Rename the plugin, or leave it out with --exclude.")
	}
	found, from, err := p.locate(s, entry, commit)
	if err != nil {
		return nil, err
	}
	for _, warning := range from.warnings {
		p.Notes.Warn("%s: %s", from.Origin, warning)
	}
	plugin := &Plugin{Plugin: record.Plugin{Name: entry.Name, Version: found.Version()}, Found: found}
	if entry.Remote != nil {
		plugin.Source = from.Origin
	}
	if p.For.Exact { // Cursor shows it in the list of a staged marketplace
		description, _ := found.Field("description")
		plugin.Description = description.Str()
	}
	if err := p.fill(plugin, found, from); err != nil {
		return nil, cmp.Or(p.Ctx.Err(), advice.RefuseFor(advice.Unfit, err))
	}
	return plugin, nil
}

// fill gives a plugin its files and its hooks.
func (p *Preparer) fill(plugin *Plugin, found *inventory.Plugin, from *checkout) error {
	root, err := tree.Physical(found.Root)
	if err := cmp.Or(err, p.CheckApart(root)); err != nil {
		return err
	}
	walker := &collector{Preparer: p, from: from, root: root, plugin: plugin.Name}
	if excluded, err := walker.setAside(root, ""); err != nil {
		return err
	} else if excluded {
		return unfit("the source's git ignores the whole plugin "+plugin.Name,
			"If it may be committed, pass "+walker.includeFlag(walker.ignored[0])+"; else --exclude "+plugin.Name+".")
	}
	if err := walker.walk(root, ""); err != nil {
		return err
	}
	plugin.Files = walker.entries
	if plugin.Find(layout.Manifest+inventory.Aside) >= 0 {
		return unfit(root+" is an installed copy whose hooks are disabled", "Install from the original.")
	}
	for _, file := range plugin.Files {
		if strings.HasSuffix(file.Path, inventory.Aside) { // it would later be taken for the author's own file
			return unfit(root+" holds "+file.Path+", a name that hookproof keeps for itself",
				"Rename or delete that file.")
		}
	}
	if err := p.preparePackage(plugin, found); err != nil {
		return err
	}
	manifest, err := plugin.completeManifest(found, root)
	if err != nil {
		return err
	}
	plugin.Original = &inventory.Plugin{Root: root, Manifest: manifest}
	for _, hooks := range plugin.Original.HooksSources() {
		// Once hooks are moved, the doctor no longer sees the document that they came from.
		if hooks.Problem != nil && p.Options.Hooks != record.HooksManifest {
			return hooks.Problem
		}
		plugin.Hooks = append(plugin.Hooks, hookfile.Hooks(hooks.Root, hookfile.CursorOrClaude)...)
	}
	p.setRunBits(plugin, root)
	walker.noteIgnored()
	return cmp.Or(walker.checkNeeded(plugin), walker.unignoreIncluded(plugin))
}

// CheckApart refuses a source that lies where the install goes: its files would be taken for our copies.
func (p *Preparer) CheckApart(folder string) error {
	if tree.Contains(p.For.Base, folder) {
		return unfit("the source "+folder+" lies in "+p.For.Base+", where it would be installed",
			"Install from the original. If this is the original, move it out of that folder first.")
	}
	return nil
}

// preparePackage turns a portable package into a Cursor plugin. --skill narrows
// those packages that have one of the named skills.
func (p *Preparer) preparePackage(plugin *Plugin, found *inventory.Plugin) error {
	if plugin.Find(inventory.PortableManifest) < 0 || (!found.Portable() && len(p.Options.Skills) == 0) {
		return nil
	}
	if problem := found.Check(); problem != nil && found.Standard() {
		return problem
	}
	to := ""
	if p.For.Loose { // only there does the plugin stay in one known folder
		to = p.For.PluginRoot(plugin.Name)
	}
	prepared, err := portable.Prepare(found, plugin.Files, p.Options.Skills, to)
	if err != nil {
		return err
	}
	p.Skills = append(p.Skills, prepared.AllSkills...)
	plugin.Files = prepared.Files
	for _, note := range prepared.Notes {
		p.Notes.Warn("%s: %s", plugin.Name, note)
	}
	if len(prepared.Skills)+len(prepared.Servers)+len(prepared.DisabledServers) == 0 {
		return nil // an ordinary plugin with its manifest at the top
	}
	plugin.Portable = &record.Portable{
		Skills: prepared.Skills, Servers: prepared.Servers, DisabledServers: prepared.DisabledServers,
	}
	return nil
}

// setRunBits makes each script executable that a hook runs without an interpreter.
func (p *Preparer) setRunBits(plugin *Plugin, root string) {
	direct := map[string]bool{}
	for _, hook := range plugin.Hooks {
		for _, script := range behavior.Resolve(root, hook.Command).DirectScripts() {
			if physical, err := tree.Physical(script); err == nil {
				direct[physical] = true
			}
		}
	}
	for at, file := range plugin.Files {
		if file.Kind == tree.File && !file.Executable() && direct[file.From] {
			plugin.Files[at].Mode = tree.WithRunBit(file.Mode)
			p.Notes.Prepared(plugin.Name, advice.Set,
				"the run bit on %s/%s, which a hook runs directly.", plugin.Name, file.Path)
		}
	}
}

// RuleHeader starts the rule that we write. It also tells ours from somebody else's when the receipt is lost.
const RuleHeader = "---\ndescription: Installed by hookproof from AGENTS.md. Edit that file, not this one.\n" +
	"alwaysApply: true\n---\n\n"

// Rule is the source's Rule, unless the source's git ignores its AGENTS.md.
func (p *Preparer) Rule(s *Source) ([]byte, error) {
	rule, err := s.Rule()
	if rule == nil || (p.Restoring && p.For.Was.Rule != "") {
		return rule, err
	}
	for _, file := range []string{"AGENTS.md", tree.NameIn(s.Top, "AGENTS.md")} {
		if excluded, err := p.excludes(s.checkout, filepath.Join(s.Top, file)); err != nil {
			return nil, err
		} else if excluded {
			p.Notes.Warn("The source's git ignores %s, so no rule is written from it. --include takes it in.", file)
			return nil, nil
		}
	}
	return rule, nil
}

// Rule returns the project rule that the source's AGENTS.md asks for, or nil if it has none.
func (s *Source) Rule() ([]byte, error) {
	const orDecline = " Or pass --no-rule."
	name := filepath.Join(s.Top, "AGENTS.md")
	file, err := tree.Physical(name)
	if tree.Absent(err) {
		return nil, nil
	}
	if err == nil && !tree.Within(s.Root, file) {
		return nil, unfit("the link "+name+" leaves the source", "Replace it with a copy."+orDecline)
	}
	text, err := tree.ReadFile(name, jsondoc.MaxSize)
	if err != nil {
		return nil, unfit(name+" cannot be read: "+tree.Reason(err), "Make it a text file of at most 10 MB."+orDecline)
	}
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return nil, unfit(name+" is not UTF-8", "Save it as UTF-8."+orDecline)
	}
	return append([]byte(RuleHeader), tree.LF(bytes.TrimPrefix(text, []byte("\ufeff")))...), nil
}
