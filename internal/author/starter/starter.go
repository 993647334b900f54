// Package starter holds the first script of a hook, and its test cases, for every event and language.
// The scripts need nothing but their interpreter. The package does no I/O.
package starter

import (
	"embed"
	"fmt"
	"go/doc/comment"
	"regexp"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/host"
)

// The templates have markers such as {{payload}}, which are replaced as plain text:
// text/template would keep the linker from dropping any unused method of the program.
//
//go:embed templates cases
var files embed.FS

// Language is what a script is written in.
type Language string

// The languages.
const (
	Sh     Language = "sh"
	Node   Language = "node"
	Python Language = "python"
)

// Languages lists them all.
var Languages = []Language{Sh, Node, Python}

var extensions = map[Language]string{Sh: ".sh", Node: ".mjs", Python: ".py"}

// Hook is what a new hook starts with.
type Hook struct {
	File    string // the script's name
	Purpose string // what the script does, to follow "which"
	Script  []byte
	Timeout int    // in seconds
	Tests   []byte // a whole test file
}

// recipe says which files make up the hook of an event.
type recipe struct {
	name     string // of the script, and of the file in cases/ if there is one
	template string
	purpose  string
	timeout  int
}

const (
	guardsSecrets = "keeps files with secrets from the model"
	formats       = "formats each edited file"
)

var recipes = map[string]recipe{
	"beforeShellExecution": {"shell-guard", "shell-guard", "stops commands that destroy work", 10},
	"beforeReadFile":       {"secret-guard", "secret-guard", guardsSecrets, 10},
	"beforeTabFileRead":    {"tab-secret-guard", "secret-guard", guardsSecrets, 10},
	"afterFileEdit":        {"format", "format", formats, 30},
	"afterTabFileEdit":     {"tab-format", "format", formats, 30},
}

// For returns the hook for an event: a useful one where there is a recipe, and otherwise a skeleton.
func For(event host.Event, language Language) Hook {
	chosen, useful := recipes[event.Name]
	if !useful {
		chosen = recipe{hyphenated(event.Name), "skeleton", "reads the payload and does nothing yet", 10}
	}
	extension := extensions[language]
	script := strings.NewReplacer(
		"{{payload}}", template("payload"+extension),
		"{{introduction}}", introduction(event, language),
		"{{denial}}", denial(event),
	).Replace(template(chosen.template + extension))
	return Hook{
		File: chosen.name + extension, Purpose: chosen.purpose, Script: []byte(script),
		Timeout: chosen.timeout, Tests: tests(chosen.name, event),
	}
}

func template(name string) string {
	text, err := files.ReadFile("templates/" + name + ".tmpl")
	if err != nil {
		panic(err) // the files are part of the program, and a test reads each
	}
	return string(text)
}

const oneCase = `{
  "version": 1,
  "cases": [
    { "event": %q, "expect": "allowed" }
  ]
}
`

// tests returns the cases that were written for a script, or else one that raises its event.
func tests(name string, event host.Event) []byte {
	if written, err := files.ReadFile("cases/" + name + ".json"); err == nil {
		return written
	}
	return fmt.Appendf(nil, oneCase, event.Name)
}

// hyphenated turns beforeMCPExecution into before-mcp-execution.
func hyphenated(event string) string {
	words := regexp.MustCompile(`MCP|[A-Z]?[a-z]+`).FindAllString(event, -1)
	return strings.ToLower(strings.Join(words, "-"))
}

// denial returns the secret guard's reply, spelt so that JSON, JavaScript and Python all read it.
func denial(event host.Event) string {
	if slices.Contains(event.Reply, "user_message") {
		return `{"permission": "deny", "user_message": "This file may hold secrets, so it was not read."}`
	}
	return `{"permission": "deny"}`
}

// introduction returns the comment at the top of a skeleton.
func introduction(event host.Event, language Language) string {
	sentences := []string{event.Name + ": " + event.When}
	if len(event.Payload) > 0 {
		sentences = append(sentences, "The payload's own fields: "+strings.Join(event.Payload, ", ")+".")
	}
	if len(event.Reply) > 0 {
		sentences = append(sentences, "The reply may have "+strings.Join(event.Reply, ", ")+"; {} means no opinion.")
	} else {
		sentences = append(sentences, "Cursor reads nothing from the reply.")
	}
	sentences = append(sentences, "For a sample payload, run `hookproof events "+event.Name+"`.")

	printer := comment.Printer{TextPrefix: "# ", TextWidth: 116}
	if language == Node {
		printer.TextPrefix = "// "
	}
	var text []byte
	for _, sentence := range sentences {
		text = append(text, printer.Text(new(comment.Parser).Parse(sentence))...)
	}
	return strings.TrimSuffix(string(text), "\n")
}
