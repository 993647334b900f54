package profile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hookproof/hookproof/internal/disk/tree"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// layout makes a folder: "a/" is a folder, "a -> b" a link, "a = text" or "a" a program, and "a !" a plain file.
func layout(t *testing.T, items ...string) string {
	t.Helper()
	top, err := tree.Physical(t.TempDir())
	must(t, err)
	for _, item := range items {
		item, plain := strings.CutSuffix(strings.ReplaceAll(item, "@", top), " !")
		name, target, link := strings.Cut(item, " -> ")
		name, text, _ := strings.Cut(name, " = ")
		location := filepath.Join(top, name)
		must(t, os.MkdirAll(filepath.Dir(location), 0o755))
		switch {
		case link:
			must(t, os.Symlink(target, location))
		case strings.HasSuffix(name, "/"):
			must(t, os.Mkdir(location, 0o755))
		case plain:
			must(t, os.WriteFile(location, nil, 0o644))
		default:
			must(t, os.WriteFile(location, []byte(text), 0o755))
		}
	}
	return top
}

func TestResolve(t *testing.T) {
	top := layout(t, "real/.cursor/", "alias -> real", "direct -> real/.cursor", "file", "dangling -> gone", "loop -> loop")
	before, err := tree.Scan(top)
	must(t, err)
	for _, test := range []struct {
		name, path, want, refusal string
	}{
		{name: "a folder is itself", path: "real/.cursor/", want: "real/.cursor"},
		{name: "a linked ancestor is resolved", path: "alias/.cursor", want: "real/.cursor"},
		{name: "a link to the folder is resolved", path: "direct", want: "real/.cursor"},
		{name: "a missing folder lies below the physical ancestor", path: "alias/new/.cursor", want: "real/new/.cursor"},
		{name: "a file is refused", path: "file", refusal: "is a file"},
		{name: "a file as ancestor is refused", path: "file/a/.cursor", refusal: "file is a file"},
		{name: "a dangling link is refused", path: "dangling", refusal: "dangling link"},
		{name: "a dangling ancestor is refused", path: "dangling/.cursor", refusal: "dangling link"},
		{name: "a cycle is refused", path: "loop/.cursor", refusal: "symbolic links"},
		{name: "a step back is refused", path: "direct/../x", refusal: `has ".."`},
		{name: "an impossible name is refused", path: strings.Repeat("n", 300), refusal: "too long"},
	} {
		t.Run(test.name, func(t *testing.T) {
			got, err := Resolve(top + "/" + test.path)
			if test.refusal != "" {
				if err == nil || !strings.Contains(err.Error(), test.refusal) {
					t.Errorf("got %v, %v", got, err)
				}
			} else if want := filepath.Join(top, test.want); err != nil || got != want {
				t.Errorf("got %v, %v; want %v", got, err, want)
			}
		})
	}
	for _, path := range []string{"", ".cursor", "/"} {
		if _, err := Resolve(path); err == nil {
			t.Errorf("%q was accepted", path)
		}
	}
	if after, _ := tree.Scan(top); len(after) != len(before) {
		t.Errorf("resolving created something: %v", after)
	}
}

func TestIdentityFollowsTheFolderNotItsPath(t *testing.T) {
	top := layout(t, "a/", "alias -> a")
	identity := func(name string) string {
		id, err := Identify(filepath.Join(top, name))
		must(t, err)
		return id
	}
	a, b := filepath.Join(top, "a"), filepath.Join(top, "b")
	first := identity("a")
	must(t, os.WriteFile(filepath.Join(a, "hooks.json"), nil, 0o644))
	if identity("a") != first || identity("alias") != first {
		t.Error("a write or an alias changed the identity")
	}
	must(t, os.Rename(a, b))
	must(t, os.Mkdir(a, 0o755))
	if identity("b") != first || identity("a") == first {
		t.Error("the identity stayed with the path")
	}
	if second := identity("a"); strings.Contains(second, "born") {
		time.Sleep(20 * time.Millisecond) // birth times have the grain of the kernel's tick
		must(t, os.Remove(a))
		must(t, os.Mkdir(a, 0o755))
		if identity("a") == second {
			t.Error("a new folder with a reused inode has the old identity")
		}
	}
	if _, err := Identify(filepath.Join(top, "gone")); !tree.Absent(err) {
		t.Errorf("a missing folder gives %v", err)
	}
}

func TestDetect(t *testing.T) {
	editor, agent := Presence{Editor: true}, Presence{Agent: true}
	const menu = "home/.local/share/applications/cursor.desktop = [Desktop Entry]\nExec=\"@/my apps/c\" %F\n"
	for _, test := range []struct {
		name, goos string
		items      []string
		want       Presence
	}{
		{"a leftover profile and a program called agent are nothing", "linux", []string{"home/.cursor/", "bin/agent"}, Presence{}},
		{"a folder or a plain file is no program", "linux", []string{"bin/cursor/", "bin/cursor-agent !"}, Presence{}},
		{"both are on PATH", "linux", []string{"bin/cursor", "bin/cursor-agent"}, Presence{true, true}},
		{"the client alone is no editor", "linux", []string{"home/.local/bin/cursor-agent"}, agent},
		{"a link to the client is no editor", "linux", []string{"bin/cursor-agent", "bin/cursor -> cursor-agent"}, agent},
		{"the client's script is no editor", "darwin", []string{"bin/cursor-agent", "bin/cursor = echo 'No Cursor IDE installation found.'"}, agent},
		{"a Linux package", "linux", []string{"usr/share/cursor/cursor"}, editor},
		{"an AppImage", "linux", []string{"home/Applications/Cursor-3.1.AppImage"}, editor},
		{"a menu entry with its program", "linux", []string{menu, "my apps/c"}, editor},
		{"a leftover menu entry", "linux", []string{menu}, Presence{}},
		{"a macOS application", "darwin", []string{"Applications/Cursor.app/"}, editor},
		{"a Windows application", "windows", []string{"local/Programs/cursor/Cursor.exe !"}, editor},
		{"a Windows script on PATH", "windows", []string{"bin/cursor-agent.cmd !"}, agent},
	} {
		t.Run(test.name, func(t *testing.T) {
			top := layout(t, test.items...)
			env := map[string]string{"PATH": filepath.Join(top, "bin"), "LOCALAPPDATA": filepath.Join(top, "local")}
			m := machine{goos: test.goos, top: top, home: filepath.Join(top, "home"), getenv: func(name string) string { return env[name] }}
			if got := m.detect(); got != test.want {
				t.Errorf("got %+v, want %+v", got, test.want)
			}
		})
	}
}
