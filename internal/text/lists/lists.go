// Package lists picks and converts the items of a list, in their order, and leaves the list as it is.
package lists

import (
	"slices"
	"strings"
)

// Filter returns the items that pass a test.
func Filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

// Find returns the first item that passes a test, or else the zero value.
func Find[T any](items []T, passes func(T) bool) (none T) {
	if at := slices.IndexFunc(items, passes); at >= 0 {
		return items[at]
	}
	return none
}

// Map returns what a function makes of each item, or nil if there are none.
func Map[T, U any](items []T, convert func(T) U) (converted []U) {
	converted = slices.Grow(converted, len(items))
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

// Distinct drops each item that repeats an earlier one.
func Distinct[T comparable](items []T) []T {
	return DistinctBy(items, func(item T) T { return item })
}

// DistinctBy keeps the first of the items that have the same key.
func DistinctBy[T any, K comparable](items []T, key func(T) K) []T {
	seen := map[K]bool{}
	return Filter(items, func(item T) bool {
		own := key(item)
		first := !seen[own]
		seen[own] = true
		return first
	})
}

// Has reports whether a word is among those of a list that is written as one text, with spaces between them.
func Has(list, word string) bool {
	return word != "" && !strings.Contains(word, " ") && strings.Contains(" "+list+" ", " "+word+" ")
}
