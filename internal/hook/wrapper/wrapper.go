// Package wrapper makes the script with which a plugin finds its own runtime,
// recognises it again, and tells what it would do on a machine without running it.
// Only validated names reach the script, so none of them can become shell code.
package wrapper

import (
	_ "embed" // for the script
	"fmt"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/text/pattern"
)

// File is where the script lies in a plugin.
const File = "scripts/hook.sh"

//go:embed hook.sh
var template string

const (
	signature   = "# hookproof-wrapper "
	digestSlot  = "@DIGEST@"
	longestName = 214 // npm's limit
)

// Pin is the exact package that a script runs, and the namespace of its shared install.
type Pin struct {
	Package, Version, Namespace string
}

// String returns NAME@VERSION.
func (p Pin) String() string { return p.Package + "@" + p.Version }

// The parts of a semantic version.
const number, label = `(0|[1-9]\d*)`, `[0-9A-Za-z-]+(\.[0-9A-Za-z-]+)*`

var (
	packagePattern = pattern.Lazy(`^(@[a-z0-9][a-z0-9._-]*/)?[A-Za-z0-9][A-Za-z0-9._-]*$`)
	versionPattern = pattern.Lazy(`^` + number + `\.` + number + `\.` + number + `(-` + label + `)?(\+` + label + `)?$`)
)

// ParsePin validates NAME@VERSION and a namespace.
func ParsePin(spec, namespace string) (Pin, error) {
	at := strings.LastIndexByte(spec, '@')
	if at <= 0 {
		return Pin{}, fmt.Errorf("%q names no version: write NAME@VERSION, such as @acme/guard@1.4.2", spec)
	}
	pin := Pin{spec[:at], spec[at+1:], namespace}
	switch {
	case len(pin.Package) > longestName || !packagePattern().MatchString(pin.Package):
		return Pin{}, fmt.Errorf("%q is not the name of an npm package, such as guard or @acme/guard", pin.Package)
	case len(pin.Version) > longestName || !versionPattern().MatchString(pin.Version):
		return Pin{}, fmt.Errorf("%q is not an exact version, such as 1.4.2: "+
			"a range or a tag would let the code behind a hook change unseen", pin.Version)
	}
	if err := layout.Namespace(namespace).Check(); err != nil {
		return Pin{}, err
	}
	// npm drops build metadata when it publishes, so no installed package would ever match it.
	pin.Version, _, _ = strings.Cut(pin.Version, "+")
	return pin, nil
}

// Script returns the script for a pin from ParsePin.
func Script(pin Pin) []byte {
	text := strings.NewReplacer("@PACKAGE@", pin.Package, "@VERSION@", pin.Version, "@NAMESPACE@", pin.Namespace).
		Replace(template)
	return []byte(strings.Replace(text, digestSlot, digest(text), 1))
}

// Recognise reports whether content is a script of ours, of this release or
// another, and whether it was edited since. Converted line ends are no edit.
func Recognise(content []byte) (pin Pin, edited, ok bool) {
	text := string(tree.LF(content))
	line := func(prefix string) string {
		_, rest, _ := strings.Cut(text, "\n"+prefix)
		value, _, _ := strings.Cut(rest, "\n")
		return strings.Trim(value, `'"`)
	}
	claimed := line(signature)
	pin, err := ParsePin(line("package=")+"@"+line("version="), line("namespace="))
	if claimed == "" || err != nil {
		return Pin{}, false, false
	}
	return pin, digest(strings.Replace(text, signature+claimed, signature+digestSlot, 1)) != claimed, true
}

func digest(text string) string { return tree.Sum([]byte(text))[:16] }
