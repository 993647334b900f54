package gitrepo

import (
	"strings"

	"github.com/hookproof/hookproof/internal/text/secret"
)

// address is a URL in pieces that keep their separators. It has no query, which may hold a token.
type address struct {
	scheme   string // "https://"; empty for an scp-like address or a path
	user     string // "name:password@"
	place    string // host and path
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
		s = s[:i]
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
