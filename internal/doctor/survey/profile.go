package survey

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/plugin/inventory"
)

func (s *Survey) readLocalPlugins() {
	dir := filepath.Join(s.Profile, cursor.LocalPlugins)
	physicalDir, _ := tree.Physical(dir)
	for _, name := range s.folders(dir) {
		plugin := &Plugin{
			Origin: Origin{Install: s.localOwner(name)}, Kind: LocalPlugin, Root: filepath.Join(dir, name),
			Channel: cursor.LocalPlugins,
		}
		if target, err := os.Readlink(plugin.Root); err == nil {
			physical, err := tree.Physical(plugin.Root)
			if err != nil || !tree.Within(physicalDir, physical) {
				plugin.LinkTarget = target
			} else if filepath.Dir(physical) == physicalDir && !strings.HasPrefix(filepath.Base(physical), ".") {
				continue // another name for a folder that is read under its own
			}
		}
		s.readPlugin(plugin)
	}
}

func (s *Survey) readCachedPlugins() {
	cache := filepath.Join(s.Profile, cursor.PluginCache)
	s.managed = append(s.managed, cache)
	for _, marketplace := range s.folders(cache) {
		for _, name := range s.folders(filepath.Join(cache, marketplace)) {
			dir := filepath.Join(cache, marketplace, name)
			if root := s.newestCached(dir); root != "" {
				s.readPlugin(&Plugin{
					Origin: Origin{MayBeInactive: true}, Kind: CachedPlugin, Name: name, Root: root,
					Channel: "the marketplace " + marketplace,
				})
			} else if len(s.folders(dir)) > 0 {
				s.Unseen = append(s.Unseen, Unseen{Path: dir, Reason: "Cursor has not finished downloading it"})
			}
		}
	}
}

// newestCached picks among a plugin's complete downloads: the highest version, and of equals the latest.
func (s *Survey) newestCached(dir string) string {
	type download struct {
		root    string
		version []int
		at      time.Time
	}
	var complete []download
	names := s.folders(dir)
	for _, name := range names {
		root := filepath.Join(dir, name)
		marker, err := os.Stat(filepath.Join(root, cursor.CacheComplete))
		if err != nil {
			continue
		}
		version := versionRank(name)
		if version == nil && len(names) > 1 {
			if plugin, _ := inventory.ReadPlugin(root); plugin != nil {
				version = versionRank(plugin.Version())
			}
		}
		complete = append(complete, download{root, version, marker.ModTime()})
	}
	if len(complete) == 0 {
		return ""
	}
	versioned := !slices.ContainsFunc(complete, func(d download) bool { return d.version == nil })
	return slices.MaxFunc(complete, func(a, b download) int {
		if order := slices.Compare(a.version, b.version); versioned && order != 0 {
			return order
		}
		return cmp.Or(a.at.Compare(b.at), cmp.Compare(a.root, b.root))
	}).root
}

// versionRank turns "1.10.0" or "v2.0-beta" into numbers that sort as versions do. A commit id gives nil.
func versionRank(text string) []int {
	text, _, _ = strings.Cut(strings.TrimPrefix(text, "v"), "+")
	numbers, ok := cursor.VersionNumbers(text)
	if !ok || len(numbers) < 2 || len(numbers) > 4 {
		return nil
	}
	rank := make([]int, 5)
	copy(rank, numbers)
	if !strings.Contains(text, "-") {
		rank[4] = 1 // a release comes after its pre-releases
	}
	return rank
}
