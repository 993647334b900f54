package manual

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"
	"github.com/sebdah/goldie/v2"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/schema"
)

func TestTheEventsPageIsCurrent(t *testing.T) {
	page := goldie.New(t, goldie.WithFixtureDir("../../../docs"), goldie.WithNameSuffix(".md"))
	page.Assert(t, "events", []byte(Markdown()))
}

func TestEveryGapIsShownSomewhere(t *testing.T) {
	page := Markdown()
	for _, gap := range cursor.Gaps {
		if !strings.Contains(page, gap.Where+": "+escaped(gap.Loses)) {
			t.Errorf("the page lacks the gap of %s", gap.Where)
		}
	}
}

func TestEverySchemaCompilesAndDescribesItsKeys(t *testing.T) {
	for _, name := range []string{"hooks", "plugin", "marketplace", "report"} {
		text := Schema(name)
		if _, err := jsonschema.CompileString(name+".json", string(text)); err != nil {
			t.Fatal(err)
		}
		doc, err := jsondoc.Parse(name, text)
		if err != nil {
			t.Fatal(err)
		}
		for _, object := range []*jsondoc.Node{doc.Root, doc.Root.Get("definitions").Get("entry")} {
			for _, property := range object.Get("properties").Members() {
				if property.Get("description").Str() == "" {
					t.Errorf("%s: %s has no description", name, property.Key.Text)
				}
			}
		}
	}
}

func TestOnlyTheEditorsSchemaKnowsTheEvents(t *testing.T) {
	editor := jsonschema.MustCompileString("hooks.json", string(Schema("hooks")))
	accepts := func(text string) bool {
		var value any
		if err := json.Unmarshal([]byte(text), &value); err != nil {
			t.Fatal(err)
		}
		return editor.Validate(value) == nil
	}
	for _, event := range cursor.Host.EventNames() {
		if !accepts(`{"$schema": "x", "hooks": {"` + event + `": [{"command": "a", "_owner": "b"}]}}`) {
			t.Errorf("a hook for %s is refused", event)
		}
		if accepts(`{"hooks": {"` + event + `": [{"command": 7}]}}`) {
			t.Errorf("the entries of %s are not checked", event)
		}
	}
	const misspelt = `{"version": 1, "hooks": {"afterFileEdti": [{"command": "a"}]}}`
	if accepts(misspelt) {
		t.Error("the editor would not mark a misspelt event")
	}
	if err := schema.Hooks.ValidateJSON([]byte(misspelt)); err != nil {
		t.Errorf("our own validation leaves events to the doctor, but says: %v", err)
	}
}
