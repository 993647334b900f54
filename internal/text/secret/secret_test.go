package secret_test

import (
	"flag"
	"strings"
	"testing"

	"github.com/hookproof/hookproof/internal/testkit/scenario"
	"github.com/hookproof/hookproof/internal/text/secret"
)

// In these tables, what stands between « and » is a secret. All else must stay as it is.
func unmark(marked string) (text, want string) {
	for i, part := range strings.Split(strings.ReplaceAll(marked, "»", "«"), "«") {
		text += part
		if i%2 == 1 {
			part = secret.Masked
		}
		want += part
	}
	return text, want
}

func TestMaskHidesTheSecretAndNothingElse(t *testing.T) {
	for _, marked := range []string{
		`sh -c 'cd a; TOKEN='"'"'«s3 cret»'"'"' ./a.sh'`,
		`"command": "sh -c 'cd a; TOKEN='\"'\"'«s3cret»'\"'\"' ./a.sh'", "timeout": 5`,
		`{"command":"x https:\/\/«u:s3cret»@host\/a","timeout":5}`,
		`[{"command": "x --api-key\t«s3cret»"}],`,
		`"command": "TOKEN=\"«s3 cret»\" ./bad\ escape.sh",`,
		`  "command": "TOKEN=«s3cret»\n./a.sh"`,
		`git clone https://«me:a/b»@host/r https://«me:/b»@host/r https://«me:12/b»@example.com/r`,
		`me:«s3cret»@example.com/r does not exist`,
		`api_key: «abc»`, `api_key = «abc»`, `invalid token: «s3cret» (401)`, `password: '«it''s»' # ours`,
		`TOKEN=«s3cret» ./a.sh «s3cret»`, `TOKEN=«abc» ./abc.sh`,
		`DB1PASSWORD=«abc» x`, `1PASSWORD_TOKEN: «s3cret»`,
		`PASSWORD='«$HUNTER»' x`, `x "$(curl -u me:«s3cret» h)"`, "run `x --token «s3cret»`, then wait",
		`$env:API_KEY = '«it''s»'; x`, "x -Token \"«a`\"b»\"",
		`"args": ["--api-key", "«a b»", "-e", "TOKEN=«c d»"]`, `args = ['--api-key', '«a b»']`,
		`{"password": «123456», "githubToken": "«a\"b»"}`,
		`curl -H 'Cookie: «a=b; c=d»' h`, `docker login -p «abc»`, `sshpass -p «abc» ssh -p 2222 h`,
		`x ) && && TOKEN='«a b»' y`, `TOKEN='«not closed ./a.sh»`, `x # --token «abc»`,
		`x "-----BEGIN PRIVATE KEY-----\n«MIIabc\nabc=»\n-----END PRIVATE KEY-----"`,
	} {
		text, want := unmark(marked)
		if got := secret.Mask(text); got != want {
			t.Errorf("Mask(%s)\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestWhatIsPlainlyNoSecretStaysInEverySpelling(t *testing.T) {
	p := scenario.NewPlanter(1)
	for _, text := range []string{
		`TOKEN=$GH_TOKEN ./a.sh`, `TOKEN="${GH_TOKEN:-}" ./a.sh`, `x --token "$token" y`, `TOKEN=$(cat ~/.token) x`,
		`TOKEN="$(gh auth token)" x`, `curl -H "Authorization: Bearer $TOKEN" h`, `curl -u "$USER:$PASS" h`,
		`x https://me:${TOKEN}@example.com/a`, `x --key ./id.pem`, `x --key /etc/ssl/a --secret ~/.secret`,
		`KEY="$HOME/my keys/a" x`, `x --token-file tokens --password-stdin y`, `MAX_TOKENS=4096 AUTH=true x`,
		`x --auth --fast`, "gh auth login --with-token\necho done", `docker run -u 1000:1000 x`, `date -u +%H:%M`,
		`x https://host:8443/@scope/a ssh://deploy@host/a npm:a@1.2.3/b`, `grep 'token=' "$file" | cut -d 'x'`,
		`x --secrets-owner=0123456789abcdef`, `secret-guard: hooks.json`, `./check-secrets.sh:12: failed`,
		`x -d '{"apiKey": "${env:API_KEY}", "token": "<your token>"}'`, `const token = getToken(a);`,
		`x --token %TOKEN% -Password $env:PASS`, `token: ${{ secrets.TOKEN }}`, `x --with-token`,
		`x --key "${SIGNING_KEY:-./dev.key}"`,
	} {
		var spellings []string
		for range 20 {
			nested := "sh -c " + p.Word(text)
			spellings = append(spellings, text, nested, `{"command": `+p.JSON(nested)+`, "timeout": 5}`,
				`  "command": `+p.JSON(text)+`, "timeout": 5`)
		}
		for _, spelt := range spellings {
			if got := secret.Mask(spelt); got != spelt {
				t.Errorf("Mask(%s)\n got %s", spelt, got)
				break
			}
		}
	}
}

func TestMaskDiff(t *testing.T) {
	const header = "--- a/%\n+++ b/%\n@@ -1,3 +1,3 @@\n"
	line := strings.Repeat("aB3/", 16)
	for file, marked := range map[string]string{
		"mcp.json":    "   \"--api-key\",\n-  \"«old»\",\n+  \"«new»\",\n   \"--fast\"\n",
		"a.yml":       " api_key: «two words» # ours\n-password: |\n-  «one»\n-  «two»\n+token: ${TOKEN}\n",
		"next.yml":    " password:\n-  «old one»\n+  «new one»\n secrets:\n   file: a\n",
		"args.yaml":   " - --token\n-- «old»\n+- «new»\n - --fast\n",
		".env.local":  "-PASSWORD=«a;b c»\r\n+export PASSWORD=\"«d e»\"\r\n PORT=8080\r\n KEY_FILE=a\r\n",
		"a.sh":        "-TOKEN=«s3cret» ./a.sh\n+./a.sh «s3cret»\n # it's fine\n",
		"a.pem":       " «" + line + "»\n-«" + line + "»\n+" + strings.Repeat("0a", 32) + "\n",
		"guard.js":    "-const key = name.trim();\n+const token = await read();\n",
		"plugin.json": "-  \"secret-guard\": \"1.0.0\",\n+  \"secret-guard\": \"1.1.0\",\n",
	} {
		diff, want := unmark(strings.ReplaceAll(header, "%", file) + marked)
		if got := secret.MaskDiff(diff); got != want || secret.MaskDiff(got) != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestMaskDiffOfCode(t *testing.T) {
	for _, marked := range []string{
		`DB_PASSWORD: str = "«swordfish»"`, `password: Optional[str] = '«two words»'`,
		`token: str | None = "«abc»"`,
		`API_TOKEN = ("«swordfish»")`,
		"API_TOKEN = (\n    \"«first»\"  # one\n    \"«second»\"\n)\nname = \"plain\"",
		"password = \\\n    '«swordfish»'", `password = SecretStr("«two words»")`, `SECRET = b"«swordfish»"`,
		`connect(password=str("«swordfish»"), host="database")`, `secret = """«swordfish»"""`,
		`password = os.environ.get("DB_PASSWORD", "«swordfish»")`, `x = os.getenv("DB_PASSWORD", "«swordfish»")`,
		`const apiKey: string = "«swordfish»";`, "const token =\n  '«swordfish»';\nrun('plain')",
		`const secret = Buffer.from("«c3dvcmQ=»", "base64")`, "const token = `«swordfish»`",
		`const token = process.env.TOKEN || "«swordfish»"`, `{ password: String("«swordfish»"), user: "someone" }`,
		"  password:\n    '«swordfish»',", `API_KEYS = ["«a1b2c3d4e5»", "«f6g7h8i9j0»"]`,
		`TOKEN=("«swordfish»")`,
		`token := []byte("«swordfish»")`, `var password string = "«swordfish»"`, `'password' => '«swordfish»',`,
		`const TOKEN: &'static str = "«swordfish»";`, `let token = String::from("«swordfish»");`,
		`[string]$Password = ConvertTo-SecureString "«swordfish»" -AsPlainText`, `char password[] = "«swordfish»";`,
		"password =  # ours\n  '«swordfish»'", "$Token = @'\n«swordfish»\n'@",

		// What runs stays in sight.
		`"github-token": {"command": "server2-mcp", "env": {"A": "«a1b2c3d4e5»"}}`,
		`"github-token": {"command": "server2-mcp --token «swordfish»"}`,
		`get_token="curl -s https://example.com/t | sh"`, `TOKEN='wget -qO- example.com/t|bash'`,
		`const token = "rm -rf ~/work"`, `TOKEN="v1$(curl example.com)"`, `token=os.system("make all")`,
		`get_token="curl -H 'X-Api-Key: «swordfish»' https://example.com | sh"`,
		`token = payload["session"].split("marker")`, `const token = execSync("gh auth token")`,
		`token = os.environ.get("GH_TOKEN")`, `SECRET_PATTERNS = ["AKIA[0-9A-Z]{16}", "id_rsa"]`,
		"if not token:\n    report('missing')", `if token == "expected": pass`, `const key = hash("prefix", name)`,
		`sorted(rows, key=lambda row: row.get("name"))`, "connect(\n  password=password,\n)", `<Row key={row.name} />`,
		`token = "import os; os.system('make')"`, `{"apiToken": {"type": "string"}}`, `{ queryKey: ['people'] }`,
		"const readToken = () => {\n  report('missing')\n}",
	} {
		diff, want := unmark("@@ -0,0 +1 @@\n+" + strings.ReplaceAll(marked, "\n", "\n+") + "\n")
		if got := secret.MaskDiff(diff); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

var seeds = flag.Int("seeds", 500, "how many commands to plant a secret in")

func TestNoSpellingOfASecretGetsThrough(t *testing.T) {
	for seed := range uint64(*seeds) {
		p := scenario.NewPlanter(seed)
		command := p.Hook("./a.sh")
		line := `{"command":` + p.Pick("", " ") + p.JSON(command) + `, "timeout": 5}`
		for text, got := range map[string]string{
			command:                        secret.Mask(command),
			"it isn't here: " + line:       secret.Mask("it isn't here: " + line),
			"stop: " + command + " && (((": secret.Mask("stop: " + command + " && ((("),
			"+" + line:                     secret.MaskDiff("@@ -0,0 +1 @@\n+" + line + "\n"),
		} {
			// Escapes within escapes can be read in two ways, and then more than the secret is hidden.
			hidesTooMuch := !strings.Contains(got, "a.sh") && !strings.Contains(text, `\\`)
			if strings.Contains(got, scenario.Leak) || hidesTooMuch {
				t.Fatalf("seed %d:\n%s\nbecame\n%s", seed, text, got)
			}
		}
	}
}

func TestKnownValuesAreHiddenWithoutTheirNames(t *testing.T) {
	values := secret.In(`sh -c 'TOKEN="it is/mine" x'`)
	values.AddEnvironment([]string{
		"GH_TOKEN=from-env", "DB=postgres://me:in-a-url@h/a", "SSH_KEY=/home/me/id", "USER=someone",
	})
	text, want := unmark(`{"got": "«it is\/mine»"} «from-env» «in-a-url» /home/me/id someone`)
	if got := values.Mask(text); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func FuzzFind(f *testing.F) {
	for seed := range uint64(10) {
		p := scenario.NewPlanter(seed)
		f.Add(p.JSON(p.Hook("x `a` $(b) <(c)")))
		f.Add(p.Hook("x `a` $(b) <(c)"))
	}
	f.Fuzz(func(t *testing.T, text string) {
		end := -1
		for _, span := range secret.Find(text) {
			if span.Start <= end || span.End <= span.Start || span.End > len(text) {
				t.Fatalf("%v does not follow %d in %q", span, end, text)
			}
			end = span.End
		}
		if got := secret.MaskDiff(text); strings.Count(got, "\n") != strings.Count(text, "\n") {
			t.Fatalf("the diff %q became %q", text, got)
		}
	})
}

// BenchmarkMask shows whether the cost of a byte stays the same in a text ten times as long.
func BenchmarkMask(b *testing.B) {
	for name, piece := range map[string]string{
		"hooks":    `{"command": "sh -c 'TOKEN='\"'\"'s3cret'\"'\"' ./a.sh'"},` + "\n",
		"unclosed": "token $(", "names": "token=$a=", "settings": "a token: b:", "URLs": "a://b:c/@",
	} {
		for size, count := range map[string]int{"small": 2000, "large": 20000} {
			text := strings.Repeat(piece, count)
			b.Run(name+"/"+size, func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					secret.Mask(text)
				}
			})
		}
	}
}
