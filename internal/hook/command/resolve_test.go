package command

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

var (
	project = Env{OS: Linux, Dir: "/p", Home: "/h", ProjectRoot: "/p"}
	plugin  = Env{OS: Linux, Dir: "/g", Home: "/h", ProjectRoot: "/p", PluginRoot: "/g"}
	windows = Env{OS: Windows, Dir: `C:\p`, Home: `C:\h`, ProjectRoot: `C:\p`}
)

var kindNames = map[Kind]string{
	Dynamic: "dynamic", Syntax: "syntax", NeverSet: "never-set", NoScript: "no-script", PayloadLost: "payload-lost",
	TrailingComment: "comment", RootUnquoted: "root-unquoted", RootBackslash: "root-backslash", NotPowerShell: "not-powershell",
}

// describe writes a resolution on one line: each run but the launchers as
// "program script [args] flags", then each remark after a "!".
func describe(r Resolution) string {
	var parts []string
	for _, run := range r.Runs {
		if run.Launcher {
			continue
		}
		words := []string{run.Program}
		if run.Script != "" && !run.Direct {
			words = append(words, run.Script)
		}
		if run.Script != "" && len(run.Args) > 0 {
			words = append(words, "["+strings.Join(run.Args, "|")+"]")
		}
		for _, flag := range []struct {
			set  bool
			name string
		}{{run.Dir != r.Env.Dir, "in:" + run.Dir}, {run.Guarded, "guarded"}, {run.Conditional, "conditional"}, {run.Assumed, "assumed"}} {
			if flag.set {
				words = append(words, flag.name)
			}
		}
		parts = append(parts, strings.Join(words, " "))
	}
	for _, remark := range r.Remarks {
		text := "!" + kindNames[remark.Kind]
		if remark.Kind == NeverSet || remark.Kind == NotPowerShell {
			text += " " + remark.Text
		}
		if remark.Fatal {
			text += " fatal"
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, "; ")
}

type resolveCase struct{ name, text, want string }

func checkAll(t *testing.T, env Env, cases []resolveCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			if got := describe(Resolve(c.text, env)); got != c.want {
				t.Errorf("%s\n got: %s\nwant: %s", c.text, got, c.want)
			}
		})
	}
}

var shellCases = []resolveCase{
	{"a relative script starts at the working directory", `./a.sh one "two three"`, "/p/a.sh [one|two three]"},
	{"a bare name is a program", "lint --fix", "lint"},
	{"assignments and env are seen through", "A=1 env -u B C=2 node x.js", "node /p/x.js"},
	{"env -C moves the script", "env -C sub ./a.sh", "/p/sub/a.sh in:/p/sub"},
	{"env -S is split", `/usr/bin/env -S "node x.js" y`, "node /p/x.js [y]"},
	{"a prefix assignment does not reach its own words", `D=a; D=b ./$D.sh`, "/p/a.sh"},
	{"cd moves what follows", "cd sub && exec ../a.sh", "/p/a.sh in:/p/sub"},
	{"a subshell's cd ends with it", "(cd sub); ./a.sh", "/p/a.sh"},
	{"a cd that may not happen leaves the folder unknown", "[ -d s ] && cd s; ./a.sh", "!dynamic"},
	{"nothing runs after exec", "{ exec ./a.sh; ./b.sh; }", "/p/a.sh"},
	{"sh -c is entered with its arguments", `bash -euo pipefail -c 'cd "$1" && ./a.sh "$@"' x sub`, "/p/sub/a.sh [sub] in:/p/sub"},
	{"an inner shell sees exported variables", `export D=a; sh -c './$D.sh'`, "/p/a.sh"},
	{"an inner shell may not see the others", `D=a; sh -c './$D.sh'`, "!dynamic"},
	{"a tilde is home", "~/a.sh", "/h/a.sh"},
	{"a quoted tilde is not", `"~/a.sh"`, "/p/~/a.sh"},
	{"another user's home is not known", "~root/a.sh", "!dynamic"},
	{"Cursor's variables are known", `"$CLAUDE_PROJECT_DIR"/a.sh ${HOME}`, "/p/a.sh [/h]"},
	{"a set variable beats its default", "${CURSOR_PROJECT_DIR:-.}/a.sh", "/p/a.sh"},
	{"a default is assumed", `${NODE:-node} "${DIR:-hooks}/a.js"`, "node /p/hooks/a.js assumed"},
	{"the plugin root's default is certain outside plugins", `"${CURSOR_PLUGIN_ROOT:-.}/a.sh"`, "/p/a.sh"},
	{"an unquoted value is split", `C="node x.js"; $C y`, "node /p/x.js [y]"},
	{"the top of the repository is taken for the project", `"$(git rev-parse --show-toplevel)/a.sh"`, "git; /p/a.sh assumed"},
	{"other output is dynamic", `node "$(npm root)/x.js"`, "npm; node; !dynamic"},
	{"a pattern is dynamic", "bash hooks/*.sh", "bash; !dynamic"},
	{"a variable that may be the user's is dynamic", `"$TOOLS/a.sh"`, "!dynamic"},
	{"a function is followed", `f() { ./a.sh "$1"; }; f x`, "/p/a.sh [x]"},
	{"eval is followed", `eval "./a.sh x"`, "/p/a.sh [x]"},
	{"wrappers are seen through", "timeout -k 1 5 nice -n 10 nohup ./a.sh", "/p/a.sh"},

	{"if guards a script", "if [ -x ./a.sh ]; then ./a.sh; fi", "/p/a.sh guarded conditional"},
	{"an early exit guards what follows", "test -f a.js || exit 0; node a.js", "node /p/a.js guarded conditional"},
	{"a test of the folder guards what is in it", "[[ -d tools ]] && tools/a.sh", "/p/tools/a.sh guarded conditional"},
	{"a test of something else is only a condition", "[ -f .env ] && ./a.sh", "/p/a.sh conditional"},
	{"what follows a finished if is certain", "if [ -f x ]; then echo; fi; ./a.sh", "/p/a.sh"},
	{"command -v guards a program", "command -v lint >/dev/null && lint", "lint guarded conditional"},
	{"a loop's variable is dynamic", `for f in a b; do "./$f.sh"; done`, "!dynamic"},

	{"a placeholder is never set", "eslint ${file}", "eslint; !never-set file"},
	{"the plugin root is not set outside plugins", `node "${CURSOR_PLUGIN_ROOT}/x.js"`, "node; !never-set CURSOR_PLUGIN_ROOT fatal"},
	{"it stays fatal through a variable", `R=$CLAUDE_PLUGIN_ROOT; $R/a.sh`, "!never-set CLAUDE_PLUGIN_ROOT fatal"},
	{"a tested variable is known to be optional", `[ -n "$CURSOR_FILE" ] && lint "$CURSOR_FILE"`, "lint conditional"},
	{"a variable that is read is set", `{ read -r file; lint "$file"; }`, "lint"},
	{"a sourced file may set any variable", `. ./env.sh; lint "$file"`, "sh /p/env.sh conditional; lint"},
	{"single quotes hide variables", `awk '{print $1, $file}'`, "awk"},

	{"only the last command gets a here-document", "./a.sh || true", "/p/a.sh; !payload-lost"},
	{"so a pipeline's first does not", "jq -r .file_path | xargs lint", "jq; xargs; !payload-lost"},
	{"nor does one before a final semicolon", "./a.sh;", "/p/a.sh; !payload-lost"},
	{"nor one in the background", "(./a.sh &)", "/p/a.sh; !payload-lost"},
	{"braces share it", "{ ./a.sh || true; }", "/p/a.sh"},
	{"cat before a script does no harm", "cat | ./a.sh", "cat; /p/a.sh"},
	{"a script with its own input wants none", "./a.sh </dev/null || true", "/p/a.sh"},
	{"a comment hides the here-document", "./a.sh # ours", "/p/a.sh; !comment"},
	{"a # in a word is no comment", "./a.sh a#b '# c'", "/p/a.sh [a#b|# c]"},
	{"an open quote is a syntax error", `node "x.js`, "!syntax"},
}

func TestResolveFollowsTheShell(t *testing.T) { checkAll(t, project, shellCases) }

var interpreterCases = []resolveCase{
	{"node's options take values", "node --env-file .env --no-warnings -C dev x.mjs a", "node /p/x.mjs [a]"},
	{"node preloads files", "node -r ./pre.js --import tsx x.ts", "node /p/pre.js; node /p/x.ts"},
	{"an option that we do not know may take a value", "node --future-flag value x.js", "node /p/x.js"},
	{"inline code is no script", `node -e "console.log(1)" x.js`, "node"},
	{"bun runs a file", "bun --bun run --cwd sub x.ts", "bun /p/sub/x.ts in:/p/sub"},
	{"bun runs a package's script", "bun run lint", "bun"},
	{"deno runs a file", "deno run -A --config deno.json x.ts", "deno /p/x.ts"},
	{"deno runs a package", "deno run -A npm:cowsay", "deno"},
	{"deno runs a task", "deno task hook", "deno"},
	{"tsx takes a configuration", "tsx --tsconfig t.json x.ts", "tsx /p/x.ts"},
	{"python's options cluster", "python3.12 -uB -W ignore -Xutf8 x.py", "python3.12 /p/x.py"},
	{"a module is no script", "python -um hooks.x y.py", "python"},
	{"an interpreter may have a path", ".venv/bin/python x.py", "/p/.venv/bin/python /p/x.py"},
	{"uv runs a script", "uv run --with rich --python 3.12 x.py a", "uv /p/x.py [a]"},
	{"uv runs python", "uv --directory sub run python -u x.py", "uv /p/sub/x.py in:/p/sub"},
	{"uv runs a tool", "uv run ruff check x.py", "uv"},
	{"a tool is not the value of uv's flag", "uv run --frozen pytest x.py", "uv"},
	{"npx runs an interpreter", "npx -y tsx@4 x.ts", "npx /p/x.ts"},
	{"npx runs a package", "npx -p typescript @scope/tool x.ts", "npx"},
	{"other package managers do the same", "{ pnpm exec tsx x.ts; poetry run python x.py; yarn node x.js; }", "pnpm /p/x.ts; poetry /p/x.py; yarn /p/x.js"},
	{"ruby takes libraries", "bundle exec ruby -I lib -rjson x.rb", "bundle /p/x.rb"},
	{"bash takes options", "bash --norc -eo pipefail -- x.sh", "bash /p/x.sh"},
	{"pwsh's options may be short", `pwsh -nop -ep Bypass -f 'hooks\x.ps1' a`, "pwsh /p/hooks/x.ps1 [a]"},
	{"pwsh -Command is entered", `pwsh -Command "& './x y.ps1' a"`, "pwsh /p/x y.ps1 [a]"},
	{"cmdlets are no programs", `pwsh -c "Write-Output '{}'"`, ""},
	{"an interpreter needs a script", "bash", "bash; !no-script"},
	{"unless it is given code", "echo 1 | node", "node"},
}

func TestResolveKnowsInterpreters(t *testing.T) { checkAll(t, project, interpreterCases) }

func TestResolveSubstitutesThePluginRoot(t *testing.T) {
	checkAll(t, plugin, []resolveCase{
		{"under either name", "node ${CLAUDE_PLUGIN_ROOT}/x.js ${CURSOR_PLUGIN_ROOT}", "node /g/x.js [/g]"},
		{"also in single quotes", "'${CURSOR_PLUGIN_ROOT}/a.sh'", "/g/a.sh"},
		{"before either separator", `node "${CURSOR_PLUGIN_ROOT}\hooks\x.js"`, "node /g/hooks/x.js; !root-backslash"},
		{"but an escaped quote is no separator", `sh -c "cd \"${CURSOR_PLUGIN_ROOT}\" && ./a.sh"`, "/g/a.sh"},
		{"through printf and defaults", `R="$(printf '%s' "${CURSOR_PLUGIN_ROOT:-${X:-}}")"; bash "$R/a.sh"`, "bash /g/a.sh"},
	})
	spaced := plugin
	spaced.Dir, spaced.PluginRoot = "/my g", "/my g"
	checkAll(t, spaced, []resolveCase{
		{"a space needs quotes", "node ${CURSOR_PLUGIN_ROOT}/x.js", "node /my g/x.js; !root-unquoted"},
		{"which suffice", `node "${CURSOR_PLUGIN_ROOT}/x.js"`, "node /my g/x.js"},
		{"in each shell that reads it", `sh -c "node ${CURSOR_PLUGIN_ROOT}/x.js"`, "node /my g/x.js; !root-unquoted"},
		{"an assignment is split too", "R=${CURSOR_PLUGIN_ROOT} true", "!root-unquoted"},
	})
}

var windowsCases = []resolveCase{
	{"either separator works", `node .cursor\hooks/x.js`, `node C:\p\.cursor\hooks\x.js`},
	{"the environment is under env:", `node "$env:cursor_project_dir\x.js" $HOME`, `node C:\p\x.js [C:\h]`},
	{"a quoted program needs &", `"C:\a b\x.exe" a`, `C:\a b\x.exe [a]; !not-powershell ` + LacksCallOperator},
	{"so does a variable", `$HOME\x.cmd`, `C:\h\x.cmd; !not-powershell ` + LacksCallOperator},
	{"and a block", `{ $input | node x.js }`, `node C:\p\x.js; !not-powershell ` + LacksCallOperator},
	{"but no quote within a path", `./"a b/x.cmd"`, `C:\p\a b\x.cmd`},
	{"a comment takes Cursor's brace", "node x.js # ours", `node C:\p\x.js; !not-powershell ` + CommentHidesBrace},
	{"& calls a quoted program", `& "C:\Program Files\node.exe" 'it''s.js'`, `C:\Program Files\node.exe C:\p\it's.js`},
	{"a share keeps its two backslashes", `\\host\share\a\..\x.cmd`, `\\host\share\x.cmd`},
	{"cmd runs a batch file", `cmd /d /c %CURSOR_PROJECT_DIR%\x.cmd a`, `cmd C:\p\x.cmd [a]`},
	{"cmd runs a program", `cmd.exe /c "node x.js"`, `node C:\p\x.js`},
	{"powershell takes a file", `powershell -ExecutionPolicy Bypass -File .\x.ps1`, `powershell C:\p\x.ps1`},
	{"a block is entered", `& { $env:D = 'sub'; Set-Location $env:D; $input | & node x.js }`, `node C:\p\sub\x.js in:C:\p\sub`},
	{"Test-Path guards", `pwsh -c 'if (Test-Path ./x.ps1) { ./x.ps1 }'`, `pwsh C:\p\x.ps1 guarded conditional`},
	{"only the first command is piped into", "cd sub; node x.js", `node C:\p\sub\x.js in:C:\p\sub; !payload-lost`},
	{"an assignment is sh", "A=1 node x.js", `node C:\p\x.js; !not-powershell NAME=value`},
	{"so is a test", "if [ -f x.js ]; then node x.js; fi", `node C:\p\x.js guarded conditional; !not-powershell if`},
	{"PowerShell's own if cannot be called either", "if (Test-Path x.js) { node x.js }", "!not-powershell if"},
	{"and a bare variable", "node $CURSOR_PROJECT_DIR/x.js", `node C:\p\x.js; !not-powershell $CURSOR_PROJECT_DIR`},
	{"and /dev/null", "node x.js 2>/dev/null", `node C:\p\x.js; !not-powershell /dev/null`},
	{"and a path after a closing quote", `node "$HOME"/x.js`, `node C:\h\x.js; !not-powershell "…"/path`},
	{"sh is entered", `sh -c 'A=1 ./a.sh'`, `C:\p\a.sh`},
	{"an open quote is a syntax error", `node "x.js`, "!syntax"},
}

func TestResolveFollowsPowerShell(t *testing.T) { checkAll(t, windows, windowsCases) }

func TestTheLoaderEntryIsPlainEverywhere(t *testing.T) {
	for _, os := range []string{Linux, Darwin, Windows} {
		env := project
		env.OS = os
		r := Resolve(".cursor/team/load-plugins.cmd --team-owner=0123456789abcdef", env)
		if got := describe(r); got != "/p/.cursor/team/load-plugins.cmd [--team-owner=0123456789abcdef]" || r.Runs[0].OpensOnWindows() {
			t.Errorf("%s: %s", os, got)
		}
	}
}

func TestSpansPointIntoTheText(t *testing.T) {
	text := `cd ${CURSOR_PLUGIN_ROOT} && sh -c 'node "x.js" a'`
	run := Resolve(text, plugin).Runs[1]
	var got []string
	for _, span := range []Span{run.Span, run.ProgramSpan, run.ScriptSpan} {
		got = append(got, text[span.Start:span.End])
	}
	if want := []string{`node "x.js" a`, "node", `"x.js"`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDirectScriptsLeavesOutInterpretedOnes(t *testing.T) {
	got := Resolve("./a.sh; bash b.sh; ./a.sh; env ./c", plugin).DirectScripts()
	if want := []string{"/g/a.sh", "/g/c"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWhatWouldExplodeIsDynamic(t *testing.T) {
	for name, text := range map[string]string{
		"a value that doubles":                       "a=x;" + strings.Repeat("a=$a$a;", 100) + "./$a",
		"a function that calls itself":               "f() { f; f; f; f; f; }; f",
		"a long value that is split again and again": "a='" + strings.Repeat("x ", 8000) + "'; f() { " + strings.Repeat("$a ", 4000) + "; f; f; }; f",
		"a very long command":                        strings.Repeat("(", 1<<20),
		"wrappers without end":                       strings.Repeat("env ", 5000) + "./a.sh",
	} {
		if got := describe(Resolve(text, project)); !strings.Contains(got, "!dynamic") {
			t.Errorf("%s: %.200s", name, got)
		}
	}
}

func TestPathsCompareByWholeComponents(t *testing.T) {
	for _, c := range []struct {
		os, root, name string
		within, same   bool
	}{
		{Linux, "/a/guard", "/a/guard/x", true, false},
		{Linux, "/a/guard", "/a/guard-extra/x", false, false},
		{Linux, "/a/guard/", "/a/./guard", true, true},
		{Linux, "/a/guard", "/a/guard/../x", false, false},
		{Linux, "/a/Guard", "/a/guard", false, false},
		{Linux, "/", "/a", true, false},
		{Windows, `C:\A\Guard`, "c:/a/guard", true, true},
		{Windows, `C:\A\Guard`, `C:\A\Guard2`, false, false},
	} {
		if within, same := Within(c.os, c.root, c.name), SamePath(c.os, c.root, c.name); within != c.within || same != c.same {
			t.Errorf("%v: within %v, same %v", c, within, same)
		}
	}
}

func ExampleResolve() {
	env := Env{OS: Linux, Dir: "/app", ProjectRoot: "/app"}
	run := Resolve(`cd "$CURSOR_PROJECT_DIR/tools" && MODE=1 npx -y tsx guard.ts --strict`, env).Runs[0]
	fmt.Println(run.Program, run.Script, run.Args)
	// Output: npx /app/tools/guard.ts [--strict]
}
