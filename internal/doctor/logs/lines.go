package logs

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/hookproof/hookproof/internal/host/cursor"
)

// bufferSize bounds both the longest line that is understood and the look ahead.
const bufferSize = 128 << 10

// eachLine calls line with every line, less its ending, until it returns false.
// Of a line that overflows the buffer it gives the start, and the rest to more.
func eachLine(in *bufio.Reader, line func([]byte) bool, more func([]byte)) error {
	for continued := false; ; {
		data, err := in.ReadSlice('\n')
		if continued {
			more(data)
		} else if len(data) > 0 && !line(bytes.TrimPrefix(bytes.TrimRight(data, "\r\n"), []byte("\uFEFF"))) {
			return nil
		}
		continued = errors.Is(err, bufio.ErrBufferFull)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil && !continued {
			return err
		}
	}
}

// cutStamp takes the time off the start of a line: "[2026-09-03T20:43:01.123Z] "
// in a hooks log, "2026-09-03 13:43:01.123 [info] " in a plugins log.
func cutStamp(line []byte, zone *time.Location) (at time.Time, rest []byte, ok bool) {
	text, bracketed := bytes.CutPrefix(line, []byte("["))
	if len(text) < len(time.DateTime) || text[4] != '-' || text[13] != ':' {
		return at, line, false
	}
	end := len(time.DateTime)
	for end < len(text) && end < 40 && text[end] != ' ' && text[end] != ']' {
		end++
	}
	stamp := string(text[:10]) + "T" + string(text[11:end])
	at, err := time.Parse(time.RFC3339, stamp)
	if err != nil {
		if at, err = time.ParseInLocation("2006-01-02T15:04:05", stamp, zone); err != nil {
			return time.Time{}, line, false
		}
	}
	rest = text[end:]
	if bracketed {
		rest = bytes.TrimPrefix(rest, []byte("]"))
	}
	rest = bytes.TrimPrefix(rest, []byte(" "))
	for _, level := range []string{"[info] ", "[warning] ", "[error] "} {
		rest = bytes.TrimPrefix(rest, []byte(level))
	}
	return at, rest, true
}

// kind is what a record says.
type kind int

const (
	configPath kind = iota + 1
	fileLoad
	requested
	found
	executing
	directory
	skipped
	dropped // a hook of Claude Code's, for one of Cursor's with the same command
	ran
)

// record is one line of a hooks log that was understood, or one run with its blocks.
type record struct {
	kind    kind
	at      time.Time
	undated bool    // at is only when the log was last written
	channel Channel // empty if the log's word for it is unknown
	event   string
	text    string // a folder or a command
	count   int
	load    Load
	steps   []string // the events of a file that loaded
	roots   []string // the workspace's folders

	// Of a run. Its blocks last only until the next one.
	exit int
	took time.Duration // negative if the log does not say
	*blocks
	delimited bool // a frame or stamps tell its blocks from the lines after them
}

// parseLine reads a line that stands outside any block; its kind is zero if the line is unknown.
func parseLine(line string) record {
	var a, b, c string
	switch {
	case scan(line, "Hook step requested: ", &a):
		return record{kind: requested, event: strings.TrimSpace(a)}
	case scan(line, "Found ", &a, " hook(s) to execute for step: ", &b):
		count, _ := strconv.Atoi(a) // a count that cannot be read is no count
		return record{kind: found, count: count, event: strings.TrimSpace(b)}
	case scan(line, "Executing hook", &a, " from ", &b, " config", &c):
		return record{kind: executing, channel: channelNamed(b)}
	case scan(line, "Running script in directory: ", &a):
		return record{kind: directory, text: a}
	case scan(line, "Hook ", &a, " skipped", &b):
		return record{kind: skipped}
	case scan(line, "Project config path", &a, ": ", &b):
		if root := projectOf(strings.TrimSpace(b)); root != "" {
			return record{kind: configPath, roots: []string{root}}
		}
	case scan(line, "Loaded ", &a, " ", &b, " hook(s) for steps:", &c):
		steps := strings.FieldsFunc(c, func(r rune) bool { return r == ',' || r == ' ' })
		return record{kind: fileLoad, channel: channelNamed(b), steps: steps, load: Load{State: Loaded}}
	case scan(line, "No ", &a, " hooks configuration found", &b):
		return record{kind: fileLoad, channel: channelNamed(a), load: Load{State: Absent}}
	case scan(line, "ERROR: Invalid ", &a, " config: ", &b):
		b, _, _ = strings.Cut(b, ". Valid types are")
		return record{kind: fileLoad, channel: channelNamed(a), load: Load{State: Rejected, Reason: brief(b)}}
	case scan(line, cursor.LogDuplicateRemoved, &a, ": command:", &b):
		return record{kind: dropped, event: a, text: b}
	case strings.Contains(line, cursor.LogLinkRefused):
		load := Load{State: Rejected, Reason: "it is reached through a link"}
		return record{kind: fileLoad, channel: Project, load: load}
	case scan(line, "ERROR: Failed to parse ", &a, " hooks configuration", &b):
		return record{kind: fileLoad, channel: channelNamed(a), load: Load{State: Unparsed}}
	}
	return record{}
}

// projectOf returns the project that a path of its hooks file, its .cursor folder or its root stands for.
// It is empty for text that is no path, such as "undefined".
func projectOf(path string) string {
	if !strings.ContainsAny(path, `/\`) {
		return ""
	}
	for _, name := range []string{cursor.HooksFile, cursor.Folder} {
		if end := strings.LastIndexAny(path, `/\`); end >= 0 && path[end+1:] == name {
			path = path[:max(end, 1)]
		}
	}
	return path
}

// scan matches a line against alternating literal strings and *string captures.
// Each capture ends at the first occurrence of the literal after it.
func scan(line, prefix string, rest ...any) bool {
	line, ok := strings.CutPrefix(line, prefix)
	for i := 0; ok && i < len(rest); i += 2 {
		capture := rest[i].(*string)
		*capture = line
		if i+1 < len(rest) {
			*capture, line, ok = strings.Cut(line, rest[i+1].(string))
		}
	}
	return ok
}

// cutResult splits "<command> (768ms) exit code: 1". Without that ending, the time is negative.
func cutResult(text string) (command string, took time.Duration, exit int) {
	const marker = "ms) exit code: "
	end := strings.LastIndex(text, marker)
	start := strings.LastIndex(text[:max(end, 0)], " (")
	if start < 0 {
		return text, -1, NoExit
	}
	exit, err := strconv.Atoi(strings.TrimSpace(text[end+len(marker):]))
	if err != nil {
		exit = NoExit
	}
	took, _ = time.ParseDuration(text[start+len(" ("):end] + "ms") // a time that cannot be read is no time
	return text[:start], max(took, 0), exit
}

func channelNamed(word string) Channel {
	switch channel := Channel(word); {
	case word == "claude-plugin":
		return Plugin
	case strings.HasPrefix(word, "claude-"):
		return Claude
	case channel == Enterprise, channel == Team, channel == Project, channel == User:
		return channel
	}
	return ""
}

// brief bounds text that a report will quote.
func brief(text string) string {
	const limit = 300
	if len(text) > limit {
		return strings.ToValidUTF8(text[:limit], "") + "…"
	}
	return text
}
