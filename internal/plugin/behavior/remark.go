package behavior

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/text/pattern"
	"github.com/hookproof/hookproof/internal/text/secret"
)

// Remark points a reviewer at a place. It is no verdict: most such things are what the plugin is for.
type Remark struct {
	Kind Kind `json:"kind"`
	Place
	Message string `json:"message"`
}

// Kind is a kind of remark.
type Kind string

// The kinds.
const (
	DownloadAndRun Kind = "download-and-run"
	Unpinned       Kind = "unpinned-package"
	Credentials    Kind = "credentials"
	Network        Kind = "network"
	HiddenUnicode  Kind = "hidden-unicode"
	NotRead        Kind = "not-read"
)

func (r Remark) withoutLine() Remark {
	r.Line = 0
	return r
}

// remark notes each thing once for a file, at the first place that is met.
func (r *reader) remark(at Place, kind Kind, message string) {
	remark := Remark{kind, at, message}
	if !r.remarked[remark.withoutLine()] {
		r.remarked[remark.withoutLine()] = true
		r.Remarks = append(r.Remarks, remark)
	}
}

var (
	hostInURL   = pattern.Lazy(`(?:https?|wss?|ftp)://(?:\S*@)?([\w.-]+|\[::1\])`)
	thisMachine = pattern.Lazy(`(?:^|[\s/@"'])(?:localhost|127\.0\.0\.1|\[::1\])(?:$|[\s:/"'])|--unix-socket`)

	credentialVariable = pattern.Lazy(
		`^(?:[A-Z0-9]+_)*(?:API_?KEY|(?:SECRET|ACCESS|PRIVATE)_KEY|SECRET|(?:PG)?PASSWORD)$` +
			`|^(?:[A-Z0-9]+_)+TOKEN$`)
	credentialFile = pattern.Lazy(`(?:^|[/@=])(\.ssh(?:/id_[\w*]+)?|\.aws(?:/credentials)?|\.netrc|\.npmrc|\.pypirc|` +
		`\.git-credentials|\.docker/config\.json|\.kube/config|gh/hosts\.yml|\.env(?:\.local|\.production)?)/?$`)

	exactVersion = pattern.Lazy(`(?:.@|==)v?\d+\.\d+\.\d+[\w.+-]*$|==[\d.]+$|[#@][0-9a-f]{40}$|@sha256:`)
	imageVersion = pattern.Lazy(`:v?\d[\w.-]*$|@sha256:`)
)

// hostIn returns the host of the first URL in a text, or "".
func hostIn(text string) string {
	if match := hostInURL().FindStringSubmatch(secret.Mask(text)); match != nil {
		return match[1]
	}
	return ""
}

// remarkRequest notes a call that uses the network. If asCode, the answer is run.
func (r *reader) remarkRequest(at Place, call string, asCode bool) {
	switch host := hostIn(call); {
	case asCode:
		r.remark(at, DownloadAndRun, strings.TrimSuffix("runs code that it downloads from "+host, " from "))
	case !thisMachine().MatchString(cmp.Or(host, call)):
		r.remark(at, Network, strings.TrimSuffix("sends a request over the network to "+host, " to "))
	}
}

func (r *reader) findCredentialFile(at Place, name string) {
	if match := credentialFile().FindStringSubmatch(name); match != nil {
		r.remark(at, Credentials, "reads credentials in "+match[1])
	}
}

var placeholder = pattern.Lazy(`\$\{(?:env:)?(\w+)`)

// findPassedCredentials notes the credentials that Cursor would fill into a server's settings.
func (r *reader) findPassedCredentials(doc *jsondoc.Doc, node *jsondoc.Node) {
	for _, match := range placeholder().FindAllStringSubmatch(node.Str(), -1) {
		if credentialVariable().MatchString(match[1]) {
			r.remark(r.placeOf(doc, node), Credentials, "reads the credential "+match[1])
		}
	}
	for _, item := range node.Items {
		r.findPassedCredentials(doc, item)
	}
}

// findHidden notes the first character in a text that a reviewer would not see, but a model or a parser would.
func (r *reader) findHidden(start origin, text string) {
	var previous rune
	inFlag := false // an emoji flag such as Scotland's is spelt with a few tag characters
	flagLength := 0
	for at, c := range text {
		if c < utf8.RuneSelf {
			previous, inFlag = c, false
			continue
		}
		isTag := c >= 0xE0000 && c <= 0xE007F
		flagLength++
		if !isTag {
			inFlag, flagLength = c == 0x1F3F4, 0
		}
		var hidden bool
		switch {
		case isTag:
			hidden = !inFlag || flagLength > 7
		case c >= 0x202A && c <= 0x202E, c >= 0x2066 && c <= 0x2069, c >= 0x2061 && c <= 0x2064:
			hidden = true // these reorder text, or are invisible operators
		case c >= 0x200B && c <= 0x200D, c == 0x2060, c == 0xFEFF, c == 0x3164, c >= 0xE0100 && c <= 0xE01EF:
			// Emoji and many scripts need these, but ASCII does not. At the start, U+FEFF is a byte-order mark.
			hidden = previous < utf8.RuneSelf && (at > 0 || c != 0xFEFF) || previous >= 0xE0100
		}
		if hidden {
			r.remark(start.after(text[:at]).Place, HiddenUnicode, fmt.Sprintf("holds the hidden character %U", c))
			return
		}
		previous = c
	}
}
