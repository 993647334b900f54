// Package english counts and lists things in a sentence.
package english

import (
	"fmt"
	"strings"

	"github.com/hookproof/hookproof/internal/text/lists"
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

// Nearest returns the candidate that the fewest edits lead to, letter case aside. A swap of neighbours is one edit.
// A name that is no mere slip may be a part of the one that is meant, so the candidates that hold it come first.
func Nearest(name string, candidates []string) (best string, edits int) {
	const slip, shortestPart = 2, 4
	best, edits = byEdits(name, candidates)
	holders := lists.Filter(candidates, func(candidate string) bool {
		return strings.Contains(strings.ToLower(candidate), strings.ToLower(name))
	})
	if edits > slip && len(name) >= shortestPart && len(holders) > 0 {
		return byEdits(name, holders)
	}
	return best, edits
}

func byEdits(name string, candidates []string) (best string, least int) {
	const longest = 64 // no candidate is near a longer name, and the work grows with it
	a := strings.ToLower(name[:min(len(name), longest)])
	for _, candidate := range candidates {
		b := strings.ToLower(candidate)
		rows := make([][]int, len(a)+1)
		for i := range rows {
			rows[i] = make([]int, len(b)+1)
			for j := range rows[i] {
				switch {
				case i == 0 || j == 0:
					rows[i][j] = i + j
				case a[i-1] == b[j-1]:
					rows[i][j] = rows[i-1][j-1]
				case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
					rows[i][j] = 1 + min(rows[i-1][j], rows[i][j-1], rows[i-2][j-2])
				default:
					rows[i][j] = 1 + min(rows[i-1][j], rows[i][j-1], rows[i-1][j-1])
				}
			}
		}
		if distance := rows[len(a)][len(b)]; best == "" || distance < least {
			best, least = candidate, distance
		}
	}
	return best, least
}
