package command

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookproof/hookproof/internal/host"
)

// Limits that keep the work small whatever the text. Past one, the rest is dynamic.
const (
	maxText  = 32 << 10 // the command, and any value in it
	maxDepth = 8        // shells in shells, and functions in functions
	maxSteps = 500      // statements, and words in one command
	maxWork  = 1 << 20  // bytes of words and values that are expanded
)

// Resolve lists what text would execute in env. It never touches the disk.
func Resolve(text string, env Env) Resolution {
	r := &resolver{Resolution: Resolution{Text: text, Env: env}, functions: map[string]function{}}
	if len(text) > maxText {
		r.remark(Dynamic, "")
		return r.Resolution
	}
	if trimmed := strings.TrimSpace(text); trimmed == "" || trimmed[0] == '#' && !strings.Contains(trimmed, "\n") {
		r.remark(Blank, "")
		return r.Resolution
	}
	top := frame{text: text, whole: Span{0, len(text)}}
	if env.PluginRoot != "" {
		top.text = markRoot(env.Agent(), text)
		if strings.Count(top.text, `\`) < strings.Count(text, `\`) && env.OS != Windows {
			r.remark(RootBackslash, `\`)
		}
	}
	start := state{dir: word{text: env.Dir, dynamic: env.Dir == ""}}
	if env.OS == Windows && env.Agent().Shell.PowerShell {
		r.onWindows(top, start)
	} else {
		r.onPOSIX(top, start)
	}
	return r.Resolution
}

// resolver gathers a resolution while it follows the text.
type resolver struct {
	Resolution
	functions map[string]function
	tested    []string // the paths, programs and $variables that tests have asked about
	made      []string // the paths that earlier steps create or change
	built     bool     // an earlier step may have created any path
	sourced   bool     // an earlier step may have set any variable
	exits     int      // how many ways out of the shell were met
	work      int
	steps     int
	readers   []reader
	start     *Start // the latest, where that is all that is asked for
}

// reader is a command that wants the payload.
type reader struct {
	name    string
	span    Span
	payload Payload
	script  bool
}

// frame is the text that one shell reads, and what its commands inherit.
type frame struct {
	text       string
	offset     int  // where text stands in the command, or -1 if not verbatim
	whole      Span // the part of the command that text comes from
	depth      int
	stdin      Payload
	cutOff     bool // the payload was wanted here, and does not arrive
	tolerated  bool // the command goes on if this part of it fails
	silenced   bool // its errors are thrown away
	inSh       bool
	appended   *syntax.Stmt // what an appended here-document would attach to
	powerShell string       // the program that reads text, if the command started one
}

func (f frame) span(start, end int) Span {
	if f.offset < 0 || start > end || end > len(f.text) {
		return f.whole
	}
	return Span{f.offset + start, f.offset + end}
}

func (f frame) spanOf(node syntax.Node) Span {
	return f.span(int(node.Pos().Offset()), int(node.End().Offset()))
}

func (f frame) source(node syntax.Node) string {
	end := min(int(node.End().Offset()), len(f.text))
	return f.text[min(int(node.Pos().Offset()), end):end]
}

// nested returns the frame of a shell that is handed code, unless that is dynamic.
func (r *resolver) nested(f frame, code word) (frame, bool) {
	if code.dynamic || r.start != nil || f.depth >= maxDepth {
		r.unresolved(code)
		return f, false
	}
	inner := frame{text: code.text, offset: -1, whole: code.span, depth: f.depth + 1, stdin: f.stdin, cutOff: f.cutOff}
	if f.offset >= 0 && code.span.Start >= f.offset && code.span.End <= f.offset+len(f.text) {
		if i := strings.Index(f.text[code.span.Start-f.offset:code.span.End-f.offset], code.text); i >= 0 {
			inner.offset = code.span.Start + i
		}
	}
	return inner, true
}

// remark records a remark once, and returns its index.
func (r *resolver) remark(kind Kind, text string) int {
	text = strings.ReplaceAll(text, rootMark, "${"+r.Env.Agent().VariableFor(host.HoldsPluginRoot)+"}")
	i := slices.IndexFunc(r.Remarks, func(old Remark) bool { return old.Kind == kind && old.Text == text })
	if i < 0 {
		i = len(r.Remarks)
		r.Remarks = append(r.Remarks, Remark{Kind: kind, Text: text})
	}
	return i
}

// unresolved records that a program, a script or code is not known.
func (r *resolver) unresolved(w word) {
	if w.neverSet == 0 {
		r.remark(Dynamic, w.text)
	}
}

func parse(text string, lang syntax.LangVariant) (*syntax.File, error) {
	return syntax.NewParser(syntax.Variant(lang), syntax.KeepComments(true)).Parse(strings.NewReader(text), "")
}

// parseFrame parses f's text. Which shell Cursor uses is the user's choice, so
// only what none of the usual ones accepts is a syntax error.
func (r *resolver) parseFrame(f frame) *syntax.File {
	file, err := parse(f.text, syntax.LangBash)
	if err == nil {
		return file
	}
	if file, posixErr := parse(f.text, syntax.LangPOSIX); posixErr == nil {
		return file
	}
	if _, zshErr := parse(f.text, syntax.LangZsh); zshErr == nil {
		r.remark(Dynamic, f.text)
		return nil
	}
	_, why, _ := strings.Cut(err.Error(), ": ")
	r.remark(Syntax, why)
	return nil
}

func (r *resolver) onPOSIX(f frame, start state) {
	file := r.parseFrame(f)
	if file == nil {
		return
	}
	for _, use := range rootUses(f.text, file, 0) {
		r.rootWithin(use.quotes...)
	}
	f.stdin, f.appended, f.inSh = PayloadOnStdin, lastCommand(f.text, file), true
	r.list(f, file.Stmts, start)
	for node := range syntax.Preorder(file) {
		comment, ok := node.(*syntax.Comment)
		if ok && int(comment.Pos().Offset()) > strings.LastIndexByte(f.text, '\n') {
			r.remark(TrailingComment, "#"+comment.Text)
		}
	}
	r.lostPayload()
}

// lastCommand returns the statement that a redirection after text belongs to.
func lastCommand(text string, file *syntax.File) *syntax.Stmt {
	if len(file.Stmts) == 0 {
		return nil
	}
	last := file.Stmts[len(file.Stmts)-1]
	if last.Semicolon.IsValid() || strings.Contains(text[min(int(last.End().Offset()), len(text)):], "\n") {
		return nil
	}
	for {
		binary, ok := last.Cmd.(*syntax.BinaryCmd)
		if !ok {
			return last
		}
		last = binary.Y
	}
}

// lostPayload remarks on the first reader that goes without, or else on the first that
// may. A filter such as cat does not count if a script gets the payload in any case.
func (r *resolver) lostPayload() {
	served := slices.ContainsFunc(r.readers, func(x reader) bool { return x.script && x.payload == PayloadAlways })
	for _, payload := range []Payload{PayloadNever, PayloadOnStdin} {
		for _, x := range r.readers {
			if x.payload == payload && (x.script || !served) {
				at := r.remark(PayloadLost, x.name)
				r.Remarks[at].Span = x.span
				return
			}
		}
	}
}

// reads notes a command that wants the payload, unless it is given other input.
func (r *resolver) reads(f frame, name word, script bool) {
	if f.stdin != PayloadNever || f.cutOff {
		r.readers = append(r.readers, reader{name.text, name.span, f.stdin, script})
	}
}
