package survey

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/hookproof/hookproof/internal/disk/gitrepo"
	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/plugin/inventory"
	"github.com/hookproof/hookproof/internal/record"
)

// Stage describes a staged marketplace.
type Stage struct {
	Problems  []string // what git finds wrong with it
	VerifyErr error    // why git could not be asked
	Cached    int      // how many of its plugins Cursor's cache holds in exactly the staged state
}

// readProfileInstalls must follow readFiles and come before readLocalPlugins.
func (s *Survey) readProfileInstalls(ctx context.Context, all []*record.Install) {
	s.managed = append(s.managed, filepath.Join(s.Profile, layout.Marketplaces))
	for _, found := range all {
		subject := "local install " + found.Name
		if found.Exact {
			subject = "staged marketplace " + found.Name
		}
		install := s.addInstall(found, subject, s.source(User))
		install.Flags = found.Narrow(s.Commands.InProfile(string(found.Mode)), all)
		install.Binding = found.CheckBinding()
		for _, plugin := range found.Plugins() {
			s.managed = append(s.managed, found.PluginRoot(plugin.Name))
			if !tree.IsFolder(found.PluginRoot(plugin.Name)) {
				install.Deleted = append(install.Deleted, plugin.Name)
			}
		}
		if found.Mode == record.MarketplaceMode && found.Receipt != nil {
			s.readStage(ctx, install)
		}
	}
}

// localOwner returns the root of the install that put a folder into plugins/local, or "".
func (s *Survey) localOwner(folder string) string {
	for _, install := range s.Installs {
		found := install.Found
		if found.Mode == record.LocalMode && found.HasPlugin(folder) {
			return install.Install
		}
	}
	return ""
}

func (s *Survey) readStage(ctx context.Context, install *Install) {
	found := install.Found
	git := gitrepo.Git{Env: s.Env}
	s.background.Go(func() {
		install.Stage.Problems, install.Stage.VerifyErr = git.Verify(ctx, found.Base, found.Receipt.Commit)
	})
	names := []string{found.Name}
	if doc, err := jsondoc.Read(filepath.Join(found.Base, layout.Marketplace)); err == nil {
		names = append(names, doc.Root.Get("name").Str())
	}
	for _, plugin := range found.Plugins() {
		cached := slices.ContainsFunc(names, func(marketplace string) bool {
			return s.cacheHolds(found, marketplace, plugin)
		})
		if cached {
			install.Stage.Cached++
		}
		// Until Cursor has its own copy, the staged one is the only one that can be checked.
		described, _ := inventory.ReadPlugin(found.PluginRoot(plugin.Name))
		if described != nil && (!cached || s.AllStaged) {
			s.addPlugin(&Plugin{
				Origin: Origin{Install: install.Install}, Kind: SourcePlugin, Root: described.Root,
				Described: described, Channel: install.Subject,
			})
		}
	}
}

// cacheHolds reports whether Cursor has downloaded the staged commit of a plugin, or its version with the same files.
func (s *Survey) cacheHolds(found *record.Install, marketplace string, plugin record.Plugin) bool {
	complete := func(key string) (string, bool) {
		dir := filepath.Join(s.Profile, cursor.PluginCache, marketplace, plugin.Name, key)
		return dir, filepath.IsLocal(key) && filepath.IsLocal(marketplace) &&
			tree.Seen(filepath.Join(dir, cursor.CacheComplete))
	}
	if _, ok := complete(found.Receipt.Commit); ok {
		return true
	}
	dir, ok := complete(plugin.Version)
	return ok && found.CopiedTo(plugin.Name, dir)
}
