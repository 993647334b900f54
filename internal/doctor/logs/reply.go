package logs

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/text/secret"
)

// blocks is what is kept of the text that follows a Command line.
type blocks struct {
	input, output         members
	stdin, stdout, stderr block
}

// block is the start of what a log shows of a run's stdin, stdout or stderr.
type block struct {
	text       []byte
	shown, cut bool
}

func (b *block) write(data []byte) {
	b.shown, b.cut = true, b.cut || len(b.text)+len(data) > bufferSize
	if !b.cut {
		b.text = append(b.text, data...)
	}
}

// emptied returns a block that takes over the memory of this one.
func (b *block) emptied() block { return block{text: b.text[:0]} }

func (b *block) clone() block { return block{slices.Clone(b.text), b.shown, b.cut} }

// answer returns what a run left behind, and whether the log shows enough of that to judge it.
func (run *record) answer() (answer host.Answer, known bool) {
	answer = host.Answer{
		Unfinished: run.exit == NoExit, ExitCode: run.exit, Stderr: string(bytes.TrimSpace(run.stderr.text)),
	}
	stdout := bytes.TrimSpace(run.stdout.text)
	known = run.stdout.shown && !run.stdout.cut
	if len(stdout) > 0 && !bytes.HasPrefix(stdout, []byte("(empty)")) {
		// What follows an object may be the log's own next line.
		if err := json.NewDecoder(bytes.NewReader(stdout)).Decode(&answer.Reply); err != nil || answer.Reply == nil {
			answer.Reply, answer.Text = nil, string(stdout)
			known = known && run.delimited && !errors.Is(err, io.ErrUnexpectedEOF)
		}
	}
	return answer, run.took >= 0 && (known || run.exit != 0)
}

const (
	longestMessage  = 200
	shortestText    = 4
	shortestStretch = 12
	wordEdges       = " \"'`()[]:,;="
)

// labels are the members of a payload that hold Cursor's own names, and nothing of the user's.
var labels = []string{"hook_event_name", "tool_name", "subagent_type", "composer_mode", "model", "type"}

// ownWords makes a hook's message fit to be shown. A guard often repeats the prompt, command or file that it
// refuses, and that is payload. Where the payload is too long to compare, nothing is left.
func ownWords(message string, payload block, command string) string {
	if payload.cut {
		return ""
	}
	secrets := secret.In(string(payload.text))
	secrets.Add(command)
	message = oneLine(secrets.Mask(message))
	texts := []string{string(payload.text)}
	var decoded any
	if json.NewDecoder(bytes.NewReader(payload.text)).Decode(&decoded) == nil {
		texts = textsIn(decoded)
	}

	quoted := quotedBytes(message, texts)
	var shown strings.Builder
	for i, char := range message {
		switch {
		case i < longestMessage && !quoted[i]:
			shown.WriteRune(char)
		case !strings.HasSuffix(shown.String(), "…"):
			shown.WriteString("…")
		}
	}
	return shown.String()
}

// quotedBytes marks what a message repeats of some texts: one of them in whole, a stretch of one, or a word that
// is more than letters, such as a file's name or a password.
func quotedBytes(message string, texts []string) []bool {
	quoted := make([]bool, len(message))
	for _, text := range texts {
		text = oneLine(text)
		for i := range min(len(message), longestMessage) {
			pieces := []string{message[i:min(len(message), i+shortestStretch)]}
			if len(pieces[0]) < shortestStretch {
				pieces = nil
			}
			if strings.HasPrefix(message[i:], text) {
				pieces = append(pieces, text)
			}
			if word, _, _ := strings.Cut(message[i:], " "); i == 0 || strings.IndexByte(wordEdges, message[i-1]) >= 0 {
				if word = strings.TrimRight(word, wordEdges+"."); strings.TrimFunc(word, unicode.IsLetter) != "" {
					pieces = append(pieces, word)
				}
			}
			for _, piece := range pieces {
				if len(piece) >= shortestText && piece == strings.TrimSpace(piece) && strings.Contains(text, piece) {
					copy(quoted[i:], slices.Repeat([]bool{true}, len(piece)))
				}
			}
		}
	}
	return quoted
}

// textsIn lists the texts in a JSON value, each as it reads and as JSON spells it.
func textsIn(value any) (texts []string) {
	switch value := value.(type) {
	case string:
		return []string{value, strings.Trim(host.JSON(value), `"`)}
	case []any:
		for _, element := range value {
			texts = append(texts, textsIn(element)...)
		}
	case map[string]any:
		for key, member := range value {
			if !slices.Contains(labels, key) {
				texts = append(texts, textsIn(member)...)
			}
		}
	}
	return texts
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
