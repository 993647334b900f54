package lists

import (
	"slices"
	"strings"
	"testing"
)

func TestNoFunctionChangesItsList(t *testing.T) {
	words, isLong := []string{"a", "bb", "a", "cc"}, func(word string) bool { return len(word) > 1 }
	for want, got := range map[string][]string{
		"bb cc": Filter(words, isLong), "a bb cc": Distinct(words), "A BB A CC": Map(words, strings.ToUpper),
		"bb": {Find(words, isLong)}, "": {Find(words[:1], isLong)},
	} {
		if strings.Join(got, " ") != want {
			t.Errorf("got %q, want %s", got, want)
		}
	}
	if !slices.Equal(words, []string{"a", "bb", "a", "cc"}) {
		t.Errorf("the list became %q", words)
	}
}

func TestHasTakesOnlyAWholeWord(t *testing.T) {
	for word, want := range map[string]bool{"cd": true, "pushd": true, "push": false, "cd pushd": false, "": false} {
		if Has("cd pushd", word) != want {
			t.Errorf("%q: want %v", word, want)
		}
	}
}
