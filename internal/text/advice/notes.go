package advice

import (
	"fmt"

	"github.com/hookproof/hookproof/internal/text/lists"
)

// Notes is what a command that goes well has to tell.
type Notes struct {
	Done     []Step
	Warnings []string
}

// Verb is what a command does, in the forms that a real run and a dry run need.
type Verb struct{ past, base string }

// The verbs.
var (
	Add      = Verb{"Added", "add"}
	Change   = Verb{"Changed", "change"}
	Commit   = Verb{"Committed", "commit"}
	Install  = Verb{"Installed", "install"}
	Keep     = Verb{"Kept", "keep"}
	Leave    = Verb{"Left", "leave"}
	Put      = Verb{"Put", "put"}
	Register = Verb{"Registered", "register"}
	Remove   = Verb{"Removed", "remove"}
	Repair   = Verb{"Repaired", "repair"}
	Replace  = Verb{"Replaced", "replace"}
	Restore  = Verb{"Restored", "restore"}
	Set      = Verb{"Set", "set"}
	Switch   = Verb{"Switched", "switch"}
	Take     = Verb{"Took", "take"}
	Update   = Verb{"Updated", "update"}
	Write    = Verb{"Wrote", "write"}
)

// Tell starts a sentence: "Wrote", or in a dry run "Would write".
func (v Verb) Tell(dryRun bool) string {
	if dryRun {
		return "Would " + v.base
	}
	return v.past
}

// Step is a sentence about something that a command does.
type Step struct {
	Verb Verb
	Rest string
	// Plugin is set if the step prepares that plugin's copy, and so is not taken unless the copy is written.
	Plugin string
}

// Did notes something that the command does. The format is what follows the verb.
func (n *Notes) Did(verb Verb, format string, args ...any) {
	n.Prepared("", verb, format, args...)
}

// Prepared notes how the copy of a plugin is made to differ from its source.
func (n *Notes) Prepared(plugin string, verb Verb, format string, args ...any) {
	n.Done = append(n.Done, Step{verb, fmt.Sprintf(format, args...), plugin})
}

// Tell returns the steps as sentences, each once.
func (n *Notes) Tell(dryRun bool) []string {
	var sentences []string
	for _, step := range n.Done {
		sentences = append(sentences, step.Verb.Tell(dryRun)+" "+step.Rest)
	}
	return lists.Distinct(sentences)
}

// Warn notes something that the user should know. It is in the present tense, since a dry run says the same.
func (n *Notes) Warn(format string, args ...any) {
	n.Warnings = append(n.Warnings, fmt.Sprintf(format, args...))
}

// Add appends other notes.
func (n *Notes) Add(other Notes) {
	n.Done = append(n.Done, other.Done...)
	n.Warnings = append(n.Warnings, other.Warnings...)
}
