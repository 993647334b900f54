package behavior

import (
	"cmp"
	"path"
	"strings"
	"sync"

	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/launcher"
	"github.com/hookproof/hookproof/internal/text/secret"
)

// origin is the place at which a piece of code starts.
type origin struct {
	Place
	oneLine bool // the code stands in one line of its file, as a string
}

// after returns the place that follows the first part of the code.
func (o origin) after(text string) origin {
	if !o.oneLine {
		o.Line += strings.Count(text, "\n")
	}
	return o
}

// script is a file or a command that is being read.
type script struct {
	*reader
	dir        string          // what its relative paths start from
	names      []string        // the files that it names
	downloaded map[string]bool // the files that it has downloaded so far, as it writes them
	masked     func() string   // its text without secrets
}

func (r *reader) newScript(dir, text string) *script {
	masked := sync.OnceValue(func() string { return secret.Mask(text) })
	return &script{reader: r, dir: dir, downloaded: map[string]bool{}, masked: masked}
}

// shown returns a word of the script if it may be printed. Taken out of its line, a secret is no longer recognised.
func (s *script) shown(word string) string {
	if !strings.Contains(s.masked(), word) {
		return "***"
	}
	return word
}

// noteFiles notes the files that a word may mean. What stands before its first slash may be a variable.
// Unless it is known to name code, it must be a script or lie in a folder:
// package.json more often means the user's file.
func (s *script) noteFiles(word string, namesCode bool) {
	word = strings.ReplaceAll(word, `\`, "/")
	_, afterVariable, hasSlash := strings.Cut(word, "/")
	if strings.ContainsAny(word, " \n") || !namesCode && !hasSlash && command.LanguageOfName(word) == "" {
		return
	}
	for _, name := range []string{
		path.Join(s.dir, word), path.Join(".", word), path.Join(s.dir, afterVariable), path.Join(".", afterVariable),
	} {
		isCode := namesCode || strings.Contains(name, "/") || isScript(s.files.entries[name])
		if meant := s.files.meant(name); meant != nil && isCode && name != s.dir && name != "." {
			s.names = append(s.names, meant...)
			return
		}
	}
	if anywhere := s.files.spellings["*/"+word]; len(anywhere) == 1 { // as in join(root, "scripts", "check.py")
		s.names = append(s.names, anywhere...)
	}
}

// readStart reads the command of a hook or a server, which runs in a folder, and every file that it leads to.
func (r *reader) readStart(at Place, dir, text string) Code {
	s := r.newScript(dir, text)
	resolution := Resolve(r.files.root, text)
	for _, run := range resolution.Runs {
		if entry, found := r.files.find(r.files.nameOf(run.Script)); found {
			s.names, r.interpreters[entry.Path] = append(s.names, entry.Path), run.InterpreterName()
			for _, argument := range run.Args { // a launcher is often given the name of a script beside it
				s.names = append(s.names, r.files.meant(path.Join(path.Dir(entry.Path), argument))...)
			}
		}
		if task := r.files.task(run.Task.Name); task != "" {
			s.names = append(s.names, packageFile)
			s.read(command.Shell, origin{Place{File: packageFile}, true}, task, 0)
		}
	}
	r.findHidden(origin{at, true}, text)
	s.read(command.Shell, origin{at, true}, text, 0)

	code := Code{Dynamic: resolution.Has(command.Dynamic) || resolution.Has(command.Syntax)}
	seen := map[string]bool{}
	for waiting := s.names; len(waiting) > 0; waiting = waiting[1:] {
		if name := waiting[0]; !seen[name] {
			seen[name] = true
			code.Files = append(code.Files, name)
			waiting = append(waiting, r.readFile(name)...)
		}
	}
	return code
}

// readFile reads a file once, and returns the files that it names.
func (r *reader) readFile(name string) []string {
	if names, done := r.named[name]; done {
		return names
	}
	entry, at := r.files.entries[name], origin{Place: Place{name, 1}}
	content, whyNot := textOf(entry)
	text := strings.ReplaceAll(strings.TrimPrefix(string(content), "\ufeff"), "\r\n", "\n")
	if text == launcher.Script { // unchanged, it only starts its arguments
		return nil
	}
	r.findHidden(at, text)

	s := r.newScript(path.Dir(name), text)
	interpreter, isStarted := r.interpreters[name]
	if interpreter == "" {
		s.noteProgram(command.ShebangProgram(name, text))
	}
	language := command.LanguageOf(name, text, interpreter)
	if language == command.OtherShell || language == "" && path.Ext(name) == "" {
		language = command.Shell
	}
	if !s.read(language, at, text, 0) {
		whyNot = cmp.Or(whyNot, "hookproof cannot parse it")
	}
	if whyNot != "" && (isStarted || isScript(entry) || entry.Length() > MaxText) {
		r.remark(Place{File: name}, NotRead, "was not read: "+whyNot)
	}
	r.named[name] = s.names
	return s.names
}
