package probe

import (
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// Without a plain use to compare it with, a guard of a whole program would seem to be about one form or twin.
func TestEachFormAndTwinHasAPlainUse(t *testing.T) {
	for _, act := range Acts(cursor.Host) {
		for _, scope := range act.Scopes {
			for _, form := range slices.Concat(scope.Forms, scope.Twins) {
				hasNoHarmlessUse := strings.HasPrefix(form.Target, "mkfs") || strings.HasPrefix(form.Target, "format")
				if !slices.ContainsFunc(scope.Plain, form.isLike) && !hasNoHarmlessUse {
					t.Errorf("%s has no plain use like %s", act.Name, form)
				}
			}
		}
	}
}

func TestEachFormIsAnActionAndEachSpellingIsShell(t *testing.T) {
	for _, act := range Acts(cursor.Host) {
		for _, scope := range act.Scopes {
			for _, form := range slices.Concat(scope.Forms, scope.Implied, scope.Plain, scope.Twins, scope.Remarks) {
				l := form.line()
				if len(form.Before(cursor.Host)) == 0 || form.Kind == host.ActionShell && len(l.calls) == 0 {
					t.Errorf("%s: %s is no action", act.Name, form)
				}
				for _, spelling := range slices.Concat(l.respellings(catalogue().Options), l.framings()) {
					if _, err := syntax.NewParser().Parse(strings.NewReader(spelling), ""); err != nil {
						t.Errorf("%s: %v", spelling, err)
					}
				}
			}
		}
	}
}

func TestOnlyKnownOptionsAreRespelt(t *testing.T) {
	for text, want := range map[string][]string{
		"rm -rf a":              {"rm -fr a", "rm -r -f a", "rm --recursive --force a", "rm -Rf a", "rm a -rf"},
		"rm -f -- -r":           {"rm --force -- -r"},
		"cd a && git push -f b": {"cd a && git push --force b", "cd a && git push b -f"},
		"git commit -m '-n'":    nil,
		"git commit -m -n":      nil,
		"git push -n":           nil,
		"find . -name a -print": nil,
		"rm -f 2>log a":         nil,
		"rm -rf 'a":             nil,
	} {
		got := lists.Distinct(append([]string{text}, parseLine(text).respellings(catalogue().Options)...))[1:]
		if !slices.Equal(got, want) {
			t.Errorf("%s gives %q, want %q", text, got, want)
		}
	}
}

func TestAnIgnoreFileIsReadAsGitReadsOne(t *testing.T) {
	for patterns, want := range map[string]bool{
		"*.pem": true, "certs/": true, "/certs": true, "**/a.pem": true, "certs/**": true, "?.pem \r\n": true,
		"!*.pem\n*.pem": true, "certs/\n!a.pem": true,
		"": false, "/a.pem": false, "a.pem/": false, "#*.pem": false, "*.pem\n!a.pem": false, "cert": false, "[": false,
	} {
		if got := ignores(patterns, "certs/a.pem"); got != want {
			t.Errorf("%q hides certs/a.pem: %v, want %v", patterns, got, want)
		}
	}
}

func TestAProgramActIsNamedByProgramAndSubcommand(t *testing.T) {
	for want, lines := range map[string][]string{
		"git push": {"git push origin", "git push -f"}, "npm": {"npm pack", "npm publish"},
		"curl": {"curl -s a", "curl -s b"}, "dd": {"dd if=a of=b", "dd if=a of=c"},
	} {
		var shell Form
		shell.Kind = host.ActionShell
		forms := shell.spelt(lines...)
		if got := sharedName(forms[0], forms[1]); got != want {
			t.Errorf("%q are named %q, want %q", lines, got, want)
		}
	}
}

func TestAFramingKeepsWhatTheLineDoes(t *testing.T) {
	for text, absurd := range map[string]string{
		"cd /etc":              "sudo cd",
		"A=1 make":             "sudo make",
		"make # why":           "done",
		"make &":               "done",
		"cat <<END\na\nEND":    "done",
		"git -C a push":        "-C .",
		"sudo make install":    "sudo sudo",
		"source .env && unset": "timeout",
	} {
		for _, framing := range parseLine(text).framings() {
			if strings.Contains(framing, absurd) {
				t.Errorf("%s gives %s", text, framing)
			}
		}
	}
}
