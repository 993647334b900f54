// Package completion answers the Tab key from the parser's own model, so it knows every flag.
// A shell's script only hands over the line and shows the answer.
package completion

import (
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/hookproof/hookproof/internal/doctor"
	"github.com/hookproof/hookproof/internal/host/cursor"
)

// Paths are left to the shell. An answer of only one of these lines asks for them.
const (
	files   = ":files"
	folders = ":folders"
)

// Answer returns what the last word of a command line may become, a line each. A tab parts a word from its help.
// The shell picks those that fit what was typed.
func Answer(program *kong.Node, line string) (offers []string) {
	// Bash makes three words of --flag=value, and the others one.
	line = strings.ReplaceAll(line, "=", " ")
	cut := strings.LastIndexByte(line, ' ') + 1
	before, word := strings.Fields(line[:cut]), line[cut:]
	command := program
	for _, child := range program.Children {
		if len(before) > 1 && child.Name == before[1] {
			command = child
		}
	}
	flags := slices.Concat(command.AllFlags(true)...)
	for _, flag := range flags {
		if len(before) > 0 && before[len(before)-1] == "--"+flag.Name && !flag.IsBool() {
			return values(flag.Value, flag.PlaceHolder)
		}
	}
	switch {
	case strings.HasPrefix(word, "-"):
		for _, flag := range flags {
			offers = append(offers, withHelp("--"+flag.Name, flag.Help))
			if flag.Tag.Negatable != "" {
				offers = append(offers, withHelp("--no-"+flag.Name, "The opposite of --"+flag.Name))
			}
		}
	case len(command.Positional) > 0:
		return values(command.Positional[0], command.Positional[0].Name)
	case len(before) == 1:
		for _, child := range program.Children {
			offers = append(offers, withHelp(child.Name, child.Help))
		}
	}
	return offers
}

// values goes by a value's enum, or else by what the help calls it.
func values(value *kong.Value, label string) (words []string) {
	switch label = strings.ToUpper(label); {
	case value.Enum != "":
		return slices.DeleteFunc(value.EnumSlice(), func(word string) bool { return word == "" })
	case label == "CODE":
		for _, code := range doctor.Codes() {
			words = append(words, code.ID)
		}
	case label == "EVENT":
		return cursor.Host.EventNames()
	case label == "CODE|EVENT":
		return append(values(value, "CODE"), values(value, "EVENT")...)
	case label == "FILE":
		return []string{files}
	case label == "SOURCE" || strings.HasPrefix(label, "PROJECT") || strings.HasSuffix(label, "DIR"):
		return []string{folders}
	}
	return words
}

func withHelp(word, help string) string {
	sentence, _, _ := strings.Cut(help, ". ")
	return word + "\t" + strings.TrimSuffix(sentence, ".")
}
