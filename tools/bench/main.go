//go:build linux

// Command bench prints the tables of docs/performance.md. Run it from the root of the repository.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/hookproof/hookproof/internal/text/lists"
)

type bench struct {
	Rows        []string `arg:"" optional:"" help:"Only a table (baselines, scaling), or rows whose name holds a text."`
	Runs        int      `default:"51" help:"How often each side of a comparison with a baseline runs."`
	ScalingRuns int      `default:"5" help:"How often each side of a scaling row runs."`
	Marketplace string   `type:"existingdir" help:"A checkout of cursor/plugins. By default, that in ../shared."`
}

func main() {
	b := &bench{}
	parsed := kong.Parse(b, kong.Description("Measure hookproof against its baselines, as ratios from one run."))
	parsed.FatalIfErrorf(b.run())
}

func (b *bench) run() error {
	rows := slices.Concat(b.selected("baselines", b.baselines()), b.selected("scaling", b.scalings()))
	if len(rows) == 0 {
		return errors.New("no row has such a name: docs/performance.md lists them")
	}
	scratch, err := os.MkdirTemp("", "hookproof-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	// The programs are built as for a release.
	err = command(append(os.Environ(), "CGO_ENABLED=0"), "go", "build", "-trimpath", "-ldflags=-s -w",
		"-o", scratch+"/", "./cmd/hookproof", "./cmd/load-plugins")
	if err != nil {
		return err
	}
	fmt.Println("| Work | ms | MB | Baseline | ms | MB | Ratio | At most | |")
	fmt.Println("|---|--:|--:|---|--:|--:|--:|--:|---|")
	for _, r := range rows {
		first := world{root: scratch, hookproof: filepath.Join(scratch, "hookproof"), err: new(error)}
		line, err := r.measure(first.another())
		if err != nil {
			return err
		}
		fmt.Println(line)
	}
	return nil
}

// selected returns those rows of a table that the command line asks for.
func (b *bench) selected(table string, rows []row) []row {
	return lists.Filter(rows, func(r row) bool {
		names := func(text string) bool { return text == table || strings.Contains(r.name, text) }
		return len(b.Rows) == 0 || slices.ContainsFunc(b.Rows, names)
	})
}

func command(env []string, program string, args ...string) error {
	cmd := exec.Command(program, args...)
	cmd.Env = env
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, output)
	}
	return nil
}
