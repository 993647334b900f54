// Package jsondoc is the one JSON reader and editor. It accepts what people
// really save (a byte-order mark, comments, trailing commas), knows the place
// of every value, and edits by splicing, so that all other bytes stay.
package jsondoc

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"sort"
	"sync"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"github.com/hookproof/hookproof/internal/disk/tree"
)

// Limits on a document.
const (
	MaxSize  = 10 << 20
	MaxDepth = 64
	// MaxValues bounds the memory that a document takes: a value can be two bytes
	// in the file, and is a few hundred once parsed.
	MaxValues = 500_000
	// maxOwnValues leaves a receipt room for three values for each installed file,
	// and for the entries of a full hooks file with the plugins that they come from.
	maxOwnValues = 3*tree.MaxFiles + 2*MaxValues
)

const byteOrderMark = "\xef\xbb\xbf"

// Span is a range of bytes in a document; End is exclusive.
type Span struct{ Start, End int }

// Doc is a parsed document. All offsets refer to Data.
type Doc struct {
	Path           string
	Data           []byte
	Root           *Node
	BOM            bool
	Comments       []Span
	TrailingCommas []int
	Repeated       []*Node // keys that repeat an earlier key of their object, which they hide

	indexed    sync.Once
	lines      []int // offsets at which lines start
	characters []int // how many stand before each multiple of stride
}

// Read reads and parses a file. Every error is an *Error; that of an absent
// file also satisfies tree.Absent.
func Read(path string) (*Doc, error) { return read(path, MaxSize, MaxValues) }

// ReadUpTo is Read for files that we write ourselves: it takes another size limit, and allows more values.
func ReadUpTo(path string, limit int64) (*Doc, error) { return read(path, limit, maxOwnValues) }

// ReadText is Read for a reader of another syntax. It refuses what Read refuses unparsed, and leaves Root nil.
func ReadText(path string) (*Doc, error) {
	data, err := readFile(path, MaxSize)
	if err != nil {
		return nil, err
	}
	d := &Doc{Path: path, Data: data}
	return d, d.checkEncoding()
}

func read(path string, limit int64, maxValues int) (*Doc, error) {
	data, err := readFile(path, limit)
	if err != nil {
		return nil, err
	}
	return parse(path, data, maxValues)
}

func readFile(path string, limit int64) ([]byte, error) {
	data, err := tree.ReadFile(path, limit)
	var cause, fix string
	switch {
	case err == nil:
		return data, nil
	case errors.Is(err, tree.ErrTooLarge):
		return nil, tooLarge(path, limit)
	case errors.Is(err, tree.ErrNotRegular):
		cause, fix = "is not a regular file", "replace it with a JSON file"
	case tree.Absent(err):
		cause, fix = "does not exist", "restore the file"
	default:
		cause, fix = "cannot be read: "+tree.Reason(err), "check its permissions"
	}
	return nil, &Error{Fault: Unreadable, Path: path, Cause: cause, Fix: fix, Err: err}
}

// Parse parses data, which it keeps and never changes; path only names it in
// errors. Every error is an *Error.
func Parse(path string, data []byte) (*Doc, error) {
	if len(data) > MaxSize {
		return nil, tooLarge(path, MaxSize)
	}
	return parse(path, data, MaxValues)
}

// Blank reports whether data holds nothing but a byte-order mark and white space.
func Blank(data []byte) bool {
	return len(bytes.Trim(bytes.TrimPrefix(data, []byte(byteOrderMark)), whitespace)) == 0
}

func parse(path string, data []byte, maxValues int) (*Doc, error) {
	d := &Doc{Path: path, Data: data, BOM: bytes.HasPrefix(data, []byte(byteOrderMark))}
	if err := d.checkEncoding(); err != nil {
		return nil, err
	}
	if Blank(data) {
		return nil, d.fail(Empty, 0, "is empty", "write a JSON object, or delete the file")
	}
	if err := d.scan(maxValues); err != nil {
		return nil, err
	}
	// hujson refuses a byte-order mark, and a final comment without a newline.
	input := append(append(make([]byte, 0, len(data)+1), data...), '\n')
	if d.BOM {
		copy(input, "   ")
	}
	value, err := hujson.Parse(input)
	if err != nil {
		return nil, d.syntaxError(err)
	}
	d.Root = d.build(&value, nil)
	return d, nil
}

// scan notes comments and trailing commas, and enforces the limits on depth and
// values before the recursive parser sees the text.
func (d *Doc) scan(maxValues int) error {
	data, depth, values := d.Data, 0, 1
	last := 0 // the offset of the last byte that is neither white space nor in a comment
	for i := 0; i < len(data); i++ {
		c := data[i]
		if c == ' ' || c == '\t' || c == '\r' || c == '\n' {
			continue
		}
		if c == '/' && commentEnd(data, i) > i {
			comment := Span{i, commentEnd(data, i)}
			d.Comments = append(d.Comments, comment)
			i = comment.End - 1
			continue
		}
		before := data[last]
		if i > last && c != '}' && c != ']' && (before == ',' || before == '[' || before == '{') {
			values++
		}
		if values > maxValues {
			return d.fail(Limit, i, "holds more than the limit of "+grouped(maxValues)+" values", "make it smaller")
		}
		switch c {
		case '"':
			i = closingQuote(data, i)
		case '{', '[':
			depth++
			if depth > MaxDepth {
				return d.fail(Limit, i, fmt.Sprintf("nests deeper than the limit of %d levels", MaxDepth),
					"flatten the document")
			}
		case '}', ']':
			depth--
			if before == ',' {
				d.TrailingCommas = append(d.TrailingCommas, last)
			}
		}
		last = i
	}
	return nil
}

// closingQuote returns the offset at which the string that opens at offset closes, or one past the data.
func closingQuote(data []byte, offset int) int {
	for offset++; offset < len(data) && data[offset] != '"'; offset++ {
		if data[offset] == '\\' {
			offset++
		}
	}
	return offset
}

// commentEnd returns the end of the comment that starts at offset, without its
// line end, or offset if none does.
func commentEnd(data []byte, offset int) int {
	rest := data[offset:]
	switch {
	case bytes.HasPrefix(rest, []byte("//")):
		line, _, _ := bytes.Cut(rest, []byte("\n"))
		return offset + len(bytes.TrimSuffix(line, []byte("\r")))
	case bytes.HasPrefix(rest, []byte("/*")):
		if end := bytes.Index(rest[2:], []byte("*/")); end >= 0 {
			return offset + end + 4
		}
		return len(data)
	}
	return offset
}

// Position returns the line and the column, in characters, of an offset. Both count from 1.
func (d *Doc) Position(offset int) (line, column int) {
	offset = min(max(offset, 0), len(d.Data))
	line = d.lineOf(offset)
	start := min(d.lines[line-1], offset)
	return line, d.charactersBefore(offset) - d.charactersBefore(start) + 1
}

func (d *Doc) lineOf(offset int) int { return max(1, sort.SearchInts(d.lineStarts(), offset+1)) }

// Characters are counted ahead for every stride bytes, so a column on a long line is cheap.
const stride = 256

func (d *Doc) charactersBefore(offset int) int {
	count := d.characters[offset/stride]
	for _, c := range d.Data[offset-offset%stride : offset] {
		if utf8.RuneStart(c) {
			count++
		}
	}
	return count
}

func (d *Doc) lineStarts() []int {
	d.indexed.Do(func() {
		d.lines = []int{0}
		if bytes.HasPrefix(d.Data, []byte(byteOrderMark)) {
			d.lines[0] = len(byteOrderMark)
		}
		d.characters = []int{0}
		count := 0
		for i, c := range d.Data {
			if utf8.RuneStart(c) {
				count++
			}
			if (i+1)%stride == 0 {
				d.characters = append(d.characters, count)
			}
			if c == '\n' {
				d.lines = append(d.lines, i+1)
			}
		}
	})
	return d.lines
}

// Decode stores the document in a Go value, as json.Unmarshal does.
func (d *Doc) Decode(into any) error {
	if d.BOM || len(d.Comments)+len(d.TrailingCommas) > 0 {
		return d.Root.Decode(into)
	}
	return json.Unmarshal(d.Data, into)
}

// Unambiguous returns an error if a key is repeated: readers disagree on which one counts.
func (d *Doc) Unambiguous() error {
	if len(d.Repeated) == 0 {
		return nil
	}
	key := d.Repeated[0]
	return d.fail(RepeatedKey, key.Start, fmt.Sprintf("repeats the key %q, which hides the earlier one", key.Text),
		"merge the two into one")
}
