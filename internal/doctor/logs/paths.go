package logs

import (
	"net/url"
	"path"
	"path/filepath"
	"strings"
)

const remoteScheme = "vscode-remote://"

// paths compares folders as logs spell them, and remembers what it resolved.
type paths map[string]string

func (p paths) same(a, b string) bool { return a != "" && b != "" && p.canonical(a) == p.canonical(b) }

// canonical gives one spelling to a folder. The client of a remote window may
// write it as a URI, or with the separators of another OS.
func (p paths) canonical(name string) string {
	if known, ok := p[name]; ok {
		return known
	}
	plain := plainPath(name)
	// Resolving a UNC path would go to the network.
	if local := filepath.FromSlash(plain); filepath.IsAbs(local) && !strings.HasPrefix(plain, "//") {
		if physical, err := filepath.EvalSymlinks(local); err == nil {
			plain = filepath.ToSlash(physical)
		}
	}
	plain = path.Clean(plain)
	if hasDrive(plain) {
		plain = strings.ToLower(plain)
	}
	if len(p) < 4096 && len(name) < 1024 {
		p[name] = plain
	}
	return plain
}

func plainPath(name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	for _, scheme := range []string{remoteScheme, "file://"} {
		if rest, ok := strings.CutPrefix(name, scheme); ok {
			_, rest, _ = strings.Cut(rest, "/")
			name = "/" + rest
			if decoded, err := url.PathUnescape(name); err == nil {
				name = decoded
			}
		}
	}
	if rest, ok := strings.CutPrefix(name, "/"); ok && hasDrive(rest) {
		return rest
	}
	return name
}

func hasDrive(name string) bool { return len(name) >= 2 && name[1] == ':' && name[0] != '/' }
