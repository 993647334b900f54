package check_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
)

// acme is a made-up host that differs from Cursor wherever a description can.
var acme = host.New(host.Host{
	Judge: cursor.Host.Judge, Refusal: cursor.Host.Refusal,
	ID: "acme", Name: "Acme", Folder: ".acme", InWorkspace: true,
	Events: []host.Event{
		{Name: "BeforeTool", Subject: host.SubjectTool, Payload: []string{"tool_name", "tool_input"}, Blocks: true},
		{Name: "OnPrompt", Payload: []string{"prompt"}},
	},
	Tools: []string{"Run", "Patch"}, ForeignTools: [][2]string{{"Shell", "Run"}}, MCPPrefix: "mcp__",
	Files: func(m host.Machine) []host.File {
		return []host.File{{
			Scope: host.ScopeProject, Subject: "project settings", Settings: true,
			Path: filepath.Join(m.Project, ".acme", "settings.json"), Dir: m.Project,
		}}
	},
	Plugins: host.Plugins{Manifests: []string{".acme-plugin/plugin.json"}, AddsHooks: true},
	Document: host.Document{
		Nested: true, Fields: []string{"type", "command", "args", "onFailure"},
		FailClosed: "onFailure", FailClosedValue: `"block"`,
		Losses: func(_ host.Event, list *jsondoc.Node) (losses []host.Loss) {
			if len(list.Items) == 0 {
				losses = append(losses, host.Loss{At: list, Cause: "the list is empty", Fix: "remove it"})
			}
			return losses
		},
	},
	Matchers: host.Matchers{Language: host.Rust, InLists: "_|", NeedSubject: true},
	Variables: []host.Variable{
		{Name: "ACME_ROOT", Holds: host.HoldsProject},
		{Name: "ACME_PLUGIN", Holds: host.HoldsPluginRoot, PluginOnly: true},
	},
})

func TestChecksAskTheHost(t *testing.T) {
	hook := func(event, matcher, fields string) string {
		return `{"hooks": {"` + event + `": [{"matcher": "` + matcher + `", "hooks": [{` + fields + `}]}]}}`
	}
	const sound = `"command": "./here.sh"`
	for _, c := range []struct{ name, settings, want string }{
		{"a sound file needs no version", hook("BeforeTool", "Run", sound), ""},
		{"settings may have no hooks", `{"theme": "dark"}`, ""},
		{"an entry may have args", hook("BeforeTool", "", `"command": "sh", "args": ["here.sh"]`), ""},
		{"Windows needs no PowerShell", hook("BeforeTool", "", `"command": "A=1 ./here.sh"`), ""},
		{"an unknown event loses only itself", hook("beforeTool", "", sound),
			`"beforeTool" is not an event of Acme, so its hooks never run`},
		{"it says what it loses", `{"hooks": {"OnPrompt": []}}`, "the list is empty, so Acme rejects the whole file"},
		{"its fields are its own", hook("BeforeTool", "", sound+`, "onfailure": "block"`),
			`Acme reads "onFailure", not "onfailure": if the hook fails, the action goes on`},
		{"so is its way to fail closed", hook("BeforeTool", "", `"command": "./no.sh", "onFailure": "block"`),
			"./no.sh does not exist; with onFailure, this hook blocks every matching action"},
		{"and its tools", hook("BeforeTool", "Shell", sound), "Acme has no tool Shell: it is called Run"},
		{"and its matchers", hook("BeforeTool", "(?!Run)", sound), "the matcher is not a Rust regular expression"},
		{"and its variables", hook("OnPrompt", "", `"command": "$ACME_ROOT/no.sh"`), "no.sh does not exist"},
		{"but not Cursor's", hook("OnPrompt", "", `"command": "$CURSOR_PROJECT_DIR/here.sh"`),
			"Acme does not set $CURSOR_PROJECT_DIR"},
		{"and its payloads", hook("OnPrompt", "", `"command": "jq -r .user_prompt >log"`),
			"the payload of OnPrompt has no user_prompt"},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := commandWorld(t)
			w.write("project/.acme/settings.json", c.settings)
			w.write("project/.cursor/hooks.json", "another host's file is not read")
			findings := faultsOnAcme(t, w)
			if len(findings) != min(1, len(c.want)) || c.want != "" && !namesOnlyAcme(findings[0], c.want) {
				t.Errorf("got %+v, want %q", findings, c.want)
			}
		})
	}
}

func TestAPluginIsReadAsItsHostReadsIt(t *testing.T) {
	const hooks = `{"hooks": {"OnPrompt": [{"hooks": [{"command": "./here.sh"}]}]}}`
	w := commandWorld(t)
	w.write("project/.acme-plugin/plugin.json", `{"name": "guard", "hooks": "./more.json"}`)
	w.write("project/.cursor-plugin/plugin.json", "another host's manifest is not read")
	w.write("project/hooks/hooks.json", hooks)
	w.write("project/more.json", hooks)
	findings := faultsOnAcme(t, w)
	got := severitiesAndNames(findings)
	if want := "warning plugin-folder-assumed, warning plugin-folder-assumed"; got != want {
		t.Fatalf("got %q, want %q", got, want)
	}
	if edits := findings[0].Edits; len(edits) != 1 || edits[0].Text != `"\"${ACME_PLUGIN}/here.sh\""` {
		t.Errorf("the repair is %+v", edits)
	}
}

func faultsOnAcme(t *testing.T, w scratch) []diag.Finding {
	findings := findingsWith(t, w, "HP", survey.Options{Host: acme})
	return slices.DeleteFunc(findings, func(f diag.Finding) bool { return f.Severity == diag.Info })
}

func namesOnlyAcme(f diag.Finding, message string) bool {
	return strings.HasPrefix(f.Message, message) && !strings.Contains(f.Message+f.Fix, "Cursor")
}
