package page

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestPrintableSpellsOutWhatCouldAct(t *testing.T) {
	got := Printable("a\x1b[2J\n::error::\u009b\u202e\xff ##[group] é\uFFFD")
	if want := `a\x1b[2J\n::error::\u009b\u202e\xff ##\[group] é` + "\uFFFD"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestCaretFollowsMaskingAndCutting(t *testing.T) {
	for _, line := range []string{
		`{"command": "TOKEN=hunter2hunter2 x", "bad": 1}`,
		strings.Repeat("é", 300) + ` "bad"` + strings.Repeat(" y", 300),
	} {
		var out strings.Builder
		New(&out, "text", View{}).Excerpt(1, line, strings.Index(line, `"bad"`))
		lines := strings.Split(out.String(), "\n")
		if shown := []rune(lines[0]); !strings.HasPrefix(string(shown[strings.Index(lines[1], "^"):]), `"bad"`) ||
			len(shown) > 200 {
			t.Errorf("the caret misses, or the line is too long:\n%s", out.String())
		}
	}
}

func TestCaretCountsTheCellsOfWideCharacters(t *testing.T) {
	for before, cells := range map[string]int{"日本": 4, "（Ａ）。": 8, "e\u0301": 1, "✅": 2} {
		var out strings.Builder
		New(&out, "text", View{}).Excerpt(1, before+"x", len(before))
		if want := "| " + strings.Repeat(" ", cells) + "^\n"; !strings.HasSuffix(out.String(), want) {
			t.Errorf("the caret is not %d cells in:\n%s", cells, out.String())
		}
	}
}

func TestJSONChangesNoValue(t *testing.T) {
	want := "###[x] \u009b \U000E0001 \\#"
	var out strings.Builder
	if err := JSON(&out, want); err != nil {
		t.Fatal(err)
	}
	var got string
	if err := json.Unmarshal([]byte(out.String()), &got); err != nil || got != want ||
		strings.Contains(out.String(), "##") {
		t.Errorf("wrote %s, which reads as %q (%v)", out.String(), got, err)
	}
}

func TestSafeHidesSecretsInShellAndInJSON(t *testing.T) {
	for _, command := range []string{
		"API_TOKEN=hunter2 ./a.sh", `DB_PASSWORD="two hunter2" ./a.sh`, "env MY_KEY='a hunter2' x",
		"x --token hunter2", "x --api-key=hunter2",
		`curl -H "Authorization: Bearer hunter2" h`, "curl -H 'X-Api-Key: hunter2' h", "curl -u me:hunter2 h",
		"git clone https://me:hunter2@h/r",
		"git clone https://me:p@hunter2@h/r", "git clone https://hunter2@h/r",
		"curl 'https://h/?a=1&access_token=hunter2'",
		"x ghp_hunter2hunter2hunter2", "x sk-ant-hunter2hunter2hunter2",
		"curl https://hooks.slack.com/services/T/B/hunter2",
		`curl -d '{"password": "hunter2"}' h`, `$env:API_KEY = "hunter2"; x`, "x ${GH_TOKEN:-hunter2}",
		"AWS_SECRET_ACCESS_KEY=a/hunter2 x",
		"PASSWORD='$HUNTER2hunter2' x", "mysql -u root -phunter2",
	} {
		quoted, _ := json.Marshal(command)
		for _, text := range []string{command, `"command": ` + strings.ReplaceAll(string(quoted), `\u0026`, "&")} {
			if got := Safe(text); strings.Contains(got, "hunter2") || !strings.Contains(got, "***") {
				t.Errorf("Safe(%s) = %s", text, got)
			}
		}
	}
}

func TestSafeLeavesOrdinaryText(t *testing.T) {
	for _, text := range []string{
		"./hooks/check-secrets.sh does not exist: project hooks run from the project root", "TOKEN=$GH_TOKEN x",
		`x --token "${GH_TOKEN}"`,
		".cursor/ns/load-plugins.cmd --ns-owner=0123456789abcdef", "ssh://git@host/repo", "git@host:repo",
		"MODE=1 node a.mjs",
		`"author": "me"`, `the key "stop" is repeated`, "plugin secret-scanner: registered", "plugin auth: stale",
		"env -u DEBUG x", "--no-auth --fast",
	} {
		if got := Safe(text); got != text {
			t.Errorf("Safe(%s) = %s", text, got)
		}
	}
}

func TestEveryBlockMasksAndSpellsOutEscapes(t *testing.T) {
	const text = "TOKEN=hunter2hunter2 \x1b[2J"
	fact := Fact{text, text}
	for name, add := range map[string]func(p *Page){
		"line":       func(p *Page) { p.Line("%s %s", text, Bold(text)) },
		"heading":    func(p *Page) { p.Heading(1, "%s", text) },
		"warning":    func(p *Page) { p.Warnings(text) },
		"item":       func(p *Page) { p.Items(Item{fact, []Fact{fact}}) },
		"table":      func(p *Page) { p.Table([]string{"A"}, [][]Fact{{fact}}) },
		"code":       func(p *Page) { p.Code("sh", text) },
		"diff":       func(p *Page) { p.Diffs(Diff{text, "+" + text}) },
		"excerpt":    func(p *Page) { p.Excerpt(1, text, 0) },
		"annotation": func(p *Page) { p.Annotations([]Annotation{{Level: Error, Title: text, Lines: []string{text}}}) },
		"JSON":       func(p *Page) { _ = JSON(p, map[string]any{"a": []string{text}, "command": text, "diff": text}) },
	} {
		for _, format := range []string{"text", "markdown"} {
			var out strings.Builder
			add(New(&out, format, View{}))
			if got := out.String(); strings.Contains(got, "hunter2") || strings.Contains(got, "\x1b") ||
				!strings.Contains(got, "TOKEN=***") {
				t.Errorf("%s in %s: %q", name, format, got)
			}
		}
	}
}

func TestJSONKeepsAPathThatLooksLikeASecret(t *testing.T) {
	var out strings.Builder
	const path = "/work/ghp_hunter2hunter2hunter2/hooks.json"
	if err := JSON(&out, map[string]string{"file": path, "message": path}); err != nil ||
		strings.Count(out.String(), path) != 1 || !strings.Contains(out.String(), `"file": "`+path) {
		t.Errorf("wrote %s (%v)", &out, err)
	}
}
