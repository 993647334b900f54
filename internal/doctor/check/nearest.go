package check

import "github.com/hookproof/hookproof/internal/host/cursor"

// NearestEvent returns the event of Cursor that a name most likely means.
func NearestEvent(name string) string { return cursor.Host.NearestEvent(name) }
