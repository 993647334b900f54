package goal

import (
	"path"
	"path/filepath"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/install/source"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
)

// selectIncluded adds this run's --include to the recorded ones. The source must have each,
// since in a checkout that was not built, an update would take the build output away.
func (b *builder) selectIncluded(from *source.Source) error {
	isThere := func(name string) bool { return filepath.IsLocal(name) && tree.Seen(filepath.Join(from.Top, name)) }
	var included []string
	for _, name := range b.request.Include {
		if !isThere(name) {
			return advice.Refuse(advice.Unfit, from.Origin.String()+" has no "+name+" to include",
				"Give --include a path that is counted from the top of the source.")
		}
		included = append(included, path.Clean(filepath.ToSlash(name)))
	}
	for _, name := range b.goal.Options.Include {
		switch {
		case isThere(name):
			included = append(included, name)
		case b.request.Force:
			b.goal.Warn("The source has no %s any more, so the install no longer includes it.", name)
		default:
			return advice.Refuse(advice.Unfit, from.Origin.String()+" has no "+name+", which the install includes",
				"Build it first. If the plugins no longer need it, pass --force.")
		}
	}
	b.goal.Options.Include = record.Union(included)
	return nil
}
