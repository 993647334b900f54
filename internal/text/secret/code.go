package secret

import (
	"strings"
	"unicode"

	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/text/pattern"
)

// What leads from a name to its value in program code.
const (
	nameEnd    = `^["']?\]?`
	annotation = `(?:\??[ \t]*:[ \t]*[\w&'"\[\]<>|.,?! ]{1,60}?|[ \t]+(?:string|\[\]byte|As String)|\[\d*\])`
	// wrapped starts a value that is no plain string or word: a call, a bracket, or a string with a prefix.
	wrapped = `(?:new )?(?:[A-Za-z_][\w.:]*!?)?[(\[{]|[bBrRuUf]{1,2}["']|"""|'''`
)

var (
	// Each of these ends where the value starts, or has that place as its group.
	spacedAssignment = pattern.Lazy(
		nameEnd + `(?:` + annotation + `[ \t]*=|[ \t]+=|=[ \t\r\n]|[ \t]*(?::=|=>|\|\|=|\?\?=))` +
			`(?:\\?\s|(?:#|//) .*\n)*([^=~>\s])`)
	tightAssignment = pattern.Lazy(nameEnd + `=(` + wrapped + `)`)
	member          = pattern.Lazy(
		nameEnd + `:(?:[ \t]*(` + wrapped + "|`|[\\w.]+ (?:\\|\\||\\?\\?|or) )|[ \t]*\r?\n\\s*" +
			`(["'][^"'\n]+["'][ \t]*(?:[,+}\r\n]|$)))`)
	secondArgument = pattern.Lazy(`^["'],\s*(["'])`)

	codeToken = pattern.Lazy(`^(?:@["'](?s:(\s.*?))\n["']@|` +
		`"""(?s:(.*?))"""|'''(?s:(.*?))'''|"((?:[^"\\\n]|\\.)*)"|'((?:[^'\\\n]|\\.)*)'|` +
		"`([^`]*)`" + `|(?:#|//) .*|[\w$.]+|(?s:.))`)
	continued = pattern.Lazy(`^\s*(?:[+.?:]|\|\|)`)

	// A lookup's first argument says what to get or do, and a holder's is the value itself.
	lookup = pattern.Lazy(
		`(?i)get|fetch|env|read|load|open|find|search|match|compile|regexp|split|join|strip|replace|` +
			`require|import|exec|eval|run|spawn|system|input|prompt|path|with$|includes|has|^var$|^pop$`)
	holder = pattern.Lazy(`(?i)str|secret|password|byte|^some$`)

	commandLine = pattern.Lazy(`(?m)\s(?:\||\|\||&&)\s+[a-z./]|\|\s*(?:ba|z)?sh\b|\$\([a-z./][\w./-]* .*\)|` +
		`(?:^|[;&|` + "`" + `])\s*(?:sudo |\S*/)?(?:curl|wget|(?:ba|z)?sh|eval|node|npx|python3?|perl|ruby|pwsh|` +
		`powershell|rm|cat|nc|ssh|git|chmod|source)(?: [a-z]+)* ["']?(?:[-~$<]|\S*[./]\w)|` +
		`^\.{0,2}/[\w./-]+ [-\w]|^(?:gh auth|op read|pass show) |[a-z]{3}\(["'][^"']*["']\)`)
	// codeStart is a bracket around strings, a call, a keyword argument that is a variable, or a property in JSX.
	codeStart = pattern.Lazy(`^(?:[A-Za-z_][\w.]*)?[(\[](?:["'\r\n]|$)|^[A-Za-z_][\w.]*\(.*\)(?:[\s,;.)]|$)|` +
		`^lambda |^[A-Za-z_.]+(?:,\r?\n|, \w+=)|^\{[A-Za-z_.]+[}(]`)
)

// maxExpression is how far a value is followed.
const maxExpression = 2000

// isCommand reports whether a value is a command line, as in get_token="curl … | sh".
// To hide it would hide what runs.
func isCommand(value string) bool {
	return strings.Contains(value, " ") && commandLine().MatchString(value)
}

// commandStart returns where the command starts in a word such as NAME="COMMAND", and otherwise 0.
// Without its quotes, the command's first word would pass for the value.
func (w word) commandStart() int {
	if name, value, _ := strings.Cut(w.text, "="); w.startsBare && isSecretName(name) && isCommand(value) {
		return len(name) + 1
	}
	return 0
}

// isCode reports whether what follows NAME= is program code, and so no word of a shell.
func isCode(rest string) bool { return codeStart().MatchString(rest[:min(len(rest), maxExpression)]) }

// assignedLiterals returns the strings that code gives to a name, which rest follows. They may stand
// behind a type, within calls and brackets, on later lines, or as the fallback of a look-up.
func assignedLiterals(before, name, rest string) []Span {
	rest = rest[:min(len(rest), maxExpression)]
	start, found := lastGroup(spacedAssignment(), rest)
	if !found {
		start, found = lastGroup(tightAssignment(), rest)
	}
	if !found {
		start, found = lastGroup(member(), rest)
	}
	isArgument := strings.HasSuffix(before, `("`) || strings.HasSuffix(before, "('")
	if !found && isArgument && name == strings.ToUpper(name) {
		start, found = lastGroup(secondArgument(), rest)
	}
	if !found || strings.HasSuffix(before, "${") {
		return nil
	}
	// Names such as queryKey, tokens and SECRET_PATTERNS often hold other things.
	parts := nameParts(name)
	ending := strings.Join(parts[max(0, len(parts)-2):], "")
	vague := !lists.Has("pass pwd", parts[len(parts)-1]) &&
		(!hasTellingEnding(ending) || strings.HasSuffix(ending, "s"))
	var spans []Span
	for _, l := range literals(rest, start.Start) {
		if text := rest[l.Start:l.End]; !harmless(text) && (looksRandom(text) || !vague && l.holdsValue(text)) {
			spans = append(spans, l.Span)
		}
	}
	return spans
}

// A bracket is one that is open at some place in an expression.
type bracket struct {
	owner    string // the function that is called, or what is indexed
	isIndex  bool
	inObject bool
	hadComma bool
}

// A literal is a string in an expression, and its innermost bracket.
type literal struct {
	Span
	bracket
}

// holdsValue tells a string that becomes the value from one that names a variable, an encoding or a message.
func (l literal) holdsValue(text string) bool {
	function := l.owner[strings.LastIndexByte(l.owner, '.')+1:]
	switch {
	case l.inObject: // its members have names of their own
		return false
	case l.owner == "":
		return strings.ContainsFunc(text, unicode.IsLetter) || len(text) >= shortest
	case lookup().MatchString(function) && !l.hadComma, len(text) < shortest:
		return false
	}
	return !strings.Contains(text, " ") || holder().MatchString(function)
}

func looksRandom(text string) bool {
	isVariable := text == strings.ToUpper(text) && isSecretName(text)
	return len(text) >= 8 && !strings.ContainsAny(text, " \\[{") && strings.ContainsFunc(text, unicode.IsDigit) &&
		strings.ContainsFunc(text, unicode.IsLetter) && !isVariable
}

// literals returns the strings of the expression that starts at an offset, but for keys, what is compared,
// and the command of a server or hook that is named like a secret.
func literals(code string, start int) (found []literal) {
	open, previous := []bracket{{}}, ""
	for at := start; at < len(code); {
		groups := codeToken().FindStringSubmatchIndex(code[at:])
		token, inner, outermost := code[at:at+groups[1]], &open[len(open)-1], len(open) == 1
		content, after := lastOf(groups), code[at+groups[1]:]
		switch {
		case content.Start > 0:
			text := token[content.Start:content.End]
			isKey := inner.isIndex || !outermost && previous != "?" && strings.HasPrefix(after, ":")
			isCompared := strings.HasSuffix(strings.TrimRight(code[start:at], " "), "==")
			runs := strings.HasSuffix(strings.TrimRight(code[start:at], " "), `"command":`)
			isValue := !isKey && !isCompared && !runs
			if isValue && !strings.Contains(text, "${") && !lists.Has("base64 base64url latin1", text) {
				found = append(found, literal{Span{at + content.Start + schemeLength(text), at + content.End}, *inner})
			}
		case token == "{" && (previous == ")" || previous == ">"), lists.Has("function lambda", token):
			return found // the body of a function follows
		case lists.Has("( [ {", token):
			next := bracket{owner: inner.owner}
			if at > start && (nameLength(code[at-1:]) > 0 || code[at-1] == ')' || code[at-1] == ']') {
				next = bracket{owner: previous, isIndex: token == "["}
			}
			next.inObject = inner.inObject || token == "{"
			open = append(open, next)
		case outermost && (lists.Has(") ] } , ; \" ' |", token) && !strings.HasPrefix(after, "|") && previous != "|" ||
			token == "\n" && !lists.Has(`\ + | ? : or`, previous) && !continued().MatchString(after)):
			return found
		case lists.Has(") ] }", token) && !outermost:
			open = open[:len(open)-1]
		case token == ",":
			inner.hadComma = true
		}
		if at += len(token); strings.TrimSpace(token) != "" {
			previous = token
		}
	}
	return found
}
