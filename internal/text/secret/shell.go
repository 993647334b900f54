package secret

import (
	"iter"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// maxWord bounds what the parser is given at once, and with that its recursion.
	maxWord = 64 << 10
	// readAhead is how much the parser reads even if it stops at the first byte.
	readAhead = 1 << 10
)

// shellWords returns the words of text as sh reads them, and the code of its
// command substitutions. It goes on behind whatever is no word, so it reads
// prose, PowerShell and a command with a syntax error too.
func shellWords(text string) iter.Seq[word] {
	return func(yield func(word) bool) {
		if !strings.ContainsAny(text, " \t\n\"'\\=") {
			return // one plain word tells nothing
		}
		parser := syntax.NewParser()
		// A bracket that is never closed is read to the end in vain. The budget keeps many of them cheap.
		budget := 16 * len(text)
		for start := 0; start < len(text) && budget > 0; {
			window := text[start:min(len(text), start+maxWord)]
			reader, end := strings.NewReader(window), start
			for parsed, err := range parser.WordsSeq(reader) {
				if err != nil {
					break
				}
				from, to := offsets(parsed, start, len(text))
				w := decodeWord(text, start, parsed)
				w.follows = end > start && !endsCommand(text[min(end, from):from])
				w.nested = w.text != text[from:to] && !isJSON(text[:from], text[from:to])
				if !yield(w) {
					return
				}
				for _, code := range substitutions(text, start, parsed) {
					if !yield(code) {
						return
					}
				}
				end = max(end, to)
			}
			budget -= max(0, len(window)-reader.Len()-readAhead)
			rest := strings.TrimLeft(text[end:], " \t\r\n")
			rest = rest[nameLength(rest):]
			start = len(text) - len(rest) + 1
		}
	}
}

// offsets returns where a node lies in a text that was parsed from start on.
func offsets(node syntax.Node, start, length int) (from, to int) {
	from = min(length, start+int(node.Pos().Offset()))
	return from, max(from, min(length, start+int(node.End().Offset())))
}

// endsCommand reports whether the space between two words holds a line break that is not escaped.
func endsCommand(space string) bool {
	return strings.Contains(space, "\n") && !strings.Contains(space, `\`)
}

// isJSON reports whether a word is a part of a JSON document, which the shell would misread.
func isJSON(before, spelt string) bool {
	return strings.HasSuffix(before, `": `) || strings.HasPrefix(strings.TrimLeft(spelt, "[{"), `"`) &&
		(strings.Contains(spelt, `":`) || strings.ContainsAny(spelt[len(spelt)-1:], ",]}"))
}

// decodeWord removes quotes and escapes. Variables and substitutions stay as they were written.
func decodeWord(text string, start int, parsed *syntax.Word) word {
	d := decoder{source: text}
	for _, part := range parsed.Parts {
		from, to := offsets(part, start, len(text))
		switch part := part.(type) {
		case *syntax.Lit:
			d.read(from, to, unescapeBare)
		case *syntax.SglQuoted:
			if part.Dollar {
				d.read(from+len(`$'`), to-1, unescapeDollarQuoted)
			} else {
				d.read(from+1, to-1, nil)
			}
		case *syntax.DblQuoted:
			if part.Dollar {
				from++
			}
			d.read(from+1, to-1, unescapeDoubleQuoted)
		default:
			d.read(from, to, nil)
		}
	}
	w := d.word()
	_, w.startsBare = parsed.Parts[0].(*syntax.Lit)
	return w
}

// substitutions returns the code inside each $(…), `…` and <(…) of a word.
func substitutions(text string, start int, parsed *syntax.Word) []word {
	var codes []word
	for _, part := range parsed.Parts {
		switch part.(type) {
		case *syntax.CmdSubst, *syntax.ProcSubst:
			from, to := offsets(part, start, len(text))
			d := decoder{source: text}
			d.read(from+strings.IndexAny(text[from:to], "(`")+1, to-1, nil)
			code := d.word()
			code.nested, code.isCode = true, true
			codes = append(codes, code)
		}
	}
	return codes
}

func unescapeBare(text string) (string, int) { return strings.TrimPrefix(text[1:2], "\n"), 2 }

func unescapeDoubleQuoted(text string) (string, int) {
	if strings.ContainsAny(text[1:2], "$`\"\\\n") {
		return unescapeBare(text)
	}
	return "", 0
}

func unescapeDollarQuoted(text string) (string, int) {
	if text[1] == '\'' {
		return "'", 2
	}
	return unescapeJSON(text)
}
