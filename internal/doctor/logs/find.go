package logs

import (
	"io"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// The bounds of the search, which may be pointed at any folder.
const (
	maxSearched = 40        // launches
	maxDepth    = 6         // folders below a launch
	maxFolders  = 2000      // in one launch
	headSize    = 256 << 10 // bytes in which a log is expected to name its workspace
)

// logFile is a log that is worth reading.
type logFile struct {
	path    string
	launch  string
	written time.Time
	whole   bool
	undated bool   // a hooks log without stamps
	named   bool   // a hooks log that is known to be of this workspace
	scope   string // the folder whose hooks logs a plugins log speaks for; empty for all
}

// find lists the logs of the newest launches that opened the workspace.
func (r *reading) find() (hooks, plugins []logFile) {
	seen := map[string]bool{}
	for _, place := range r.Places {
		taken := 0
		for _, launch := range launches(place.Path) {
			all, loaders := r.walk(launch, place.Whole, seen)
			ours := r.ofWorkspace(all)
			for _, file := range loaders {
				file.scope = scopeOf(file.path, launch, all)
				plugins = append(plugins, file)
			}
			hooks = append(hooks, ours...)
			if len(ours) > 0 || len(all) == 0 && len(loaders) > 0 {
				taken++
				if taken == maxLaunches {
					break
				}
			}
		}
	}
	return hooks, plugins
}

// launches returns the launches in a place, newest first. They are named for
// their time, as 20260903T041607; a place without any is taken as one launch.
// A log that was copied beside them counts as a launch of its own, and comes first.
func launches(place string) []string {
	var found, loose []string
	entries, _ := os.ReadDir(place) // walk reports the error
	for _, entry := range slices.Backward(entries) {
		if name := entry.Name(); entry.IsDir() && len(name) >= 8 && strings.Trim(name[:4], "0123456789") == "" {
			found = append(found, filepath.Join(place, name))
		} else if isLog(name) {
			loose = append(loose, filepath.Join(place, name))
		}
	}
	if len(found) == 0 {
		return []string{place}
	}
	found = append(loose, found...)
	return found[:min(len(found), maxSearched)]
}

// walk finds the hooks logs and plugins logs of a launch, leaving out those seen before.
func (r *reading) walk(launch string, whole bool, seen map[string]bool) (hooks, plugins []logFile) {
	folders := 0
	var visit func(path string, depth int)
	visit = func(path string, depth int) {
		info, err := os.Stat(path)
		if err != nil || seen[path] {
			return
		}
		if !info.IsDir() {
			seen[path] = true
			file := logFile{path: path, launch: filepath.Base(launch), written: info.ModTime(), whole: whole}
			if strings.HasPrefix(info.Name(), cursor.PluginsLogPrefix) {
				plugins = append(plugins, file)
			} else {
				hooks = append(hooks, file)
			}
			return
		}
		folders++
		if folders > maxFolders || depth > maxDepth {
			return
		}
		entries, err := os.ReadDir(path)
		r.failed(err)
		for _, entry := range entries {
			if entry.IsDir() || isLog(entry.Name()) {
				visit(filepath.Join(path, entry.Name()), depth+1)
			}
		}
	}
	visit(launch, 0)
	return hooks, plugins
}

func isLog(name string) bool {
	return strings.HasSuffix(name, ".log") &&
		(strings.HasPrefix(name, cursor.HooksLogPrefix) || strings.HasPrefix(name, cursor.PluginsLogPrefix))
}

// scopeOf returns the nearest folder above a plugins log that has hooks logs:
// its window, or else its launch. The server of a remote window has none.
func scopeOf(path, launch string, hooks []logFile) string {
	return lists.Find(tree.Upward(filepath.Dir(path)), func(dir string) bool {
		holds := func(file logFile) bool { return tree.Within(dir, file.path) }
		return tree.Within(launch, dir) && slices.ContainsFunc(hooks, holds)
	})
}

// ofWorkspace drops the logs whose beginning names only other workspaces.
func (r *reading) ofWorkspace(files []logFile) []logFile {
	var ours []logFile
	for _, file := range files {
		roots, err := r.readHead(&file)
		r.failed(err)
		file.named = slices.ContainsFunc(roots, r.isWorkspace)
		switch {
		case err != nil:
		case file.named || len(roots) == 0 || r.Workspace == "":
			ours = append(ours, file)
		case len(r.report.Elsewhere) < 3 && !slices.Contains(r.report.Elsewhere, roots[0]):
			r.report.Elsewhere = append(r.report.Elsewhere, roots[0])
		}
	}
	return ours
}

// readHead returns the workspace folders that a hooks log names before or in its first run, and notes whether
// it has stamps.
func (r *reading) readHead(log *logFile) ([]string, error) {
	file, _, err := tree.Open(log.path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var roots []string
	err = parse(io.LimitReader(file, headSize), log.written, r.Now.Location(), false, func(rec *record) bool {
		roots, log.undated = append(roots, rec.roots...), log.undated || rec.undated
		return rec.kind != ran || len(rec.roots) == 0
	})
	return roots, err
}

func (r *reading) isWorkspace(path string) bool { return r.paths.same(path, r.Workspace) }

// open returns a log's last limit bytes, unless it is to be read whole, and whether that leaves any out.
func (r *reading) open(log logFile, limit int64) (file *os.File, part *io.SectionReader, cut bool) {
	file, size, err := tree.Open(log.path)
	if err != nil {
		r.failed(err)
		return nil, nil, false
	}
	if log.whole || size < limit {
		limit = size
	}
	return file, io.NewSectionReader(file, size-limit, limit), limit < size
}

func (r *reading) failed(err error) {
	if err != nil && !tree.Absent(err) && len(r.report.Unreadable) < 3 {
		r.report.Unreadable = append(r.report.Unreadable, err)
	}
}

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
