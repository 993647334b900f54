package goal

import (
	"bytes"
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/install/source"
	"github.com/hookproof/hookproof/internal/plugin/inventory"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// retain gives the goal recorded plugins: restored to their record, or else as they stand.
func (b *builder) retain(plugins []record.Plugin, restores func(name string) bool) error {
	onDisk := b.current.ByPlugin(b.current.Entries)
	damaged := map[string][]string{}
	for _, name := range b.current.Drift.Damaged() {
		plugin := b.current.PluginOf(name)
		damaged[plugin] = append(damaged[plugin], name)
	}
	for _, recorded := range plugins {
		plugin, name := &source.Plugin{Plugin: recorded}, recorded.Name
		var err error
		switch {
		case !restores(name) && !b.current.Exact: // a commit must hold what the receipt says
			b.goal.Untouched[name] = true
		case len(damaged[name]) == 0:
			err = cmp.Or(b.copyInstalled(plugin, onDisk[name], b.current.Recorded), b.readHooks(plugin))
		default:
			plugin, err = b.restore(recorded, onDisk[name], damaged[name])
		}
		if err != nil {
			return err
		}
		b.goal.Plugins = append(b.goal.Plugins, plugin)
	}
	return nil
}

// restore returns a damaged plugin as it was recorded, or else as a source folder has it now.
func (b *builder) restore(recorded record.Plugin, onDisk []tree.Entry, damaged []string) (*source.Plugin, error) {
	from, err := b.open()
	if problem, ok := errors.AsType[*advice.Problem](err); ok {
		problem.Cause, problem.Details = "the plugin "+recorded.Name+" is damaged, and "+problem.Cause, damaged
	}
	if err != nil {
		return nil, err
	}
	entries, err := from.Choose([]string{recorded.Name}, nil)
	if err != nil {
		return nil, err
	}
	fresh, err := b.preparer().Prepare(from, entries[0], recorded.Source.Commit)
	if err != nil {
		return nil, err
	}
	b.goal.Did(advice.Restore, "%s from %s.", recorded.Name, from.Origin)
	if mended, err := b.mend(recorded, onDisk, damaged, fresh); mended != nil || err != nil {
		return mended, err
	}
	if b.current.Was.Source.Commit != "" {
		return nil, advice.Refuse("",
			from.Origin.String()+" does not hold "+recorded.Name+" as it was at the recorded commit",
			"Repair without a SOURCE, or take this one as an update with "+b.current.Flags.Command("install SOURCE")+
				".", damaged...)
	}
	b.goal.Warn("%s no longer holds %s as it was recorded, so that plugin is updated.", from.Origin, recorded.Name)
	return fresh, nil
}

// mend restores exactly the record, taking only the damaged files from a fresh
// copy that may have moved on. It returns nil if that copy does not have them.
func (b *builder) mend(
	recorded record.Plugin, onDisk []tree.Entry, damaged []string, fresh *source.Plugin,
) (*source.Plugin, error) {
	// A receipt may record a file of hooks as the source has it, or anchored.
	anchored := *fresh
	anchored.AnchorHooks()
	files := slices.Concat(fresh.Files, lists.Filter(anchored.Files, func(e tree.Entry) bool { return e.Data != nil }))
	digests, err := record.DigestAll(files, nil)
	if err != nil {
		return nil, err
	}
	byContent := map[string]tree.Entry{}
	for at, file := range files {
		byContent[digests[at].Sum+digests[at].Link] = file
	}
	isDocument := func(name string) bool { return strings.Contains(name, ".json") }
	// With a document damaged, the hooks must be read from the source, so all documents have to agree.
	hooksFromSource := slices.ContainsFunc(damaged, isDocument)
	plugin := &source.Plugin{Plugin: recorded, Hooks: fresh.Hooks, Original: fresh.Original}
	intact := map[string]record.Digest{}
	folder := b.current.PluginPath(recorded.Name) + "/"
	names := slices.Clone(damaged) // a recorded file is on disk, or else damaged
	for _, file := range onDisk {
		names = append(names, folder+file.Path)
	}
	for _, name := range record.Union(names) {
		digest, ours := b.current.Recorded[name]
		if !ours {
			continue
		}
		_, hasOriginal := b.current.Recorded[name+inventory.Aside]
		_, lost := slices.BinarySearch(damaged, name)
		file, available := byContent[digest.Sum+digest.Link]
		switch {
		case hasOriginal && name == folder+layout.Manifest: // it is made from that original
		case !available && (lost || (hooksFromSource && isDocument(name))):
			return nil, nil
		case lost:
			file.Path, file.Mode = name[len(folder):], file.Mode&^0o111 // it may be another file with the same content
			plugin.Files = append(plugin.Files, withRunBit(file, digest))
		default:
			intact[name] = digest
		}
	}
	if err := b.copyInstalled(plugin, onDisk, intact); err != nil || hooksFromSource {
		return plugin, err
	}
	return plugin, b.readHooks(plugin)
}

// copyInstalled gives a plugin those of its installed files that digests lists, with its hooks enabled.
func (b *builder) copyInstalled(plugin *source.Plugin, onDisk []tree.Entry, digests map[string]record.Digest) error {
	for _, file := range onDisk {
		name := b.current.PluginPath(plugin.Name) + "/" + file.Path
		digest, ours := digests[name]
		if !ours {
			continue
		}
		file = withRunBit(file, digest)
		_, converted := slices.BinarySearch(b.current.Drift.Converted, name)
		if converted && digest.NeedsLF(name) {
			content, err := file.Content()
			if err != nil {
				return err
			}
			file = file.Holding(tree.LF(content))
			b.goal.Did(advice.Restore, "the line ends of %s.", name)
		} else if file.Kind == tree.File {
			b.known[file.From] = digest
		}
		plugin.Files = append(plugin.Files, file)
	}
	plugin.EnableHooks()
	return b.followMove(plugin)
}

// readHooks gives a plugin the hooks of its installed copy, as they were before any were moved.
func (b *builder) readHooks(plugin *source.Plugin) error {
	original, problem := inventory.ReadOriginal(b.current.PluginRoot(plugin.Name))
	if problem != nil {
		return advice.RefuseFor(advice.Collision, problem)
	}
	if original != nil {
		plugin.Original, plugin.Hooks = original, original.Hooks()
	}
	return nil
}

func withRunBit(file tree.Entry, recorded record.Digest) tree.Entry {
	if recorded.Executable {
		file.Mode = tree.WithRunBit(file.Mode)
	}
	return file
}

// followMove rewrites the absolute paths in a local package's mcp.json after its profile was moved.
func (b *builder) followMove(plugin *source.Plugin) error {
	at, current := plugin.Find("mcp.json"), b.current
	if at < 0 || plugin.Portable == nil || !current.Loose || current.Was.Profile.Path == current.Target {
		return nil
	}
	content, err := plugin.Files[at].Content()
	for _, spell := range []func(string) string{filepath.FromSlash, filepath.ToSlash} {
		inJSON := func(profile string) []byte {
			return []byte(strings.Trim(jsondoc.Quote(spell(filepath.Join(profile, current.BasePath))), `"`))
		}
		content = bytes.ReplaceAll(content, inJSON(current.Was.Profile.Path), inJSON(current.Target))
	}
	plugin.Files[at] = plugin.Files[at].Holding(content)
	return err
}
