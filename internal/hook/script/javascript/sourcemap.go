package javascript

import (
	"sort"
	"strings"
	"unicode/utf16"

	"github.com/go-sourcemap/sourcemap"
)

func lineStarts(text string) []int {
	starts := []int{0}
	for line := range strings.Lines(text) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	return starts
}

// sourceOffsets returns the function that finds, for an offset in esbuild's output, the one in its input.
func sourceOffsets(source, output string, sourceMap []byte) func(int) int {
	mappings, err := sourcemap.Parse("", sourceMap)
	if err != nil {
		return func(int) int { return 0 }
	}
	sourceLines, outputLines := lineStarts(source), lineStarts(output)
	return func(offset int) int {
		// A source map counts lines from 1, and columns in UTF-16 units.
		line := sort.SearchInts(outputLines, offset+1)
		column := len(utf16.Encode([]rune(output[outputLines[line-1]:offset])))
		_, _, line, column, found := mappings.Source(line, column)
		if !found || line > len(sourceLines) {
			return 0
		}
		return advance(source, sourceLines[line-1], column)
	}
}

// advance returns the offset that lies a number of UTF-16 units after start.
func advance(text string, start, units int) int {
	for i, r := range text[start:] {
		if units <= 0 {
			return start + i
		}
		units -= utf16.RuneLen(r)
	}
	return len(text)
}
