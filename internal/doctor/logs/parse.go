package logs

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"strings"
	"time"

	"github.com/hookproof/hookproof/internal/host/cursor"
)

// section is where in a hooks log the parser stands.
type section int

const (
	outside   section = iota
	inCommand         // a command of several lines, up to its exit code
	afterCommand
	inInput
	inOutput
	inStderr
)

// parser turns a hooks log into records. Its hard part is the blocks after a
// Command line: they hold whatever a prompt or a hook said, which may look like a log.
//
// Cursor frames a run with rules of "═": rule, event, rule, the run, rule. The frame is
// trusted where it is there; without one, a block ends at the next stamped line,
// or in a log without stamps at the next line that is understood.
type parser struct {
	in   *bufio.Reader
	zone *time.Location
	emit func(*record) bool
	done bool

	first, clock time.Time
	undated      bool // no stamp was met, so the clock is the file's own time
	pendingRuns  int  // runs that were announced and have not been seen

	section section
	run     *record
	blocks         // of that run
	rule    string // the last rule met outside a block
	framed  bool   // the run came right after a rule
	closes  bool   // this log has been seen to close its frames
	banner  string // the event named between two rules
}

// parse streams a hooks log to emit, until that returns false. A log that was
// cut may begin anywhere, so it is taken to begin within a block. If it shows no
// stamp, its entries get the time written, unless that is zero.
func parse(log io.Reader, written time.Time, zone *time.Location, cut bool, emit func(*record) bool) error {
	p := &parser{in: bufio.NewReaderSize(log, bufferSize), zone: zone, emit: emit}
	if cut {
		p.section = inStderr
	}
	p.clock = p.firstStamp()
	if p.clock.IsZero() && !written.IsZero() {
		p.clock, p.undated = written, true
	}
	err := eachLine(p.in, func(line []byte) bool { p.line(line); return !p.done }, p.feed)
	if !p.done {
		p.endRun()
	}
	return err
}

// firstStamp returns the first time near the start of the log, or the zero time.
func (p *parser) firstStamp() time.Time {
	ahead, _ := p.in.Peek(bufferSize) // a short log is all there
	for line := range bytes.Lines(bytes.TrimPrefix(ahead, []byte("\uFEFF"))) {
		if at, _, stamped := cutStamp(line, p.zone); stamped {
			return at
		}
	}
	return time.Time{}
}

func (p *parser) line(line []byte) {
	at, text, stamped := cutStamp(line, p.zone)
	if p.section != outside {
		if stamped {
			text = bytes.Clone(text) // looking ahead moves the buffer
		}
		if p.belongsToRun(text, at, stamped) {
			return
		}
		p.endRun()
	}
	if stamped {
		p.clock, p.undated = at, false
		if p.first.IsZero() {
			p.first = at
		}
	}
	p.logLine(string(text))
}

func (p *parser) logLine(line string) {
	if isRule(line) {
		p.rule, p.framed = line, true
		return
	}
	if command, ok := strings.CutPrefix(line, "Command: "); ok {
		p.run = &record{kind: ran, at: p.clock, event: p.banner, blocks: &p.blocks}
		p.pendingRuns = max(p.pendingRuns-1, 0)
		p.blocks = blocks{stdin: p.stdin.emptied(), stdout: p.stdout.emptied(), stderr: p.stderr.emptied()}
		p.addCommand(command)
		return
	}
	p.banner = ""
	if _, known := cursor.Host.Event(line); known && p.framed {
		p.banner = line
	}
	p.framed = false
	if rec := parseLine(line); rec.kind != 0 {
		rec.at, rec.undated = p.clock, p.undated
		if rec.kind == found {
			p.pendingRuns = rec.count
		}
		p.done = p.done || !p.emit(&rec)
	}
}

func (p *parser) addCommand(text string) {
	p.section = inCommand
	p.run.text, p.run.took, p.run.exit = cutResult(p.run.text + text)
	if p.run.took >= 0 || len(p.run.text) > maxValue {
		p.section = afterCommand
	}
}

// belongsToRun takes a line that follows a Command line, unless the log goes on with it.
func (p *parser) belongsToRun(text []byte, at time.Time, stamped bool) bool {
	for i, header := range []string{"INPUT:", "OUTPUT:", "STDERR:"} {
		if rest, ok := bytes.CutPrefix(text, []byte(header)); ok && inInput+section(i) > p.section {
			p.section = inInput + section(i)
			p.feed(rest)
			return true
		}
	}
	switch {
	case p.framed && string(text) == p.rule:
		ahead, _ := p.in.Peek(1024) // less is enough at the end of the file
		opens := p.bannerAt(ahead)
		p.endRun()
		p.framed, p.closes = opens, p.closes || !opens
		return true
	case stamped && !p.quoted(text, at):
		return false
	case p.section == inCommand:
		p.addCommand("\n" + string(text))
		return true
	case !stamped && !p.framed && p.resumes(text):
		return false
	}
	p.feed([]byte("\n"))
	p.feed(text)
	return true
}

// resumes reports whether an unstamped line ends the run in a log without frames.
func (p *parser) resumes(text []byte) bool {
	command := bytes.HasPrefix(text, []byte("Command: "))
	switch {
	case p.section == afterCommand:
		return len(text) > 0
	case !p.undated:
		return command && p.pendingRuns > 0
	case p.section == inInput && p.input.started && !p.input.complete():
		return false
	}
	return command || parseLine(string(text)).kind != 0
}

// quoted reports whether a stamped line is only text within a block.
func (p *parser) quoted(text []byte, at time.Time) bool {
	switch {
	case p.section < inInput:
		return false
	case at.Before(p.first):
		return true
	case p.section == inInput && p.input.goesOnWith(text), p.section == inOutput && p.output.goesOnWith(text):
		return true
	case p.section == inInput && !p.framed && p.input.complete():
		return false
	}
	ahead, err := p.in.Peek(bufferSize)
	for len(ahead) > 0 {
		var line []byte
		line, ahead = nextLine(ahead)
		_, line, _ = cutStamp(line, p.zone)
		switch {
		case p.framed && string(line) == p.rule:
			return !p.bannerAt(ahead)
		case p.framed:
		case p.section != inInput, bytes.HasPrefix(line, []byte("INPUT:")):
			return false
		case bytes.HasPrefix(line, []byte("OUTPUT:")):
			return true
		}
	}
	return err == nil && p.framed && p.closes
}

// bannerAt reports whether the text after a rule names an event, so that the rule starts the next run.
func (p *parser) bannerAt(ahead []byte) bool {
	line, _ := nextLine(ahead)
	_, line, _ = cutStamp(line, p.zone)
	_, known := cursor.Host.Event(string(line))
	return known
}

func (p *parser) feed(data []byte) {
	switch p.section {
	case inInput:
		p.input.feed(data)
		p.stdin.write(data)
	case inOutput:
		p.output.feed(data)
		p.stdout.write(data)
	case inStderr:
		p.stderr.write(data)
	}
}

func (p *parser) endRun() {
	if run := p.run; run != nil {
		run.event = cmp.Or(p.input.first("hook_event_name"), run.event)
		run.roots, run.delimited = p.input.values["workspace_roots"], p.framed || !p.undated
		p.done = p.done || !p.emit(run)
	}
	p.section, p.run, p.framed, p.banner = outside, nil, false, ""
}

func nextLine(data []byte) (line, rest []byte) {
	line, rest, _ = bytes.Cut(data, []byte("\n"))
	return bytes.TrimSuffix(line, []byte("\r")), rest
}

func isRule(line string) bool {
	return strings.HasPrefix(line, "════") && strings.Trim(line, "═") == ""
}
