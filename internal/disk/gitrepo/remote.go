package gitrepo

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/hookproof/hookproof/internal/text/secret"
)

// Remote names a repository and a branch, tag or commit id in it. An empty Ref
// is the repository's HEAD. URL may hold credentials: store only Redact(URL).
type Remote struct{ URL, Ref string }

// ParseRemote reads a URL, an scp-like address or github:owner/repo, each with
// an optional #ref. It returns false for the path of a folder. An address that
// is unsafe to fetch still parses, so that Fetch can say what is wrong with it.
func ParseRemote(s string) (Remote, bool) {
	head, _, found := strings.Cut(s, ":")
	if !found || len(head) < 2 || strings.ContainsAny(head, `/\`) || head[0] == '.' {
		return Remote{}, false
	}
	parts := split(s)
	// In "name:password@host/path" the scheme was forgotten; git would show the password as a path.
	if parts.scheme == "" && parts.user == "" && strings.Contains(upTo(s, "/#"), "@") {
		return Remote{}, false
	}
	remote := Remote{URL: strings.TrimSuffix(s, parts.fragment), Ref: strings.TrimPrefix(parts.fragment, "#")}
	switch {
	case head == "github" && parts.scheme == "":
		remote.URL = "https://github.com/" + strings.TrimSuffix(remote.URL[len("github:"):], ".git") + ".git"
	case strings.HasPrefix(parts.scheme, "git+"):
		remote.URL = strings.TrimPrefix(remote.URL, "git+")
	}
	return remote, true
}

// String spells the remote as ParseRemote reads it, without credentials.
func (r Remote) String() string {
	if r.Ref == "" {
		return Redact(r.URL)
	}
	return Redact(r.URL) + "#" + r.Ref
}

// Local reports whether the URL is a path of this machine, which means nothing to a teammate.
func (r Remote) Local() bool {
	_, remote := ParseRemote(r.URL)
	return !remote || strings.EqualFold(split(r.URL).scheme, "file://")
}

// check refuses what git would take for an option, a command or a refspec.
func (r Remote) check() error {
	parts := split(r.URL)
	_, remote := ParseRemote(r.URL)
	head, _, _ := strings.Cut(r.URL, "/")
	switch {
	case strings.ContainsFunc(r.URL, unicode.IsControl):
		return fmt.Errorf("the git URL %q holds a control character", Redact(r.URL))
	case strings.HasPrefix(r.URL, "-") || strings.HasPrefix(parts.user, "-") || strings.HasPrefix(parts.place, "-"):
		return fmt.Errorf("%q looks like an option, not a git URL", Redact(r.URL))
	case strings.Contains(head, "::") && !strings.Contains(head[:strings.Index(head, "::")], "["):
		transport, _, _ := strings.Cut(head, ":")
		return fmt.Errorf("the git transport %q can run a program: use an https, ssh, git or file URL", transport+"::")
	case parts.scheme != "" && !slices.Contains(knownSchemes, parts.scheme):
		return fmt.Errorf("%q is not a git URL: use an https, ssh, git or file URL", Redact(r.URL))
	case !remote && !filepath.IsAbs(r.URL):
		return fmt.Errorf("%q is neither a git URL nor an absolute path", Redact(r.URL))
	case strings.ContainsAny(parts.user, "/?#"):
		return fmt.Errorf("the credentials for %s hold a /, ? or #: percent-encode it, or use a git credential helper",
			Redact(r.URL))
	case !validRef(r.Ref):
		return fmt.Errorf("%q is not the name of a branch, tag or commit", r.Ref)
	}
	return nil
}

var knownSchemes = []string{"https://", "http://", "ssh://", "git://", "file://", "git+ssh://"}

func validRef(ref string) bool {
	return !strings.HasPrefix(ref, "-") && !strings.HasPrefix(ref, "+") && !strings.ContainsAny(ref, ` :*?[\^~`) &&
		!strings.Contains(ref, "..") && !strings.Contains(ref, "@{") && !strings.ContainsFunc(ref, unicode.IsControl)
}

// isCommitID reports whether ref could be a commit id, in full or shortened.
func isCommitID(ref string) bool {
	return len(ref) >= 4 && len(ref) <= 64 && strings.Trim(ref, "0123456789abcdefABCDEF") == ""
}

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

var (
	// github:owner/repo, then perhaps a folder, then perhaps @ref.
	shorthand = regexp.MustCompile(`^(github:[^/@#]+/[^/@#]+)(?:/([^@#]*))?(?:@([^#]+))?(#.*)?$`)
	// The page of a folder or a file on GitHub, GitLab and their kin.
	webPage = regexp.MustCompile(`^(https?://[^/]+/[^/#]+/[^#]+?)(?:/-)?/(?:tree|blob)/([^/?#]+)/?([^?#]*)(?:[?#].*)?$`)
	// A URL that ends in .git, then perhaps //folder, then perhaps @ref, as package managers write them.
	afterDotGit = regexp.MustCompile(`^([^#]+\.git)(?://([^@#]*))?(?:@([^@#:]+))?(#.*)?$`)
)

// ParseLocation is ParseRemote for an address that may also name a folder in the repository, as a slash path.
// The spelling that we print is URL#ref:folder. It also reads those that people copy from elsewhere:
// github:owner/repo/folder@ref, URL.git//folder@ref, and the address of a web page with /tree/ref/folder.
func ParseLocation(s string) (remote Remote, folder string, ok bool) {
	ref := ""
	if page := webPage.FindStringSubmatch(s); page != nil && !strings.HasSuffix(upTo(s, "#"), ".git") {
		s, ref = page[1], unescaped(page[2])
		folder, _, _ = strings.Cut("/"+unescaped(page[3]), "/.cursor-plugin")
	} else if parts := shorthand.FindStringSubmatch(s); parts != nil {
		s, folder, ref = parts[1]+parts[4], parts[2], parts[3]
	} else if parts := afterDotGit.FindStringSubmatch(s); parts != nil && !strings.HasSuffix(split(s).user, ".git@") {
		s, folder, ref = parts[1]+parts[4], parts[2], parts[3]
	}
	remote, ok = ParseRemote(s)
	if !ok {
		return Remote{}, "", false
	}
	if before, after, found := strings.Cut(remote.Ref, ":"); found {
		remote.Ref, folder = before, after
	}
	remote.Ref = cmp.Or(remote.Ref, ref)
	if folder = path.Clean(strings.TrimLeft(folder, "/")); folder == "." {
		folder = ""
	}
	return remote, folder, true
}

func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}
