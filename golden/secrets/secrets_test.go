// Package secrets_test plants secrets in seeded spellings, and looks for them in all that the built programs print.
package secrets_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/hookproof/hookproof/internal/testkit/scenario"
)

func TestMain(m *testing.M) { scenario.Slow(m) }

var seeds = flag.Int("seeds", 2, "how often to run each test, with other secrets and spellings")

var formats = []string{"text", "json", "sarif", "github"}

type world struct {
	*scenario.World
	scenario.Planter
}

func forEachSeed(t *testing.T, test func(w world)) {
	t.Parallel()
	for seed := range uint64(*seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			test(world{scenario.New(t), scenario.NewPlanter(seed)})
		})
	}
}

// hides runs hookproof, which must print no secret. The phrase proves that it printed the place of one.
func (w world) hides(phrase, args string) {
	output := w.Exec("hookproof", strings.Fields(args)...).Output()
	w.Says(args+":\n"+output, phrase)
	w.Omits(output, scenario.Leak)
}

// hooks returns a hooks file in which each of a dozen commands hands a secret to a program.
func (w world) hooks(program, fields string) string {
	var entries []string
	for range 12 {
		entries = append(entries, `{"command": `+w.JSON(w.Hook(program))+fields+`}`)
	}
	return `{"version": 1, "hooks": {"preToolUse": [` + "\n" + strings.Join(entries, ",\n") + "\n]}}\n"
}

func TestFindingsExcerptsAndFixes(t *testing.T) {
	forEachSeed(t, func(w world) {
		hooks := w.hooks("./hooks/a.sh", `, "timeout": 30000`)
		w.Script("project/.cursor/hooks/a.sh", scenario.QuietHook)
		for _, text := range []string{hooks, strings.ReplaceAll(hooks, "\n", "")} {
			w.Write("project/.cursor/hooks.json", text)
			w.hides("***", "doctor --verbose")
			w.hides("***", "doctor --fix --dry-run")
			for _, format := range formats {
				w.hides("HP201", "doctor --format "+format)
				w.hides("HP201", "doctor --trace preToolUse --format "+format)
			}
		}
		for _, broken := range []string{
			`{"command": ` + w.JSON(w.Hook("a")) + ` "timeout": 5}`,
			"{\"args\": [\"--token\"\n" + w.JSON(w.Secret(`"\ `)) + "]}",
			"{\"args\": [\"--token\",\n" + w.JSON(w.Secret(`"\ `)) + ",]}",
		} {
			w.Write("project/.cursor/hooks.json", broken)
			w.hides("^", "doctor")
		}
	})
}

func TestWhatAHookPrints(t *testing.T) {
	forEachSeed(t, func(w world) {
		w.Env = append(w.Env, "DEPLOY_TOKEN="+w.Secret(" /"))
		// The padding moves a secret to where the report cuts the line.
		w.Script("project/a.sh", `#!/bin/sh
printf "%0$(($$ % 160))d %s\n" 0 "$DEPLOY_TOKEN $* $TOKEN$GH_TOKEN$PGPASSWORD$OPENAI_API_KEY$db_pass" >&2
exit 1
`)
		w.Write("project/.cursor/hooks.json", w.hooks("./a.sh", ""))
		for _, format := range formats {
			w.hides("0 ***", "doctor --run --yes --format "+format)
		}
	})
}

func TestInstallsAndTheirDryRuns(t *testing.T) {
	forEachSeed(t, func(w world) {
		for _, target := range []string{"--project . --hooks project", "--mode local --hooks user"} {
			for range 2 { // a first install, then an update that changes every secret
				w.plugin()
				for _, flags := range []string{"--dry-run", "--dry-run --verbose", "--dry-run --json", "--json"} {
					w.hides("***", "install ../source "+target+" "+flags)
				}
			}
			w.hides("***", "doctor --trace preToolUse")
			w.hides("***", "doctor --trace preToolUse --format json")
			w.hides("***", "doctor --run")
			place, _, _ := strings.Cut(target, " --hooks")
			w.hides("***", "repair --hooks manifest --dry-run "+place)
			w.hides("***", "uninstall --plugin guard --dry-run "+place)
			w.hides("guard", "list --json "+place)
		}
		w.Remove("source/a.sh")
		w.hides("HP201", "install ../source --project .")
		w.hides("HP201", "install ../source --project . --json")
	})
}

func TestReviews(t *testing.T) {
	forEachSeed(t, func(w world) {
		w.plugin()
		w.hides("***", "install ../source --project .")
		w.plugin()
		for _, format := range []string{"text", "json", "markdown"} {
			w.hides("***", "inspect ../source --verbose --format "+format)
			w.hides("***", "outdated . --verbose --format "+format)
		}
	})
}

func (w world) plugin() {
	const awkward = `"\ /;'`
	w.Write("source/.cursor-plugin/plugin.json", `{"name": "guard"}`)
	w.Write("source/hooks/hooks.json", w.hooks("./a.sh", ""))
	w.Script("source/a.sh", scenario.QuietHook+w.Hook("true")+"\n")
	w.Write("source/mcp.json", fmt.Sprintf(`{"mcpServers": {"a": {
  "command": "serve",
  "args": [
    "--api-key",
    %s
  ],
  "env": {"API_KEY": %s},
  "headers": {"Authorization": %s}
}}}
`, w.JSON(w.Secret(awkward)), w.JSON(w.Secret(awkward)), w.JSON("Bearer "+w.Secret(awkward))))
	w.Write("source/settings.yml", fmt.Sprintf("api_key: %s\npassword: %s\nsecret: |\n  %s\n",
		w.Secret(awkward), w.JSON(w.Secret(awkward)), w.Secret(awkward)))
	w.Write("source/.env.example", fmt.Sprintf("PASSWORD=%s\nexport TOKEN=%s\n",
		w.Secret(awkward), w.Word(w.Secret(awkward))))
}

func TestRefusalsAndErrors(t *testing.T) {
	forEachSeed(t, func(w world) {
		// This git reaches no server, and repeats what it was given.
		w.Script("bin/git", "#!/bin/sh\necho \"fatal: $*\" >&2\nexit 128\n")
		w.Env = append(w.Env, "PATH="+w.Path("bin"))
		password := w.Secret("+=:@") + "/" + w.Secret("/#?")
		for _, flag := range []string{"", " --json"} {
			w.hides("example.com", "install --project . https://me:"+password+"@example.com/a"+flag)
			w.hides("example.com", "install --project . ftp://me:"+w.Secret("+=")+"@example.com/a"+flag)
			w.hides("example.com", "install --project . me:"+w.Secret("+=")+"@example.com/a"+flag)
			w.Write("source/.cursor-plugin/marketplace.json",
				`{"name": "team", "plugins": [{"name": "a", "source": `+
					w.JSON("https://me:"+password+"@example.com/a")+`}]}`)
			w.hides("AB7003", "install ../source --project ."+flag)
		}
		w.hides("***", "install a https://me:"+password+"@example.com/a")
		for _, format := range formats {
			w.hides("marketplace.json", "doctor --project ../source --format "+format)
		}
	})
}
