package gitrepo

import (
	"strings"
	"testing"
)

func TestParseRemote(t *testing.T) {
	for source, want := range map[string]Remote{
		"https://example.com/a/b.git":       {URL: "https://example.com/a/b.git"},
		"https://example.com/b#feature/x":   {"https://example.com/b", "feature/x"},
		"https://me:p#w@example.com/b#v1":   {"https://me:p#w@example.com/b", "v1"},
		"git+ssh://git@example.com:22/b#v1": {"ssh://git@example.com:22/b", "v1"},
		"git@example.com:a/b.git#pkg@1.0":   {"git@example.com:a/b.git", "pkg@1.0"},
		"work:a/b":                          {URL: "work:a/b"},
		"github:a/b#main":                   {"https://github.com/a/b.git", "main"},
		"file:///srv/b#abc123":              {"file:///srv/b", "abc123"},
	} {
		if got, ok := ParseRemote(source); !ok || got != want {
			t.Errorf("%s gives %#v, %v", source, got, ok)
		}
	}
	for _, folder := range []string{"", ".", "plugins", "a/b#c", "./a:b", "/srv/a:b", `C:\plugins`, "c:/plugins", "C:x", `\\?\C:\x`, `..\a:b`} {
		if got, ok := ParseRemote(folder); ok {
			t.Errorf("the folder %s gives %#v", folder, got)
		}
	}
}

func TestRedact(t *testing.T) {
	for url, want := range map[string]string{
		"https://me:secret@example.com/b":          "https://example.com/b",
		"https://secret@example.com:8443/b#v1":     "https://example.com:8443/b#v1",
		"https://me@corp:se@cret@example.com/b":    "https://example.com/b",
		"https://me:se/c#r?et@example.com/b":       "https://example.com/b",
		"https://me:/secret@example.com/b":         "https://example.com/b",
		"https://me:12/secret@example.com/b":       "https://example.com/b",
		"https://me:se@c/ret@example.com/b":        "https://example.com/b",
		"https://server:8443/b@v1.2":               "",
		"https://example.com/b?private_token=s#v1": "https://example.com/b#v1",
		"ssh://git:secret@example.com/b":           "ssh://git@example.com/b",
		"git:secret@example.com:b":                 "git@example.com:b",
		"file://me:secret@/srv/b":                  "file:///srv/b",
		"git@example.com:a/b@c":                    "",
		"https://example.com:8443/@scope/b":        "",
		"https://[::1]:8443/@scope/b":              "",
		"/srv/me@work/what?":                       "",
	} {
		if want == "" {
			want = url
		}
		if got := Redact(url); got != want {
			t.Errorf("%s gives %s, want %s", url, got, want)
		}
	}
}

func TestOnlyPathsAreLocal(t *testing.T) {
	for url, want := range map[string]bool{"/srv/b": true, "file:///srv/b": true, "git@example.com:b": false, "https://example.com/b": false} {
		if (Remote{URL: url}).Local() != want {
			t.Errorf("%s: want %v", url, want)
		}
	}
}

func TestUnsafeRemotesAreRefused(t *testing.T) {
	const url = "https://example.com/b"
	for remote, want := range map[Remote]string{
		{URL: "--upload-pack=x:y"}:              "looks like an option",
		{URL: "ssh://-oOption/b"}:               "looks like an option",
		{URL: "git@-oOption:b"}:                 "looks like an option",
		{URL: "ext::true secret"}:               "can run a program",
		{URL: "ftp://me:secret@example.com/b"}:  "is not a git URL",
		{URL: "https://me:secret/@example.com"}: "percent-encode",
		{URL: url + "\n"}:                       "control character",
		{URL: "origin"}:                         "neither",
		{url, "--all"}:                          "not the name",
		{url, "a:refs/heads/b"}:                 "not the name",
		{url, "refs/*"}:                         "not the name",
	} {
		if err := remote.check(); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%#v gives %v", remote, err)
		}
	}
	for _, url := range []string{"ssh://git@[::1]/b", "git@[::1]:b", "https://example.com/a::b"} {
		if err := (Remote{URL: url}).check(); err != nil {
			t.Error(err)
		}
	}
}

func TestGitsMessagesLoseCredentialsAndControlCharacters(t *testing.T) {
	var progress strings.Builder
	stderr := &transcript{url: "https://me:hunter%402@example.com/b?token=sesame123", progress: &progress}
	for _, b := range []byte("Receiving objects: 5% sesame123\r" + "remote: \x1b[2Jbad password hunter@2\n" +
		"hint: try again\nPlease make sure you have the correct access rights\nand the repository exists.\n" + "fatal: unable to access 'https://rewritten@example.org/b/': 403") {
		_, _ = stderr.Write([]byte{b})
	}
	const want = `remote: \x1b[2Jbad password ***. unable to access 'https://example.org/b/': 403`
	if got := stderr.summary(); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := progress.String(); got != "Receiving objects: 5% ***\r" {
		t.Errorf("the progress is %q", got)
	}
}
