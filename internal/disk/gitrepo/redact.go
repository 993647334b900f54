package gitrepo

import (
	"net/url"
	"strings"

	"github.com/hookproof/hookproof/internal/text/secret"
)

// address is a URL in pieces that keep their separators, so that they add up to it.
type address struct {
	scheme   string // "https://"; empty for an scp-like address or a path
	user     string // "name:password@"
	place    string // host and path
	query    string // "?token=…"
	fragment string // "#ref"
}

// split takes a URL apart. net/url would refuse the malformed ones, whose
// passwords need hiding just as much.
func split(s string) address {
	var a address
	if i := strings.Index(s, "://"); i > 0 && !strings.ContainsAny(s[:i], `/\@`) {
		a.scheme, s = s[:i+3], s[i+3:]
	}
	end := userEnd(s, a.scheme != "")
	a.user, s = s[:end], s[end:]
	if i := strings.IndexByte(s, '#'); i >= 0 {
		s, a.fragment = s[:i], s[i:]
	}
	if i := strings.IndexByte(s, '?'); i >= 0 && a.scheme != "" && a.scheme != "file://" {
		s, a.query = s[:i], s[i:]
	}
	a.place = s
	return a
}

// userEnd returns the length of the "name:password@" that s starts with.
func userEnd(s string, hasScheme bool) int {
	if hasScheme {
		return secret.UserLength(s)
	}
	// In an scp-like address the host's colon follows the user.
	authority := upTo(s, `/\#`)
	return strings.LastIndexByte(authority[:max(0, strings.LastIndexByte(authority, ':'))], '@') + 1
}

func upTo(s, separators string) string {
	if i := strings.IndexAny(s, separators); i >= 0 {
		return s[:i]
	}
	return s
}

// Redact returns a URL without its user, password and query. An ssh user name
// stays: it is no secret, and the URL does not work without it.
func Redact(url string) string {
	a := split(url)
	user := ""
	if a.user != "" && (a.scheme == "" || strings.Contains(strings.ToLower(a.scheme), "ssh")) {
		user = upTo(strings.TrimSuffix(a.user, "@"), ":") + "@"
	}
	return a.scheme + user + a.place + a.fragment
}

// shortestSecret keeps a user called "git" or a value such as "1" from garbling a message.
const shortestSecret = 6

// scrub removes credentials from a line of git's output: those of any URL in
// it, which may come from an insteadOf rule, and those of source wherever they stand.
func scrub(line, source string) string {
	if source != "" {
		line = strings.ReplaceAll(line, source, Redact(source))
	}
	for _, word := range strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\'' || r == '"' }) {
		if strings.Contains(word, "://") {
			line = strings.Replace(line, word, Redact(word), 1)
		}
	}
	a := split(source)
	name, password, _ := strings.Cut(strings.TrimSuffix(a.user, "@"), ":")
	if password != "" {
		line = strings.ReplaceAll(line, ":"+password+"@", "@")
	}
	secrets := []string{password, name}
	for pair := range strings.SplitSeq(strings.TrimPrefix(a.query, "?"), "&") {
		secrets = append(secrets, pair[strings.IndexByte(pair, '=')+1:])
	}
	for _, value := range secrets {
		if len(value) < shortestSecret || strings.Contains(Redact(source), value) {
			continue
		}
		line = strings.ReplaceAll(line, value, secret.Masked)
		if decoded, err := url.PathUnescape(value); err == nil {
			line = strings.ReplaceAll(line, decoded, secret.Masked)
		}
	}
	return line
}
