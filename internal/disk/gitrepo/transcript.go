package gitrepo

import (
	"io"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/text/page"
	"github.com/hookproof/hookproof/internal/text/secret"
)

const (
	maxLine  = 16 << 10
	maxLines = 6
)

// transcript takes git's stderr line by line, so that a credential cannot slip
// through in two halves. It passes progress on and keeps the last messages.
type transcript struct {
	url      string
	progress io.Writer
	line     []byte
	messages []string
}

func (t *transcript) Write(data []byte) (int, error) {
	for _, b := range data {
		if b == '\n' || b == '\r' {
			t.endLine(string(b))
		} else if len(t.line) < maxLine {
			t.line = append(t.line, b)
		}
	}
	return len(data), nil
}

func (t *transcript) endLine(end string) {
	line := page.Printable(string(t.line)) // a server must not drive the terminal
	for _, word := range strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(` '"`, r) }) {
		if strings.Contains(word, "://") { // perhaps not our URL, but one from an insteadOf rule
			line = strings.Replace(line, word, Redact(word), 1)
		}
	}
	line = secret.In(t.url + " " + unescaped(t.url)).Mask(line)
	t.line = t.line[:0]
	if isProgress(line) {
		_, _ = io.WriteString(t.progress, line+end)
		return
	}
	line = strings.Trim(strings.TrimPrefix(strings.TrimPrefix(line, "fatal: "), "error: "), " .")
	if line == "" || isAdvice(line) || slices.Contains(t.messages, line) {
		return
	}
	t.messages = append(t.messages, line)
	t.messages = t.messages[max(0, len(t.messages)-maxLines):]
}

// summary returns git's last messages as one line.
func (t *transcript) summary() string {
	t.endLine("\n")
	return strings.Join(t.messages, ". ")
}

// isAdvice recognises the hints that git prints after an error.
func isAdvice(line string) bool {
	return strings.HasPrefix(line, "hint:") || strings.HasPrefix(line, "Please make sure") ||
		line == "and the repository exists"
}

func isProgress(line string) bool {
	return strings.Contains(line, " objects: ") || strings.Contains(line, " deltas: ") ||
		strings.HasPrefix(line, "remote: Total ")
}
