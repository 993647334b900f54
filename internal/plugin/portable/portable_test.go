package portable

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/plugin/inventory"
	"github.com/hookproof/hookproof/internal/testkit/scenario"
)

const manifest = `{"$schema": "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json", "name": "kit", "version": "1.2.0", "extensions": {}}`

// files adds a manifest to pairs of path and content; "-> x" stands for a link.
func files(pairs ...string) []string { return append([]string{"plugin.json", manifest}, pairs...) }

// written returns a folder that holds the pairs, and its entries.
func written(t *testing.T, pairs []string) (string, []tree.Entry) {
	t.Helper()
	dir := t.TempDir()
	for pair := range slices.Chunk(pairs, 2) {
		name := filepath.Join(dir, pair[0])
		if target, ok := strings.CutPrefix(pair[1], "-> "); !ok {
			scenario.WriteFile(t, name, pair[1], 0o644)
		} else if err := os.Symlink(target, name); err != nil {
			t.Skip(err)
		}
	}
	entries, err := tree.Scan(dir)
	if err != nil {
		t.Fatal(err)
	}
	return dir, entries
}

func prepare(t *testing.T, pairs []string, root string, skills ...string) Prepared {
	t.Helper()
	dir, entries := written(t, pairs)
	before := slices.Clone(entries)
	prepared, err := Prepare(&inventory.Plugin{Root: dir}, entries, skills, root)
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(entries, before) {
		t.Error("the source was changed")
	}
	return prepared
}

func content(p Prepared, name string) string {
	for _, entry := range p.Files {
		if data, _ := entry.Content(); entry.Path == name {
			return string(data)
		}
	}
	return ""
}

func sameJSON(t *testing.T, got, want string) {
	t.Helper()
	a, err := jsondoc.Parse("got", []byte(got))
	if err != nil {
		t.Fatal(err)
	}
	b, err := jsondoc.Parse("want", []byte(want))
	if err != nil {
		t.Fatal(err)
	}
	if !a.Root.Equal(b.Root) {
		t.Errorf("got %s\nwant %s", a.Root, b.Root)
	}
}

func TestOnlyChosenSkillsAreInstalled(t *testing.T) {
	source := files("skills/a/SKILL.md", "a", "skills/ab/SKILL.md", "ab", "skills/a/run.sh", "",
		"skills/shared/lib.sh", "", "skills/linked", "-> ../more/c", "more/c/SKILL.md", "c")
	if got := prepare(t, source, "").Skills; !slices.Equal(got, []string{"a", "ab", "linked"}) {
		t.Errorf("by default the skills are %v", got)
	}
	if got := prepare(t, source, "", "of-another-package").Skills; len(got) != 3 {
		t.Errorf("a package without the chosen skill keeps %v", got)
	}
	prepared := prepare(t, source, "", "ab", "ab")
	var paths []string
	for _, entry := range prepared.Files {
		paths = append(paths, entry.Path)
	}
	want := ".cursor-plugin/plugin.json more more/c more/c/SKILL.md plugin.json skills skills/ab skills/ab/SKILL.md skills/shared skills/shared/lib.sh"
	if got := strings.Join(paths, " "); got != want || !slices.Equal(prepared.Skills, []string{"ab"}) {
		t.Errorf("skills %v in %s", prepared.Skills, got)
	}
	sameJSON(t, content(prepared, layout.Manifest), `{"name": "kit", "version": "1.2.0", "skills": "./skills"}`)
}

func TestServersResolve(t *testing.T) {
	const source = `{"mcpServers": {"s": {"type": "stdio", "command": "./bin/s", "args": ["${PLUGIN_DATA}/db", "./as-is", "${HOME}"], "env": {"C": "${PLUGIN_ROOT}/c"}}}}`
	const want = `{"mcpServers": {"s": {"type": "stdio", "command": "@/bin/s", "args": ["@/.plugin-data/db", "./as-is", "${HOME}"], "cwd": "@",
		"env": {"C": "@/c", "PLUGIN_ROOT": "@", "PLUGIN_DATA": "@/.plugin-data"}}}}`
	for _, test := range []struct{ name, root, want string }{
		{"a committed install uses Cursor's variable", "", "${CURSOR_PLUGIN_ROOT}"},
		{"a local install uses its path", filepath.FromSlash(`/home/a "b"/kit`), `/home/a \"b\"/kit`},
		{"a path that spells a variable is not expanded twice", "/${PLUGIN_DATA}", "/${PLUGIN_DATA}"},
	} {
		t.Run(test.name, func(t *testing.T) {
			entries := files("mcp.json", source, "bin/s", "")
			prepared := prepare(t, entries, test.root)
			sameJSON(t, content(prepared, "mcp.json"), strings.ReplaceAll(want, "@", test.want))
			sameJSON(t, content(prepared, layout.Manifest), `{"name": "kit", "version": "1.2.0", "mcpServers": "./mcp.json"}`)
			if content(prepared, ".plugin-data/.gitignore") == "" {
				t.Error("the data folder is missing")
			}
		})
	}
}

func TestAGivenWorkingFolderIsKept(t *testing.T) {
	for cwd, want := range map[string]string{"./work": "/r/work", ".": "/r", "${PLUGIN_DATA}": "/r/.plugin-data", "${workspaceFolder}": "${workspaceFolder}"} {
		got := content(prepare(t, files("mcp.json", `{"mcpServers": {"s": {"command": "node", "cwd": "`+cwd+`"}}}`), "/r"), "mcp.json")
		if !strings.Contains(got, `"command": "node", "cwd": "`+want+`"`) {
			t.Errorf("%s gives %s", cwd, got)
		}
	}
}

func TestDisabledAndRemoteServersStayAsTheyAre(t *testing.T) {
	const remote = "\t\"web\": { \"url\": \"https://example.com/${PLUGIN_ROOT}\" }, // ours\r\n"
	prepared := prepare(t, files("mcp.json", "{\"mcpServers\": {\r\n"+remote+
		`"off": {"command": "./gone", "disabled": true}, "no": {"url": "https://example.com", "enabled": false}, "lost": {"command": "./lost"}}}`), "/r")
	got := content(prepared, "mcp.json")
	for _, kept := range []string{remote, `"disabled": true`, `"enabled": false`} {
		if !strings.Contains(got, kept) {
			t.Errorf("%q is gone from %s", kept, got)
		}
	}
	if !slices.Equal(prepared.Servers, []string{"web", "lost"}) || !slices.Equal(prepared.DisabledServers, []string{"off", "no"}) {
		t.Errorf("servers %v, disabled %v", prepared.Servers, prepared.DisabledServers)
	}
	if want := []string{`The MCP server "lost" starts "./lost", which is not in the package.`}; !slices.Equal(prepared.Notes, want) {
		t.Errorf("notes %q", prepared.Notes)
	}
}

func TestAnAuthorsCursorManifestIsKept(t *testing.T) {
	const own = `{"name":"own"}`
	if got := content(prepare(t, files(layout.Manifest, own), ""), layout.Manifest); got != own {
		t.Errorf("the manifest became %s", got)
	}
}

func TestUnfitPackagesAreRefused(t *testing.T) {
	for _, test := range []struct {
		name  string
		files []string
		want  string
	}{
		{"there is no manifest", nil, "has no plugin.json"},
		{"the manifest has no name", files("plugin.json", "{}"), "has no name"},
		{"mcp.json is broken, and no $schema says what to do", files("plugin.json", `{"name": "kit"}`, "mcp.json", "{\n  nope"), "mcp.json:2:3"},
		{"a file stands where the manifest's folder goes", files(".cursor-plugin", "x"), "is not a folder"},
	} {
		t.Run(test.name, func(t *testing.T) {
			dir, entries := written(t, test.files)
			if _, err := Prepare(&inventory.Plugin{Root: dir}, entries, nil, ""); err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v, want %q", err, test.want)
			}
		})
	}
}
