package secret

import (
	"encoding/json"
	"iter"
	"strings"
	"unicode/utf8"
)

// shellEscapes are common in sh, and no escapes in JSON.
var shellEscapes = []string{`\ `, `\;`, `\&`, `\|`, `\(`, `\<`, `\#`}

// jsonStrings returns every stretch of text between two double quotes or an end
// of the text, but for the colons and commas. It does not tell the inside of a
// string from the outside, so it reads a broken file and a line that was cut too.
func jsonStrings(text string) iter.Seq[word] {
	return func(yield func(word) bool) {
		if nextQuote(text, 0) == len(text) && containsAny(text, shellEscapes) {
			return // these escapes are the shell's
		}
		separator, separated := "", false
		for start := 0; start < len(text); {
			end := nextQuote(text, start)
			stretch := strings.TrimSpace(text[start:end])
			if start > 0 && !separated && (stretch == ":" || stretch == "," || stretch == "") {
				separator, separated = stretch, true
				start = end + 1
				continue
			}
			d := decoder{source: text}
			d.read(start, end, unescapeJSON)
			w := d.word()
			w.follows, w.isValue, w.nested = separated, separated && separator == ":", w.text != text
			if !yield(w) {
				return
			}
			start, separated = end+1, false
		}
	}
}

// nextQuote returns the offset of the next double quote that is not escaped, or the end of the text.
func nextQuote(text string, start int) int {
	for i := start; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i
		}
	}
	return len(text)
}

func unescapeJSON(text string) (string, int) {
	if i := strings.IndexByte(`"\/bfnrt`, text[1]); i >= 0 {
		return "\"\\/\b\f\n\r\t"[i : i+1], 2
	}
	if text[1] == '$' { // no escape of JSON, so the quotes are the shell's
		return "$", 2
	}
	if text[1] != 'u' {
		return "", 0
	}
	for _, length := range []int{len(`\ud83d\ude00`), len(`\u00e9`)} {
		var decoded string
		if length <= len(text) && json.Unmarshal([]byte(`"`+text[:length]+`"`), &decoded) == nil &&
			utf8.RuneCountInString(decoded) == 1 {
			return decoded, length
		}
	}
	return "", 0
}
