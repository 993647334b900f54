// Package frontmatter reads the YAML block at the top of a rule, skill, agent or command.
// It is apart from package inventory so that the loader links no YAML parser.
package frontmatter

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/hookproof/hookproof/internal/disk/tree"
)

// MaxSize is the most bytes of a file that are searched for the end of its front matter.
const MaxSize = 64 << 10

const fence = "---"

// ErrUnclosed says that the line which should end the front matter was not found.
var ErrUnclosed = errors.New("its front matter has no closing --- line within 64 KB")

// Matter is a file's front matter.
type Matter struct {
	Present bool // the file starts with a --- line
	// Placeholder says that it has no front matter, and nothing else but headings either.
	Placeholder bool
	// Invalid says why the block is no YAML mapping. Fields then holds the entries that can be read one by one,
	// since Cursor's own rules are not always YAML: it writes `globs: *.ts` without quotes.
	Invalid error
	Fields  map[string]Field
}

// Field is one entry at the top level of the front matter.
type Field struct {
	Text string   // the value, unless it is a list, a mapping or null
	List []string // the items, if it is a list
	Line int      // in the file, counted from 1
}

// True reports whether the field says true.
func (f Field) True() bool { return strings.EqualFold(f.Text, "true") }

// Read reads the front matter in the first MaxSize bytes of a regular file.
func Read(file string) (Matter, error) {
	opened, _, err := tree.Open(file)
	if err != nil {
		return Matter{}, err
	}
	defer func() { _ = opened.Close() }()
	return Parse(opened)
}

// Parse is Read for a stream. It accepts a byte-order mark, any line ending, and blank lines before the block.
func Parse(content io.Reader) (Matter, error) {
	head := bufio.NewScanner(io.LimitReader(content, MaxSize))
	head.Buffer(nil, MaxSize+1)
	var matter Matter
	hasHeading := false
	var lines []string // of the file so far; those before the block are empty, so that line numbers hold
	for head.Scan() {
		for line := range strings.SplitSeq(head.Text(), "\r") { // the scanner knows only LF and CRLF
			line = strings.TrimRight(strings.TrimPrefix(line, "\ufeff"), " \t")
			switch {
			case line == fence && matter.Present:
				matter.decode(lines)
				return matter, nil
			case line == fence && !hasHeading:
				matter.Present, line = true, ""
			case strings.HasPrefix(line, "#") && !matter.Present:
				hasHeading = true
			case line != "" && !matter.Present:
				return matter, nil
			}
			lines = append(lines, line)
		}
	}
	if err := head.Err(); err != nil {
		return Matter{}, err
	}
	if matter.Present {
		return Matter{Present: true, Invalid: ErrUnclosed}, nil
	}
	return Matter{Placeholder: true}, nil
}

func (m *Matter) decode(lines []string) {
	m.Fields = map[string]Field{}
	m.Invalid = m.addYAML(lines, 0)
	if m.Invalid == nil {
		return
	}
	for start := 0; start < len(lines); {
		end := start + 1
		for end < len(lines) && (lines[end] == "" || strings.ContainsAny(lines[end][:1], " \t-")) {
			end++
		}
		key, value, isEntry := strings.Cut(lines[start], ":")
		if isEntry && m.addYAML(lines[start:end], start) != nil {
			m.Fields[strings.TrimSpace(key)] = Field{Text: strings.TrimSpace(value), Line: start + 1}
		}
		start = end
	}
}

// addYAML adds the fields of a mapping that has linesAbove lines of the file before it.
func (m *Matter) addYAML(lines []string, linesAbove int) error {
	var doc yaml.Node
	if err := yaml.Unmarshal([]byte(strings.Join(lines, "\n")), &doc); err != nil {
		return fmt.Errorf("its front matter is not valid %w", err)
	}
	if len(doc.Content) == 0 {
		return nil
	}
	mapping := doc.Content[0]
	if mapping.Kind != yaml.MappingNode {
		return errors.New("its front matter is not made of `key: value` lines")
	}
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		key, value := mapping.Content[i], mapping.Content[i+1]
		if value.Kind == yaml.AliasNode {
			value = value.Alias
		}
		field := Field{Line: linesAbove + key.Line}
		if value.Kind == yaml.SequenceNode {
			for _, item := range value.Content {
				field.List = append(field.List, item.Value)
			}
		} else if value.Tag != "!!null" {
			field.Text = strings.TrimSpace(value.Value)
		}
		m.Fields[key.Value] = field
	}
	return nil
}
