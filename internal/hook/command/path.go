package command

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// SamePath reports whether a and b are one path on os, going by their text.
func SamePath(os, a, b string) bool {
	return PathKey(os, a) == PathKey(os, b)
}

// Within reports whether name is root or lies below it on os. It compares whole
// components, so /plugins/guard-extra is not within /plugins/guard.
func Within(os, root, name string) bool {
	if root == "" || name == "" {
		return false
	}
	root, name = PathKey(os, root), PathKey(os, name)
	return name == root || strings.HasPrefix(name, strings.TrimSuffix(root, "/")+"/")
}

// PathKey returns text that is equal for two spellings of one path on os.
// Windows has two separators and ignores letter case.
func PathKey(os, name string) string {
	if os == Windows {
		return strings.ToLower(path.Clean(slashed(name)))
	}
	if hasVolume(name) {
		name = slashed(name)
	}
	return path.Clean(name)
}

func slashed(name string) string { return strings.ReplaceAll(name, `\`, "/") }

// hasVolume reports whether name starts with a Windows drive or network share.
func hasVolume(name string) bool {
	drive := len(name) >= 3 && name[1] == ':' && (name[2] == '/' || name[2] == '\\') && syntax.ValidName(name[:1])
	return drive || strings.HasPrefix(name, `\\`)
}

// absolute returns name as seen from dir, or "" if that needs a dir that is not
// known. The result keeps the style of its root, since the machine that is
// examined and the system that is asked about may differ.
func absolute(os, dir, name string) string {
	if os == Windows && !hasVolume(name) {
		name = slashed(name)
	}
	if !hasVolume(name) && !path.IsAbs(name) {
		if dir == "" {
			return ""
		}
		name = dir + "/" + name
	}
	if !hasVolume(name) {
		return path.Clean(name)
	}
	volume := name[:2]
	if volume == `\\` {
		volume = `\`
	}
	return volume + strings.ReplaceAll(path.Clean(slashed(name[len(volume):])), "/", `\`)
}

// Extension returns the extension of a path in either style, in lower case.
func Extension(name string) string { return strings.ToLower(path.Ext(slashed(name))) }

// programName returns the name that a program is known by, however it is reached.
func programName(program string) string {
	name := strings.ToLower(path.Base(slashed(program)))
	return strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd")
}
