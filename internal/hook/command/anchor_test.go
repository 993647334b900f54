package command

import (
	"slices"
	"strings"
	"testing"

	"github.com/hookproof/hookproof/internal/host/cursor"
)

func TestAnchorMovesOnlyThePluginsOwnScripts(t *testing.T) {
	holds := func(name string) bool {
		return slices.Contains([]string{"hooks/a.sh", "b.js", "my hooks/c.sh", LauncherName}, name)
	}
	for _, c := range []struct{ text, want, scripts string }{
		{"./hooks/a.sh end", `"ROOT/hooks/a.sh" end`, "hooks/a.sh"},
		{"bash hooks/a.sh", `bash "ROOT/hooks/a.sh"`, "hooks/a.sh"},
		{`MODE=1 node "./b.js" --out b.json`, `MODE=1 node "ROOT/b.js" --out b.json`, "b.js"},
		{"node b", `node "ROOT/b"`, "b"},
		{"'./my hooks/c.sh'", "'ROOT/my hooks/c.sh'", "my hooks/c.sh"},
		{"[ -x hooks/a.sh ] && ./hooks/a.sh", `[ -x "ROOT/hooks/a.sh" ] && "ROOT/hooks/a.sh"`, "hooks/a.sh"},
		{"./hooks/a.sh && ./check.sh; node b.js", `"ROOT/hooks/a.sh" && ./check.sh; node "ROOT/b.js"`, "hooks/a.sh b.js"},
		{"./hookproof-run.cmd ./hooks/a.sh", `"ROOT/hookproof-run.cmd" "ROOT/hooks/a.sh"`, "hookproof-run.cmd hooks/a.sh"},
		{"cd hooks && ./a.sh", `cd "ROOT/hooks" && ./a.sh`, "hooks/a.sh"},
		{"sh -c './hooks/a.sh'", `sh -c '"ROOT/hooks/a.sh"'`, "hooks/a.sh"},
		{`sh -c "node b.js"`, `sh -c "node \"ROOT/b.js\""`, "b.js"},
		{`"$PWD"/hooks/a.sh`, `"$PWD"/hooks/a.sh`, "hooks/a.sh"},
		{"./scripts/check.sh", "./scripts/check.sh", ""},
		{"npm run check", "npm run check", ""},
		{`"ROOT/hooks/a.sh" hooks/a.sh`, `"ROOT/hooks/a.sh" hooks/a.sh`, ""},
		{`cd "ROOT" && ./hooks/a.sh`, `cd "ROOT" && ./hooks/a.sh`, ""},
		{`"$CURSOR_PROJECT_DIR/hooks/a.sh"`, `"$CURSOR_PROJECT_DIR/hooks/a.sh"`, ""},
	} {
		spelt := strings.NewReplacer("ROOT", "${CURSOR_PLUGIN_ROOT}").Replace
		got, scripts := Anchor(cursor.Host, spelt(c.text), holds)
		if got != spelt(c.want) || strings.Join(scripts, " ") != c.scripts {
			t.Errorf("%s\n got: %s %q\nwant: %s %q", c.text, got, scripts, spelt(c.want), c.scripts)
		}
		if again, _ := Anchor(cursor.Host, got, holds); again != got {
			t.Errorf("%s changes again, to %s", got, again)
		}
	}
}
