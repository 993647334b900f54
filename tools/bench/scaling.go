//go:build linux

package main

import (
	"fmt"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
)

// linear is the most that ten times the input may cost.
const linear = 12

// scalings returns the rows that compare a job with the same job at a tenth of its size.
func (b *bench) scalings() []row {
	scaled := func(name string, size int, limit float64, limitMB int64, job func(w *world, size int) *work) row {
		setUp := func(w *world) (*work, *work) { return job(w, size), job(w.another(), size/10) }
		return row{fmt.Sprintf(name, size), fmt.Sprintf("at %d", size/10), limit, limitMB, b.ScalingRuns, setUp}
	}
	return []row{
		scaled("dry run of an update, files of %d MB", 300, linear, 64, dryRunOfLargeFiles),
		scaled("moving %d hooks", 10_000, linear, 0, moveHooks),
		scaled("updating %d moved hooks", 10_000, linear, 0, afterMoving("install", "v2")),
		scaled("moving %d hooks back", 10_000, linear, 0, afterMoving("repair", "--hooks", "manifest")),
		scaled("uninstalling %d moved hooks", 10_000, linear, 0, afterMoving("uninstall", "--all")),
		scaled("doctor, %d user hooks and a plugin for every 20", 20_000, linear, 0, manyUserHooks),
		scaled("doctor, one script under %d matchers", 20_000, linear, 0, manyMatchers),
		scaled("doctor, %d findings", 20_000, linear, 0, manyFindings),
		scaled("doctor, %d backtracking matchers", 100, 2, 0, slowMatchers),
		scaled("doctor, %d JSON values", jsondoc.MaxValues, linear, 0, manyValues),
		scaled("doctor, refusing %d JSON values", 2_000_000, linear, 64, manyValues),
		scaled("fresh install, %d plugins", manyPlugins, linear, 0, installPlugins("--project", ".")),
		scaled("fresh install, %d local plugins", manyPlugins, linear, 0, installPlugins("--mode", "local")),
		scaled("fresh install, %d plugins with moved hooks", manyPlugins, linear, 0,
			installPlugins("--project", ".", "--hooks", "project")),
		scaled("unchanged reinstall, %d plugins", manyPlugins, linear, 0, withPlugins("install", "--project", ".")),
		scaled("repair, %d plugins", manyPlugins, linear, 0, withPlugins("repair", "--project", ".")),
		scaled("doctor, %d installed plugins", manyPlugins, 10, 64, withPlugins("doctor")),
		scaled("loader, %d installed plugins", manyPlugins, 10, 64, loadPlugins),
		scaled("fresh install, %d files", 20_000, linear, 0, installFiles),
		scaled("doctor, %d installed files", 20_000, linear, 0, examineFiles),
		scaled("test, %d cases", 2_000, linear, 0, manyCases),
	}
}

const (
	userHooks = "home/.cursor/hooks.json"
	manifest  = "/.cursor-plugin/plugin.json"
	quietHook = "#!/bin/sh\necho '{}'\n"
)

// hooksFile returns a document with count entries, each made from a format with one %d.
func hooksFile(event, format string, count int) string {
	entries := make([]string, count)
	for i := range entries {
		entries[i] = fmt.Sprintf(format, i)
	}
	return fmt.Sprintf("{\"version\": 1, \"hooks\": {%q: [\n%s\n]}}\n", event, strings.Join(entries, ",\n"))
}

// plugin writes a plugin whose hooks all call one script, each with another argument.
func (w *world) plugin(folder, name, version string, hooks int) {
	w.write(folder+manifest, fmt.Sprintf(`{"name": %q, "version": %q}`, name, version))
	const entry = `{"command": "./guard.sh %d", "matcher": "Shell"}`
	w.write(folder+"/hooks/hooks.json", hooksFile("preToolUse", entry, hooks))
	w.write(folder+"/guard.sh", quietHook)
}

// marketplace writes one in which every plugin has a hook and its script.
func (w *world) marketplace(folder string, plugins int) {
	var entries []string
	for i := range plugins {
		name := fmt.Sprintf("plugin-%d", i)
		entries = append(entries, fmt.Sprintf(`{"name": %q, "source": %q}`, name, name))
		w.plugin(folder+"/"+name, name, "1.0.0", 1)
	}
	w.write(folder+"/.cursor-plugin/marketplace.json", `{"name": "many", "plugins": [`+strings.Join(entries, ",")+"]}")
}

// dryRunOfLargeFiles has one large file that stays, one that changes, and one that is new.
func dryRunOfLargeFiles(w *world, megabytes int) *work {
	w.plugin("source", "large", "1.0.0", 1)
	w.writeNoise("source/same.bin", megabytes)
	w.writeNoise("source/changed.bin", megabytes)
	w.do("install", w.path("source"), "--project", ".")
	w.writeNoise("source/changed.bin", megabytes)
	w.writeNoise("source/new.bin", megabytes)
	return w.timed("install", "--project", ".", "--dry-run")
}

func moveHooks(w *world, count int) *work {
	w.plugin("project/v1", "many", "1.0.0", count)
	return w.afresh(w.timed("install", "v1", "--hooks", "user"))
}

func afterMoving(args ...string) func(*world, int) *work {
	return func(w *world, count int) *work {
		w.plugin("project/v2", "many", "2.0.0", count)
		move, timed := moveHooks(w, count), w.timed(args...)
		timed.prepare = move.run
		return timed
	}
}

func manyUserHooks(w *world, count int) *work {
	for i := range count / 20 {
		name := fmt.Sprintf("plugin-%d", i)
		w.plugin("home/.cursor/plugins/local/"+name, name, "1.0.0", 1)
	}
	w.write("home/.cursor/mine.sh", quietHook)
	w.write(userHooks, hooksFile("preToolUse", `{"command": "./mine.sh %d"}`, count))
	return w.timed("doctor")
}

func manyMatchers(w *world, count int) *work {
	w.write("home/.cursor/mine.sh", quietHook)
	w.write(userHooks,
		hooksFile("beforeShellExecution", `{"command": "./mine.sh", "matcher": "^tool%d\\s+run"}`, count))
	return w.timed("doctor")
}

func manyFindings(w *world, count int) *work {
	w.write(userHooks, hooksFile("stop", `{"command": "./missing-%d.sh"}`, count))
	timed := w.timed("doctor")
	timed.exitCode = 1
	return timed
}

func slowMatchers(w *world, count int) *work {
	w.write(userHooks, hooksFile("preToolUse", `{"command": "true", "matcher": "(?:.?|.?){40}!%d"}`, count))
	return w.timed("doctor")
}

// manyValues has a list of zeros for a hooks file, which is an error whether it is parsed or refused.
func manyValues(w *world, count int) *work {
	w.write(userHooks, "["+strings.Repeat("0,", count-2)+"0]")
	timed := w.timed("doctor")
	timed.exitCode = 1
	return timed
}

func installPlugins(flags ...string) func(*world, int) *work {
	return func(w *world, count int) *work {
		w.marketplace("source", count)
		return w.afresh(w.timed(append([]string{"install", w.path("source")}, flags...)...))
	}
}

func withPlugins(args ...string) func(*world, int) *work {
	return func(w *world, count int) *work {
		w.marketplace("source", count)
		w.do("install", w.path("source"), "--project", ".")
		return w.timed(args...)
	}
}

func loadPlugins(w *world, count int) *work {
	withPlugins()(w, count)
	return w.loader()
}

// manyCases has the agent run commands, each of which raises four events and calls one hook.
func manyCases(w *world, count int) *work {
	cases := make([]string, count)
	for i := range cases {
		cases[i] = fmt.Sprintf(`{"shell": "echo %d", "expect": "allowed"}`, i)
	}
	w.write("project/.cursor/guard.sh", quietHook)
	w.write("project/.cursor/hooks.json",
		`{"version": 1, "hooks": {"beforeShellExecution": [{"command": ".cursor/guard.sh"}]}}`)
	w.write("project/.cursor/hooks.test.json", `{"version": 1, "cases": [`+strings.Join(cases, ",\n")+"]}\n")
	return w.timed("test")
}

func installFiles(w *world, count int) *work {
	w.plugin("source", "many", "1.0.0", 1)
	for i := range count {
		w.write(fmt.Sprintf("source/data/%d/%d.txt", i/100, i), "text\n")
	}
	return w.afresh(w.timed("install", w.path("source"), "--project", "."))
}

func examineFiles(w *world, count int) *work {
	w.note(installFiles(w, count).run())
	return w.timed("doctor")
}

// manyPlugins is the size of a large marketplace.
const manyPlugins = 500
