package gitrepo

import (
	"bytes"
	"context"
	"errors"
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
	wg.Go(func() { matched, ignoreErr = matchIgnoreRules(ctx, git, files, executables) })
	modes, err := indexModes(ctx, git)
	fileMode := ""
	for _, name := range executables {
		if err == nil && modes[name] == "" {
			fileMode, err = git.output(ctx, "config", "--bool", "core.fileMode")
			break
		}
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
func matchIgnoreRules(ctx context.Context, git program, lists ...[]string) (map[string]bool, error) {
	var in, out bytes.Buffer
	for _, list := range lists {
		for _, name := range list {
			in.WriteString("./" + name + "\x00") // a leading colon would be pathspec magic
		}
	}
	git = git.setting("GIT_FLUSH=0")
	err := git.stream(ctx, &in, &out, "check-ignore", "--no-index", "--stdin", "-z")
	matched := map[string]bool{}
	for _, record := range records(out.String()) {
		matched[strings.TrimPrefix(record, "./")] = true
	}
	return matched, unlessEmpty(err)
}
