package check

import (
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/host"
)

// The edit*.go files propose edits of code. Each knows a few plain ways to write a thing, and proposes nothing for
// any other. Whether an edit is made is for the proof of --fix to decide.

// A wordInLine is a word of a script, with the rest of its line.
type wordInLine struct {
	script.Place
	before, word, after string
}

// wordAt returns the word at a place in a file, and false if another stands there.
func wordAt(at script.Place, word string) (wordInLine, bool) {
	text := at.File.Text
	if at.Inline() || script.IndexWord(text[at.Offset:], word) != 0 {
		return wordInLine{}, false
	}
	after, _, _ := strings.Cut(text[at.Offset+len(word):], "\n")
	before := text[strings.LastIndexByte(text[:at.Offset], '\n')+1 : at.Offset]
	return wordInLine{at, before, word, strings.TrimSuffix(after, "\r")}, true
}

// usesOf returns each place outside a line of comment at which a word stands in the hook's files.
func (h scriptedHook) usesOf(word string) []wordInLine {
	var uses []wordInLine
	for _, file := range h.Files {
		for from := 0; ; {
			i := script.IndexWord(file.Text[from:], word)
			if i < 0 {
				break
			}
			use, _ := wordAt(script.Place{File: file, Offset: from + i}, word)
			if from += i + len(word); use.File != nil && !commentLine().MatchString(use.before) {
				uses = append(uses, use)
			}
		}
	}
	return uses
}

var commentLine = script.Pattern(`^\s*(#|//|/\*|\* )`)

func (w wordInLine) language() command.Language {
	return command.LanguageOf(w.File.Path, w.File.Text, "")
}

// quote returns the quotation mark on both sides of the word, or "".
func (w wordInLine) quote() string {
	for _, mark := range []string{`"`, `'`} {
		if strings.HasSuffix(w.before, mark) && strings.HasPrefix(w.after, mark) {
			return mark
		}
	}
	return ""
}

// widen returns the edit that replaces the word, and so many bytes on each side, by code that accepts more.
func (w wordInLine) widen(left, right int, code string) diag.Edit {
	return diag.Edit{File: w.File.Path, Start: w.Offset - left, End: w.Offset + len(w.word) + right, Text: code, Widens: true}
}

// replyEdits renames a field of a reply where its values suit the right name too.
func (h scriptedHook) replyEdits(slip host.Slip) []diag.Edit {
	suits := host.SameName(slip.Field, slip.Meant)
	switch slip.Field + " " + slip.Meant {
	case "context additional_context", "followup followup_message":
		suits = true
	case "decision permission", "action permission":
		suits = h.alwaysReplies(slip.Field, h.event.Permissions) && !h.replies(slip.Meant)
	}
	if !suits {
		return nil
	}
	return h.renameField(slip.Field, slip.Meant)
}

// alwaysReplies reports whether a field has one of some values in each reply that has it.
func (h scriptedHook) alwaysReplies(name string, values []string) bool {
	isOther := func(value script.Literal) bool { return !slices.Contains(values, value.Text) }
	return !slices.ContainsFunc(h.Outputs, func(output *script.Output) bool {
		return slices.ContainsFunc(output.Fields, func(f script.Field) bool {
			return f.Name == name && (f.Varies || len(f.Values) == 0 || slices.ContainsFunc(f.Values, isOther))
		})
	})
}
