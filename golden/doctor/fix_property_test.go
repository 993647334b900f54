package doctor_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/hookproof/hookproof/internal/testkit/scenario"
)

// A dialect holds the parts of a guard in one language. The guard denies a read of "secret" content, or of a .pem
// file, and its reply has a misnamed message. FIELD stands for the name under which it looks for the file.
type dialect struct {
	runner, extension string
	helper            string   // defines refusal, in a file of its own or in the guard
	load              string   // loads that file
	start             string   // reads the payload
	lookups           []string // ways to set file
	uses              []string // what else is done with the refusal before it is printed
	decide            string   // USE stands for one of those
}

var dialects = []dialect{{
	runner: "node", extension: ".js",
	helper: `globalThis.refusal = () => ({ permission: 'deny', userMessage: 'no' });`,
	load:   `require('./helper.js');`,
	start:  `const fs = require('fs'), input = JSON.parse(fs.readFileSync(0, 'utf8'));`,
	lookups: []string{
		`const file = input.FIELD || '';`,
		`const { FIELD: file = '' } = input;`,
		`const file = Object.hasOwn(input, 'FIELD') ? input.FIELD : '';`,
		`const of = (o) => o.FIELD; of(JSON.parse(fs.readFileSync('own.json'))).trim(); const file = of(input) || '';`,
	},
	uses: []string{"", `console.error(reply.userMessage.trim());`, `const { userMessage } = reply; userMessage.trim();`},
	decide: `if (input.content === 'secret' || file.endsWith('.pem')) {
  const reply = refusal();
  USE
  console.log(JSON.stringify(reply));
} else console.log('{"permission": "allow"}');`,
}, {
	runner: "python3", extension: ".py",
	helper: "def refusal():\n    return {'permission': 'deny', 'userMessage': 'no'}",
	load:   "from helper import refusal",
	start:  "import json, sys\ndata = json.load(sys.stdin)",
	lookups: []string{
		`file = data.get('FIELD', '')`,
		`file = data['FIELD'] if 'FIELD' in data else ''`,
		"def of(o):\n    return o.get('FIELD')\nof(json.load(open('own.json'))).strip()\nfile = of(data) or ''",
	},
	uses: []string{"pass", `print(reply['userMessage'], file=sys.stderr)`, `'{userMessage}'.format(**reply)`},
	decide: `if data.get('content') == 'secret' or file.endswith('.pem'):
    reply = refusal()
    USE
    print(json.dumps(reply))
else:
    print('{"permission": "allow"}')`,
}, {
	runner: "sh", extension: ".sh",
	helper: `refusal() { echo '{"permission": "deny", "userMessage": "no"}'; }`,
	load:   `. "$(dirname "$0")/helper.sh"`,
	start:  "set -e\ninput=$(cat)",
	lookups: []string{
		`file=$(echo "$input" | jq -r '.FIELD')`,
		`file=$(echo "$input" | jq -r 'if has("FIELD") then .FIELD else "" end')`,
		`of() { jq -r '.FIELD'; }; test "$(of <own.json)" = mine; file=$(echo "$input" | of)`,
	},
	uses: []string{":", `refusal | jq -e .userMessage >&2`, `refusal | grep -q userMessage`},
	decide: `case $input$file in
  *secret*|*.pem) USE; refusal;;
  *) echo '{"permission": "allow"}';;
esac`,
}}

// otherAgents pairs a hooks file of another agent with its content, in which COMMAND stands for the hook.
var otherAgents = [][2]string{
	{".claude/settings.json", `{"hooks": {"Notification": [{"hooks": [{"type": "command", "command": "COMMAND"}]}]}}`},
	{".codex/hooks.json", `{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "COMMAND"}]}]}}`},
	{".github/hooks/a.json", `{"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "COMMAND"}]}}`},
	{".gemini/settings.json", `{"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "COMMAND"}]}]}}`},
}

// guard is a generated hook.
type guard struct {
	dir, command string
	other        string // the command of another agent's hook that shares code with it, or ""
	field        string
}

func writeGuard(w *scenario.World, dice *rand.Rand, d dialect, dir string) guard {
	pick := func(choices ...string) string { return choices[dice.IntN(len(choices))] }
	g := guard{dir: dir, command: d.runner + " guard" + d.extension, field: pick("path", "filePath")}
	write := func(name, text string) { w.Write(dir+"/"+name, strings.ReplaceAll(text, "FIELD", g.field)+"\n") }
	helper := pick(d.helper, d.load)
	code := strings.Join([]string{
		helper, d.start, pick(d.lookups...), strings.Replace(d.decide, "USE", pick(d.uses[0], pick(d.uses...)), 1),
	}, "\n")
	write("guard"+d.extension, code)
	write("helper"+d.extension, d.helper)
	write("own.json", `{"FIELD": "mine"}`)
	write(".cursor/hooks.json", hooks(fmt.Sprintf(`"beforeReadFile": [{"command": %q}]`, g.command)))
	if dice.IntN(2) == 0 {
		write("other"+d.extension, code)
		g.other = pick(g.command, d.runner+" other"+d.extension)
		agent := otherAgents[dice.IntN(len(otherAgents))]
		write(agent[0], strings.Replace(agent[1], "COMMAND", g.other, 1))
	}
	return g
}

// replies runs a guard on Cursor's payloads, and the other agent's hook on one of its own.
func (g guard) replies(w *scenario.World) (secret, pem, other string) {
	run := func(command string, payload map[string]string) string {
		text, _ := json.Marshal(payload)
		cmd := w.Command("sh", "-c", command)
		cmd.Dir, cmd.Stdin = w.Path(g.dir), strings.NewReader(string(text))
		out, _ := cmd.Output() // a crash leaves no reply, which is what counts
		return string(out)
	}
	if g.other != "" {
		other = run(g.other, map[string]string{g.field: "/a.pem", "content": ""})
	}
	return run(g.command, map[string]string{"file_path": "/a.txt", "content": "secret"}),
		run(g.command, map[string]string{"file_path": "/a.pem", "content": ""}), other
}

func TestFixKeepsGeneratedGuardsBlocking(t *testing.T) {
	for _, program := range []string{"node", "python3", "jq"} {
		scenario.Need(t, program)
	}
	const guards = 8
	denies := func(reply string) bool { return strings.Contains(reply, `"deny"`) }
	for i, d := range dialects {
		t.Run(d.runner, func(t *testing.T) {
			t.Parallel()
			w, dice, changed := scenario.New(t), rand.New(rand.NewPCG(1, uint64(i))), 0
			for n := range guards {
				g := writeGuard(w, dice, d, fmt.Sprint("project/", n))
				files := w.Snapshot(g.dir)
				secret, _, other := g.replies(w)
				if !denies(secret) || g.other != "" && !denies(other) {
					t.Fatalf("guard %d does not block to begin with:\n%s", n, w.Read(g.dir+"/guard"+d.extension))
				}
				output := w.Exec("doctor", w.Path(g.dir), "--scope", "project", "--fix").Stdout
				if strings.Contains(output, "or run `hookproof doctor --fix") {
					t.Errorf("guard %d: a repair is promised that was not made:\n%s", n, output)
				}
				if maps.Equal(files, w.Snapshot(g.dir)) {
					continue
				}
				changed++
				secretNow, pemNow, otherNow := g.replies(w)
				// Once the doctor no longer warns of the field, the rule that needs it must work.
				_, report, _ := strings.Cut(output, "\n\n")
				if !denies(secretNow) || otherNow != other || !denies(pemNow) && !strings.Contains(report, "HP701") {
					t.Errorf("guard %d replies %q and %q, and to the other agent %q for %q, after\n%s\n%s", n, secretNow,
						pemNow, otherNow, other, output, w.Read(g.dir+"/guard"+d.extension))
				}
			}
			if t.Logf("%d of %d guards were changed", changed, guards); changed == 0 {
				t.Error("no guard was repaired, so nothing was tested")
			}
		})
	}
}
