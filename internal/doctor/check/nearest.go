package check

import (
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/text/advice"
)

// NearestEvent returns the event that a name most likely means.
func NearestEvent(name string) string {
	for _, lookup := range []func(string) (string, bool){cursor.EventAlias, cursor.EventNeighbour} {
		if right, ok := lookup(name); ok {
			return right
		}
	}
	right, _ := advice.Nearest(name, cursor.EventNames())
	return right
}
