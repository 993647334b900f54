package follow

import (
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/hook/script/ir"
	"github.com/hookproof/hookproof/internal/text/pattern"
)

// This file notes what a hook tests its subjects against: the payload's fields, and the lines of a transcript.

// The tests that the intermediate form writes as calls, beside its own kinds of test.
const (
	inText        = ir.Concat // the subject holds a text
	startsText    = ir.Text   // it starts with one
	startsPattern = ir.Regex  // a regular expression matches at its start
)

// speaker is the member of unknown data by which Claude Code's transcripts say whose turn a line is.
const speakerMember = "type"

var (
	speaker          = &value{kind: unknown, text: speakerMember}
	speakerInPattern = pattern.Lazy(`"type\\?"[^"]{1,24}"(user|assistant)\\?"`)
)

// noteTest records a test of a subject against a text or a pattern, or with ir.In against the elements of a list.
func (e *evaluator) noteTest(how ir.Kind, subject, other *value) {
	if other.kind == list {
		other = e.element(other, e.via)
	} else if how == ir.In {
		return
	}
	subject = subject.trimmed()
	for _, option := range subject.options() {
		if option.input != nil {
			option.input.Tested = true
		}
	}
	ofPayload := subject.mayBe(func(option *value) bool { return option.kind == field })
	if !ofPayload && subject.kind != unknown && subject.kind != union {
		return
	}
	isSpeaker, isPath := slices.Contains(subject.options(), speaker), e.isFilePath(subject)
	for _, option := range other.options() {
		if option.kind != text && option.kind != template && option.kind != regex {
			continue
		}
		s := e.spellings(option)[0]
		at := s.locate(0, e.via)
		if relative := relativeStart(how, s.text); (isPath || relative != "") && len(e.summary.PathTests) < maxParts {
			if !isPath {
				relative = ""
			}
			e.summary.PathTests = append(e.summary.PathTests,
				script.PathTest{Place: at, Text: s.text, Relative: relative})
		}
		switch {
		case slices.Contains([]string{"", "null", "None", "undefined"}, s.text):
		case ofPayload:
			e.tests++
			e.summary.TestsPayload = true
		case isSpeaker && (s.text == "user" || s.text == "assistant"),
			strings.Contains(s.text, speakerMember) && speakerInPattern().MatchString(s.text):
			e.fault(script.SpeakerTest, at, speakerMember)
		}
	}
}

// isFilePath reports whether a value is the payload's file path as it was sent, unless it is empty.
func (e *evaluator) isFilePath(v *value) bool {
	found := false
	for _, option := range v.options() {
		switch {
		case option.isEmpty():
		case option.kind != field || option.altered:
			return false
		case option.read.Name() == "file_path", option.read.Name() == "tool_input.file_path":
			found = true
		}
	}
	return found
}

var (
	// relativeName matches the start of a path such as src/, .env or package.json.
	relativeName = pattern.Lazy(`^(\.[A-Za-z][\w.-]*/?|[A-Za-z][\w-]*(/|\.\w[\w.-]*/?))`)
	// anchoredName matches a regular expression that wants a name, or one of several, at the very start.
	anchoredName = pattern.Lazy(
		`^\^(?:\((?:\?:)?([\w.-]+/?)(?:\|[\w.][\w./-]*)*\)([/.]\w*|$|[^?*{])|([\w.][\w./-]+))`)
)

// relativeStart returns the relative name with which a path must start to pass a test, or "".
func relativeStart(how ir.Kind, wanted string) string {
	switch how {
	case inText:
		return ""
	case startsPattern:
		return relativeStart(ir.Match, "^"+strings.TrimPrefix(wanted, "^"))
	case ir.Match:
		if strings.HasPrefix(wanted, "^.") { // any character, a slash too
			return ""
		}
		match := anchoredName().FindStringSubmatch(strings.NewReplacer(`\.`, ".", `\/`, "/").Replace(wanted))
		if match == nil {
			return ""
		}
		wanted = match[1] + match[2] + match[3]
	default:
	}
	if !strings.ContainsAny(wanted, "./") { // as for most tests, and much faster than the pattern
		return ""
	}
	return relativeName().FindString(wanted)
}

// noteTestingMethod records the test that a method makes, while its owner is still whole.
func (e *evaluator) noteTestingMethod(owner *value, method string, c call) {
	switch method {
	case "startswith":
		e.noteTest(startsText, owner, c.arg(0))
	case "endswith":
		e.noteTest(inText, owner, c.arg(0))
	case "includes", "has", "contains":
		e.noteTest(inText, owner, c.arg(0))
		e.noteTest(ir.In, c.arg(0), owner)
	case "test", "exec", "search", "match":
		how := ir.Match
		if e.unit.language == command.Python && method == "match" {
			how = startsPattern
		}
		switch {
		case owner.kind == library:
			e.noteTest(how, c.arg(1), c.arg(0))
		case e.unit.language.IsJavaScript() && (method == "match" || method == "search"):
			e.noteTest(ir.Match, owner, c.arg(0))
		default:
			e.noteTest(how, c.arg(0), owner)
		}
	case "fnmatch":
		e.noteTest(ir.Glob, c.arg(0), c.arg(1))
	}
}
