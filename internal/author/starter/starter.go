// Package starter holds the first script of a hook, and its test cases, for every event and language.
// The scripts need nothing but their interpreter. The package does no I/O.
package starter

import (
	"embed"
	"fmt"
	"go/doc/comment"
	"regexp"
	"strings"

	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
)

// The skeletons have the marker {{introduction}}, which is replaced as plain text:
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

// Words of the scripts that init relies on.
const (
	SkipInCursor = "--skip-in-cursor" // with this argument a script does nothing when Cursor starts it
	HelperName   = "hooklib"          // every script names its helper
	HelperMark   = SkipInCursor       // only a helper holds this
)

// Hook is what a new hook starts with.
type Hook struct {
	File       string // the script's name
	Purpose    string // what the script does, to follow "which"
	Script     []byte
	HelperFile string // the name of the file beside it that all scripts of its language share
	Helper     []byte
	Timeout    int    // in seconds
	Guards     bool   // an action must not go on if the script fails
	Tests      []byte // a whole test file
	Entries    map[*host.Host][]Entry
}

// recipe says which files make up the hook of an event.
type recipe struct {
	name     string // of the script, and of the file in cases/ if there is one
	template string
	purpose  string
	timeout  int
	guards   []string // the kinds of action that it may stop
}

const formats = "formats each edited file"

var secretGuard = recipe{"secret-guard", "secret-guard", "keeps the agent from files with secrets", 10, []string{
	host.ActionRead, host.ActionTab, host.ActionGrep, host.ActionWrite, host.ActionDelete, host.ActionShell,
	host.ActionPrompt,
}}

var recipes = map[string]recipe{
	"beforeShellExecution": {
		"shell-guard", "shell-guard", "stops commands that destroy work", 10, []string{host.ActionShell},
	},
	"beforeReadFile":    secretGuard,
	"beforeTabFileRead": secretGuard,
	"afterFileEdit":     {"format", "format", formats, 30, nil},
	"afterTabFileEdit":  {"tab-format", "format", formats, 30, nil},
}

// For returns the hook for an event of any host: a useful one where there is a recipe, and otherwise a skeleton.
// It has no entries for those of the hosts that lack the event.
func For(event host.Event, language Language, hosts ...*host.Host) Hook {
	chosen, useful := recipes[event.Name]
	if !useful {
		chosen = recipe{hyphenated(event.Name), "skeleton", "reads the payload and does nothing yet", 10, nil}
	}
	entries := map[*host.Host][]Entry{}
	var events []host.Event // the first of each host
	for _, h := range hosts {
		found := counterparts(event, h)
		if chosen.guards != nil {
			found = entriesFor(h, chosen.guards, before)
		}
		if len(found) > 0 {
			entries[h], events = found, append(events, found[0].Event)
		}
	}
	extension := extensions[language]
	script := strings.Replace(template(chosen.template+extension), "{{introduction}}", introduction(events, language), 1)
	return Hook{
		File: chosen.name + extension, Purpose: chosen.purpose, Script: []byte(script),
		HelperFile: HelperName + extension, Helper: []byte(template(HelperName + extension)),
		Timeout: chosen.timeout, Guards: chosen.guards != nil, Tests: tests(chosen.name, events), Entries: entries,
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

// tests returns the cases that were written for a script, or else one that raises its first event.
func tests(name string, events []host.Event) []byte {
	if written, err := files.ReadFile("cases/" + name + ".json"); err == nil || len(events) == 0 {
		return written
	}
	event, _ := Spelt(cursor.Host, events[0].Name) // in a case, Cursor's name serves for all hosts
	return fmt.Appendf(nil, oneCase, event.Name)
}

// hyphenated turns beforeMCPExecution into before-mcp-execution.
func hyphenated(event string) string {
	words := regexp.MustCompile(`MCP|[A-Z]?[a-z]+`).FindAllString(event, -1)
	return strings.ToLower(strings.Join(words, "-"))
}

// introduction returns the comment at the top of a skeleton, with a part for each host.
func introduction(events []host.Event, language Language) string {
	var sentences []string
	for _, event := range events {
		sentences = append(sentences, event.Name+" in "+event.Host.Name+": "+event.When)
		if len(event.Payload) > 0 {
			sentences = append(sentences, "The payload's own fields: "+strings.Join(event.Payload, ", ")+".")
		}
		if len(event.Reply) > 0 {
			sentences = append(sentences, "The reply may have "+strings.Join(event.Reply, ", ")+"; {} means no opinion.")
		}
		sample := "hookproof events " + event.Name
		if event.Host != cursor.Host {
			sample += " --host " + event.Host.ID
		}
		sentences = append(sentences, "For a sample payload, run `"+sample+"`.")
	}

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
