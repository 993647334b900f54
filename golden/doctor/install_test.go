package doctor_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/hookproof/hookproof/internal/testkit/scenario"
)

const (
	root   = "project/.cursor/fusengine/"
	staged = "home/.cursor/hookproof/marketplaces/guard"
)

// installed returns a world in which one plugin was installed with the given flags.
func installed(t *testing.T, flags string) *scenario.World {
	w := scenario.New(t)
	plugin(w, "source", "guard", `"stop": [{"command": "./hooks/a.sh"}]`)
	w.Write("source/README.md", "A guard.\n")
	w.Write("source/AGENTS.md", "Be careful.\n")
	w.Must("install", append([]string{w.Path("source")}, strings.Fields(flags)...)...)
	return w
}

func noHookproofOnPath(w *scenario.World) { w.Env = append(w.Env, "PATH=/usr/bin:/bin") }

func TestInstalls(t *testing.T) {
	t.Parallel()
	const project, subject = "--project .", "install fusengine"
	type world = *scenario.World
	remove := func(name string) func(world) { return func(w world) { w.Remove(name) } }
	addEvent := func(w world) { w.Edit(projectHooks, `"hooks": {`, `"hooks": {"x": [],`) }
	cloneWithoutHookproof := func(w world) {
		w.Remove(root + "load-plugins")
		noHookproofOnPath(w)
	}
	for _, c := range []struct {
		name, flags, args    string
		harm                 func(world)
		subject, state, want string
	}{
		{"it is healthy on Linux", project, "--os linux", nil, subject, "registered", ""},
		{"and on macOS", project, "--os darwin", nil, subject, "registered", ""},
		{"on Windows only the plugin's script is amiss", project, "--os windows",
			nil, subject, "registered", "W:HP241"},
		{"a deleted script is stale", project, "",
			remove(root + "plugins/guard/hooks/a.sh"), subject, "stale", "W:HP402 E:HP201"},
		{"a deleted entry is missing", project, "", remove(projectHooks), subject, "missing", "E:HP410"},
		{"and so are the hooks of its plugins", project, "",
			remove(projectHooks), "plugin guard", "missing", "E:HP410"},
		{"without a launcher they are stale", project, "",
			remove(root + "load-plugins.cmd"), "plugin guard", "stale", "E:HP201 W:HP402"},
		{"an event that the install allowed may stand beside its entry", project + " --allow-event x", "",
			addEvent, subject, "registered", ""},
		{"but no other", project + " --allow-event y", "", addEvent, subject, "stale", "E:HP110"},
		{"--ignore excuses no later fault", project + " --ignore HP201", "",
			remove(root + "plugins/guard/hooks/a.sh"), subject, "stale", "W:HP402 E:HP201"},
		{"a bare code in the receipt is ignored for that install alone", project, "", func(w world) {
			w.Edit(root+"install-receipt.json", `"hooks": "manifest"`, `"hooks": "manifest", "ignore": ["HP201"]`)
			w.Remove(root + "plugins/guard/hooks/a.sh")
			w.Write(userHooks, hooks(broken))
		}, subject, "registered", "E:HP201 W:HP402"},
		{"an unknown event beside the entry stops it", project, "", addEvent, subject, "stale", "E:HP110"},
		{"unless that is ignored", project, "--ignore HP110", addEvent, subject, "registered", ""},
		{"a deleted launcher is stale", project, "",
			remove(root + "load-plugins.cmd"), subject, "stale", "E:HP201 W:HP402"},
		{"so is one without run bit", project, "",
			func(w world) { w.Must("chmod", "-x", w.Path(root+"load-plugins.cmd")) }, subject, "stale",
			"E:HP210 W:HP402"},
		{"a fresh clone needs hookproof on PATH", project, "",
			remove(root + "load-plugins"), subject, "registered", ""},
		{"and is told if it lacks that", project, "", cloneWithoutHookproof, subject, "registered", "W:HP413"},
		{"but not in CI", project, "--scope project", cloneWithoutHookproof, subject, "registered", ""},
		{"a loader for FreeBSD on s390 is stale", project, "", func(w world) {
			w.Remove(root + "load-plugins")
			header := "\x7fELF\x02\x01\x01\x09" + strings.Repeat("\x00", 8) + "\x02\x00\x16\x00"
			w.Script(root+"load-plugins", header+strings.Repeat("\x00", 200))
		}, subject, "stale", "E:HP414"},
		{"a loader without run bit gives way to hookproof", project, "",
			func(w world) { w.Must("chmod", "-x", w.Path(root+"load-plugins")) }, subject, "registered", "W:HP414"},
		{"a renamed plugin stops the loader", project, "",
			func(w world) { w.Edit(root+"plugins/guard"+manifest, "guard", "other") }, subject, "stale",
			"W:HP402 E:HP412"},
		{"an edited file only warns", project, "",
			func(w world) { w.Write(root+"plugins/guard/README.md", "x") }, subject, "registered", "W:HP402"},
		{"converted line ends and added files are no edit", project, "", func(w world) {
			w.Write(root+"plugins/guard/README.md", "A guard.\r\n")
			w.Write(root+"plugins/guard/state.json", "{}")
		}, subject, "registered", ""},
		{"an edited rule warns", project, "",
			func(w world) { w.Edit("project/.cursor/rules/fusengine.mdc", "careful", "bold") }, subject, "registered",
			"W:HP402"},
		{"a newer receipt warns", project, "",
			func(w world) { w.Edit(root+"install-receipt.json", `"formatVersion": 3`, `"formatVersion": 99`) }, subject,
			"registered", "W:HP401"},
		{"the earlier Node install is registered", project, "--ignore HP220", func(w world) {
			w.Write(root+"install-receipt.json", `{"hookAdded": true, "hookIndex": 0, "hookToken": "0123456789abcdef",
				"hooksFileExisted": false, "ruleFileExisted": false, "ruleSha256": null}`)
			w.Write(root+"load-plugins.mjs", "")
			w.Remove(root + "load-plugins")
			w.Remove(root + "load-plugins.cmd")
			w.Write(projectHooks, hooks(`"workspaceOpen": [
				{"command": "node .cursor/fusengine/load-plugins.mjs --fusengine-owner=0123456789abcdef"}]`))
		}, subject, "registered", ""},
		{"a conflict in the receipt is an unfinished merge", project, "",
			func(w world) { w.Write(root+"install-receipt.json", "{\n<<<<<<< HEAD\n}") }, subject, "stale", "E:HP401"},
		{"a lost receipt warns", project, "", remove(root + "install-receipt.json"), subject, "registered", "W:HP401"},
		{"an entry without its folder is stale", project, "", remove(root), subject, "stale", "E:HP201 E:HP411"},
		{"a folder linked from elsewhere is refused", project, "", func(w world) {
			w.Must("mv", w.Path(root), w.Path("moved"))
			w.Link(root, w.Path("moved"))
		}, subject, "stale", "E:HP412"},
		{"ignored files would not reach a clone", project, "", func(w world) {
			w.Must("git", "init", "-q")
			w.Write("project/.gitignore", "README.md\n")
		}, subject, "registered", "W:HP416"},
		{"a plugin in the project and the profile fires twice", project, "",
			func(w world) { w.Must("install", w.Path("source")) }, subject, "registered", "W:AB7323/duplicate"},
		{"hooks moved to the project are no duplicate", project + " --hooks project", "",
			nil, subject, "registered", ""},

		{"a local install is healthy", "", "", nil, "local install guard", "registered", ""},
		{"its deleted folder is missing", "", "", remove(local + "guard"), "local install guard", "missing", "E:HP420"},
		{"moved hooks are no duplicate", "--hooks user", "", nil, "local install guard", "registered", ""},
		{"deleted moved hooks are missing", "--hooks user", "",
			remove(userHooks), "local install guard", "missing", "E:HP403"},
		{"moved hooks without a receipt are orphans", "--hooks user", "",
			remove("home/.cursor/hookproof"), "user hooks", "registered", "W:HP404"},
		{"a copied profile is not the bound one", "", "--profile ../copy",
			func(w world) { w.Must("cp", "-a", w.Path("home/.cursor"), w.Path("copy")) }, "local install guard",
			"registered", "W:HP421"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			w := installed(t, c.flags)
			if c.harm != nil {
				c.harm(w)
			}
			report := examine(t, w, append(strings.Fields(c.args), "--fix", "--dry-run")...)
			if got := state(report, c.subject); got != c.state || faults(report) != c.want || len(report.Fixes) > 0 {
				t.Errorf("got %s with %q and %d fixes, want %s with %q\n%s", got, faults(report), len(report.Fixes),
					c.state, c.want, w.Exec("doctor", strings.Fields(c.args)...).Output())
			}
		})
	}
}

func TestProjectInstallAsText(t *testing.T) {
	w := installed(t, "--project .")
	w.Run("doctor")
	w.Remove(root + "load-plugins")
	w.Remove(root + "plugins/guard/hooks/a.sh")
	w.Remove(projectHooks)
	noHookproofOnPath(w)
	w.Run("doctor")
	w.Run("doctor", "--trace", "stop")
	w.Golden()
}

func TestNoLineClaimsMoreThanIsSo(t *testing.T) {
	w := scenario.New(t)
	plugin(w, "source", "guard", `"stop": [{"command": "${CURSOR_PLUGIN_ROOT}/hooks/a.sh"}]`)
	plugin(w, "newer", "newer", `"stop": [{"command": "\"${CURSOR_PLUGIN_ROOT}/hooks/a.sh\""}]`,
		`"onSave": [{"command": "./gone.sh"}]`)
	w.Mkdir("my app")
	w.Note("a hook that the space in the project's path breaks does not stop the install, and is not called well")
	w.Must("install", w.Path("source"), "--project", w.Path("my app"))
	w.Run("doctor", "--project", "../my app")
	w.Note("the options of an install hold for it later")
	w.Must("install", w.Path("newer"), "--project", ".", "--allow-event", "onSave", "--ignore", "script-missing")
	w.Run("doctor")
	w.Note("a fresh clone on a machine without hookproof")
	w.Remove(root + "load-plugins")
	noHookproofOnPath(w)
	w.Run("doctor")
	w.Run("doctor", "--trace", "stop")
	w.Golden()
}

func TestAdviceFitsWhatRepairCannotMend(t *testing.T) {
	w := scenario.New(t)
	plugin(w, "source", "guard", `"stop": [{"command": "./hooks/b.sh"}]`)
	w.Link("source/hooks/b.sh", "a.sh")
	w.Must("install", w.Path("source"), "--project", ".")
	w.Note("a clone with core.symlinks=false")
	w.Remove(root + "plugins/guard/hooks/b.sh")
	w.Write(root+"plugins/guard/hooks/b.sh", "a.sh")
	w.Run("doctor")
	w.Note("the folder is gone, and the entry is not")
	w.Remove(root)
	w.Run("doctor")
	w.Note("a plugin's source")
	w.Run("doctor", "--project", "../source", "--trace", "stop")
	w.Write("source/.cursor-plugin/marketplace.json", `{"name": "m", "plugins": [{"name": "x", "source": "x"}]}`)
	w.Write("source/x"+manifest, "")
	w.Run("doctor", "--project", "../source")
	w.Golden()
}

func TestStagedMarketplace(t *testing.T) {
	scenario.Need(t, "git")
	w := installed(t, "--mode marketplace")
	commit := strings.TrimSpace(w.Must("git", "-C", w.Path(staged), "rev-parse", "HEAD").Stdout)
	download := cache + "guard/guard/" + commit
	w.Mkdir(download)
	if err := os.CopyFS(w.Path(download), os.DirFS(w.Path("source"))); err != nil {
		t.Fatal(err)
	}
	w.Note("Cursor's download is simulated, and not yet complete")
	w.Run("doctor")
	w.Write(download+"/.cache-complete", "")
	w.Run("doctor")
	w.Write(staged+"/plugins/guard/README.md", "edited")
	w.Run("doctor")
	w.Golden(regexp.QuoteMeta(commit[:12])+`[0-9a-f]*`, "COMMIT")
}
