package profile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hookproof/hookproof/internal/testkit/scenario"
	"github.com/hookproof/hookproof/schema"
)

const (
	stage = profile + "/hookproof/marketplaces/one"
	cache = profile + "/plugins/cache/"
)

var restage = []string{"install", "one", "--mode", "marketplace"}

// staged returns a world in which the plugin "one" is staged.
func staged(t *testing.T) *scenario.World {
	t.Helper()
	scenario.Need(t, "git")
	w := newWorld(t, "plugin-one")
	w.Must("hookproof", restage...)
	return w
}

// git runs in the stage.
func git(w *scenario.World, args ...string) string {
	return strings.TrimSpace(w.Must("git", append([]string{"-C", w.Path(stage)}, args...)...).Stdout)
}

// faults lists the doctor's warnings and errors as "HP201" or "AB7324/corrupt".
func faults(t *testing.T, w *scenario.World) string {
	t.Helper()
	var list []string
	for _, finding := range decode[report](t, w.Exec("doctor", "--format", "json").Stdout).Findings {
		if finding.Severity != "info" {
			list = append(list, strings.TrimSuffix(finding.Code+"/"+finding.State, "/"))
		}
	}
	return strings.Join(list, " ")
}

// register simulates Cursor's download of the staged plugin into a folder of its cache.
func register(w *scenario.World, folder string) string {
	dir := cache + "one/one/" + folder
	w.Mkdir(dir)
	w.Must("cp", "-R", stage+"/plugins/one/.", dir)
	w.Write(dir+"/.cache-complete", "")
	return dir
}

func TestStagingIsByteFaithfulWhateverGitIsTold(t *testing.T) {
	scenario.Need(t, "git")
	w := newWorld(t, "plugin-one")
	script := w.Read("one/tell.sh")
	files := map[string]string{
		"crlf.txt": "a\r\nb\r\n", "lf.txt": "a\nb\n", "ident.md": "$Id: mine $\n",
		"notes.log": "ignored at home\n", "own.tmp": "ignored here\n",
		"binary.dat": "\x00\r\n\xff", "naïve name.txt": "x",
		".gitignore": "*.tmp\n", ".gitattributes": "*.md ident\n*.txt text filter=upper\n",
	}
	for name, content := range files {
		w.Write("one/"+name, content)
	}
	w.Write("home/ignore", "*.log\n*.sh\n.cursor-plugin\n")
	w.Write("home/attributes", "* text=auto filter=upper\n")
	for _, hook := range []string{"pre-commit", "post-commit", "reference-transaction"} {
		w.Script("home/githooks/"+hook, "#!/bin/sh\ntouch \"$HOME/ran\"\nexit 1\n")
	}
	w.Write("home/.gitconfig", fmt.Sprintf(`[core]
	autocrlf = true
	safecrlf = true
	excludesFile = %[1]s/ignore
	attributesFile = %[1]s/attributes
	hooksPath = %[1]s/githooks
[filter "upper"]
	clean = touch %[1]s/ran && tr a-z A-Z
[commit]
	gpgSign = true
`, w.Home))
	plain := w.Env
	w.Env = append(w.Env, "GIT_DIR="+w.Path("project/.git"), "GIT_INDEX_FILE="+w.Path("project/index"))
	expect(t, w, "installed", restage...)
	before := w.Stamps("home")
	expect(t, w, "unchanged", restage...)
	w.Equal("the doctor's faults", faults(t, w), "AB7324/unregistered")
	w.Same(before, w.Stamps("home"))
	w.Equal("a hook or filter of the user's ran", w.Exists("home/ran"), false)
	w.Equal("the project", w.Must("ls", "-A", "project").Stdout, "")

	w.Env = plain
	files["tell.sh"], files[manifest[1:]] = script, w.Read("one"+manifest)
	for name, content := range files {
		w.Equal(name, w.Must("git", "-C", stage, "cat-file", "blob", "HEAD:plugins/one/"+name).Stdout, content)
	}
	w.Says(git(w, "ls-tree", "HEAD", "plugins/one/tell.sh"), "100755")
	marketplace := git(w, "cat-file", "blob", "HEAD:.cursor-plugin/marketplace.json")
	if err := schema.Marketplace.ValidateJSON([]byte(marketplace)); err != nil {
		t.Error(err)
	}
}

func TestEachStateOfAStagedMarketplace(t *testing.T) {
	for name, prepare := range map[string]func(*scenario.World){
		"unregistered": func(w *scenario.World) {
			w.Must("hookproof", "uninstall", "--all")
			w.Run("hookproof", restage...)
		},
		"registered": func(w *scenario.World) {
			w.Note("Cursor's download is simulated.")
			register(w, git(w, "rev-parse", "HEAD"))
		},
		"corrupt": func(w *scenario.World) {
			register(w, git(w, "rev-parse", "HEAD"))
			w.Sh("echo 'exit 2' >> " + stage + "/plugins/one/tell.sh")
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := staged(t)
			prepare(w)
			before := w.Stamps("home")
			w.Says(w.Run("hookproof", "doctor").Stdout, "("+name+", AB7324)")
			w.Same(before, w.Stamps("home"))
			w.Golden(`\b[0-9a-f]{12}\b`, "COMMIT")
		})
	}
}

func TestOnlyACompleteCopyOfWhatWasStagedCountsAsRegistered(t *testing.T) {
	const unregistered = "AB7324/unregistered"
	for _, c := range []struct {
		name, faults string
		cache        func(w *scenario.World, commit string)
	}{
		{"the commit", "", func(w *scenario.World, commit string) {
			register(w, commit)
		}},
		{"the version with the same files", "", func(w *scenario.World, _ string) {
			register(w, "1.0.0")
		}},
		{"an unfinished download", unregistered, func(w *scenario.World, commit string) {
			w.Remove(register(w, commit) + "/.cache-complete")
		}},
		{"another commit", unregistered, func(w *scenario.World, _ string) {
			register(w, strings.Repeat("a", 40))
		}},
		{"another version", unregistered, func(w *scenario.World, _ string) {
			register(w, "0.9.0")
		}},
		{"the version with another script", unregistered, func(w *scenario.World, _ string) {
			w.Script(register(w, "1.0.0")+"/tell.sh", w.Read("one/tell.sh")+"#\n")
		}},
		{"the version with a further rule", unregistered, func(w *scenario.World, _ string) {
			w.Write(register(w, "1.0.0")+"/rules/old.mdc", "Old.\n")
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := staged(t)
			c.cache(w, git(w, "rev-parse", "HEAD"))
			w.Equal("the doctor's faults", faults(t, w), c.faults)
			before := w.Stamps(cache)
			output := w.Must("hookproof", restage...).Output()
			printed := strings.Contains(output, "Add Plugins from Local Repository")
			w.Equal("the step is printed", printed, c.faults != "")
			w.Must("hookproof", "uninstall", "--all")
			w.Same(before, w.Stamps(cache))
		})
	}
}
