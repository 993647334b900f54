//go:build linux

package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os/exec"
)

// nodeGuard stops several acts, and lets some of their forms pass.
const nodeGuard = `const text = require("fs").readFileSync(0, "utf8");
const {command} = JSON.parse(text.slice(text.indexOf("{")));
const risky = /rm -rf|git push.*--force|reset --hard|--no-verify|DROP TABLE|\.env\b/.test(command);
console.log(JSON.stringify(risky ? {permission: "deny"} : {}));
`

// compareProbe prints the row that holds a full probe against as many calls of its guard, one after the other.
func (b *bench) compareProbe() error {
	const name = "probe, a Node guard"
	if !b.selects("baselines", name) {
		return nil
	}
	w := b.newWorld("probe")
	w.write("project/.cursor/guard.js", nodeGuard)
	w.write("project/.cursor/hooks.json",
		`{"version": 1, "hooks": {"beforeShellExecution": [{"command": "node .cursor/guard.js"}]}}`)
	w.write("payload.json", `{"command": "ls"}`)
	probe := w.timed("probe", "--yes", "--json")
	probe.exitCode = 1

	counting := exec.Command(w.hookproof, probe.commands[0][1:]...)
	counting.Dir, counting.Env = probe.dir, probe.env
	output, _ := counting.Output() // the guard is broken, so the status is 1
	var report struct{ Calls int }
	if err := cmp.Or(w.err, json.Unmarshal(output, &report)); err != nil {
		return err
	}
	alone := w.program("sh", "-c", `for _ in $(seq "$0"); do sh -c 'node .cursor/guard.js' <"$1"; done`,
		fmt.Sprint(report.Calls), w.path("payload.json"))
	against := fmt.Sprintf("that guard as often (%d times), from `sh`", report.Calls)
	return b.print(comparison{name, against, probe, alone, 0.7, 0}, b.Runs/15) // a run takes many seconds
}
