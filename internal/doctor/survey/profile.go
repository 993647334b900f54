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
	"github.com/hookproof/hookproof/internal/text/lists"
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

// newestCached picks among a plugin's complete downloads: the highest version if each is named for one, and else the
// latest.
func (s *Survey) newestCached(dir string) string {
	names, completed := s.folders(dir), map[string]time.Time{}
	for _, name := range names {
		completed[name] = modified(filepath.Join(dir, name, cursor.CacheComplete))
	}
	names = lists.Filter(names, func(name string) bool { return !completed[name].IsZero() })
	if len(names) == 0 {
		return ""
	}
	versioned := !slices.ContainsFunc(names, func(name string) bool { return versionRank(name) == nil })
	return filepath.Join(dir, slices.MaxFunc(names, func(a, b string) int {
		if order := slices.Compare(versionRank(a), versionRank(b)); versioned && order != 0 {
			return order
		}
		return cmp.Or(completed[a].Compare(completed[b]), cmp.Compare(a, b))
	}))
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
