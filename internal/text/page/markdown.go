package page

import (
	"fmt"
	"strings"
	"unicode"
)

// markdownWriter puts all but plain words into code, so that no text opens a fence, tag, link, mention or table cell.
// Backslashes would not do: GitHub finds mentions and links after it has removed them. Only code is left alone.
type markdownWriter struct{ *Page }

func (w markdownWriter) block(lines ...string) {
	text := strings.Join(lines, "\n")
	if text == "" {
		return
	}
	if w.written > 0 {
		fmt.Fprintln(w)
	}
	fmt.Fprintln(w, text)
}

func (w markdownWriter) line(text string) { w.block(sentence(text)) }

func (w markdownWriter) heading(level int, text string) {
	w.block(strings.Repeat("#", level+1) + " " + sentence(text))
}

func (w markdownWriter) items(items []Item) {
	var lines []string
	for _, item := range items {
		lines = append(lines, "- "+item.Title.markdown())
		for _, fact := range item.Facts {
			lines = append(lines, "  - "+fact.markdown())
		}
	}
	w.block(lines...)
}

func (f Fact) markdown() string { return Fact{sentence(f.Label), codeSpan(f.Quote)}.String() }

func (w markdownWriter) table(titles []string, rows [][]Fact) {
	// Readers disagree on a pipe after two backslashes, so the text's own backslash is spelt out.
	pipes := strings.NewReplacer(`\|`, `\x5c\|`, "|", `\|`)
	lines := []string{"| " + strings.Join(titles, " | ") + " |", strings.Repeat("|---", len(titles)) + "|"}
	for _, row := range rows {
		line := "|"
		for _, cell := range row {
			line += " " + pipes.Replace(cell.markdown()) + " |"
		}
		lines = append(lines, line)
	}
	w.block(lines...)
}

func (w markdownWriter) verbatim(language string, lines []string) {
	if len(lines) > 0 {
		body := strings.Join(lines, "\n")
		fence := fenceFor(body, 3)
		w.block(fence+language, body, fence)
	}
}

// sentence keeps what a text has in backquotes as one piece of code, and a punctuation mark after it in its place.
func sentence(text string) string {
	var parts []string
	for at, part := range strings.Split(text, "`") {
		if at%2 == 0 {
			parts = append(parts, words(part)...)
		} else if code := codeSpan(part); code != "" {
			parts = append(parts, code)
		}
	}
	var out strings.Builder
	for at, part := range parts {
		if at > 0 && (!isPunctuation(part) || !strings.HasSuffix(parts[at-1], "`")) {
			out.WriteString(" ")
		}
		out.WriteString(part)
	}
	return out.String()
}

// words returns the plain words of a text as they are, and each run of others as a code span.
func words(text string) (parts []string) {
	var code []string
	flush := func() {
		if len(code) > 0 {
			parts, code = append(parts, codeSpan(strings.Join(code, " "))), nil
		}
	}
	for at, word := range strings.Fields(text) {
		startsList := at == 0 && unicode.IsDigit(rune(word[0])) && strings.ContainsAny(word, ".)")
		if followsCode := at == 0 && isPunctuation(word); !followsCode && (!isPlain(word) || startsList) {
			code = append(code, word)
			continue
		}
		flush()
		parts = append(parts, word)
	}
	flush()
	return parts
}

func isPunctuation(word string) bool { return word == "." || word == "," || word == ";" }

// isPlain reports whether a word is a number, a mark, or letters with hyphens and apostrophes between them.
// It may stand in parentheses or before a punctuation mark.
func isPlain(word string) bool {
	word = strings.TrimRight(strings.TrimPrefix(word, "("), ").,:;")
	if word == "" || word[0] == '-' || word == "www" {
		return false
	}
	notInWord := func(r rune) bool { return !unicode.IsLetter(r) && r != '-' && r != '\'' }
	return strings.Trim(word, "0123456789✓!✗") == "" || !strings.ContainsFunc(word, notInWord)
}

// codeSpan returns text as a code span, or "" for no text.
func codeSpan(text string) string {
	if strings.TrimSpace(text) == "" {
		return ""
	}
	fence := fenceFor(text, 1)
	if len(fence) > 1 {
		text = " " + text + " " // a reader drops these blanks, which part the text's backticks from the fence
	}
	return fence + text + fence
}

// fenceFor returns more backticks than stand together anywhere in text.
func fenceFor(text string, least int) string {
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}
