// Package compat_test opens what earlier releases stored. Each folder in testdata
// is a project and a home as a release of that format left them: never edit one.
package compat_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hookproof/hookproof/internal/testkit/scenario"
)

func TestEveryStoredFormatOpens(t *testing.T) {
	formats, err := filepath.Glob(scenario.Repo("golden", "compat", "testdata", "format*"))
	if err != nil || len(formats) == 0 {
		t.Fatalf("no stored install: %v", err)
	}
	for _, format := range formats {
		t.Run(filepath.Base(format), func(t *testing.T) {
			w := scenario.New(t)
			w.Must("cp", "-R", format+"/.", w.Root)
			entry := regexp.MustCompile(`\.cursor/fusengine/load-plugins[^"]*`).FindString(w.Read("project/.cursor/hooks.json"))
			if reply := w.Must("sh", "-c", entry).Stdout; !strings.Contains(reply, "/plugins/guard") {
				t.Errorf("the stored entry printed %s", reply)
			}
			w.Must("doctor", "--scope", "project", "--strict")
			const receipt = "project/.cursor/fusengine/install-receipt.json"
			stored := w.Read(receipt)
			w.Must("hookproof", "repair", "--rebind", "--hooks", "manifest")
			if now := w.Read(receipt); now != stored && !strings.Contains(now, `"formatVersion": 3`) {
				t.Errorf("the receipt was rewritten in an earlier format:\n%s", now)
			}
			w.Must("hookproof", "enable", "guard", "--mode", "local")
			if hooks := w.Read("home/.cursor/plugins/local/guard/hooks/hooks.json"); !strings.Contains(hooks, "stop.sh") {
				t.Errorf("the plugin's hooks came back as %s", hooks)
			}
			w.Must("hookproof", "uninstall", "--project", ".")
			w.Must("hookproof", "uninstall", "--all")
			if got, want := w.Read("project/.cursor/hooks.json"), "{\n  \"hooks\": {\n    \"stop\": [ ]\n  }\n}\n"; got != want {
				t.Errorf("the project's hooks file is %q, want %q", got, want)
			}
			if left := w.Must("sh", "-c", "find . ../home -mindepth 1").Stdout; left != "./.cursor\n./.cursor/hooks.json\n" {
				t.Errorf("left behind:\n%s", left)
			}
		})
	}
}

func TestFormat2KeepsItsHooksOffAndItsFolder(t *testing.T) {
	w := scenario.New(t)
	w.Must("cp", "-R", scenario.Repo("golden", "compat", "testdata", "format2")+"/.", w.Root)
	w.Must("hookproof", "repair", "--rebind")
	for hooks, file := range map[string]string{"project": "project", "user": "home"} {
		w.Must("hookproof", "repair", "--hooks", hooks)
		entries := w.Read(file + "/.cursor/hooks.json")
		w.Says(entries, "stop.sh on")
		w.Omits(entries, "stop.sh off")
	}
	w.Says(w.Must("hookproof", "list").Stdout, "plugins.git#v1:pack", "guard:stop:2", "every sessionEnd hook of guard")
}

func TestFormat3KeepsWhatItIncludes(t *testing.T) {
	w := scenario.New(t)
	w.Must("cp", "-R", scenario.Repo("golden", "compat", "testdata", "format3")+"/.", w.Root)
	w.Must("cp", "-R", "../home/.cursor/plugins/local/guard", "../source")
	w.Commit("source")
	w.Must("sh", "-c", "echo '# rebuilt' >>../source/dist/stop.sh")
	w.Must("hookproof", "install", "../source", "--project", ".")
	w.Says(w.Read("project/.cursor/fusengine/plugins/guard/dist/stop.sh"), "# rebuilt")
}
