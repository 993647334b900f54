package secret

import (
	"slices"
	"sort"
	"strings"
	"unicode"
)

const (
	// shortest keeps a value such as the "abc" of KEY=abc from being hidden all over a text.
	shortest = 6
	// maxDepth is how many levels of quoting are undone.
	maxDepth = 8
)

// Values is a set of secrets, decoded. The zero value is empty.
type Values struct {
	all     map[string]bool
	lengths map[string][]int // by the first bytes of a value, so that one pass over a text finds all values
	learnt  map[learning][]Span
}

// learning is a text, and the depth of quoting at which it was met.
type learning struct {
	text  string
	depth int
}

// In returns the secrets of a text, for masking another that may repeat them.
func In(text string) *Values {
	values := new(Values)
	values.learn(text)
	return values
}

// Add adds the secrets of a text.
func (v *Values) Add(text string) { v.learn(text) }

// AddEnvironment adds the secrets among NAME=value pairs.
func (v *Values) AddEnvironment(environ []string) {
	for _, pair := range environ {
		name, value, _ := strings.Cut(pair, "=")
		if isSecretName(name) && !harmless(value) {
			v.add(value)
		}
		v.learn(value)
	}
}

// Mask replaces the values in text, and the text's own secrets. The set may be nil.
func (v *Values) Mask(text string) string {
	return Hide(text, merge(append(Find(text), v.find(text)...)))
}

// AddAndMask is Add and then Mask, for a series of texts that may have long parts in common.
func (v *Values) AddAndMask(text string) string { return Hide(text, v.addAndFind(text)) }

// addAndFind adds the secrets of a text, and returns where any value of the set stands in it.
func (v *Values) addAndFind(text string) []Span {
	spans := v.learn(text)
	return merge(append(spans, v.find(text)...))
}

// add takes a value, and those parts of it that look random: a message may quote
// one line of it, or what is left where another shell would split it.
func (v *Values) add(value string) {
	v.addWhole(value)
	separates := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for part := range strings.FieldsFuncSeq(value, separates) {
		if strings.ContainsFunc(part, unicode.IsDigit) && !isNumber(part) {
			v.addWhole(part)
		}
	}
}

func (v *Values) addWhole(value string) {
	if len(value) < shortest || strings.HasSuffix(value, "(") { // the latter is a call, cut off at its argument
		return
	}
	if v.all == nil {
		v.all, v.lengths = map[string]bool{}, map[string][]int{}
	}
	v.all[value] = true
	if start := value[:shortest]; !slices.Contains(v.lengths[start], len(value)) {
		v.lengths[start] = append(v.lengths[start], len(value))
	}
}

// learn adds the values that a name or a shape in text gives away, and returns where they are.
func (v *Values) learn(text string) []Span { return v.learnAt(text, 0) }

// learnAt searches each text once: the commands of a pack often share one long quoted program.
func (v *Values) learnAt(text string, depth int) []Span {
	if depth > maxDepth || !mayHoldSecret(text) {
		return nil
	}
	spans, known := v.learnt[learning{text, depth}]
	if !known {
		spans = v.search(text, depth)
		if v.learnt == nil {
			v.learnt = map[learning][]Span{}
		}
		v.learnt[learning{text, depth}] = spans
	}
	return slices.Clone(spans)
}

func (v *Values) search(text string, depth int) []Span {
	var spans, decoded []Span
	var args arguments
	for w := range words(text) {
		if w.nested && len(w.pieces) > 0 {
			start := w.commandStart()
			for _, span := range v.learnAt(w.text[start:], depth+1) {
				spans = append(spans, w.spelling(Span{start + span.Start, start + span.End})...)
			}
			decoded = append(decoded, Span{w.pieces[0].spelt.Start, w.pieces[len(w.pieces)-1].spelt.End})
		}
		if w.isCode {
			continue
		}
		if start, ok := args.next(w); ok {
			v.add(w.text[start:])
			spans = append(spans, w.spelling(Span{start, len(w.text)})...)
		}
	}
	decoded = merge(decoded)
	for _, m := range slices.Concat(namedValues(text), urlCredentials(text), knownShapes(text)) {
		value := text[m.value.Start:m.value.End]
		// A value with escapes, such as \$TOKEN, has been judged better in the decoded word.
		judged := strings.Contains(value, `\`) && !strings.HasSuffix(text[:m.value.Start], `"`) &&
			inOne(decoded, m.mark, m.value.Start)
		if !judged {
			v.add(value)
			spans = append(spans, m.value)
		}
	}
	return spans
}

// A match is a secret in a text as it stands.
type match struct {
	mark  int // the offset of the name or scheme that gives it away
	value Span
}

// inOne reports whether two offsets lie in the same of some ordered spans.
func inOne(spans []Span, first, second int) bool {
	i := sort.Search(len(spans), func(i int) bool { return spans[i].End > second })
	return i < len(spans) && spans[i].Start <= first
}

// find returns where the values stand in text, in any spelling.
func (v *Values) find(text string) []Span {
	if v == nil || len(v.all) == 0 {
		return nil
	}
	return v.findAt(text, 0)
}

func (v *Values) findAt(text string, depth int) []Span {
	var spans []Span
	for i := 0; i+shortest <= len(text); i++ {
		end := i
		for _, length := range v.lengths[text[i:i+shortest]] {
			if i+length <= len(text) && v.all[text[i:i+length]] {
				end = max(end, i+length)
			}
		}
		if end > i {
			spans = append(spans, Span{i, end})
			i = end - 1
		}
	}
	if depth < maxDepth && len(text) > shortest && strings.ContainsAny(text, `"'\`) {
		for w := range words(text) {
			if w.nested {
				spans = append(spans, w.spelling(v.findAt(w.text, depth+1)...)...)
			}
		}
	}
	return spans
}
