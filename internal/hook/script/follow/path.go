package follow

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// mapText applies a function to each text that a value may be. The rest becomes unknown.
func (e *evaluator) mapText(v *value, change func(string) string) *value {
	return join(lists.Map(e.spellings(v), func(s spelling) *value {
		if !s.complete() {
			return anything
		}
		return textAt(change(s.text), s.locate(0, e.via))
	})...)
}

func (e *evaluator) dirname(v *value) *value {
	return e.mapText(v, func(path string) string { return filepath.Dir(filepath.Clean(path)) })
}

func (e *evaluator) resolvePath(v *value) *value {
	return v.each(func(option *value) *value {
		if path := e.absolute(e.spellings(option)[0]); path != "" && !option.startsInStartFolder() {
			return textAt(path, option.start(e.via))
		}
		return option
	})
}

func joinPath(parts []*value) *value {
	start := 0
	for i, part := range parts {
		if name, _ := part.constant(); filepath.IsAbs(name) {
			start = i
		}
	}
	return separated(parts[start:], textAt("/", script.Place{}))
}

// pathMember returns an attribute of one of Python's paths, or of a URL.
func (e *evaluator) pathMember(path *value, name string) *value {
	switch name {
	case "parent":
		return e.dirname(path)
	case "parents":
		parents := listOf()
		for range 6 {
			path = e.dirname(path)
			parents.parts = append(parents.parts, path)
		}
		return parents
	case "pathname", "href":
		return path
	}
	return anything
}

// exists is true for a path at which something is. Otherwise it is unknown, as the file may be made later.
func (e *evaluator) exists(name *value) *value {
	e.noteLookFor(name)
	spellings := e.spellings(name)
	for _, s := range spellings {
		path := e.absolute(s)
		e.probed[path] = true
		if len(spellings) == 1 && command.LanguageOfName(path) != "" && e.reader.presence(path) == command.Present {
			return yesValue
		}
	}
	return anything
}

// fileContent returns what reading a file gives.
func (e *evaluator) fileContent(name *value) *value {
	if name.kind == number && name.text == "0" || name.kind == library && strings.HasPrefix(name.text, "stdin") {
		return e.drainStdin()
	}
	e.noteLookFor(name)
	written := e.spellings(name)[0].text
	switch {
	case e.temporary[written] != nil && e.temporary[written].value != emptyText:
		return e.temporary[written].value
	case written == "/dev/stdin", written == "-":
		return e.drainStdin()
	case slices.Contains([]string{".md", ".mdc"}, command.Extension(written)):
		return &value{kind: document, text: strings.ReplaceAll(filepath.Base(written), hole, "…")}
	}
	return anything
}
