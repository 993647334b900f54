package hooktest

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/schema"
)

func TestTheSchemaDescribesEveryKeyOfTheReader(t *testing.T) {
	data, err := schema.Files.ReadFile("tests.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	doc, err := jsondoc.Parse("tests.schema.json", data)
	if err != nil {
		t.Fatal(err)
	}
	definitions := doc.Root.Get("definitions")
	same := func(got, want []string) {
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Errorf("the schema has %v, and the reader %v", got, want)
		}
	}
	for object, want := range map[*jsondoc.Node][]string{
		doc.Root: fileKeys, definitions.Get("case"): caseKeys, definitions.Get("expectation"): expectKeys,
		definitions.Get("case").Get("properties").Get("mcp"): mcpKeys,
	} {
		var keys []string
		for _, property := range object.Get("properties").Members() {
			keys = append(keys, property.Key.Text)
			if property.Get("description") == nil && property.Get("$ref") == nil {
				t.Errorf("%s has no description", property.Key.Text)
			}
		}
		same(keys, want)
	}
	for name, want := range map[string][]string{"event": cursor.Host.EventNames(), "effect": effects} {
		var words []string
		if err := definitions.Get(name).Get("enum").Decode(&words); err != nil {
			t.Fatal(err)
		}
		same(words, want)
	}
}

func TestTheReaderAndTheSchemaAgree(t *testing.T) {
	for text, valid := range map[string]bool{
		`{"shell": "ls", "expect": "allowed"}`:                                    true,
		`{"name": "a", "read": "a", "content": "", "expect": {"contains": "b"}}`:  true,
		`{"write": "a", "expect": {"effect": "allowed", "content": ""}}`:          true,
		`{"mcp": {"tool": "a", "server": "b", "input": {}}, "expect": "blocked"}`: true,
		`{"event": "stop", "payload": {}, "expect": {"reply": {}}}`:               true,
		`{"shell": ["ls"], "env": {"A": ""}, "expect": "stopped"}`:                true,
		`{"grep": "a", "when": "jq is missing", "expect": "stopped"}`:             true,
		`{"tab": "a", "content": "b", "expect": "blocked"}`:                       true,

		`"ls"`:                                                     false,
		`{"expect": "allowed"}`:                                    false,
		`{"shell": "", "expect": "allowed"}`:                       false,
		`{"shell": [], "expect": "allowed"}`:                       false,
		`{"shell": ["ls", 1], "expect": "allowed"}`:                false,
		`{"read": ["a"], "expect": "allowed"}`:                     false,
		`{"shell": "ls", "env": {"A": 1}, "expect": "allowed"}`:    false,
		`{"shell": "ls", "env": {"A=": ""}, "expect": "allowed"}`:  false,
		`{"shell": "ls", "when": "it rains", "expect": "allowed"}`: false,
		`{"shell": "ls", "expect": null}`:                          false,
		`{"shell": "ls", "expect": ""}`:                            false,
		`{"shell": "ls", "expect": {"effect": true}}`:              false,
		`{"shell": "ls", "expect": {"contains": ""}}`:              false,
		`{"shell": "ls", "expect": {"reply": "{}"}}`:               false,
		`{"shell": "ls", "content": "a", "expect": "allowed"}`:     false,
		`{"event": "stop", "payload": [], "expect": "allowed"}`:    false,
		`{"mcp": {}, "expect": "allowed"}`:                         false,
		`{"mcp": {"tool": "a", "args": {}}, "expect": "asked"}`:    false,
	} {
		content, file := []byte(`{"version": 1, "cases": [`+text+`]}`), filepath.Join(t.TempDir(), "hooks.test.json")
		if err := os.WriteFile(file, content, 0o600); err != nil {
			t.Fatal(err)
		}
		if cases, mistakes := readCases(cursor.Host, file); (len(mistakes) == 0) != valid || valid && len(cases) != 1 {
			t.Errorf("%s gives %d cases and the mistakes %v", text, len(cases), mistakes)
		}
		if err := schema.Tests.ValidateJSON(content); (err == nil) != valid {
			t.Errorf("the schema says of %s: %v", text, err)
		}
	}
}
