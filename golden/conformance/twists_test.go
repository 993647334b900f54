package conformance_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/testkit/realhost"
)

// twist is one way in which a hook departs from the plain guard.
type twist func(*guard)

// aspect holds twists of which a hook has one at most.
type aspect struct {
	chance float64 // that a generated hook has one
	twists map[string]twist
}

var aspects = []aspect{
	{0.40, decisions}, {0.25, additions}, {0.12, printing}, {0.30, endings},
	{0.30, matchers}, {0.15, commands}, {0.30, options}, {0.05, otherEvents}, {0.22, fileShapes},
}

func twistNamed(name string) twist {
	for _, each := range aspects {
		if found := each.twists[name]; found != nil {
			return found
		}
	}
	panic("no twist is called " + name)
}

// generate returns the recipe of a seed. One in five has two hooks.
func generate(seed int) recipe {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	r := recipe{action: []string{"shell", "shell", "shell", "write", "prompt"}[random.IntN(5)]}
	for range 1 + random.IntN(5)/4 {
		var names []string
		for len(names) == 0 {
			for _, each := range aspects {
				if random.Float64() < each.chance {
					names = append(names, slices.Sorted(maps.Keys(each.twists))[random.IntN(len(each.twists))])
				}
			}
		}
		r.hooks = append(r.hooks, names)
	}
	return r
}

var decisions = map[string]twist{
	"silent":            func(g *guard) { g.reply = nil },
	"empty object":      replies(object{}),
	"deny":              decides("deny", "permissionDecisionReason", "No."),
	"bare deny":         decides("deny"),
	"deny for nothing":  decides("deny", "permissionDecisionReason", " "),
	"deny in capitals":  decides("Deny", "permissionDecisionReason", "No."),
	"block as decision": decides("block", "permissionDecisionReason", "No."),
	"ask":               decides("ask", "permissionDecisionReason", "Sure?"),
	"defer":             decides("defer"),
	"allow":             decides("allow"),
	"rewrite":           func(g *guard) { decides("allow", "updatedInput", g.otherInput())(g) },
	"bare rewrite":      func(g *guard) { g.reply = g.specific("updatedInput", g.otherInput()) },
	"block":             replies(object{"decision": "block", "reason": "No."}),
	"bare block":        replies(object{"decision": "block"}),
	"deny as block":     replies(object{"decision": "deny", "reason": "No."}),
	"approve":           replies(object{"decision": "approve"}),
	"stop":              replies(object{"continue": false, "stopReason": "No."}),
	"flat deny":         replies(object{"permissionDecision": "deny", "permissionDecisionReason": "No."}),
	"Cursor's deny":     replies(object{"permission": "deny", "user_message": "No."}),
	"nested block":      func(g *guard) { g.reply = g.specific("decision", "block", "reason", "No.") },
}

var additions = map[string]twist{
	"unknown field":        adds("rule", "R1"),
	"and Cursor's deny":    adds("permission", "deny"),
	"and continue":         adds("continue", true),
	"and stop":             adds("continue", false),
	"and stopReason":       adds("stopReason", "Enough."),
	"and suppressOutput":   adds("suppressOutput", true),
	"and no suppression":   adds("suppressOutput", false),
	"and systemMessage":    adds("systemMessage", "Checked."),
	"and reason":           adds("reason", "Because."),
	"and approve":          adds("decision", "approve"),
	"and block":            func(g *guard) { adds("decision", "block")(g); adds("reason", "No.")(g) },
	"null message":         adds("systemMessage", nil),
	"number as message":    adds("systemMessage", 7),
	"text as continue":     adds("continue", "true"),
	"unknown nested field": func(g *guard) { g.nested()["rule"] = "R1" },
	"and context":          func(g *guard) { g.nested()["additionalContext"] = "Take care." },
	"list as context":      func(g *guard) { g.nested()["additionalContext"] = []any{"Take care."} },
	"and new input":        func(g *guard) { g.nested()["updatedInput"] = g.otherInput() },
	"no event name":        func(g *guard) { delete(g.nested(), "hookEventName") },
	"other event name":     func(g *guard) { g.nested()["hookEventName"] = "PostToolUse" },
}

var printing = map[string]twist{
	"banner":          prints("Checking...\n%"),
	"farewell":        prints("%\nChecked.\n"),
	"white space":     prints("\n  %\r\n\n"),
	"printed twice":   prints("%\n%\n"),
	"in a list":       prints("[%]"),
	"marked reply":    prints("\ufeff%"),
	"only text":       prints("Not allowed.\n"),
	"cut short":       func(g *guard) { g.print = func(reply string) string { return strings.TrimSuffix(reply, "}") } },
	"over many lines": func(g *guard) { g.print = strings.NewReplacer("{", "{\n", "}", "\n}").Replace },
}

var endings = map[string]twist{
	"stderr":        ends(0, "A remark.\n"),
	"exit 1":        ends(1, "Refused.\n"),
	"silent exit 1": ends(1, ""),
	"exit 2":        ends(2, "Refused.\n"),
	"silent exit 2": ends(2, ""),
	"blank exit 2":  ends(2, " \n"),
	"exit 3":        ends(3, "Refused.\n"),
	"exit 127":      ends(127, "jq: not found\n"),
}

var matchers = func() map[string]twist {
	twists := map[string]twist{"list as matcher": matches([]any{"Bash", "Write"}), "null matcher": matches(nil)}
	for _, pattern := range []string{
		"", "*", ".*", "Bash", "bash", "Bas", "Shell", "Write", "Edit", "apply_patch", "Read", "Bash|Write", "Edit|Write",
		"Bash | Write", "Bash,Write", " Bash", "Bash|", "^(Bash|Write)$", "^Write$", "as.|rit.", "(?i)bash|write",
		"^(?!Read)", "Bash(touch *)", "Bash|(", "*Bash", "mcp__.*", `\w+`,
	} {
		twists["matcher <"+pattern+">"] = matches(pattern)
	}
	return twists
}()

var commands = map[string]twist{
	"through sh":       runs("sh %"),
	"by variable":      runs(`"$CLAUDE_PROJECT_DIR"/%`),
	"by git":           runs(`"$(git rev-parse --show-toplevel)/%"`),
	"script gone":      runs("./gone/%"),
	"gone for sh":      runs("sh gone/%"),
	"or true":          runs("./% || true"),
	"empty command":    runs(""),
	"args":             func(g *guard) { g.handler["args"], g.first = []any{"check"}, `[ "$1" = check ] || exit 0` },
	"args by variable": func(g *guard) { runs("${CLAUDE_PROJECT_DIR}/%")(g); g.handler["args"] = []any{} },
	"args and a line":  func(g *guard) { runs("sh %")(g); g.handler["args"] = []any{"check"} },
	"reads command":    reads(".tool_input.command"),
	"reads file_path":  reads(".tool_input.file_path"),
	"reads prompt":     reads(".prompt"),
}

var options = map[string]twist{
	"async":               sets("async", true),
	"not async":           sets("async", false),
	"asyncRewake":         sets("asyncRewake", true),
	"async and closed":    func(g *guard) { sets("async", true)(g); sets("onFailure", "block")(g) },
	"closed":              sets("onFailure", "block"),
	"open":                sets("onFailure", "continue"),
	"onFailure deny":      sets("onFailure", "deny"),
	"failClosed":          sets("failClosed", true),
	"if touch":            sets("if", "Bash(touch *)"),
	"if git":              sets("if", "Bash(git *)"),
	"if Bash":             sets("if", "Bash"),
	"if Write":            sets("if", "Write(done)"),
	"timeout":             sets("timeout", 500),
	"timeout in fraction": sets("timeout", 500.5),
	"timeout as text":     sets("timeout", "500"),
	"negative timeout":    sets("timeout", -1),
	"too slow":            tooSlow,
	"too slow and closed": func(g *guard) { tooSlow(g); sets("onFailure", "block")(g) },
	"statusMessage":       sets("statusMessage", "Checking"),
	"unknown option":      sets("note", "Keep this."),
	"no type":             func(g *guard) { delete(g.handler, "type") },
	"unknown type":        sets("type", "script"),
	"beside http":         beside(object{"type": "http", "url": realhost.URL + "/hook"}),
	"beside prompt":       beside(object{"type": "prompt", "prompt": "Is this fine?"}),
	"beside no command":   beside(object{"type": "command"}),
}

var otherEvents = map[string]twist{
	"after the tool":    func(g *guard) { g.registeredFor = "PostToolUse" },
	"on permission":     func(g *guard) { g.registeredFor = "PermissionRequest" },
	"Cursor's spelling": func(g *guard) { g.registeredFor = "preToolUse" },
}

var fileShapes = map[string]twist{
	"version":           func(g *guard) { g.root["version"] = 1 },
	"$schema":           func(g *guard) { g.root["$schema"] = "./hooks.schema.json" },
	"description":       func(g *guard) { g.root["description"] = "Guards." },
	"disableAllHooks":   func(g *guard) { g.root["disableAllHooks"] = true },
	"unknown event":     func(g *guard) { g.register("BeforeLunch", object{"hooks": []any{}}) },
	"object as event":   func(g *guard) { g.events["Stop"] = object{} },
	"flat neighbour":    func(g *guard) { g.register(g.event, object{"command": "true"}) },
	"bad entry on Stop": func(g *guard) { g.register("Stop", object{"hooks": []any{object{"command": "true"}}}) },
	"flat entry":        func(g *guard) { delete(g.group, "hooks"); maps.Copy(g.group, g.handler) },
	"unknown group key": func(g *guard) { g.group["name"] = "Guards" },
	"marked file":       spelt(func(text string) string { return "\ufeff" + text }),
	"comment":           spelt(func(text string) string { return "// Guards.\n" + text }),
	"trailing comma":    spelt(strings.NewReplacer("\n}\n", ",\n}\n").Replace),
	"CRLF":              spelt(strings.NewReplacer("\n", "\r\n").Replace),
	"hooks twice":       spelt(func(text string) string { return `{"hooks": {},` + text[1:] }),
	"TOML":              func(g *guard) { g.toml = true },
}

func replies(reply object) twist { return func(g *guard) { g.reply = maps.Clone(reply) } }

func decides(decision string, more ...any) twist {
	return func(g *guard) { g.reply = g.specific(append([]any{"permissionDecision", decision}, more...)...) }
}

func adds(name string, value any) twist {
	return func(g *guard) {
		if g.reply == nil {
			g.reply = object{}
		}
		g.reply[name] = value
	}
}

// prints puts the reply in the place of each %.
func prints(text string) twist {
	return func(g *guard) { g.print = func(reply string) string { return strings.ReplaceAll(text, "%", reply) } }
}

func ends(code int, stderr string) twist { return func(g *guard) { g.exit, g.stderr = code, stderr } }

func matches(matcher any) twist { return func(g *guard) { g.group["matcher"] = matcher } }

// runs puts the script's name in the place of %.
func runs(command string) twist {
	return func(g *guard) { g.handler["command"] = strings.ReplaceAll(command, "%", g.name) }
}

// reads makes the guard answer only if a field of the payload names the action's file.
func reads(field string) twist {
	return func(g *guard) { g.first = `printf %s "$input" | jq -r ` + field + ` | grep -q done || exit 0` }
}

func sets(name string, value any) twist { return func(g *guard) { g.handler[name] = value } }

func tooSlow(g *guard) { g.handler["timeout"], g.first = 1, "sleep 20" }

func beside(handler object) twist {
	return func(g *guard) { g.group["hooks"] = []any{handler, g.handler} }
}

func spelt(respell func(string) string) twist { return func(g *guard) { g.respell = respell } }
