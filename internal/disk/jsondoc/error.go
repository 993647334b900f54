package jsondoc

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Fault is the kind of reason for which a document was refused.
type Fault int

// The faults. Content is a well-formed document that says something wrong.
const (
	Syntax Fault = iota
	Encoding
	MergeConflict
	Empty
	Limit
	Unreadable
	RepeatedKey
	Content
)

// Error is a fault in a file, with its place, cause and fix.
type Error struct {
	Fault        Fault
	Path         string
	Line, Column int    // zero if the fault has no place in the file
	Data         []byte // the file's content, if the fault has a place
	Offset       int    // of that place
	Cause        string // reads on from the file's name: "is empty"
	Fix          string
	Err          error
}

func (e *Error) Error() string { return e.Place() + ": " + e.Cause + "; " + e.Fix }

func (e *Error) Unwrap() error { return e.Err }

// CauseAndFix returns the two halves of the message.
func (e *Error) CauseAndFix() (cause, fix string) { return e.Place() + ": " + e.Cause, e.Fix }

// Place returns the file with line and column, if the fault has them.
func (e *Error) Place() string {
	if e.Line == 0 {
		return e.Path
	}
	return fmt.Sprintf("%s:%d:%d", e.Path, e.Line, e.Column)
}

// Reject returns an error about the content of the document at a node.
func (d *Doc) Reject(at *Node, cause, fix string) *Error {
	return d.fail(Content, at.Start, cause, fix)
}

func (d *Doc) fail(fault Fault, offset int, cause, fix string) *Error {
	line, column := d.Position(offset)
	return &Error{
		Fault: fault, Path: d.Path, Line: line, Column: column, Data: d.Data, Offset: min(offset, len(d.Data)),
		Cause: cause, Fix: fix,
	}
}

func tooLarge(path string, limit int64) *Error {
	cause := fmt.Sprintf("is larger than the limit of %d MB", limit>>20)
	return &Error{Fault: Limit, Path: path, Cause: cause, Fix: "make it smaller"}
}

// grouped spells a number with a comma between its thousands.
func grouped(number int) string {
	if number < 1000 {
		return strconv.Itoa(number)
	}
	return fmt.Sprintf("%s,%03d", grouped(number/1000), number%1000)
}

func (d *Doc) checkEncoding() error {
	const fix = "save it as UTF-8"
	head := string(d.Data[:min(len(d.Data), 2)])
	if head == "\xff\xfe" || head == "\xfe\xff" || (len(head) == 2 && (head[0] == 0) != (head[1] == 0)) {
		return &Error{Fault: Encoding, Path: d.Path, Line: 1, Column: 1,
			Cause: "is UTF-16 or UTF-32, not UTF-8", Fix: fix}
	}
	if utf8.Valid(d.Data) {
		return nil
	}
	offset := 0
	for {
		r, size := utf8.DecodeRune(d.Data[offset:])
		if r == utf8.RuneError && size == 1 {
			return d.fail(Encoding, offset, fmt.Sprintf("is not UTF-8 (byte 0x%02X)", d.Data[offset]), fix)
		}
		offset += size
	}
}

// syntaxError turns hujson's complaint into a cause and a fix. It never quotes
// a literal, which may hold a secret.
func (d *Doc) syntaxError(err error) *Error {
	if at := bytes.Index(append([]byte("\n"), d.Data...), []byte("\n<<<<<<<")); at >= 0 {
		return d.fail(MergeConflict, at, "holds an unresolved merge conflict",
			"resolve the conflict and remove its markers")
	}
	if errors.Is(err, io.ErrUnexpectedEOF) && d.onlyComments() {
		return d.fail(Syntax, 0, "is not JSON: it holds only comments", "add {} below them")
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		end := len(bytes.TrimRight(d.Data, whitespace))
		return d.fail(Syntax, end, "is not JSON: it ends too early", "close every string, comment, [ and {")
	}
	var line, column, offset int
	_, scanErr := fmt.Sscanf(err.Error(), "hujson: line %d, column %d:", &line, &column)
	if scanErr == nil && line > 1 {
		offset = d.lineStarts()[min(line, len(d.lines))-1]
	}
	offset = min(offset+max(column, 1)-1, len(d.Data))
	found, _ := utf8.DecodeRune(d.Data[offset:])
	cause, fix := explain(errors.Unwrap(err).Error(), found)
	return d.fail(Syntax, offset, "is not JSON: "+cause, fix)
}

func (d *Doc) onlyComments() bool {
	edits := make([]Edit, len(d.Comments))
	for i, comment := range d.Comments {
		edits[i] = Edit{Start: comment.Start, End: comment.End}
	}
	return Blank(Apply(d.Data, edits...))
}

func explain(complaint string, found rune) (cause, fix string) {
	literal := strings.HasPrefix(complaint, "invalid literal")
	switch {
	case strings.ContainsRune("'“”‘’", found):
		return fmt.Sprintf("%c is not a JSON quote", found), `use straight double quotes (")`
	case literal && found == '"':
		return "this string has a bad escape, a tab or a line break",
			`close it on its line, and write a backslash as \\`
	case literal:
		return "this is no string, number, true, false or null", "put text and keys in double quotes"
	case strings.Contains(complaint, "expecting ','") && strings.ContainsRune(`"{[`, found):
		return "a comma is missing before this", "add the comma"
	case strings.Contains(complaint, "top-level"):
		return "there is more text after the end of the document", "remove it, or move it inside the braces"
	}
	return complaint, "correct the syntax at this place"
}
