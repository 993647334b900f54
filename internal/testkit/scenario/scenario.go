// Package scenario runs the built programs as a user would, in a scratch home
// and project, and compares the transcript with a golden file. It is for tests.
package scenario

import (
	"flag"
	"fmt"
	"hash/crc32"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/gofrs/flock"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// repo is the folder with go.mod at or above the one where the tests start.
var repo = func() string {
	dir, _ := os.Getwd()
	return lists.Find(tree.Upward(dir), func(folder string) bool { return tree.HoldsAny(folder, "go.mod") })
}()

// Repo returns a path in this repository.
func Repo(elements ...string) string { return filepath.Join(append([]string{repo}, elements...)...) }

// Shared returns a path in the shared material beside the repository, or skips the test without it.
func Shared(t testing.TB, elements ...string) string {
	t.Helper()
	name := Repo(append([]string{"..", "shared"}, elements...)...)
	if _, err := os.Stat(name); err != nil {
		Lacking(t, "the shared material in ../shared")
	}
	return name
}

// Need returns the path of a program, or skips the test without it.
func Need(t testing.TB, program string) string {
	t.Helper()
	found, err := exec.LookPath(program)
	if err != nil {
		Lacking(t, program+" on PATH")
	}
	return found
}

// Lacking skips a test for want of something. It fails instead under CI, where .ci/run provides everything.
func Lacking(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("CI should provide %s", what)
	}
	t.Skipf("needs %s", what)
}

// binDir is the same for all tests of one checkout, so that go links a program only when its source has changed.
// It lies outside the checkout, where a test that runs as another user can reach it.
var binDir = filepath.Join(os.TempDir(), fmt.Sprintf("hookproof-bin-%d-%x", os.Getuid(), crc32.ChecksumIEEE([]byte(repo))))

var build = sync.OnceValue(func() error {
	if err := os.MkdirAll(binDir, 0o755); err != nil {
		return err
	}
	lock := flock.New(binDir + ".lock") // the tests of several packages run at once
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	// An install with nothing to do still touches the programs, which a running test would take for a change.
	stale, err := goPrograms("list", "-f", "{{if .Stale}}{{.Name}}{{end}}")
	if err == nil && len(stale) > 0 {
		_, err = goPrograms("install")
	}
	if err != nil {
		return err
	}
	// The test cache knows only the files that the test itself looked at.
	for _, dir := range []string{"cmd", "diag", "internal", "schema"} {
		if err := filepath.Walk(Repo(dir), func(_ string, _ os.FileInfo, _ error) error { return nil }); err != nil {
			return err
		}
	}
	return nil
})

// goPrograms runs a go command on our programs, and returns its output.
func goPrograms(args ...string) ([]byte, error) {
	cmd := exec.Command("go", append(args, "-buildvcs=false", "-ldflags=-s -w", "./cmd/...")...)
	cmd.Dir, cmd.Env = Repo(), append(os.Environ(), "CGO_ENABLED=0", "GOBIN="+binDir)
	output, err := cmd.CombinedOutput()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w\n%s", args[0], err, output)
	}
	return output, nil
}

// Bin returns the folder of the built programs, which are built on first use.
func Bin(t testing.TB) string {
	t.Helper()
	if err := build(); err != nil {
		t.Fatal(err)
	}
	return binDir
}

// Slow is the TestMain of a package that takes too long to run between commits: -short leaves it out.
func Slow(m *testing.M) {
	if flag.Parse(); testing.Short() {
		fmt.Println("skipped by -short")
		return
	}
	m.Run()
}
