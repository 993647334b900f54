package secret

import (
	"iter"
	"sort"
)

// A word is a decoded JSON string or shell word that remembers how it was spelt.
type word struct {
	text   string
	source string // the text that it was read from
	pieces []piece

	follows    bool // it continues the command or list of the word before it, or is that key's value
	isValue    bool // the word before it is its key
	startsBare bool // it is a shell's word that does not start with a quote
	isCode     bool // it is the code of a substitution in the word before it, and no argument
	nested     bool // it may itself be JSON or shell code
}

// A piece is a stretch of a word that was copied from the source, or that one escape stands for.
type piece struct {
	decoded, spelt Span
	escape         bool
}

// words reads text both as JSON and as shell code, since a message, an excerpt
// or a diff may hold either, or a part of either.
func words(text string) iter.Seq[word] {
	return func(yield func(word) bool) {
		for _, read := range []func(string) iter.Seq[word]{jsonStrings, shellWords} {
			for w := range read(text) {
				if !yield(w) {
					return
				}
			}
		}
	}
}

// spelling returns the spans of the source that stand for spans of the word.
// Quotes inside a span are left out, so that masked text still pairs them up.
func (w word) spelling(spans ...Span) []Span {
	var spelt []Span
	for _, span := range merge(spans) {
		first := sort.Search(len(w.pieces), func(i int) bool { return w.pieces[i].decoded.End > span.Start })
		for _, p := range w.pieces[first:] {
			if p.decoded.Start >= span.End {
				break
			}
			if !p.escape {
				p.spelt.Start += max(0, span.Start-p.decoded.Start)
				p.spelt.End -= max(0, p.decoded.End-span.End)
			}
			spelt = append(spelt, p.spelt)
		}
	}
	return spelt
}

// spelt returns the source of the word from an offset in it on, and the source before that.
func (w word) spelt(offset int) (before, rest string) {
	spans := w.spelling(Span{offset, len(w.text)})
	if len(spans) == 0 {
		return "", ""
	}
	return w.source[:spans[0].Start], w.source[spans[0].Start:spans[len(spans)-1].End]
}

// An unescaper reads the escape at the start of text, which is a backslash and
// at least one more byte. The length is 0 if the backslash stands for itself.
type unescaper func(text string) (decoded string, length int)

// A decoder puts a word together.
type decoder struct {
	source string
	text   []byte
	pieces []piece
}

// read adds a stretch of the source. Without an unescaper it is taken as it is.
func (d *decoder) read(start, end int, unescape unescaper) {
	for i := start; unescape != nil && i+1 < end; i++ {
		if d.source[i] != '\\' {
			continue
		}
		if decoded, length := unescape(d.source[i:end]); length > 0 {
			d.add(d.source[start:i], Span{start, i}, false)
			d.add(decoded, Span{i, i + length}, true)
			start = i + length
			i = start - 1
		}
	}
	if start < end {
		d.add(d.source[start:end], Span{start, end}, false)
	}
}

func (d *decoder) add(text string, spelt Span, escape bool) {
	if text != "" {
		d.pieces = append(d.pieces, piece{Span{len(d.text), len(d.text) + len(text)}, spelt, escape})
		d.text = append(d.text, text...)
	}
}

func (d *decoder) word() word { return word{text: string(d.text), source: d.source, pieces: d.pieces} }
