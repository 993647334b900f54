// Package release proves that each way of getting hookproof gives a program
// that does the main job, outside the checkout and without a network.
package release

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/testkit/scenario"
)

const (
	version = "0.0.7"
	archive = "hookproof_" + version + "_" + runtime.GOOS + "_" + runtime.GOARCH
)

func TestMain(m *testing.M) { scenario.Slow(m) }

// stranger returns a world that has no hookproof yet.
func stranger(t *testing.T) *scenario.World {
	w := scenario.New(t)
	w.Env = append(w.Env, "PATH=/usr/bin:/bin")
	return w
}

// inCheckout runs a program as the developer would, with their Go and its caches.
func inCheckout(t *testing.T, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stderr = scenario.Repo(), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", program, args, err, &stderr)
	}
	return strings.TrimSpace(string(out))
}

// mainJob installs the example marketplace, loads it as Cursor would with
// nothing on PATH, asks the doctor and uninstalls. The installed loader must be a copy of loader.
func mainJob(t *testing.T, w *scenario.World, loader string, hookproof ...string) {
	t.Helper()
	run := func(args ...string) string {
		t.Helper()
		return w.Must(hookproof[0], slices.Concat(hookproof[1:], args)...).Stdout
	}
	if got := run("--version"); got != "hookproof "+version+"\n" {
		t.Errorf("--version prints %q", got)
	}
	w.Must("cp", "-R", scenario.Repo("examples", "marketplace"), w.Path("marketplace"))
	before := w.Snapshot("project")
	run("install", "../marketplace", "--project", ".")

	hooks, err := jsondoc.Read(w.Path("project/.cursor/hooks.json"))
	if err != nil {
		t.Fatal(err)
	}
	registered := hooks.Root.Get("hooks").Get("workspaceOpen").Elements()[0].Get("command").Str()
	var reply struct{ PluginPaths []string }
	if err := json.Unmarshal([]byte(w.Must("/bin/sh", "-c", "PATH=/nowhere; "+registered).Stdout), &reply); err != nil {
		t.Fatal(err)
	}
	source, err := jsondoc.Read(w.Path("marketplace/.cursor-plugin/marketplace.json"))
	if err != nil {
		t.Fatal(err)
	}
	if want := len(source.Root.Get("plugins").Elements()); len(reply.PluginPaths) != want || want == 0 {
		t.Errorf("the loader gives %q, want %d plugins", reply.PluginPaths, want)
	}
	for _, plugin := range reply.PluginPaths {
		if !tree.Within(w.Project, plugin) || !w.Exists(plugin+"/.cursor-plugin/plugin.json") {
			t.Errorf("%s is no plugin of the project", plugin)
		}
	}
	if report := run("doctor", "--format", "json"); !strings.Contains(report, `"registered"`) {
		t.Errorf("the doctor says %s", report)
	}
	if w.Read("project/.cursor/fusengine/load-plugins") != w.Read(loader) {
		t.Errorf("the installed loader is not %s", loader)
	}
	run("uninstall", "--project", ".")
	w.Same(before, w.Snapshot("project"))
}

func TestPackages(t *testing.T) {
	dist := t.TempDir()
	inCheckout(t, "go", "run", "./tools/release", "--version", "v"+version, "--target", runtime.GOOS+"/"+runtime.GOARCH, "--out", dist)

	t.Run("the checksums cover every file", func(t *testing.T) {
		w := stranger(t)
		files, _ := os.ReadDir(dist)
		want, list := "", "hookproof_"+version+"_checksums.txt"
		for _, file := range files {
			if file.Name() != list {
				want += tree.Sum([]byte(w.Read(filepath.Join(dist, file.Name())))) + "  " + file.Name() + "\n"
			}
		}
		if got := w.Read(filepath.Join(dist, list)); got != want || len(files) != 4 {
			t.Errorf("got\n%swant\n%s", got, want)
		}
	})
	t.Run("an unpacked archive does the main job", func(t *testing.T) {
		w := stranger(t)
		w.Must("tar", "-xzf", filepath.Join(dist, archive+".tar.gz"), "-C", w.Root)
		w.Link("bin/hookproof", "../"+archive+"/hookproof")
		mainJob(t, w, archive+"/load-plugins", w.Path("bin/hookproof"))
		if built := inCheckout(t, "go", "version", "-m", w.Path(archive+"/hookproof")); !strings.Contains(built, "CGO_ENABLED=0") || !strings.Contains(built, "-trimpath=true") {
			t.Errorf("it was built as\n%s", built)
		}
	})
	t.Run("npm", func(t *testing.T) { testNpm(t, dist) })
	t.Run("the pre-commit hook stops a commit that breaks a hook", func(t *testing.T) {
		w := stranger(t)
		w.Must("tar", "-xzf", filepath.Join(dist, archive+".tar.gz"), "-C", w.Root)
		w.Env = append(w.Env, "PATH="+w.Path(archive)+":/usr/bin:/bin")
		w.Write("hooks/.pre-commit-hooks.yaml", w.Read(scenario.Repo(".pre-commit-hooks.yaml")))
		tag(w, "hooks")
		w.Write("project/.pre-commit-config.yaml", "repos:\n- repo: "+w.Path("hooks")+"\n  rev: v"+version+"\n  hooks: [{id: hookproof-system}]\n")
		w.Write("project/.cursor/hooks.json", `{"version": 1, "hooks": {"afterFileEdit": [{"command": "./format.sh"}]}}`)
		w.Script("project/format.sh", "#!/bin/sh\n")
		tag(w, "project")
		w.Must(scenario.Need(t, "pre-commit"), "install")
		w.Must("git", "commit", "--allow-empty", "--message=Healthy")
		w.Must("git", "rm", "format.sh")
		if got := w.Exec("git", "commit", "--message=Broken"); got.Code == 0 || !strings.Contains(got.Output(), "HP201") {
			t.Errorf("the commit gives %+v", got)
		}
	})
}

// tag makes a folder a repository with one tagged commit.
func tag(w *scenario.World, dir string) {
	for _, args := range [][]string{{"init"}, {"add", "."}, {"commit", "--message=Release"}, {"tag", "v" + version}} {
		w.Must("git", append([]string{"-C", w.Path(dir)}, args...)...)
	}
}

func TestGoInstallFromAGitURL(t *testing.T) {
	w := stranger(t)
	w.Mkdir("repository")
	for _, name := range []string{"go.mod", "go.sum", "cmd", "diag", "internal", "schema"} {
		w.Must("cp", "-R", scenario.Repo(name), w.Path("repository"))
	}
	tag(w, "repository")
	w.Must("git", "config", "--global", "url.file://"+w.Path("repository")+".insteadOf", "https://github.com/hookproof/hookproof")
	// The libraries come from the developer's module cache, read as a proxy.
	goEnv := strings.Split(inCheckout(t, "go", "env", "GOROOT", "GOCACHE", "GOMODCACHE"), "\n")
	w.Must("env", "GOCACHE="+goEnv[1], "GOPROXY=file://"+goEnv[2]+"/cache/download", "GOPRIVATE=github.com/hookproof", "GOSUMDB=off",
		"GOTOOLCHAIN=local", "GOFLAGS=-trimpath -modcacherw", "CGO_ENABLED=0", "GIT_ALLOW_PROTOCOL=file",
		goEnv[0]+"/bin/go", "install", "github.com/hookproof/hookproof/cmd/hookproof@v"+version)
	mainJob(t, w, "home/go/bin/hookproof", w.Path("home/go/bin/hookproof"))
}
