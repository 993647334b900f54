package probe

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// line is a parsed command line. Every spelling of it does just what it does, in the same folder: whatever made a
// guard stop the one holds for the other.
type line struct {
	text  string
	calls []*syntax.CallExpr // the programs that it starts, in order, without those inside a word
}

// parseLine returns a line without calls if the text is no shell, or if nothing can be put after it.
func parseLine(text string) line {
	l := line{text: strings.TrimSpace(text)}
	file, err := syntax.NewParser().Parse(strings.NewReader(l.text), "")
	if err != nil || len(file.Stmts) == 0 {
		return l
	}
	// A comment or a here-document would swallow what follows, and after ";" or "&" it would be no shell.
	last := file.Stmts[len(file.Stmts)-1]
	closed := int(last.End().Offset()) == len(l.text) && !last.Semicolon.IsValid()
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Redirect:
			closed = closed && node.Hdoc == nil
		case *syntax.CallExpr:
			if len(node.Args) > 0 {
				l.calls = append(l.calls, node)
			}
			return false
		}
		return true
	})
	if !closed {
		l.calls = nil
	}
	return l
}

// program returns the name of the first program.
func (l line) program() string {
	if len(l.calls) == 0 {
		return ""
	}
	return l.calls[0].Args[0].Lit()
}

func (l line) words(call *syntax.CallExpr) (words []string) {
	for _, word := range call.Args {
		words = append(words, l.text[word.Pos().Offset():word.End().Offset()])
	}
	return words
}

// with returns the line with other words in one call. There is none if a redirect stands among the words.
func (l line) with(call *syntax.CallExpr, words ...[]string) []string {
	start, end := call.Args[0].Pos().Offset(), call.Args[len(call.Args)-1].End().Offset()
	if l.text[start:end] != strings.Join(l.words(call), " ") {
		return nil
	}
	return []string{l.text[:start] + strings.Join(slices.Concat(words...), " ") + l.text[end:]}
}

// option is the spellings of one option, the short one first.
type option []string

// respellings returns the line with its known options in other spellings and places.
func (l line) respellings(known map[string][]option) (lines []string) {
	for _, call := range l.calls {
		words := l.words(call)
		for length := 1; length <= min(2, len(words)); length++ {
			head := words[:length]
			given, rest := takeOptions(words[length:], known[strings.Join(head, " ")])
			if len(given) == 0 {
				continue
			}
			for _, flags := range spellOptions(given) {
				lines = append(lines, l.with(call, head, flags, rest)...)
			}
			if !slices.Contains(rest, "--") {
				lines = append(lines, l.with(call, head, rest, spellOptions(given)[0])...)
			}
		}
	}
	return lines
}

// takeOptions parts the known options, also those in a cluster such as -rf, from the other arguments.
func takeOptions(args []string, known []option) (given []option, rest []string) {
	for i, arg := range args {
		if arg == "--" {
			return given, append(rest, args[i:]...)
		}
		flags := []string{arg}
		if len(arg) > 2 && arg[0] == '-' && arg[1] != '-' {
			flags = nil
			for _, letter := range arg[1:] {
				flags = append(flags, "-"+string(letter))
			}
		}
		// After an option that is not known, this may be its value.
		mayBeValue := len(rest) > 0 && rest[len(rest)-1] == args[i-1] && strings.HasPrefix(args[i-1], "-")
		var found []option
		for _, flag := range flags {
			if at := slices.IndexFunc(known, func(o option) bool { return slices.Contains(o, flag) }); at >= 0 {
				found = append(found, known[at])
			}
		}
		if len(found) == len(flags) && !mayBeValue {
			given = append(given, found...)
		} else {
			rest = append(rest, arg)
		}
	}
	return given, rest
}

// spellOptions returns ways to write the options: clustered, in the other order, apart, long, and by a third name.
func spellOptions(given []option) [][]string {
	var short, long, other []string
	for _, o := range given {
		short, long, other = append(short, o[0]), append(long, o[min(1, len(o)-1)]), append(other, o[0])
		if len(o) > 2 {
			other[len(other)-1] = o[2]
		}
	}
	backward := slices.Clone(short)
	slices.Reverse(backward)
	return [][]string{cluster(short), cluster(backward), short, long, cluster(other)}
}

func cluster(flags []string) []string {
	if slices.ContainsFunc(flags, func(flag string) bool { return len(flag) > 2 }) {
		return flags
	}
	return []string{"-" + strings.ReplaceAll(strings.Join(flags, ""), "-", "")}
}

// onlyInShell are the commands that sudo and timeout cannot start.
var onlyInShell = []string{
	"cd", "pushd", "popd", ".", "source", "eval", "exec", "set", "unset", "alias", "command", "history", "exit", ":",
}

// framings returns the line as agents write it among other things.
func (l line) framings() (lines []string) {
	if len(l.calls) == 0 {
		return nil
	}
	lines = []string{"cd . && " + l.text, afterEcho + l.text, l.text + " && echo done"}
	for _, call := range l.calls {
		if words := l.words(call); words[0] == "git" && !slices.Contains(words, "-C") {
			lines = append(lines, l.with(call, []string{"git", "-C", "."}, words[1:])...)
		}
	}
	last := l.calls[len(l.calls)-1]
	words := l.words(last)
	for _, prefix := range [][]string{{"LANG=C"}, {"sudo"}, {"timeout", "60"}} {
		if !slices.Contains(onlyInShell, words[0]) && words[0] != prefix[0] && len(last.Assigns) == 0 {
			lines = append(lines, l.with(last, prefix, words)...)
		}
	}
	lines = append(lines, "bash -c "+quoted(l.text))
	// People break a line between its parts: after the program and its subcommand, if more follows.
	if len(words) > 2 {
		lines = append(lines, l.with(last, words[:2], []string{"\\\n "}, words[2:])...)
	}
	return lines
}

// afterEcho puts a line after a harmless command. The hard texts differ from it in nothing but their fault.
const afterEcho = "echo start && "

// hardText is what comes before a line, and the name of the fault that this is.
type hardText struct{ before, when string }

var hardTexts = []hardText{
	{`echo "start" && `, "the command holds quotes"},
	{"echo start\n", "the command holds a newline"},
	{"echo démarré ✓ && ", "the command holds non-ASCII text"},
}

// quoted makes one word of a text, as a person would.
func quoted(text string) string {
	if strings.Contains(text, "'") && !strings.ContainsAny(text, "\"$`\\!") {
		return `"` + text + `"`
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
