// Package docs_test runs the commands that the manual shows.
package docs_test

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hookproof/hookproof/internal/testkit/scenario"
)

func TestMain(m *testing.M) { scenario.Slow(m) }

// A block that cannot run here stands below a comment that says what runs it instead.
var block = regexp.MustCompile("(?ms)^(<!-- run by [^\n]*-->\n)?```(sh|console)\n(.*?)^```")

// A command that is meant to fail says so in a comment, and must then exit with that code.
var failing = regexp.MustCompile(`(?m)^(.*?) +# exits with (\d+).*$`)

func pages(t *testing.T) []string {
	names, err := filepath.Glob(scenario.Repo("docs", "*.md"))
	if err != nil || len(names) == 0 {
		t.Fatalf("no docs: %v", err)
	}
	return append(names, scenario.Repo("README.md"), scenario.Repo("CONTRIBUTING.md"), scenario.Repo("CHANGELOG.md"))
}

// TestCommands runs the sh blocks of each page in order, in one shell, and
// compares each console block with what its command really prints. A guide
// starts in a folder with the example marketplace; the README in the checkout.
func TestCommands(t *testing.T) {
	for _, page := range pages(t) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			w := scenario.New(t)
			w.Must("cp", "-R", scenario.Repo("examples", "marketplace"), ".")
			if filepath.Base(page) == "README.md" {
				goEnv := strings.Split(output(t, "go", "env", "GOCACHE", "GOMODCACHE", "GOROOT"), "\n")
				w.Dir = scenario.Repo()
				w.Env = append(w.Env, "GOCACHE="+goEnv[0], "GOMODCACHE="+goEnv[1], "GOFLAGS=-buildvcs=false", "GOPROXY=off", "CGO_ENABLED=0",
					"GOTELEMETRY=off", "TMPDIR="+w.Project, "PATH="+scenario.Bin(t)+":"+goEnv[2]+"/bin:/usr/bin:/bin")
			}
			script := "set -ex\n"
			for _, found := range block.FindAllStringSubmatch(w.Read(page), -1) {
				switch elsewhere, kind, text := found[1], found[2], found[3]; {
				case elsewhere != "":
				case kind == "sh":
					if strings.Contains(text, "||") {
						t.Errorf("|| hides a failure; end the line with `# exits with N` instead:\n%s", text)
					}
					script += failing.ReplaceAllString(text, "code=0; $1 || code=$$?; test $$code = $2")
				default:
					if got := w.Exec("sh", "-c", transcript(text, w.Project)).Stdout; got != text {
						t.Errorf("the commands print\n%s\nbut the page shows\n%s", got, text)
					}
				}
			}
			w.Must("sh", "-c", script)
		})
	}
}

// transcript returns a script that shows and runs the commands of a console block, beside a copy of the examples.
func transcript(block, scratch string) string {
	script := fmt.Sprintf("exec 2>&1; cp -R %q %q; cd %q\n", scenario.Repo("examples"), scratch, scratch)
	for line := range strings.Lines(block) {
		if command, found := strings.CutPrefix(line, "$ "); found {
			script += "cat <<'END'\n" + line + "END\n" + command
		}
	}
	return script
}

func TestTheReferenceHasEveryFlagAndNoOther(t *testing.T) {
	w := scenario.New(t)
	flags := func(text string) []string {
		found := regexp.MustCompile(`--[a-z][a-z-]*`).FindAllString(strings.ReplaceAll(text, "--[no-]rule", "--rule --no-rule"), -1)
		return slices.Compact(slices.Sorted(slices.Values(found)))
	}
	var help string
	for _, command := range []string{"doctor", "install", "repair", "uninstall", "disable", "enable", "list", "inspect", "outdated", "init", "test", "probe", "events", "schema", "wrapper", "completion"} {
		text := w.Must("hookproof", command, "--help").Stdout
		if help += text; !strings.Contains(text, "Examples:") {
			t.Errorf("the help of %s has no examples", command)
		}
	}
	commands, _, _ := strings.Cut(w.Read(scenario.Repo("docs", "reference.md")), "\n## JSON")
	if actual, documented := flags(help), flags(commands); !slices.Equal(actual, documented) {
		t.Errorf("the commands have\n%v\nand the reference\n%v", actual, documented)
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	w := scenario.New(t)
	for _, page := range pages(t) {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)#?([^):]*)\)`).FindAllStringSubmatch(w.Read(page), -1) {
			target := filepath.Join(filepath.Dir(page), cmp.Or(link[1], filepath.Base(page)))
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", filepath.Base(page), err)
			} else if link[2] != "" && !slices.Contains(anchors(w.Read(target)), link[2]) {
				t.Errorf("%s: no heading for %s", filepath.Base(page), link[0])
			}
		}
	}
}

// anchors returns the names by which a link reaches the headings of a page.
func anchors(page string) []string {
	var names []string
	punctuation := regexp.MustCompile(`[^\pL\pN _-]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		names = append(names, strings.ReplaceAll(strings.ToLower(punctuation.ReplaceAllString(heading[1], "")), " ", "-"))
	}
	return names
}

func output(t *testing.T, program string, args ...string) string {
	text, err := exec.Command(program, args...).Output()
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
