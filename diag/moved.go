package diag

import (
	"fmt"
	"io"

	"github.com/hookproof/hookproof/internal/text/english"
	"github.com/hookproof/hookproof/internal/text/page"
	"github.com/hookproof/hookproof/internal/text/secret"
)

// These forward to internal/text until their callers have moved.

// Mask is secret.Mask.
func Mask(text string) string { return secret.Mask(text) }

// Printable is page.Printable.
func Printable(text string) string { return page.Printable(text) }

// Safe is page.Safe.
func Safe(text string) string { return page.Safe(text) }

// Plural is english.Plural.
func Plural(n int, noun string) string { return english.Plural(n, noun) }

// Below is page.Below.
func Below(root, name string) (string, bool) { return page.Below(root, name) }

// WriteJSON is page.JSON.
func WriteJSON(w io.Writer, value any) error { return page.JSON(w, value) }

// Path is that of page.View.
func (v View) Path(name string) string { return newPrinter(nil, v).Path(name) }

// Folder is that of page.View.
func (v View) Folder(dir string) string { return newPrinter(nil, v).Folder(dir) }

// Fit is that of page.View.
func (v View) Fit(line string) string { return newPrinter(nil, v).Fit("", line) }

// TextDiff is page.Page.Diffs.
func TextDiff(w io.Writer, title, diff string, view View) error {
	p := newPrinter(w, view)
	fmt.Fprintln(w)
	p.Diffs(page.Diff{Title: title, Text: diff})
	return p.Err()
}

// MaskFindings copies findings, which the writers mask.
func MaskFindings(findings []Finding) []Finding { return append([]Finding{}, findings...) }
