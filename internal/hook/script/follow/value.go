package follow

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/text/lists"
)

type kind uint8

const (
	unknown  kind = iota
	null          // also undefined, None and an unset variable
	boolean       // text is "true" or "false"
	number        // text holds the digits
	status        // a command's exit code in text, or "" if it is not known
	text          // a text that is known in full
	regex         // a regular expression
	template      // a text made of parts, of which some are not known
	document      // the content of the text file that text names
	encoded       // parts[0] as JSON text
	field         // the payload, or the part of it that read names
	list          // of parts
	object        // with members
	function      // with code; parts[0], if any, is the object that it is a method of
	class         // with members
	library       // something that the language or a dependency provides; text is its dotted name
	pending       // what load returns; only variables and members hold one
	union         // one of parts
)

// value is what is known of a value. Only lists and objects change once they are made.
type value struct {
	kind kind
	// open says that a list or an object may hold more than is known.
	open bool
	// asSent says that the payload's text has been through nothing that could remove a byte-order mark.
	asSent  bool
	present bool // a field that the host always sends
	// anyCase says that the letter case of a field has been changed.
	anyCase bool
	// isArguments says that a list holds the arguments that the hook's command gives.
	isArguments bool
	// altered says that a field or a document has been through something that may have cut or escaped it.
	altered bool
	// drained says that the payload's text comes from a stdin that was read to its end before.
	drained bool
	// isStartFolder says that a path is that of the working directory, which the hook has not changed.
	isStartFolder bool

	text    string
	at      script.Place
	parts   []*value
	members *scope
	code    *closure
	load    func() *value

	read     *script.Read  // the field of the payload that it is
	variable string        // the variable of the environment that it is, or whose presence it tells
	input    *script.Input // the variable that it is, if nothing sets that
	after    *moment       // when it was returned
}

var (
	anything   = &value{kind: unknown}
	nothing    = &value{kind: null}
	absent     = &value{kind: null} // a field that the payload lacks
	emptyText  = &value{kind: text}
	yesValue   = &value{kind: boolean, text: "true"}
	noValue    = &value{kind: boolean, text: "false"}
	success    = &value{kind: status, text: "0"}
	someStatus = &value{kind: status}
)

func textAt(s string, at script.Place) *value { return &value{kind: text, text: s, at: at} }

func listOf(items ...*value) *value { return &value{kind: list, parts: items} }

func newObject() *value { return &value{kind: object, members: &scope{}} }

func libraryValue(name string) *value { return &value{kind: library, text: name} }

func numberOf(n int) *value { return &value{kind: number, text: strconv.Itoa(n)} }

func encode(v *value) *value { return &value{kind: encoded, parts: []*value{v}} }

func (v *value) clone() *value {
	copied := *v
	return &copied
}

// options returns the things that the value may be.
func (v *value) options() []*value {
	if v.kind == union {
		return v.parts
	}
	return []*value{v}
}

// each applies a function to every option, and joins the results.
func (v *value) each(apply func(*value) *value) *value {
	if v.kind != union {
		return apply(v)
	}
	return join(lists.Map(v.parts, apply)...)
}

// only returns the options that pass a test, or nil if none does.
func (v *value) only(keep func(*value) bool) *value {
	if kept := lists.Filter(v.options(), keep); len(kept) > 0 {
		return join(kept...)
	}
	return nil
}

// mayBe reports whether some option passes a test.
func (v *value) mayBe(test func(*value) bool) bool { return slices.ContainsFunc(v.options(), test) }

// where returns the options with which a condition may have an answer, or nil if there are none.
func (v *value) where(wanted answer) *value {
	return v.only(func(option *value) bool { return option.truth() != wanted.not() })
}

// given returns the options that are not null, or nil if there are none.
func (v *value) given() *value {
	return v.only(func(option *value) bool { return option.kind != null })
}

func (v *value) isScalar() bool { return null <= v.kind && v.kind <= text }

// isPayload reports whether the value is the whole payload, parsed or as text.
func (v *value) isPayload() bool {
	if v.kind == encoded {
		return v.parts[0].mayBe((*value).isPayload)
	}
	return v.kind == field && len(v.read.Path) == 0
}

func (v *value) isEmpty() bool {
	switch v.kind {
	case null:
		return true
	case text:
		return v.text == "" || v.text == "{}"
	case object:
		return len(v.members.names) == 0 && len(v.parts) == 0
	}
	return false
}

func (v *value) same(other *value) bool {
	if v == other {
		return true
	}
	alike := v.kind == other.kind && v.text == other.text && v.read == other.read && v.after == other.after &&
		v.altered == other.altered && v.input == other.input
	return alike && (v.isScalar() || v.kind == unknown || v.kind == library || v.kind == field)
}

// maxOptions bounds a union. What does not fit in is unknown.
const maxOptions = 32

// join returns a value that may be any of the given ones, of which nil ones are left out.
func join(values ...*value) *value {
	if len(values) == 1 && values[0] != nil {
		return values[0]
	}
	var options []*value
	certain := false
	for _, v := range values {
		if v == nil {
			continue
		}
		for _, option := range v.options() {
			if len(options) >= maxOptions && option.read == nil {
				option = anything
			}
			if len(options) < 2*maxOptions && !slices.ContainsFunc(options, option.same) {
				options = append(options, option)
			}
			certain = certain || option.isPayload() || option.kind == text && option.read != nil
		}
	}
	if certain {
		// Cursor always sends a payload, so what a script keeps for the lack of one does not come into play.
		options = slices.DeleteFunc(options, (*value).isEmpty)
	}
	switch len(options) {
	case 0:
		return nothing
	case 1:
		return options[0]
	}
	return &value{kind: union, parts: options}
}

// maxParts bounds a template or a list.
const maxParts = 200

// concat returns the text that some values make together.
func concat(values ...*value) *value {
	var parts []*value
	for _, v := range values {
		switch {
		case v.kind == null, v.kind == text && v.text == "":
		case v.kind == template:
			parts = append(parts, v.parts...)
		default:
			parts = append(parts, v)
		}
	}
	switch {
	case len(parts) == 0:
		return emptyText
	case len(parts) == 1:
		return parts[0]
	case len(parts) > maxParts:
		parts = append(parts[:maxParts:maxParts], anything)
	}
	return &value{kind: template, parts: parts}
}

// separated is concat with a separator between the values.
func separated(values []*value, separator *value) *value {
	var parts []*value
	for _, v := range values {
		parts = append(parts, separator, v)
	}
	return concat(parts[min(1, len(parts)):]...)
}

func spaced(values []*value) *value { return separated(values, textAt(" ", script.Place{})) }

// trimmed returns a text without the blank parts at its ends, so that a value with a line end is the value.
func (v *value) trimmed() *value {
	return v.each(func(option *value) *value {
		if option.kind == text && option.read == nil {
			result := textAt(strings.TrimRight(option.text, " \r\n"), option.at)
			result.isStartFolder = option.isStartFolder
			return result
		}
		if option.kind != template {
			return option
		}
		parts := option.parts
		blank := func(part *value) bool { return part.kind == text && strings.TrimSpace(part.text) == "" }
		for len(parts) > 0 && blank(parts[0]) {
			parts = parts[1:]
		}
		for len(parts) > 0 && blank(parts[len(parts)-1]) {
			parts = parts[:len(parts)-1]
		}
		return concat(parts...)
	})
}

// holdsPayload reports whether the whole payload is the value, or lies near its surface.
func (v *value) holdsPayload() bool { return v.holdsPayloadWithin(3) }

func (v *value) holdsPayloadWithin(depth int) bool {
	if v.isPayload() || depth == 0 {
		return v.isPayload()
	}
	holds := func(part *value) bool { return part.holdsPayloadWithin(depth - 1) }
	if v.kind == object && len(v.members.names) < 12 && slices.ContainsFunc(v.members.values(), holds) {
		return true
	}
	return v.kind != function && len(v.parts) <= maxOptions && slices.ContainsFunc(v.parts, holds)
}

// answer is the outcome of a test.
type answer uint8

const (
	maybe answer = iota
	yes
	no
)

func answerOf(holds bool) answer {
	if holds {
		return yes
	}
	return no
}

func (a answer) not() answer { return [...]answer{maybe: maybe, yes: no, no: yes}[a] }

func (a answer) value() *value { return [...]*value{maybe: anything, yes: yesValue, no: noValue}[a] }

// forAll returns the answer on which all options agree, or maybe.
func (v *value) forAll(test func(*value) answer) answer {
	options := v.options()
	first := test(options[0])
	for _, option := range options[1:] {
		if test(option) != first {
			first = maybe
		}
	}
	return first
}

// truth says whether a condition with this value holds.
func (v *value) truth() answer {
	switch v.kind {
	case union:
		return v.forAll((*value).truth)
	case null:
		return no
	case boolean:
		return answerOf(v.text == "true")
	case number:
		return answerOf(v.text != "0")
	case status:
		if v.text != "" {
			return answerOf(v.text == "0")
		}
	case text:
		return answerOf(v.text != "")
	case template:
		if slices.ContainsFunc(v.parts, func(part *value) bool { return part.kind == text }) {
			return yes
		}
	case encoded, function, class, regex:
		return yes
	case field:
		if len(v.read.Path) == 0 || v.present {
			return yes
		}
	}
	return maybe
}
