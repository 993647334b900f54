package cursor

import "testing"

func TestFromClaudeMatcherRenamesWholeWords(t *testing.T) {
	for in, want := range map[string]string{
		"Bash": "Shell", "^(Edit|MultiEdit)$": "^(Write|MultiEdit)$", `\bBash\b`: `\bShell\b`,
		"Edit|Write": "Write", "Write|Bash|Edit": "Write|Shell", "^(?:Edit|Write)$": "^(?:Write)$",
		"(a|b)x(b|b)": "(a|b)x(b|b)", "[a|a]": "[a|a]",
		"BashOutput": "BashOutput", "mcp__Bash": "mcp__Bash", `é|Edit\`: `é|Write\`, "": "",
	} {
		if got := FromClaudeMatcher(in); got != want {
			t.Errorf("FromClaudeMatcher(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestEveryAliasLeadsToARealEvent(t *testing.T) {
	imported := map[string]string{}
	for _, pair := range claudeEvents {
		imported[pair[0]] = pair[1]
	}
	for _, table := range []map[string]string{imported, eventAliases, eventNeighbours} {
		for name, event := range table {
			if _, ok := Host.Event(event); !ok {
				t.Errorf("%s leads to the unknown event %s", name, event)
			}
		}
	}
}

func TestEventAliasIsCertainOrAbsent(t *testing.T) {
	for in, want := range map[string]string{
		"PreToolUse": "preToolUse", "after_file_edit": "afterFileEdit", "userPromptSubmit": "beforeSubmitPrompt", "beforeFileEdit": "",
	} {
		if got, _ := Host.EventAlias(in); got != want {
			t.Errorf("Host.EventAlias(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestNearestEvent(t *testing.T) {
	for name, want := range map[string]string{
		"afterFileEdti": "afterFileEdit", "beforeShell_Execution": "beforeShellExecution",
		"beforeFileEdit": "preToolUse", "sotp": "stop",
	} {
		if got := Host.NearestEvent(name); got != want {
			t.Errorf("NearestEvent(%q) = %q, want %q", name, got, want)
		}
	}
}
