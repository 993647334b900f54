// Package markdown puts text from a user's or a plugin's file into Markdown, so that it stays text: it opens
// no fence, tag, link, mention or table cell. Secrets are masked, and hidden characters are spelt out.
//
// Backslashes would not do: GitHub finds mentions and links after it has removed them. Only code is left alone.
package markdown

import (
	"strings"
	"unicode"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/text/secret"
)

// Code returns text as a code span, or "" for no text.
func Code(text string) string { return span(diag.Safe(text)) }

func span(text string) string {
	if strings.TrimSpace(text) == "" {
		return ""
	}
	fence := fenceFor(text, 1)
	if len(fence) > 1 {
		text = " " + text + " " // a reader drops these blanks, which part the text's backticks from the fence
	}
	return fence + text + fence
}

// Text returns a sentence in which plain words stay as they are, and all else becomes code spans.
func Text(text string) string {
	var parts, code []string
	flush := func() {
		if len(code) > 0 {
			parts, code = append(parts, span(strings.Join(code, " "))), nil
		}
	}
	for at, word := range strings.Fields(diag.Safe(text)) {
		startsList := at == 0 && unicode.IsDigit(rune(word[0])) && strings.ContainsAny(word, ".)")
		if !isPlain(word) || startsList {
			code = append(code, word)
			continue
		}
		flush()
		parts = append(parts, word)
	}
	flush()
	return strings.Join(parts, " ")
}

// isPlain reports whether a word is a number, or letters with hyphens and apostrophes between them.
// It may stand in parentheses or before a punctuation mark.
func isPlain(word string) bool {
	word = strings.TrimRight(strings.TrimPrefix(word, "("), ").,:;")
	if word == "" || word[0] == '-' || word == "www" {
		return false
	}
	notInWord := func(r rune) bool { return !unicode.IsLetter(r) && r != '-' && r != '\'' }
	return strings.Trim(word, "0123456789") == "" || !strings.ContainsFunc(word, notInWord)
}

// Row returns a line of a table. Each cell is Markdown that came from Code or Text.
func Row(cells ...string) string {
	// Readers disagree on a pipe after two backslashes, so the text's own backslash is spelt out.
	pipes := strings.NewReplacer(`\|`, `\x5c\|`, "|", `\|`)
	var row strings.Builder
	for _, cell := range cells {
		row.WriteString("| " + pipes.Replace(cell) + " ")
	}
	return row.String() + "|\n"
}

// Header returns the two lines that start a table.
func Header(titles ...string) string {
	return Row(titles...) + strings.Repeat("|---", len(titles)) + "|\n"
}

// Diff returns a unified diff as a fenced block, which must start at the beginning of a line.
func Diff(diff string) string { return Block("diff", secret.MaskDiff(diff)) }

// Block returns lines as a fenced block, which must start at the beginning of a line. They must be masked already.
func Block(language, masked string) string {
	var body strings.Builder
	for line := range strings.Lines(masked) {
		body.WriteString(diag.Printable(strings.TrimRight(line, "\r\n")) + "\n")
	}
	fence := fenceFor(body.String(), 3)
	return fence + language + "\n" + body.String() + fence + "\n"
}

// fenceFor returns more backticks than stand together anywhere in text.
func fenceFor(text string, least int) string {
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}
