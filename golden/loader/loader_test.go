// Package loader_test runs the built loader in a real install.
package loader_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/hookproof/hookproof/internal/testkit/scenario"
)

const (
	root   = "project/.cursor/fusengine"
	native = ".cursor/fusengine/load-plugins"
	owner  = "--fusengine-owner=0123456789abcdef"
)

func installed(t *testing.T) *scenario.World {
	w := scenario.New(t)
	w.Write("source/.cursor-plugin/marketplace.json",
		`{"name": "team", "plugins": [{"name": "zeta", "source": "z"}, {"name": "alpha", "source": "a"}]}`)
	w.Write("source/z/.cursor-plugin/plugin.json", `{"name": "zeta"}`)
	w.Write("source/a/.cursor-plugin/plugin.json", `{"name": "alpha"}`)
	w.Must("install", "../source", "--project", ".")
	return w
}

func TestPrintsTheInventoryInItsOrderAndWritesNothing(t *testing.T) {
	w := installed(t)
	w.Write(root+"/plugins/undeclared/.cursor-plugin/plugin.json", `{"name": "undeclared"}`)
	w.Link("alias", "project")
	before := w.Stamps(".")
	w.Sh(native + " " + owner)
	w.Sh(native)
	w.Sh(native + ".cmd " + owner + " <<'CURSOR_HOOK_EOF'\n{}\nCURSOR_HOOK_EOF")
	w.Sh("hookproof load-plugins " + owner)
	w.Sh("cd ../alias && " + native + ".cmd")
	w.Same(before, w.Stamps("."))
	w.Golden()
}

func TestNeverWaitsOnStdin(t *testing.T) {
	w := installed(t)
	open, held, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer held.Close()
	cmd := w.Command("sh", "-c", native+".cmd")
	cmd.Stdin = open
	if output, err := cmd.Output(); err != nil || !strings.Contains(string(output), "zeta") {
		t.Errorf("got %s, %v", output, err)
	}
}

func TestRefuses(t *testing.T) {
	entry := func(text string) func(*scenario.World) {
		return func(w *scenario.World) {
			w.Write(root+"/marketplace.json",
				"{\"name\": \"team\", \"plugins\": [\n{\"name\": \"zeta\", \"source\": \"zeta\"},\n"+text+"]}")
		}
	}
	link := func(name string) func(*scenario.World) {
		return func(w *scenario.World) {
			w.Must("mv", w.Path(name), w.Path("elsewhere"))
			w.Link(name, w.Path("elsewhere"))
		}
	}
	const manifest = root + "/plugins/alpha/.cursor-plugin/plugin.json"
	for name, damage := range map[string]func(*scenario.World){
		"a_parent_path":            entry(`{"name": "alpha", "source": "../../.."}`),
		"an_absolute_path":         entry(`{"name": "alpha", "source": "/etc"}`),
		"the_marketplace_root":     entry(`{"name": "alpha", "source": "."}`),
		"a_nested_path":            entry(`{"name": "alpha", "source": "zeta\\inner"}`),
		"a_remote_source":          entry(`{"name": "alpha", "source": {"repo": "o/r"}}`),
		"a_duplicate_name":         entry(`{"name": "zeta", "source": "alpha"}`),
		"a_duplicate_name_by_case": entry(`{"name": "Zeta", "source": "alpha"}`),
		"a_duplicate_folder":       entry(`{"name": "alpha", "source": "ZETA"}`),
		"an_entry_without_source":  entry(`{"name": "alpha"}`),
		"an_escape_in_a_name":      entry(`{"name": "a\u001b[2J", "source": "alpha"}`),
		"broken_json":              entry(`{"name": "alpha" "source": "alpha"}`),
		"a_repeated_key":           entry(`{"name": "alpha", "source": "alpha", "source": "zeta"}`),
		"too_many_plugins":         entry(strings.Repeat(`{},`, 4999) + "{}"),
		"a_missing_plugin":         func(w *scenario.World) { w.Remove(root + "/plugins/alpha") },
		"a_missing_manifest":       func(w *scenario.World) { w.Remove(manifest) },
		"a_missing_inventory":      func(w *scenario.World) { w.Remove(root + "/marketplace.json") },
		"another_identity":         func(w *scenario.World) { w.Write(manifest, `{"name": "beta"}`) },
		"a_fifo": func(w *scenario.World) {
			w.Remove(manifest)
			w.Must("mkfifo", w.Path(manifest))
		},
		"a_linked_cursor_folder":   link("project/.cursor"),
		"a_linked_root":            link(root),
		"a_linked_plugins_folder":  link(root + "/plugins"),
		"a_linked_inventory":       link(root + "/marketplace.json"),
		"a_linked_plugin":          link(root + "/plugins/alpha"),
		"a_linked_manifest_folder": link(root + "/plugins/alpha/.cursor-plugin"),
		"a_linked_manifest":        link(manifest),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := installed(t)
			damage(w)
			refused(t, w.Sh(native+" "+owner))
			refused(t, w.Exec("hookproof", "load-plugins", owner))
			w.Golden()
		})
	}
}

func refused(t *testing.T, result scenario.Result) {
	t.Helper()
	if result.Code != 1 || result.Stdout != "" {
		t.Errorf("want exit 1 and no output, got %+v", result)
	}
}

func TestRefusesOtherArguments(t *testing.T) {
	w := installed(t)
	for _, args := range []string{
		"--help",
		owner + " " + owner,
		"--fusengine-owner=XYZ",
		"--../x-owner=0123456789abcdef",
		"--other-owner=0123456789abcdef",
	} {
		refused(t, w.Sh(native+" "+args))
		refused(t, w.Exec("sh", "-c", "hookproof load-plugins "+args))
	}
	w.Golden()
}

func TestRefusesToServeAnotherRoot(t *testing.T) {
	w := installed(t)
	w.Must("cp", "-R", w.Project, w.Path("other"))
	refused(t, w.Sh("../other/"+native))
	refused(t, w.Sh("load-plugins"))
	refused(t, w.Sh("cd .. && project/"+native))
	w.Golden()
}

func TestLauncherFallsBack(t *testing.T) {
	w := installed(t)
	w.Note("a native loader of another system must not end in exit 2, which blocks")
	w.Script(root+"/load-plugins", "(")
	if result := w.Exec("sh", "-c", native+".cmd"); result.Code != 0 || !strings.Contains(result.Stdout, "zeta") {
		t.Errorf("got %+v", result)
	}
	w.Remove(root + "/load-plugins")
	w.Sh(native + ".cmd " + owner)
	refused(t, w.Sh("PATH=/nowhere; "+native+".cmd "+owner))
	w.Golden()
}

func TestTheLoaderLinksNoReaderOfScripts(t *testing.T) {
	t.Parallel()
	linked, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "../../cmd/load-plugins").Output()
	if err != nil || !strings.Contains(string(linked), "internal/loader") {
		t.Fatalf("go list: %v\n%s", err, linked)
	}
	for _, name := range []string{"internal/hook/script", "esbuild", "gojq", "tdewolff"} {
		if strings.Contains(string(linked), name) {
			t.Errorf("the loader links %s", name)
		}
	}
}
