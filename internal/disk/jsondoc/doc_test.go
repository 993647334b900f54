package jsondoc_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/tree"
)

func parse(t testing.TB, text string) *jsondoc.Doc {
	t.Helper()
	doc, err := jsondoc.Parse("f.json", []byte(text))
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return doc
}

func TestRefusals(t *testing.T) {
	for _, tc := range []struct {
		name, text string
		fault      jsondoc.Fault
		want       string
	}{
		{"a missing comma is placed at what follows it", "{\n  \"a\": [{} {}]\n}", jsondoc.Syntax, "f.json:2:12: is not JSON: a comma is missing"},
		{"columns count characters, not bytes", `{"é€": 1 "b": 2}`, jsondoc.Syntax, "f.json:1:10:"},
		{"a byte-order mark takes no column", "\ufeff{'a': 1}", jsondoc.Syntax, "f.json:1:2: is not JSON: ' is not a JSON quote"},
		{"typographic quotes are named", `{“a”: 1}`, jsondoc.Syntax, "“ is not a JSON quote"},
		{"a Windows path needs its backslashes doubled", `{"a": "C:\Users\x"}`, jsondoc.Syntax, `write a backslash as \\`},
		{"a cut-off file ends too early", "{\"a\": [1,\n\n", jsondoc.Syntax, "f.json:1:10: is not JSON: it ends too early"},
		{"a second document is not ignored", "{}\n{}", jsondoc.Syntax, "f.json:2:1: is not JSON: there is more text"},
		{"a merge conflict is called one", "{\n<<<<<<< HEAD\n\"a\": 1\n=======\n>>>>>>> b\n}", jsondoc.MergeConflict, "f.json:2:1: holds an unresolved merge conflict"},
		{"UTF-16 with a mark", "\xff\xfe{\x00}\x00", jsondoc.Encoding, "UTF-16"},
		{"UTF-16 without a mark", "\x00{\x00}", jsondoc.Encoding, "UTF-16"},
		{"Latin-1 is placed", "{\"a\": \"caf\xe9\"}", jsondoc.Encoding, "f.json:1:11: is not UTF-8 (byte 0xE9)"},
		{"white space is empty", "\ufeff \r\n", jsondoc.Empty, "is empty"},
		{"65 levels are too deep", strings.Repeat("[", 65) + strings.Repeat("]", 65), jsondoc.Limit, "limit of 64 levels"},
		{"values are counted", "[" + strings.Repeat("0,", jsondoc.MaxValues-1) + "0]", jsondoc.Limit, "of 500,000 values"},
		{"10 MB is the most", `"` + strings.Repeat("x", jsondoc.MaxSize) + `"`, jsondoc.Limit, "limit of 10 MB"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			_, err := jsondoc.Parse("f.json", []byte(tc.text))
			fault := new(jsondoc.Error)
			if !errors.As(err, &fault) || fault.Fault != tc.fault || !strings.Contains(err.Error(), tc.want) {
				t.Errorf("got %v (fault %d), want %q (fault %d)", err, fault.Fault, tc.want, tc.fault)
			}
		})
	}
}

func TestAnErrorNeverQuotesALiteral(t *testing.T) {
	if _, err := jsondoc.Parse("f.json", []byte(`{"a": "TOKEN=hunter2 \q"}`)); err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}

func TestReadsWhatPeopleSave(t *testing.T) {
	doc := parse(t, "\ufeff{\r\n // a [\r\n \"a\": 1, \"a\": \"x//\\u00e9\", /* , */ \"b\": [1e0,],\r\n} // end")
	if !doc.BOM || len(doc.Comments) != 3 || len(doc.TrailingCommas) != 2 || len(doc.Repeated) != 1 {
		t.Errorf("mark %v, comments %v, commas %v, repeated %d", doc.BOM, doc.Comments, doc.TrailingCommas, len(doc.Repeated))
	}
	if got := doc.Root.Get("a").Str(); got != "x//é" {
		t.Errorf("the last of two keys should count, got %q", got)
	}
	if err := doc.Unambiguous(); err == nil || !strings.Contains(err.Error(), `f.json:3:10: repeats the key "a"`) {
		t.Errorf("got %v", err)
	}
	if !doc.Root.Get("b").Equal(parse(t, "[1.0]").Root) {
		t.Error("1e0 and 1.0 are one number")
	}
	parse(t, strings.Repeat("[", 64)+strings.Repeat("]", 64))
}

func TestOnlyValuesCountTowardsTheLimit(t *testing.T) {
	t.Parallel()
	parse(t, `[[ /* , */ ], {"a": ",,[{",}, `+strings.Repeat("0,", jsondoc.MaxValues-4)+"]")
}

func TestAReceiptMayListEveryFileThreeTimes(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "receipt.json")
	if err := os.WriteFile(file, []byte("["+strings.Repeat("0,", 3*tree.MaxFiles)+"0]"), 0o644); err != nil {
		t.Fatal(err)
	}
	if _, err := jsondoc.ReadUpTo(file, jsondoc.MaxSize); err != nil {
		t.Error(err)
	}
}

func TestTheLastOfRepeatedKeysCountsInALargeObjectToo(t *testing.T) {
	root := parse(t, "{"+strings.Repeat(`"a": 1, `, 100)+`"a": "last"}`).Root
	if root.Get("a").Str() != "last" || root.Get("b") != nil {
		t.Errorf("got %s and %s", root.Get("a"), root.Get("b"))
	}
}

func TestEqualLooksOnlyAtWhatIsSaid(t *testing.T) {
	for _, tc := range []struct {
		a, b  string
		equal bool
	}{
		{`{"a": 1, "b": [-0, "\u00e9"]}`, `{"b":[0,"é"],"a":10e-1}`, true},
		{`[1, 2]`, `[2, 1]`, false},
		{`["1"]`, `[1]`, false},
		{`["a\",\"b", "c"]`, `["a", "b\",\"c"]`, false},
		{`{"a": []}`, `{"a": {}}`, false},
		{`{"a": 1, "a": 1}`, `{"a": 1, "b": 1}`, false},
	} {
		if got := parse(t, tc.a).Root.Equal(parse(t, tc.b).Root); got != tc.equal {
			t.Errorf("%s and %s: got %v", tc.a, tc.b, got)
		}
	}
}

var seeds = []string{
	`{}`, `[ ]`, "{\n}", `{"a":[1,2],"b":{}}`, "\ufeff{\r\n\t\"a\": [ // c\r\n\t\t{ \"b\": 1 },\r\n\t],\r\n} // d",
	"[/* a */]", "[ // a\n]", "[1 /* a */ , /* b */\n2 // c\n]", "{\"a\"\n:\n[\n1]}", "[\n  1\n  ,2\n]", "[\r1\r]",
}

// FuzzParse compares the reader with encoding/json on everything that is standard JSON.
func FuzzParse(f *testing.F) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		doc, err := jsondoc.Parse("f.json", data)
		if fault := new(jsondoc.Error); err != nil {
			if !errors.As(err, &fault) || (fault.Fault == jsondoc.Syntax && json.Valid(data)) {
				t.Fatalf("refused with %v", err)
			}
			return
		}
		if standard := !doc.BOM && len(doc.Comments)+len(doc.TrailingCommas) == 0; standard != json.Valid(data) {
			t.Fatalf("we say standard = %v, encoding/json the opposite", standard)
		} else if standard {
			var want, got any
			decoder := json.NewDecoder(strings.NewReader(string(data) + "\n" + doc.Root.String()))
			decoder.UseNumber()
			if err := cmp.Or(decoder.Decode(&want), decoder.Decode(&got)); err != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("got %#v, want %#v (%v)", got, want, err)
			}
		}
	})
}
