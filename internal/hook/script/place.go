package script

import (
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/text/pattern"
)

// File is a script as it is on disk. The hook's command is one too, with no path.
type File struct {
	Path string
	Text string
}

// Place is a byte in a file.
type Place struct {
	File   *File
	Offset int
}

// Inline reports whether the place is in the hook's command.
func (p Place) Inline() bool { return p.File.Path == "" }

// Plus returns the place some bytes further on, within the file. One without a file stays as it is.
func (p Place) Plus(bytes int) Place {
	if p.File != nil {
		p.Offset = max(0, min(p.Offset+bytes, len(p.File.Text)))
	}
	return p
}

// Find returns the place of the next occurrence of a word, if there is one nearby, and otherwise p.
// Parsers and escapes leave some places a little short of their word.
func (p Place) Find(word string) Place {
	const reach = 2000
	rest := p.File.Text[p.Offset:]
	if i := IndexWord(rest[:min(len(rest), reach)], word); i >= 0 {
		p.Offset += i
	}
	return p
}

// Position returns the line and the column, in characters. Both count from 1.
func (p Place) Position() (line, column int) {
	before := strings.TrimPrefix(p.File.Text[:p.Offset], "\ufeff")
	start := strings.LastIndexByte(before, '\n') + 1
	return strings.Count(before, "\n") + 1, len([]rune(before[start:])) + 1
}

var silencer = pattern.Lazy(`(?:#|//|/\*)\s*hookproof ignore[ \t]+([\w, \t-]+)`)

// Silenced reports whether a comment "hookproof ignore NAME, NAME" gives one of the names,
// either on the place's line or alone on the line above it.
func (p Place) Silenced(names ...string) bool {
	text := p.File.Text
	start := strings.LastIndexByte(text[:p.Offset], '\n') + 1
	line, _, _ := strings.Cut(text[start:], "\n")
	above := strings.TrimSpace(text[strings.LastIndexByte(text[:max(0, start-1)], '\n')+1 : start])
	comments := silencer().FindAllStringSubmatch(line, -1)
	if comment := silencer().FindStringSubmatch(above); comment != nil && strings.HasPrefix(above, comment[0]) {
		comments = append(comments, comment)
	}
	for _, comment := range comments {
		for given := range strings.FieldsSeq(strings.ReplaceAll(comment[1], ",", " ")) {
			if slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, given) }) {
				return true
			}
		}
	}
	return false
}

// IndexWord returns the offset of the first occurrence of word that is not part of a longer name, or -1.
func IndexWord(text, word string) int {
	for from := 0; word != ""; {
		i := strings.Index(text[from:], word)
		if i < 0 {
			break
		}
		start, end := from+i, from+i+len(word)
		if (start == 0 || !isNameByte(text[start-1])) && (end == len(text) || !isNameByte(text[end])) {
			return start
		}
		from = start + 1
	}
	return -1
}

func isNameByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}
