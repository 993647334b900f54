package scenario

import (
	"bytes"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/text/quote"
)

// World is a scratch folder that holds home/ and project/. Its methods take
// slash paths below that folder, and fail the test on any error.
type World struct {
	Root, Home, Project string
	Dir                 string   // where commands run; the project at first
	Env                 []string // the whole environment; a later entry wins

	t          testing.TB
	transcript strings.Builder
}

// Result is what a command did.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// Output returns both streams.
func (r Result) Output() string { return r.Stdout + r.Stderr }

// New returns an empty world, whose PATH holds the built programs and the system's own.
func New(t testing.TB) *World {
	t.Helper()
	return NewAt(t, t.TempDir())
}

// NewAt is New for a scratch folder that the caller made.
func NewAt(t testing.TB, dir string) *World {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("scenarios need sh; .ci/wine covers Windows")
	}
	root, err := filepath.EvalSymlinks(dir)
	w := &World{t: t, Root: root, Home: filepath.Join(root, "home"), Project: filepath.Join(root, "project")}
	w.check(err)
	w.Dir = w.Project
	w.Mkdir("home", "project")
	w.Env = []string{
		"HOME=" + w.Home, "USERPROFILE=" + w.Home, "PATH=" + Bin(t) + ":/usr/bin:/bin", "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_AUTHOR_DATE=2026-01-01T00:00:00Z",
		"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com", "GIT_COMMITTER_DATE=2026-01-01T00:00:00Z",
	}
	return w
}

// Command prepares a program to run in the world. A bare name is one of ours, or else is looked up on PATH.
func (w *World) Command(program string, args ...string) *exec.Cmd {
	if built := filepath.Join(Bin(w.t), program); w.Exists(built) {
		program = built
	}
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = w.Dir, w.Env
	return cmd
}

// Exec runs a program and leaves it out of the transcript.
func (w *World) Exec(program string, args ...string) Result {
	w.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := w.Command(program, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		w.check(err)
	}
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Must is Exec for a program that has to succeed.
func (w *World) Must(program string, args ...string) Result {
	w.t.Helper()
	result := w.Exec(program, args...)
	if result.Code != 0 {
		w.t.Fatalf("%s %q exited with %d:\n%s", program, args, result.Code, result.Output())
	}
	return result
}

// Run runs a program and adds it to the transcript.
func (w *World) Run(program string, args ...string) Result {
	w.t.Helper()
	line := program
	for _, arg := range args {
		if arg == "" || strings.ContainsAny(arg, " '\"$|&;<>()*") {
			arg = quote.Sh(arg)
		}
		line += " " + arg
	}
	return w.record(line, w.Exec(program, args...))
}

// Sh runs a line of shell and adds it to the transcript.
func (w *World) Sh(line string) Result {
	w.t.Helper()
	return w.record(line, w.Exec("sh", "-c", line))
}

func (w *World) record(line string, result Result) Result {
	fmt.Fprintf(&w.transcript, "$ %s\n%s", line, result.Stdout)
	for text := range strings.Lines(result.Stderr) {
		w.transcript.WriteString(strings.TrimRight("! "+text, " \n") + "\n")
	}
	if result.Code != 0 {
		fmt.Fprintf(&w.transcript, "[exit %d]\n", result.Code)
	}
	w.transcript.WriteString("\n")
	return result
}

// Note adds a comment to the transcript.
func (w *World) Note(text string) { w.transcript.WriteString("# " + text + "\n") }

// Golden compares the transcript with testdata/<test name>.golden, in which a
// line of stderr starts with "! ". `go test -update` rewrites the file. Paths
// and owner tokens are made constant, and so is each further pair of a regular
// expression and its replacement.
func (w *World) Golden(replacements ...string) {
	w.t.Helper()
	text := strings.NewReplacer(w.Root, "$ROOT", Bin(w.t), "$BIN", Repo(), "$REPO").Replace(w.transcript.String())
	replacements = append(replacements, `-owner=[0-9a-f]{16}\b`, "-owner=TOKEN")
	for i := 0; i+1 < len(replacements); i += 2 {
		text = regexp.MustCompile(replacements[i]).ReplaceAllString(text, replacements[i+1])
	}
	t := w.t.(*testing.T)
	goldie.New(t, goldie.WithDiffEngine(goldie.ClassicDiff)).Assert(t, t.Name(), []byte(text))
}

func (w *World) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// Exists reports whether anything, even a dangling link, is at a path.
func (w *World) Exists(name string) bool { return tree.Seen(w.Path(name)) }
