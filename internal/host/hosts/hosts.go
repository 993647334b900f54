// Package hosts lists the hosts. It stands apart so that the loader links none but Cursor.
package hosts

import (
	"slices"

	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/claude"
	"github.com/hookproof/hookproof/internal/host/codex"
	"github.com/hookproof/hookproof/internal/host/cursor"
)

// All holds every host, the default first.
var All = []*host.Host{cursor.Host, claude.Host, codex.Host}

// IDs returns the values of --host.
func IDs() []string {
	var ids []string
	for _, h := range All {
		ids = append(ids, h.ID)
	}
	return ids
}

// ByID returns the host with one of IDs, and the default for any other text.
func ByID(id string) *host.Host { return All[max(0, slices.Index(IDs(), id))] }
