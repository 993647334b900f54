package check

import (
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/text/advice"
)

// NearestEvent returns the event that a name most likely means.
func NearestEvent(name string) string {
	for _, lookup := range []func(string) (string, bool){cursor.Host.EventAlias, cursor.Host.EventNeighbour} {
		if right, ok := lookup(name); ok {
			return right
		}
	}
	right, _ := advice.Nearest(name, cursor.Host.EventNames())
	return right
}
