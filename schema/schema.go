// Package schema holds hookproof's JSON schemas and validates documents against
// them. The schemas allow unknown keys, because real files are full of them.
package schema

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
)

// Files holds the schemas, each as NAME.schema.json.
//
//go:embed *.schema.json
var Files embed.FS

// The schemas. Each is compiled when it is first used.
var (
	Marketplace = &Schema{name: "marketplace"}
	Plugin      = &Schema{name: "plugin"}
	Hooks       = &Schema{name: "hooks"}
	Tests       = &Schema{name: "tests"}
	Receipt     = &Schema{name: "receipt"}
	Report      = &Schema{name: "report"}
	Probe       = &Schema{name: "probe"}
)

// Schema is one embedded JSON schema.
type Schema struct {
	name     string
	once     sync.Once
	compiled *jsonschema.Schema
}

// Violation is one way in which a document departs from its schema.
type Violation struct {
	Node    *jsondoc.Node // the offending value; for a missing key, the object that lacks it
	Field   string        // its path as people write it, "plugins[2].name"; empty for the document
	Keyword string        // the schema keyword that failed: "type", "required", "pattern", …
	Message string
}

// String returns the message with the field that it is about.
func (v Violation) String() string { return cmp.Or(v.Field, "the document") + ": " + v.Message }

// Validate returns the violations at and below root, in document order.
func (s *Schema) Validate(root *jsondoc.Node) []Violation {
	s.once.Do(s.compile)
	err := s.compiled.Validate(instance(root))
	if err == nil {
		return nil
	}
	failure := new(jsonschema.ValidationError)
	if !errors.As(err, &failure) {
		return []Violation{{Node: root, Message: err.Error()}}
	}
	violations := leaves(root, failure)
	slices.SortStableFunc(violations, func(a, b Violation) int {
		return cmp.Or(cmp.Compare(a.Node.Start, b.Node.Start), cmp.Compare(a.Message, b.Message))
	})
	return violations
}

// ValidateJSON is Validate for the text of a document; it returns the first fault.
func (s *Schema) ValidateJSON(data []byte) error {
	doc, err := jsondoc.Parse(s.name+".json", data)
	if err != nil {
		return err
	}
	if violations := s.Validate(doc.Root); len(violations) > 0 {
		return doc.Reject(violations[0].Node, violations[0].String(), "see schema/"+s.name+".schema.json")
	}
	return nil
}

func (s *Schema) compile() {
	file := s.name + ".schema.json"
	compiler := jsonschema.NewCompiler()
	data, err := Files.ReadFile(file)
	if err == nil {
		err = compiler.AddResource("embedded:///"+file, bytes.NewReader(data))
	}
	if err != nil {
		panic(err) // the files are part of the program, and a test compiles each
	}
	s.compiled = compiler.MustCompile("embedded:///" + file)
}

// instance converts a node for the validator. Numbers become floats, as they
// do in Cursor: the validator would compute a literal like 1e999999999 exactly.
func instance(n *jsondoc.Node) any {
	switch {
	case n.Is(jsondoc.Object):
		members := make(map[string]any, len(n.Items))
		for _, member := range n.Items {
			members[member.Key.Text] = instance(member)
		}
		return members
	case n.Is(jsondoc.Array):
		elements := make([]any, len(n.Items))
		for i, element := range n.Items {
			elements[i] = instance(element)
		}
		return elements
	case n.Is(jsondoc.Number):
		value, _ := n.Float()
		return min(max(value, -1e300), 1e300)
	case n.Is(jsondoc.String):
		return n.Text
	case n.Is(jsondoc.Bool):
		return n.True()
	}
	return nil
}

func leaves(root *jsondoc.Node, failure *jsonschema.ValidationError) []Violation {
	if len(failure.Causes) > 0 {
		var found []Violation
		for _, cause := range failure.Causes {
			found = append(found, leaves(root, cause)...)
		}
		return found
	}
	violation := Violation{Node: root, Keyword: path.Base(failure.KeywordLocation), Message: failure.Message}
	for _, step := range strings.Split(failure.InstanceLocation, "/")[1:] {
		if plain, err := url.PathUnescape(step); err == nil {
			step = strings.ReplaceAll(strings.ReplaceAll(plain, "~1", "/"), "~0", "~")
		}
		if index, err := strconv.Atoi(step); err == nil && index < len(violation.Node.Elements()) && index >= 0 {
			violation.Node, violation.Field = violation.Node.Items[index], fmt.Sprintf("%s[%d]", violation.Field, index)
		} else if member := violation.Node.Get(step); member != nil {
			violation.Node, violation.Field = member, strings.TrimPrefix(violation.Field+"."+step, ".")
		}
	}
	return []Violation{violation}
}
