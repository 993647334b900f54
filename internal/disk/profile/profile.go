// Package profile finds a user's Cursor: which physical folder a profile is,
// and which of Cursor's programs are present. It creates nothing and runs nothing.
package profile

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/tree"
)

// Resolve turns any spelling of a profile folder into its physical path. The folder need not exist yet.
func Resolve(path string) (string, error) {
	if !filepath.IsAbs(path) {
		return "", fmt.Errorf("the profile %q is not an absolute path", path)
	}
	// After a link, ".." leads elsewhere on disk than it does in the text.
	if slices.Contains(strings.Split(filepath.ToSlash(path), "/"), "..") {
		return "", fmt.Errorf(`the profile %s has ".." in its path: spell it without`, path)
	}
	path = filepath.Clean(path)
	if filepath.Dir(path) == path {
		return "", fmt.Errorf("the profile %s is the top of a file system: name the .cursor folder itself", path)
	}
	existing, missing := path, ""
	for {
		// Whatever stops Lstat here, the nearest ancestor that exists explains it better.
		_, err := os.Lstat(existing)
		if err == nil {
			break
		}
		if os.IsPermission(err) || filepath.Dir(existing) == existing {
			return "", fmt.Errorf("cannot use the profile %s: %w", path, err)
		}
		existing, missing = filepath.Dir(existing), filepath.Join(filepath.Base(existing), missing)
	}
	physical, err := physicalFolder(existing)
	if err == nil && missing != "" {
		if _, cause := os.Lstat(path); !tree.Absent(cause) {
			err = cause
		}
	}
	if err != nil {
		return "", fmt.Errorf("cannot use the profile %s: %w", path, err)
	}
	return filepath.Join(physical, missing), nil
}

func physicalFolder(name string) (string, error) {
	info, err := os.Stat(name)
	switch {
	case tree.Absent(err):
		return "", fmt.Errorf("%s is a dangling link: restore its target, or remove it", name)
	case err != nil:
		return "", err
	case !info.IsDir():
		return "", fmt.Errorf("%s is a file, not a folder", name)
	}
	return tree.Physical(name)
}

// Identify returns an identity of the folder at path. It survives writes, a
// rename, a reboot and a remount; a copy, or a new folder at the same path, has
// another. The device is no part of it, since its number changes between mounts.
func Identify(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	return identify(path, info)
}
