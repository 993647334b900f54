package command

import (
	"slices"
	"strings"
)

// options describes a program's options, each list separated by spaces.
type options struct {
	valued   string // take a value
	code     string // are followed by code, not by a script
	inline   string // mean that neither follows: -m MODULE, --version
	preload  string // take a module that is loaded first
	chdir    string // take the working directory
	clusters bool   // -abc is -a -b -c, and -Wx is -W x
	growing  bool   // the lists cannot be complete, and the first operand is a script
	operands int    // how many words stand between a launcher's options and its command
}

// option is an option that was given, with its value if it takes one.
type option struct {
	name  string
	value word
}

func listed(list, name string) bool {
	return name != "" && !strings.Contains(name, " ") && strings.Contains(" "+list+" ", " "+name+" ")
}

func (o options) takesValue(name string) bool {
	return listed(o.valued, name) || listed(o.preload, name) || listed(o.chdir, name)
}

// isLast reports whether all that follows an option is that option's arguments.
func (o options) isLast(name string) bool { return listed(o.code, name) || listed(o.inline, name) }

// parse splits args into the leading options and the rest.
func (o options) parse(args []word) (given []option, rest []word) {
	for len(args) > 0 && isOption(args[0]) {
		arg := args[0]
		args = args[1:]
		if arg.text == "--" {
			break
		}
		name, value, attached := strings.Cut(arg.text, "=")
		if o.clusters && arg.text[1] != '-' {
			name, value = arg.text[:2], arg.text[2:]
			for value != "" && !o.takesValue(name) && !o.isLast(name) {
				given = append(given, option{name: name})
				name, value = "-"+value[:1], value[1:]
			}
			attached = value != ""
		}
		found := option{name, arg.withText(value)}
		if !attached && len(args) > 0 && (o.takesValue(name) || o.growing && isValueOf(name, args)) {
			found.value, args = args[0], args[1:]
		}
		given = append(given, found)
		if o.isLast(name) {
			break
		}
	}
	return given, args
}

// isValueOf guesses for a long option that we do not know, since programs gain
// new ones: a word that is no script, before one that is, must be its value.
func isValueOf(name string, args []word) bool {
	if !strings.HasPrefix(name, "--") || len(args) < 2 || isOption(args[0]) || LanguageOfName(args[0].text) != "" ||
		strings.Contains(args[0].text, "/") || listed("run exec x watch", args[0].text) {
		return false
	}
	next := slices.IndexFunc(args[1:], func(w word) bool { return !isOption(w) })
	return next >= 0 && LanguageOfName(args[1+next].text) != ""
}
