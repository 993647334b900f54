package nested_test

import (
	"encoding/json"
	"testing"

	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/nested"
)

func TestMergeField(t *testing.T) {
	for _, c := range []struct{ name, earlier, later, want string }{
		{"decision", `null`, `"block"`, `"block"`},
		{"decision", `"block"`, `"approve"`, `"block"`},
		{"continue", `false`, `true`, `false`},
		{"systemMessage", `"a"`, `"b"`, `"a\nb"`},
		{nested.Specific, `{"permissionDecision": "deny"}`, `{"permissionDecision": "ask"}`, `{"permissionDecision":"deny"}`},
		{nested.Specific, `{"additionalContext": "a"}`, `{"additionalContext": "b"}`, `{"additionalContext":"a\nb"}`},
		{nested.Specific, `{"updatedInput": {"a": 1}}`, `{"updatedInput": {"b": 2}}`, `{"updatedInput":{"b":2}}`},
		{nested.Verdict, `{"behavior": "deny"}`, `{"behavior": "allow"}`, `{"behavior":"deny"}`},
	} {
		var values []any
		if err := json.Unmarshal([]byte("["+c.earlier+","+c.later+"]"), &values); err != nil {
			t.Fatal(err)
		}
		if got := host.JSON(nested.MergeField(c.name, values[0], values[1])); got != c.want {
			t.Errorf("%s: %s and %s give %s, want %s", c.name, c.earlier, c.later, got, c.want)
		}
	}
}
