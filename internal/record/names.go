package record

import "slices"

// Union returns the names of all lists, sorted and each once, as a receipt stores them.
func Union(lists ...[]string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}

// Without returns the names that are not among the unwanted ones.
func Without(names, unwanted []string) []string {
	drop := map[string]bool{}
	for _, name := range unwanted {
		drop[name] = true
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return drop[name] })
}
