//go:build linux

package main

import (
	"cmp"
	"fmt"
	"slices"
)

const emptyNode = "an empty Node script"

// compareWithBaselines prints the rows that hold hookproof against other programs.
func (b *bench) compareWithBaselines() error {
	official, empty := b.newWorld("25"), b.newWorld("fresh")
	marketplace := cmp.Or(b.Marketplace, b.path("official", "project"))
	node := official.program("node", official.path("empty.js"))
	install := []string{"install", marketplace, "--project", "."}
	fresh := empty.afresh(empty.timed(install...))
	plain := empty.afresh(empty.program("cp", "-a", official.path("project/.cursor"), "."))
	plain.commands = append(plain.commands, []string{"sync", "-f", "."})
	doctor := official.timed("doctor")

	rows := slices.DeleteFunc([]comparison{
		{"loader, 25 plugins", emptyNode, official.loader(), node, 0.25, 0},
		{"doctor, 25 plugins", emptyNode, doctor, node, 0.6, 0},
		{"doctor --host all, 25 plugins", "for Cursor alone", official.timed("doctor", "--host", "all"), doctor, 1.5, 0},
		{"fresh install, gate included", "`cp -a` and `sync -f`", fresh, plain, 2, 0},
	}, func(c comparison) bool { return !b.selects("baselines", c.name) })
	if len(rows) == 0 {
		return nil
	}

	if b.Marketplace == "" {
		err := command(nil, "../shared/tools/cases", "unpack", "../shared/corpus/repositories.jsonl", "cursor/plugins",
			b.path("official"))
		if err != nil {
			return fmt.Errorf("%w\nPass --marketplace with a checkout of cursor/plugins", err)
		}
	}
	official.write("empty.js", "")
	official.do(install...)
	if err := cmp.Or(official.err, empty.err); err != nil {
		return err
	}
	for _, row := range rows {
		if err := b.print(row, b.Runs); err != nil {
			return err
		}
	}
	return nil
}
