package gitrepo

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/text/pattern"
)

// Tags holds the names of a repository's tags.
type Tags []string

// Tags asks a remote for its tags, with one ls-remote in the empty folder dir.
func (g Git) Tags(ctx context.Context, url, dir string) (Tags, error) {
	remote := Remote{URL: url}
	git, err := g.toward(remote, dir)
	if err != nil {
		return nil, err
	}
	// This .git is no repository. It keeps git from finding one above, and holds the log that shows progress.
	if err := os.Mkdir(filepath.Join(dir, ".git"), 0o700); err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = git.streamWatched(ctx, &out, "ls-remote", "--tags", "--refs", "--", url)
	if failed(err) {
		err = advice.Fixable(err, checkURL)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot reach %s: %w", remote, err)
	}
	var tags Tags
	for line := range strings.Lines(out.String()) {
		if _, name, found := strings.Cut(strings.TrimSpace(line), "\trefs/tags/"); found {
			tags = append(tags, name)
		}
	}
	return tags, nil
}

// Newest returns the tag with the highest version, or "" if none has one. A repository may release several
// things, as cli-v2.0.0 and guard-v1.4.0. Then the series of ref counts, if that is a tag; else that of name;
// else the tags that are only a version.
func (t Tags) Newest(ref, name string) string {
	var versions []version
	for _, tag := range t {
		if v, ok := parseVersion(tag); ok {
			versions = append(versions, v)
		}
	}
	if len(versions) == 0 {
		return ""
	}
	preferred := []string{name, ""}
	if own, ok := parseVersion(strings.TrimPrefix(ref, "refs/tags/")); ok && slices.Contains(t, own.tag) {
		preferred = []string{own.series}
	}
	for _, series := range preferred {
		inSeries := lists.Filter(versions, func(v version) bool { return v.series == series })
		if len(inSeries) > 0 {
			return slices.MaxFunc(inSeries, compareVersions).tag
		}
	}
	return slices.MaxFunc(versions, compareVersions).tag
}

// version is a tag such as guard-v1.4.0-rc.1, taken apart.
type version struct{ tag, series, numbers, prerelease string }

var (
	versionTag      = pattern.Lazy(`^(?:(.*?)[-_/@]+)??[vV]?(\d+(?:\.\d+)*)([-.a-zA-Z][\w.-]*)?(?:\+.*)?$`)
	digitsOrLetters = pattern.Lazy(`\d+|[a-zA-Z]+`)
)

func parseVersion(tag string) (version, bool) {
	match := versionTag().FindStringSubmatch(tag)
	if match == nil {
		return version{}, false
	}
	return version{tag, match[1], match[2], match[3]}, true
}

func compareVersions(a, b version) int {
	order := compareNaturally(a.numbers, b.numbers)
	if order == 0 && (a.prerelease == "" || b.prerelease == "") {
		return len(b.prerelease) - len(a.prerelease) // a release follows its candidates
	}
	return cmp.Or(order, compareNaturally(a.prerelease, b.prerelease))
}

// compareNaturally compares runs of digits as numbers, so that 10 follows 9.
func compareNaturally(a, b string) int {
	split := digitsOrLetters().FindAllString
	return slices.CompareFunc(split(a, -1), split(b, -1), func(x, y string) int {
		if x[0] > '9' || y[0] > '9' {
			return cmp.Compare(x, y)
		}
		x, y = strings.TrimLeft(x, "0"), strings.TrimLeft(y, "0")
		return cmp.Or(len(x)-len(y), cmp.Compare(x, y))
	})
}
