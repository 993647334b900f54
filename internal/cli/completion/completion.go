// Package completion writes a shell's completion script from the parser's own model, so the script knows every flag.
package completion

import (
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/hookproof/hookproof/internal/doctor"
	"github.com/hookproof/hookproof/internal/host/cursor"
)

// Script returns the script for bash, zsh, fish or powershell.
func Script(shell string, program *kong.Node) string {
	return map[string]func([]completable) string{
		"bash": bashCompletion, "zsh": zshCompletion, "fish": fishCompletion, "powershell": powershellCompletion,
	}[shell](completables(program))
}

// completable is a command, or with no name the program itself.
type completable struct {
	name, help string
	flags      []completableFlag
	argument   offer
}

type completableFlag struct {
	name, help string
	repeats    bool
	value      *offer // nil for a switch
}

// offer is what a shell proposes for a value: words, paths, or nothing.
type offer struct {
	words   []string
	folders bool
	files   bool
}

// completables lists the program first, then its commands.
func completables(program *kong.Node) []completable {
	all := []completable{{flags: completableFlags(program)}}
	for _, node := range program.Children {
		if node.Hidden {
			continue
		}
		c := completable{name: node.Name, help: firstSentence(node.Help), flags: completableFlags(node)}
		if len(node.Positional) > 0 {
			c.argument = offerFor(node.Positional[0], node.Positional[0].Name)
		}
		all = append(all, c)
		all[0].argument.words = append(all[0].argument.words, c.name)
	}
	return all
}

func completableFlags(node *kong.Node) (flags []completableFlag) {
	for _, flag := range slices.Concat(node.AllFlags(true)...) {
		f := completableFlag{name: flag.Name, help: firstSentence(flag.Help), repeats: flag.IsCumulative()}
		if !flag.IsBool() && !flag.IsCounter() {
			f.value = new(offerFor(flag.Value, flag.PlaceHolder))
		}
		flags = append(flags, f)
		if flag.Tag.Negatable != "" {
			flags = append(flags, completableFlag{name: "no-" + flag.Name, help: "The opposite of --" + flag.Name})
		}
	}
	return flags
}

// offerFor goes by a value's enum, or else by what the help calls it.
func offerFor(value *kong.Value, label string) (o offer) {
	label = strings.ToUpper(label)
	switch {
	case value.Enum != "":
		o.words = slices.DeleteFunc(value.EnumSlice(), func(word string) bool { return word == "" })
	case label == "CODE":
		for _, code := range doctor.Codes() {
			o.words = append(o.words, code.ID)
		}
	case label == "EVENT":
		o.words = cursor.Host.EventNames()
	case label == "CODE|EVENT":
		o.words = append(offerFor(value, "CODE").words, cursor.Host.EventNames()...)
	case label == "FILE":
		o.files = true
	case label == "SOURCE" || strings.HasPrefix(label, "PROJECT") || strings.HasSuffix(label, "DIR"):
		o.folders = true
	}
	return o
}

func (c completable) flagNames() (names []string) {
	for _, flag := range c.flags {
		names = append(names, "--"+flag.name)
	}
	return names
}

func firstSentence(help string) string {
	sentence, _, _ := strings.Cut(help, ". ")
	return strings.TrimSuffix(sentence, ".")
}
