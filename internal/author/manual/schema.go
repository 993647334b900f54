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
func Schema(name string) ([]byte, error) {
	root, err := readEmbedded(schema.Files, name+".schema.json")
	if err != nil {
		return nil, err
	}
	switch name { // these have descriptions of their own
	case "tests":
		return jsondoc.Format(with(root, eventChoice(), "definitions", "event")), nil
	case "probe":
		return jsondoc.Format(root), nil
	}
	described, err := readEmbedded(hints, "hints/"+name+".json")
	if err != nil {
		return nil, err
	}
	root = with(root, described)
	if name == "hooks" {
		entry := []string{"definitions", "entry", "properties"}
		root = with(root, eventProperties(), "properties", "hooks")
		root = with(root, defaultOf(int(cursor.DefaultTimeout.Seconds())), append(entry, "timeout")...)
		root = with(root, defaultOf(cursor.DefaultLoopLimit), append(entry, "loop_limit")...)
	}
	return jsondoc.Format(root), nil
}

func readEmbedded(files embed.FS, name string) (*jsondoc.Node, error) {
	data, err := files.ReadFile(name)
	if err != nil {
		return nil, err
	}
	doc, err := jsondoc.Parse(name, data)
	if err != nil {
		return nil, err
	}
	return doc.Root, nil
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

func defaultOf(value int) *jsondoc.Node {
	return jsondoc.NewObject(jsondoc.Member("default", jsondoc.NewNumber(value)))
}

// eventProperties returns the keywords that make each event, and nothing else, a key of "hooks".
func eventProperties() *jsondoc.Node {
	entry := jsondoc.NewObject(jsondoc.Member("$ref", jsondoc.NewString("#/definitions/entry")))
	var properties, names []*jsondoc.Node
	for _, event := range Events(cursor.Host) {
		names = append(names, jsondoc.NewString(event.Name))
		properties = append(properties, jsondoc.Member(event.Name, jsondoc.NewObject(
			jsondoc.Member("description", jsondoc.NewString(event.When+" "+event.matcherSentence())),
			jsondoc.Member("type", jsondoc.NewString("array")),
			jsondoc.Member("items", entry))))
	}
	return jsondoc.NewObject(
		jsondoc.Member("propertyNames", jsondoc.NewObject(jsondoc.Member("enum", jsondoc.NewArray(names...)))),
		jsondoc.Member("properties", jsondoc.NewObject(properties...)))
}

// eventChoice returns the keywords for a value that names an event. Editors built on VS Code show enumDescriptions.
func eventChoice() *jsondoc.Node {
	var names, descriptions []*jsondoc.Node
	for _, event := range cursor.Host.Events {
		names = append(names, jsondoc.NewString(event.Name))
		descriptions = append(descriptions, jsondoc.NewString(event.When))
	}
	return jsondoc.NewObject(
		jsondoc.Member("enum", jsondoc.NewArray(names...)),
		jsondoc.Member("enumDescriptions", jsondoc.NewArray(descriptions...)))
}
