package page

import (
	"bytes"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
)

// elements renders GitHub's Markdown, and returns the tags and comments that it opens, but for code.
func elements(t *testing.T, text string) string {
	var html bytes.Buffer
	if err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(text), &html); err != nil {
		t.Fatal(err)
	}
	tags := strings.Join(regexp.MustCompile(`<[a-z!]\w*`).FindAllString(html.String(), -1), "")
	return strings.ReplaceAll(tags, "<code", "")
}

func markdown(build func(p *Page)) string {
	var out strings.Builder
	build(New(&out, "markdown", View{}))
	return out.String()
}

func TestNoTextChangesTheStructure(t *testing.T) {
	pieces := []string{
		"`", "```", "~~~", "|", `\`, "\n", "\r", " ", "    ", "*", "_", "#", "- ", "1. ", "2) ", "> ", "<b>", "<!--",
		"[a](b)", "![a](b)", "www.a.example", "https://a.example", "a@b.example", "word", "(", ")", ":",
		"---", "===", "[x]",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		text := "a"[:random.IntN(2)]
		for range 1 + random.IntN(6) {
			text += pieces[random.IntN(len(pieces))]
		}
		item, row := Item{Title: Fact{"a " + text, text}}, []Fact{{Quote: text}, {Label: text}}
		for want, build := range map[string]func(p *Page){
			"<p":                                   func(p *Page) { p.Line("%s and %s", text, text) },
			"<ul<li":                               func(p *Page) { p.Items(item) },
			"<table<thead<tr<th<th<tbody<tr<td<td": func(p *Page) { p.Table([]string{"A", "B"}, [][]Fact{row}) },
			"<p<pre<p":                             func(p *Page) { p.Diffs(Diff{"a", text}); p.Line("after") },
		} {
			document := markdown(build)
			if got := elements(t, document); got != want {
				t.Fatalf("%q in\n%s\ngives %s, want %s", text, document, got, want)
			}
		}
	}
}

func TestWhatGitHubWouldActOnBecomesCode(t *testing.T) {
	for text, want := range map[string]string{
		"ask @team about #12 (soon).": "ask `@team` about `#12` (soon).",
		"run `a b`, then `c`.":        "run `a b`, then `c`.",
		"1``. starts no list":         "1 . starts no list",
		"run a --token=hunter2abc":    "run a `--token=***`",
		"left\u202eright :tada:":      "`left\\u202eright :tada:`",
	} {
		if got := markdown(func(p *Page) { p.Line("%s", text) }); got != want+"\n" {
			t.Errorf("Text(%q) = %s, want %s", text, got, want)
		}
	}
}
