package diag

import (
	"fmt"
	"strings"
)

// Code is one kind of finding. Its ID and its meaning never change.
type Code struct {
	ID          string // HP201
	Name        string // script-missing
	Summary     string // one sentence
	Explanation string // Markdown: why it matters, and what to do
}

// Finding starts a finding of this code, as yet without subject or place.
func (c Code) Finding(severity Severity, format string, args ...any) Finding {
	return Finding{Code: c.ID, Name: c.Name, Severity: severity, Message: fmt.Sprintf(format, args...)}
}

// Errorf starts a finding that is an error.
func (c Code) Errorf(format string, args ...any) Finding { return c.Finding(Error, format, args...) }

// Warnf starts a finding that is a warning.
func (c Code) Warnf(format string, args ...any) Finding { return c.Finding(Warning, format, args...) }

// Infof starts a finding that is info.
func (c Code) Infof(format string, args ...any) Finding { return c.Finding(Info, format, args...) }

// Explain returns the text that --explain prints.
func (c Code) Explain() string {
	return fmt.Sprintf("%s %s\n\n%s\n\n%s\n", c.ID, c.Name, c.Summary, strings.TrimSpace(c.Explanation))
}

// Is reports whether a key is the code's ID or its name, in any letter case.
func (c Code) Is(key string) bool {
	return strings.EqualFold(c.ID, key) || strings.EqualFold(c.Name, key)
}

// Registry is a list of codes, ordered by ID.
type Registry []Code

// Lookup finds a code by its ID or its name, in any letter case.
func (r Registry) Lookup(key string) (Code, bool) {
	for _, code := range r {
		if code.Is(key) {
			return code, true
		}
	}
	return Code{}, false
}
