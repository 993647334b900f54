package hookfile_test

import (
	"encoding/json"
	"flag"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/hook/hookfile"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "3000")
	_ = flag.Set("rapid.nofailfile", "true")
	m.Run()
}

var ours = []hookfile.Entry{hookfile.Command("workspaceOpen", "ours --owner=1"), hookfile.Command("stop", "ours too")}

type fataler interface{ Fatalf(string, ...any) }

func must[T any](value T, err error) func(fataler) T {
	return func(t fataler) T {
		if err != nil {
			t.Fatalf("%v", err)
		}
		return value
	}
}

// add returns the content with the entries, and the trace as it comes back from a receipt.
func add(content []byte, trace hookfile.Trace, entries ...hookfile.Entry) ([]byte, hookfile.Trace, error) {
	editor, err := hookfile.Edit("hooks.json", content, trace)
	for _, entry := range entries {
		if err == nil {
			_, err = editor.Add(entry)
		}
	}
	if err != nil {
		return nil, trace, err
	}
	var stored hookfile.Trace
	encoded, _ := json.Marshal(editor.Trace)
	if err := json.Unmarshal(encoded, &stored); err != nil {
		return nil, trace, err
	}
	content, err = editor.Content()
	return content, stored, err
}

func remove(t fataler, content []byte, trace hookfile.Trace, entries ...hookfile.Entry) []byte {
	editor := must(hookfile.Edit("hooks.json", content, trace))(t)
	for _, entry := range entries {
		found := hookfile.Find(editor.Root(), entry)
		if len(found) == 0 {
			t.Fatalf("%s is not in %q", entry.Value, content)
		}
		if err := editor.Remove(entry.Event, found[len(found)-1]); err != nil {
			t.Fatalf("%v", err)
		}
	}
	return must(editor.Content())(t)
}

// roundTrip adds entries as two installs would, and removes them in the order of their coming.
func roundTrip(t fataler, original []byte) (refused bool) {
	first, traceA, err := add(original, hookfile.Trace{}, ours[0])
	if err != nil {
		return true
	}
	if back := remove(t, first, traceA, ours[0]); string(back) != string(original) || (back == nil) != (original == nil) {
		t.Fatalf("\n%q became\n%q and then\n%q", original, first, back)
	}
	second, traceB, err := add(first, traceA, ours[1])
	if err != nil {
		return true
	}
	joined := traceA.With(traceB)
	if back := remove(t, remove(t, second, joined, ours[0]), traceB, ours[1]); string(back) != string(original) {
		t.Fatalf("\n%q became\n%q and then\n%q", original, second, back)
	}
	return false
}

func document(t *rapid.T) []byte {
	eol := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "eol")
	gap := func() string {
		return rapid.SampledFrom([]string{"", "", " ", eol, eol + "  ", eol + "\t", eol + eol + "    ", " // note" + eol, "/* ] */", "  " + eol + " "}).Draw(t, "gap")
	}
	container := func(brackets string, items []string) string {
		text := brackets[:1]
		for i, item := range items {
			if text += gap() + item + gap(); i < len(items)-1 || rapid.IntRange(0, 4).Draw(t, "trailing") == 0 {
				text += ","
			}
		}
		return text + gap() + brackets[1:]
	}
	member := func(key, value string) string { return `"` + key + `"` + gap() + ":" + gap() + value }
	some := func(options ...string) []string {
		return rapid.Permutation(options).Draw(t, "order")[:rapid.IntRange(0, len(options)).Draw(t, "count")]
	}
	var events []string
	for _, event := range some("workspaceOpen", "stop", `pre\u0054oolUse`) {
		events = append(events, member(event, container("[]", some(
			container("{}", []string{member("command", `"ours --owner=1"`), member("timeout", "1.50e1")}),
			container("{}", []string{member("command", `"a \/ \u00e9 ours"`)}),
			`{"command":"ours --owner=2"}`,
		))))
	}
	top := some(member("version", rapid.SampledFrom([]string{"1", "1.0", "1e0"}).Draw(t, "version")), member("hooks", container("{}", events)), member("$schema", `"x"`))
	return []byte(rapid.SampledFrom([]string{"", "\ufeff"}).Draw(t, "mark") + gap() + container("{}", top) + gap() + rapid.SampledFrom([]string{"", "// end"}).Draw(t, "end"))
}

func TestAddingAndRemovingGivesBackEveryByte(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		if original := document(t); roundTrip(t, original) {
			t.Fatalf("refused %q", original)
		}
	})
	for _, original := range [][]byte{nil, {}, []byte("\ufeff \r\n")} {
		if roundTrip(t, original) {
			t.Errorf("refused %q", original)
		}
	}
}

func numbered(prefix string, count int) []hookfile.Entry {
	entries := make([]hookfile.Entry, count)
	for i := range entries {
		entries[i] = hookfile.Command([]string{"stop", "sessionEnd", "workspaceOpen"}[i%3], prefix+strconv.Itoa(i))
	}
	return entries
}

// swap takes out the entries whose command starts with prefix, and puts in the fresh ones.
func swap(
	t fataler, content []byte, trace hookfile.Trace, prefix string, fresh []hookfile.Entry,
) ([]byte, hookfile.Trace) {
	editor := must(hookfile.Edit("hooks.json", content, trace))(t)
	old := slices.DeleteFunc(hookfile.Entries(editor.Root()), func(e hookfile.Entry) bool {
		return !strings.HasPrefix(e.Value.Get("command").Str(), prefix)
	})
	if err := editor.Swap(old, fresh); err != nil {
		t.Fatalf("%v", err)
	}
	if missing := hookfile.Missing(fresh, hookfile.Entries(editor.Root())); len(missing) > 0 {
		t.Fatalf("%v are not in %s", missing, editor.Root())
	}
	return must(editor.Content())(t), editor.Trace
}

func TestSwappingManyGivesBackEveryByte(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		original := document(t)
		first, trace := swap(t, original, hookfile.Trace{}, "v", numbered("v1-", rapid.IntRange(1, 9).Draw(t, "first")))
		second, trace := swap(t, first, trace, "v", numbered("v2-", rapid.IntRange(1, 9).Draw(t, "second")))
		if back, _ := swap(t, second, trace, "v", nil); string(back) != string(original) {
			t.Fatalf("\n%q became\n%q, then\n%q and then\n%q", original, first, second, back)
		}
	})
}

func TestSwapKeepsPlacesOrderAndComments(t *testing.T) {
	const before = `{"version": 1, "hooks": {"stop": [{"command": "v"}, {"command": "theirs"}, ` +
		`{/* why */"command": "v"}, {}]}}`
	fresh := []hookfile.Entry{hookfile.Command("stop", "a"), hookfile.Command("stop", "b")}
	after, _ := swap(t, []byte(before), hookfile.Trace{}, "v", fresh)
	const want = `{"version": 1, "hooks": {"stop": [{"command": "a"}, {"command": "theirs"}, /* why */
 {},
 {"command": "b"}]}}`
	if string(after) != want {
		t.Errorf("got\n%q, want\n%q", after, want)
	}
}

// Allocations count the parsing that is done, and do not depend on the machine's load.
func TestTenTimesTheEntriesTakeTenTimesTheAllocations(t *testing.T) {
	allocations := func(count int) float64 {
		return testing.AllocsPerRun(1, func() {
			first, trace := swap(t, nil, hookfile.Trace{}, "v", numbered("v1-", count))
			second, trace := swap(t, first, trace, "v", numbered("v2-", count))
			if undone, ok := hookfile.Merge(second, first, second); !ok || strings.Contains(string(undone), "v2-") {
				t.Errorf("merging gave %s, %v", undone, ok)
			}
			swap(t, second, trace, "v", nil)
		})
	}
	if few, many := allocations(60), allocations(600); many > 12*few {
		t.Errorf("60 entries take %v allocations, and 600 take %v", few, many)
	}
}

func FuzzRoundTrip(f *testing.F) {
	for _, seed := range []string{"", "{ }", `{"version":1,"hooks":{"stop":[ ]}}`, "{ // a\r\n\t\"hooks\": {\n\"workspaceOpen\": [{},],}\n}", "{\"hooks\":{\r\n}\n}"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, original []byte) { roundTrip(t, original) })
}

func TestWhatOthersAddedStays(t *testing.T) {
	for _, tc := range []struct {
		name     string
		original []byte
		old, new string
		want     string
	}{
		{"a file that we created stays for a hook", nil, `"hooks": {`, `"hooks": {"stop": [{"command": "theirs"}],`, "{\n  \"version\": 1,\n  \"hooks\": {\"stop\": [{\"command\": \"theirs\"}]\n  }\n}\n"},
		{"and for a comment", nil, "{\n", "// mine\n{\n", "// mine\n{\n  \"version\": 1,\n  \"hooks\": {}\n}\n"},
		{"and for another key", nil, `"version"`, `"x": 1, "version"`, "{\n  \"x\": 1, \"version\": 1,\n  \"hooks\": {}\n}\n"},
		{"our version stays once the rest has changed", []byte(`{"hooks": {"stop": []}}`), `"stop"`, `"sessionEnd"`, `{"version": 1, "hooks": {"sessionEnd": []}}`},
		{"converted line ends are no change", []byte("{\n\"hooks\": {\n}\n}"), "\n", "\r\n", "{\r\n\"hooks\": {\r\n}\r\n}"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			content, trace, err := add(tc.original, hookfile.Trace{}, ours[0])
			count := 1
			if tc.old == "\n" {
				count = -1
			}
			changed := strings.Replace(string(must(content, err)(t)), tc.old, tc.new, count)
			if got := string(remove(t, []byte(changed), trace, ours[0])); got != tc.want {
				t.Errorf("got\n%q, want\n%q", got, tc.want)
			}
		})
	}
}

func TestMergeUndoesOursAndKeepsTheirs(t *testing.T) {
	before := []byte(`{"version": 1, "hooks": {"stop": [{"command": "old"}]}}`)
	after, _, err := add(before, hookfile.Trace{}, ours[0])
	theirs := strings.Replace(string(must(after, err)(t)), `"old"}`, `"old"}, {"command": "new"}`, 1)
	want := `{"version": 1, "hooks": {"stop": [{"command": "old"}, {"command": "new"}]}}`
	for range 2 { // recovery may repeat it
		merged, ok := hookfile.Merge(after, before, []byte(theirs))
		if theirs = string(merged); !ok || theirs != want {
			t.Fatalf("got %s, %v", merged, ok)
		}
	}
	if restored, ok := hookfile.Merge(before, after, []byte(want)); !ok || !strings.Contains(string(restored), "ours --owner=1") || !strings.Contains(string(restored), "new") {
		t.Errorf("undoing a removal gave %s, %v", restored, ok)
	}
	if _, ok := hookfile.Merge(after, before, []byte("{")); ok {
		t.Error("a broken file was merged")
	}
}

func TestHooksReadsBothShapes(t *testing.T) {
	doc := must(jsondoc.Parse("", []byte(`{"hooks": {
		"PreToolUse": [{"matcher": "Bash|Edit", "hooks": [{"type": "command", "command": "a", "timeout": 3}]}],
		"Notification": [{"hooks": [{"command": "b"}]}],
		"stop": [{"command": "c", "matcher": "Bash"}, 7]}}`)))(t)
	for shape, want := range map[hookfile.Shape][]string{
		hookfile.CursorOrClaude: {"preToolUse Shell|Write a", "  b", "stop Bash c"},
		hookfile.CursorOnly:     {" Bash|Edit ", "  ", "stop Bash c"},
	} {
		var got []string
		for _, hook := range hookfile.Hooks(doc.Root, shape) {
			got = append(got, hook.Event+" "+hook.Matcher+" "+hook.Command)
		}
		if !slices.Equal(got, want) {
			t.Errorf("shape %v: got %q, want %q", shape, got, want)
		}
	}
}
