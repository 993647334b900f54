package command

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/hookproof/hookproof/internal/text/quote"
)

// FuzzResolve holds any text to what callers rely on: no panic, the same answer
// twice, spans inside the text and absolute scripts.
func FuzzResolve(f *testing.F) {
	for _, c := range slices.Concat(shellCases, interpreterCases, windowsCases) {
		f.Add(c.text)
	}
	f.Add(`R=${CURSOR_PLUGIN_ROOT}; sh -c "node '${CLAUDE_PLUGIN_ROOT}\x.js' $R/y"`)
	f.Fuzz(func(t *testing.T, text string) {
		spaced := Env{OS: Windows, Dir: `C:\a b`, PluginRoot: `C:\a b`}
		for _, env := range []Env{project, plugin, windows, spaced, {}} {
			r := Resolve(text, env)
			if !reflect.DeepEqual(r, Resolve(text, env)) {
				t.Fatal("two resolutions differ")
			}
			var spans []Span
			for _, run := range r.Runs {
				spans = append(spans, run.Span, run.ProgramSpan, run.ScriptSpan)
				if run.Script != "" && absolute(env.OS, "", run.Script) == "" || run.Direct && run.Script == "" {
					t.Fatalf("the script is not absolute: %+v", run)
				}
			}
			for _, remark := range r.Remarks {
				spans = append(spans, remark.Span)
				if remark.Kind == NotPowerShell && remark.Text == "" {
					t.Fatal("a construct has no name")
				}
			}
			for _, span := range spans {
				if span.Start < 0 || span.Start > span.End || span.End > len(text) {
					t.Fatalf("%v lies outside the text", span)
				}
			}
		}
		_, _, _ = RebaseSh(text, "")
		_, _, _ = RebasePowerShell(text, `C:\a b`)

		if !utf8.ValidString(text) || strings.ContainsAny(text, "\x00\r") || len(text) > maxText/8 {
			return
		}
		for _, env := range []Env{project, windows} {
			r := Resolve("./x.cmd "+quote.For(env.OS, text), env)
			if len(r.Runs) != 1 || !slices.Equal(r.Runs[0].Args, []string{text}) {
				t.Fatalf("on %s the quoted text is read as %s", env.OS, describe(r))
			}
		}
	})
}
