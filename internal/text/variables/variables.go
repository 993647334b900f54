// Package variables reads an environment that is given as NAME=value pairs.
package variables

import (
	"runtime"
	"slices"
	"strings"
)

// Get returns the last value of a name, which is the one that a new process gets. Windows ignores letter case.
func Get(environ []string, name string) string {
	for _, pair := range slices.Backward(environ) {
		key, value, _ := strings.Cut(pair, "=")
		if key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}
