// Package follow works out what a hook would do on its event, and executes nothing.
//
// The front ends translate each language into one form, which an evaluator walks with abstract values:
// the payload, a field of it, a text with gaps, one of several things, or something unknown. Where it cannot
// decide a condition it takes both ways. It knows the event's name, the hook's arguments and Cursor's variables,
// so the branches for other events and other hosts stay out of the summary.
package follow

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/hook/script/ir"
	"github.com/hookproof/hookproof/internal/hook/script/parse"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// The limits. What lies past one becomes a gap in the summary.
const (
	MaxHookSize = 256 << 10 // bytes of code for one hook
	MaxFiles    = 48        // for one hook
	maxSteps    = 40_000    // nodes evaluated for one hook
	maxDepth    = 600       // nodes under evaluation at once
)

// Reader reads and parses each file once, however many hooks load it. It is safe for concurrent use.
type Reader struct {
	// Confine, if set, is the only folder that is looked into.
	Confine string
	Drafts  tree.Drafts

	summaries memo[summaryKey, *script.Summary]
	sources   memo[string, *source]
	programs  memo[programKey, *program]
	kinds     memo[string, command.Presence]
	hookSigns memo[*script.File, bool]
	esModules memo[string, bool] // by the path of a package.json
}

type summaryKey struct {
	command, event string
	env            command.Env
}

// memo computes a value once for each key.
type memo[K comparable, V any] struct{ entries sync.Map }

func (m *memo[K, V]) get(key K, compute func() V) V {
	entry, found := m.entries.Load(key)
	if !found {
		entry, _ = m.entries.LoadOrStore(key, sync.OnceValue(compute))
	}
	return entry.(func() V)()
}

// Summarize follows a hook's command, as it would run on an event.
func (r *Reader) Summarize(hook command.Probed, event string) *script.Summary {
	return r.summaries.get(summaryKey{hook.Text, event, hook.Env}, func() (summary *script.Summary) {
		// Scripts are arbitrary text. A fault in reading one must not take the other checks, or an install, with it.
		defer func() {
			if cause := recover(); cause != nil {
				gap := script.Gap{Place: script.Place{File: &script.File{Text: hook.Text}}}
				gap.Reason = fmt.Sprintf("%s: %v", ownFault, cause)
				summary = &script.Summary{Gaps: []script.Gap{gap}}
			}
		}()
		return r.summarize(hook, event)
	})
}

const ownFault = "its code was not followed, through a fault of hookproof"

func (r *Reader) summarize(hook command.Probed, event string) *script.Summary {
	e := r.follow(hook, event, false)
	if e.steps < maxSteps/4 && slices.ContainsFunc(e.summary.Reads, func(read *script.Read) bool {
		return e.lacks(read) && !slices.ContainsFunc(read.Beside, func(other *script.Read) bool {
			return len(other.Path) == 1 && !e.lacks(other)
		})
	}) {
		e.summary.AsSent = r.follow(hook, event, true).summary
	}
	return e.summary
}

func (r *Reader) follow(hook command.Probed, event string, asSent bool) *evaluator {
	e := newEvaluator(r, hook.Env, event, asSent)
	if hook.Env.OS != command.Windows || len(hook.Launchers) > 0 { // what the launcher gets reads the same in both shells
		e.runHook(hook.Text, e.runCommandText)
	}
	if len(e.summary.Scripts) > 0 {
		return e
	}
	// The resolver also knows PowerShell's command lines, and the text that Cursor substitutes.
	for _, run := range hook.Runs {
		file := run.Facts.Script
		if meant := run.Meant; len(meant) > 0 {
			file = meant[0].File // its faults will matter as soon as the command is corrected
		}
		if file.Presence == command.Present && !run.Helper && !run.Unreached {
			e = newEvaluator(r, hook.Env, event, asSent)
			e.runHook(hook.Text, func(at script.Place) *value {
				if run.Dir != hook.Env.Dir {
					e.process.dir.value = e.pathValue(run.Dir, at)
				}
				args := lists.Map(run.Args, func(arg string) *value { return textAt(arg, at) })
				return e.runScript(file.Path, run.InterpreterName(), args, at)
			})
			break
		}
	}
	return e
}

// source is a file that was read, or the reason why it was not. A compiled program has neither.
type source struct {
	file    *script.File
	skipped string
	linked  bool // the file is a link
}

// presence says what is at a path. It is unchecked outside of Confine.
func (r *Reader) presence(path string) command.Presence {
	return r.kinds.get(path, func() command.Presence {
		if !filepath.IsAbs(path) || r.Confine != "" && !tree.Within(r.Confine, path) {
			return command.Unchecked
		}
		return command.PresenceOf(os.Stat(path))
	})
}

func (r *Reader) source(path string) *source {
	return r.sources.get(path, func() *source {
		if r.Confine != "" {
			physical, _ := tree.Physical(path)
			if root, _ := tree.Physical(r.Confine); !tree.Within(root, physical) {
				return &source{skipped: "it is a link that leaves the project"}
			}
		}
		if slices.Contains(strings.Split(filepath.ToSlash(path), "/"), "node_modules") {
			return &source{skipped: "it belongs to a dependency"}
		}
		draft, drafted := r.Drafts.Of(path)
		data := draft.Data
		if !drafted {
			head := command.File{Path: path}
			if head.ReadHead() && head.Binary {
				if command.LanguageOfName(path) != "" {
					return &source{skipped: "it is binary, or saved as UTF-16"}
				}
				return &source{}
			}
			var err error
			if data, err = tree.ReadFile(path, MaxHookSize); errors.Is(err, tree.ErrTooLarge) {
				return &source{skipped: fmt.Sprintf("it is larger than %d KB", MaxHookSize>>10)}
			} else if err != nil {
				return &source{skipped: tree.Reason(err)}
			}
		}
		_, notLink := tree.Readlink(path)
		return &source{file: &script.File{Path: path, Text: string(data)}, linked: notLink == nil}
	})
}

// parsable replaces each byte that is not UTF-8, which a shell and Node pass over and some parsers refuse.
// All offsets stay as they are.
func parsable(code string) string {
	if utf8.ValidString(code) {
		return code
	}
	data := []byte(code)
	for i, r := range code {
		if r == utf8.RuneError && !strings.HasPrefix(code[i:], string(utf8.RuneError)) {
			data[i] = '_'
		}
	}
	return string(data)
}

type programKey struct {
	language command.Language
	text     string
}

// program is a text in the intermediate form.
type program struct {
	parse.Program
	literals string
}

// program translates a text, and adds its literals to the summary once.
func (e *evaluator) program(lang command.Language, text string) *program {
	p := e.reader.programs.get(programKey{lang, text}, func() *program {
		p := &program{Program: parse.Text(lang, text), literals: text}
		if p.Root != nil {
			p.literals = wordsOf(p.Root, ir.Text, ir.Regex)
		}
		return p
	})
	if !e.loaded[p] {
		e.summary.Literals = append(e.summary.Literals, p.literals)
		e.loaded[p] = true
	}
	return p
}

// wordsOf joins the texts of the nodes of some kinds.
func wordsOf(root *ir.Node, kinds ...ir.Kind) string {
	var words strings.Builder
	for node := range root.All() {
		if slices.Contains(kinds, node.Kind) {
			words.WriteString(node.Text)
			words.WriteByte('\n')
		}
	}
	return words.String()
}

// With returns a reader for the same files after some changes. It keeps what r knows and the changes leave true.
func (r *Reader) With(drafts tree.Drafts) *Reader {
	next := &Reader{Confine: r.Confine, Drafts: drafts}
	kept := map[*script.File]bool{}
	r.sources.copyTo(&next.sources, func(path string, read func() *source) bool {
		s := read()
		draft, drafted := drafts.Of(path)
		kept[s.file] = !drafted || s.file != nil && s.file.Text == string(draft.Data)
		return kept[s.file]
	})
	r.programs.copyTo(&next.programs, func(programKey, func() *program) bool { return true })
	r.summaries.copyTo(&next.summaries, func(_ summaryKey, summary func() *script.Summary) bool {
		s := summary()
		return len(s.Scripts) > 0 && !slices.ContainsFunc(s.Files, func(file *script.File) bool { return !kept[file] })
	})
	return next
}

// copyTo leaves it to keep whether a value is asked for, since one whose computation has panicked does so again.
func (m *memo[K, V]) copyTo(other *memo[K, V], keep func(K, func() V) bool) {
	for key, entry := range m.entries.Range {
		if keep(key.(K), entry.(func() V)) {
			other.entries.Store(key, entry)
		}
	}
}
