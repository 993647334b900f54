// Package gitrepo is the only code that runs the git program. It moves bytes
// in and out of repositories unconverted, runs no hook, file monitor or filter,
// and keeps the credentials of a URL out of everything that it returns or prints.
package gitrepo

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/hookproof/hookproof/internal/text/page"
	"github.com/hookproof/hookproof/internal/text/secret"
	"github.com/hookproof/hookproof/internal/text/variables"
)

// ErrNoGit says that the git program is not on PATH.
var ErrNoGit = errors.New("git was not found on PATH: install it from https://git-scm.com/downloads and try again")

// littleMemory holds the options that keep git from loading a file of up to 512 MB, and from mapping its packs whole.
const littleMemory = "-c core.bigFileThreshold=8m -c core.packedGitWindowSize=8m -c core.packedGitLimit=32m"

// Git runs the git program for one user. The folders that it is given are absolute.
type Git struct {
	Env      []string  // the user's environment, whose PATH finds git
	Progress io.Writer // receives the progress of a download; may be nil
}

// program is git, set up for one folder.
type program struct {
	path string
	dir  string
	env  []string
	args []string // go before the subcommand

	// For asking a remote:
	url      string // its credentials are removed from git's messages
	progress io.Writer
	patience time.Duration
}

// failure is a run of git that ended with a status other than 0.
type failure struct {
	subcommand string
	status     int
	stderr     string
}

func (f *failure) Error() string {
	if f.stderr == "" {
		return fmt.Sprintf("git %s ended with status %d", f.subcommand, f.status)
	}
	return f.stderr
}

// failed reports whether git ran and refused, as opposed to not running at all.
func failed(err error) bool {
	_, ok := errors.AsType[*failure](err)
	return ok
}

// asUser prepares git with the user's configuration, for credentials, URL
// rewrites and ignore rules.
func (g Git) asUser(dir string) (program, error) {
	return g.prepare(dir, redirects)
}

// toward is asUser for asking a remote, with the repository at dir/.git.
func (g Git) toward(remote Remote, dir string) (program, error) {
	git, errGit := g.asUser(dir)
	patience, err := g.patience()
	git.url, git.progress, git.patience = remote.URL, cmp.Or(g.Progress, io.Discard), patience
	return git.with("--git-dir=.git"), cmp.Or(remote.check(), err, errGit)
}

// isolated prepares git for the repository at dir/.git, with no configuration
// but that repository's own.
func (g Git) isolated(dir string) (program, error) {
	git, err := g.prepare(dir, func(name string) bool {
		return strings.HasPrefix(name, "GIT_") && name != "GIT_EXEC_PATH" || name == "XDG_CONFIG_HOME"
	})
	// HOME stands in for GIT_CONFIG_GLOBAL, which git knows only since 2.32.
	git = git.setting("GIT_CONFIG_NOSYSTEM=1", "GIT_ATTR_NOSYSTEM=1", "GIT_NO_LAZY_FETCH=1",
		"HOME="+filepath.Join(dir, ".git", "no-home"))
	return git.with("--git-dir=.git"), err
}

func (g Git) prepare(dir string, drop func(name string) bool) (program, error) {
	git := program{dir: dir, progress: io.Discard, args: []string{
		"-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=", "-c", "core.longpaths=true",
		"-c", "gc.auto=0", "-c", "maintenance.auto=false", "-c", "protocol.ext.allow=never",
	}}
	git = git.with(strings.Fields(littleMemory)...)
	for _, variable := range g.Env {
		name, _, _ := strings.Cut(variable, "=")
		if runtime.GOOS == "windows" {
			name = strings.ToUpper(name)
		}
		if !drop(name) {
			git.env = append(git.env, variable)
		}
	}
	git.env = append(git.env, "LC_ALL=C", "GIT_OPTIONAL_LOCKS=0", "GIT_NO_REPLACE_OBJECTS=1",
		"GIT_DEFAULT_HASH=sha1", "GIT_DEFAULT_REF_FORMAT=files")
	for _, folder := range filepath.SplitList(variables.Get(g.Env, "PATH")) {
		// A relative entry would find a "git" that came with the source.
		if found, err := exec.LookPath(filepath.Join(folder, "git")); err == nil && filepath.IsAbs(folder) {
			git.path = found
			return git, nil
		}
	}
	return git, ErrNoGit
}

// redirects reports whether a variable would send git to another repository, as
// those that a pre-commit hook inherits do, or change what git reads and prints.
func redirects(name string) bool {
	switch name {
	case "GIT_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX",
		"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH", "GIT_NAMESPACE",
		"GIT_GRAFT_FILE", "GIT_SHALLOW_FILE", "GIT_REPLACE_REF_BASE", "GIT_CONFIG", "GIT_ATTR_SOURCE",
		"GIT_INTERNAL_SUPER_PREFIX", "GIT_CURL_VERBOSE",
		"GIT_REDIRECT_STDIN", "GIT_REDIRECT_STDOUT", "GIT_REDIRECT_STDERR":
		return true
	}
	return strings.HasPrefix(name, "GIT_TRACE") ||
		strings.HasPrefix(name, "GIT_") && strings.HasSuffix(name, "_PATHSPECS")
}

// with returns git with more options before the subcommand.
func (p program) with(args ...string) program {
	p.args = slices.Concat(p.args, args)
	return p
}

// setting returns git with more variables in its environment.
func (p program) setting(pairs ...string) program {
	p.env = slices.Concat(p.env, pairs)
	return p
}

// stream runs git with an input and an output, of which each may be nil.
func (p program) stream(ctx context.Context, in io.Reader, out io.Writer, args ...string) error {
	stderr := &transcript{url: p.url, progress: p.progress}
	cmd := exec.CommandContext(ctx, p.path, slices.Concat(p.args, args)...)
	cmd.Dir, cmd.Env = p.dir, p.env
	cmd.Stdin, cmd.Stdout, cmd.Stderr = in, out, stderr
	// An ssh master or a credential daemon may hold the pipes after git has ended.
	cmd.WaitDelay = 2 * time.Second
	err := cmd.Run()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return &failure{subcommand: args[0], status: exit.ExitCode(), stderr: stderr.summary()}
	}
	if errors.Is(err, exec.ErrWaitDelay) && out == nil {
		return nil
	}
	return err
}

// output runs git and returns what it printed, without the final line end.
func (p program) output(ctx context.Context, args ...string) (string, error) {
	var out bytes.Buffer
	err := p.stream(ctx, nil, &out, args...)
	return strings.TrimSuffix(out.String(), "\n"), err
}

func (p program) run(ctx context.Context, args ...string) error {
	return p.stream(ctx, nil, nil, args...)
}

// unlessEmpty drops the status 1 by which a query says that nothing matched.
func unlessEmpty(err error) error {
	if f, ok := errors.AsType[*failure](err); ok && f.status == 1 {
		return nil
	}
	return err
}

// records splits the output of a -z option.
func records(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}

const (
	maxLine  = 16 << 10
	maxLines = 6
)

// transcript takes git's stderr line by line, so that a credential cannot slip
// through in two halves. It passes progress on and keeps the last messages.
type transcript struct {
	url      string
	progress io.Writer
	line     []byte
	messages []string
}

func (t *transcript) Write(data []byte) (int, error) {
	for _, b := range data {
		if b == '\n' || b == '\r' {
			t.endLine(string(b))
		} else if len(t.line) < maxLine {
			t.line = append(t.line, b)
		}
	}
	return len(data), nil
}

func (t *transcript) endLine(end string) {
	line := page.Printable(string(t.line)) // a server must not drive the terminal
	for _, word := range strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(` '"`, r) }) {
		if strings.Contains(word, "://") { // perhaps not our URL, but one from an insteadOf rule
			line = strings.Replace(line, word, Redact(word), 1)
		}
	}
	line = secret.In(t.url + " " + unescaped(t.url)).Mask(line)
	t.line = t.line[:0]
	if isProgress(line) {
		_, _ = io.WriteString(t.progress, line+end)
		return
	}
	line = strings.Trim(strings.TrimPrefix(strings.TrimPrefix(line, "fatal: "), "error: "), " .")
	if line == "" || isAdvice(line) || slices.Contains(t.messages, line) {
		return
	}
	t.messages = append(t.messages, line)
	t.messages = t.messages[max(0, len(t.messages)-maxLines):]
}

// summary returns git's last messages as one line.
func (t *transcript) summary() string {
	t.endLine("\n")
	return strings.Join(t.messages, ". ")
}

// isAdvice recognises the hints that git prints after an error.
func isAdvice(line string) bool {
	return strings.HasPrefix(line, "hint:") || strings.HasPrefix(line, "Please make sure") ||
		line == "and the repository exists"
}

func isProgress(line string) bool {
	return strings.Contains(line, " objects: ") || strings.Contains(line, " deltas: ") ||
		strings.HasPrefix(line, "remote: Total ")
}
