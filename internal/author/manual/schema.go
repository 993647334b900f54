package manual

import (
	"embed"
	"slices"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/schema"
)

// hints holds what only an editor needs of a schema. It is kept out of the package schema, whose files
// the loader links and compiles at each start.
//
//go:embed hints
var hints embed.FS

// Schema returns one of the package schema's files, with descriptions and event names added for an editor.
func Schema(name string) []byte {
	root := readEmbedded(schema.Files, name+".schema.json")
	var names, descriptions []*jsondoc.Node
	for _, event := range cursor.Host.Events {
		names = append(names, jsondoc.NewString(event.Name))
		descriptions = append(descriptions, jsondoc.NewString(event.When))
	}
	switch name { // these have descriptions of their own
	case "tests":
		root = with(root, jsondoc.NewArray(names...), "definitions", "event", "enum")
		// Editors built on VS Code show these.
		root = with(root, jsondoc.NewArray(descriptions...), "definitions", "event", "enumDescriptions")
		return jsondoc.Format(root)
	case "probe":
		return jsondoc.Format(root)
	}
	root = with(root, readEmbedded(hints, "hints/"+name+".json"))
	if name == "hooks" {
		// Each event, and nothing else, is a key of "hooks".
		root = with(root, jsondoc.NewArray(names...), "properties", "hooks", "propertyNames", "enum")
		for _, event := range Events(cursor.Host) {
			list := jsondoc.NewObject(jsondoc.TextMember("description", event.When+" "+event.matcherSentence()),
				jsondoc.TextMember("type", "array"),
				jsondoc.Member("items", jsondoc.NewObject(jsondoc.TextMember("$ref", "#/definitions/entry"))))
			root = with(root, list, "properties", "hooks", "properties", event.Name)
		}
		timeout := jsondoc.NewNumber(int(cursor.DefaultTimeout.Seconds()))
		loops := jsondoc.NewNumber(cursor.DefaultLoopLimit)
		root = with(root, timeout, "definitions", "entry", "properties", "timeout", "default")
		root = with(root, loops, "definitions", "entry", "properties", "loop_limit", "default")
	}
	return jsondoc.Format(root)
}

func readEmbedded(files embed.FS, name string) *jsondoc.Node {
	data, _ := files.ReadFile(name)
	doc, err := jsondoc.Parse(name, data)
	if err != nil {
		panic(err) // the files are part of the program, and a test reads each
	}
	return doc.Root
}

// with returns a copy of base into which addition is merged at a path of keys.
// Objects are merged key by key, and any other value is replaced.
func with(base, addition *jsondoc.Node, path ...string) *jsondoc.Node {
	for _, key := range slices.Backward(path) {
		addition = jsondoc.NewObject(jsondoc.Member(key, addition))
	}
	if !base.Is(jsondoc.Object) || !addition.Is(jsondoc.Object) {
		return addition
	}
	for _, added := range addition.Members() {
		base = jsondoc.With(base, jsondoc.Member(added.Key.Text, with(base.Get(added.Key.Text), added)))
	}
	return base
}
