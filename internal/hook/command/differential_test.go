package command_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/testkit/scenario"
	"github.com/hookproof/hookproof/internal/text/quote"
)

var generated = flag.Int("commands", 300, "how many commands to generate for the comparison with sh")

// recorder is every stand-in. As an interpreter it skips to its script. It logs
// the script, its folder, one line of its input and its arguments.
const recorder = `#!/bin/sh
script=$0
case $0 in *.sh) ;; *) while :; do script=$1; shift; case $script in *.sh) break ;; esac; done ;; esac
case $script in /*) ;; *) script=$PWD/$script ;; esac
read -r input || :
{ printf '%s\t' "$script" "$PWD" "$input" "$@"; echo; } >>"$RECORD"
`

// generator writes commands that run only stand-ins, all of which succeed.
type generator struct{ *rand.Rand }

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) script() string {
	return g.pick("./a.sh", "sub/../a.sh", `"./b c.sh"`, `./b\ c.sh`, `./'b c'.sh`, "~/a.sh", `"$HOME"/a.sh`, "${HOME}/a.sh",
		`"$CURSOR_PROJECT_DIR/a.sh"`, "${CLAUDE_PROJECT_DIR:-/none}/a.sh", `"${UNSET:-.}/a.sh"`, "${UNSET-./sub/..}/a.sh",
		`"$(pwd)/a.sh"`, `"$PWD"/a.sh`, `"$(dirname ./sub/x)/../a.sh"`, "${CURSOR_PLUGIN_ROOT}/a.sh", `'${CLAUDE_PLUGIN_ROOT}/b c.sh'`)
}

func (g generator) simple() string {
	text := g.pick("", "", "A=1 ", `V=other B='x y' `, "env ", "env -u X A=1 ", "command ", "nice -n 1 ") +
		g.pick("", "", "", "sh ", "sh -eu ", "node ", "node --env-file .env ", "python3 -u -W ignore ", "npx -y tsx ", "uv run --with x python ", "deno run -A ") +
		g.script()
	for range g.IntN(4) {
		text += " " + g.pick("x", "--flag=1", `"a b"`, `'$A'`, `\$A`, `"$V"`, "$V", "x${V}y", `""`, `"a\"b\\c\d"`, "${UNSET:-p q}", `"${V:-d}"`, "~", "a#b", `"it's"`, `"$(echo z)"`)
	}
	return text + g.pick("", "", "", " >/dev/null", " 2>&1", " </dev/null")
}

func (g generator) command(depth int) string {
	if depth == 0 {
		return g.simple()
	}
	a, b := g.command(depth-1), g.command(g.IntN(depth))
	// The plugin root is replaced as text, and so cannot be escaped.
	escape := strings.NewReplacer("${CURSOR_PLUGIN_ROOT}", "${CURSOR_PLUGIN_ROOT}", "${CLAUDE_PLUGIN_ROOT}", "${CLAUDE_PLUGIN_ROOT}", `\`, `\\`, `"`, `\"`, "$", `\$`)
	forms := []string{
		a, a + " && " + b, a + " || " + b, a + "; " + b, "{ " + a + "; }", "( " + a + " )", a + "\n" + b,
		"(cd sub && " + a + "); " + b, "cd ~ && " + a, `cd "$CURSOR_PROJECT_DIR" || exit 1; ` + a,
		"export V=" + g.pick("one", `"two words"`, `''`) + "; " + a,
		"if [ -x ./a.sh ]; then " + a + "; else " + b + "; fi", "if ! test -f gone; then " + a + "; fi",
		"[ -f gone ] && exit 0; " + a, "false || " + a, "case x in y) " + a + ";; *) " + b + ";; esac",
		fmt.Sprintf("{ f%d() { %s; }; f%[1]d; }", depth, a), "( exec ./a.sh last; " + a + " )", "echo given | { " + a + "; }",
		"sh -c " + quote.Sh(a), `sh -c "` + escape.Replace(a) + `"`,
	}
	return forms[g.IntN(len(forms))]
}

// TestResolveAgreesWithSh runs each command as Cursor's CLI would, and requires
// that every script that ran was foreseen, with its folder, arguments and input,
// and that every one that was foreseen as certain did run.
func TestResolveAgreesWithSh(t *testing.T) {
	if runtime.GOOS == command.Windows {
		t.Skip("the stand-ins are shell scripts")
	}
	sh := scenario.Need(t, "sh")
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	env := command.Env{OS: command.Linux, Dir: root + "/plugin", PluginRoot: root + "/plugin", ProjectRoot: root + "/project", Home: root + "/home"}
	for _, name := range []string{"node", "python3", "npx", "uv", "deno"} {
		scenario.WriteFile(t, root+"/bin/"+name, recorder, 0o755)
	}
	for _, dir := range []string{env.Dir, env.ProjectRoot, env.Home} {
		for level := range 5 {
			scenario.WriteFile(t, dir+strings.Repeat("/sub", level)+"/a.sh", recorder, 0o755)
			scenario.WriteFile(t, dir+strings.Repeat("/sub", level)+"/b c.sh", recorder, 0o755)
		}
	}
	scenario.WriteFile(t, root+"/stdin", strings.Repeat("stdin\n", 50), 0o644)

	compared, dynamic := 0, 0
	for seed := range *generated {
		g := generator{rand.New(rand.NewPCG(uint64(seed), 0))}
		text := "export V=start; " + g.command(g.IntN(4))
		r := command.Resolve(text, env)
		if slices.ContainsFunc(r.Remarks, func(x command.Remark) bool { return x.Kind == command.Dynamic }) || slices.ContainsFunc(r.Runs, hasDynamicPart) {
			dynamic++
			continue
		}
		records := runInSh(t, sh, root, env, text)
		compared += len(records)
		if !agrees(r.Runs, records) {
			t.Errorf("seed %d: %s\nforeseen: %+v\nran: %q", seed, text, r.Runs, records)
		}
	}
	t.Logf("%d commands, %d of them dynamic; %d runs compared", *generated, dynamic, compared)
	if dynamic > *generated/10 || compared < *generated {
		t.Error("too little was resolved for the comparison to mean much")
	}
}

// hasDynamicPart reports whether two branches left the folder or a variable unknown.
func hasDynamicPart(run command.Run) bool {
	return run.Dir == "" || slices.ContainsFunc(run.Args, func(arg string) bool { return strings.Contains(arg, "${V") || arg == "$V" })
}

func runInSh(t *testing.T, sh, root string, env command.Env, text string) (records [][]string) {
	t.Helper()
	stdin, err := os.Open(root + "/stdin")
	if err != nil {
		t.Fatal(err)
	}
	defer stdin.Close()
	scenario.WriteFile(t, root+"/record", "", 0o644)
	text = strings.NewReplacer("${CURSOR_PLUGIN_ROOT}", env.PluginRoot, "${CLAUDE_PLUGIN_ROOT}", env.PluginRoot).Replace(text)
	cmd := exec.Command(sh, "-c", text+" <<'CURSOR_HOOK_EOF'\n"+strings.Repeat("appended\n", 50)+"CURSOR_HOOK_EOF")
	cmd.Dir, cmd.Stdin = env.Dir, stdin
	cmd.Env = []string{"PATH=" + root + "/bin:/usr/bin:/bin", "HOME=" + env.Home, "RECORD=" + root + "/record",
		"CURSOR_PROJECT_DIR=" + env.ProjectRoot, "CLAUDE_PROJECT_DIR=" + env.ProjectRoot}
	if out, _ := cmd.CombinedOutput(); len(out) > 0 {
		t.Fatalf("%s\n%s", text, out)
	}
	log, err := os.ReadFile(root + "/record")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(log)) {
		records = append(records, strings.Split(strings.TrimSuffix(line, "\t\n"), "\t"))
	}
	return records
}

// agrees reports whether records are runs, in order, less some conditional ones.
func agrees(runs []command.Run, records [][]string) bool {
	if len(runs) == 0 {
		return len(records) == 0
	}
	run := runs[0]
	if (run.Script == "" || run.Conditional) && agrees(runs[1:], records) {
		return true
	}
	if len(records) == 0 {
		return false
	}
	script, dir, input, args := filepath.Clean(records[0][0]), records[0][1], records[0][2], records[0][3:]
	inputs := map[command.Payload][]string{command.PayloadAlways: {"appended"}, command.PayloadOnStdin: {"stdin"}, command.PayloadNever: {"", "given", "appended"}}
	return script == run.Script && dir == run.Dir && slices.Contains(inputs[run.Payload], input) &&
		slices.Equal(run.Args, args) && agrees(runs[1:], records[1:])
}

func TestQuotedTextReachesAProgramUnchanged(t *testing.T) {
	texts := []string{"plain", "a b", "it's", `say "$HOME"`, "`id` $(id); *", "~", "-n", "1,2", "a=b", "@x", "‘curly’", `back\slash`, "two\nlines"}
	for shell, os := range map[string]string{"sh": command.Linux, "pwsh": command.Windows} {
		t.Run(shell, func(t *testing.T) {
			code := "printf '<%s>'"
			for _, text := range texts {
				code += " " + quote.For(os, text)
			}
			cmd := exec.Command(scenario.Need(t, shell), "-c", code)
			cmd.Env = []string{"HOME=" + t.TempDir(), "PATH=/usr/bin:/bin", "POWERSHELL_TELEMETRY_OPTOUT=1", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1"}
			out, err := cmd.CombinedOutput()
			if want := "<" + strings.Join(texts, "><") + ">"; err != nil || string(out) != want {
				t.Errorf("%v\n got: %s\nwant: %s", err, out, want)
			}
		})
	}
}
