package check

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/text/pattern"
)

// comparisonEdits makes each test for another host's name of a tool or an event accept the name that is sent too.
func (h scriptedHook) comparisonEdits(c script.Comparison, sent string) []diag.Edit {
	// Claude Code has a Write of its own, which would then pass for an Edit.
	if !isCursor(h.pass.Host) || c.AnyCase || sent == "Write" || h.mayTellHostsBy(c) {
		return nil
	}
	var followed []script.Place
	var subjects []string
	for _, other := range h.Comparisons {
		if other.Field != c.Field || other.Text != c.Text {
			continue
		}
		word, found := wordAt(other.Place, c.Text)
		if !found {
			return nil
		}
		_, subject, known := acceptToo(word, sent)
		if !known {
			return nil
		}
		followed, subjects = append(followed, other.Place), append(subjects, subject)
	}
	// A test behind the first may be out of reach for now. One that is left would keep the hook half dead, unnoticed.
	var edits []diag.Edit
	for _, use := range h.usesOf(c.Text) {
		edit, subject, known := acceptToo(use, sent)
		switch {
		case known && (slices.Contains(followed, use.Place) || subject != "" && slices.Contains(subjects, subject)):
			edits = append(edits, edit)
		case !use.isNoTest():
			return nil
		}
	}
	return edits
}

// mayTellHostsBy reports whether a test may choose the way for each host, so that the way it takes now is the right one.
func (h scriptedHook) mayTellHostsBy(c script.Comparison) bool {
	if c.Field == "tool_name" {
		return h.replies("permission") && h.Mentions("hookSpecificOutput")
	}
	return slices.ContainsFunc(h.Exits, exitBlocks) ||
		slices.ContainsFunc(h.possibleReplies(), func(reply possibleReply) bool {
			return len(reply.Reply) > 0 || reply.Effect.Stops()
		})
}

var (
	startsValue = pattern.Lazy(`(hookEventName\\?['"]?:|[\w'"] (\|\||//|\?\?)) *\\?['"]$`)
	endsInWord  = pattern.Lazy(`\pL $`)
	startsWord  = pattern.Lazy(`^ \pL`)
)

// isNoTest reports whether a name is a default, the event's name in a reply, or a word in a sentence.
func (w wordInLine) isNoTest() bool {
	return startsValue().MatchString(w.before) || endsInWord().MatchString(w.before) && startsWord().MatchString(w.after)
}

// acceptToo widens a test against a word. It also returns the code of what is tested, if that is in sight.
func acceptToo(w wordInLine, name string) (edit diag.Edit, subject string, known bool) {
	for _, form := range testForms[languageOf(w.File)] {
		left, right := form.before().FindStringSubmatch(w.before), form.after().FindStringSubmatch(w.after)
		if left == nil || right == nil || strings.HasPrefix(strings.TrimSpace(w.before), "for ") {
			continue
		}
		if len(left) > 2 {
			subject = left[2]
		}
		code := strings.NewReplacer("OLD", left[1]+w.word+right[1], "NEW", left[1]+name+right[1], "SUBJECT", subject,
			"BOTH", w.quote()+w.word+w.quote()+", "+w.quote()+name+w.quote()).Replace(form.code)
		return w.widen(len(left[1]), len(right[1]), code), subject, true
	}
	return diag.Edit{}, "", false
}

// A testForm is a way to write a test against a name, by the patterns on each side of the name. Their first groups
// are replaced with it, and a second group is the SUBJECT. In the new code, OLD is what was there, NEW the same
// with the other name, and BOTH the two names in quotes.
type testForm struct {
	before, after func() *regexp.Regexp
	code          string
}

func test(before, after, code string) testForm {
	return testForm{pattern.Lazy(before + "$"), pattern.Lazy("^" + after), code}
}

const (
	operand   = `(\w+(?:\??\.\w+)*)`
	variable  = `("\$\w+"|"\$\{\w+\}")`
	moreNames = `(?:['"]\w+['"], *)*`
	// What may stand beside a test in JavaScript, and what follows one in Python.
	jsStart, jsEnd = `(?:\(|&&|\|\||\w =|\breturn) *`, ` *(?:\)|&&|\|\||;|\? )`
	pythonEnd      = ` *(?:[:)]|(?:and|or|else)\b|$)`
	pythonOperand  = `(\w+(?:\.get\(['"]\w+['"]\)|\[['"]\w+['"]\])?)`
	pythonStart    = `\b(?:if|elif|and|or) +`
)

var javaScriptTests = []testForm{
	test(`\bif \((`+operand+` ?===? ?['"])`, `(['"])\)`, "OLD || NEW"),
	test(`\bif \((`+operand+` ?!==? ?['"])`, `(['"])\)`, "OLD && NEW"),
	test(jsStart+`(`+operand+` ?===? ?['"])`, `(['"])`+jsEnd, "(OLD || NEW)"),
	test(jsStart+`(`+operand+` ?!==? ?['"])`, `(['"])`+jsEnd, "(OLD && NEW)"),
	test(`^\s*(case ['"])`, `(['"]:)`, "NEW OLD"),
	test(`[(!] *\[`+moreNames+`(['"])`, `(['"])(?:, *['"]\w+['"])*\]\.includes\(`, "BOTH"),
}

var testForms = map[command.Language][]testForm{
	command.JavaScript: javaScriptTests,
	command.TypeScript: javaScriptTests,
	command.Python: {
		test(pythonStart+`(`+pythonOperand+` ?== ?['"])`, `(['"])`+pythonEnd, "SUBJECT in (BOTH)"),
		test(pythonStart+`(`+pythonOperand+` ?!= ?['"])`, `(['"])`+pythonEnd, "SUBJECT not in (BOTH)"),
		test(` in [(\[{]`+moreNames+`(['"])`, `(['"]) *[,\]}]`, "BOTH"),
		test(` in \(['"]\w+['"], *`+moreNames+`(['"])`, `(['"])\)`, "BOTH"),
	},
	command.Shell: {
		test(`\[\[ (`+variable+` ==? ['"]?)`, `(['"]?) \]\]`, "OLD || NEW"),
		test(`\[\[ (`+variable+` != ['"]?)`, `(['"]?) \]\]`, "OLD && NEW"),
		test(`\b(?:if|elif) (\[ `+variable+` ==? ['"]?)`, `(['"]? \]); then`, "OLD || NEW"),
		test(`\b(?:if|elif) (\[ `+variable+` != ['"]?)`, `(['"]? \]); then`, "OLD && NEW"),
		test(`^\s*(\[ `+variable+` ==? ['"]?)`, `(['"]? \]) (?:&&|\|\|) `, "OLD || NEW"),
		test(`^\s*(\[ `+variable+` != ['"]?)`, `(['"]? \]) (?:&&|\|\|) `, "OLD && NEW"),
		test(`^\s*(?:"?\w+"? *\| *)*("?)`, `("?)(?: *\| *"?\w+"?)*\)`, "OLD|NEW"),
	},
}
