package command

import "strings"

// token is a piece of PowerShell text, by its offsets.
type token struct {
	kind       tokenKind
	start, end int
	parts      []tokenPart // of a word
}

func (t token) in(text string) string { return text[t.start:t.end] }

type tokenKind int

const (
	tokenWord     tokenKind = iota
	tokenOperator           // ; | & && || or a line end
	tokenRedirect           // > >> 2> 2>&1 <
	tokenBlock              // { … }
	tokenGroup              // ( … )
	tokenBroken             // a quote or a bracket that is not closed
)

const notClosed = "a quote or a bracket is not closed"

// tokenPart is literal text, a variable's name, or code in $( ).
type tokenPart struct {
	text           string
	quotes         quoting // around literal text
	variable, code bool
}

// lexPowerShell splits text[at:end] into tokens. It knows the part of the
// language that starts programs, and steps over brackets as wholes.
func lexPowerShell(text string, at, end int) []token {
	text = text[:end]
	var tokens []token
	for at < end {
		t := token{kind: tokenOperator, start: at, end: at + 1}
		switch rest := text[at:]; {
		case strings.IndexByte(" \t\r", rest[0]) >= 0:
			at++
			continue
		case rest[0] == '#':
			at += strings.IndexByte(rest+"\n", '\n')
			continue
		case strings.HasPrefix(rest, "&&"), strings.HasPrefix(rest, "||"):
			t.end++
		case strings.IndexByte(";|&\n", rest[0]) >= 0:
		case rest[0] == '<', rest[0] == '>',
			len(rest) > 1 && rest[1] == '>' && strings.IndexByte("123456*", rest[0]) >= 0:
			t.kind, t.end = tokenRedirect, end-len(strings.TrimPrefix(strings.TrimLeft(rest[1:], "<>"), "&1"))
		case rest[0] == '{':
			t.kind, t.end = tokenBlock, closeBracket(text, at)
		case rest[0] == '(':
			t.kind, t.end = tokenGroup, closeBracket(text, at)
		case rest[0] == '}', rest[0] == ')':
			t.end = -1
		default:
			t = lexWord(text, at)
		}
		if t.end < 0 {
			return append(tokens, token{kind: tokenBroken, start: at, end: end})
		}
		tokens, at = append(tokens, t), t.end
	}
	return tokens
}

// closeBracket returns the offset after the bracket that closes the one at text[at], or -1.
func closeBracket(text string, at int) int {
	depth, quote := 0, byte(0)
	for ; at < len(text); at++ {
		switch c := text[at]; {
		case c == '`' && quote != '\'':
			at++
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '\'' || c == '"':
			quote = c
		case c == '{' || c == '(':
			depth++
		case c == '}' || c == ')':
			depth--
			if depth == 0 {
				return at + 1
			}
		}
	}
	return -1
}

// lexWord reads the word at text[start]. One that opens with a quote ends with it.
func lexWord(text string, start int) token {
	t, q := token{start: start}, unquoted
	var literal strings.Builder
	flush := func() {
		if literal.Len() > 0 {
			t.parts = append(t.parts, tokenPart{text: literal.String(), quotes: q})
			literal.Reset()
		}
	}
	for at := start; at < len(text); at++ {
		c, rest := text[at], text[at+1:]
		closes := q == singleQuoted && c == '\'' || q == doubleQuoted && c == '"'
		switch {
		case closes && strings.HasPrefix(rest, string(c)), c == '`' && q != singleQuoted && rest != "":
			at++
			literal.WriteByte(text[at])
		case closes:
			flush()
			q = unquoted
			if text[start] == c {
				t.end = at + 1
				return t
			}
		case q == unquoted && (c == '\'' || c == '"'):
			flush()
			q = doubleQuoted
			if c == '\'' {
				q = singleQuoted
			}
		case q == unquoted && at > start && strings.IndexByte(" \t\r\n;|&(){}", c) >= 0:
			flush()
			t.end = at
			return t
		case c == '$' && q != singleQuoted && rest != "" && strings.IndexByte(nameChars+"{(", rest[0]) >= 0:
			flush()
			part, end := lexDollar(text, at)
			if end < 0 {
				return token{end: -1}
			}
			t.parts, at = append(t.parts, part), end-1
		default:
			literal.WriteByte(c)
		}
	}
	flush()
	t.end = len(text)
	if q != unquoted {
		t.end = -1
	}
	return t
}

func lexDollar(text string, at int) (tokenPart, int) {
	if c := text[at+1]; c == '{' || c == '(' {
		end := closeBracket(text, at+1)
		return tokenPart{text: text[at+2 : max(at+2, end-1)], variable: c == '{', code: c == '('}, end
	}
	end := len(text) - len(strings.TrimLeft(text[at+1:], nameChars+":"))
	return tokenPart{text: text[at+1 : end], variable: true}, end
}
