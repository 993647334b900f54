package follow

import (
	"slices"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/hook/script"
)

// With returns a reader for the same files after some changes. It keeps what r knows and the changes leave true.
func (r *Reader) With(drafts tree.Drafts) *Reader {
	next := &Reader{Confine: r.Confine, Drafts: drafts}
	kept := map[*script.File]bool{}
	r.sources.copyTo(&next.sources, func(path string, s *source) bool {
		draft, drafted := drafts.Of(path)
		kept[s.file] = !drafted || s.file != nil && s.file.Text == string(draft.Data)
		return kept[s.file]
	})
	r.programs.copyTo(&next.programs, func(programKey, *program) bool { return true })
	r.summaries.copyTo(&next.summaries, func(_ summaryKey, s *script.Summary) bool {
		return len(s.Scripts) > 0 && !slices.ContainsFunc(s.Files, func(file *script.File) bool { return !kept[file] })
	})
	return next
}

func (m *memo[K, V]) copyTo(other *memo[K, V], keep func(K, V) bool) {
	for key, entry := range m.entries.Range {
		if keep(key.(K), entry.(func() V)()) {
			other.entries.Store(key, entry)
		}
	}
}
