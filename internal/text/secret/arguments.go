package secret

import (
	"path"
	"strings"

	"github.com/hookproof/hookproof/internal/text/lists"
)

// passwordFlags are short flags that take a password, by the program or subcommand that has them.
var passwordFlags = map[string]string{
	"mysql": "-p", "mysqldump": "-p", "mysqladmin": "-p", "mariadb": "-p", "sshpass": "-p", "login": "-p",
	"redis-cli": "-a",
}

// arguments follows the words of a command, or the strings of a JSON list or member.
type arguments struct {
	previous     string
	passwordFlag string // of the program that the words belong to
}

// next takes a word, and returns the offset from which the rest of it is a secret.
func (a *arguments) next(w word) (start int, ok bool) {
	if !w.follows {
		*a = arguments{}
	}
	start, ok = a.valueStart(w)
	if ok && a.previous == a.passwordFlag {
		a.passwordFlag = "" // in `sshpass -p S ssh -p 2222`, the second is another program's
	}
	if flag, known := passwordFlags[path.Base(w.text)]; known {
		a.passwordFlag = flag
	}
	a.previous = w.text
	if !ok {
		return 0, false
	}
	start += schemeLength(w.text[start:])
	before, spelt := w.spelt(start)
	isCall := strings.HasSuffix(before, "=") && isCode(w.source[len(before):])
	return start, !harmlessAfter(before, w.text[start:]) && !isPath(spelt) && !isCall
}

func (a *arguments) valueStart(w word) (start int, ok bool) {
	name, _, assigns := strings.Cut(w.text, "=")
	header, value, hasColon := strings.Cut(w.text, ":")
	switch {
	case w.isValue:
		return 0, isSecretName(a.previous)
	case isFlag(a.previous) && isSecretName(a.previous):
		return 0, true
	case a.passwordFlag != "" && a.previous == a.passwordFlag:
		return 0, true
	case a.passwordFlag != "" && strings.HasPrefix(w.text, a.passwordFlag):
		return len(a.passwordFlag), true
	case hasColon && lists.Has("-H --header", a.previous):
		return len(w.text) - len(strings.TrimLeft(value, " \t")), isSecretName(header)
	case hasColon && (lists.Has("-u -U --user --proxy-user", a.previous) || lists.Has("--user --proxy-user", name)):
		return len(header) + 1, isLogin(strings.TrimPrefix(header, name+"="), value)
	case assigns && isSecretName(name) && !lists.Has("-c -lc -ec eval", a.previous):
		// With its name in quotes, the word is more likely code for `sh -c`, of which the value is only the start.
		isArgument := isFlag(name) && w.text != w.source || lists.Has("env export -e --env --build-arg", a.previous)
		return len(name) + 1, w.startsBare || isArgument
	}
	return 0, false
}

func isFlag(text string) bool { return strings.HasPrefix(text, "-") }

// isLogin tells curl's -u NAME:PASSWORD from docker's -u UID:GID, a URL, a drive and the format of date -u.
func isLogin(name, password string) bool {
	return !isNumber(name) && !strings.HasPrefix(name, "+") &&
		!strings.HasPrefix(password, "//") && !isPath(name+":"+password)
}
