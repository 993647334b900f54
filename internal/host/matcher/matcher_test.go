package matcher

import (
	"errors"
	"strings"
	"testing"

	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
)

func TestCompileRefusesWhatJavaScriptRefuses(t *testing.T) {
	for _, pattern := range []string{"rm (-rf", "*.ts", "**/*.ts", "(?i)shell", "(?P<n>a)", "(?>a)", "a++", "[a", `a\`, "(?#c)", "[z-a]", "a{2,1}", "^*"} {
		if _, err := Compile(cursor.Host.Matchers, pattern); err == nil {
			t.Errorf("%s compiles", pattern)
		}
	}
}

func TestMatchersReadAsInJavaScript(t *testing.T) {
	for pattern, text := range map[string]string{
		"^git (?!status)": "git push", "(?<!no)push": "push", `(?<n>a)\k<n>`: "aa", `\Aa\z`: "Aaz", `\p{L}`: "p{L}", "[[:a:]]": "a]",
		"a{": "a{", "[^]": "x", `\/\_\é`: "/_é", `[\w-.]`: "-", `\xZ`: "xZ", "[a-z-[b]": "b", "*": "x", `\<a`: "<a",
	} {
		m, err := Compile(cursor.Host.Matchers, pattern)
		if err != nil {
			t.Errorf("%s: %v", pattern, err)
		} else if found, _ := m.Test(text); !found {
			t.Errorf("%s does not match %s", pattern, text)
		}
	}
}

func TestSlowMatchersShareOneBudget(t *testing.T) {
	b, text := newBudget(TestLimit), strings.Repeat("a", 60)+"!"
	test := func(pattern string) (bool, error) {
		m, _ := Compile(cursor.Host.Matchers, pattern)
		return b.test(m, text)
	}
	for range 1000 {
		if found, err := test("^(a|b)+!"); !found || err != nil {
			t.Fatalf("a sound matcher gives %v, %v", found, err)
		}
	}
	if _, err := test("^(a+)+$"); !errors.Is(err, ErrSlow) || !b.costs["^(a+)+$"].GivenUp {
		t.Errorf("a slow matcher gives %v", err)
	}
	left := b.left
	for _, pattern := range []string{"^(a+)+$", "^(a*)*$"} {
		if _, err := test(pattern); !errors.Is(err, ErrSlow) || !strings.Contains(err.Error(), "^(a+)+$") {
			t.Errorf("%s gives %v, which should name the matcher that spent the budget", pattern, err)
		}
	}
	if b.left != left || !b.costs["^(a*)*$"].Skipped {
		t.Errorf("a matcher was tested after the budget was spent: %+v", b.costs)
	}
	if found, err := test("b|a!"); !found || err != nil {
		t.Errorf("a list of names gives %v, %v", found, err)
	}
}

func TestFires(t *testing.T) {
	for _, c := range []struct {
		name, event, pattern, text string
		want                       Answer
	}{
		{"a tool's name is searched, not anchored", "preToolUse", "hel", "Shell", Yes},
		{"another tool does not match", "preToolUse", "^Write$", "Shell", No},
		{"an unknown tool may match", "preToolUse", "Write", "", Maybe},
		{"a file's name is never tested", "afterFileEdit", `\.ts$`, "a.ts", No},
		{"an undocumented subject stays open", "beforeMCPExecution", "x", "y", Maybe},
	} {
		event, _ := cursor.Host.Event(c.event)
		if got, why := Fires(event, c.pattern, c.text); got != c.want {
			t.Errorf("%s: got %v (%s)", c.name, got, why)
		}
	}
}

func TestOtherDialects(t *testing.T) {
	lists := host.Matchers{Language: host.JavaScript, InLists: " _-,|"}
	rust := host.Matchers{Language: host.Rust, InLists: "_|", Synonyms: map[string][]string{"patch": {"Edit"}}}
	for _, c := range []struct {
		name          string
		dialect       host.Matchers
		pattern, text string
		want          bool
	}{
		{"a list has exact names", lists, "mcp__memory", "mcp__memory__read", false},
		{"a comma separates them", lists, "Edit, Write", "Write", true},
		{"but not where it makes an expression", rust, "Edit, Write", "Write", false},
		{"an expression is not anchored", lists, "mem.ry", "mcp__memory__read", true},
		{"Rust has inline flags", rust, "(?i)bash", "Bash", true},
		{"a synonym selects a tool", rust, "Edit|Write", "patch", true},
	} {
		m, err := Compile(c.dialect, c.pattern)
		if found, _ := m.Test(c.text); err != nil || found != c.want {
			t.Errorf("%s: got %v, %v", c.name, found, err)
		}
	}
	if _, err := Compile(rust, "^(?!Read)"); err == nil {
		t.Error("Rust has no look-ahead")
	}
}
