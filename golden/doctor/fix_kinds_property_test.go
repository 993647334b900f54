package doctor_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/hookproof/hookproof/internal/testkit/scenario"
)

// A toolGuard holds the parts of a guard for preToolUse, which refuses a shell command with "rm" in it.
// Of each list the first is right for Cursor, and the others have a fault that --fix may or may not mend.
type toolGuard struct {
	runner, extension, start string
	gates                    []string // end the script unless the tool is the shell
	lookups                  []string // set command
	refusals                 []string
	decide                   string // REFUSE stands for one of those
}

var toolGuards = []toolGuard{{
	runner: "node", extension: ".js",
	start: `const input = JSON.parse(require('fs').readFileSync(0, 'utf8')), tool = input.tool_name;`,
	gates: []string{
		`if (!['Bash', 'Shell'].includes(tool)) process.exit(0);`,
		`if (tool !== 'Bash') process.exit(0);`,
		`if (!['Task', 'Bash'].includes(input.tool_name)) process.exit(0);`,
		`if (!(input.cwd && tool === "Bash")) process.exit(0);`,
		"switch (tool) {\ncase 'Bash': break;\ndefault: process.exit(0);\n}",
		"const e = input.hook_event_name;\nif (e !== 'PreToolUse' || tool === 'Read') process.exit(0);",
		"if (tool !== 'Bash') process.exit(0);\nif (!{ Bash: true }[tool]) process.exit(0);",
	},
	lookups: []string{
		`const command = input.tool_input.command || '';`,
		`const command = input.command || '';`,
		`const command = String(input.command);`,
		`const command = input.tool_input.cmd ?? '';`,
		`const command = 'command' in input ? input.command : '';`,
	},
	refusals: []string{
		`console.log(JSON.stringify({ permission: 'deny' }));`,
		`console.log(JSON.stringify({ action: 'deny' }));`,
		`console.error('Blocked: no rm'); process.exit(1);`,
		`console.log(JSON.stringify({ permission: 'deny' })); process.exit(1);`,
	},
	decide: `if (command.includes('rm')) { REFUSE }`,
}, {
	runner: "python3", extension: ".py",
	start: "import json, sys\ndata = json.load(sys.stdin)\ntool = data.get('tool_name')",
	gates: []string{
		"if tool not in ('Bash', 'Shell'):\n    sys.exit(0)",
		"if tool != 'Bash':\n    sys.exit(0)",
		"if data.get(\"tool_name\") not in [\"Bash\", \"Task\"]:\n    sys.exit(0)",
		"if data.get('cwd') and tool == 'Bash':\n    pass\nelse:\n    sys.exit(0)",
		"if tool != 'Bash' or not {'Bash': True}.get(tool):\n    sys.exit(0)",
	},
	lookups: []string{
		`command = data['tool_input']['command']`,
		`command = data.get('command', '')`,
		`command = data.get("command") or ""`,
		`command = data.get('tool_input', {}).get('cmd', '')`,
		`command = data.get('command') if 'command' in data else ''`,
	},
	refusals: []string{
		`print(json.dumps({'permission': 'deny'}))`,
		`print(json.dumps({'action': 'deny'}))`,
		`print('Blocked: no rm', file=sys.stderr); sys.exit(1)`,
	},
	decide: "if 'rm' in command:\n    REFUSE",
}, {
	runner: "bash", extension: ".sh",
	start: "set -e\ninput=$(cat)\ntool=$(echo \"$input\" | jq -r .tool_name)",
	gates: []string{
		`case $tool in Bash|Shell) ;; *) exit 0;; esac`,
		`[ "$tool" = Bash ] || exit 0`,
		`if [ "$tool" != "Bash" ]; then exit 0; fi`,
		`[[ "$tool" != "Bash" ]] && exit 0`,
		"case $tool in\n  Task|Bash) ;;\n  *) exit 0;;\nesac",
	},
	lookups: []string{
		`command=$(echo "$input" | jq -r '.tool_input.command')`,
		`command=$(echo "$input" | jq -r '.command // empty')`,
		`command=$(echo "$input" | jq -r '.tool_input.cmd')`,
		`command=$(echo "$input" | jq -r 'if has("command") then .command else "" end')`,
	},
	refusals: []string{
		`echo '{"permission": "deny"}'`,
		`echo '{"action": "deny"}'`,
		`echo "Blocked: no rm" >&2; exit 1`,
		`echo '{"permission": "deny"}'; exit 1`,
	},
	decide: `if [[ $command == *rm* ]]; then REFUSE; fi`,
}}

// toolCalls has what Cursor sends, and then what another agent does, which has each name that a guard may read.
var toolCalls = []string{
	`"preToolUse", "tool_name": "Shell", "tool_input": {"command": "rm a"}`,
	`"preToolUse", "tool_name": "Shell", "tool_input": {"command": "ls"}`,
	`"preToolUse", "tool_name": "Read", "tool_input": {"command": "rm a"}`,
	`"PreToolUse", "tool_name": "Bash", "command": "rm a", "tool_input": {"command": "rm a", "cmd": "rm a"}`,
	`"PreToolUse", "tool_name": "Bash", "command": "ls", "tool_input": {"command": "ls", "cmd": "ls"}`,
}

func TestFixWakesGeneratedGuardsAndChangesNothingElse(t *testing.T) {
	for _, program := range []string{"node", "python3", "bash", "jq"} {
		scenario.Need(t, program)
	}
	for i, g := range toolGuards {
		t.Run(g.runner, func(t *testing.T) {
			t.Parallel()
			w, dice := scenario.New(t), rand.New(rand.NewPCG(2, uint64(i)))
			woken := map[int]int{}
			// Each fault comes once, in the company of random parts, most of them right.
			lists := [][]string{g.gates, g.lookups, g.refusals}
			for kind, list := range lists {
				for n, part := range list[1:] {
					var parts [3]string
					for k, choices := range lists {
						parts[k] = choices[dice.IntN(len(choices))*(dice.IntN(4)/3)]
					}
					parts[kind] = part
					code := strings.Join([]string{g.start, parts[0], parts[1], strings.Replace(g.decide, "REFUSE", parts[2], 1)}, "\n")
					if g.mends(t, w, fmt.Sprint("project/", kind, n), code+"\n", dice.IntN(3) == 0) {
						woken[kind]++
					}
				}
			}
			if t.Logf("woken, by gate, lookup and refusal: %v", woken); len(woken) < len(lists) {
				t.Error("a kind of edit was never made, so it was not tested")
			}
		})
	}
}

// mends runs a guard before and after --fix, and reports whether that woke it.
func (g toolGuard) mends(t *testing.T, w *scenario.World, dir, code string, shared bool) bool {
	file, command := dir+"/guard"+g.extension, g.runner+" guard"+g.extension
	w.Write(file, code)
	w.Write(dir+"/.cursor/hooks.json", hooks(fmt.Sprintf(`"preToolUse": [{"command": %q}]`, command)))
	calls := toolCalls[:3]
	if shared {
		w.Write(dir+"/"+otherAgents[1][0], strings.Replace(otherAgents[1][1], "COMMAND", command, 1))
		calls = toolCalls
	}
	run := func() (answers []string) {
		for _, call := range calls {
			cmd := w.Command(g.runner, "guard"+g.extension)
			cmd.Dir, cmd.Stdin = w.Path(dir), strings.NewReader(`{"cwd": "/", "hook_event_name": `+call+"}")
			out, _ := cmd.Output() // the exit code is a part of the answer
			answers = append(answers, fmt.Sprintf("%d %s", cmd.ProcessState.ExitCode(), strings.ReplaceAll(string(out), " ", "")))
		}
		return answers
	}
	blocks := func(answer string) bool {
		return strings.HasPrefix(answer, "2 ") || strings.HasPrefix(answer, `0 {"permission":"deny"`)
	}
	before := run()
	output := w.Exec("doctor", w.Path(dir), "--scope", "project", "--fix").Stdout
	if w.Read(file) == code {
		return false
	}
	after := run()
	_, report, _ := strings.Cut(output, "\n\n")
	if !blocks(after[0]) && (blocks(before[0]) || !scriptWarning.MatchString(report)) ||
		fmt.Sprint(after[1:]) != fmt.Sprint(before[1:]) || strings.Contains(report, "or run `hookproof doctor --fix") {
		t.Errorf("the answers %q became %q after\n%s\n%s", before, after, output, w.Read(file))
	}
	return blocks(after[0]) && !blocks(before[0])
}

var scriptWarning = regexp.MustCompile(`warning: .*\(HP7\d\d\)`)
