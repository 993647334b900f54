package follow

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/script/ir"
	"github.com/hookproof/hookproof/internal/text/pattern"
)

func isPromiseMethod(name string) bool { return name == "then" || name == "catch" }

// method follows a call of a method that the language provides. Its name is in lower case, and owner is no union.
func (e *evaluator) method(owner *value, name string, c call) *value {
	switch name {
	case "then":
		return e.callBack(c.arg(0), c.at, owner)
	case "catch":
		e.onError(c.arg(0), c.at)
		return owner
	case "get":
		return withDefault(e.member(owner, c.arg(0), c.at), c.arg(1))
	case "includes", "has":
		return e.compare(ir.In, c.arg(0), owner).value()
	}
	for _, family := range []func(*value, string, call) *value{e.collectionMethod, e.textMethod} {
		if result := family(owner, name, c); result != nil {
			return result
		}
	}
	e.summary.Acts = e.summary.Acts || strings.HasPrefix(name, "write")
	if owner.kind == unknown && len(e.summary.Gaps) > 0 { // it may be a module that was not read
		e.passOn(c.all()...)
	}
	e.unfollowed(owner)
	return e.callUnknown(c)
}

func (e *evaluator) collectionMethod(owner *value, name string, c call) *value {
	first := c.arg(0)
	switch {
	case owner.kind == list && (name == "push" || name == "append" || name == "add"):
		e.extend(owner, c.args...)
		return anything
	case owner.kind == list && name == "extend":
		e.extend(owner, e.element(first, c.at))
		return anything
	case owner.kind == list && name == "slice":
		if start, err := strconv.Atoi(first.text); err == nil && len(c.args) == 1 {
			return sliceFrom(owner, start)
		}
		return &value{kind: list, open: true, parts: owner.parts}
	case owner.kind == object && name == "update":
		e.merge(owner, first)
		e.merge(owner, namedObject(c))
		return nothing
	case owner.kind == object && name == "pop":
		removed := e.member(owner, first, c.at)
		e.setMember(owner, first, nothing)
		return removed
	case name == "join":
		return e.joinList(owner, first)
	}
	switch name {
	case "map", "foreach", "filter", "find", "some", "every":
		if first.kind != function && first.kind != library {
			return nil
		}
		element := e.element(owner, c.at)
		result := e.perhaps(func() *value { return e.callBack(first, c.at, element) })
		switch name {
		case "map":
			return &value{kind: list, open: true, parts: []*value{result}}
		case "filter":
			return &value{kind: list, open: true, parts: []*value{element}}
		case "find":
			return join(element, nothing)
		}
		return anything
	}
	return nil
}

// joinList joins the elements of a list. Python has the list as the argument, and the others as the owner.
func (e *evaluator) joinList(items, separator *value) *value {
	if e.unit.language == command.Python {
		items, separator = separator, items
	}
	return items.each(func(option *value) *value {
		switch {
		case option.kind != list:
			return edited(option)
		case option.holdsPayload() && len(option.parts) == 1:
			return option.parts[0]
		case option.open:
			// Any element may come first.
			return concat(e.element(option, e.via), anything)
		}
		return separated(option.parts, separator)
	})
}

func (e *evaluator) textMethod(owner *value, name string, c call) *value {
	first := c.arg(0)
	switch name {
	case "tostring", "read", "readtoend", "encode", "group":
		return owner
	case "trim", "strip", "lstrip", "rstrip", "trimend":
		if owner.kind == encoded && (e.unit.language != command.Python || len(c.args) > 0) {
			return edited(owner) // JavaScript counts a byte-order mark as a blank
		}
		if len(c.args) > 0 {
			return tidied(owner, first, nothing)
		}
		return owner.trimmed()
	case "tolowercase", "lower", "tolowerinvariant":
		return lowered(owner)
	case "replace", "slice", "substring", "decode", "removeprefix":
		if name == "decode" && first.holdsPayload() { // the owner is a TextDecoder
			return edited(first)
		}
		e.callUnknown(c)
		return tidied(owner, first, c.arg(1))
	case "test", "exec", "search", "match":
		subject, expression := first, owner
		if e.unit.language.IsJavaScript() && (name == "match" || name == "search") {
			subject, expression = owner, first
		}
		return e.regexMethod(subject, expression, name)
	case "startswith", "endswith":
		e.noteComparison(owner, first)
		whole, known := owner.constant()
		if part, isKnown := first.constant(); known && isKnown {
			return answerOf(name == "startswith" && strings.HasPrefix(whole, part) ||
				name == "endswith" && strings.HasSuffix(whole, part)).value()
		}
		return anything
	case "format":
		e.unfollowed(c.all()...)
		// Fields may be numbered or named, so only a single one is filled.
		if len(c.all()) == 1 && first.kind == field && len(singleField().FindAllString(owner.text, 2)) == 1 {
			return e.formatted(owner, fieldOfFormat(), c.args)
		}
		return e.formatted(owner, fieldOfFormat(), nil)
	case "resolve":
		return e.resolvePath(owner)
	case "read_text":
		return e.fileContent(owner)
	case "exists", "is_file":
		return e.exists(owner)
	}
	return nil
}

// tidied returns a text in which something is replaced. An empty text stays empty, and a path whose separators
// are changed, or whose leading "./" is cut, still starts with the project's folder.
func tidied(v, old, replacement *value) *value {
	separators := strings.Trim(old.text, `\`) == "" && replacement.text == "/"
	leadingDot := slices.Contains([]string{"./", `^\.\/`}, old.text)
	if v.kind == text && v.text == "" || v.kind == field && (separators || leadingDot) {
		return v
	}
	return edited(v)
}

func (e *evaluator) regexMethod(subject, expression *value, name string) *value {
	if found := e.search(subject, expression); found != nil {
		if e.unit.language == command.Python || name == "test" {
			return found
		}
		return &value{kind: list, open: true, parts: []*value{found}}
	}
	if result := e.compare(ir.Match, subject, expression); name == "test" {
		return result.value()
	}
	return anything
}

func lowered(v *value) *value {
	return v.trimmed().each(func(option *value) *value {
		if option.kind != text && option.kind != field {
			return edited(option)
		}
		option = option.clone()
		option.anyCase, option.text = true, strings.ToLower(option.text)
		return option
	})
}

var (
	fieldOfFormat = pattern.Lazy(`\{\{|\}\}|\{\w*\}|%[sdr]`)
	singleField   = pattern.Lazy(`\{0?\}|%s`)
	fieldOfPrintf = pattern.Lazy(`%%|%[-0-9.*]*[a-zA-Z]|\\[nt"\\]`)
)

// formatted fills the fields of a format with arguments, and past their end with unknown ones.
func (e *evaluator) formatted(format *value, fields *regexp.Regexp, args []*value) *value {
	var parts []*value
	pieces := []*value{format}
	if format.kind == template {
		pieces = format.parts
	}
	for _, p := range pieces {
		if p.kind != text || p.read != nil {
			parts = append(parts, p)
			continue
		}
		literal := func(s string, offset int) { parts = append(parts, textAt(s, p.at.Plus(offset))) }
		start := 0
		for _, span := range fields.FindAllStringIndex(p.text, maxParts) {
			literal(p.text[start:span[0]], start)
			switch found := p.text[span[0]:span[1]]; {
			case found[0] == '\\':
				literal(ir.Unescape(found), span[0])
			case found[0] == found[1]:
				literal(found[:1], span[0])
			case len(args) > 0:
				parts, args = append(parts, args[0]), args[1:]
			default:
				parts = append(parts, anything)
			}
			start = span[1]
		}
		literal(p.text[start:], start)
	}
	return concat(append(parts, args...)...)
}
