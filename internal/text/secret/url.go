package secret

import (
	"strings"

	"github.com/hookproof/hookproof/internal/text/pattern"
)

var (
	scheme = pattern.Lazy(`[\w+]*://`)
	// schemeless is name:password@host/path, or the same with scp's colon.
	schemeless = pattern.Lazy(`(?:^|[\s/'"])[\w.-]+:([^\s"/:@][^\s"]*)@(?:[\w-]+\.)+[a-z]{2,}[/:]`)
	atHost     = pattern.Lazy(`@(?:[\w-]+\.)+[a-z]{2,}(?:[/:]|$)`)
)

// UserLength returns the length of the "name:password@" that a URL has behind
// its "://". It also reads a password with an unescaped /, ? or #, which net/url would refuse.
func UserLength(rest string) int {
	authority := upTo(rest, "/?#")
	length := strings.LastIndexByte(authority, '@') + 1
	_, port, hasColon := strings.Cut(authority, ":")
	if !hasColon || strings.HasPrefix(authority[length:], "[") {
		return length
	}
	if at := strings.IndexByte(rest, '@'); length == 0 && at >= 0 && !isNumber(port) {
		// What follows the colon is no port, so it starts a password.
		length = at + 1 + strings.LastIndexByte(upTo(rest[at+1:], "/?#"), '@') + 1
	}
	// What stands in the place of the host is a part of the password, if a likelier host follows.
	if host := upTo(rest[length:], ":/?#"); !strings.Contains(host, ".") && host != "localhost" {
		if found := atHost().FindStringIndex(rest[length:]); found != nil {
			return length + found[0] + 1
		}
	}
	return length
}

func upTo(text, separators string) string {
	if i := strings.IndexAny(text, separators); i >= 0 {
		return text[:i]
	}
	return text
}

// mayHoldLogin reports whether a word has an @ after a colon, as both name:password@host and scheme://token@host do.
func mayHoldLogin(text string) bool {
	for word := range strings.SplitSeq(text, " ") {
		if _, rest, _ := strings.Cut(word, ":"); strings.Contains(rest, "@") {
			return true
		}
	}
	return false
}

// urlCredentials returns the user of each URL, who may be a token, and the password again by itself.
// It searches only the words that hold an @, since the expressions are slow.
func urlCredentials(text string) []match {
	const separators = " \t\r\n\""
	var matches []match
	for end := 0; strings.Contains(text[end:], "@"); {
		at := end + strings.IndexByte(text[end:], '@')
		start := strings.LastIndexAny(text[:at], separators) + 1
		end = at + len(upTo(text[at:], separators))
		for _, m := range credentialsInWord(text[start:end]) {
			matches = append(matches, match{start + m.mark, Span{start + m.value.Start, start + m.value.End}})
		}
	}
	return matches
}

func credentialsInWord(text string) []match {
	var matches []match
	schemes := scheme().FindAllStringIndex(text, -1)
	for i, groups := range schemes {
		start, limit := groups[1], len(text)
		if i+1 < len(schemes) {
			limit = schemes[i+1][0]
		}
		end := start + UserLength(text[start:limit]) - 1
		if end <= start {
			continue
		}
		name, password, hasPassword := strings.Cut(text[start:end], ":")
		switch {
		case hasPassword && !harmless(password):
			matches = append(matches, match{groups[0], Span{start, end}},
				match{groups[0], Span{end - len(password), end}})
		case password == "" && !harmless(name) && name != "git" && !strings.Contains(text[groups[0]:start], "ssh"):
			matches = append(matches, match{groups[0], Span{start, end}})
		}
	}
	for _, groups := range schemeless().FindAllStringSubmatchIndex(text, -1) {
		inURL := strings.HasPrefix(text[max(0, groups[0]-2):], "://")
		if span := lastOf(groups); !inURL && !harmless(text[span.Start:span.End]) {
			matches = append(matches, match{groups[0], span})
		}
	}
	return matches
}
