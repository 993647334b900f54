package check

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/hook/script/guess"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/text/pattern"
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

var commentLine = pattern.Lazy(`^\s*(#|//|/\*|\* )`)

func languageOf(file *script.File) command.Language {
	return command.LanguageOf(file.Path, file.Text, "")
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

// shortNames are what scripts write for two fields, and can mean nothing else.
var shortNames = map[string]string{"context": "additional_context", "followup": "followup_message"}

// replyEdits renames a field of a reply where its values suit the right name too.
func (h scriptedHook) replyEdits(slip host.Slip) []diag.Edit {
	suits := host.SameName(slip.Field, slip.Meant) || shortNames[slip.Field] == slip.Meant
	if slip.Meant == "permission" && (slip.Field == "decision" || slip.Field == "action") {
		suits = h.alwaysReplies(slip.Field, h.event.Permissions) && !h.replies(slip.Meant)
	}
	if !suits {
		return nil
	}
	var places []script.Place
	for _, output := range h.Outputs {
		for _, f := range output.Fields {
			if f.Name == slip.Field && !output.Stderr {
				places = append(places, f.Place)
			}
		}
	}
	return rename(places, host.Leaf(slip.Field), host.Leaf(slip.Meant))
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

// rename returns the edits that give a name another spelling at some places, or none unless it stands at each.
// Whether anything else depends on the old name is for the proof of --fix to find out.
func rename(places []script.Place, old, name string) (edits []diag.Edit) {
	for _, at := range lists.Distinct(places) {
		if _, found := wordAt(at, old); !found {
			return nil
		}
		edits = append(edits, diag.Edit{File: at.File.Path, Start: at.Offset, End: at.Offset + len(old), Text: name})
	}
	return edits
}

var (
	exitCall = pattern.Lazy(`^(?:\w+\.)?exit[ (] *([13-9])\b`)
	// A hook that says this refuses. The looser words that suffice for a warning do not suffice to start blocking.
	saysRefused = pattern.Lazy(`(?i)\b(blocked|denied|refused|refusing|rejected|forbidden|not allowed)\b`)
)

// exitEdits makes an exit block, if it is in the hook's one script and every way to it plainly refuses.
func (h scriptedHook) exitEdits(exit script.Exit) []diag.Edit {
	if !h.event.Blocks || len(h.Scripts) != 1 || exit.File != h.Scripts[0] || len(h.siblings()) > 0 {
		return nil
	}
	for _, other := range h.Exits {
		if other.Place == exit.Place && other.Code == exit.Code && (other.OnError || !h.plainlyRefuses(other)) {
			return nil
		}
	}
	// The place is that of the call, or of its argument.
	code, at := strconv.Itoa(exit.Code), exit.Place
	if call := exitCall().FindStringSubmatchIndex(at.File.Text[at.Offset:]); call != nil {
		at.Offset += call[2]
	}
	word, found := wordAt(at, code)
	if !found || !endsInExit().MatchString(word.before) {
		return nil
	}
	return rename([]script.Place{at}, code, strconv.Itoa(host.ExitBlocks))
}

var endsInExit = pattern.Lazy(`\bexit[ (] *$`)

// plainlyRefuses reports whether a refusal is printed on the way to an exit, and on no way to success.
func (h scriptedHook) plainlyRefuses(exit script.Exit) bool {
	return slices.ContainsFunc(h.ownOutputs(exit), func(output *script.Output) bool {
		denies := slices.ContainsFunc(output.Fields, func(f script.Field) bool {
			return host.Decides(f.Name) && !f.Varies && len(f.Values) == 1 && f.Values[0].Text != "ask" &&
				host.Refuses(f.Name, valueOf(f.Values[0]))
		})
		return denies || saysRefused().MatchString(output.Text) && !guess.GivesUp.Holds(output.Text)
	})
}

var openingComments = pattern.Lazy(`^#!.*\n(?:#.*\n)*`)

// folderEdits has a shell script go to the project, if every hook that loads it was written to start there.
// Other hosts do not set the variable, so for them it stays where it is.
func (h scriptedHook) folderEdits() []diag.Edit {
	if len(h.Scripts) == 0 {
		return nil
	}
	file := h.Scripts[0]
	start := len(openingComments().FindString(file.Text))
	if start == 0 || languageOf(file) != command.Shell {
		return nil
	}
	for _, hook := range h.pass.hooksLoading(file) {
		if !expectsProject(hook, file) {
			return nil
		}
	}
	line := fmt.Sprintf("cd \"${%s:-.}\"\n", h.event.Host.VariableFor(host.HoldsProject))
	return []diag.Edit{{File: file.Path, Start: start, End: start, Text: line, Widens: true, Wakes: true}}
}

// expectsProject reports whether a hook of Claude Code does no more than start a script by its full path.
// Then each relative path in the script means the project, and $0 still leads to the script after a cd.
func expectsProject(hook *survey.Hook, file *script.File) bool {
	runs := hook.Probed.Runs
	return hook.Claude && len(runs) == 1 && runs[0].Script == file.Path && filepath.IsAbs(runs[0].Written)
}
