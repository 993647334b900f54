package secret

import (
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/text/pattern"
)

var (
	// In a settings file, a value needs no quotes: it is the rest of its line.
	settingsFile = pattern.Lazy(
		`(?m)^(?:---|\+\+\+) .*(?:\.(?:ya?ml|env|ini|cfg|conf|properties|npmrc)|/\.env\.[\w.]+)\r?$`)
	settingLine = pattern.Lazy(`^([ \t#-]*(?:export )?)["']?([\w.-]+)["']?[ \t]*[=:][ \t]*` +
		`(?:"(.*)"|'(.*)'|(.*?))(?:[ \t]+# .*)?\s*$`)
	// nestedLine is no value in YAML, but an entry, an item or a comment.
	nestedLine = pattern.Lazy(`^[-#]|:(?:\s|$)`)
	// keyLine is a line of a private key, whose BEGIN may lie outside the hunk.
	keyLine = pattern.Lazy(`(?m)^[ \t]*([A-Za-z0-9+/]{60,76}={0,2})\r?$`)
)

// MaskDiff masks a unified diff. It reads the old and the new text apart, since
// a name on an unchanged line belongs to both of the values below it. The whole
// files, if given, tell of the values whose names lie outside the hunks.
func MaskDiff(diff string, files ...string) string {
	values, isSettings := new(Values), settingsFile().MatchString(diff)
	inFiles := secretsByLine(files)
	sides := []word{side(diff, '+'), side(diff, '-')}
	var spans []Span
	for _, s := range sides {
		spans = append(spans, s.spelling(slices.Concat(values.learn(s.text), keyLines(s.text))...)...)
		start := 0
		for line := range strings.Lines(s.text) {
			for _, span := range inFiles[strings.TrimSuffix(line, "\n")] {
				spans = append(spans, s.spelling(Span{start + span.Start, start + span.End})...)
			}
			start += len(line)
		}
		if !isSettings {
			continue
		}
		for _, span := range settings(s.text) {
			values.add(s.text[span.Start:span.End])
			spans = append(spans, s.spelling(span)...)
		}
	}
	for _, s := range sides {
		spans = append(spans, s.spelling(values.find(s.text)...)...)
	}
	return Hide(diff, byLine(diff, merge(spans)))
}

// secretsByLine returns, by the text of a line, where in it a name or a shape gives a secret away.
func secretsByLine(files []string) map[string][]Span {
	found := map[string][]Span{}
	for _, text := range files {
		spans, start := byLine(text, merge(new(Values).learn(text))), 0
		for line := range strings.Lines(text) {
			var inLine []Span
			for ; len(spans) > 0 && spans[0].Start < start+len(line); spans = spans[1:] {
				inLine = append(inLine, Span{spans[0].Start - start, spans[0].End - start})
			}
			if inLine != nil {
				found[strings.TrimSuffix(line, "\n")] = inLine
			}
			start += len(line)
		}
	}
	return found
}

// side returns the text of a diff without its marks, and without the lines that have the other mark.
func side(diff string, other byte) word {
	d, start := decoder{source: diff}, 0
	for line := range strings.Lines(diff) {
		switch line[0] {
		case other, '\\':
		case '+', '-', ' ':
			d.read(start+1, start+len(line), nil)
		default:
			d.read(start, start+len(line), nil)
		}
		start += len(line)
	}
	return d.word()
}

// byLine takes the line ends and the indentation out of spans, so that a diff keeps its lines.
func byLine(text string, spans []Span) []Span {
	var parts []Span
	for _, span := range spans {
		start := span.Start
		for line := range strings.Lines(text[span.Start:span.End]) {
			if content := strings.TrimSpace(line); content != "" {
				at := start + strings.Index(line, content)
				parts = append(parts, Span{at, at + len(content)})
			}
			start += len(line)
		}
	}
	return parts
}

func keyLines(text string) []Span {
	var spans []Span
	for _, match := range keyLine().FindAllStringSubmatchIndex(text, -1) {
		span := lastOf(match)
		if line := text[span.Start:span.End]; line != strings.ToLower(line) && line != strings.ToUpper(line) {
			spans = append(spans, span)
		}
	}
	return spans
}

// settings returns the values of secret names in YAML, .env and similar files.
func settings(text string) []Span {
	var spans []Span
	end, blockIndent := 0, -1 // of the name whose value is the block that follows
	isOpen := false           // the name has no value on its own line, and no block was announced
	for line := range strings.Lines(text) {
		start, content := end, strings.TrimSpace(line)
		end += len(line)
		indent := strings.Index(line, content)
		isNested := isOpen && nestedLine().MatchString(content)
		if blockIndent >= 0 && (content == "" || indent > blockIndent) && !isNested {
			if !isCommand(content) && (!isOpen || !harmless(content)) {
				spans = append(spans, Span{start + indent, start + indent + len(content)})
			}
			continue
		}
		blockIndent = -1
		match := settingLine().FindStringSubmatchIndex(line)
		if match == nil || !isSecretName(line[match[4]:match[5]]) {
			continue
		}
		span := lastOf(match)
		span.Start += schemeLength(line[span.Start:span.End])
		switch {
		case span.Start == span.End || lists.Has("| |- |+ > >- >+", line[span.Start:span.End]):
			blockIndent, isOpen = match[3], span.Start == span.End
		case !harmless(line[span.Start:span.End]):
			spans = append(spans, Span{start + span.Start, start + span.End})
		}
	}
	return spans
}
