package cli

import (
	"context"
	"debug/buildinfo"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/doctor/change"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/text/variables"
)

// Host is all that a command may know of the process it runs in.
type Host struct {
	Ctx            context.Context // ends on Ctrl-C
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Env            []string
	Home           string // empty if the environment names none
	Dir            string // the working directory
	Executable     string
	OS             string
	Now            func() time.Time
}

func processHost(ctx context.Context) *Host {
	h := &Host{
		Ctx: ctx, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
		Env: os.Environ(), OS: runtime.GOOS, Now: time.Now,
	}
	// A command that needs one of these says so when it finds it empty.
	h.Dir, _ = os.Getwd()
	h.Executable, _ = os.Executable()
	h.Env = withoutShadow(h.Env, filepath.Dir(h.Executable))
	if home, err := os.UserHomeDir(); err == nil {
		h.Home = h.Abs(home)
	}
	return h
}

// Getenv returns a variable of the environment.
func (h *Host) Getenv(name string) string { return variables.Get(h.Env, name) }

// Abs makes a path from the command line absolute, and resolves no link. It
// expands a leading ~, which shells leave alone in --flag=~/x. "" stays "".
func (h *Host) Abs(name string) string {
	switch {
	case name == "":
		return ""
	case h.Home != "" && (name == "~" || strings.HasPrefix(filepath.ToSlash(name), "~/")):
		return filepath.Join(h.Home, name[1:])
	case filepath.IsAbs(name):
		return clean(name)
	case filepath.VolumeName(name) != "" || os.IsPathSeparator(name[0]):
		absolute, _ := filepath.Abs(name) // on Windows, it lacks a drive or a folder
		return absolute
	}
	return clean(h.Dir + string(filepath.Separator) + name)
}

// clean keeps a path as it was spelt, unless a ".." after a link makes the OS mean another.
func clean(name string) string {
	cleaned := filepath.Clean(name)
	at := strings.LastIndex(name+"/", "/../")
	if at < 0 {
		return cleaned
	}
	upward, rest := name[:at+3], name[at+3:]
	physical, err := filepath.EvalSymlinks(upward)
	if spelt, _ := filepath.EvalSymlinks(filepath.Clean(upward)); err == nil && physical != spelt {
		return filepath.Join(physical, rest)
	}
	return cleaned
}

// Profile returns the profile that --profile names, or else the default one; "" if there is no home.
func (h *Host) Profile(flag string) string {
	if flag != "" || h.Home == "" {
		return h.Abs(flag)
	}
	return filepath.Join(h.Home, cursor.Folder)
}

// Terminal reports whether one of the host's streams is a terminal.
func (h *Host) Terminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Width returns the columns that $COLUMNS names, or else those of the terminal on stdout, or else zero.
func (h *Host) Width() int {
	const narrowest = 40
	columns, _ := strconv.Atoi(h.Getenv("COLUMNS"))
	if file, ok := h.Stdout.(*os.File); ok && columns <= 0 {
		columns, _, _ = term.GetSize(int(file.Fd()))
	}
	if columns <= 0 {
		return 0
	}
	return max(narrowest, columns)
}

// Notify writes one line of progress.
func (h *Host) Notify(message string) {
	p := h.notes("")
	p.Line("%s", p.Shorten(message))
}

// Engine returns the transaction engine as every writing command uses it.
func (h *Host) Engine() txn.Engine {
	return txn.Engine{Merge: change.Merge, Notify: h.Notify, Progress: h.progress()}
}

// progress returns a meter that appears, on a terminal, once a copy has taken 300 ms.
func (h *Host) progress() func(done, total int64) {
	if !h.Terminal(h.Stderr) {
		return nil
	}
	var due time.Time
	var shown bool
	return func(done, total int64) {
		switch now := h.Now(); {
		case done >= total:
			if shown {
				fmt.Fprintf(h.Stderr, "\r%40s\r", "")
			}
			due, shown = time.Time{}, false
		case due.IsZero():
			due = now.Add(300 * time.Millisecond)
		case now.After(due):
			fmt.Fprintf(h.Stderr, "\rCopying: %d of %d MB (%d%%)", done>>20, total>>20, done*100/total)
			due, shown = now.Add(100*time.Millisecond), true
		}
	}
}

const installProgram = "github.com/hookproof/hookproof/cmd/install"

// withoutShadow moves a folder to the end of PATH if our own `install` lies in it. pre-commit builds all
// our programs into one folder and puts that first, where hooks would find ours in place of the system's.
func withoutShadow(environ []string, folder string) []string {
	if built, err := buildinfo.ReadFile(filepath.Join(folder, "install")); err != nil || built.Path != installProgram {
		return environ
	}
	environ = slices.Clone(environ)
	for at, pair := range environ {
		if list, isPath := strings.CutPrefix(pair, "PATH="); isPath {
			var others, ours []string
			for _, entry := range filepath.SplitList(list) {
				if tree.SameFile(entry, folder) {
					ours = append(ours, entry)
				} else {
					others = append(others, entry)
				}
			}
			environ[at] = "PATH=" + strings.Join(append(others, ours...), string(os.PathListSeparator))
		}
	}
	return environ
}
