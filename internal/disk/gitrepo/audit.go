package gitrepo

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
)

// Audit tells what a teammate's clone would lack. Of the given slash paths
// below dir it returns the files that git ignores and does not track, and the
// executables that it records, or with core.fileMode off would record, without
// the run bit. Outside a repository, or without git, there are none.
func (g Git) Audit(
	ctx context.Context, dir string, files, executables []string,
) (ignored, withoutRunBit []string, err error) {
	git, ok := g.inWorkTree(dir)
	if !ok || len(files)+len(executables) == 0 {
		return nil, nil, nil
	}
	var (
		matched   map[string]bool
		ignoreErr error
		wg        sync.WaitGroup
	)
	wg.Go(func() { matched, ignoreErr = matchIgnoreRules(ctx, git, slices.Concat(files, executables)) })
	modes, err := indexModes(ctx, git)
	fileMode := ""
	if err == nil && slices.ContainsFunc(executables, func(name string) bool { return modes[name] == "" }) {
		fileMode, err = git.output(ctx, "config", "--bool", "core.fileMode")
	}
	wg.Wait()
	if noRepository(err) {
		return nil, nil, nil
	}
	if err := errors.Join(unlessEmpty(err), ignoreErr); err != nil {
		return nil, nil, err
	}
	for _, name := range files {
		if matched[name] && modes[name] == "" {
			ignored = append(ignored, name)
		}
	}
	for _, name := range executables {
		if modes[name] == modeFile || modes[name] == "" && fileMode == "false" && !matched[name] {
			withoutRunBit = append(withoutRunBit, name)
		}
	}
	return ignored, withoutRunBit, nil
}

// matchIgnoreRules returns the paths that an ignore rule covers, tracked or
// not: with the index, git would search all of it once for each path.
func matchIgnoreRules(ctx context.Context, git program, names []string) (map[string]bool, error) {
	var in, out bytes.Buffer
	for _, name := range names {
		in.WriteString("./" + name + "\x00") // a leading colon would be pathspec magic
	}
	git = git.setting("GIT_FLUSH=0")
	err := git.stream(ctx, &in, &out, "check-ignore", "--no-index", "--stdin", "-z")
	matched := map[string]bool{}
	for _, record := range records(out.String()) {
		matched[strings.TrimPrefix(record, "./")] = true
	}
	return matched, unlessEmpty(err)
}
