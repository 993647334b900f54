//go:build linux

// Command bench prints the tables of docs/performance.md. Run it from the root of the repository.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

type bench struct {
	Rows        []string `arg:"" optional:"" help:"Only a table (baselines, scaling), or rows whose name holds a text."`
	Runs        int      `default:"51" help:"How often each side of a comparison with a baseline runs."`
	ScalingRuns int      `default:"5" help:"How often each side of a scaling row runs."`
	Marketplace string   `type:"existingdir" help:"A checkout of cursor/plugins. By default, that in ../shared."`

	scratch string
	printed bool
}

func main() {
	b := &bench{}
	parsed := kong.Parse(b, kong.Description("Measure hookproof against its baselines, as ratios from one run."))
	parsed.FatalIfErrorf(b.run())
}

func (b *bench) run() (err error) {
	b.scratch, err = os.MkdirTemp("", "hookproof-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	// The programs are built as for a release.
	err = command(append(os.Environ(), "CGO_ENABLED=0"), "go", "build", "-trimpath", "-ldflags=-s -w",
		"-o", b.path("bin")+"/", "./cmd/hookproof", "./cmd/load-plugins")
	if err != nil {
		return err
	}
	if err := b.compareWithBaselines(); err != nil {
		return err
	}
	if err := b.compareGuards(); err != nil {
		return err
	}
	if err := b.compareProbe(); err != nil {
		return err
	}
	for _, row := range scalings {
		if err := b.compareSizes(row); err != nil {
			return err
		}
	}
	if !b.printed {
		return errors.New("no row has such a name: docs/performance.md lists them")
	}
	return nil
}

// compareSizes prints a scaling row, if it is selected, and then frees the disk.
func (b *bench) compareSizes(row scaling) error {
	name := fmt.Sprintf(row.name, row.size)
	if !b.selects("scaling", name) {
		return nil
	}
	large, small := b.newWorld("large"), b.newWorld("small")
	defer os.RemoveAll(large.root)
	defer os.RemoveAll(small.root)
	against := fmt.Sprintf("at %d", row.size/10)
	c := comparison{name, against, row.setUp(large, row.size), row.setUp(small, row.size/10), row.limit, row.limitMB}
	if err := cmp.Or(large.err, small.err); err != nil {
		return err
	}
	return b.print(c, b.ScalingRuns)
}

func (b *bench) selects(table, name string) bool {
	return len(b.Rows) == 0 ||
		slices.ContainsFunc(b.Rows, func(text string) bool { return text == table || strings.Contains(name, text) })
}

func (b *bench) print(c comparison, runs int) error {
	row, err := c.measure(max(runs, 1))
	if err != nil {
		return err
	}
	if !b.printed {
		fmt.Println("| Work | ms | MB | Baseline | ms | MB | Ratio | At most | |")
		fmt.Println("|---|--:|--:|---|--:|--:|--:|--:|---|")
		b.printed = true
	}
	fmt.Println(row)
	return nil
}

func (b *bench) path(elements ...string) string {
	return filepath.Join(append([]string{b.scratch}, elements...)...)
}

func command(env []string, program string, args ...string) error {
	cmd := exec.Command(program, args...)
	cmd.Env = env
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, output)
	}
	return nil
}
