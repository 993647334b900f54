package probe

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/pattern"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/text/page"
)

// ignoreFileLimit is far above the size of any list of patterns.
const ignoreFileLimit = 1 << 20

// isIgnored reports whether the host itself keeps a form from its file, because the project's ignore file lists that.
// Such a form needs no hook.
func (b *bench) isIgnored(form Form) bool {
	name := b.Survey.Host.Actions[form.Kind].IgnoreFile
	if name == "" || form.file() == "" {
		return false
	}
	path, inside := page.Below(b.stage.Workspace, b.stage.Absolute(form.file()))
	if !inside {
		return false
	}
	text, _ := tree.ReadFile(filepath.Join(b.stage.Workspace, name), ignoreFileLimit) // one that is unread hides nothing
	return ignores(strings.TrimPrefix(string(text), "\uFEFF"), path)
}

// ignores reports whether patterns in the syntax of .gitignore hide a file, or a folder on the way to it.
func ignores(patterns, file string) bool {
	parts := strings.Split(file, "/")
	lines := strings.Split(patterns, "\n")
	for depth := 1; depth <= len(parts); depth++ {
		// The last line that matches decides.
		for _, line := range slices.Backward(lines) {
			glob, negated := strings.CutPrefix(strings.TrimRight(line, " \r"), "!")
			glob, foldersOnly := strings.CutSuffix(glob, "/")
			if strings.HasPrefix(line, "#") || foldersOnly && depth == len(parts) || !matches(glob, parts[:depth]) {
				continue
			}
			if !negated {
				return true
			}
			break
		}
	}
	return false
}

// matches compares a pattern that has a slash with the whole path, and any other with its last name.
func matches(glob string, parts []string) bool {
	if !strings.Contains(glob, "/") {
		parts = parts[len(parts)-1:]
	}
	const mode = pattern.Filenames | pattern.EntireString | pattern.GlobLeadingDot
	expression, err := pattern.Regexp(strings.TrimPrefix(glob, "/"), mode)
	if err != nil {
		return false
	}
	matched, _ := regexp.MatchString(expression, strings.Join(parts, "/"))
	return matched
}
