// Package english counts and lists things in a sentence.
package english

import (
	"fmt"
	"strings"
)

// Plural counts a regular noun: "1 hook", "3 hooks".
func Plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Few is how many things are named before the rest is counted.
const Few = 4

// Some lists names, and unless all are wanted counts those past the first few: "a, b, c and 2 other files".
func Some(names []string, noun string, all bool) string {
	if all || len(names) <= Few {
		return strings.Join(names, ", ")
	}
	return strings.Join(names[:Few-1], ", ") + " and " + Plural(len(names)-Few+1, "other "+noun)
}

// List joins names for a message: "a, b and c".
func List(names []string) string { return join(names, " and ") }

// OrList joins the first few of some names for a message: "a, b or c".
func OrList(names []string) string { return join(names[:min(len(names), Few)], " or ") }

func join(names []string, last string) string {
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + last + names[len(names)-1]
}
