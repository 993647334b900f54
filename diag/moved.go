package diag

import (
	"github.com/hookproof/hookproof/internal/text/english"
	"github.com/hookproof/hookproof/internal/text/page"
	"github.com/hookproof/hookproof/internal/text/secret"
)

// These forward to internal/text until their callers have moved.

// Mask is secret.Mask.
func Mask(text string) string { return secret.Mask(text) }

// Plural is english.Plural.
func Plural(n int, noun string) string { return english.Plural(n, noun) }

// Below is page.Below.
func Below(root, name string) (string, bool) { return page.Below(root, name) }
