package follow

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/hook/script/guess"
	"github.com/hookproof/hookproof/internal/hook/script/ir"
	"github.com/hookproof/hookproof/internal/text/pattern"
)

func (e *evaluator) evalTest(n *ir.Node) *value {
	decoded := len(e.summary.Decoded)
	left, right := e.eval(n.Kid(0)), e.eval(n.Kid(1))
	if n.Kid(0).Is(ir.Call) && n.Kid(0).Kid(0).Text == "typeof" && right.text == "object" {
		e.summary.Decoded = e.summary.Decoded[:decoded] // to ask for an object is not to deal with a text
	}
	e.noteTest(n.Kind, left, right) // as the script writes it, with each side whole
	switch n.Kind {
	case ir.Equal:
		e.noteTest(ir.Equal, right, left)
	case ir.In:
		e.noteTest(inText, right, left)
	}
	return e.compare(n.Kind, left, right).value()
}

// compare answers a test of one of the kinds Equal, In, Match and Glob.
func (e *evaluator) compare(how ir.Kind, left, right *value) answer {
	if how != ir.In && left.kind == union && e.isOtherHost(right) {
		return no
	}
	return left.forAll(func(left *value) answer {
		return right.forAll(func(right *value) answer {
			if !e.spend(1) {
				return maybe
			}
			switch how {
			case ir.In:
				return e.contains(right, left)
			case ir.Match, ir.Glob:
				return e.matches(how, left, right)
			default:
				e.noteComparison(left, right)
				e.noteComparison(right, left)
				return e.equal(left, right)
			}
		})
	})
}

// isName reports whether a value is the name of the event or of the tool.
func (v *value) isName() bool {
	return v.read != nil && len(v.read.Path) == 1 && (v.read.Path[0] == eventField || v.read.Path[0] == toolField)
}

var wordInPattern = pattern.Lazy(`[A-Za-z_]{2,}`)

// noteComparison records each word of a text or pattern that the name of the event or of the tool is tested against.
func (e *evaluator) noteComparison(subject, other *value) {
	if !subject.isName() || other.read != nil {
		return
	}
	for _, spelling := range e.spellings(other) {
		plain := strings.ReplaceAll(spelling.text, `\b`, "  ")
		for _, span := range wordInPattern().FindAllStringIndex(plain, maxOptions) {
			word := plain[span[0]:span[1]]
			comparison := script.Comparison{
				Place: spelling.locate(span[0], e.via).Find(word), Field: subject.read.Path[0], Text: word,
				AnyCase: subject.anyCase || e.unit.language == command.PowerShell,
			}
			if len(e.summary.Comparisons) < maxParts && !slices.Contains(e.summary.Comparisons, comparison) {
				e.summary.Comparisons = append(e.summary.Comparisons, comparison)
			}
		}
	}
}

// isOtherHost reports whether a value is the name of another agent, which is taken not to be the one that runs the hook.
func (e *evaluator) isOtherHost(v *value) bool {
	name, _ := v.constant()
	own := strings.HasPrefix(name, e.env.Agent().ID)
	return !own && e.prunes(guess.OtherHostsName, name, v.start(e.via), "the branch for "+name)
}

// equal compares two values that are no unions.
func (e *evaluator) equal(left, right *value) answer {
	if right.kind == field || left.kind == null {
		left, right = right, left
	}
	a, knownA := left.constant()
	b, knownB := right.constant()
	switch {
	case left.kind == field && left.isName() && knownB && e.env.Agent().IsForeignTool(b) && !e.lacks(left.read):
		return no
	case e.asSent && knownA && knownB && slices.Contains([]string{"None", "undefined"}, a+b):
		return maybe // an absent field may have been printed as that
	case left.kind == unknown && e.isOtherHost(right), right.kind == unknown && e.isOtherHost(left):
		return no
	case left.kind == object && right.kind == object:
		if left == right || e.unit.language.IsJavaScript() {
			return answerOf(left == right)
		}
	case right.kind == null && left.kind != null && e.unit.language != command.Shell:
		if left.isScalar() || left.truth() == yes || left.kind == object || left.kind == list {
			return no
		}
	case knownA && knownB && e.unit.language == command.PowerShell:
		return answerOf(strings.EqualFold(a, b))
	case knownA && knownB:
		return answerOf(a == b)
	case knownB && b == "" && right.kind == text && left.truth() == yes:
		return no
	}
	return maybe
}

func (e *evaluator) contains(container, item *value) answer {
	name, known := item.constant()
	switch container.kind {
	case list:
		result := answerOf(false)
		if container.open {
			result = maybe
		}
		for _, element := range container.parts {
			if found := e.compare(ir.Equal, item, element); found == yes && !container.open {
				result = yes
			} else if found != no && result == no {
				result = maybe
			}
		}
		return result
	case object, library:
		if found := e.memberOf(container, item, e.via); found.kind == null {
			return no
		} else if known && found.truth() == yes {
			return yes
		}
	case field:
		if len(container.read.Path) == 0 || container.read.Name() == "tool_input" {
			if e.readField(container, item, e.via).truth() == yes {
				return yes
			}
		}
	default:
		e.search(container, item)
	}
	e.noteComparison(container, item)
	if whole, isKnown := container.constant(); isKnown && known {
		return answerOf(strings.Contains(whole, name))
	}
	return maybe
}

func (e *evaluator) matches(how ir.Kind, subject, expression *value) answer {
	e.noteComparison(subject, expression)
	if found := e.search(subject, expression); found != nil {
		groups := &value{kind: list, open: true, parts: []*value{found}}
		e.setVariable("$matches", groups, ir.Assign)
		e.setVariable("BASH_REMATCH", groups, ir.Assign)
		return maybe
	}
	wanted, known := expression.constant()
	if how == ir.Glob && known && wanted == "*" {
		return yes
	}
	if how == ir.Glob && known && !strings.ContainsAny(wanted, "*?[(") {
		return e.equal(subject, expression)
	}
	given, isKnown := subject.constant()
	if !known || !isKnown || len(wanted) > maxParts {
		return maybe
	}
	test := func(wanted, given string) (bool, error) {
		if how == ir.Match {
			e.spend(20)
			return regexp.MatchString(wanted, given)
		}
		// A shell's star also matches slashes.
		return path.Match(strings.ReplaceAll(wanted, "/", "\x01"), strings.ReplaceAll(given, "/", "\x01"))
	}
	// Flags are not followed, so the answer must not depend on letter case.
	exact, err := test(wanted, given)
	if loose, _ := test(strings.ToLower(wanted), strings.ToLower(given)); err != nil || exact != loose ||
		how == ir.Glob && strings.Contains(wanted, "(") {
		return maybe
	}
	return answerOf(exact)
}
